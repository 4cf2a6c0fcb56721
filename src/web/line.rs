//! A game as the page sends it.

use serde::Deserialize;

use crate::error::{Result, refuse};
use crate::files::excerpt;
use crate::game::result_text;
use crate::player::Kit;
use crate::records::{MAX_PLIES, Record};

#[derive(Deserialize)]
pub struct Line {
    game: String,
    /// Absent for the usual start.
    start: Option<String>,
    moves: Vec<String>,
}

impl Line {
    pub fn replay(&self) -> Result<(Kit, Record)> {
        if self.moves.len() > MAX_PLIES {
            refuse!("the game has more than {MAX_PLIES} moves");
        }
        let kit = playable(&self.game)?;
        let start = kit.position(self.start.as_deref())?;
        let (mut position, mut moves) = (start.clone(), Vec::new());
        for text in &self.moves {
            let mv = position.parse_move(&excerpt(text))?;
            position.play(mv);
            moves.push(mv);
        }
        Ok((
            kit,
            Record { start, moves, result: result_text(position.outcome()), tags: Vec::new() },
        ))
    }
}

/// A game that has a board and built-in players.
pub fn playable(name: &str) -> Result<Kit> {
    let kit = Kit::named(name)?;
    if !kit.is_searchable() {
        refuse!("there is no board for {}; play xiangqi, dots or dots:RxC", kit.name());
    }
    Ok(kit)
}
