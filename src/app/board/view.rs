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
use crate::games::dots::{Grid, Snapshot};
use crate::games::records::{Record, chinese_move, wxf_move};
use crate::games::xiangqi::Xiangqi;
use crate::games::{Game, Move, Side};
use crate::play::player::GameType;
use crate::weights::starts;

#[derive(Deserialize)]
pub struct Question {
    line: SentGame,
    /// How many of the line's moves are on the board; the others can be redone.
    ply: usize,
    /// What to show beside the hand-set weights.
    weights: Weights,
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
    let outcome = position.outcome();
    let legal = position.moves().into_iter().filter(|_| outcome.is_none());
    let board = match position.downcast::<Xiangqi>() {
        Some(xiangqi) => Some(xiangqi_board(xiangqi)),
        None => Snapshot::of(&*position).map(|snapshot| dots_board(&record, &snapshot)),
    };
    Ok(json!({
        "position": position.position_text(),
        "mover": position.to_move().index(),
        "legal": legal.map(|mv| position.move_text(mv)).collect::<Value>(),
        "outcome": outcome.map(|end| json!({"winner": end.winner.map(Side::index), "reason": end.reason})),
        "moves": moves,
        "board": board,
        "evaluation": evaluation(&game_type, &*position, &catalog.values(&question.weights, &game_type)?),
    }))
}

/// A move's side, and its name in each of the page's languages.
pub fn named_move(position: &dyn Game, mv: Move) -> Value {
    let [en, zh] = [wxf_move, chinese_move].map(|write| {
        position.downcast().map_or_else(|| position.move_text(mv), |xiangqi| write(xiangqi, mv))
    });
    json!({"side": position.to_move().index(), "en": en, "zh": zh})
}

fn xiangqi_board(position: &Xiangqi) -> Value {
    let pieces = position.pieces().map(|(square, piece)| {
        json!({"point": square.to_string(), "kind": piece.kind.name(), "side": piece.side.index()})
    });
    json!({"pieces": pieces.collect::<Value>(), "check": position.in_check()})
}

/// Edges and boxes carry the side that drew or closed them, or null if they were there at the start.
fn dots_board(record: &Record, snapshot: &Snapshot) -> Value {
    let grid @ Grid { rows, cols } = snapshot.grid;
    let sides = record.written_moves(|position, _| position.to_move().index());
    let ply_of = |edge| record.moves.iter().position(|&mv| mv == edge);
    let is_drawn = |edge: &Move| snapshot.drawn[usize::from(edge.0)];
    let edges = grid.moves().filter(is_drawn).map(
        |edge| json!({"edge": grid.move_text(edge), "side": ply_of(edge).map(|ply| sides[ply])}),
    );
    let boxes = (0..grid.boxes()).filter_map(|index| {
        let (row, col) = (index / cols, index % cols);
        let edges = grid.sides(row, col);
        let closer = edges.into_iter().filter_map(ply_of).max().map(|ply| sides[ply]);
        edges.iter().all(is_drawn).then(|| json!({"row": row, "col": col, "side": closer}))
    });
    json!({
        "rows": rows, "cols": cols, "scores": snapshot.scores,
        "edges": edges.collect::<Value>(), "boxes": boxes.collect::<Value>(),
    })
}

/// Scores are for the first player, so that their signs do not flip with every move.
fn evaluation(game_type: &GameType, position: &dyn Game, tuned: &[f64]) -> Value {
    let sign = if position.to_move() == Side::First { 1.0 } else { -1.0 };
    let hand_set = starts(&game_type.parameters());
    let tuned_terms = game_type.terms(position, tuned);
    let terms = game_type.terms(position, &hand_set).into_iter().filter_map(|term| {
        let tuned = tuned_terms.iter().find(|other| other.name == term.name)?;
        Some(json!({
            "name": term.name, "group": term.group, "amount": sign * term.value,
            "weights": [term.weight, tuned.weight], "scores": [sign * term.score, sign * tuned.score],
        }))
    });
    let totals =
        [&hand_set, tuned].map(|weights| sign * f64::from(game_type.evaluate(position, weights).0));
    json!({"terms": terms.collect::<Value>(), "totals": totals})
}
