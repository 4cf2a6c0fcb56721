//! All that the page shows of a position, so that it needs to know no rules.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use serde_json::{Value, json};

use super::catalog::{Catalog, Weights};
use super::game::SentGame;
use super::{Answer, Shared, in_background};
use crate::base::error::{Result, refuse};
use crate::games::records::move_number;
use crate::games::registry;
use crate::games::{Game, Move, Outcome, Side, result_text};
use crate::play::player::GameType;
use crate::weights::starts;

#[derive(Deserialize)]
pub struct Question {
    line: SentGame,
    /// How many of the line's moves are on the board; the others can be redone.
    ply: usize,
    /// What to show beside the hand-set weights.
    weights: Weights,
    /// The result that the line's record states, if it was loaded from one.
    recorded: Option<String>,
}

pub async fn answer(State(shared): State<Arc<Shared>>, Json(question): Json<Question>) -> Answer {
    in_background(move || view(&question, &shared.catalog)).await
}

fn view(question: &Question, catalog: &Catalog) -> Result<Value> {
    let (game_type, mut record) = question.line.replay()?;
    if question.ply > record.moves.len() {
        refuse!("the game has no move {}", question.ply);
    }
    let moves = record.written_moves(named_move);
    record.moves.truncate(question.ply);
    let position = record.end();
    // Arbiters judge repetitions by other rules than evoply's, so a record's later moves and its
    // result stand wherever a move is still possible.
    let agrees = |&outcome: &Outcome| {
        let is_recorded = |result: &String| result == result_text(Some(outcome));
        question.ply == moves.len() && question.recorded.as_ref().is_none_or(is_recorded)
    };
    let outcome = position.outcome().filter(|end| position.moves().is_empty() || agrees(end));
    let board = game_type.definition().page.as_ref().and_then(|page| (page.board)(&record));
    let (chosen, values) = catalog.values(&question.weights, &game_type)?;
    let mut hand_set = starts(game_type.parameters());
    // The hand-set weights give a network no share.
    hand_set.resize(values.len(), 0.0);
    Ok(json!({
        "position": position.position_text(),
        "mover": position.to_move().index(),
        "legal": position.moves().into_iter().map(|mv| position.move_text(mv)).collect::<Value>(),
        "outcome": outcome.map(|end| json!({"winner": end.winner.map(Side::index), "reason": end.reason})),
        "result": result_text(outcome),
        "moves": moves,
        "first_number": move_number(&*record.start),
        "board": board,
        "evaluation": evaluation(&chosen, &*position, &hand_set, &values),
    }))
}

/// A move's side, and its name in each of the page's languages.
pub fn named_move(position: &dyn Game, mv: Move) -> Value {
    let page = registry::definition(&position.name()).page.as_ref();
    let names = page.and_then(|page| (page.move_names)(position, mv));
    let [en, zh] = names.unwrap_or_else(|| [(); 2].map(|()| position.move_text(mv)));
    json!({"side": position.to_move().index(), "en": en, "zh": zh})
}

/// Scores are for the first player, so that their signs do not flip with every move.
fn evaluation(game_type: &GameType, position: &dyn Game, hand_set: &[f64], tuned: &[f64]) -> Value {
    let sign = if position.to_move() == Side::First { 1.0 } else { -1.0 };
    let tuned_terms = game_type.terms(position, tuned);
    let terms = game_type.terms(position, hand_set).into_iter().filter_map(|term| {
        let tuned = tuned_terms.iter().find(|other| other.name == term.name)?;
        Some(json!({
            "name": term.name, "group": term.group, "amount": sign * term.value,
            "weights": [term.weight, tuned.weight], "scores": [sign * term.score, sign * tuned.score],
        }))
    });
    let totals =
        [hand_set, tuned].map(|weights| sign * f64::from(game_type.evaluate(position, weights).0));
    json!({"terms": terms.collect::<Value>(), "totals": totals})
}
