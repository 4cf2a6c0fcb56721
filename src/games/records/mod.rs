//! Game records: what the formats of all games share.

mod cells;
pub mod entry;
mod numbers;
pub mod pgn;
pub mod positions;
pub mod replay;
pub mod words;

use crate::base::error::Result;
use crate::base::seed::Seed;
use crate::games::{Game, History, Move, result_text};

/// The most moves that one game may have, counting those of both sides.
pub const MAX_PLIES: usize = 20_000;
pub const MAX_TAGS: usize = 1_000;
pub const MAX_TAG_BYTES: usize = 64 << 10;

/// The tag for a starting position that is written in a game's own format, and not as a FEN.
pub const SETUP_TAG: &str = "SetUpBlock";

/// The tag for the points that the first player can expect, where a position has no result.
const EXPECTED_TAG: &str = "ExpectedPoints";

pub type Tags = Vec<(String, String)>;
pub type Lines = Box<dyn Iterator<Item = Result<String>>>;

/// The games of one file, each read or refused on its own.
pub type Readings = Box<dyn Iterator<Item = Result<Reading>>>;

/// One game, or one position if it has no moves.
#[derive(Clone)]
pub struct Record {
    pub start: Box<dyn Game>,
    pub moves: Vec<Move>,
    /// The comment after each move. Comments are written to PGN, but never read from it.
    pub comments: Vec<String>,
    /// `1-0`, `0-1`, `1/2-1/2` or `*`.
    pub result: &'static str,
    /// PGN-style tags, such as `Red`, `Black`, `Event` and `Termination`.
    pub tags: Vec<(String, String)>,
}

impl Record {
    /// The position after the last move.
    pub fn end(&self) -> Box<dyn Game> {
        self.start.after(&self.moves)
    }

    /// Writes each move, given the position in which it is played.
    pub fn written_moves<T>(&self, write: impl Fn(&dyn Game, Move) -> T) -> Vec<T> {
        self.start.written(&self.moves, write)
    }

    pub fn plain_moves(&self) -> Vec<String> {
        self.written_moves(|position, mv| position.move_text(mv))
    }

    /// The first player's points, from 0 to 1: by the result, or else as expected.
    pub fn points(&self) -> Option<f64> {
        let half_points = ["0-1", "1/2-1/2", "1-0"].iter().position(|&it| it == self.result);
        let expected =
            || self.tag(EXPECTED_TAG)?.parse().ok().filter(|it| (0.0..=1.0).contains(it));
        half_points.map(|half_points| half_points as f64 / 2.0).or_else(expected)
    }

    /// The result, or else the expected points.
    pub fn label(&self) -> &str {
        self.tag(EXPECTED_TAG).filter(|_| self.result == "*").unwrap_or(self.result)
    }

    /// A hash that is equal for records with the same start, moves and result.
    pub fn fingerprint(&self) -> u64 {
        let start = Seed(self.start.key()).purpose(self.label());
        self.moves.iter().fold(start, |hash, mv| hash.index(mv.0.into())).0
    }

    /// The names of the first and the second player, by whichever colours the game has.
    pub fn players(&self) -> [Option<&str>; 2] {
        [["Red", "White"], ["Black", "Blue"]].map(|tags| tags.iter().find_map(|tag| self.tag(tag)))
    }

    /// A tag's value, whatever the letter case of its name.
    pub fn tag(&self, name: &str) -> Option<&str> {
        tag(&self.tags, name)
    }
}

/// A record, and what is doubtful about it.
pub struct Reading {
    pub record: Record,
    pub warnings: Vec<String>,
}

pub fn tag<'a>(tags: &'a Tags, name: &str) -> Option<&'a str> {
    tags.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
}

/// The result that a word states, in any of its usual spellings.
pub fn result_named(word: &str) -> Option<&'static str> {
    Some(match word {
        "1-0" | "1:0" | "1.0" | "红胜" | "紅勝" | "红先胜" | "紅先勝" | "红方胜" | "紅方勝"
        | "黑负" | "黑負" => "1-0",
        "0-1" | "0:1" | "0.0" | "黑胜" | "黑勝" | "黑先胜" | "黑先勝" | "黑方胜" | "黑方勝"
        | "红先负" | "紅先負" | "红负" | "紅負" => "0-1",
        "1/2-1/2" | "1/2" | "½-½" | "½" | "½:½" | "0.5-0.5" | "0.5" | "和" | "和棋" | "和局"
        | "红先和" | "紅先和" => "1/2-1/2",
        "*" => "*",
        _ => return None,
    })
}

/// The result in a field that is known to hold one, where points, colours and letters also do.
pub fn result_labelled(text: &str) -> Option<&'static str> {
    let text = text.to_lowercase().replace(',', ".").replace(char::is_whitespace, "");
    let points = text.parse().ok().filter(|points: &f64| points.is_sign_positive());
    Some(match (points, text.trim_end_matches("wins").trim_end_matches("win")) {
        (Some(1.0), _) | (_, "w" | "r" | "white" | "red") => "1-0",
        (Some(0.0), _) | (_, "l" | "b" | "black" | "blue" | "loss") => "0-1",
        (Some(0.5), _) | (_, "d" | "=" | "draw" | "drawn" | "tie") => "1/2-1/2",
        _ if text == "win" => "1-0",
        (_, "" | "?" | "-" | "unknown" | "未知") => "*",
        _ => return result_named(&text),
    })
}

/// The number of a position's next move, which is the last of a FEN's six fields.
pub fn move_number(position: &dyn Game) -> usize {
    position.position_text().split(' ').nth(5).and_then(|field| field.parse().ok()).unwrap_or(1)
}

impl From<History> for Record {
    fn from(History { start, moves, position }: History) -> Self {
        let result = result_text(position.outcome());
        Self { start, moves, comments: Vec::new(), result, tags: Vec::new() }
    }
}

/// A way to write games. Each but `fen` and `epd` reads back without loss.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// PGN with the game's usual moves: ICCS for Xiangqi, SAN for chess
    Pgn,
    /// Xiangqi PGN with Chinese moves
    #[value(alias = "pgn-chinese")]
    Chinese,
    /// Xiangqi PGN with WXF moves
    #[value(alias = "pgn-wxf")]
    Wxf,
    /// Xiangqi PGN with ICCS moves
    #[value(alias = "pgn-iccs")]
    Iccs,
    /// The Dots and Boxes championship record, one game a line
    Championship,
    /// The same in the form of 2017, with all moves in one string
    #[value(name = "championship-2017")]
    #[serde(rename = "championship-2017")]
    Championship2017,
    /// The final positions, one a line
    #[value(alias = "positions")]
    Fen,
    /// The same as EPD, with each game's result
    Epd,
}

/// These tags are not kept as tags, since a record holds their content in its own fields.
const ABSORBED_TAGS: [&str; 8] =
    ["FEN", SETUP_TAG, "SetUp", "Result", "Format", "Game", "Variant", "PlyCount"];

pub fn is_absorbed(tag: &str) -> bool {
    ABSORBED_TAGS.iter().any(|absorbed| absorbed.eq_ignore_ascii_case(tag))
}

/// Whether a text starts with the board of a FEN.
pub fn starts_with_board(text: &str) -> bool {
    let board = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '/').next();
    board.is_some_and(|board| board.matches('/').count() >= 5)
}
