//! Simulated Elo surfaces with known optima.

use rand::RngExt;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::base::error::{Result, check_range};
use crate::base::maths::{random_sign, square};
use crate::base::seed::{Rng, Seed};
use crate::weights::Parameter;

/// A named set of [`SurfaceSettings`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Preset {
    #[default]
    Bowl,
    Small,
    Ridge,
    Skewed,
    SkewedRidge,
    Useless,
    Bound,
    Coarse,
    Peaks,
    Large,
}

/// The `[surface]` table, for `game = "surface"`. docs/method.md explains each key.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SurfaceSettings {
    pub preset: Preset,
    pub weights: Option<usize>,
    pub condition: Option<f64>,
    pub rotated: Option<bool>,
    pub skew: Option<f64>,
    pub useless: Option<f64>,
    pub on_bound: Option<f64>,
    pub steps: Option<u32>,
    pub peaks: Option<usize>,
    pub distance: Option<f64>,
    pub deficit: Option<f64>,
    pub draws: Option<f64>,
    pub seed: Option<u64>,
    pub drift: Option<f64>,
    /// The depth, nodes or milliseconds at which the optimum is the true one.
    pub settled_at: Option<u64>,
}

/// What a preset decides.
struct Design {
    weights: usize,
    condition: f64,
    rotated: bool,
    skew: f64,
    useless: f64,
    on_bound: f64,
    steps: u32,
    peaks: usize,
}

impl Preset {
    fn design(self) -> Design {
        let plain = Design {
            weights: 12,
            condition: 30.0,
            rotated: true,
            skew: 0.0,
            useless: 0.0,
            on_bound: 0.0,
            steps: 1000,
            peaks: 1,
        };
        match self {
            Self::Bowl => Design { rotated: false, ..plain },
            Self::Small => Design { weights: 5, condition: 10.0, skew: 1.5, ..plain },
            Self::Ridge => Design { weights: 40, condition: 100.0, ..plain },
            Self::Skewed => Design { skew: 3.0, ..plain },
            Self::SkewedRidge => Design { weights: 40, condition: 100.0, skew: 3.0, ..plain },
            Self::Useless => Design { weights: 40, useless: 0.75, skew: 1.5, ..plain },
            Self::Bound => Design { on_bound: 0.35, ..plain },
            Self::Coarse => Design { weights: 20, steps: 12, ..plain },
            Self::Peaks => Design { weights: 8, condition: 10.0, peaks: 4, ..plain },
            Self::Large => Design { weights: 200, skew: 1.0, ..plain },
        }
    }
}

impl SurfaceSettings {
    fn design(&self) -> Result<Design> {
        check_range("surface.weights", self.weights, 1, 5000)?;
        check_range("surface.condition", self.condition, 1.0, 1e6)?;
        check_range("surface.skew", self.skew, 0.0, 20.0)?;
        check_range("surface.useless", self.useless, 0.0, 1.0)?;
        check_range("surface.on_bound", self.on_bound, 0.0, 1.0)?;
        check_range("surface.steps", self.steps, 1, 1_000_000)?;
        check_range("surface.peaks", self.peaks, 1, 100)?;
        check_range("surface.distance", self.distance, 0.01, 0.4)?;
        check_range("surface.deficit", self.deficit, 0.0, 2000.0)?;
        check_range("surface.drift", self.drift, 0.0, 1.0)?;
        check_range("surface.settled_at", self.settled_at, 1, u64::MAX)?;
        check_range("surface.draws", self.draws, 0.0, 0.99)?;
        let preset = self.preset.design();
        Ok(Design {
            weights: self.weights.unwrap_or(preset.weights),
            condition: self.condition.unwrap_or(preset.condition),
            rotated: self.rotated.unwrap_or(preset.rotated),
            skew: self.skew.unwrap_or(preset.skew),
            useless: self.useless.unwrap_or(preset.useless),
            on_bound: self.on_bound.unwrap_or(preset.on_bound),
            steps: self.steps.unwrap_or(preset.steps),
            peaks: self.peaks.unwrap_or(preset.peaks),
        })
    }
}

/// A plane rotation of two coordinates.
#[derive(Clone, Debug)]
struct Rotation {
    plane: [usize; 2],
    cos: f64,
    sin: f64,
}

/// A simulated game. Its weights run from 0 to `steps`, and the useless ones come last.
#[derive(Clone, Debug)]
pub struct Surface {
    steps: f64,
    start: Vec<f64>,
    /// Each peak's place, over the useful weights, and its Elo. The optimum is first.
    peaks: Vec<(Vec<f64>, f64)>,
    skews: Vec<f64>,
    rotations: Vec<Rotation>,
    curvatures: Vec<f64>,
    draws: f64,
    /// How far each weight's best value moves each time that the search limit is halved.
    drifts: Vec<f64>,
    settled_at: f64,
}

impl Surface {
    pub fn new(settings: &SurfaceSettings) -> Result<Self> {
        let design = settings.design()?;
        let rng = &mut Seed(settings.seed.unwrap_or(1)).purpose("surface").rng();
        let steps = f64::from(design.steps);
        let share = |count: usize, share: f64| (count as f64 * share).round() as usize;
        let useful = design.weights - share(design.weights, design.useless);
        let (distance, deficit) =
            (settings.distance.unwrap_or(0.25), settings.deficit.unwrap_or(200.0));
        let (mut optimum, start): (Vec<f64>, Vec<f64>) = (0..design.weights)
            .map(|i| place(i < share(useful, design.on_bound), distance, steps, rng))
            .unzip();
        optimum.truncate(useful);

        let rank = |i: usize| i as f64 / (useful.max(2) - 1) as f64;
        let mut curvatures: Vec<f64> =
            (0..useful).map(|i| libm::pow(design.condition, rank(i))).collect();
        curvatures.shuffle(rng);
        let mut surface = Self {
            steps,
            peaks: vec![(optimum, 0.0)],
            skews: (0..useful).map(|_| design.skew * random_sign(rng)).collect(),
            rotations: if design.rotated { rotation(useful, rng) } else { Vec::new() },
            curvatures,
            draws: settings.draws.unwrap_or(0.3),
            drifts: Vec::new(),
            settled_at: settings.settled_at.unwrap_or(1) as f64,
            start,
        };
        let unscaled = -surface.elo(&surface.start);
        surface.curvatures.iter_mut().for_each(|curvature| *curvature *= deficit / unscaled);
        for _ in 1..design.peaks {
            surface.add_lesser_peak(deficit, rng);
        }
        let drift = settings.drift.unwrap_or(0.0) * steps;
        surface.drifts = surface.start.iter().map(|_| drift * random_sign(rng)).collect();
        Ok(surface)
    }

    /// Adds a peak, if one can be found that leaves the start's strength alone.
    fn add_lesser_peak(&mut self, deficit: f64, rng: &mut Rng) {
        for _ in 0..100 {
            let place: Vec<f64> =
                self.skews.iter().map(|_| self.steps * rng.random_range(0.1..0.9)).collect();
            let height = -deficit * rng.random_range(0.1..0.3);
            if height - self.fall(&place, &self.start) < -deficit {
                return self.peaks.push((place, height));
            }
        }
    }

    pub fn parameters(&self) -> Vec<Parameter> {
        let parameter = |(i, &start): (usize, &f64)| {
            let kind = if i < self.skews.len() { "w" } else { "useless" };
            Parameter::new(format!("{kind}{}", i + 1), start, 0.0, self.steps)
        };
        self.start.iter().enumerate().map(parameter).collect()
    }

    #[cfg(test)]
    pub fn optimum(&self) -> &[f64] {
        &self.peaks[0].0
    }

    /// The true strength of these weights: 0 at the optimum, negative elsewhere.
    pub fn elo(&self, weights: &[f64]) -> f64 {
        self.peaks
            .iter()
            .map(|(place, height)| height - self.fall(place, weights))
            .fold(f64::MIN, f64::max)
    }

    /// The Elo lost between a peak and these weights.
    fn fall(&self, peak: &[f64], weights: &[f64]) -> f64 {
        let offset = |((peak, weight), &skew): ((&f64, &f64), &f64)| {
            let offset = (weight - peak) / self.steps;
            if skew == 0.0 { offset } else { libm::expm1(skew * offset) / skew }
        };
        let mut offsets: Vec<f64> = peak.iter().zip(weights).zip(&self.skews).map(offset).collect();
        for &Rotation { plane: [i, j], cos, sin } in &self.rotations {
            (offsets[i], offsets[j]) =
                (cos * offsets[i] - sin * offsets[j], sin * offsets[i] + cos * offsets[j]);
        }
        offsets
            .iter()
            .zip(&self.curvatures)
            .map(|(&offset, curvature)| curvature * square(offset))
            .sum()
    }

    /// Shifts weights by the drift at a limit of this size, so that their true Elo is what games at
    /// that limit would show.
    pub fn as_seen_at(&self, amount: u64, weights: &[f64]) -> Vec<f64> {
        let halvings = libm::log2(self.settled_at / amount as f64).max(0.0);
        weights.iter().zip(&self.drifts).map(|(weight, drift)| weight - halvings * drift).collect()
    }

    /// `a`'s half points in each of two games against `b`.
    pub fn play_pair(&self, a: &[f64], b: &[f64], rng: &mut Rng) -> [u8; 2] {
        let expected = 1.0 / (1.0 + libm::exp10((self.elo(b) - self.elo(a)) / 400.0));
        let weaker = expected.min(1.0 - expected);
        let half_draws = (2.0 * self.draws * expected * (1.0 - expected)).min(weaker);
        let half_points = |luck: f64| {
            u8::from(luck < expected - half_draws) + u8::from(luck < expected + half_draws)
        };
        rng.random::<[f64; 2]>().map(half_points)
    }
}

/// One weight's best and starting values, about `distance` of the range apart.
fn place(on_bound: bool, distance: f64, steps: f64, rng: &mut Rng) -> (f64, f64) {
    let best = if on_bound { f64::from(rng.random::<bool>()) } else { rng.random_range(0.2..0.8) };
    let best = (best * steps).round();
    let away = random_sign(rng) * (distance * rng.random_range(0.2..1.6) * steps).round().max(1.0);
    let start = if (0.0..=steps).contains(&(best + away)) { best + away } else { best - away };
    (best, start.clamp(0.0, steps))
}

/// Layers of random rotations, enough for every coordinate to mix with every other.
fn rotation(size: usize, rng: &mut Rng) -> Vec<Rotation> {
    let mut order: Vec<usize> = (0..size).collect();
    let mut rotations = Vec::new();
    for _ in 0..size.max(1).ilog2() + 3 {
        order.shuffle(rng);
        for &plane in order.as_chunks::<2>().0 {
            let (sin, cos) = libm::sincos(rng.random_range(0.0..std::f64::consts::TAU));
            rotations.push(Rotation { plane, cos, sin });
        }
    }
    rotations
}

#[cfg(test)]
mod tests {
    use super::*;
    use Preset::*;

    #[test]
    fn every_preset_starts_200_elo_below_an_optimum_of_0() {
        for preset in
            [Bowl, Small, Ridge, Skewed, SkewedRidge, Useless, Bound, Coarse, Peaks, Large]
        {
            let surface = Surface::new(&SurfaceSettings { preset, ..Default::default() }).unwrap();
            assert!((surface.elo(&surface.start) + 200.0).abs() < 1e-6, "{preset:?}");
            assert_eq!(surface.elo(&surface.peaks[0].0), 0.0);
            assert_eq!(surface.peaks.len(), preset.design().peaks);
        }
    }

    #[test]
    fn games_follow_the_elo_and_the_draw_rate() {
        let surface = Surface::new(&SurfaceSettings::default()).unwrap();
        let mut rng = Seed(1).rng();
        let mut games = |a: &[f64]| -> Vec<u8> {
            (0..5000).flat_map(|_| surface.play_pair(a, &surface.start, &mut rng)).collect()
        };
        let draws = games(&surface.start).iter().filter(|&&result| result == 1).count();
        assert!((2850..3150).contains(&draws));
        let half_points: u32 = games(&surface.peaks[0].0).into_iter().map(u32::from).sum();
        assert!((f64::from(half_points) / 20_000.0 - 0.76).abs() < 0.015);
    }
}
