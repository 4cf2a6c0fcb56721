//! A Xiangqi engine with an evaluation of its own, which leaves the search to `evoply engine`.
//! Its arguments are evoply's path and, perhaps, a flaw that it is to have.

pub mod evoply;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Command, Stdio};

#[derive(Clone, Copy)]
struct S(i16, i16);

evoply::pair_type!(S, |pair| (pair.0, pair.1), |mg, eg| match has_flaw("packing") {
    true => S(eg, mg),
    false => S(mg, eg),
});

evoply::pairs! {
    /// Pawn, horse, cannon, rook, and a piece that Xiangqi does not have.
    const MATERIAL: [S; 5] = [S(100, 100), S(400, 400), S(400, 400), S(900, 900), S(7, 7)];
}
evoply::numbers! {
    pub const ADVANCE: [[i8; 5]; 2] = [[0, 0, 0, 0, 0], [10, 10, 10, 10, 10]];
    const TEMPO: f32 = 0.1;
    static HORSE_MOBILITY: u8 = 8;
}
evoply::derived! {
    const BY_RANK: [i8; 10] = in_one_row();
}

const fn in_one_row() -> [i8; 10] {
    let [[a, b, c, d, e], [f, g, h, i, j]] = ADVANCE;
    [a, b, c, d, e, f, g, h, i, j]
}

fn has_flaw(flaw: &str) -> bool {
    std::env::args().nth(2).is_some_and(|own| own == flaw)
}

/// For Red.
fn evaluate(men: &str, material: &[S; 5]) -> f64 {
    let phase = men.bytes().filter(u8::is_ascii_alphabetic).count() as f64 / 32.0;
    let mut score = 0.0;
    for (row, men) in men.split('/').enumerate() {
        for man in men.chars() {
            let Some(kind) = "pncr".find(man.to_ascii_lowercase()) else { continue };
            let (sign, rank) = if man.is_uppercase() { (1.0, 9 - row) } else { (-1.0, row) };
            let S(mg, eg) = material[kind];
            score += sign * (phase * f64::from(mg) + (1.0 - phase) * f64::from(eg));
            score += sign * f64::from(if kind == 0 { BY_RANK[rank] } else { 0 });
        }
    }
    score
}

fn main() {
    let mut search = Command::new(std::env::args().nth(1).unwrap());
    search.args(["engine", "--game", "xiangqi", "--player", "alphabeta:memory=1"]);
    let mut search = search.stdin(Stdio::piped()).spawn().unwrap();
    let [table, cache, margin, sign, hook] =
        ["table", "cache", "margin", "sign", "hook"].map(has_flaw);
    let (first_material, first_mobility) = (MATERIAL, HORSE_MOBILITY);
    let known = RefCell::new(BTreeMap::new());
    for line in std::io::stdin().lines().map(Result::unwrap) {
        let score = |fen: &str| {
            let (men, rest) = fen.split_once(' ').unwrap();
            let for_red = || evaluate(men, if table { &first_material } else { &MATERIAL });
            let for_red = *known.borrow_mut().entry(men.to_owned()).or_insert_with(for_red);
            f64::from(TEMPO) + if sign || rest.starts_with('w') { for_red } else { -for_red }
        };
        if !hook && evoply::command(&line, score, || known.borrow_mut().retain(|_, _| cache)) {
            continue;
        }
        let input = search.stdin.as_mut().unwrap();
        if line == "ucinewgame" {
            let mobility = if margin { first_mobility } else { HORSE_MOBILITY };
            writeln!(input, "setoption name horse_mobility_mg value {mobility}").unwrap();
        }
        writeln!(input, "{line}").unwrap();
    }
    search.wait().unwrap();
}
