//! Where pairs start: generated openings or the user's own, with some held back for the verdict.

use std::collections::BTreeSet;
use std::path::Path;

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result, Warn, refuse};
use crate::base::seed::{Seed, mix};
use crate::games::protocol::Protocol;
use crate::games::record_files::Source;
use crate::games::records::{Reading, Record};
use crate::games::{Game, History, Move, registry};
use crate::play::player::{GameType, PlayerKind, PlayerSpec};

/// One opening in this many is held back for the verdict.
const HELD_BACK: u64 = 4;

/// A record up to this long is an opening line and is used whole.
const LONGEST_LINE: usize = 30;

/// A longer one is a game, and gives this many plies.
const PLIES_OF_A_GAME: usize = 12;

const MOST_OPENINGS: usize = 5_000_000;

/// Which openings a match may use. `Tuning` and `Verdict` share no position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pool {
    Tuning,
    Verdict,
    All,
}

/// Where one pair starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Opening {
    /// Made by whoever plays the pair, so that making openings is parallel too.
    Generated(Seed, Pool),
    Given {
        position: Option<String>,
        moves: Vec<Move>,
    },
}

impl Opening {
    /// A game that has got this far.
    pub(super) fn played(&self, game_type: &GameType) -> Result<History> {
        match self {
            Self::Given { position, moves } => {
                Ok(after(game_type.position(position.as_deref())?, moves.clone()))
            }
            Self::Generated(seed, pool) => generate(&*game_type.start(), *seed, *pool),
        }
    }
}

fn after(start: Box<dyn Game>, moves: Vec<Move>) -> History {
    History { position: start.after(&moves), start, moves }
}

/// The pools are split by the position's hash, so that no move order leaks one into the other.
fn generate(usual: &dyn Game, seed: Seed, pool: Pool) -> Result<History> {
    // A tiny board may have no opening at all in one pool.
    const ATTEMPTS: usize = 100;
    let (mut rng, mut attempts) = (seed.rng(), 1..ATTEMPTS);
    let random_start = registry::definition(&usual.name()).random_start;
    loop {
        let mut start = dyn_clone::clone_box(usual);
        random_start.map_or(Ok(()), |text| start.set_position(&text(&mut rng)))?;
        let moves = start.random_opening(&mut rng);
        let opening = after(start, moves);
        if suits(&opening, pool) || attempts.next().is_none() {
            return Ok(opening);
        }
    }
}

fn suits(opening: &History, pool: Pool) -> bool {
    let is_held_back = mix(opening.position.key()).is_multiple_of(HELD_BACK);
    pool == Pool::All || is_held_back == (pool == Pool::Verdict)
}

/// A supply of openings.
#[derive(Clone, Debug)]
pub enum Openings {
    Generated,
    /// Distinct and shuffled; the held-back ones come first.
    Listed(Vec<Opening>),
}

impl Openings {
    /// Those of a file, or else generated ones; or only the usual start, if a player's protocol
    /// cannot be given an opening.
    pub fn choose(
        file: Option<&Path>,
        game_type: &GameType,
        players: &[PlayerSpec],
        plies: Option<usize>,
        seed: Seed,
        warn: Warn,
    ) -> Result<Self> {
        let from_the_start = players.iter().any(|player| matches!(&player.kind, PlayerKind::Outside(engine) if engine.protocol == Protocol::Sau));
        match (file, from_the_start) {
            (None, false) => Ok(Self::Generated),
            (None, true) => {
                Ok(Self::Listed(vec![Opening::Given { position: None, moves: Vec::new() }]))
            }
            (Some(path), false) => Self::read(path, &*game_type.start(), plies, seed, warn),
            _ => refuse!("the SAU protocol cannot set a position; leave the openings out"),
        }
    }

    /// Reads positions or games. Bad entries are passed to `warn` and left out.
    fn read(
        path: &Path,
        usual: &dyn Game,
        plies: Option<usize>,
        seed: Seed,
        warn: Warn,
    ) -> Result<Self> {
        const MOST_SHOWN: usize = 5;
        let mut seen = BTreeSet::new();
        let mut openings = Vec::new();
        let (mut skipped, mut shown) = (0, Vec::new());
        let (mut doubts, mut unused) = (0, 0);
        for reading in Source::open(path, None)?.read(usual)? {
            let Reading { record: Record { start, mut moves, .. }, warnings } = match reading {
                Ok(reading) => reading,
                Err(error) => {
                    skipped += 1;
                    shown.extend((skipped <= MOST_SHOWN).then_some(error));
                    continue;
                }
            };
            for warning in warnings {
                doubts += 1;
                if doubts <= MOST_SHOWN {
                    warn(warning);
                }
            }
            let usual_plies =
                if moves.len() > LONGEST_LINE { PLIES_OF_A_GAME } else { LONGEST_LINE };
            moves.truncate(plies.unwrap_or(usual_plies));
            let end = start.after(&moves);
            if end.outcome().is_none() && seen.insert(end.key()) {
                let position =
                    Some(start.position_text()).filter(|text| *text != usual.position_text());
                openings.push(Opening::Given { position, moves });
            } else {
                unused += 1;
            }
            if openings.len() > MOST_OPENINGS {
                let path = path.display();
                refuse!("{path}: more than {MOST_OPENINGS} openings; use a part of the file");
            }
        }
        if openings.is_empty() {
            let none = format!(
                "holds no unfinished position of {}; give positions or games to start from",
                usual.name()
            );
            return Err(shown.into_iter().next().unwrap_or(Error::input(none).in_file(path)));
        }
        shown.iter().for_each(|error| warn(error.to_string()));
        for (count, what) in [
            (skipped, "bad openings were skipped"),
            (doubts.saturating_sub(MOST_SHOWN), "more warnings; `evoply records` lists them"),
            (unused, "repeated or finished openings were left out"),
        ] {
            if count > 0 {
                warn(format!("{}: {count} {what}", path.display()));
            }
        }
        openings.shuffle(&mut seed.purpose("opening order").rng());
        Ok(Self::Listed(openings))
    }

    /// The openings of a pool, unless they are generated without end.
    pub fn listed(&self, pool: Pool) -> Option<&[Opening]> {
        let Self::Listed(all) = self else { return None };
        let (held_back, rest) = all.split_at(all.len().div_ceil(HELD_BACK as usize));
        Some(match pool {
            Pool::Verdict => held_back,
            Pool::Tuning if !rest.is_empty() => rest,
            _ => all,
        })
    }

    /// Whether there are enough for the verdict to have its own.
    pub fn holds_back(&self, start: &dyn Game) -> bool {
        let has_own =
            |pool, number| generate(start, Seed(number), pool).is_ok_and(|it| suits(&it, pool));
        match self {
            Self::Listed(all) => all.len() > 1,
            Self::Generated => {
                (0..4).all(|n| has_own(Pool::Tuning, n) && has_own(Pool::Verdict, n))
            }
        }
    }

    /// The opening with a number. A list is used up before any of it comes round again.
    pub fn pick(&self, pool: Pool, seed: Seed, number: u64) -> Opening {
        match self.listed(pool) {
            Some(list) => list[(number % list.len() as u64) as usize].clone(),
            None => Opening::Generated(seed.purpose("opening").index(number), pool),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::dots::SmallDots;

    #[test]
    fn generated_pools_share_no_position() {
        let start = SmallDots::new(2, 3).unwrap();
        let keys = |pool| -> BTreeSet<u64> {
            (0..500).map(|i| generate(&start, Seed(i), pool).unwrap().position.key()).collect()
        };
        assert!(keys(Pool::Verdict).len() > 1);
        assert!(keys(Pool::Tuning).is_disjoint(&keys(Pool::Verdict)));
    }

    #[test]
    fn a_list_is_split_and_used_up_before_it_repeats() {
        let given = |i| Opening::Given { position: None, moves: vec![Move(i)] };
        let openings = Openings::Listed((0..8).map(given).collect());
        let picked =
            |pool, count| (0..count).map(|n| openings.pick(pool, Seed(0), n)).collect::<Vec<_>>();
        assert_eq!(picked(Pool::Verdict, 3), [0, 1, 0].map(given));
        assert_eq!(picked(Pool::Tuning, 7), [2, 3, 4, 5, 6, 7, 2].map(given));
    }
}
