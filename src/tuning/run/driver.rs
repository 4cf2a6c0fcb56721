//! Running a plan into a folder, so that it can be stopped at any moment and resumed.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::checkpoint::{Budget, Checkpoint, Rebuild};
use super::fingerprint::Fingerprint;
use super::folder::{self, CHECKPOINT, CONFIG, EXPLANATION, GENERATIONS, Lock, VERDICT, WEIGHTS};
use super::games::GameFile;
use super::logs::{self, Extent, Logs};
use super::rows::FaultRow;
use crate::base::error::{Error, Result};
use crate::base::files::{remove_drafts, write_atomically, write_json};
use crate::base::progress::{Progress, warn};
use crate::play::arena::{Arena, PairResult};
use crate::play::player::GameType;
use crate::tuning::config::Config;
use crate::tuning::state::Ledger;
use crate::tuning::{Explanation, GenerationReport, Observer, Phase, Plan, State, Tuner, Verdict};
use crate::weights::WeightFile;

/// How often the pictures and the report are redrawn during a run.
const REDRAW: Duration = Duration::from_secs(120);

/// Quick generations are saved only once in this many times what saving takes.
const SAVE_INTERVAL: u32 = 50;

/// Draws a run folder's pictures and report.
pub type Draw = fn(&Path) -> Result<()>;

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

        ready: impl FnOnce(&Config) -> Result<T>,
    ) -> Result<(Self, T)> {
        folder::refuse_used(folder)?;
        let plan = config.resolve(&mut warn)?;
        let (checkpoint, prepared) = (first_checkpoint(&config, &plan)?, ready(&config)?);
        let lock = Lock::on_new(folder)?;
        write_atomically(&folder.join(CONFIG), config.to_toml()?.as_bytes())?;
        checkpoint.write(folder)?;
        Ok((Self { config, plan, folder: folder.into(), checkpoint, _lock: lock }, prepared))
    }

    /// Opens a stopped or finished run, and changes nothing yet. `games` is a new budget for the
    /// whole of it, and `rebuilt` allows its outside programs to have changed.
    pub fn resume(
        folder: &Path,
        games: Option<u64>,
        rebuilt: bool,
        own_game: Option<GameType>,
    ) -> Result<Self> {
        folder::require_run(folder)?;
        let lock = Lock::on(folder)?;
        remove_drafts(folder);
        let mut config =
            Config { own_game, is_stored: true, ..Config::read(&folder.join(CONFIG))? };
        let began = [CHECKPOINT, GENERATIONS].iter().any(|name| folder.join(name).exists());
        let saved = began.then(|| Checkpoint::read(folder)).transpose()?;
        let edits = saved.as_ref().map(|saved| saved.fingerprint.check_keys(&config, rebuilt));
        let mut edits = edits.transpose()?.unwrap_or_default();
        config.games = games.or(config.games);
        let plan = config.resolve(&mut warn)?;
        let fresh = first_checkpoint(&config, &plan)?;
        let mut checkpoint = saved.unwrap_or_else(|| fresh.clone());
        let before = std::mem::replace(&mut checkpoint.fingerprint, fresh.fingerprint);
        edits.programs.extend(before.check_contents(&checkpoint.fingerprint, &config, rebuilt)?);

        let (played, games) = (checkpoint.games(), config.games.unwrap_or_default());
        if 2 * plan.pairs < played {
            return Err(Error::input(format!("{played} games have been played already; `games` is the budget for the whole run, so give more")).in_file(folder));
        }
        if checkpoint.budgets.last().is_none_or(|old| old.games / 2 != plan.pairs) {
            checkpoint.budgets.retain(|budget| budget.set_after < played);
            checkpoint.budgets.push(Budget { games, set_after: played });
            checkpoint.verdict = None;
        }
        checkpoint.verdict.take_if(|verdict| match before.config {
            Some(_) => edits.keys.iter().any(|key| key.starts_with("verdict")),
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

    /// Plays what is left of the run, and returns its verdict and all weights.
    pub fn finish(&mut self, arena: &mut Arena, draw: Draw) -> Result<(Verdict, WeightFile)> {
        let (plan, folder) = (&self.plan, self.folder.as_path());
        let (extent, generations) = (self.checkpoint.logs, self.checkpoint.generations());
        let mut logs = Logs::open(folder, extent, generations, &plan.setup.tuned())?;
        // The config goes first: after a crash between the two, its new budget reads as an edit.
        let resolved = self.config.to_toml()?;
        if Config::read(&folder.join(CONFIG))?.to_toml()? != resolved {
            write_atomically(&folder.join(CONFIG), resolved.as_bytes())?;
        }
        self.checkpoint.logs = logs.sync()?.with_games(extent.games);
        self.checkpoint.write(folder)?;
        let saved = self.checkpoint.state.take().map(Cow::into_owned);
        let played = saved.as_ref().map_or(0, |state| state.ledger.pairs);
        let mut recorder = Recorder {
            plan,
            folder,
            logs,
            games: [
                GameFile::open(plan, folder, Phase::Tuning, [played, extent.games.unwrap_or(0)])?,
                None,
            ],
            checkpoint: &self.checkpoint,
            generation: saved.as_ref().map_or(0, |state| state.ledger.generations) + 1,
            progress: Progress::new("starting", 2 * played, 2 * plan.pairs),
            draw,
            drawn: None,
            save_due: Instant::now(),
        };
        let mut tuner = Tuner::new(plan, arena, &mut recorder);
        let mut state = saved.map_or_else(|| tuner.start(), Ok)?;
        tuner.evolve(&mut state)?;

        let verdict = match self.checkpoint.verdict.clone() {
            Some(verdict) => verdict,
            None => {
                recorder.progress = Progress::new("verdict", 0, plan.verdict_games());
                recorder.games[1] = GameFile::open(plan, folder, Phase::Verdict, [0, 0])?;
                Tuner::new(plan, arena, &mut recorder).verdict(&state)?
            }
        };
        let weights = recorder.save(&state, true, Some(&verdict))?;
        draw(folder)?;
        Ok((verdict, weights))
    }

    /// Measures what each part of a finished run's result is worth, and stores that. Unless told,
    /// it plays no more games than the budget, nor than the run played at its top rung.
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
        let on_top =
            if climb.rung + 1 == plan.ladder.rungs.len() { pairs - climb.reached_at } else { 0 };
        let usual = (2 * on_top + curve_games + verdict.top.games).min(verdict.tuning_games);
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
        budgets: vec![Budget { games: config.games.unwrap_or_default(), set_after: 0 }],
        logs: Extent::default(),
        state: None,
        verdict: None,
    })
}

/// Turns the tuner's events into files and progress.
struct Recorder<'a> {
    plan: &'a Plan,
    folder: &'a Path,
    logs: Logs,
    /// Of tuning, and of the verdict.
    games: [Option<GameFile>; 2],
    checkpoint: &'a Checkpoint<'static>,
    /// The one being played.
    generation: u64,
    progress: Progress,
    draw: Draw,
    drawn: Option<Instant>,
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
        let (setup, tuned) = (&self.plan.setup, state.optimiser.recommendation());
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
                self.games[0].as_ref().map(GameFile::length).or(self.checkpoint.logs.games),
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
            self.progress.note(&format!("warning: {report}"));
            let (generation, phase, report) = (self.generation, phase.to_string(), report.clone());
            self.logs.fault(&FaultRow { generation, phase, report })?;
        }
        self.games.iter_mut().flatten().try_for_each(|file| file.add(phase, result))?;
        self.progress.advance(if phase == Phase::Curve { 0 } else { 2 });
        Ok(())
    }

    fn generation(&mut self, state: &State, report: &GenerationReport) -> Result<()> {
        let measured = report.curve.filter(|point| point.games > 0);
        self.logs.generation(state, report, self.plan.logged_members)?;
        let now = Instant::now();
        // A report shows the generation of the checkpoint.
        let redraws = self.drawn.is_none_or(|drawn| drawn.elapsed() >= REDRAW);
        let is_last = state.ledger.pairs >= self.plan.pairs;
        if measured.is_some() || now >= self.save_due || redraws || is_last {
            self.save(state, measured.is_some(), None)?;
            self.save_due = now + now.elapsed() * SAVE_INTERVAL;
        }
        if let Some(point) = measured {
            let (number, rung, games) = (self.generation, report.rung, 2 * state.ledger.pairs);
            self.progress
                .note(&format!("generation {number}, {rung}, {games} games: {}", point.estimate));
        }
        self.generation += 1;
        let rung = self.plan.ladder.rungs[state.ledger.climb.rung];
        self.progress.status = format!("generation {}, {rung}", self.generation);
        if rung != report.rung {
            self.progress.restart_pace();
        }
        if redraws {
            self.drawn = Some(Instant::now());
            (self.draw)(self.folder)?;
        }
        Ok(())
    }

    fn warn(&mut self, message: String) {
        self.progress.note(&format!("warning: {message}"));
    }
}
