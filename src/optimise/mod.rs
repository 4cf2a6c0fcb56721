//! Optimisers. They ask for pairings and are told results, and know no game.

mod choices;
mod cmaes;
mod custom;
mod ga;
mod learner;
mod network;
mod protocol;
mod round;
mod settings;
mod signal;
mod space;
mod spsa;
#[cfg(test)]
mod tests;
mod texel;

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use cmaes::CmaesSettings;
pub use custom::{Arguments, CustomOptimiser, CustomSettings, Duel, Factory};
pub use ga::GaSettings;
pub use learner::LAMBDA;
pub use network::{Example, NetworkSettings, Trainer};
pub use protocol::*;
pub use settings::{CONFIG_TEMPLATE, Method, Settings};
pub use spsa::SpsaSettings;
pub use texel::{POSITIONS_A_GAME, TexelSettings};

use self::choices::Choices;
use self::cmaes::Cmaes;
use self::custom::Custom;
use self::ga::{Ga, Size};
use self::space::Space;
use self::spsa::Spsa;
use self::texel::Texel;
use crate::base::error::{Result, refuse};
use crate::base::seed::Seed;
use crate::weights::Parameter;

/// The generations, for logs and checkpoints, into which a baseline's rounds are gathered.
const GENERATIONS: u64 = 60;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum AnyStrategy {
    Ga(Box<Ga>),
    Spsa(Box<Spsa>),
    Cmaes(Box<Cmaes>),
    Texel(Box<Texel>),
    Custom(Box<Custom>),
}

impl AnyStrategy {
    fn get(&self) -> &dyn Strategy {
        match self {
            Self::Ga(strategy) => &**strategy,
            Self::Spsa(strategy) => &**strategy,
            Self::Cmaes(strategy) => &**strategy,
            Self::Texel(strategy) => &**strategy,
            Self::Custom(strategy) => &**strategy,
        }
    }

    fn get_mut(&mut self) -> &mut dyn Strategy {
        match self {
            Self::Ga(strategy) => &mut **strategy,
            Self::Spsa(strategy) => &mut **strategy,
            Self::Cmaes(strategy) => &mut **strategy,
            Self::Texel(strategy) => &mut **strategy,
            Self::Custom(strategy) => &mut **strategy,
        }
    }
}

/// Texel tuning that runs first, to find the GA a starting point.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Prelude {
    texel: Texel,
    /// The pairs played when it ends.
    until: u64,
}

/// Any optimiser with all of its state. Saved and restored between generations.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Optimiser {
    space: Space,
    #[serde(default)]
    choices: Choices,
    prelude: Option<Prelude>,
    strategy: AnyStrategy,
    /// The pairs played when the last generation ended.
    logged_at: u64,
    /// The index and the starting value of each weight that is held there.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    held: BTreeMap<usize, f64>,
}

impl Optimiser {
    /// Starts on the tuned weights. Without probes, greedy seeding goes by farthest point.
    pub fn new(
        settings: &Settings,
        parameters: &[Parameter],
        stage: Stage,
        probes: Option<&dyn Probes>,
        seed: Seed,
    ) -> Result<Self> {
        if parameters.is_empty() {
            refuse!("there is no weight to tune; add or unfreeze one");
        }
        let (choices, numbers) = match settings.method {
            Method::Python => (Choices::default(), parameters.to_vec()),
            _ => Choices::among(parameters),
        };
        let (space, rng) = (Space::new(&numbers), seed.rng());
        let texel = || Texel::new(&settings.texel, &numbers, seed.purpose("texel").rng());
        let strategy = match (settings.ga_preset(), settings.method) {
            (Some(preset), _) => AnyStrategy::Ga(
                Ga::new(preset, settings.usual_scale, &numbers, stage, probes, rng)?.into(),
            ),
            (None, Method::Spsa) => {
                AnyStrategy::Spsa(Spsa::new(&settings.spsa, &numbers, rng).into())
            }
            (None, Method::Cmaes) => {
                AnyStrategy::Cmaes(Cmaes::new(&settings.cmaes, space.clone(), rng).into())
            }
            (None, Method::Python) => AnyStrategy::Custom(
                Custom::new(settings.custom()?, parameters, stage.pairs_budget)?.into(),
            ),
            (None, _) => AnyStrategy::Texel(texel().into()),
        };
        let prelude = (settings.texel_share() > 0.0).then(|| {
            let pairs = (settings.texel_share() * stage.pairs_left() as f64) as u64;
            Prelude { texel: texel(), until: stage.pairs_played + pairs.max(1) }
        });
        let (space, logged_at) = (Space::new(parameters), stage.pairs_played);
        Ok(Self { space, choices, prelude, strategy, logged_at, held: BTreeMap::new() })
    }

    /// Goes on from the `weights` that a run had reached, if its own optimiser cannot be read any more.
    pub fn around(
        weights: &[f64],
        settings: &Settings,
        parameters: &[Parameter],
        stage: Stage,
        seed: Seed,
    ) -> Result<Self> {
        let moved = |(weight, &start): (&Parameter, &f64)| Parameter { start, ..weight.clone() };
        let parameters = Vec::from_iter(parameters.iter().zip(weights).map(moved));
        let mut optimiser = Self::new(settings, &parameters, stage, None, seed)?;
        let numbers = optimiser.strategy.get().recommendation();
        optimiser.strategy.get_mut().consider(&numbers);
        Ok(Self { prelude: None, ..optimiser })
    }

    /// The form to serialise. A user's optimiser is asked for its state only now, as that can be slow.
    pub fn for_storing(&self) -> Result<Cow<'_, Self>> {
        let mut stored = Cow::Borrowed(self);
        if matches!(self.strategy, AnyStrategy::Custom(_))
            && let AnyStrategy::Custom(custom) = &mut stored.to_mut().strategy
        {
            custom.save()?;
        }
        Ok(stored)
    }

    /// Lets a stored optimiser play on. For a user's own this unpickles it, which runs code from the
    /// checkpoint, so whatever only reads a run must leave it out.
    pub fn restore(
        &mut self,
        settings: &Settings,
        parameters: &[Parameter],
        stage: Stage,
    ) -> Result<()> {
        match &mut self.strategy {
            AnyStrategy::Custom(custom) => {
                custom.open(settings.custom()?, parameters, stage.pairs_budget)
            }
            _ => Ok(()),
        }
    }

    /// Fails if the last [`Self::ask`] or [`Self::tell`] did, which only a user's optimiser can.
    pub fn check(&self) -> Result<()> {
        self.strategy.get().failure().cloned().map_or(Ok(()), Err)
    }

    /// Holds these weights at these values from now on. One that was held before, and no longer is,
    /// sets out from its start.
    pub fn hold(&mut self, held: BTreeMap<usize, f64>, stage: Stage) {
        for index in std::mem::replace(&mut self.held, held).into_keys() {
            if !self.held.contains_key(&index) {
                for place in self.choices.places_of(index) {
                    self.strategy.get_mut().release(place, stage);
                }
            }
        }
    }

    /// The indices of the weights that are held.
    pub fn held(&self) -> impl Iterator<Item = usize> {
        self.held.keys().copied()
    }

    /// Turns a strategy's numbers into the weights that play.
    fn settle(&self, weights: &mut Vec<f64>) {
        self.choices.decide(weights);
        self.held.iter().for_each(|(&index, &value)| weights[index] = value);
    }

    pub fn ask(&mut self, stage: Stage) -> Round {
        let (strategy, stage) = self.active(stage);
        let mut round = strategy.ask(stage);
        for weights in round.candidates.iter_mut().chain(&mut round.traced_with) {
            self.settle(weights);
        }
        round
    }

    /// Takes the round's results in pairing order; `stage` already counts them. Returns the
    /// generation if this round ends one, as the round that exhausts the budget always does.
    pub fn tell(
        &mut self,
        stage: Stage,
        round: &Round,
        scores: &[PairScore],
    ) -> Option<Generation> {
        let (strategy, own_stage) = self.active(stage);
        let lineage = strategy.tell(own_stage, round, scores);
        let is_generation = strategy.has_generations() || stage.is_over();
        if let Some(prelude) = self.prelude.take_if(|_| own_stage.is_over()) {
            self.strategy.get_mut().consider(&prelude.texel.recommendation());
        }
        let mark = |pairs: u64| pairs * GENERATIONS / stage.pairs_budget.max(1);
        if mark(stage.pairs_played) == mark(self.logged_at) && !is_generation {
            return None;
        }
        self.logged_at = stage.pairs_played;
        let standings = round.standings(scores, |result| result.score - 0.5);
        let individual = |(place, (pairs, lead)): (usize, (u64, f64))| Individual {
            weights: round.candidates[place].clone(),
            games: 2 * pairs,
            score: 0.5 + lead,
            parents: lineage.get(place).copied().flatten(),
        };
        let individuals = standings.into_iter().enumerate().map(individual).collect();
        let diversity = self.space.diversity(round.candidates.iter().map(Vec::as_slice));
        Some(Generation { individuals, diversity })
    }

    /// The strategy whose turn it is, and the run as it sees it.
    fn active(&mut self, stage: Stage) -> (&mut dyn Strategy, Stage) {
        match &mut self.prelude {
            Some(Prelude { texel, until }) => (texel, Stage { pairs_budget: *until, ..stage }),
            None => (self.strategy.get_mut(), stage),
        }
    }

    /// Learns from positions that cost no games, such as a user's records.
    pub fn study(&mut self, samples: &[Sample]) {
        match &mut self.prelude {
            Some(prelude) => prelude.texel.study(samples),
            None => self.strategy.get_mut().study(samples),
        }
    }

    /// The best guess so far, on the weights' steps.
    pub fn recommendation(&self) -> Vec<f64> {
        let mut weights = match &self.prelude {
            Some(prelude) => prelude.texel.recommendation(),
            None => self.strategy.get().recommendation(),
        };
        self.settle(&mut weights);
        weights
    }

    /// What the user should know of how the run has gone.
    pub fn remark(&self) -> Option<&'static str> {
        self.strategy.get().remark()
    }

    /// What is known about each tuned weight. Tuning games can show that a weight matters, but never
    /// that it does not: the learner moves weights that selection hardly tries. So only one that
    /// is held, since it changes nothing, is said not to.
    pub fn insights(&self) -> Vec<Insight> {
        let of_numbers = self.strategy.get().insights();
        let insight = |weight: usize| {
            let places = self.choices.places_of(weight);
            let is_shown = places.iter().any(|&place| of_numbers[place].mattered == Some(true));
            let mattered = if self.held.contains_key(&weight) {
                Some(false)
            } else {
                is_shown.then_some(true)
            };
            Insight { mattered, ochiai: of_numbers[weight].ochiai }
        };
        (0..self.space.len()).map(insight).collect()
    }

    /// About the most members that a whole run logs.
    pub fn logged_members(settings: &Settings, weights: usize, pairs_budget: u64) -> u64 {
        match settings.ga_preset() {
            Some(preset) => 2 * pairs_budget.div_ceil(preset.pairs_per_member() as u64),
            None => 2 * GENERATIONS * Self::round_size(settings, weights, pairs_budget) as u64,
        }
    }

    /// The pairs in a typical round, which bounds the cores that a run can keep busy.
    pub fn round_size(settings: &Settings, weights: usize, pairs_budget: u64) -> usize {
        match (settings.ga_preset(), settings.method) {
            (Some(preset), _) => {
                let stage = Stage { pairs_played: 0, pairs_budget };
                let size = Size::new(&preset, weights, stage);
                size.times(size.length_for_cores(&preset, stage)).pairs()
            }
            (None, Method::Spsa) => settings.spsa.round_size(pairs_budget),
            (None, Method::Cmaes) => settings.cmaes.round_size(pairs_budget),
            // A guess, since a user's optimiser chooses for itself.
            (None, Method::Python) => pairs_budget.div_ceil(GENERATIONS) as usize,
            (None, _) => settings.texel.round_size(pairs_budget),
        }
    }
}
