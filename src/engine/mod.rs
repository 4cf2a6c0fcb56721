//! evoply as an engine for other programs: UCI and UCCI for Xiangqi, SAU for Dots and Boxes.

mod brain;
mod command;
mod lines;
mod sau;
mod settings;
mod uci;

use std::io::{Read, Write};

use crate::error::{Result, refuse};
use crate::games::dots::Grid;
use crate::player::outside::Protocol;
use crate::player::{Kit, PlayerKind, PlayerSpec};
use crate::seed::Seed;
use brain::Brain;

/// Answers commands until told to quit or the input ends. Without a protocol, Dots and Boxes
/// speaks SAU, and any other game whichever of UCI and UCCI it is greeted in.
pub fn serve(
    kit: Kit,
    spec: PlayerSpec,
    protocol: Option<Protocol>,
    seed: Seed,
    input: impl Read + Send + 'static,
    output: impl Write,
) -> Result<()> {
    if matches!(spec.kind, PlayerKind::Outside(_)) {
        refuse!("an outside engine speaks for itself; give --player a built-in player");
    }
    let (name, grid) = (kit.name(), Grid::of(&*kit.start()));
    let brain = Brain::new(kit, spec, seed)?;
    match (grid, protocol) {
        (Some(grid), None | Some(Protocol::Sau)) => sau::serve(brain, grid, input, output),
        (Some(_), Some(_)) => refuse!("{name} is played through --protocol sau"),
        (None, Some(Protocol::Sau)) => refuse!("{name} is played through --protocol uci or ucci"),
        (None, _) => uci::serve(brain, protocol == Some(Protocol::Ucci), input, output),
    }
}
