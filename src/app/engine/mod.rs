//! evoply as an engine for other programs: UCI and UCCI for Xiangqi, SAU for Dots and Boxes.

mod command;
mod inbox;
mod lines;
mod sau;
mod searcher;
mod settings;
mod uci;

use crate::base::error::{Result, refuse};
use crate::base::seed::Seed;

use crate::games::protocol::Protocol;
use crate::play::player::{GameType, PlayerKind, PlayerSpec};
use searcher::Searcher;

/// Answers commands on stdin until told to quit or the input ends. Without a protocol, Dots and Boxes
/// speaks SAU, and any other game whichever of UCI and UCCI it is greeted in.
pub fn serve(
    game_type: GameType,
    spec: PlayerSpec,
    protocol: Option<Protocol>,
    seed: Seed,
) -> Result<()> {
    if matches!(spec.kind, PlayerKind::Outside(_)) {
        refuse!("an outside engine speaks for itself; give --player a built-in player");
    }
    let (name, definition) = (game_type.name(), game_type.definition());
    let searcher = Searcher::new(game_type, spec, seed)?;
    match (definition.protocols == [Protocol::Sau], protocol) {
        (true, None | Some(Protocol::Sau)) => sau::serve(searcher),
        (true, Some(_)) => refuse!("{name} is played through --protocol sau"),
        (false, Some(Protocol::Sau)) => refuse!("{name} is played through --protocol uci or ucci"),
        (false, _) => uci::serve(searcher, protocol == Some(Protocol::Ucci)),
    }
}
