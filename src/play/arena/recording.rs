//! Writing played games to a file, in the form that other tools read.

use std::path::PathBuf;

use super::job::MoveNote;
use super::{FaultReport, Transcript};
use crate::base::error::Result;
use crate::base::files::CheckedFile;
use crate::base::migrate;
use crate::games::records::{Format, Record};
use crate::games::{COUNTED_WIN, Outcome, record_files, result_text};
use crate::play::player::{FaultKind, GameType, Limit};
use crate::search::plies_to_mate;

/// Where and how games are written.
pub struct GamesFile {
    pub path: PathBuf,
    /// Only a file that may be resumed has them.
    pub checksums: Option<PathBuf>,
    pub game_type: GameType,
    pub format: Option<Format>,
    /// Dates and times would keep a run's files from repeating.
    pub is_timed: bool,
}

/// A file of games that is open for more.
pub struct Recording {
    pub file: CheckedFile,
    style: GamesFile,
}

impl GamesFile {
    /// Opens the file, cut back to so many bytes.
    pub fn open(self, length: u64) -> Result<Recording> {
        let file = match &self.checksums {
            Some(checksums) => {
                migrate::games_file(&self.path, checksums, length)?;
                CheckedFile::resume(&self.path, checksums, length)?
            }
            None => CheckedFile::open(&self.path)?,
        };
        Ok(Recording { file, style: self })
    }

    /// The name of a file in the game's usual format.
    pub fn usual_name(stem: &str, game_type: &GameType) -> String {
        let is_pgn = game_type.definition().usual_format == Format::Pgn;
        format!("{stem}.{}", if is_pgn { "pgn" } else { "txt" })
    }
}

impl Recording {
    /// Both games of the `pair`th pair between `a` and `b`.
    pub fn text(
        &self,
        event: &str,
        pair: u64,
        [a, b]: [&str; 2],
        games: &[Transcript],
    ) -> Result<String> {
        let mut text = String::new();
        for (game, (number, first, second)) in games.iter().zip([(1, a, b), (2, b, a)]) {
            let mut tags = vec![
                ("Event".into(), format!("evoply {event}")),
                ("Round".into(), format!("{pair}.{number}")),
                ("Red".into(), first.into()),
                ("Black".into(), second.into()),
                ("Termination".into(), termination(&game.reason).into()),
                ("TerminationDetails".into(), game.reason.clone()),
            ];
            tags.extend(self.style.is_timed.then(|| ("Date".into(), crate::base::date::today())));
            let [first, second] = game.limits.map(time_control);
            if first == second {
                tags.push(("TimeControl".into(), first));
            } else {
                let first_side = self.style.game_type.definition().notation.first_side;
                tags.push((format!("{first_side}TimeControl"), first));
                tags.push(("BlackTimeControl".into(), second));
            }
            let book = std::iter::repeat_n("book".into(), game.opening_plies);
            let record = Record {
                start: self.style.game_type.position(game.position.as_deref())?,
                moves: game.moves.clone(),
                comments: book.chain(game.notes.iter().map(|&note| self.comment(note))).collect(),
                result: result_text(Some(Outcome { winner: game.winner, reason: "" })),
                tags,
            };
            text += &record_files::to_text(&record, self.style.format)?;
        }
        Ok(text)
    }

    /// As in `+0.31/12 0.105s`, for the mover.
    fn comment(&self, MoveNote(score, depth, millis): MoveNote) -> String {
        let score = score.map(|score| match plies_to_mate(score) {
            Some(plies) => format!("{}M{}/{depth}", if score > 0 { '+' } else { '-' }, plies.abs()),
            None => format!("{:+.2}/{depth}", f64::from(score % COUNTED_WIN) / 100.0),
        });
        let time = self.style.is_timed.then(|| format!("{:.3}s", f64::from(millis) / 1e3));
        Vec::from_iter(score.into_iter().chain(time)).join(" ")
    }
}

/// One of the few words that the PGN standard allows.
fn termination(reason: &str) -> &'static str {
    let faults = [
        (FaultKind::Crash, "abandoned"),
        (FaultKind::Stall, "abandoned"),
        (FaultKind::IllegalMove, "rules infraction"),
        (FaultKind::LossOnTime, "time forfeit"),
    ];
    let fault = faults.into_iter().find(|&(kind, _)| FaultReport::label(kind) == reason);
    fault.map_or(if reason == "adjudication" { "adjudication" } else { "normal" }, |fault| fault.1)
}

fn time_control(limit: Limit) -> String {
    match limit {
        Limit::Millis(ms) => format!("1/{}", ms as f64 / 1e3),
        _ => limit.clock_text().unwrap_or("-".into()),
    }
}
