//! The `[ga]` table and the two presets.

use serde::{Deserialize, Serialize};

use crate::base::error::{Result, check_range};
use crate::optimise::protocol::MOST_PER_ROUND;

/// Selection refines only so many of the weights that the learner sees: spreading hundreds of
/// small ones adds more noise than it removes bias.
pub const MAIN_WEIGHTS: usize = 48;

/// How a genome is cut and mutated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Encoding {
    Binary,
    Real,
}

/// How parents are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Selection {
    Tournament,
    Rank,
    /// The control: games decide nothing.
    None,
}

/// Where the first population comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Seeding {
    /// Additional-Greedy on probes, or farthest point without them.
    Greedy,
    Farthest,
    Uniform,
}

/// Whom a member plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Opponents {
    /// Its opposite through the population's mean.
    Mirror,
    Sparring,
    /// Other members.
    SelfPlay,
}

/// How a weight's range is spaced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scale {
    #[default]
    Linear,
    /// By ratios, for the weights that cannot be negative.
    Ratio,
}

/// What a run recommends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Answer {
    /// The last population's best scorer.
    Best,
    /// The mean of the later populations.
    Mean,
}

/// The `[ga]` table; what it leaves out comes from the preset. docs/method.md explains each key.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GaSettings {
    pub learn: Option<bool>,
    pub population: Option<usize>,
    /// The config turns this into a population and a budget.
    pub generations: Option<u64>,
    pub opponents: Option<Opponents>,
    pub games_per_member: Option<usize>,
    pub encoding: Option<Encoding>,
    pub seeding: Option<Seeding>,
    pub selection: Option<Selection>,
    pub tournament_size: Option<usize>,
    pub elitism: Option<usize>,
    pub crossover_rate: Option<f64>,
    pub mutation_rate: Option<f64>,
    pub mutation_size: Option<f64>,
    pub slope: Option<f64>,
    pub margin: Option<f64>,
    pub answer: Option<Answer>,
    pub spread: Option<f64>,
    pub scale: Option<Scale>,
    pub texel_share: Option<f64>,
}

/// [`GaSettings`] with the preset filled in.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Preset {
    #[serde(default)]
    pub learn: bool,
    /// For the learner; see [`Settings`](crate::optimise::Settings).
    pub usual_scale: Option<f64>,
    #[serde(default)]
    pub doubts_features: bool,
    /// `None` follows the budget.
    pub population: Option<usize>,
    pub opponents: Opponents,
    pub pairs_per_member: usize,
    pub encoding: Encoding,
    pub seeding: Seeding,
    pub selection: Selection,
    pub tournament_size: usize,
    pub elitism: usize,
    pub crossover_rate: f64,
    /// `None` is one gene or bit a genome.
    pub mutation_rate: Option<f64>,
    pub mutation_size: f64,
    pub slope: f64,
    pub margin: f64,
    pub answer: Answer,
    /// `None` follows the budget and the number of weights.
    pub spread: Option<f64>,
}

impl Preset {
    /// How many of the weights selection works on.
    pub(super) fn spread_weights(&self, weights: usize) -> usize {
        if self.learn { weights.min(MAIN_WEIGHTS) } else { weights }
    }
}

impl GaSettings {
    pub(in crate::optimise) fn validate(&self) -> Result<()> {
        check_range("ga.population", self.population, 2, MOST_PER_ROUND)?;
        check_range("ga.generations", self.generations, 1, 1_000_000)?;
        check_range("ga.games_per_member", self.games_per_member, 2, 1000)?;
        check_range("ga.tournament_size", self.tournament_size, 1, 100)?;
        let half = self.population.unwrap_or(MOST_PER_ROUND) / 2;
        check_range("ga.elitism", self.elitism, 0, half)?;
        check_range("ga.crossover_rate", self.crossover_rate, 0.0, 1.0)?;
        check_range("ga.mutation_rate", self.mutation_rate, 0.0, 1.0)?;
        check_range("ga.mutation_size", self.mutation_size, 0.0, 100.0)?;
        check_range("ga.slope", self.slope, 0.0, 1.0)?;
        check_range("ga.margin", self.margin, 0.0, 1.0)?;
        check_range("ga.spread", self.spread, 0.001, 0.5)?;
        check_range("ga.texel_share", self.texel_share, 0.0, 0.9)
    }

    /// Removes the keys that mean nothing to this preset, and returns their names.
    pub(in crate::optimise) fn take_idle(&mut self, preset: &Preset) -> Vec<&'static str> {
        let mut keys = Vec::new();
        if preset.opponents == Opponents::Mirror {
            keys.extend([
                ("encoding", self.encoding.take() == Some(Encoding::Binary)),
                ("selection", self.selection.take_if(|it| *it == Selection::Rank).is_some()),
                ("tournament_size", self.tournament_size.take().is_some()),
                ("elitism", self.elitism.take().is_some()),
                ("mutation_size", self.mutation_size.take().is_some()),
                ("slope", self.slope.take().is_some()),
                ("scale", self.scale.take() == Some(Scale::Ratio)),
            ]);
        } else {
            keys.push(("spread", self.spread.take().is_some()));
        }
        keys.into_iter().filter(|(_, given)| *given).map(|(key, _)| key).collect()
    }

    pub(in crate::optimise) fn fill_in(&mut self, preset: &Preset) {
        *self = Self {
            learn: Some(preset.learn),
            population: preset.population,
            generations: self.generations,
            opponents: Some(preset.opponents),
            games_per_member: Some(2 * preset.pairs_per_member),
            encoding: Some(preset.encoding),
            seeding: Some(preset.seeding),
            selection: Some(preset.selection),
            tournament_size: Some(preset.tournament_size),
            elitism: Some(preset.elitism.min(preset.population.unwrap_or(MOST_PER_ROUND) / 2)),
            crossover_rate: Some(preset.crossover_rate),
            mutation_rate: preset.mutation_rate,
            mutation_size: Some(preset.mutation_size),
            slope: Some(preset.slope),
            margin: Some(preset.margin),
            answer: Some(preset.answer),
            spread: preset.spread,
            scale: Some(self.scale.unwrap_or_default()),
            texel_share: Some(self.texel_share.unwrap_or(0.0)),
        };
        self.take_idle(preset);
    }

    /// Whether it leaves nothing to a preset, as in a run's `config.toml`.
    pub fn is_filled(&self) -> bool {
        let mut filled = self.clone();
        filled.fill_in(&self.preset(false, true));
        filled == *self
    }

    pub(in crate::optimise) fn preset(&self, textbook: bool, has_features: bool) -> Preset {
        fn either<T>(condition: bool, yes: T, no: T) -> T {
            if condition { yes } else { no }
        }
        let opponents =
            self.opponents.unwrap_or(either(textbook, Opponents::Sparring, Opponents::Mirror));
        let mirror = opponents == Opponents::Mirror;
        let selection = self.selection.unwrap_or(Selection::Tournament);
        let (elite, pair_games) =
            (either(textbook, 2, 1), either(mirror, 2, either(textbook, 16, 4)));
        Preset {
            usual_scale: None,
            doubts_features: false,
            learn: mirror && has_features && self.learn.unwrap_or(true),
            population: self.population,
            opponents,
            pairs_per_member: self.games_per_member.unwrap_or(pair_games).div_ceil(2),
            encoding: self.encoding.unwrap_or(either(textbook, Encoding::Binary, Encoding::Real)),
            seeding: self.seeding.unwrap_or(Seeding::Greedy),
            selection,
            tournament_size: self.tournament_size.unwrap_or(either(textbook, 3, 2)),
            elitism: self.elitism.unwrap_or(either(selection == Selection::None, 0, elite)),
            crossover_rate: self.crossover_rate.unwrap_or(0.9),
            mutation_rate: self.mutation_rate.or(mirror.then_some(0.5)),
            mutation_size: self.mutation_size.unwrap_or(0.1),
            slope: self.slope.unwrap_or(0.2),
            margin: self.margin.unwrap_or(either(textbook, 0.0, 0.5)),
            answer: self.answer.unwrap_or(either(textbook, Answer::Best, Answer::Mean)),
            spread: self.spread,
        }
    }
}
