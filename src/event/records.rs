//! Results from other programs' game files, with the two games of an opening paired again.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::base::error::{Error, Result, Warn, refuse};
use crate::base::words::counted;
use crate::games::record_files::Source;
use crate::games::records::Record;
use crate::play::player::GameType;
use crate::stats::Encounter;

const MOST_PLAYERS: usize = 1000;
const MOST_SHOWN: u64 = 5;
/// No opening is longer.
const KEPT_PLIES: usize = 40;

/// One game between two players, for the one with the lower number.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Played {
    /// The key of its start, and then its first moves.
    beginning: Vec<u64>,
    fingerprint: u64,
    moves_first: bool,
    half_points: u8,
}

/// The players' names, and their encounters.
pub fn read_records(
    files: &[PathBuf],
    game: Option<&str>,
    warn: Warn,
) -> Result<(Vec<String>, Vec<Encounter>)> {
    let (mut names, mut games) = (Vec::<String>::new(), BTreeMap::<_, Vec<_>>::new());
    for path in files {
        let source = Source::open(path, None)?;
        let start =
            GameType::named(&game.map_or_else(|| source.game(None), |name| Ok(name.into()))?)?
                .start();
        let (mut bad, mut unusable) = (0, 0);
        for reading in source.read(&*start)? {
            let record = match reading {
                Ok(reading) => reading.record,
                Err(error) => {
                    bad += 1;
                    (bad <= MOST_SHOWN).then(|| warn(error.to_string()));
                    continue;
                }
            };
            let Some((players, half_points)) = result_of(&record) else {
                unusable += 1;
                continue;
            };
            let [first, second] = players.map(|name| {
                names.iter().position(|own| own == name).unwrap_or_else(|| {
                    names.push(name.into());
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
            games.entry([first.min(second), first.max(second)]).or_default().push(Played {
                beginning: [record.start.key()].into_iter().chain(moves).collect(),
                fingerprint: record.fingerprint(),
                moves_first: first < second,
                half_points: if first < second { half_points } else { 2 - half_points },
            });
        }
        for (count, why) in
            [(bad, "unreadable"), (unusable, "without a result or two different names")]
        {
            (count > 0).then(|| {
                warn(format!("{}: left out {} {why}", path.display(), counted(count, "game")))
            });
        }
    }
    if games.is_empty() {
        refuse!("there is no finished game between two named players to rate");
    }
    games.values_mut().for_each(|games| games.sort());
    let is_repeat = |two: &&[Played]| two[0] == two[1];
    let repeats = games.values().flat_map(|games| games.windows(2)).filter(is_repeat).count();
    if repeats > 0 {
        warn(format!(
            "{} repeated an earlier one, which makes the intervals too narrow",
            counted(repeats as u64, "game")
        ));
    }
    Ok((names, games.into_iter().map(|(between, games)| paired(between, &games)).collect()))
}

fn result_of(record: &Record) -> Option<([&str; 2], u8)> {
    let [first, second] =
        record.players().map(|name| name.map(str::trim).filter(|name| *name != "?"));
    let half_points =
        ["0-1", "1/2-1/2", "1-0"].iter().position(|&result| result == record.result)?;
    (first != second).then_some(([first?, second?], half_points as u8))
}

/// Pairs sorted games of opposite colours, those that began most alike first. It does no harm to
/// pair two games that have nothing in common, so round numbers, which differ by program, are not needed.
fn paired(between: [usize; 2], games: &[Played]) -> Encounter {
    let (mut encounter, mut left) =
        (Encounter { between, ..Encounter::default() }, Vec::from_iter(games));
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
