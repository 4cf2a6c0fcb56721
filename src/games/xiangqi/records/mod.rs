//! Xiangqi's notations and file formats.

mod algebraic;
mod descriptive;
mod dhtml;
mod placement;
pub mod write;
mod wxf_file;
mod xqf;

use algebraic::Algebraic;
use descriptive::Description;
pub use descriptive::{chinese_move, wxf_move};

use crate::base::error::{Error, Result, refuse};
use crate::base::files::excerpt;
use crate::games::definition::{BinaryReading, OwnFormat, TextReading};
use crate::games::records::pgn::{self, Draft, Splitter, WrittenMove};
use crate::games::records::replay::{Failure, Notation, Replay, game_place};
use crate::games::records::words::Spelling;
use crate::games::records::{SETUP_TAG, tag};
use crate::games::xiangqi::{START_FEN, Xiangqi};
use crate::games::{Game, Move, Side, illegal_move};

pub const NOTATION: Notation = Notation {
    first_side: "Red",
    variants: &["chinesechess", "象棋", "中国象棋", "中國象棋"],
    is_board: |board| board.matches('/').count() >= 8,
    spelling: Spelling {
        leading_move: descriptive::leading_chinese_move,
        is_move: Some(|text| !matches!(Written::of(text), Written::Unknown)),
    },
    reader: || {
        let mut reader = Reader::default();
        Box::new(move |draft, game| reader.replay(draft, game))
    },
};

pub const TEXT_FORMATS: &[OwnFormat<str, TextReading>] = &[
    OwnFormat {
        name: "CBF",
        is_shown_by: |line| line.contains("<ChineseChessRecord"),
        read: |_, _| Err(unsupported("CBF")),
    },
    OwnFormat {
        name: "DhtmlXQ",
        is_shown_by: dhtml::has_tag,
        read: |lines, game| Ok(dhtml::read(lines, game)),
    },
    OwnFormat {
        name: "WXF",
        is_shown_by: wxf_file::has_keyword,
        read: |lines, game| {
            let drafts =
                pgn::split(wxf_file::as_pgn(lines), NOTATION.spelling, Splitter::take_line);
            Ok(NOTATION.replay(drafts, game, game_place))
        },
    },
];

pub const BINARY_FORMATS: &[OwnFormat<[u8], BinaryReading>] = &[
    OwnFormat {
        name: "XQF",
        is_shown_by: xqf::has_signature,
        read: |file, game, encoding| xqf::read(file, game, encoding),
    },
    OwnFormat {
        name: "CBR or CBL",
        is_shown_by: |start| start.starts_with(b"CCBridge"),
        read: |_, _, _| Err(unsupported("CBR or CBL")),
    },
];

fn unsupported(format: &str) -> Error {
    Error::input(format!(
        "the {format} format is not supported; export it from CCBridge as PGN or XQF"
    ))
}

enum Written {
    Descriptive(Description),
    Algebraic(Algebraic),
    Unknown,
}

impl Written {
    fn of(text: &str) -> Self {
        let described = Description::from_chinese(text).or_else(|| Description::from_wxf(text));
        let algebraic = || Algebraic::parse(text).map(Self::Algebraic);
        described.map(Self::Descriptive).or_else(algebraic).unwrap_or(Self::Unknown)
    }

    fn numerals(&self) -> Option<Side> {
        if let Self::Descriptive(description) = self { description.numerals } else { None }
    }

    fn resolve(&self, text: &str, position: &dyn Game, first_rank: u8) -> Result<Move> {
        let Some(position) = position.downcast::<Xiangqi>() else {
            return position.parse_move(text);
        };
        let mut fitting = position.moves().into_iter().filter(|&mv| match self {
            Self::Descriptive(description) => description.fits(position, mv),
            Self::Algebraic(algebraic) => algebraic.fits(position, mv, first_rank),
            Self::Unknown => false,
        });
        match (self, fitting.next(), fitting.next()) {
            (_, Some(mv), None) => Ok(mv),
            (Self::Unknown, ..) => refuse!(
                "`{}` is not a move in any known notation; put remarks in {{braces}}, or name the \
                 file's encoding with --encoding",
                excerpt(text)
            ),
            (_, Some(one), Some(other)) => refuse!(
                "`{text}` is ambiguous: it may be {} or {}",
                position.move_text(one),
                position.move_text(other)
            ),
            (_, None, _) => Err(illegal_move(text, position)),
        }
    }
}

/// Reads the move lists of one file, in whatever notation each is.
#[derive(Default)]
struct Reader {
    /// The number of Red's back rank in the last game that left no doubt.
    first_rank: Option<u8>,
}

impl Reader {
    fn replay(&mut self, draft: &Draft, game: &dyn Game) -> Result<Replay, Failure> {
        let block = tag(&draft.tags, SETUP_TAG).map(wxf_file::block_as_fen).transpose();
        let block = block.map_err(|error| (0, error))?;
        let fen = tag(&draft.tags, "FEN").filter(|fen| !fen.is_empty()).or(block.as_deref());
        let moves: Vec<_> = draft.moves.iter().map(|mv| (Written::of(&mv.text), mv)).collect();
        let as_stated = self.replay_from(&moves, game, fen);
        // Puzzles often say that Red is to move when Black is. The numerals then give it away, or
        // else the first move is impossible.
        let numerals = moves.first().and_then(|(first, _)| first.numerals());
        let is_doubtful = match &as_stated {
            Ok(replay) => replay.game.moves.len() > 1 && !replay.warnings.is_empty(),
            Err((played, _)) => {
                fen.is_some() && !moves.is_empty() && (*played == 0 || numerals.is_some())
            }
        };
        if is_doubtful
            && let Some(other) = with_other_mover(fen.unwrap_or(START_FEN))
            && let Ok(mut replay) = self.replay_from(&moves, game, Some(&other))
            && replay.warnings.is_empty()
        {
            replay.warnings.push(
                "the moves start with the side that was not to move, and were read so".into(),
            );
            return Ok(replay);
        }
        as_stated
    }

    /// Replays with ranks counted from 0 and from 1, since only the moves show which is meant.
    fn replay_from(
        &mut self,
        moves: &[(Written, &WrittenMove)],
        game: &dyn Game,
        fen: Option<&str>,
    ) -> Result<Replay, Failure> {
        let usual = self.first_rank.unwrap_or(0);
        let first = replay_with(moves, game, fen, usual);
        if !moves.iter().any(|(notation, _)| matches!(notation, Written::Algebraic(_))) {
            return first;
        }
        let (mut replay, doubt) = match (first, replay_with(moves, game, fen, 1 - usual)) {
            (Ok(replay), Ok(_)) => {
                let doubt = "ranks could be 0-9 or 1-10; they were read as 0-9";
                (replay, self.first_rank.is_none().then(|| doubt.into()))
            }
            (Ok(replay), Err(_)) => {
                self.first_rank = Some(usual);
                (replay, None)
            }
            (Err(_), Ok(replay)) => {
                let ranks = ["1-10", "0-9"][usize::from(usual)];
                let doubt = format!("its ranks were read as {ranks}, unlike those above");
                (replay, self.first_rank.replace(1 - usual).and(Some(doubt)))
            }
            (Err(first), Err(second)) => {
                return Err(if second.0 > first.0 { second } else { first });
            }
        };
        replay.warnings.extend(doubt);
        Ok(replay)
    }
}

fn replay_with(
    moves: &[(Written, &WrittenMove)],
    game: &dyn Game,
    fen: Option<&str>,
    first_rank: u8,
) -> Result<Replay, Failure> {
    let mut replay = Replay::from_position(game, fen).map_err(|error| (0, error))?;
    // Some files use one kind of numeral for both sides.
    let uses = |side| moves.iter().any(|(notation, _)| notation.numerals() == Some(side));
    let numerals_tell_sides = uses(Side::First) && uses(Side::Second);
    for (notation, written) in moves {
        let place = format_args!("on line {}", written.line);
        if numerals_tell_sides
            && replay.warnings.is_empty()
            && notation.numerals() == Some(replay.game.position.to_move().other())
        {
            replay.warnings.push(format!(
                "{} {place}: `{}` has the other side's numerals; is a move missing?",
                replay.next_move_name("Red"),
                written.text
            ));
        }
        match notation.resolve(&written.text, &*replay.game.position, first_rank) {
            Ok(mv) => replay.game.play(mv),
            Err(error) => {
                let error = error.at(format!("{} {place}", replay.next_move_name("Red")));
                let clue = replay.warnings.first().map(|clue| format!(" ({clue})"));
                let error = Error::input(format!("{error}{}", clue.unwrap_or_default()));
                return Err((replay.game.moves.len(), error));
            }
        }
    }
    Ok(replay)
}

fn with_other_mover(fen: &str) -> Option<String> {
    let mut fields = fen.split_whitespace();
    let board = fields.next()?;
    let other =
        if fields.next().is_some_and(|side| side.eq_ignore_ascii_case("b")) { "w" } else { "b" };
    Some([board, other].into_iter().chain(fields).collect::<Vec<_>>().join(" "))
}
