//! The engine's moves, and hints.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use serde_json::{Value, json};

use super::catalog::{Catalog, Weights};
use super::game::SentGame;
use super::view::named_move;
use super::{Answer, Shared, in_background};
use crate::base::error::{Error, Result, refuse};
use crate::base::seed::Seed;
use crate::play::book;
use crate::play::player::{Limit, MoveRequest};

/// No search lasts longer, whatever its limit.
const MAX_MILLIS: u64 = 10_000;

#[derive(Deserialize)]
pub struct Question {
    line: SentGame,
    limit: Limit,
    weights: Weights,
    /// Whether to use the built-in opening book.
    #[serde(default)]
    book: bool,
    #[serde(default)]
    seed: u64,
}

/// Ends a search when its request ends, which also happens when the page withdraws it.
struct StopOnDrop(Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

pub async fn answer(State(shared): State<Arc<Shared>>, Json(question): Json<Question>) -> Answer {
    let _permit = shared.searches.acquire().await.map_err(Error::failed)?;
    let stop = StopOnDrop(Arc::default());
    let (flag, owner) = (stop.0.clone(), shared.clone());
    let mut search = Box::pin(in_background(move || think(&question, &owner.catalog, &flag)));
    if let Ok(answer) = tokio::time::timeout(Duration::from_millis(MAX_MILLIS), &mut search).await {
        return answer;
    }
    drop(stop);
    search.await
}

fn think(question: &Question, catalog: &Catalog, stop: &AtomicBool) -> Result<Value> {
    let (game_type, record) = question.line.replay()?;
    let position = record.end();
    // A recorded game may go on past a repetition that would have ended one of evoply's.
    if position.moves().is_empty() {
        refuse!("the game is over");
    }
    // Only numbers from the request go into the player's name, which could otherwise name files.
    let mut spec = game_type.spec(&match question.limit {
        Limit::Depth(depth) => format!("alphabeta:depth={depth}"),
        Limit::Millis(ms @ ..=MAX_MILLIS) => format!("best:ms={ms}"),
        _ => refuse!("limit the search by a depth, or by at most {MAX_MILLIS} ms"),
    })?;
    let (chosen, values) = catalog.values(&question.weights, &game_type)?;
    (spec.weights, spec.network) = (Some(values), chosen.network().cloned());
    spec.book = question.book.then(|| book::BUILTIN.into());
    let mut player = book::player(&game_type, &spec, &[])?;
    player.new_game(None, Seed(question.seed))?;
    let asked = MoveRequest {
        start: &*record.start,
        moves: &record.moves,
        ..MoveRequest::at(&*position, spec.limit, stop)
    };
    let choice = player.choose(&asked)?;
    let names = named_move(&*position, choice.best);
    Ok(json!({"move": position.move_text(choice.best), "names": names, "depth": choice.depth}))
}
