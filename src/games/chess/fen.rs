//! Positions as FEN or EPD.

use cozy_chess::{Board, Color, FenParseError, File, Piece};

use crate::base::error::{Error, Result};
use crate::games::records::entry::{self, Entry};
use crate::games::records::words::Spelling;

/// The half-move clock at which the fifty-move rule ends the game.
pub const DRAWN_CLOCK: u8 = 100;

/// Reads a FEN, or an EPD line with or without operations.
pub fn read(text: &str, is_960: bool) -> Result<Board> {
    let has_operations = text.split_whitespace().skip(4).any(|word| word.parse::<u16>().is_err());
    let fen = match (has_operations || text.contains(';'))
        .then(|| entry::parse(text, &Default::default(), Spelling::PLAIN))
    {
        Some(Entry { position: Some(fen), moves, doubts, flaw: None, .. })
            if moves.is_empty() && doubts.is_empty() =>
        {
            fen
        }
        _ => text.to_owned(),
    };
    parse(&fen, is_960).map_err(|cause| {
        let shown: String = text.trim().chars().take(120).collect();
        Error::input(format!("`{shown}` is not a chess position: {cause}"))
    })
}

/// Writes a FEN that names an en-passant square only when the capture is legal.
pub fn write(board: &Board) -> String {
    let text = format!("{board:#}");
    let mut fields: Vec<&str> = text.split(' ').collect();
    // As in X-FEN, a rook goes by its file only if it is not the outermost.
    let side = |file| "KQkq".chars().find(|&side| outer_rook(fields[0], side) == Some(file));
    let castling = String::from_iter(fields[2].chars().map(|file| side(file).unwrap_or(file)));
    fields[2] = &castling;
    if !super::can_take_en_passant(board) {
        fields[3] = "-";
    }
    fields.join(" ")
}

fn parse(text: &str, is_960: bool) -> Result<Board, &'static str> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let [men, side, castling, en_passant, rest @ ..] = words.as_slice() else {
        return Err("write at least the pieces, the side to move, castling and en passant");
    };
    if men.split('/').count() != 8 {
        return Err("it must have 8 ranks");
    }
    let (clock, number) = counters(rest)?;
    let (side, en_passant) = (side.to_ascii_lowercase(), en_passant.to_ascii_lowercase());
    let castling = String::from_iter(castling.chars().map(|it| outer_rook(men, it).unwrap_or(it)));
    let fen = format!("{men} {side} {castling} {en_passant} {clock} {number}");
    let board = Board::from_fen(&fen, true).map_err(|cause| match cause {
        FenParseError::InvalidSideToMove => "the side to move must be `w` or `b`",
        FenParseError::InvalidCastlingRights => CASTLING,
        FenParseError::InvalidEnPassant => "no pawn can just have passed the en-passant square",
        _ => {
            "it needs 8 squares a rank, one king a side, no pawn on a back rank and no check \
              against the side that has just moved"
        }
    })?;
    check_what_cozy_chess_allows(&board, is_960)?;
    Ok(board)
}

const CASTLING: &str = "castling rights must be `-` or from `KQkq`, with king and rook at home \
                        (for Chess960, the game is `chess960`)";

/// The file of the rook that one of `KQkq` means, as a letter in the same case.
fn outer_rook(men: &str, side: char) -> Option<char> {
    let is_white = side.is_ascii_uppercase();
    let own = |letter: char| if is_white { letter.to_ascii_uppercase() } else { letter };
    let rank = if is_white { men.rsplit('/').next() } else { men.split('/').next() }?;
    let squares =
        rank.chars().flat_map(|c| std::iter::repeat_n(c, c.to_digit(9).unwrap_or(1) as usize));
    let mut squares = Vec::from_iter(('a'..='h').zip(squares));
    match side.to_ascii_lowercase() {
        'k' => squares.reverse(),
        'q' => {}
        _ => return None,
    }
    let mut outside = squares.into_iter().take_while(|&(_, piece)| piece != own('k'));
    outside.find(|&(_, piece)| piece == own('r')).map(|(file, _)| own(file))
}

fn counters(words: &[&str]) -> Result<(u8, u16), &'static str> {
    let numbers: Result<Vec<u16>, _> = words.iter().map(|word| word.parse::<u16>()).collect();
    let (clock, number) = match numbers.as_deref() {
        Ok([]) => (0, 1),
        Ok(&[clock]) => (clock, 1),
        Ok(&[clock, number]) => (clock, number),
        _ => return Err("it must end with its two move counters, whole numbers from 0 to 65535"),
    };
    Ok((clock.min(DRAWN_CLOCK.into()) as u8, number.max(1)))
}

fn check_what_cozy_chess_allows(board: &Board, is_960: bool) -> Result<(), &'static str> {
    if cozy_chess::get_king_moves(board.king(Color::White)).has(board.king(Color::Black)) {
        return Err("the kings stand next to each other");
    }
    for color in Color::ALL {
        let rights = board.castle_rights(color);
        let files = [(rights.short, File::H), (rights.long, File::A)];
        let is_usual = |&(rook, home): &(Option<File>, File)| {
            rook.is_none_or(|rook| rook == home && board.king(color).file() == File::E)
        };
        if !is_960 && !files.iter().all(is_usual) {
            return Err(CASTLING);
        }
        let count = |piece| board.colored_pieces(color, piece).len();
        let officers =
            [(Piece::Knight, 2), (Piece::Bishop, 2), (Piece::Rook, 2), (Piece::Queen, 1)];
        let promoted: u32 =
            officers.into_iter().map(|(piece, usual)| count(piece).saturating_sub(usual)).sum();
        if promoted + count(Piece::Pawn) > 8 {
            return Err("it has more pieces than promotions can explain");
        }
    }
    Ok(())
}
