//! Turning games into a network's examples.

use std::sync::atomic::AtomicBool;

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::base::error::Result;
use crate::base::seed::Seed;
use crate::games::{Game, Outcome, Side};
use crate::optimise::{Example, LAMBDA};
use crate::play::arena::Transcript;
use crate::play::player::{GameType, MoveRequest, Observation, PlayerKind, PlayerSpec};

/// Under UCT and where there is a solver, so many lines branch off each position before its reach.
const SIDE_LINES: u64 = 2;
/// It is asked from so many moves before the end, and gives up after so many nodes.
const SOLVED_MOVES: std::ops::RangeInclusive<u32> = 16..=32;
const SOLVER: &str = "solver:nodes=20000";

/// Reads games with the weights and the network of the population's centre.
pub struct Teacher<'a> {
    pub game_type: &'a GameType,
    pub player: &'a PlayerSpec,
    pub weights: &'a [f64],
    pub scale: f64,
}

impl Teacher<'_> {
    /// Each move's position with the learner's target: the values that followed, then the result.
    pub fn examples(&self, game: &Transcript, seed: Seed) -> Result<Vec<Example>> {
        let start = self.game_type.position(game.position.as_deref())?;
        let mut position = start.after(&game.moves[..game.opening_plies]);
        let is_uct = matches!(self.player.kind, PlayerKind::Uct(_));
        let (mut leaves, mut branches) = (Vec::new(), Vec::new());

        for (&mv, line) in game.moves[game.opening_plies..].iter().zip(&game.lines) {
            let left = self.game_type.moves_left(&*position);
            // The end of UCT's line was hardly visited, and says little about the game.
            let line = if is_uct {
                Some(&[][..])
            } else {
                Some(&line[..]).filter(|line| !line.is_empty())
            };
            if left.is_none_or(|left| left >= *SOLVED_MOVES.start()) {
                leaves.extend(line.map(|line| position.after(line)));
            }
            branches.extend((is_uct && left > Some(*SOLVED_MOVES.end())).then(|| position.clone()));
            position.play(mv);
        }
        let result = Outcome { winner: game.winner, reason: "" }.half_points(Side::First);
        let lead = self.game_type.final_lead(&*position).map(|lead| self.value(lead.into()));
        let mut later = lead.unwrap_or(f64::from(result) - 1.0);

        let mut examples = self.solved(&branches, seed)?;
        for (seen, leaf) in
            self.game_type.observe(&leaves, self.weights).into_iter().zip(&leaves).rev()
        {
            let Some(seen) = seen else { continue };
            let sign = if leaf.to_move() == Side::First { 1.0 } else { -1.0 };
            let value = sign * self.value(seen.linear + seen.network);
            examples.push(self.example(seen, sign * later));
            later = LAMBDA * later + (1.0 - LAMBDA) * value;
        }
        Ok(examples)
    }

    /// Positions such as playouts from these reach, with their exact values.
    fn solved(&self, branches: &[Box<dyn Game>], seed: Seed) -> Result<Vec<Example>> {
        if branches.is_empty() {
            return Ok(Vec::new());
        }
        let (game_type, stop, rng) = (self.game_type, &AtomicBool::new(false), &mut seed.rng());
        let (mut greedy, spec) =
            (game_type.player(&game_type.spec("greedy")?, &[])?, game_type.spec(SOLVER)?);
        let (mut solver, mut positions, mut leads) =
            (game_type.player(&spec, &[])?, Vec::new(), Vec::new());
        for branch in (0..SIDE_LINES).flat_map(|_| branches) {
            greedy.new_game(None, Seed(rng.random()))?;
            // The tree tries sacrifices too, which the greedy player would not.
            let mut position =
                branch.after(branch.moves().choose(rng).map_or(&[], std::slice::from_ref));
            while let Some(left) =
                game_type.moves_left(&*position).filter(|left| left >= SOLVED_MOVES.start())
            {
                let asked = MoveRequest::at(&*position, spec.limit, stop);
                if SOLVED_MOVES.contains(&left)
                    && rng.random_ratio(1, 2)
                    && let Some(margin) = solver.choose(&asked).ok().and_then(|choice| choice.score)
                    && let Some(scores) = (game_type.definition().scores)(&*position)
                {
                    let mover = position.to_move();
                    let lead = scores[mover.index()] as i32 - scores[mover.other().index()] as i32;
                    leads.push((lead + margin) * game_type.unit());
                    positions.push(position.clone());
                }
                let mv = greedy.choose(&asked)?.best;
                position.play(mv);
            }
        }
        let seen = game_type.observe(&positions, self.weights).into_iter().zip(leads);
        Ok(seen
            .filter_map(|(seen, lead)| Some(self.example(seen?, self.value(lead.into()))))
            .collect())
    }

    fn value(&self, score: f64) -> f64 {
        libm::tanh(score / self.scale)
    }

    fn example(&self, Observation { inputs, linear, .. }: Observation, target: f64) -> Example {
        let [linear, target] =
            [linear / self.scale, target].map(|it| (f64::from(inputs.sign) * it) as f32);
        Example { slots: inputs.slots, head: inputs.head, linear, target }
    }
}
