//! A game as the page sends it.

use serde::Deserialize;

use crate::base::error::{Result, refuse};
use crate::base::files::excerpt;
use crate::games::History;
use crate::games::records::{MAX_PLIES, Record};
use crate::games::registry;
use crate::play::player::GameType;

#[derive(Deserialize)]
pub struct SentGame {
    game: String,
    /// Absent for the usual start.
    start: Option<String>,
    moves: Vec<String>,
}

impl SentGame {
    pub fn replay(&self) -> Result<(GameType, Record)> {
        if self.moves.len() > MAX_PLIES {
            refuse!("the game has more than {MAX_PLIES} moves");
        }
        let game_type = playable(&self.game)?;
        let mut game = History::new(game_type.position(self.start.as_deref())?);
        for text in &self.moves {
            game.play(game.position.parse_move(&excerpt(text))?);
        }
        Ok((game_type, game.into()))
    }
}

/// A game that has a board and built-in players.
pub fn playable(name: &str) -> Result<GameType> {
    let game_type = GameType::named(name)?;
    if game_type.definition().page.is_none() {
        refuse!(
            "there is no board for {}; play one of {}",
            game_type.name(),
            registry::listed(|game| game.page.is_some())
        );
    }
    Ok(game_type)
}
