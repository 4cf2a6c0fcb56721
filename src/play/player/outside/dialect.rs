//! The ways in which Xiangqi engines differ when they write moves and positions.

use serde::{Deserialize, Serialize};

/// The number of red's back rank and of black's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ranks {
    /// As the game itself writes them.
    #[default]
    #[serde(rename = "0-9")]
    Plain,
    #[serde(rename = "1-10")]
    FromOne,
}

impl Ranks {
    /// One of our moves as the engine writes it.
    pub fn to_engine(self, text: String) -> String {
        if self == Self::Plain { text } else { shift_numbers(&text, 1).unwrap_or(text) }
    }

    /// The engine's move as we write it.
    pub fn to_game(self, text: &str) -> Option<String> {
        if self == Self::Plain { Some(text.into()) } else { shift_numbers(text, -1) }
    }
}

fn shift_numbers(text: &str, shift: i8) -> Option<String> {
    let mut shifted = String::new();
    let mut rest = text;
    while let Some(first) = rest.find(|sign: char| sign.is_ascii_digit()) {
        let (letters, digits) = rest.split_at(first);
        rest = digits.trim_start_matches(|sign: char| sign.is_ascii_digit());
        let number: u8 = digits[..digits.len() - rest.len()].parse().ok()?;
        shifted += letters;
        shifted += &number.checked_add_signed(shift)?.to_string();
    }
    Some(shifted + rest)
}

/// The FEN letters of the horse and the elephant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum PieceLetters {
    /// As the game itself writes them.
    #[default]
    #[serde(rename = "nb")]
    Plain,
    #[serde(rename = "he")]
    Initials,
}

impl PieceLetters {
    /// Red is in check, and only a horse or an elephant can block it.
    pub const PROBE: &str = "3k5/9/9/9/9/9/9/2N1B4/8r/r3K4 w - - 0 1";

    /// One of our positions as the engine reads it.
    pub fn to_engine(self, fen: String) -> String {
        let (Self::Initials, Some((men, rest))) = (self, fen.split_once(' ')) else { return fen };
        let men = men.replace('n', "h").replace('N', "H").replace('b', "e").replace('B', "E");
        format!("{men} {rest}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_from_one_are_shifted_both_ways() {
        assert_eq!(Ranks::FromOne.to_engine("a0a9".into()), "a1a10");
        assert_eq!(Ranks::FromOne.to_game("h10g8").as_deref(), Some("h9g7"));
        assert_eq!(Ranks::FromOne.to_game("h0g2"), None);
        assert_eq!(Ranks::FromOne.to_game("h99999g2"), None);
    }

    #[test]
    fn initials_leave_the_side_to_move_alone() {
        let fen = PieceLetters::Initials.to_engine("1nb/1NB b - - 0 1".into());
        assert_eq!(fen, "1he/1HE b - - 0 1");
    }
}
