//! Playing an event, into a folder or without one.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::journal::{Journal, Row};
use super::standings::{Meeting, Standings};
use super::terms::{Kind, MOST_PAIRS, Terms};
use super::whereabouts;
use crate::base::digest::sha256;
use crate::base::error::{Error, Result, refuse};
use crate::base::files::{CheckedFile, remove_drafts};
use crate::base::progress::{Progress, warn};
use crate::base::seed::Seed;
use crate::games::{History, record_files};
use crate::play::arena::{
    Arena, Entrant, FaultLimits, FaultWatch, Match, Openings, Pool, Recording, Setup,
};
use crate::play::player::{GameType, PlayerKind, anchored};
use crate::tuning::config::parse_player;
use crate::tuning::run::{Lock, refuse_used};

const CHECKSUMS: &str = "games.checksums";
const MOST_PLAYERS: usize = 200;
/// How often the journal is forced to disk, and the report redrawn.
const REDRAW: Duration = Duration::from_secs(60);
/// The most pairs that are planned at once. Cores idle only at the end of such a block.
const BLOCK: usize = 10_000;

pub struct Event {
    pub standings: Standings,
    setup: Arc<Setup>,
    openings: Openings,
    recording: Option<Recording>,
    store: Option<(PathBuf, Journal, Lock)>,
}

impl Event {
    /// Tries the players, and claims the folder if there is one.
    pub fn create(mut terms: Terms, folder: Option<&Path>) -> Result<Self> {
        folder.map_or(Ok(()), refuse_used)?;
        let typed = std::mem::take(&mut terms.players);
        let (game_type, setup, openings) = prepare(&mut terms, &typed)?;
        record_files::to_text(&History::new(game_type.start()).into(), terms.record_format)?;
        if let Some(path) =
            terms.record.as_ref().filter(|path| path.metadata().is_ok_and(|it| it.len() > 0))
        {
            return Err(Error::input("exists already; remove it or name a new file").in_file(path));
        }
        let lock = folder.map(Lock::on_new).transpose()?;
        // A file that cannot be made must fail while the folder can still be used again.
        let mut file = terms.record.as_deref().map(CheckedFile::open).transpose()?;
        let mut store = None;
        if let Some((folder, lock)) = folder.zip(lock) {
            terms.record.get_or_insert(Recording::file_name("games", &game_type).into());
            whereabouts::settle(&mut terms, folder)?;
            terms.write(folder)?;
            store = Some((folder.into(), Journal::open(folder, 0)?, lock));
            file = resume_games(&terms, folder, 0)?;
            whereabouts::keep_weights(&terms, folder)?;
        }
        let recording = file.map(|file| Recording::new(file, &game_type, terms.record_format));
        Ok(Self { standings: Standings::new(terms), setup, openings, recording, store })
    }

    /// Opens a stopped or finished event. `change` may edit its terms, and `joining` are new players.
    pub fn resume(
        folder: &Path,
        joining: &[String],
        rebuilt: bool,
        change: impl FnOnce(&mut Terms),
    ) -> Result<Self> {
        let lock = Lock::on(folder)?;
        remove_drafts(folder);
        let mut terms = Terms::read(folder)?;
        whereabouts::follow_move(&mut terms, folder)?;
        let before = terms.clone();
        let (game_type, setup, openings) = prepare(&mut terms, joining)?;
        change(&mut terms);
        terms.anchor.iter().try_for_each(|anchor| anchor.among(&terms.names).map(drop))?;
        let found = terms.record.as_ref().and_then(|path| folder.join(path).metadata().ok());
        let (mut standings, mut recorded) = (Standings::new(terms), 0);
        let length = Journal::replay(folder, |row, is_last| {
            // A kill between a pair's line and its games leaves the file inside that pair.
            let [start, end] = row.bytes.unwrap_or_default();
            let is_torn =
                is_last && found.as_ref().is_some_and(|it| (start..end).contains(&it.len()));
            recorded = if is_torn { start } else { end };
            if is_torn { Ok(false) } else { standings.add(row).map(|()| true) }
        })?;
        let (games, most) =
            (standings.games(), standings.meetings.iter().map(Meeting::pairs).max());
        let terms = &mut standings.terms;
        if let Some(played) = most.filter(|&played| played > terms.pairs) {
            refuse!(
                "{}: {played} pairs have been played already; give the number for the whole {}",
                folder.display(),
                terms.noun()
            );
        }
        for index in (0..before.digests.len())
            .filter(|&at| terms.digests.get(at) != Some(&before.digests[at]))
        {
            let Some(name) = index.checked_sub(1).and_then(|player| terms.names.get(player)) else {
                refuse!(
                    "{}: the openings have changed; change them back, or start again",
                    folder.display()
                );
            };
            if !rebuilt {
                refuse!(
                    "{}: the program, options or weights of `{name}` have changed; change that back, go on with `evoply resume --rebuilt`, or start again",
                    folder.display()
                );
            }
            terms.rebuilds.push(format!("`{name}` changed after {games} games"));
        }
        let file = resume_games(terms, folder, recorded)?;
        let recording = file.map(|file| Recording::new(file, &game_type, terms.record_format));
        terms.write(folder)?;
        whereabouts::keep_weights(terms, folder)?;
        let journal = Journal::open(folder, length)?;
        Ok(Self {
            standings,
            setup,
            openings,
            recording,
            store: Some((folder.into(), journal, lock)),
        })
    }

    /// Plays what is left. `draw` writes the folder's report.
    pub fn play(
        &mut self,
        arena: &mut Arena,
        draw: fn(&Standings, &Path) -> Result<()>,
    ) -> Result<()> {
        let Self { standings, setup, openings, recording, store } = self;
        let (terms, meetings) = (standings.terms.clone(), standings.meetings.len());
        let contest = |(index, meeting): (usize, &Meeting)| Match {
            entrants: meeting.between.map(|player| Entrant {
                player,
                limit: setup.players()[player].limit,
                weights: None,
            }),
            // The first has the seed of a match alone.
            seed: if index == 0 { seed(&terms) } else { seed(&terms).index(index as u64) },
            keep_moves: recording.is_some(),
            ..Match::between(setup, openings, terms.pairs, Seed(0))
        };
        let contests = Vec::from_iter(standings.meetings.iter().enumerate().map(contest));
        let mut progress =
            Progress::new(terms.noun(), standings.games(), 2 * terms.pairs * meetings as u64);
        let (mut watch, mut drawn) = (FaultWatch::default(), Instant::now());
        loop {
            for (meeting, contest) in standings.meetings.iter_mut().zip(&contests) {
                meeting.tally.ran_out =
                    contest.is_exhausted(&meeting.tally) && meeting.pairs() < terms.pairs;
            }
            let block = next_block(standings);
            if block.is_empty() {
                return Ok(());
            }
            let job = |number: usize| contests[block[number].0].job(block[number].1 as usize);
            arena.play(setup, block.len(), &job, &mut |number, result| {
                let (index, pair) = block[number];
                let (meeting, mut text) = (&standings.meetings[index], String::new());
                let (mut row, names) =
                    (Row::new(meeting.between, pair, &result), standings.names_of(meeting));
                if let Some(recording) = recording {
                    text = recording.text(terms.noun(), pair + 1, names, &result.transcripts)?;
                    let start = recording.file.length;
                    row.bytes = Some([start, start + text.len() as u64]);
                }
                store.iter_mut().try_for_each(|store| store.1.append(&row))?;
                recording.iter_mut().try_for_each(|recording| recording.file.append(&text))?;
                for fault in &result.faults {
                    progress.note(&format!("warning: {}: {fault}", names[fault.entrant]));
                }
                standings.add(row)?;
                progress.advance_with(2, |progress| describe(standings, progress));
                if let Some((folder, journal, _)) =
                    store.as_ref().filter(|_| drawn.elapsed() > REDRAW)
                {
                    recording.iter().try_for_each(|recording| recording.file.sync())?;
                    journal.sync().and_then(|()| draw(standings, folder))?;
                    drawn = Instant::now();
                }
                watch.count_pair(&result.faults, FaultLimits::default())?;
                Ok(!standings.is_decided()
                    && !contests[index].is_exhausted(&standings.meetings[index].tally))
            })?;
        }
    }

    /// Gives up the folder, if there is one, and returns it.
    pub fn close(self) -> Result<(Standings, Option<PathBuf>)> {
        if let Some((_, journal, _)) = &self.store {
            self.recording.iter().try_for_each(|recording| recording.file.sync())?;
            journal.sync()?;
        }
        Ok((self.standings, self.store.map(|store| store.0)))
    }
}

fn seed(terms: &Terms) -> Seed {
    Seed(terms.seed).purpose("match")
}

/// The games file, cut back to so many bytes.
fn resume_games(terms: &Terms, folder: &Path, length: u64) -> Result<Option<CheckedFile>> {
    let open = |path| CheckedFile::resume(&folder.join(path), &folder.join(CHECKSUMS), length);
    terms.record.as_ref().map(open).transpose()
}

/// Adds the `joining` players, tries all, and fills in what the terms keep of them.
fn prepare(terms: &mut Terms, joining: &[String]) -> Result<(GameType, Arc<Setup>, Openings)> {
    if terms.players.len() + joining.len() > MOST_PLAYERS {
        refuse!("at most {MOST_PLAYERS} players can take part");
    }
    let (game_type, here) =
        (GameType::named(&terms.game)?, std::env::current_dir().map_err(Error::input)?);
    let mut players: Vec<_> = terms
        .players
        .iter()
        .map(|text| parse_player(text, &game_type, &terms.directory))
        .collect::<Result<_>>()?;
    for text in joining {
        let spec = parse_player(text, &game_type, Path::new(""))?;
        let name = spec.name.clone().unwrap_or_else(|| text.trim().into());
        if terms.names.contains(&name) && (spec.name.is_some() || terms.kind != Kind::Match) {
            refuse!("two players are called `{name}`; give one another with ,name=");
        }
        terms.names.push(name);
        terms.players.push(anchored(text.trim(), &here));
        players.push(spec);
    }
    terms.anchor.iter().try_for_each(|anchor| anchor.among(&terms.names).map(drop))?;
    let (file, plies) = (terms.openings.as_deref(), terms.opening_plies);
    let openings = Openings::choose(file, &game_type, &players, plies, seed(terms), &mut warn)?;
    let digest = |terms: serde_json::Value| sha256(terms.to_string());
    terms.digests = vec![digest(serde_json::json!(openings.listed(Pool::All)))];
    for player in &mut players {
        let programs =
            Setup::board(game_type.clone(), vec![player.clone()], terms.adjudication).programs()?;
        let options = if let PlayerKind::Outside(engine) = &player.kind {
            Some(&engine.options)
        } else {
            None
        };
        let weights =
            player.weights.iter().flatten().chain(player.fixed.iter().map(|it| &it.start));
        // A later version may add weights, which change nothing at zero.
        let weights = Vec::from_iter(weights.enumerate().filter(|(_, weight)| **weight != 0.0));
        terms.digests.push(digest(serde_json::json!([
            programs,
            options,
            weights,
            player.network,
            player.limit
        ])));
        game_type.try_engine(player, &[], player.limit, &mut warn)?;
    }
    terms.is_repeatable = players.iter().all(|player| player.limit.is_repeatable());
    terms.game = game_type.name();
    Ok((game_type.clone(), Setup::board(game_type, players, terms.adjudication), openings))
}

/// The next pairs, each as its meeting and its number there. The meetings take turns, so that the
/// standings are even whenever play stops, and turns are long enough to spare engines' restarts.
fn next_block(standings: &Standings) -> Vec<(usize, u64)> {
    let (pairs, mut block) = (standings.terms.pairs, Vec::new());
    let turn = (pairs / 10).clamp(1, 50);
    let due =
        |it: &Meeting| if it.tally.ran_out || standings.is_decided() { pairs } else { it.pairs() };
    let mut next = Vec::from_iter(standings.meetings.iter().map(due));
    while block.len() < BLOCK
        && let Some(index) =
            (0..next.len()).filter(|&at| next[at] < pairs).min_by_key(|&at| next[at] / turn)
    {
        let end = ((next[index] / turn + 1) * turn).min(pairs);
        block.extend((next[index]..end).map(|pair| (index, pair)));
        next[index] = end;
    }
    block
}

fn describe(standings: &Standings, progress: &mut Progress) {
    let (terms, tally) = (&standings.terms, &standings.meetings[0].tally);
    if terms.kind != Kind::Match {
        let rated = standings.ratings().unwrap_or_default();
        if let Some(best) = rated.iter().max_by(|a, b| a.elo.total_cmp(&b.elo)) {
            progress.status = format!("{} leads with {:+.0} Elo", best.player, best.elo);
        }
        return;
    }
    let summary = standings.summary();
    progress.status = format!("{}, pairs {:?}", summary.estimate, tally.pairs.0);
    if let Some((llr, [lower, upper])) = summary.llr.zip(summary.llr_bounds) {
        progress.status += &format!(", LLR {llr:.2} in ({lower:.2}, {upper:.2})");
    }
    if let Some(sprt) = terms.sprt.filter(|_| standings.decision.is_none()) {
        let allowed = terms.pairs.min(MOST_PAIRS) - tally.games() / 2;
        progress.expect(2 * allowed.min(sprt.pairs_left(&tally.pairs) as u64 + 1));
    }
}
