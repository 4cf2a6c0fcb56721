//! FEN, in the dialects that users write.

use super::Xiangqi;
use super::board::{Board, slots};
use super::piece::{Kind, Piece, Square};
use crate::base::error::{Error, Result, refuse};
use crate::games::Side;

pub const START_FEN: &str = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1";

const LONGEST_TEXT: usize = 1000;

pub fn parse(text: &str) -> Result<Xiangqi> {
    let text = text.trim();
    if text.len() > LONGEST_TEXT {
        refuse!("a FEN has at most {LONGEST_TEXT} characters, but this text has {}", text.len());
    }
    let text = if text == "startpos" { START_FEN } else { text };
    parse_fields(text).map_err(|error| error.at(format_args!("FEN `{}`", text.escape_debug())))
}

fn parse_fields(text: &str) -> Result<Xiangqi> {
    let mut fields = text.split_whitespace().peekable();
    let pieces = parse_pieces(fields.next().unwrap_or_default())?;
    let turn = match fields.next() {
        None | Some("w" | "r" | "W" | "R") => Side::First,
        Some("b" | "B") => Side::Second,
        Some(other) => {
            refuse!(
                "the side to move is `{}`; write w or r for red, b for black",
                other.escape_debug()
            )
        }
    };
    for _unused_chess_field in 0..2 {
        fields.next_if_eq(&"-");
    }
    let mut counter = |name: &str| match fields.next() {
        None => Ok(0),
        Some(field) => field.parse::<u16>().map_err(|_| {
            let field = field.escape_debug();
            Error::input(format!("the {name} is `{field}`; write a number from 0 to {}", u16::MAX))
        }),
    };
    let clock = counter("count of plies since a capture")?;
    let move_number = counter("move number")?.max(1).into();
    if let Some(extra) = fields.next() {
        refuse!("`{}` follows the move number; remove it", extra.escape_debug());
    }
    for side in [Side::First, Side::Second] {
        check_army(&pieces, side)?;
    }
    let board = Board::new(pieces, turn);
    check_kings(&board)?;
    Ok(Xiangqi::starting_at(board, clock, move_number))
}

fn parse_pieces(field: &str) -> Result<Vec<(Square, Piece)>> {
    let rows = field.split('/').count();
    if rows != 10 {
        refuse!("a board has 10 ranks separated by `/`, but this has {rows}");
    }
    let mut pieces = Vec::with_capacity(32);
    for (row, rank) in field.split('/').zip((0..10).rev()) {
        let mut width = 0_usize;
        for letter in row.chars() {
            if let Some(gap @ 1..) = letter.to_digit(10) {
                width += gap as usize;
                continue;
            }
            let Some(kind) = Kind::from_letter(letter) else {
                refuse!(
                    "`{}` on rank {rank} is no piece; use K, A, B or E, N or H, R, C and P, \
                     in lower case for black",
                    letter.escape_debug()
                );
            };
            let side = if letter.is_ascii_uppercase() { Side::First } else { Side::Second };
            if width < 9 {
                pieces.push((Square::at(width as u8, rank), Piece::new(side, kind)));
            }
            width += 1;
        }
        if width != 9 {
            refuse!("rank {rank} (`{row}`) has {width} points, but needs 9");
        }
    }
    Ok(pieces)
}

fn check_army(pieces: &[(Square, Piece)], side: Side) -> Result<()> {
    let colour = colour(side);
    for kind in Kind::ALL {
        let (piece, name) = (Piece::new(side, kind), kind.name());
        let standing = || pieces.iter().filter(|entry| entry.1 == piece).map(|entry| entry.0);
        let (count, most) = (standing().count(), slots(kind).len());
        if count > most {
            refuse!("{colour} has {count} {name}s, but at most {most} can be on the board");
        }
        if kind == Kind::King && count == 0 {
            refuse!("{colour} has no king; add `{}` in its palace", piece.letter());
        }
        if let Some(square) = standing().find(|&square| !piece.can_stand_on(square)) {
            refuse!(
                "a {colour} {name} cannot stand on {square}; red is upper case and is written last"
            );
        }
    }
    let has_pawn = |file, rank| {
        pieces.contains(&(Square::at(file, rank).seen_by(side), Piece::new(side, Kind::Pawn)))
    };
    if let Some(file) = (0..9).find(|&file| has_pawn(file, 3) && has_pawn(file, 4)) {
        let file = char::from(b'a' + file);
        refuse!("two {colour} pawns cannot share file {file} before crossing the river");
    }
    Ok(())
}

fn check_kings(board: &Board) -> Result<()> {
    let (king, other) = (board.king(Side::First), board.king(Side::Second));
    let in_sight = board.file(king).view(king.rank()).first() >> other.rank() & 1 != 0;
    if king.file() == other.file() && in_sight {
        refuse!("the kings on {king} and {other} face each other with nothing between them");
    }
    if board.in_check(board.turn.other()) {
        let (waiting, mover) = (colour(board.turn.other()), colour(board.turn));
        refuse!("{waiting} is in check, so it cannot be {mover}'s move");
    }
    Ok(())
}

fn colour(side: Side) -> &'static str {
    ["red", "black"][side.index()]
}

pub fn write(board: &Board, clock: u16, move_number: u32) -> String {
    let men = board_text(|square| Some(board.cell(square).piece()?.letter() as u8));
    format!("{men} {} - - {clock} {move_number}", ['w', 'b'][board.turn.index()])
}

/// The first field of a FEN.
pub fn board_text(letter_at: impl Fn(Square) -> Option<u8>) -> String {
    let run = |run: &[Option<u8>]| char::from(run[0].unwrap_or(b'0' + run.len() as u8));
    let row = |rank| {
        let points: [_; 9] = std::array::from_fn(|file| letter_at(Square::at(file as u8, rank)));
        String::from_iter(points.chunk_by(|a, b| a.is_none() && b.is_none()).map(run))
    };
    Vec::from_iter((0..10).rev().map(row)).join("/")
}
