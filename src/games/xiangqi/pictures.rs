//! Xiangqi piece-square tables as heat maps on a board.

use crate::games::definition::{HeatMap, HeatMaps, Tile};
use crate::weights::Parameter;

const PIECES: [(&str, &str); 7] = [
    ("rook", "Rook 车"),
    ("horse", "Horse 马"),
    ("cannon", "Cannon 炮"),
    ("pawn", "Pawn 兵"),
    ("elephant", "Elephant 相"),
    ("advisor", "Advisor 仕"),
    ("king", "King 帅"),
];
/// Each phase's key, and the captions of its values and of their change, in English and Chinese.
const PHASES: [(&str, [[&str; 2]; 2]); 2] = [
    ("mg", [["middle game", "中局"], ["middle game, change", "中局，变化"]]),
    ("eg", [["endgame", "残局"], ["endgame, change", "残局，变化"]]),
];

/// The distance between the board's lines in the background.
const PITCH: u32 = 30;

/// A weight of one table, at a file from 0 to 4 and a rank from 0 to 9.
struct Entry<'a> {
    file: u32,
    rank: u32,
    parameter: &'a Parameter,
    value: f64,
}

/// Each piece's tables, and with `changes` each followed by its difference from the start.
fn boards(parameters: &[Parameter], values: &[f64], changes: bool) -> Vec<HeatMap> {
    let mut boards = Vec::new();
    for (key, piece) in PIECES {
        let tables =
            PHASES.map(|(phase, _)| table(&format!("pst_{key}_{phase}_"), parameters, values));
        for is_change in [false, true].into_iter().filter(|&is_change| changes || !is_change) {
            let shown =
                |entry: &Entry| entry.value - if is_change { entry.parameter.start } else { 0.0 };
            // Both phases share a scale, so that their colours compare.
            let scale = tables.iter().flatten().map(|entry| shown(entry).abs()).fold(1.0, f64::max);
            for (table, (_, phase)) in tables.iter().zip(PHASES).filter(|(t, _)| !t.is_empty()) {
                let tiles = table.iter().flat_map(|entry| tiles(entry, shown(entry), scale));
                let caption = phase[usize::from(is_change)];
                boards.push(HeatMap { piece, caption, tiles: tiles.collect() });
            }
        }
    }
    boards
}

pub fn heat_maps(parameters: &[Parameter], values: &[f64]) -> Option<HeatMaps> {
    let are_tuned = parameters.iter().any(|p| p.name.starts_with("pst_") && !p.frozen);
    let maps = boards(parameters, values, are_tuned);
    (!maps.is_empty()).then_some(HeatMaps {
        note: ["From red's side, which is at the bottom.", "红方视角，红方在下。"],
        view_box: "-19 -19 278 308",
        background: include_str!("page/heat_map.svg"),
        are_tuned,
        maps,
    })
}

fn table<'a>(prefix: &str, parameters: &'a [Parameter], values: &[f64]) -> Vec<Entry<'a>> {
    let entry = |(parameter, &value): (&'a Parameter, &f64)| {
        let &[file @ b'a'..=b'e', rank @ b'0'..=b'9'] =
            parameter.name.strip_prefix(prefix)?.as_bytes()
        else {
            return None;
        };
        Some(Entry { file: (file - b'a').into(), rank: (rank - b'0').into(), parameter, value })
    };
    parameters.iter().zip(values).filter_map(entry).collect()
}

/// A weight's intersection and its mirror image.
fn tiles(entry: &Entry, shown: f64, scale: f64) -> impl Iterator<Item = Tile> {
    let strength = shown.abs() / scale;
    let hue = if shown < 0.0 { [0xb8, 0x48, 0x00] } else { [0x00, 0x62, 0x9e] };
    let [red, green, blue] = hue.map(|full| (250.0 + (f64::from(full) - 250.0) * strength) as u8);
    let mirror = (entry.file < 4).then_some(8 - entry.file);
    [entry.file].into_iter().chain(mirror).map(move |file| Tile {
        x: file * PITCH,
        y: (9 - entry.rank) * PITCH,
        text: (shown.round() + 0.0).to_string().replace('-', "−"),
        tooltip: format!("{}: {} → {}", entry.parameter.name, entry.parameter.start, entry.value),
        fill: format!("#{red:02x}{green:02x}{blue:02x}"),
        is_dark: strength > 0.65,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn red_sits_at_the_bottom_and_files_are_mirrored() {
        let names = ["pst_horse_mg_b0", "pst_horse_mg_e9", "pst_horse_mg_z1", "horse"];
        let parameters = names.map(|name| Parameter::new(name, 1.0, -9.0, 9.0));
        let boards = boards(&parameters, &[5.0, -2.0, 0.0, 0.0], true);
        let tiles = |board: &HeatMap| -> Vec<String> {
            board
                .tiles
                .iter()
                .map(|t| format!("{},{}:{}", t.x / PITCH, t.y / PITCH, t.text))
                .collect()
        };
        assert_eq!(boards.len(), 2);
        assert_eq!(tiles(&boards[0]), ["1,9:5", "7,9:5", "4,0:−2"]);
        assert_eq!(tiles(&boards[1]), ["1,9:4", "7,9:4", "4,0:−3"]);
    }
}
