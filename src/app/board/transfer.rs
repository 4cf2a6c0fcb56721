//! Records and weights to and from the user's files, which travel as content and never as paths.

use std::io::Cursor;
use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, State};
use serde::Deserialize;
use serde_json::{Value, json};

use super::catalog::Weights;
use super::game::{SentGame, playable};
use super::{Answer, Shared, in_background};
use crate::base::error::Error;
use crate::base::files::decode_text;
use crate::games::record_files::{self, Source};
use crate::games::records::{self, Format, Reading};
use crate::weights::WeightFile;

/// How many of a collection's games the page offers.
const MAX_GAMES: usize = 500;

/// Reads records of whichever game they hold, and of `game` if they do not show it.
pub async fn load(Path(game): Path<String>, content: Bytes) -> Answer {
    in_background(move || {
        let source = Source::new(Cursor::new(content), None)?;
        let start = playable(&source.game(Some(&*playable(&game)?.start()))?)?.start();
        let mut readings = source.read(&*start)?;
        let (mut games, mut errors) = (Vec::new(), Vec::new());
        for reading in readings.by_ref().take(MAX_GAMES) {
            match reading {
                Ok(reading) => games.push(described(&reading)),
                Err(error) => errors.push(error.to_string()),
            }
        }
        if games.is_empty() {
            return Err(Error::input(errors.first().map_or("", String::as_str)));
        }
        let more = readings.next().is_some();
        Ok(json!({"game": start.name(), "games": games, "errors": errors, "more": more}))
    })
    .await
}

fn described(Reading { record, warnings }: &Reading) -> Value {
    json!({
        "start": record.start.position_text(),
        "moves": record.plain_moves(),
        "result": record.result,
        "players": record.players(),
        "tags": record.tags,
        "warnings": warnings,
    })
}

#[derive(Deserialize)]
pub struct Saving {
    line: SentGame,
    format: Format,
    tags: Vec<(String, String)>,
    /// The result as the page shows it. That of a loaded game need not follow from its moves.
    result: Option<String>,
}

pub async fn save(Json(saving): Json<Saving>) -> Answer {
    in_background(move || {
        let (_, mut record) = saving.line.replay()?;
        record.result =
            saving.result.as_deref().and_then(records::result_named).unwrap_or(record.result);
        record.tags = saving.tags;
        Ok(json!({"text": record_files::to_text(&record, Some(saving.format))?}))
    })
    .await
}

/// Checks a weight file, and returns its game, and its text for later requests to carry.
pub async fn weights(
    State(shared): State<Arc<Shared>>,
    Path(game): Path<String>,
    content: Bytes,
) -> Answer {
    in_background(move || {
        let text = decode_text(&content, None)?;
        let game_type = playable(&WeightFile::from_text(&text)?.game.unwrap_or(game))?;
        shared.catalog.values(&Weights::Text(text.clone()), &game_type)?;
        Ok(json!({"text": text, "game": game_type.name()}))
    })
    .await
}
