//! Matches that survive a stop. Every match is played through a journal, which writes a line to
//! `pairs.jsonl` for each pair, and its games to a file if they are wanted.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Arena, FaultReport, GamesFile, Match, PairResult, Recording, SearchCost, Tally};
use crate::base::error::{Error, Result, refuse};
use crate::base::files::{self, write_error};
use crate::base::os;

const FILE: &str = "pairs.jsonl";
/// The most pairs that are planned at once. Cores idle only at the end of such a block.
const BLOCK: usize = 10_000;

/// A line of the file.
#[derive(Serialize, Deserialize)]
struct PairEntry {
    /// The match's id.
    between: [u64; 2],
    /// Counts from 0 in each match.
    pair: u64,
    half_points: [u8; 2],
    #[serde(default, skip_serializing_if = "Option::is_none")]
    scores: Option<[f64; 2]>,
    signatures: Option<[u64; 2]>,
    cost: [SearchCost; 2],
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    faults: Vec<FaultReport>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    ran_out: bool,
    /// Where its games begin and end in their file. They are written after this line.
    bytes: Option<[u64; 2]>,
}

/// Is shown each pair, with the journal that includes it, and tells whether to go on.
pub type PairWatch<'a> = dyn FnMut(&Journal, &Match, &PairResult) -> Result<bool> + Send + 'a;

/// The default one keeps its pairs in memory alone.
#[derive(Default)]
pub struct Journal {
    tallies: BTreeMap<[u64; 2], Tally>,
    /// The match of the last pair.
    latest: Option<[u64; 2]>,
    /// The bytes that the pairs so far take in the journal's file, and in that of the games.
    length: u64,
    games_length: u64,
    file: Option<(PathBuf, File)>,
    recording: Option<Recording>,
}

impl Journal {
    /// Reads the pairs that a folder holds, even while more are being played. A kill may fall between
    /// a pair's line and its games, so the last pair is left out if `games` ends inside it.
    pub fn read(folder: &Path, games: Option<&Path>) -> Result<Self> {
        let (mut this, path) = (Self::default(), folder.join(FILE));
        if !path.exists() {
            return Ok(this);
        }
        let games_end = games.and_then(|path| path.metadata().ok()).map(|found| found.len());
        let mut reader = BufReader::new(files::open(&path)?);
        let mut whole_line = || {
            let mut line = Vec::new();
            let read = reader.read_until(b'\n', &mut line);
            read.map_err(|cause| files::read_error(cause).in_file(&path))?;
            Ok::<_, Error>(Some(line).filter(|line| line.ends_with(b"\n")))
        };
        let (mut next, mut numbers) = (whole_line()?, 1..);
        while let Some((line, number)) = next.zip(numbers.next()) {
            next = whole_line()?;
            let damaged = |cause: Error| {
                let remedy = "restore a copy, or delete the lines from there on";
                Error::input(format!("line {number} is damaged ({cause}); {remedy}")).in_file(&path)
            };
            let entry: PairEntry =
                serde_json::from_slice(&line).map_err(Error::input).map_err(damaged)?;
            let is_torn = |([start, end], length): ([u64; 2], u64)| (start..end).contains(&length);
            if next.is_some() || !entry.bytes.zip(games_end).is_some_and(is_torn) {
                this.replay(entry).map_err(damaged)?;
                this.length += line.len() as u64;
            }
        }
        Ok(this)
    }

    fn replay(&mut self, entry: PairEntry) -> Result<()> {
        let PairEntry {
            between,
            pair,
            half_points,
            scores,
            signatures,
            cost,
            faults,
            ran_out,
            bytes,
        } = entry;
        let tally = self.tallies.entry(between).or_default();
        let is_possible = half_points.iter().all(|&points| points <= 2)
            && scores.iter().flatten().all(|score| (0.0..=1.0).contains(score))
            && faults.iter().all(|fault| fault.entrant < 2);
        if pair != tally.played() || !is_possible {
            refuse!("it is not the pair that is due");
        }
        tally.add(&PairResult {
            half_points,
            exact_scores: scores,
            signatures,
            cost,
            faults,
            ..PairResult::default()
        });
        (tally.ran_out, self.latest) = (ran_out, Some(between));
        self.games_length = bytes.map_or(self.games_length, |[_, end]| end);
        Ok(())
    }

    /// Writes later pairs to the folder that this journal was read from.
    pub fn write_to(&mut self, folder: &Path) -> Result<()> {
        let path = folder.join(FILE);
        let open = || {
            // Windows cuts no file that is open for appending.
            File::options()
                .create(true)
                .write(true)
                .truncate(false)
                .open(&path)?
                .set_len(self.length)?;
            File::options().append(true).open(&path)
        };
        let file = open().map_err(|cause| write_error(&path, &cause))?;
        self.file = Some((path, file));
        Ok(())
    }

    /// Saves the games of the matches that ask for it, after those that the file holds of earlier pairs.
    pub fn save_games_to(&mut self, games: GamesFile) -> Result<()> {
        games.open(self.games_length).map(|recording| self.recording = Some(recording))
    }

    pub fn is_in(folder: &Path) -> bool {
        folder.join(FILE).exists()
    }

    /// Removes a folder's journal, once its matches are of no more use.
    pub fn discard(folder: &Path) -> Result<()> {
        let path = folder.join(FILE);
        let removed = if path.exists() { std::fs::remove_file(&path) } else { Ok(()) };
        removed.map_err(|cause| write_error(&path, &cause))
    }

    pub fn tally(&self, id: [u64; 2]) -> &Tally {
        static UNPLAYED: LazyLock<Tally> = LazyLock::new(Tally::default);
        self.tallies.get(&id).unwrap_or(&UNPLAYED)
    }

    /// Plays what is left of one match, and returns its evidence. `watch` is shown every pair in
    /// order, but of those that were played before a stop, the faults alone.
    pub fn finish(
        &mut self,
        arena: &mut Arena,
        contest: &Match,
        watch: &mut (dyn FnMut(&PairResult) -> Result<()> + Send),
    ) -> Result<Tally> {
        let id = contest.id();
        let earlier = self.tally(id);
        for later_pairs in (0..earlier.played()).rev() {
            let faults = if later_pairs == 0 { earlier.faults.clone() } else { Vec::new() };
            watch(&PairResult { faults, ..PairResult::default() })?;
        }
        // A match that was followed by another had reached its deadline, and its result must stand.
        let was_followed = earlier.played() > 0 && self.latest != Some(id);
        if !(was_followed && contest.deadline.is_some()) {
            let matches = std::slice::from_ref(contest);
            self.play(arena, matches, &mut |_, _, result| watch(result).map(|()| true))?;
        }
        contest.evidence(self.tally(id).clone(), arena)
    }

    /// Plays what is left of some matches, which have one setup.
    pub fn play(
        &mut self,
        arena: &mut Arena,
        matches: &[Match],
        watch: &mut PairWatch,
    ) -> Result<()> {
        let (matches, mut is_wanted) =
            (Vec::from_iter(matches.iter().map(|it| (it, it.id()))), true);
        while let block @ [_, ..] = &self.next_block(&matches)[..]
            && is_wanted
        {
            let job = |number: usize| matches[block[number].0].0.job(block[number].1 as usize);
            arena.play(matches[0].0.setup, block.len(), &job, &mut |number, result| {
                let (contest, id) = matches[block[number].0];
                self.add(contest, id, &result)?;
                is_wanted = watch(self, contest, &result)?;
                Ok(is_wanted && !contest.ends_early(self.tally(id)))
            })?;
        }
        Ok(())
    }

    /// The next pairs, each as the index of its match and its number there. The matches take turns, so
    /// that they are even whenever play stops, and turns are long enough to spare engines' restarts.
    fn next_block(&self, matches: &[(&Match, [u64; 2])]) -> Vec<(usize, u64)> {
        let due = |&(contest, id): &(&Match, _)| match self.tally(id) {
            tally if contest.ends_early(tally) => contest.pairs,
            tally => tally.played(),
        };
        let (mut next, mut block) = (Vec::from_iter(matches.iter().map(due)), Vec::new());
        let pairs = |index: usize| matches[index].0.pairs;
        let turn = |index| (pairs(index) / 10).clamp(1, 50);
        while block.len() < BLOCK
            && let Some(index) = (0..next.len())
                .filter(|&at| next[at] < pairs(at))
                .min_by_key(|&at| next[at] / turn(at))
        {
            let end = (next[index] + 1).next_multiple_of(turn(index)).min(pairs(index));
            block.extend((next[index]..end).map(|pair| (index, pair)));
            next[index] = end;
        }
        block
    }

    fn add(&mut self, contest: &Match, id: [u64; 2], result: &PairResult) -> Result<()> {
        let tally = self.tallies.entry(id).or_default();
        let pair = tally.played();
        tally.add(result);
        (tally.ran_out, self.latest) = (contest.is_exhausted(tally), Some(id));
        let mut games = None;
        if let Some((recording, (event, names))) = self.recording.as_mut().zip(contest.saved_as) {
            games = Some((recording.text(event, pair + 1, names, &result.transcripts)?, recording));
        }
        if let Some((path, file)) = &mut self.file {
            let PairResult { half_points, signatures, cost, .. } = *result;
            let entry = PairEntry {
                between: id,
                pair,
                half_points,
                scores: result.exact_scores,
                signatures,
                cost,
                faults: result.faults.clone(),
                ran_out: tally.ran_out,
                bytes: games
                    .as_ref()
                    .map(|(text, to)| [0, text.len() as u64].map(|it| to.file.length + it)),
            };
            let line = serde_json::to_string(&entry).map_err(Error::failed)? + "\n";
            file.write_all(line.as_bytes()).map_err(|cause| write_error(path, &cause))?;
        }
        games.map_or(Ok(()), |(text, recording)| recording.file.append(&text))
    }

    /// Forces all that was written to disk.
    pub fn sync(&self) -> Result<()> {
        let Some((path, file)) = &self.file else { return Ok(()) };
        self.recording.iter().try_for_each(|recording| recording.file.sync())?;
        os::sync(file).map_err(|cause| write_error(path, &cause))
    }
}
