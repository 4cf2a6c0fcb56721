//! Results from other programs' game files, with the two games of an opening paired again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::results::Results;
use crate::base::error::{Error, Result, Warn, refuse};
use crate::base::files::fold_key;
use crate::base::seed::mix;
use crate::base::words::counted;
use crate::games::record_files::Source;
use crate::games::records::Record;
use crate::play::arena::FaultWatch;
use crate::play::player::{FaultKind, GameType};
use crate::stats::Encounter;

const MOST_PLAYERS: usize = 1000;
const MOST_SHOWN: u64 = 5;
/// No opening is longer.
const KEPT_PLIES: usize = 40;

/// One game between two players, for the one with the lower number.
struct Played {
    /// The key of its start, and then its first moves; nothing if the record shows no opening.
    beginning: Vec<u64>,
    /// Orders the games that began alike, since a file may be sorted by result.
    lot: u64,
    moves_first: bool,
    half_points: u8,
}

pub fn read_records(files: &[PathBuf], game: Option<&str>, warn: Warn) -> Result<Results> {
    let (mut names, mut games) = (Vec::<String>::new(), BTreeMap::<_, Vec<_>>::new());
    let (mut faults, mut warnings) = (Vec::<FaultWatch>::new(), Vec::new());
    let (mut seen, mut repeats) = (BTreeSet::new(), 0);
    for path in files {
        let source = Source::open(path, None)?;
        let start =
            GameType::named(&game.map_or_else(|| source.game(None), |name| Ok(name.into()))?)?
                .start();
        let (mut bad, mut unusable, mut unplayed) = (0, 0, 0);
        for reading in source.read(&*start)? {
            let record = match reading {
                Ok(reading) => reading.record,
                Err(error) => {
                    bad += 1;
                    (bad <= MOST_SHOWN).then(|| warn(error.to_string()));
                    continue;
                }
            };
            let is_set_up = record.start.key() != start.key();
            if is_unplayed(&record, is_set_up) {
                unplayed += 1;
                continue;
            }
            let Some((players, half_points)) = result_of(&record) else {
                unusable += 1;
                continue;
            };
            let [first, second] = players.map(|name| {
                names.iter().position(|own| own == name).unwrap_or_else(|| {
                    names.push(name.into());
                    faults.push(FaultWatch::default());
                    names.len() - 1
                })
            });
            if names.len() > MOST_PLAYERS {
                return Err(Error::input(format!(
                    "more than {MOST_PLAYERS} players; rate a part of them"
                ))
                .in_file(path));
            }
            let moves = record.moves.iter().take(KEPT_PLIES).map(|mv| mv.0.into());
            let has_moves = !record.moves.is_empty();
            repeats += u64::from(has_moves && !seen.insert((first, second, record.fingerprint())));
            if let Some(kind) = fault(&record).filter(|_| half_points != 1) {
                let loser = if half_points == 0 { first } else { second };
                faults[loser].count(kind);
            }
            let own = games.entry([first.min(second), first.max(second)]).or_default();
            own.push(Played {
                beginning: (has_moves || is_set_up)
                    .then(|| record.start.key())
                    .into_iter()
                    .chain(moves)
                    .collect(),
                lot: mix(own.len() as u64),
                moves_first: first < second,
                half_points: if first < second { half_points } else { 2 - half_points },
            });
        }
        for (count, why) in [
            (bad, "unreadable"),
            (unusable, "without a result or two different names"),
            (unplayed, "not played"),
        ] {
            warnings.extend(
                (count > 0).then(|| {
                    format!("{}: left out {} {why}", path.display(), counted(count, "game"))
                }),
            );
        }
    }
    warnings.extend((repeats > 0).then(|| {
        let repeats = counted(repeats, "game");
        format!("{repeats} repeated an earlier one, which makes the intervals too narrow")
    }));
    warnings.iter().cloned().for_each(warn);
    if games.is_empty() {
        refuse!("there is no finished game between two named players to rate");
    }
    let encounters = games.into_iter().map(|(between, games)| paired(between, games)).collect();
    Ok(Results {
        names,
        encounters,
        faults,
        warnings,
        own_warnings: Vec::new(),
        anchors: Vec::new(),
    })
}

fn termination(record: &Record) -> String {
    fold_key(record.tag("Termination").unwrap_or_default())
}

/// Whether a result was awarded without play. Lacking moves does not show that, since some lists
/// leave out all moves.
fn is_unplayed(record: &Record, is_set_up: bool) -> bool {
    let has_begun = is_set_up || record.moves.len() > 1;
    match &*termination(record) {
        "unplayed" | "not_played" | "bye" | "walkover" | "no_show" => true,
        "forfeit" | "forfeited" | "default" | "abandoned" if !has_begun => true,
        _ => {
            record.players().into_iter().flatten().any(|name| fold_key(name) == "bye") && !has_begun
        }
    }
}

/// The loser's, by evoply's own reason or else by the usual words.
fn fault(record: &Record) -> Option<FaultKind> {
    Some(match (record.tag("TerminationDetails"), &*termination(record)) {
        (Some("stall"), _) | (_, "stalled_connection") => FaultKind::Stall,
        (_, "abandoned") => FaultKind::Crash,
        (_, "rules_infraction" | "illegal_move") => FaultKind::IllegalMove,
        (_, "time_forfeit") => FaultKind::LossOnTime,
        _ => return None,
    })
}

fn result_of(record: &Record) -> Option<([&str; 2], u8)> {
    let [first, second] =
        record.players().map(|name| name.map(str::trim).filter(|name| *name != "?"));
    let half_points =
        ["0-1", "1/2-1/2", "1-0"].iter().position(|&result| result == record.result)?;
    (first != second).then_some(([first?, second?], half_points as u8))
}

/// Pairs games of opposite colours, those that began most alike first. It does no harm to pair two
/// games that have nothing in common, as long as their results play no part in the choice. So round
/// numbers, which differ by program, are not needed.
fn paired(between: [usize; 2], mut games: Vec<Played>) -> Encounter {
    games.sort_by(|a, b| (&a.beginning, a.lot).cmp(&(&b.beginning, b.lot)));
    let (mut encounter, mut left) =
        (Encounter { between, ..Encounter::default() }, Vec::from_iter(&games));
    for length in (1..=KEPT_PLIES + 1).rev() {
        let mut waiting: Vec<&Played> = Vec::new();
        for game in left {
            let is_partner = |other: &mut &Played| {
                other.moves_first != game.moves_first
                    && game
                        .beginning
                        .get(..length)
                        .is_some_and(|it| other.beginning.starts_with(it))
            };
            match waiting.pop_if(is_partner) {
                Some(other) => encounter.pairs.add(other.half_points + game.half_points),
                None => waiting.push(game),
            }
        }
        left = waiting;
    }
    left.iter().for_each(|game| encounter.singles[usize::from(game.half_points)] += 1);
    encounter
}
