//! What the rest of evoply knows of Dots and Boxes.

use std::hint::black_box;

use serde_json::{Value, json};

use super::first_network::FirstNetwork;
use super::{Grid, LargeDots, SmallDots, Snapshot, championship, parse_size};
use crate::base::error::Result;
use crate::base::seed::{Seed, mix};
use crate::games::definition::{
    BestPlayer, Definition, FromGame, OwnFormat, Page, UctSettings, Work,
};
use crate::games::protocol::Protocol;
use crate::games::records::replay::Notation;
use crate::games::records::{Format, Record, entry};
use crate::games::{Cursor, Game, Move, Policy, Searchable};
use crate::weights::starts;

pub static DEFINITION: Definition = Definition {
    names: &["dots", "dots:RxC"],
    budget: 60_000,
    protocols: &[Protocol::Sau],
    sau_text: |position, mv| grid(position).map(|grid| grid.sau_text(mv)).unwrap_or_default(),
    parse_sau: |position, text| grid(position)?.parse_sau(text),
    symmetric_keys: |position| {
        let keys =
            |dots: Snapshot| (0..dots.grid.symmetries()).map(move |s| symmetric_key(&dots, s));
        Snapshot::of(position).into_iter().flat_map(keys).collect()
    },
    symmetric_move: |position, symmetry, mv| {
        grid(position).map_or(mv, |grid| grid.transform(symmetry, mv)).0
    },
    best: Some(best),
    retired_weights: FirstNetwork::parameters,
    scores: |position| Some(Snapshot::of(position)?.scores),
    notation: Notation { is_board: entry::is_edges, ..Notation::PLAIN },
    name_in_text: championship::game_name,
    text_formats: &[OwnFormat {
        name: "a championship record",
        is_shown_by: championship::has_key,
        read: |lines, game| Ok(championship::read(lines, game)),
    }],
    usual_format: Format::Championship,
    write_record: championship::to_text,
    page: Some(Page {
        offered: &["dots:5x5", "dots:4x4", "dots:3x3"],
        script: include_str!("page/board.js"),
        style: include_str!("page/board.css"),
        board: |record| Some(board(record, &Snapshot::of(&*record.end())?)),
        move_names: |_, _| None,
    }),
    benchmarks: &[
        ("dots_playouts_per_s", "Dots 5x5 random playouts", Work::Playouts(random_playouts)),
        ("dots_uct_simulations_per_s", "Dots 5x5 UCT simulations", Work::Simulations),
        ("dots_nodes_per_s", "Dots 5x5 alpha-beta nodes", Work::Nodes("alphabeta:depth=4")),
    ],
    signature_games: &[
        ("dots", "alphabeta:depth=2", 60),
        ("dots:3x3", "uct:playouts=200,playout=greedy,endgame=12", 24),
        ("dots:3x3", "uct:playouts=200,variable=true", 24),
    ],
    ..Definition::PLAIN
};

pub fn start<T: FromGame>(name: &str) -> Result<T> {
    let Grid { rows, cols } = parse_size(name)?;
    let small = SmallDots::new(rows, cols).map(T::searchable);
    small.or_else(|_| LargeDots::new(rows, cols).map(T::searchable))
}

/// UCT is preferred, since playouts see the fight for control that no affordable depth reaches.
fn best(name: &str, is_by_depth: bool) -> BestPlayer {
    macro_rules! shipped {
        ($folder:literal) => {
            (
                include_str!(concat!("../../../data/", $folder, "/weights.json")),
                &include_bytes!(concat!("../../../data/", $folder, "/network.bin"))[..],
            )
        };
    }
    // A network fits one size of board and one search, and its better evaluation needs shorter playouts.
    let has_network = name == "dots:5x5";
    let (weights, network) = match (has_network, is_by_depth) {
        (true, true) => shipped!("network-dots-alphabeta"),
        (true, false) => shipped!("network-dots"),
        (false, true) => (include_str!("../../../data/best-dots-alphabeta.json"), &[][..]),
        (false, false) => (include_str!("../../../data/best-dots.json"), &[][..]),
    };
    let (cutoff, expand_after) = if has_network { (8, 2) } else { (20, 3) };
    let uct = (!is_by_depth).then_some(UctSettings { cutoff, exploration: 0.3, expand_after });
    BestPlayer { weights, network, uct }
}

fn grid(position: &dyn Game) -> Option<Grid> {
    let small = position.downcast().map(SmallDots::grid);
    small.or_else(|| position.downcast().map(LargeDots::grid))
}

fn random_playouts() -> u64 {
    /// So many that the time to set them up does not count.
    const PLAYOUTS: u64 = 50_000;
    let game = SmallDots::new(5, 5).expect("the board fits");
    let (evaluator, mut rng) = (game.evaluator(&starts(&game.parameters())), Seed(1).rng());
    let mut cursor = game.cursor(&evaluator);
    for _ in 0..PLAYOUTS {
        black_box(cursor.playout(Policy::Random, u32::MAX, &mut rng));
    }
    PLAYOUTS
}

/// A position's key in a book. It leaves out the score and the side to move, since the best move
/// depends on the edges alone.
fn symmetric_key(position: &Snapshot, symmetry: usize) -> u64 {
    let drawn = position.grid.moves().filter(|mv| position.drawn[usize::from(mv.0)]);
    drawn.fold(0, |key, mv| key ^ mix(position.grid.transform(symmetry, mv).0.into()))
}

/// Edges and boxes carry the side that drew or closed them, or null if they were there at the start.
fn board(record: &Record, snapshot: &Snapshot) -> Value {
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
