//! Asking the tuned engine for the features of positions, in a process that is kept for it.
//!
//! A pair's features are read by the core that played it, so they need no time of the machine that
//! runs `tune`. They come back in the same form as a referee's trace.

use super::quiet::settled;
use super::{PairResult, Reading, Setup, Telling};
use crate::base::error::{Error, Result};
use crate::games::{Game, Move, Side};
use crate::play::player::outside::{Description, Inspector, Kit, TracedMove};

impl Telling {
    /// How much of the line that a player expected is played before the features are read.
    fn followed(self, line: &[Move]) -> &[Move] {
        match self {
            // A real engine prunes hard, so its lines end in positions that the game does not come near,
            // with material that was never won. Learning from those shrinks the middle game's weights.
            Self::Kit => &[],
            Self::Command => line,
        }
    }
}

/// Serves one setup. Its process starts with the first question.
#[derive(Default)]
pub struct Describer {
    kit: Option<Kit>,
    inspector: Option<Inspector>,
}

impl Describer {
    /// Both games from entrant `a`'s view. A game that the other repeats has no moves here.
    pub fn traces(
        &mut self,
        setup: &Setup,
        reading: &Reading,
        pair: &PairResult,
    ) -> Result<Vec<Vec<TracedMove>>> {
        let Some(game_type) = setup.game_type() else { return Ok(Vec::new()) };
        let (mut positions, mut owners) = (Vec::new(), Vec::new());
        let games = pair.transcripts.iter().zip([Side::First, Side::Second]);
        for (game, side_of_a) in games.skip(pair.is_one_game_twice().into()) {
            game.replay(game_type, |_, position, line| {
                positions.push(position.after(reading.telling.followed(line)));
                owners.push(side_of_a);
            })?;
        }
        let (weights, mut traces) = (setup.all_weights(&reading.tuned), vec![Vec::new(); 2]);
        let described = self.describe(setup, reading, &positions)?;
        for ((described, position), side_of_a) in described.into_iter().zip(positions).zip(owners) {
            let Some(described) = described else { continue };
            let Description { score, features } =
                described.flipped_if(position.to_move() != side_of_a);
            let explained: f64 = features.iter().map(|&(at, value)| weights[at] * value).sum();
            traces[side_of_a.index()].push(TracedMove { features, rest: score - explained });
        }
        Ok(traces)
    }

    /// Each position for its side to move, unless the engine passes it over.
    pub fn describe(
        &mut self,
        setup: &Setup,
        Reading { telling, tuned }: &Reading,
        positions: &[Box<dyn Game>],
    ) -> Result<Vec<Option<Description>>> {
        match telling {
            Telling::Command => self.by_command(setup, positions, tuned),
            Telling::Kit => match self.by_kit(setup, positions, tuned) {
                // A crash costs these answers and nothing else: the games are what judges an engine.
                Err(Error::Failed(_)) => {
                    self.kit = None;
                    Ok(vec![None; positions.len()])
                }
                described => described,
            },
        }
    }

    /// What the `features` command says of each position.
    pub fn by_command(
        &mut self,
        setup: &Setup,
        positions: &[Box<dyn Game>],
        tuned: &[f64],
    ) -> Result<Vec<Option<Description>>> {
        let (engine, start) = setup.tuned_engine()?;
        let inspector = self
            .inspector
            .get_or_insert_with(|| Inspector::new(engine, &*start, &setup.parameters));
        inspector.begin(&setup.all_weights(tuned))?;
        positions.iter().map(|at| inspector.features(&**at)).collect()
    }

    /// What the kit says of each position, once its captures are played out.
    pub fn by_kit(
        &mut self,
        setup: &Setup,
        positions: &[Box<dyn Game>],
        tuned: &[f64],
    ) -> Result<Vec<Option<Description>>> {
        if self.kit.is_none() {
            let (engine, start) = setup.tuned_engine()?;
            self.kit = Kit::open(engine, &*start)?;
        }
        let kit = self.kit.as_mut();
        let kit = kit.ok_or_else(|| Error::input("the engine was not built with the kit"))?;
        let ends = Vec::from_iter(positions.iter().map(|position| settled(&**position)));
        let fens = Vec::from_iter(ends.iter().flatten().map(|end| end.position_text()));
        let mut described =
            kit.features(&fens, &setup.parameters, &setup.all_weights(tuned))?.into_iter();
        let for_mover = |(mover, end): (Side, Option<Box<dyn Game>>)| {
            let has_turned = end?.to_move() != mover;
            Some(described.next()?.flipped_if(has_turned))
        };
        Ok(positions.iter().map(|position| position.to_move()).zip(ends).map(for_mover).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::play::player::GameType;

    #[test]
    fn the_kit_is_asked_where_the_game_stood_and_the_command_where_its_line_ends() {
        let line = &GameType::named("chess").unwrap().start().moves()[..3];
        assert_eq!([Telling::Kit, Telling::Command].map(|it| it.followed(line).len()), [0, 3]);
    }
}
