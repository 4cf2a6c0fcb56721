//! Asking an engine about positions instead of playing against it.

use super::uci::UciPlayer;
use super::{EngineConfig, Failure, Protocol, excerpt};
use crate::base::error::{Error, Result, refuse};
use crate::base::files::Names;
use crate::base::interrupt;
use crate::base::seed::Seed;
use crate::games::{Game, History, MAX_EVALUATION, Score};
use crate::play::player::{FaultKind, Limit, MoveRequest};
use crate::weights::Parameter;

/// UCCI has no word for mate, and scores one at about 10,000.
const UCCI_DECIDED: Score = 9000;
/// After so many crashes or stalls, the rest of the positions go unanswered.
const MOST_FAULTS: u32 = 3;

/// A position as an evaluation sees it, for the side to move.
#[derive(Clone, Debug, PartialEq)]
pub struct Description {
    pub score: f64,
    /// By the index of the weight, which may occur more than once.
    pub features: Vec<(usize, f64)>,
}

impl Description {
    /// The same for the other side.
    pub fn flipped_if(mut self, is_flipped: bool) -> Self {
        if is_flipped {
            self.score = -self.score;
            self.features.iter_mut().for_each(|(_, value)| *value = -*value);
        }
        self
    }
}

/// A process of an engine that plays no games.
pub struct Inspector {
    player: UciPlayer,
    names: Names,
    faults: u32,
}

impl Inspector {
    pub fn new(engine: &EngineConfig, start: &dyn Game, parameters: &[Parameter]) -> Self {
        let names = Names::new(parameters.iter().map(|parameter| &parameter.name));
        Self { player: UciPlayer::new(engine, start, parameters), names, faults: 0 }
    }

    /// Gives the engine these weights, and makes it forget earlier questions as it would for a new game.
    pub fn begin(&mut self, weights: &[f64]) -> Result<()> {
        self.faults = 0;
        let restart = self.player.engine.restart.unwrap_or(true);
        self.tolerate(|player| player.prepare(weights, restart)).map(drop)
    }

    /// A fault costs the answer and nothing else: the games are what judges an engine.
    fn tolerate<T>(
        &mut self,
        ask: impl FnOnce(&mut UciPlayer) -> Result<T, Failure>,
    ) -> Result<Option<T>> {
        if self.faults >= MOST_FAULTS {
            return Ok(None);
        }
        match ask(&mut self.player) {
            Ok(answer) => Ok(Some(answer)),
            Err(Failure::Fault(fault)) if fault.kind != FaultKind::Unusable => {
                self.faults += 1;
                Ok(None)
            }
            Err(failure) => Err(failure.into()),
        }
    }

    /// The score of a search one ply deep, unless it is decided, and the nodes that it took.
    pub fn shallow_score(&mut self, position: &dyn Game) -> Result<(Option<Score>, u64)> {
        let asked = MoveRequest::at(position, Limit::Depth(1), interrupt::flag());
        let is_ucci = self.player.engine.protocol == Protocol::Ucci;
        let decided = if is_ucci { UCCI_DECIDED } else { MAX_EVALUATION };
        let choice = self.tolerate(|player| player.search(&asked))?;
        Ok(choice
            .map_or((None, 0), |it| (it.score.filter(|score| score.abs() < decided), it.nodes)))
    }

    /// The positions of a game against itself, each with the nodes that its move took.
    pub fn self_play(
        &mut self,
        start: &dyn Game,
        seed: Seed,
        limit: Limit,
        plies: usize,
    ) -> Result<Vec<(Box<dyn Game>, u64)>> {
        let mut game = History::new(dyn_clone::clone_box(start));
        start.random_opening(&mut seed.rng()).into_iter().for_each(|mv| game.play(mv));
        let mut positions = Vec::new();
        while positions.len() < plies && game.position.outcome().is_none() {
            let asked = MoveRequest::after(&game, limit, interrupt::flag());
            let Some(choice) = self.tolerate(|player| player.search(&asked))? else { break };
            positions.push((game.position.clone(), choice.nodes));
            game.play(choice.best);
        }
        Ok(positions)
    }

    /// Whether the engine has the `features` command. Others ignore it, as the protocols require.
    pub fn knows_features(&mut self, position: &dyn Game) -> Result<bool> {
        let hear = |line: &str| answer(line).map(|_| true).or((line == "readyok").then_some(false));
        let ask = |player: &mut UciPlayer| {
            player.ask_at(position, "features\nisready\n", "`readyok`", hear)
        };
        Ok(self.tolerate(ask)? == Some(true))
    }

    /// What the `features` command says, unless the engine passes the position over.
    pub fn features(&mut self, position: &dyn Game) -> Result<Option<Description>> {
        let hear = |line: &str| answer(line).map(str::to_owned);
        let ask = |player: &mut UciPlayer| {
            player.ask_at(position, "features\n", "a `features` line", hear)
        };
        let Some(text) = self.tolerate(ask)? else { return Ok(None) };
        parse(&text, &self.names).map_err(|error| {
            let (engine, position) =
                (self.player.engine.program().name(), position.position_text());
            Error::failed(format!(
                "`{engine}` answered `features {}` in {position}: {error}; the form is \
                 `features SCORE; NAME VALUE; NAME VALUE`, or `features none`",
                excerpt(&text)
            ))
        })
    }
}

fn answer(line: &str) -> Option<&str> {
    line.strip_prefix("features ")
}

/// Names that are no weights of this run are part of the score, and need nothing more.
fn parse(text: &str, names: &Names) -> Result<Option<Description>> {
    let number = |word: &str| match word.parse::<f64>() {
        Ok(number) if number.abs() < 1e15 => Ok(number),
        _ => refuse!("`{}` is not a number", excerpt(word)),
    };
    let mut parts = text.split(';').map(str::trim).filter(|part| !part.is_empty());
    let score = match parts.next().unwrap_or_default() {
        "none" => return Ok(None),
        score => number(score)?,
    };
    let mut features = Vec::new();
    for part in parts {
        let Some((name, value)) = part.rsplit_once(char::is_whitespace) else {
            refuse!("`{}` lacks a name or a value", excerpt(part));
        };
        let value = number(value)?;
        features.extend(names.find(name.trim_end()).map(|index| (index, value)));
    }
    Ok(Some(Description { score, features }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_read_whole_or_refused() {
        let names = Names::new(&["Tempo".to_owned(), "King Safety".to_owned()]);
        let text = "-35; King Safety -0.5 ; tempo 1; Untuned 9; Tempo 1e0;";
        let features = vec![(1, -0.5), (0, 1.0), (0, 1.0)];
        assert_eq!(parse(text, &names), Ok(Some(Description { score: -35.0, features })));
        assert_eq!(parse("none", &names), Ok(None));
        for bad in ["", "Tempo 1", "3; Tempo", "3; Tempo nan", "3; Tempo 1,5"] {
            assert!(parse(bad, &names).is_err(), "{bad}");
        }
    }
}
