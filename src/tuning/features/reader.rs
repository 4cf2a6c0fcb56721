//! Turning positions and games into what the optimisers read.

use std::sync::atomic::Ordering;

use rayon::prelude::*;

use super::probe::Engine;
use crate::base::error::{Error, Result};
use crate::games::{Game, Move, Outcome, Side};
use crate::optimise::{Sample, Trace};
use crate::play::arena::{PairResult, Setup, Transcript};
use crate::play::player::outside::{Description, TracedMove};

/// Games whose positions one process of an engine is asked about.
const GAMES_A_PROCESS: usize = 24;

/// How a run gets the evaluation's features.
#[derive(Clone, Debug, PartialEq)]
pub enum Features {
    Hidden,
    BuiltIn,
    /// From an engine's `features` command.
    Command,
    /// As slopes of the static score, from an engine that was built with the kit.
    Kit,
    /// As slopes in these of the tuned weights, at so many positions of each game.
    Probed {
        weights: Vec<usize>,
        positions: usize,
    },
    /// In a referee's answers.
    Traced,
}

impl Features {
    /// How much of the line that a player expected is played before the features are read.
    fn followed<'a>(&self, line: &'a [Move]) -> &'a [Move] {
        match self {
            // A real engine prunes hard, so its lines end in positions that the game does not come near,
            // with material that was never won. Learning from those shrinks the middle game's weights.
            Self::Kit => &[],
            // A probe's own search stands in for the last move.
            Self::Probed { .. } => &line[..line.len() - 1],
            _ => line,
        }
    }
}

pub struct FeatureReader<'a> {
    setup: &'a Setup,
    pub features: &'a Features,
    engine: Engine<'a>,
    /// Each weight's index among the tuned ones. A choice has no feature, and so none here.
    tuned_indices: Vec<Option<usize>>,
}

impl<'a> FeatureReader<'a> {
    pub fn new(setup: &'a Setup, features: &'a Features) -> Self {
        let indices = setup.tuned_indices().into_iter().zip(&setup.parameters);
        let tuned_indices = indices.map(|(index, it)| index.filter(|_| !it.is_choice())).collect();
        Self { setup, features, engine: Engine::new(setup), tuned_indices }
    }

    /// The time that outside engines have spent on questions.
    pub fn engine_seconds(&self) -> f64 {
        self.engine.nanos.load(Ordering::Relaxed) as f64 / 1e9
    }

    /// Each position for its side to move, under these values of the tuned weights.
    pub fn describe(
        &self,
        positions: &[Box<dyn Game>],
        tuned: &[f64],
    ) -> Result<Vec<Option<Description>>> {
        match (self.features, self.setup.game_type()) {
            (Features::BuiltIn, Some(game_type)) => {
                Ok(game_type.describe(positions, &self.setup.all_weights(tuned)))
            }
            (Features::Command, _) => self.engine.features(positions, tuned),
            (Features::Kit, _) => match self.engine.kit_features(positions, tuned) {
                // A crash costs these answers and nothing else: the games are what judges an engine.
                Err(Error::Failed(_)) => Ok(vec![None; positions.len()]),
                described => described,
            },
            (Features::Probed { weights, .. }, _) => self.engine.probe(positions, tuned, weights),
            _ => Ok(vec![None; positions.len()]),
        }
    }

    /// Whatever the tuned weights leave unexplained, such as a network's part, is held fixed.
    pub fn sample(&self, described: &Description, tuned: &[f64], sign: f64, result: f32) -> Sample {
        let mut values = vec![0.0; tuned.len()];
        for &(index, value) in &described.features {
            self.tuned_indices[index].into_iter().for_each(|tuned| values[tuned] += value);
        }
        let values = (0..).zip(values).filter(|(_, value)| value.is_normal());
        let features: Vec<_> =
            values.map(|(index, value)| (index, (sign * value) as f32)).collect();
        let explained: f64 =
            features.iter().map(|&(i, value)| tuned[i as usize] * f64::from(value)).sum();
        Sample { offset: (sign * described.score) as f32 - explained as f32, features, result }
    }

    /// A trace of each distinct game.
    pub fn traces(&self, results: &[PairResult], tuned: &[f64]) -> Result<Vec<Trace>> {
        if *self.features == Features::Traced {
            let all = self.setup.all_weights(tuned);
            let games = results.iter().flat_map(|pair| pair.traces.iter().zip(pair.scores()));
            return Ok(games
                .map(|(moves, points)| self.refereed(moves, points, tuned, &all))
                .collect());
        }
        let games: Vec<&Transcript> =
            results.iter().flat_map(PairResult::distinct_transcripts).collect();
        let batch = if *self.features == Features::BuiltIn { 1 } else { GAMES_A_PROCESS };
        let traces: Result<Vec<_>> =
            games.par_chunks(batch).map(|games| self.played(games, tuned)).collect();
        Ok(traces?.into_iter().flatten().collect())
    }

    fn refereed(&self, moves: &[TracedMove], result: f64, tuned: &[f64], all: &[f64]) -> Trace {
        let sample = |TracedMove { features, rest }: &TracedMove| {
            let score =
                rest + features.iter().map(|&(index, value)| all[index] * value).sum::<f64>();
            let described = Description { score, features: features.clone() };
            self.sample(&described, tuned, 1.0, result as f32)
        };
        Trace { samples: moves.iter().map(sample).collect(), lead: None }
    }

    /// Games from the first side's view.
    fn played(&self, games: &[&Transcript], tuned: &[f64]) -> Result<Vec<Trace>> {
        let Some(game_type) = self.setup.game_type() else { return Ok(Vec::new()) };
        let (mut positions, mut owners, mut traces) = (Vec::new(), Vec::new(), Vec::new());
        for (owner, game) in games.iter().enumerate() {
            let mut position = game_type
                .position(game.position.as_deref())?
                .after(&game.moves[..game.opening_plies]);
            // An odd stride takes both sides.
            let stride = match self.features {
                Features::Probed { positions, .. } => (game.lines.len() / positions) | 1,
                _ => 1,
            };
            for (ply, (&mv, line)) in
                game.moves[game.opening_plies..].iter().zip(&game.lines).enumerate()
            {
                if !line.is_empty() && ply.is_multiple_of(stride) {
                    positions.push(position.after(self.features.followed(line)));
                    owners.push(owner);
                }
                position.play(mv);
            }
            let lead =
                game_type.final_lead(&*position).filter(|_| *self.features == Features::BuiltIn);
            traces.push(Trace { samples: Vec::new(), lead: lead.map(|lead| lead as f32) });
        }
        for ((described, position), owner) in
            self.describe(&positions, tuned)?.iter().zip(&positions).zip(owners)
        {
            let result =
                Outcome { winner: games[owner].winner, reason: "" }.half_points(Side::First);
            let sign = if position.to_move() == Side::First { 1.0 } else { -1.0 };
            traces[owner].samples.extend(
                described.as_ref().map(|it| self.sample(it, tuned, sign, f32::from(result) / 2.0)),
            );
        }
        Ok(traces)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::play::player::GameType;

    #[test]
    fn the_kit_is_asked_where_the_game_stood_and_a_built_in_game_where_its_line_ends() {
        let line = &GameType::named("chess").unwrap().start().moves()[..3];
        let probed = Features::Probed { weights: Vec::new(), positions: 8 };
        let lengths = [Features::Kit, probed, Features::BuiltIn].map(|it| it.followed(line).len());
        assert_eq!(lengths, [0, 2, 3]);
    }
}
