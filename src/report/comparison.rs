//! The outcome of `evoply compare`: several set-ups, each tried with several seeds.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::chart::{Chart, Panel, Point, Series};
use crate::base::error::{Error, Result, refuse};
use crate::base::files;
use crate::stats::Mean;
use crate::tuning::trials::{Reading, Trial, mean_curve};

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

impl Comparison {
    pub fn is_in(folder: &Path) -> bool {
        folder.join(FILE).is_file()
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        Self::parse(&files::read_text(&path)?).map_err(|error| error.in_file(&path))
    }

    fn parse(text: &str) -> Result<Self> {
        let damaged =
            |cause: String| Error::input(format!("damaged ({cause}); run the comparison again"));
        let json = files::parse_json(text).map_err(|error| damaged(error.to_string()))?;
        let Some(format) = json["format"].as_u64() else { refuse!("this is not a comparison") };
        files::check_format(format)?;
        serde_json::from_value(json).map_err(|error| damaged(error.to_string()))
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

    fn curve(&self, arm: &Arm, x: fn(Reading) -> f64) -> Series {
        let curve = mean_curve(&arm.trials, self.games).into_iter();
        let points = curve.map(|(at, elo)| point(x(at), elo));
        let origin = Point::new(0.0, 0.0).within(0.0, 0.0);
        Series::line(&arm.label, std::iter::once(origin).chain(points).collect())
    }

    /// CPU times are not stored, so only `evoply compare` can draw this.
    pub fn cpu_chart(&self) -> Chart {
        let lines = self.arms.iter().map(|arm| self.curve(arm, |at| at.cpu_seconds)).collect();
        let panel =
            Panel { baseline: Some(0.0), wide: true, ..Panel::new("CPU seconds", "Elo", lines) };
        let note = "Mean Elo over the starting weights, against the CPU time spent on tuning.";
        Chart::new(format!("Comparison on {}, by CPU time", self.game), note, vec![panel])
    }

    pub(super) fn chart(&self) -> Chart {
        let ranked = self.ranked();
        let curves = ranked.iter().map(|(arm, _)| self.curve(arm, |at| at.games as f64));
        let results =
            ranked.iter().map(|(arm, mean)| Series::points(&arm.label, vec![point(0.0, *mean)]));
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
}

fn point(x: f64, mean: Mean) -> Point {
    Point { x, y: mean.value, interval: mean.interval }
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
        assert_eq!(Vec::from_iter(mean_curve(&a.trials, 100).iter().map(|(at, _)| at.elo)), [20.0]);
    }

    #[test]
    fn damaged_comparisons_are_refused_or_drawn() {
        let read = text_mutations(SAMPLE, 500).filter_map(|text| Comparison::parse(&text).ok());
        let drawn: Vec<_> = read.map(|comparison| comparison.chart().svg().is_ok()).collect();
        assert!(drawn.contains(&true) && !drawn.contains(&false));
    }
}
