//! A game as the page sends it.

use serde::Deserialize;

use crate::base::error::{Result, refuse};
use crate::base::files::excerpt;
use crate::games::records::{MAX_PLIES, Record};
use crate::games::result_text;
use crate::play::player::GameType;

#[derive(Deserialize)]
pub struct Line {
    game: String,
    /// Absent for the usual start.
    start: Option<String>,
    moves: Vec<String>,
}

impl Line {
    pub fn replay(&self) -> Result<(GameType, Record)> {
        if self.moves.len() > MAX_PLIES {
            refuse!("the game has more than {MAX_PLIES} moves");
        }
        let game_type = playable(&self.game)?;
        let start = game_type.position(self.start.as_deref())?;
        let (mut position, mut moves) = (start.clone(), Vec::new());
        for text in &self.moves {
            let mv = position.parse_move(&excerpt(text))?;
            position.play(mv);
            moves.push(mv);
        }
        Ok((
            game_type,
            Record { start, moves, result: result_text(position.outcome()), tags: Vec::new() },
        ))
    }
}

/// A game that has a board and built-in players.
pub fn playable(name: &str) -> Result<GameType> {
    let game_type = GameType::named(name)?;
    if !game_type.is_searchable() {
        refuse!("there is no board for {}; play xiangqi, dots or dots:RxC", game_type.name());
    }
    Ok(game_type)
}
