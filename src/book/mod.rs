//! Opening books.

use std::path::Path;

use crate::error::Result;
use crate::game::Game;
use crate::player::Player;

/// Puts the book at `path`, if there is one, in front of a player.
pub fn attach(
    player: Box<dyn Player>,
    _path: Option<&Path>,
    _game: &dyn Game,
) -> Result<Box<dyn Player>> {
    Ok(player)
}
