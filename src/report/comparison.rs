//! The outcome of `evoply compare`: several set-ups, each tried with several seeds.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::chart::{Chart, Panel, Point, Series};
use crate::base::error::{Error, Result, refuse};
use crate::base::files;

const FILE: &str = "comparison.json";

/// The content of `comparison.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Comparison {
    pub format: u32,
    pub game: String,
    /// Each trial's budget.
    pub games: u64,
    /// The shell command that repeats it.
    pub command: String,
    pub arms: Vec<Arm>,
}

/// An optimiser, or a variant of one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Arm {
    pub label: String,
    pub trials: Vec<Trial>,
}

/// One tuning run, and its gain over the starting weights.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trial {
    pub seed: u64,
    pub elo: f64,
    pub elo_low: f64,
    pub elo_high: f64,
    /// Games played and Elo gained.
    pub curve: Vec<(u64, f64)>,
}

impl Comparison {
    pub fn is_in(folder: &Path) -> bool {
        folder.join(FILE).is_file()
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        Self::parse(&files::read_text(&path)?).map_err(|error| error.in_file(&path))
    }

    fn parse(text: &str) -> Result<Self> {
        let damaged = |cause| Error::input(format!("damaged ({cause}); run the comparison again"));
        let json: serde_json::Value = serde_json::from_str(text).map_err(damaged)?;
        let Some(format) = json["format"].as_u64() else { refuse!("this is not a comparison") };
        files::check_format(format)?;
        serde_json::from_value(json).map_err(damaged)
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let json = serde_json::to_string(self).map_err(Error::failed)?;
        files::write_atomically(&folder.join(FILE), format!("{json}\n").as_bytes())
    }

    /// The arms that have a result, best first.
    pub fn ranked(&self) -> Vec<(&Arm, Mean)> {
        let mut arms: Vec<_> =
            self.arms.iter().filter_map(|arm| Some((arm, arm.mean()?))).collect();
        arms.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
        arms
    }

    pub(super) fn chart(&self) -> Chart {
        let ranked = self.ranked();
        let curves =
            ranked.iter().map(|(arm, _)| Series::line(&arm.label, arm.mean_curve(self.games)));
        let results =
            ranked.iter().map(|(arm, mean)| Series::points(&arm.label, vec![mean.at(0.0)]));
        let panels = vec![
            Panel {
                title: "During tuning".into(),
                baseline: Some(0.0),
                wide: true,
                ..Panel::new("games", "Elo", curves.collect())
            },
            Panel {
                title: "At the end".into(),
                categories: vec![format!("after {} games", self.games)],
                wide: true,
                ..Panel::new("", "Elo", results.collect())
            },
        ];
        let note = "Mean Elo over the starting weights, with its 95% interval across the seeds.";
        Chart::new(format!("Comparison on {}", self.game), note, panels)
    }
}

impl Arm {
    pub fn mean(&self) -> Option<Mean> {
        Mean::of(self.trials.iter().map(|trial| trial.elo))
    }

    /// The lead over `other`, seed by seed, since trials with one seed share their openings.
    pub fn lead_over(&self, other: &Self) -> Option<Mean> {
        let rival = |seed| other.trials.iter().find(|trial| trial.seed == seed);
        Mean::of(self.trials.iter().filter_map(|trial| Some(trial.elo - rival(trial.seed)?.elo)))
    }

    fn mean_curve(&self, budget: u64) -> Vec<Point> {
        const MOST_POINTS: usize = 60;
        let measured = || self.trials.iter().filter(|trial| !trial.curve.is_empty());
        let points = measured().map(|trial| trial.curve.len()).max().unwrap_or(1).min(MOST_POINTS);
        let point = |index: usize| {
            let games = budget as f64 * index as f64 / points as f64;
            Some(Mean::of(measured().map(|trial| trial.elo_after(games)))?.at(games))
        };
        (0..=points).filter_map(point).collect()
    }
}

impl Trial {
    /// Interpolates the curve, which starts from no gain at no games.
    fn elo_after(&self, games: f64) -> f64 {
        let mut before = (0.0, 0.0);
        for &(played, elo) in &self.curve {
            if played as f64 > games {
                return before.1
                    + (elo - before.1) * (games - before.0) / (played as f64 - before.0);
            }
            before = (played as f64, elo);
        }
        before.1
    }
}

/// A mean with Student's 95% interval, which takes two values or more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mean {
    pub value: f64,
    pub interval: Option<(f64, f64)>,
}

impl Mean {
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let values = Vec::from_iter(values);
        let (freedom, count) = (values.len().checked_sub(1)?, values.len() as f64);
        let value = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|each| (each - value) * (each - value)).sum();
        let reach =
            (freedom > 0).then(|| student_95(freedom) * (squares / (count - 1.0) / count).sqrt());
        Some(Self { value, interval: reach.map(|reach| (value - reach, value + reach)) })
    }

    fn at(self, x: f64) -> Point {
        Point { x, y: self.value, interval: self.interval }
    }
}

/// The two-sided 95% quantile of Student's t; past the table, its Cornish-Fisher expansion.
fn student_95(freedom: usize) -> f64 {
    const TABLE: [f64; 8] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306];
    let n = freedom as f64;
    TABLE.get(freedom - 1).copied().unwrap_or(1.959_964 + (2.3723 + (2.8225 + 2.556 / n) / n) / n)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::files::fuzz::text_mutations;

    const SAMPLE: &str = r#"{"format":1,"game":"dots:5x5","games":100,"command":"","arms":[
        {"label":"a","trials":[{"seed":1,"elo":10,"elo_low":0,"elo_high":20,"curve":[[50,8],[100,10]]},
                               {"seed":2,"elo":30,"elo_low":20,"elo_high":40,"curve":[[100,30]]}]},
        {"label":"b","trials":[{"seed":2,"elo":35,"elo_low":0,"elo_high":50,"curve":[]}]},
        {"label":"c","trials":[]}]}"#;

    #[test]
    fn arms_are_ranked_and_compared_seed_by_seed() {
        let comparison = Comparison::parse(SAMPLE).unwrap();
        let [(b, _), (a, mean)] = comparison.ranked()[..] else { panic!("two arms have results") };
        assert_eq!(mean, Mean { value: 20.0, interval: Some((20.0 - 127.06, 20.0 + 127.06)) });
        assert_eq!(b.lead_over(a), Some(Mean { value: 5.0, interval: None }));
        assert_eq!(Vec::from_iter(a.mean_curve(100).iter().map(|p| p.y)), [0.0, 11.5, 20.0]);
    }

    #[test]
    fn students_quantile_matches_published_tables() {
        for (freedom, quantile) in [(9, 2.262), (15, 2.131), (30, 2.042), (120, 1.980)] {
            assert!((student_95(freedom) - quantile).abs() < 1e-3);
        }
    }

    #[test]
    fn damaged_comparisons_are_refused_or_drawn() {
        for text in text_mutations(SAMPLE, 500) {
            assert!(Comparison::parse(&text).map_or(true, |c| c.chart().svg().is_ok()));
        }
    }
}
