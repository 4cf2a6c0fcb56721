//! The `[ga]` table and the two presets.

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::base::error::{Result, check_range, refuse};
use crate::optimise::protocol::MOST_PER_ROUND;

/// For each gene, where the games find the spread.
pub const USUAL_MUTATION_RATE: f64 = 0.5;
/// A round robin's pairs grow with the square of its members.
const MOST_IN_A_ROUND_ROBIN: usize = 256;

/// How a genome is cut and mutated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Encoding {
    Binary,
    Real,
}

/// Where two genomes are cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Crossover {
    SinglePoint,
    TwoPoint,
    Uniform,
}

/// Whether the rates of crossover and mutation depend on fitness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rates {
    Fixed,
    Adaptive,
}

/// How parents are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Selection {
    Tournament,
    Rank,
    /// In proportion to fitness.
    Roulette,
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
    /// The member that is most unlike it.
    Mirror,
    Sparring,
    /// Other members, drawn at random.
    SelfPlay,
    /// Every other member.
    RoundRobin,
}

/// How a weight's range is spaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scale {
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
    pub cores: Option<usize>,
    pub encoding: Option<Encoding>,
    pub seeding: Option<Seeding>,
    pub selection: Option<Selection>,
    pub tournament_size: Option<usize>,
    pub elitism: Option<usize>,
    pub crossover: Option<Crossover>,
    pub rates: Option<Rates>,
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
    pub learn: bool,
    /// `None` follows the budget.
    pub population: Option<usize>,
    pub opponents: Opponents,
    pub games_per_member: usize,
    /// How many a generation should keep busy.
    pub cores: Option<usize>,
    pub encoding: Encoding,
    pub seeding: Seeding,
    pub selection: Selection,
    pub tournament_size: usize,
    pub elitism: usize,
    pub crossover: Crossover,
    pub rates: Rates,
    pub crossover_rate: f64,
    /// `None` is one gene or bit a genome.
    pub mutation_rate: Option<f64>,
    /// `None` lets the games find it.
    pub mutation_size: Option<f64>,
    pub slope: f64,
    pub margin: f64,
    pub answer: Answer,
    /// `None` is narrow, or the weight's `c_end`.
    pub spread: Option<f64>,
    pub scale: Scale,
}

impl Preset {
    pub fn pairs_per_member(&self) -> usize {
        self.games_per_member / 2
    }

    /// Whether the population begins narrow around the start. Otherwise it begins all over the ranges.
    pub(super) fn finds_spread(&self) -> bool {
        self.mutation_size.is_none()
    }
}

impl GaSettings {
    pub(in crate::optimise) fn validate(&self) -> Result<()> {
        check_range("ga.population", self.population, 2, MOST_PER_ROUND)?;
        if self.opponents == Some(Opponents::RoundRobin)
            && self.population > Some(MOST_IN_A_ROUND_ROBIN)
        {
            refuse!("ga.population: a round robin takes at most {MOST_IN_A_ROUND_ROBIN} members");
        }
        check_range("ga.generations", self.generations, 1, 1_000_000)?;
        check_range("ga.games_per_member", self.games_per_member, 2, 1000)?;
        check_range("ga.cores", self.cores, 1, MOST_PER_ROUND)?;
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
        let (duels, is_ratio) =
            (preset.opponents == Opponents::Mirror, self.scale == Some(Scale::Ratio));
        let keys = [
            ("tournament_size", self.tournament_size.take_if(|_| duels).is_some()),
            ("spread", self.spread.take_if(|_| !preset.finds_spread()).is_some()),
            ("scale", self.scale.take_if(|_| is_ratio && preset.learn).is_some()),
        ];
        keys.into_iter().filter(|(_, given)| *given).map(|(key, _)| key).collect()
    }

    pub(in crate::optimise) fn fill_in(&mut self, preset: &Preset) {
        // The two share the names of their keys.
        let Self { generations, texel_share, .. } = *self;
        *self = Self {
            generations,
            texel_share: texel_share.or(Some(0.0)),
            ..Self::deserialize(json!(preset)).unwrap_or_default()
        };
        self.take_idle(preset);
    }

    /// Whether it spells out a preset, as in a run's `config.toml`.
    pub fn is_filled(&self) -> bool {
        let Self { learn, opponents, seeding, margin, answer, texel_share, .. } = self;
        learn.and(*opponents).and(*seeding).and(*margin).and(*answer).and(*texel_share).is_some()
    }

    pub(in crate::optimise) fn preset(&self, textbook: bool, has_features: bool) -> Preset {
        fn either<T>(condition: bool, yes: T, no: T) -> T {
            if condition { yes } else { no }
        }
        let opponents =
            self.opponents.unwrap_or(either(textbook, Opponents::Sparring, Opponents::Mirror));
        let encoding = self.encoding.unwrap_or(either(textbook, Encoding::Binary, Encoding::Real));
        let selection = self.selection.unwrap_or(Selection::Tournament);
        let mutation_size =
            self.mutation_size.or((textbook || encoding == Encoding::Binary).then_some(0.1));
        let learn = has_features && self.learn.unwrap_or(!textbook);
        let elitism =
            self.elitism.unwrap_or(either(textbook && selection != Selection::None, 2, 0));
        let games = either(textbook && opponents != Opponents::RoundRobin, 16, 2);
        Preset {
            learn,
            population: self.population,
            opponents,
            games_per_member: self.games_per_member.unwrap_or(games).next_multiple_of(2),
            cores: self.cores,
            encoding,
            seeding: self.seeding.unwrap_or(Seeding::Greedy),
            selection,
            tournament_size: self.tournament_size.unwrap_or(either(textbook, 3, 2)),
            elitism: elitism.min(self.population.unwrap_or(MOST_PER_ROUND) / 2),
            crossover: self.crossover.unwrap_or(Crossover::SinglePoint),
            rates: self.rates.unwrap_or(Rates::Fixed),
            crossover_rate: self.crossover_rate.unwrap_or(0.9),
            mutation_rate: self
                .mutation_rate
                .or(mutation_size.is_none().then_some(USUAL_MUTATION_RATE)),
            mutation_size,
            slope: self.slope.unwrap_or(either(textbook, 0.2, 0.0)),
            margin: self.margin.unwrap_or(either(textbook, 0.0, 0.5)),
            answer: self.answer.unwrap_or(either(textbook, Answer::Best, Answer::Mean)),
            spread: self.spread,
            scale: self.scale.filter(|_| !learn).unwrap_or(Scale::Linear),
        }
    }
}
