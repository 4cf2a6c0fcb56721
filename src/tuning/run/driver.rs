//! Running a plan into a folder, so that it can be stopped at any moment and resumed.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::checkpoint::{Budget, Checkpoint, Rebuild};
use super::fingerprint::Fingerprint;
use super::folder::{self, CHECKPOINT, CONFIG, EXPLANATION, GENERATIONS, Lock, VERDICT, WEIGHTS};
use super::games::GameFile;
use super::logs::{self, Extent, Logs};
use super::rows::FaultRow;
use super::watch::{Display, Draw, Watcher};
use crate::base::error::{Error, Result, Warn};
use crate::base::files::{remove_drafts, write_atomically, write_json};
use crate::base::progress::warn;
use crate::play::arena::{Arena, PairResult};
use crate::tuning::config::{Config, Supplied};
use crate::tuning::state::Ledger;
use crate::tuning::{Explanation, GenerationReport, Observer, Phase, Plan, State, Tuner, Verdict};
use crate::weights::WeightFile;

/// Quick generations are saved only once in this many times what saving takes.
const SAVE_INTERVAL: u32 = 50;

/// A run that owns its folder.
pub struct Run {
    pub config: Config,
    pub plan: Plan,
    folder: PathBuf,
    checkpoint: Checkpoint<'static>,
    _lock: Lock,
}

impl Run {
    /// Checks the config and claims a new folder. `ready` can still refuse, before anything is written.
    pub fn create<T>(
        mut config: Config,
        folder: &Path,

        warn: Warn,
        ready: impl FnOnce(&Config) -> Result<T>,
    ) -> Result<(Self, T)> {
        folder::refuse_used(folder)?;
        let plan = config.resolve(warn)?;
        let (checkpoint, prepared) = (first_checkpoint(&config, &plan)?, ready(&config)?);
        let lock = Lock::on_new(folder)?;
        write_atomically(&folder.join(CONFIG), config.to_toml()?.as_bytes())?;
        checkpoint.write(folder)?;
        Ok((Self { config, plan, folder: folder.into(), checkpoint, _lock: lock }, prepared))
    }

    /// Opens a stopped or finished run, and changes nothing yet. A new budget is in `games` for the
    /// whole of it, or in `hours` from now. `rebuilt` allows its outside programs to have changed.
    pub fn resume(
        folder: &Path,
        (games, hours): (Option<u64>, Option<f64>),
        rebuilt: bool,
        supplied: Supplied,
    ) -> Result<Self> {
        folder::require_run(folder)?;
        let lock = Lock::on(folder)?;
        remove_drafts(folder);
        let mut config =
            Config { supplied, is_stored: true, ..Config::read(&folder.join(CONFIG))? };
        let began = [CHECKPOINT, GENERATIONS].iter().any(|name| folder.join(name).exists());
        let saved = began.then(|| Checkpoint::read(folder)).transpose()?;
        let edits = saved.as_ref().map(|saved| saved.fingerprint.check_keys(&config, rebuilt));
        let mut edits = edits.transpose()?.unwrap_or_default();
        config.set_budget(games, hours);
        let mut plan = config.resolve(&mut warn)?;
        let fresh = first_checkpoint(&config, &plan)?;
        let mut checkpoint = saved.unwrap_or_else(|| fresh.clone());
        let before = std::mem::replace(&mut checkpoint.fingerprint, fresh.fingerprint);
        edits.programs.extend(before.check_contents(&checkpoint.fingerprint, &config, rebuilt)?);

        let (played, budget) = (checkpoint.games(), Budget::of(&config, checkpoint.games()));
        if 2 * plan.pairs < played && plan.hours.is_none() {
            return Err(Error::input(format!("{played} games have been played already; `games` is the budget for the whole run, so give more")).in_file(folder));
        }
        let is_kept = |old: &Budget| (old.games / 2, old.hours) == (budget.games / 2, budget.hours);
        if hours.is_some() || !checkpoint.budgets.last().is_some_and(is_kept) {
            checkpoint.budgets.retain(|budget| budget.set_after < played);
            checkpoint.budgets.push(budget);
            checkpoint.verdict = None;
            checkpoint.state.iter_mut().for_each(|state| state.to_mut().ledger.time = None);
        }
        let time = checkpoint.state.as_ref().and_then(|state| state.ledger.time);
        if let Some((hours, time)) = plan.hours.as_mut().zip(time) {
            (hours.spent_before, plan.pairs) = (time.seconds, time.pairs);
        }
        checkpoint.verdict.take_if(|verdict| match before.config {
            Some(_) => edits.keys.iter().any(|key| key.starts_with("verdict") || key == "target"),
            None => verdict.verdict_games != plan.verdict_games(),
        });
        if before.config.is_none() {
            warn(
                "an earlier evoply began this run, and kept too little to notice every edit; its settings and programs are taken as they are now",
            );
        }
        for key in edits.keys {
            warn(format!("`{key}` has been edited; the new value applies from here on"));
        }
        for what in edits.programs {
            warn(format!("{what} has changed; the report will say so"));
            checkpoint.rebuilds.push(Rebuild { what, after_games: played });
        }
        Ok(Self { config, plan, folder: folder.into(), checkpoint, _lock: lock })
    }

    /// A study's trial, begun or opened again. The study has given the config's warnings.
    pub fn of_trial(
        config: Config,
        folder: &Path,
        games: Option<u64>,
        rebuilt: bool,
    ) -> Result<Self> {
        match folder.join(CONFIG).exists() {
            true => Self::resume(folder, (games, None), rebuilt, Supplied::default()),
            false => Self::create(config, folder, &mut drop, |_| Ok(())).map(|(run, ())| run),
        }
    }

    /// The budget of the run in a folder, if there is one, and whether it has been judged.
    pub fn standing(folder: &Path) -> Result<Option<(u64, bool)>> {
        let saved =
            folder.join(CHECKPOINT).exists().then(|| Checkpoint::read(folder)).transpose()?;
        Ok(saved
            .and_then(|saved| Some((saved.budgets.last()?.games / 2 * 2, saved.verdict.is_some()))))
    }

    pub fn games_played(&self) -> u64 {
        self.checkpoint.games()
    }

    /// Plays what is left of the run, with progress and pictures.
    pub fn finish(&mut self, arena: &mut Arena, draw: Draw) -> Result<(Verdict, WeightFile)> {
        let (plan, folder) = (self.plan.clone(), self.folder.clone());
        let outcome =
            self.play(arena, &mut Display::new(&plan, &folder, self.games_played(), draw))?;
        draw(&folder).map(|()| outcome)
    }

    /// Returns its verdict and all weights.
    pub fn play(
        &mut self,
        arena: &mut Arena,
        watcher: &mut dyn Watcher,
    ) -> Result<(Verdict, WeightFile)> {
        let (plan, folder) = (&self.plan, self.folder.as_path());
        let (extent, generations) = (self.checkpoint.logs, self.checkpoint.generations());
        let played = [self.checkpoint.games() / 2, extent.games.unwrap_or(0)];
        let games = GameFile::open(plan, folder, Phase::Tuning, played)?;
        let mut logs = Logs::open(folder, extent, generations, &plan.setup.tuned())?;
        // The config goes first: after a crash between the two, its new budget reads as an edit.
        let resolved = self.config.to_toml()?;
        if Config::read(&folder.join(CONFIG))?.to_toml()? != resolved {
            write_atomically(&folder.join(CONFIG), resolved.as_bytes())?;
        }
        let length = games.as_ref().map(GameFile::sync).transpose()?;
        self.checkpoint.logs = logs.sync()?.with_games(length.or(extent.games));
        self.checkpoint.write(folder)?;
        let saved = self.checkpoint.state.take().map(Cow::into_owned);
        let mut recorder = Recorder {
            plan,
            folder,
            logs,
            games: [games, None],
            checkpoint: &self.checkpoint,
            generation: saved.as_ref().map_or(0, |state| state.ledger.generations) + 1,
            watcher,
            save_due: Instant::now(),
        };
        let mut tuner = Tuner::new(plan, arena, &mut recorder);
        let mut state = saved.map_or_else(|| tuner.start(), Ok)?;
        tuner.evolve(&mut state)?;

        if let Some(verdict) = &self.checkpoint.verdict {
            return Ok((verdict.clone(), recorder.save(&state, true, Some(verdict))?));
        }
        recorder.watcher.verdict_begins();
        recorder.games[1] = GameFile::open(plan, folder, Phase::Verdict, [0, 0])?;
        let timed = Tuner::new(plan, arena, &mut recorder).verdict(&state)?;
        let verdict = timed.for_storing();
        let weights = recorder.save(&state, true, Some(&verdict))?;
        // The logs are closed first, since Windows replaces no file that is open.
        drop(recorder);
        super::verdict_times::store(folder, &timed)?;
        Ok((verdict, weights))
    }

    /// Measures what each part of a finished run's result is worth, and stores that. Unless told,
    /// it plays no more games than the budget, nor than the run played at its target.
    pub fn explain(
        &self,
        arena: &mut Arena,
        games: Option<u64>,
    ) -> Result<(Explanation, &Verdict)> {
        let (plan, folder) = (&self.plan, &self.folder);
        let (Some(verdict), Some(state)) = (&self.checkpoint.verdict, &self.checkpoint.state)
        else {
            let why = "this run has no verdict yet; finish it with `evoply resume`";
            return Err(Error::input(why).in_file(folder));
        };
        let Ledger { pairs, curve_games, climb, .. } = &state.ledger;
        let is_at_target = plan.ladder.rungs[climb.rung].limit == plan.verdict.rung.limit;
        let on_top = if is_at_target { 2 * (pairs - climb.reached_at) + curve_games } else { 0 };
        let usual = (on_top + verdict.top.games).min(verdict.tuning_games);
        let all = WeightFile::read(folder)?.values_for(&plan.game, &plan.setup.parameters)?;
        let values = all.into_iter().zip(&plan.setup.parameters).filter(|(_, p)| !p.frozen);
        let values: Vec<f64> = values.map(|(value, _)| value).collect();
        let pairs = games.unwrap_or(usual) / 2;
        let explanation = Explanation::measure(
            plan,
            arena,
            (&values, state.trainer.as_ref()),
            pairs,
            verdict.tuning_games,
        )?;
        write_json(&folder.join(EXPLANATION), &explanation)?;
        Ok((explanation, verdict))
    }
}

fn first_checkpoint(config: &Config, plan: &Plan) -> Result<Checkpoint<'static>> {
    Ok(Checkpoint {
        fingerprint: Fingerprint::of(config, plan)?,
        rebuilds: Vec::new(),
        budgets: vec![Budget::of(config, 0)],
        logs: Extent::default(),
        state: None,
        verdict: None,
    })
}

/// Turns the tuner's events into files.
struct Recorder<'a> {
    plan: &'a Plan,
    folder: &'a Path,
    logs: Logs,
    /// Of tuning, and of the verdict.
    games: [Option<GameFile>; 2],
    checkpoint: &'a Checkpoint<'static>,
    /// The one being played.
    generation: u64,
    watcher: &'a mut dyn Watcher,
    save_due: Instant,
}

impl Recorder<'_> {
    /// The checkpoint goes last, so that it never vouches for what is not yet on disk.
    fn save(
        &mut self,
        state: &State,
        with_insights: bool,
        verdict: Option<&Verdict>,
    ) -> Result<WeightFile> {
        let (setup, mut tuned) = (&self.plan.setup, state.optimiser.recommendation());
        if let Some(verdict) = verdict {
            tuned = verdict.judged_weights(&setup.tuned(), &tuned);
        }
        let weights = WeightFile {
            network: self.plan.network(state.trainer.as_ref()),
            ..WeightFile::new(&self.plan.game, &setup.parameters, &setup.all_weights(&tuned))
        };
        // An earlier verdict stays, with the weights that it judged, until there is a new one.
        if verdict.is_some() || !self.folder.join(VERDICT).exists() {
            weights.write(&self.folder.join(WEIGHTS))?;
        }
        verdict.map_or(Ok(()), |verdict| write_json(&self.folder.join(VERDICT), verdict))?;
        if with_insights {
            logs::write_insights(self.folder, &setup.tuned(), &tuned, &state.optimiser.insights())?;
        }
        let checkpoint = Checkpoint {
            logs: self.logs.sync()?.with_games(
                self.games[0]
                    .as_ref()
                    .map(GameFile::sync)
                    .transpose()?
                    .or(self.checkpoint.logs.games),
            ),
            state: Some(Cow::Borrowed(state)),
            verdict: verdict.cloned(),
            ..self.checkpoint.clone()
        };
        checkpoint.write(self.folder)?;
        Ok(weights)
    }
}

impl Observer for Recorder<'_> {
    fn pair(&mut self, phase: Phase, result: &PairResult) -> Result<()> {
        for report in &result.faults {
            self.watcher.warn(report.to_string());
            let (generation, phase, report) = (self.generation, phase.to_string(), report.clone());
            self.logs.fault(&FaultRow { generation, phase, report })?;
        }
        self.games.iter_mut().flatten().try_for_each(|file| file.add(phase, result))?;
        self.watcher.pair(phase);
        Ok(())
    }

    fn generation(&mut self, state: &State, report: &GenerationReport) -> Result<()> {
        self.logs.generation(state, report, self.plan.logged_members)?;
        let now = Instant::now();
        if self.watcher.needs_saved(state, report) || now >= self.save_due {
            self.save(state, report.measured().is_some(), None)?;
            self.save_due = now + now.elapsed() * SAVE_INTERVAL;
        }
        self.generation += 1;
        self.watcher.generation(state, report)
    }

    fn warn(&mut self, message: String) {
        self.watcher.warn(message);
    }
}
