//! Turning what happens in a run into the files of its folder.

use std::path::Path;
use std::time::Instant;

use super::checkpoint::Checkpoint;
use super::logs::{self, Logs};
use super::names::{VERDICT, WEIGHTS};
use super::rows::FaultRow;
use super::watch::Watcher;
use crate::base::error::Result;
use crate::base::files::write_json;
use crate::play::arena::{GamesFile, PairResult, Recording};
use crate::tuning::{GenerationReport, Observer, Phase, Plan, SavedGames, State};
use crate::weights::WeightFile;

/// Quick generations are saved only once in this many times what saving takes.
const SAVE_INTERVAL: u32 = 50;

pub struct Recorder<'a> {
    plan: &'a Plan,
    folder: &'a Path,
    pub checkpoint: &'a mut Checkpoint,
    pub watcher: &'a mut dyn Watcher,
    logs: Logs,
    tuning_games: Option<Recording>,
    /// The pairs of tuning so far, and the number of the generation that is being played.
    pairs: u64,
    generation: u64,
    save_due: Instant,
}

/// The file for the games of tuning or of the verdict, if `[logs] games` asks for them.
pub fn games_file(plan: &Plan, folder: &Path, phase: Phase) -> Option<GamesFile> {
    plan.saved_games.filter(|&saved| saved == SavedGames::All || phase == Phase::Verdict)?;
    let game_type = plan.setup.game_type()?.clone();
    Some(GamesFile {
        path: folder.join(GamesFile::usual_name(&phase.to_string(), &game_type)),
        checksums: Some(folder.join(format!("{phase}.checksums"))),
        game_type,
        format: None,
        is_timed: !plan.is_repeatable(),
    })
}

impl<'a> Recorder<'a> {
    /// Cuts the logs and the games of tuning back to the checkpoint.
    pub fn open(
        plan: &'a Plan,
        folder: &'a Path,
        checkpoint: &'a mut Checkpoint,
        watcher: &'a mut dyn Watcher,
    ) -> Result<Self> {
        let (extent, generations) = (checkpoint.logs, checkpoint.ledger.generations);
        let games = games_file(plan, folder, Phase::Tuning).map(|file| file.open(extent.games));
        Ok(Self {
            tuning_games: games.transpose()?,
            logs: Logs::open(folder, extent, generations, &plan.setup.tuned())?,
            pairs: checkpoint.ledger.pairs,
            generation: generations + 1,
            save_due: Instant::now(),
            plan,
            folder,
            checkpoint,
            watcher,
        })
    }

    /// Writes the recommended weights, or the judged ones if the checkpoint has a verdict.
    pub fn save(&mut self, state: &State, with_insights: bool) -> Result<WeightFile> {
        let (setup, mut tuned) = (&self.plan.setup, state.optimiser.recommendation());
        if let Some(verdict) = &self.checkpoint.verdict {
            tuned = verdict.judged_weights(&setup.tuned(), &tuned);
        }
        let weights = WeightFile {
            network: self.plan.network(state.trainer.as_ref()),
            ..WeightFile::new(&self.plan.game, &setup.parameters, &setup.all_weights(&tuned))
        };
        // An earlier verdict stays, with the weights that it judged, until there is a new one.
        let verdict_path = self.folder.join(VERDICT);
        if self.checkpoint.verdict.is_some() || !verdict_path.exists() {
            weights.write(&self.folder.join(WEIGHTS))?;
        }
        self.checkpoint
            .verdict
            .iter()
            .try_for_each(|verdict| write_json(&verdict_path, verdict))?;
        if with_insights {
            logs::write_insights(self.folder, &setup.tuned(), &tuned, &state.optimiser.insights())?;
        }
        self.checkpoint.set_state(state)?;
        self.write_checkpoint().map(|()| weights)
    }

    /// The checkpoint goes last, so that it never vouches for what is not yet on disk.
    pub fn write_checkpoint(&mut self) -> Result<()> {
        let games = self.tuning_games.as_ref().map(|recording| &recording.file);
        games.map_or(Ok(()), |file| file.sync())?;
        let length = games.map_or(self.checkpoint.logs.games, |file| file.length);
        self.checkpoint.logs = self.logs.sync(length)?;
        self.checkpoint.write(self.folder)
    }
}

impl Observer for Recorder<'_> {
    fn pair(&mut self, phase: Phase, result: &PairResult) -> Result<()> {
        for report in &result.faults {
            self.watcher.warn(report.to_string());
            let (generation, phase, report) = (self.generation, phase.to_string(), report.clone());
            self.logs.fault(&FaultRow { generation, phase, report })?;
        }
        if let Some(recording) = self.tuning_games.as_mut().filter(|_| phase == Phase::Tuning) {
            self.pairs += 1;
            let names = ["candidate", "opponent"];
            let text = recording.text("tuning", self.pairs, names, &result.transcripts)?;
            recording.file.append(&text)?;
        }
        self.watcher.pair(phase);
        Ok(())
    }

    fn generation(&mut self, state: &State, report: &GenerationReport) -> Result<()> {
        self.logs.generation(state, report, self.plan.logged_members)?;
        let now = Instant::now();
        if self.watcher.needs_saved(state, report) || now >= self.save_due {
            self.save(state, report.measured().is_some())?;
            self.save_due = now + now.elapsed() * SAVE_INTERVAL;
        }
        self.generation += 1;
        self.watcher.generation(state, report)
    }

    fn warn(&mut self, message: String) {
        self.watcher.warn(message);
    }
}
