//! The games that `[logs] games` saves.

use std::path::Path;

use crate::base::error::Result;
use crate::base::files::CheckedFile;
use crate::play::arena::{PairResult, Recording};
use crate::tuning::{Phase, Plan, SavedGames};

pub struct GameFile {
    phase: Phase,
    recording: Recording,
    pairs: u64,
}

impl GameFile {
    /// The file of a phase, if its games are saved, cut back to so many pairs and bytes.
    pub fn open(
        plan: &Plan,
        folder: &Path,
        phase: Phase,
        [pairs, bytes]: [u64; 2],
    ) -> Result<Option<Self>> {
        let is_wanted = |saved: SavedGames| saved == SavedGames::All || phase == Phase::Verdict;
        let Some(game_type) =
            plan.setup.game_type().filter(|_| plan.saved_games.is_some_and(is_wanted))
        else {
            return Ok(None);
        };
        let name = Recording::file_name(&phase.to_string(), game_type);
        let checksums = folder.join(format!("{phase}.checksums"));
        let file = CheckedFile::resume(&folder.join(name), &checksums, bytes)?;
        let mut recording = Recording::new(file, game_type, None);
        recording.is_timed = !plan.is_repeatable();
        Ok(Some(Self { phase, recording, pairs }))
    }

    /// Puts the games on disk, so that a checkpoint can vouch for their length.
    pub fn sync(&self) -> Result<u64> {
        self.recording.file.sync().map(|()| self.recording.file.length)
    }

    pub fn add(&mut self, phase: Phase, result: &PairResult) -> Result<()> {
        if phase != self.phase {
            return Ok(());
        }
        self.pairs += 1;
        let names =
            if phase == Phase::Verdict { ["tuned", "start"] } else { ["candidate", "opponent"] };
        let text =
            self.recording.text(&phase.to_string(), self.pairs, names, &result.transcripts)?;
        self.recording.file.append(&text)
    }
}
