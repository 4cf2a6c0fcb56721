//! A study's statistics: each set-up over its seeds, and its paired difference from the baseline.

use serde::Serialize;

use super::comparison::Comparison;
use super::language::Language;
use crate::stats::{Mean, Sample};
use crate::tuning::study::{Arm, StudyData, Trial, are_same_runs, differences};

/// One quantity, such as the Elo at the end, for every set-up.
#[derive(Serialize)]
pub struct Measure<'a> {
    pub measure: &'static str,
    pub caption: String,
    /// How many differences the intervals and p-values are corrected for.
    pub comparisons: usize,
    pub rows: Vec<MeasuredSetUp<'a>>,
    #[serde(skip)]
    pub lang: Language,
}

#[derive(Serialize)]
pub struct MeasuredSetUp<'a> {
    pub name: &'a str,
    #[serde(skip)]
    pub arm: &'a Arm,
    #[serde(flatten)]
    pub statistics: Statistics,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Statistics {
    pub seeds: usize,
    pub mean: f64,
    pub deviation: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub difference: Option<f64>,
    /// This interval, the finding and `seeds_needed` allow for the number of comparisons.
    pub difference_low: Option<f64>,
    pub difference_high: Option<f64>,
    pub p: Option<f64>,
    pub p_corrected: Option<f64>,
    pub finding: Option<Finding>,
    /// How many seeds in all would settle an open difference.
    pub seeds_needed: Option<usize>,
}

impl Statistics {
    pub const COLUMNS: &str = "seeds,mean,deviation,low,high,difference,difference_low,difference_high,p,p_corrected,finding,seeds_needed";

    /// Every statement about two set-ups' difference comes from here, so that all agree.
    pub fn of_lead(
        own: &[Trial],
        others: &[Trial],
        value: &dyn Fn(&Trial) -> f64,
        comparisons: usize,
    ) -> Self {
        if are_same_runs(own, others) {
            return Self { finding: Some(Finding::NoEffect), ..Self::default() };
        }
        let Some(mut lead) = Sample::of(differences(own, others, value)) else {
            return Self::default();
        };
        // Short matches can give every seed the same difference by chance, which shows no spread.
        lead.deviation = lead.deviation.filter(|&deviation| deviation > 1e-9);
        let Mean { value, interval } = lead.mean_among(comparisons);
        let (finding, seeds_needed) = match interval {
            Some((low, _)) if low > 0.0 => (Finding::Higher, None),
            Some((_, high)) if high < 0.0 => (Finding::Lower, None),
            _ => (Finding::Open, lead.needed_among(comparisons)),
        };
        Self {
            difference: Some(value),
            difference_low: interval.map(|ends| ends.0),
            difference_high: interval.map(|ends| ends.1),
            p: lead.p_among(1),
            p_corrected: lead.p_among(comparisons),
            finding: Some(finding),
            seeds_needed,
            ..Self::default()
        }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    Baseline,
    Higher,
    Lower,
    /// The runs were the baseline's own, so nothing was compared.
    NoEffect,
    Open,
}

impl<'a> Measure<'a> {
    /// First the Elo, which alone is the same on every machine. Then the CPU time, and where the
    /// curves allow, the Elo at the time when the cheapest set-up is done.
    pub fn all(study: &'a StudyData, lang: Language) -> Vec<Self> {
        let title = lang.elo_after_games(Comparison::of(study).budgets());
        let elo = Self::of(study, "elo", title, lang, &|it| it.elo);
        if !study.knows_cpu_time() {
            return vec![elo];
        }
        let spent = Self::of(study, "cpu_seconds", lang.cpu_spent(), lang, &|it| it.cpu_seconds);
        let time = spent.rows.iter().map(|row| row.statistics.mean).fold(f64::INFINITY, f64::min);
        let mut trials = study.arms().flat_map(|(_, trials)| trials);
        let is_known = spent.rows.len() > 1 && trials.all(|trial| trial.elo_after(time).is_some());
        let at_equal_time = is_known.then(|| {
            let elo = |trial: &Trial| trial.elo_after(time).unwrap_or_default();
            Self::of(study, "elo_at_equal_cpu", lang.elo_after_seconds(time), lang, &elo)
        });
        [elo, spent].into_iter().chain(at_equal_time).collect()
    }

    fn of(
        study: &'a StudyData,
        measure: &'static str,
        title: String,
        lang: Language,
        value: &dyn Fn(&Trial) -> f64,
    ) -> Self {
        let arms = Vec::from_iter(study.arms());
        let (baseline, its_trials) = arms[study.manifest.baseline()];
        // Set-ups that have yet to finish count too, so that an early look is no more lenient.
        let comparisons = arms.len() - 1;
        let row = |(arm, trials): (&'a Arm, &[Trial])| {
            let own @ Sample { count: seeds, mean, deviation } =
                Sample::of(trials.iter().map(value))?;
            let lead = match arm.name == baseline.name {
                true => Statistics { finding: Some(Finding::Baseline), ..Statistics::default() },
                false => Statistics::of_lead(trials, its_trials, value, comparisons),
            };
            let (low, high) = own.mean_among(1).interval.unzip();
            let statistics = Statistics { seeds, mean, deviation, low, high, ..lead };
            Some(MeasuredSetUp { name: &arm.name, arm, statistics })
        };
        let caption = match comparisons {
            0 => title,
            1 => lang.paired(title, &baseline.name),
            _ => lang.corrected(title, &baseline.name, comparisons),
        };
        Self {
            measure,
            caption,
            comparisons,
            rows: arms.into_iter().filter_map(row).collect(),
            lang,
        }
    }
}
