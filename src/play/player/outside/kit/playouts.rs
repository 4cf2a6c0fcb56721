//! Positions from random games. They cost next to nothing, and show more of an evaluation than
//! good games do: kings wander, pawns promote and material is uneven.

use rand::RngExt;

use crate::base::seed::Seed;
use crate::games::{Game, Side, registry};

const MOST_PLIES: usize = 240;
/// Odd, so that both sides get to move in the positions that are kept.
const STRIDE: usize = 5;
/// Without a liking for captures, few random games would reach an endgame.
const CHANCE_TO_CAPTURE: f64 = 0.3;

#[derive(Default)]
pub struct Playouts {
    /// None is in check or at the end of its game, where engines do not evaluate.
    pub fens: Vec<String>,
    /// The side to move in each, and its lead in material, counted in pawns.
    pub leads: Vec<(Side, i32)>,
}

impl Playouts {
    pub fn new(start: &dyn Game, count: usize, seed: Seed) -> Self {
        let (rules, mut rng) =
            (registry::definition(&start.name()), seed.purpose("playouts").rng());
        let mut this = Self::default();
        while this.fens.len() < count {
            let (mut position, mut lead) = (dyn_clone::clone_box(start), 0);
            for ply in 1..=MOST_PLIES {
                let mut moves = position.moves();
                let captures = |mv: &_| (rules.capture_gain)(&*position, *mv) > 0;
                if rng.random_bool(CHANCE_TO_CAPTURE) && moves.iter().any(captures) {
                    moves.retain(|mv| captures(mv));
                }
                let mv = moves[rng.random_range(0..moves.len())];
                lead = -(lead + (rules.capture_gain)(&*position, mv));
                position.play(mv);
                if position.outcome().is_some() || this.fens.len() == count {
                    break;
                }
                if ply % STRIDE == 0 && !(rules.is_in_check)(&*position) {
                    this.fens.push(position.position_text());
                    this.leads.push((position.to_move(), lead));
                }
            }
        }
        this
    }
}
