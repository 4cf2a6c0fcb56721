//! Other people's programs, run and supervised as child processes.

mod config;
mod doubts;
mod examination;
mod inert;
mod info;
mod inspector;
mod kit;
mod marks;
mod naps;
mod options;
mod preflight;
mod process;
mod program;
mod question;
mod referee;
mod sau;
mod speed;
mod trace;
mod uci;

pub use config::{EngineConfig, OptionValue};
pub use doubts::Doubts;
pub use examination::Examination;
pub use inspector::{Description, Inspector};
pub use kit::{Described, Kit};
pub use options::{Declared, OptionKind, option_types};
pub use preflight::preflight;
pub use question::{Answer, Contestant, Question};
pub use referee::{Referee, RefereeConfig, RefereeFunction};
pub use speed::CLEARLY_MORE;
pub use trace::TracedMove;
pub use uci::{Introduction, declared_options, introduction};

use super::{Fault, FaultKind, MoveRequest, Player};
use crate::base::error::{Error, Result};
use crate::games::Game;
use crate::games::protocol::Protocol;
use crate::search::SearchResult;
use crate::weights::Parameter;

/// A player that runs the engine and sets `parameters` as its options, to their starting values
/// unless a game brings its own. The process starts with the first game, and again after a fault.
///
/// Once a turn is stopped or the run interrupted, the player may answer with any legal move.
pub fn player(
    engine: &EngineConfig,
    start: &dyn Game,
    parameters: &[Parameter],
) -> Result<Box<dyn Player>> {
    engine.check_suits(start, !parameters.is_empty())?;
    Ok(match engine.protocol {
        Protocol::Sau => Box::new(sau::SauPlayer::new(engine, start)),
        _ => Box::new(uci::UciPlayer::new(engine, start, parameters)),
    })
}

/// Why an exchange with a program gave no answer.
#[derive(Debug)]
enum Failure {
    Fault(Fault),
    /// The answer is no longer wanted, which is not the program's fault.
    Stopped,
}

impl Failure {
    fn fault(kind: FaultKind, detail: impl ToString) -> Self {
        Self::Fault(Fault { kind, detail: detail.to_string() })
    }

    fn is(&self, kind: FaultKind) -> bool {
        matches!(self, Self::Fault(fault) if fault.kind == kind)
    }

    /// What [`Player::new_game`] answers.
    fn at_new_game(self) -> Result<(), Fault> {
        match self {
            Self::Fault(fault) => Err(fault),
            Self::Stopped => Ok(()),
        }
    }

    /// What [`Player::choose`] answers.
    fn at_turn(self, asked: &MoveRequest) -> Result<SearchResult, Fault> {
        self.at_new_game()?;
        Ok(SearchResult::of(asked.position.moves()[0]))
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Stopped => Self::Interrupted,
            Failure::Fault(Fault { kind: FaultKind::Unusable, detail }) => Self::Input(detail),
            Failure::Fault(fault) => Self::Failed(fault.detail),
        }
    }
}

/// A program's words, made short and harmless enough for a terminal.
fn excerpt(text: &str) -> String {
    crate::base::files::shortened(text.trim(), 300, ' ')
}

/// A failed handshake, blamed on the config: most likely the program speaks another protocol.
fn not_an_engine(failure: Failure, engine: &EngineConfig) -> Error {
    match failure {
        Failure::Stopped => Error::Interrupted,
        Failure::Fault(Fault { detail, .. }) => Error::Input(format!(
            "{detail}; check `command`, and whether the engine speaks `protocol = \"{}\"`",
            engine.protocol
        )),
    }
}
