//! Playing a study's unfinished trials side by side.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use super::extension::copy_trial;
use super::setup::Study;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::play::arena::Arena;
use crate::tuning::run::{Run, Watcher};
use crate::tuning::{GenerationReport, Phase, State};

/// Tables are written again only once in this many times what that takes.
const TABLE_INTERVAL: u32 = 50;

/// What the trials under way have in common.
struct Shared<'a> {
    waiting: std::slice::Iter<'a, (usize, u64)>,
    finished: usize,
    progress: Progress,
    /// Many trials have the same to say.
    said: BTreeSet<String>,
    /// By set-up. One that has failed is given no more seeds, and the others go on.
    failures: Vec<(usize, Error)>,
    /// Set when the user's own code has stopped one trial. The others then stop too, so that the
    /// user sees its exception at once.
    is_stopped: bool,
    /// `None` while they are being written.
    tables_due: Option<Instant>,
}

impl Study {
    /// `tabulate` is called at first, so that an old page does not go on saying "finished", and then
    /// now and then as trials finish, but not after the last.
    pub fn play(
        &mut self,
        arena: &mut Arena,
        tabulate: &(dyn Fn() -> Result<()> + Sync),
    ) -> Result<()> {
        let manifest = &self.manifest;
        let games = self.pending.iter().map(|&(arm, _)| manifest.goal(&manifest.arms[arm])).sum();
        let (trials, finished) = (manifest.trials().count(), self.pending.len());
        let status = |finished| format!("{finished} of {trials} trials done");
        let began = Instant::now();
        self.pending.first().map_or(Ok(()), |_| tabulate())?;
        let shared = Mutex::new(Shared {
            waiting: self.pending.iter(),
            finished: trials - finished,
            progress: Progress::new(status(trials - finished), 0, games),
            said: BTreeSet::new(),
            failures: Vec::new(),
            is_stopped: false,
            tables_due: Some(began + began.elapsed() * TABLE_INTERVAL),
        });
        let next = || {
            let Shared { waiting, failures, .. } = &mut *locked(&shared);
            waiting.find(|(arm, _)| failures.iter().all(|(failed, _)| failed != arm)).copied()
        };
        let count = || {
            let mut shared = locked(&shared);
            shared.finished += 1;
            shared.progress.status = status(shared.finished);
            let is_last = shared.finished == trials;
            shared.tables_due.take_if(|due| *due <= Instant::now() && !is_last).is_some()
        };
        arena.share(self.pending.len(), &|arena| {
            while let Some((arm, seed)) = next() {
                let name = format!("`{}`, seed {seed}", self.designs[arm].name);
                let mut watcher = TrialWatcher { name, shared: &shared, games: 0 };
                let played = self.play_trial(arm, seed, arena, &mut watcher);
                match played.map_err(|error| error.at(&watcher.name)) {
                    Err(Error::Interrupted) => {
                        locked(&shared).is_stopped = true;
                        return Err(Error::Interrupted);
                    }
                    Err(error) => {
                        let mut shared = locked(&shared);
                        if trials > 1 {
                            shared
                                .progress
                                .note(&format!("warning: {error}; its set-up stops here"));
                        }
                        shared.failures.push((arm, error));
                    }
                    Ok(()) if count() => {
                        let began = Instant::now();
                        tabulate()?;
                        locked(&shared).tables_due = Some(began + began.elapsed() * TABLE_INTERVAL);
                    }
                    Ok(()) => {}
                }
            }
            Ok(())
        })?;
        let failure = locked(&shared).failures.drain(..).min_by_key(|&(arm, _)| arm);
        failure.map_or(Ok(()), |(_, error)| Err(error))?;
        drop(shared);
        self.manifest.finish_extension(&self.folder.path)
    }

    /// A trial goes through every budget that the study has had, whenever it was added.
    fn play_trial(
        &self,
        index: usize,
        seed: u64,
        arena: &mut Arena,
        watcher: &mut TrialWatcher,
    ) -> Result<()> {
        let arm = &self.manifest.arms[index];
        let (home, goal) = (self.folder.path.join(arm.folder(seed)), self.manifest.goal(arm));
        let workplace = self.folder.path.join(self.manifest.workplace(arm, seed));
        let later = self.manifest.terms.extensions.iter().chain(&self.manifest.extending);
        for &games in [arm.games].iter().chain(later) {
            crate::base::interrupt::check()?;
            if Some(games) == self.manifest.extending && !workplace.exists() {
                copy_trial(&home, &workplace)?;
            }
            let folder = if games == goal { &workplace } else { &home };
            let standing = Run::standing(folder)?;
            if games < goal && standing >= Some((games, true)) {
                continue;
            }
            let new_budget = standing.filter(|&(old, _)| old != games).map(|_| games);
            let config = self.designs[index].trial(seed);
            let mut run = Run::of_trial(config, folder, new_budget, self.rebuilt)?;
            watcher.count(run.games_played().saturating_sub(watcher.games), true);
            run.play(arena, watcher)?;
        }
        Ok(())
    }
}

struct TrialWatcher<'a, 'b> {
    name: String,
    shared: &'a Mutex<Shared<'b>>,
    games: u64,
}

impl TrialWatcher<'_, '_> {
    fn count(&mut self, games: u64, are_old: bool) {
        self.games += games;
        let progress = &mut locked(self.shared).progress;
        progress.advance(games);
        if are_old && games > 0 {
            progress.restart_pace();
        }
    }
}

impl Watcher for TrialWatcher<'_, '_> {
    fn pair(&mut self, phase: Phase) {
        self.count(if phase == Phase::Tuning { 2 } else { 0 }, false);
    }

    fn generation(&mut self, _: &State, _: &GenerationReport) -> Result<()> {
        if locked(self.shared).is_stopped { Err(Error::Interrupted) } else { Ok(()) }
    }

    fn warn(&mut self, message: String) {
        let mut shared = locked(self.shared);
        if shared.said.insert(message.clone()) {
            shared.progress.note(&format!("warning: {}: {message}", self.name));
        }
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
