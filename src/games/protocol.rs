//! The protocols that engines speak, and the ways in which they differ in writing moves.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The language that an engine speaks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// For chess and Xiangqi.
    #[default]
    Uci,
    /// For Xiangqi.
    Ucci,
    /// For Dots and Boxes.
    Sau,
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["uci", "ucci", "sau"][*self as usize])
    }
}

/// How an engine numbers the ranks, from red's back rank to black's.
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
