//! Beginning a study or opening it again. All is checked before a game is played.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::data::StudyData;
use super::design::Design;
use super::manifest::{Arm, Manifest, Terms};
use super::request::{BUDGET_IN_GRID, Request};
use crate::base::digest::sha256;
use crate::base::error::{Error, Result, refuse, suggestion};
use crate::base::files::{self, Names, excerpt};
use crate::base::folder::{WorkFolder, refuse_used, relocated};
use crate::base::progress::warn;
use crate::play::arena::{Arena, ClusterConfig};
use crate::tuning::run::{Outcome, Run, RunTerms};
use crate::weights::starts;

/// Starts the processors, once the study has been found sound.
pub type Ready<'a> = &'a dyn Fn(&ClusterConfig) -> Result<Arena>;

/// A study that owns its folder.
pub struct Study {
    pub manifest: Manifest,
    /// Of each of the manifest's set-ups.
    pub(super) designs: Vec<Design>,
    /// The set-up and seed of each unfinished trial, seed by seed.
    pub(super) pending: Vec<(usize, u64)>,
    pub(super) folder: WorkFolder,
    pub(super) rebuilt: bool,
}

impl Study {
    /// `terms` has the config and what is set for all set-ups; `request` adds the rest.
    pub fn create(
        mut terms: Terms,
        request: &Request,
        command: String,
        folder: &Path,
        ready: Ready,
    ) -> Result<(Self, Arena)> {
        refuse_used(folder)?;
        let base = terms.base()?;
        terms.add(request, base.seed)?;
        let designs = terms.designs(request)?;
        designs.iter().try_for_each(|design| design.require_optimiser(folder))?;
        let mut manifest =
            Manifest { format: files::FORMAT, command, terms, arms: Vec::new(), extending: None };
        manifest.check(&designs, false)?;
        manifest.find_baseline()?;
        let arena = ready(&base.cluster)?;
        let (folder, ()) = WorkFolder::claim(folder, || manifest.write(folder))?;
        let pending = manifest.trials().collect();
        Ok((Self { manifest, designs, pending, folder, rebuilt: false }, arena))
    }

    /// `games` is the budget for every trial, and `rebuilt` allows outside programs to have changed.
    pub fn resume(
        folder: &Path,
        request: &Request,
        games: Option<u64>,
        rebuilt: bool,
        ready: Ready,
    ) -> Result<(Self, Arena)> {
        let owner = WorkFolder::open(folder)?;
        let mut manifest = Manifest::read(folder)?;
        manifest.adopt_copies(folder)?;
        let before = manifest.terms.clone();
        games.map_or(Ok(()), |games| manifest.set_budget(games / 2 * 2, folder))?;
        let terms = &mut manifest.terms;
        let config = Path::new(&terms.config_path);
        if let Some(moved) =
            relocated(config, folder).filter(|_| !config.with_file_name("").exists())
        {
            terms.config_path = moved.display().to_string();
        }
        terms.add(request, before.seeds[0])?;
        let (designs, cluster) = (terms.designs(request)?, terms.base()?.cluster);
        manifest.check_code(&designs, rebuilt, folder)?;
        // A finished study gives its tables without its engine and its config's files.
        let is_same =
            manifest.arms.iter().map(|arm| &arm.name).eq(designs.iter().map(|it| &it.name));
        let mut pending = Vec::new();
        if !is_same {
            manifest.check(&designs, rebuilt)?;
        }
        for (index, seed) in manifest.trials() {
            let arm = &manifest.arms[index];
            let (goal, workplace) =
                (manifest.goal(arm), folder.join(manifest.workplace(arm, seed)));
            let is_due = !is_beyond(&folder.join(arm.folder(seed)), goal)?
                && (Run::standing(&workplace)? != Some((goal, true))
                    || Outcome::read(&workplace, goal)?.is_none());
            pending.extend(is_due.then_some((index, seed)));
        }
        pending.iter().try_for_each(|&(arm, _)| designs[arm].require_optimiser(folder))?;
        if is_same && !pending.is_empty() {
            manifest.check(&designs, rebuilt)?;
        }
        manifest.find_baseline()?;
        if manifest.terms.seeds.len() < before.seeds.len() {
            warn(
                "the tables now leave out the later seeds; their trials stay, and a larger --seeds brings them back",
            );
        }
        if manifest.terms != before {
            manifest.command = manifest.terms.commands();
        }
        let arena = if pending.is_empty() { Arena::local(None) } else { ready(&cluster) }?;
        manifest.write(folder)?;
        Ok((Self { manifest, designs, pending, folder: owner, rebuilt }, arena))
    }
}

/// Whether a trial was given a larger budget by itself, and so cannot be played to this one.
fn is_beyond(trial: &Path, budget: u64) -> Result<bool> {
    let Some((games, _)) = Run::standing(trial)?.filter(|&(games, _)| games > budget) else {
        return Ok(false);
    };
    if Outcome::read(trial, budget)?.is_none() {
        warn(format!(
            "{}: extended to {games} games, so tables of {budget} games leave it out; \
             extend the study too, or remove this folder",
            trial.display()
        ));
    }
    Ok(true)
}

impl Manifest {
    /// The set-up and seed of every trial. A stopped study has whole seeds to compare.
    pub fn trials(&self) -> impl Iterator<Item = (usize, u64)> {
        let arms = |&seed| (0..self.arms.len()).map(move |arm| (arm, seed));
        self.terms.seeds.iter().flat_map(arms)
    }

    fn set_budget(&mut self, games: u64, folder: &Path) -> Result<()> {
        if self.terms.varies("games") {
            refuse!("{BUDGET_IN_GRID}");
        }
        // A budget that no trial has reached can be taken back, even if the terms hold it already.
        let has_results = |this: &Self| {
            Ok::<_, Error>(
                StudyData::of(this.clone(), folder)?.arms().any(|(_, trials)| !trials.is_empty()),
            )
        };
        while self.terms.extensions.last() > Some(&games) && !has_results(self)? {
            self.terms.extensions.pop();
        }
        let budget = self.budget(&self.arms[0]);
        if games < budget {
            refuse!(
                "each trial has {budget} games, and --games is its whole budget; give at least that, or start a new study"
            );
        }
        self.extending = Some(games).filter(|&games| games > budget);
        Ok(())
    }

    /// Resolves each set-up, holds those that have begun to their terms, and lists them all.
    fn check(&mut self, designs: &[Design], rebuilt: bool) -> Result<()> {
        let earlier = std::mem::take(&mut self.arms);
        let mut numbers = earlier.iter().map(|arm| arm.number).max().unwrap_or(0) + 1..;
        let mut said = BTreeSet::new();
        let mut warn_once = |message: String| {
            if said.insert(message.clone()) {
                warn(message);
            }
        };
        let (mut yardstick, mut configs) = (None, BTreeMap::new());
        for design in designs {
            let (name, mut config) = (&design.name, design.trial(self.terms.seeds[0]));
            let why = "a study gives every trial the same number of games";
            config.refuse_hours(why).map_err(|error| design.place(error))?;
            let plan = config.resolve(&mut warn_once).map_err(|error| design.place(error))?;
            if let Some(custom) = &plan.optimiser.custom {
                custom.prepare(&plan.setup.tuned(), plan.pairs)?;
            }
            let mut fingerprint = RunTerms::of(&config, &plan)?;
            if let Some(twin) = configs.insert(fingerprint.config.take().map(sha256), name) {
                warn_once(format!("`{name}` comes to the same config as `{twin}`"));
            }
            let own = (plan.game.clone(), plan.verdict.rung.limit, starts(&plan.setup.parameters));
            if *yardstick.get_or_insert_with(|| own.clone()) != own {
                warn_once(format!(
                    "`{name}` has another game, other starting weights or another target than `{}`, so their Elo figures have different yardsticks",
                    designs[0].name
                ));
            }
            let begun = earlier.iter().find(|arm| arm.name == *name);
            if let Some(arm) = begun {
                fingerprint.optimiser_code.clone_from(&arm.fingerprint.optimiser_code);
                let checked = arm.fingerprint.check_contents(&fingerprint, &config, rebuilt);
                for program in checked.map_err(|error| design.place(error))? {
                    warn_once(format!("{program} has changed, so earlier trials had another"));
                }
            }
            self.arms.push(Arm {
                name: name.clone(),
                variant: design.variant.clone(),
                values: design.values.clone(),
                game: plan.game,
                games: 2 * plan.pairs,
                number: begun.map(|arm| arm.number).or_else(|| numbers.next()).unwrap_or_default(),
                fingerprint,
            });
        }
        Ok(())
    }

    /// Spells the baseline as its set-up's name. Where one key varies, its value is enough.
    fn find_baseline(&mut self) -> Result<()> {
        let Some(typed) = &mut self.terms.baseline else { return Ok(()) };
        let tight = |name: &String| name.replace(", ", ",");
        let names = Vec::from_iter(self.arms.iter().map(|arm| tight(&arm.name)));
        let by_value = || {
            let arms = self.arms.iter().enumerate();
            let fitting = arms.filter(|(_, arm)| arm.values.iter().flatten().any(|it| it == typed));
            let [(index, _)] = Vec::from_iter(fitting)[..] else { return None };
            Some(index)
        };
        let Some(index) = Names::new(&names).find(&tight(typed)).or_else(by_value) else {
            let remedy = suggestion(typed, self.arms.iter().map(|arm| arm.name.as_str()));
            return Err(Error::input(format!(
                "no set-up is called `{}`; {remedy}",
                excerpt(typed)
            ))
            .at("--baseline"));
        };
        *typed = self.arms[index].name.clone();
        Ok(())
    }
}
