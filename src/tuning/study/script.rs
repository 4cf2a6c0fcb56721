//! A study that a script asks for. Each time that the script is run, the study goes on.

use std::path::Path;

use super::design::Design;
use super::manifest::{Manifest, Terms};
use super::request::Request;
use super::setup::{Ready, Study};
use crate::base::error::{Error, Result};
use crate::base::folder::Work;
use crate::base::progress::warn;
use crate::play::arena::Arena;
use crate::tuning::run::{Run, changed_keys};

impl Study {
    /// Begins a study, or goes on with the one in the folder if that has the same config. A larger
    /// `games` in the config extends it.
    pub fn create_or_resume(
        terms: Terms,
        request: &Request,
        rebuilt: bool,
        folder: &Path,
        ready: Ready,
    ) -> Result<(Self, Arena)> {
        if Work::find_in(folder) != Some(Work::Study) {
            let command = request.python_call.clone().unwrap_or_default();
            return Self::create(terms, request, command, folder, ready);
        }
        let stored = Manifest::read(folder)?;
        let (before, now) = (stored.terms.base()?, terms.base()?);
        let mut changed = changed_keys(&before, &now)?;
        changed.retain(|key| key != "games" || now.games.is_none());
        changed.extend((before.variant != now.variant).then(|| "variant".into()));
        if let Some(key) = changed.first() {
            let why = format!(
                "`{key}` differs from the config that this study began with; put it back, or choose a new folder"
            );
            return Err(Error::Input(why).in_file(folder));
        }
        let was_extended = stored.extending.is_some() || !stored.terms.extensions.is_empty();
        let games = now.games.filter(|_| was_extended || now.games != before.games);
        Self::resume(folder, request, games, rebuilt, ready)
    }
}

impl Manifest {
    /// Refuses a user's optimiser that was edited after it had played, unless it is said to be
    /// `rebuilt`. Its tables would otherwise show the old one's results as the new one's.
    pub(super) fn check_code(
        &mut self,
        designs: &[Design],
        rebuilt: bool,
        folder: &Path,
    ) -> Result<()> {
        for arm in &mut self.arms {
            let design = designs.iter().find(|design| design.name == arm.name);
            let now = design.and_then(|design| design.config.optimiser_code());
            if now.is_none() || now == arm.fingerprint.optimiser_code {
                continue;
            }
            let played = |&seed: &u64| Run::games_played_in(&folder.join(arm.folder(seed)));
            if self.terms.seeds.iter().map(played).sum::<Result<u64>>()? > 0 {
                let change = format!("the code of `{}` has changed since it played", arm.name);
                if !rebuilt {
                    let remedy = "give it another name or choose a new folder, or keep its earlier games with `rebuilt=True`";
                    return Err(Error::input(format!("{change}; {remedy}")).in_file(folder));
                }
                warn(format!("{change}, so earlier trials had another"));
            }
            arm.fingerprint.optimiser_code = now;
        }
        Ok(())
    }
}
