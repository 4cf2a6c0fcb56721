//! A study's statistics: each set-up over its seeds, and its paired difference from the baseline.

use serde::Serialize;

use super::comparison::Comparison;
use crate::base::words::counted;
use crate::stats::{Mean, Sample};
use crate::tuning::study::{Arm, StudyData, Trial, are_same_runs, differences};

/// One measure of every set-up.
#[derive(Serialize)]
pub struct Table<'a> {
    pub measure: &'static str,
    pub caption: String,
    /// How many differences the correction is for.
    pub comparisons: usize,
    pub rows: Vec<Row<'a>>,
    #[serde(skip)]
    pub decimals: usize,
}

#[derive(Serialize)]
pub struct Row<'a> {
    pub name: &'a str,
    #[serde(skip)]
    pub arm: &'a Arm,
    #[serde(flatten)]
    pub figures: Figures,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Figures {
    pub seeds: usize,
    pub mean: f64,
    pub deviation: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub difference: Option<f64>,
    /// Corrected, as the finding and the seeds are.
    pub difference_low: Option<f64>,
    pub difference_high: Option<f64>,
    pub p: Option<f64>,
    pub p_corrected: Option<f64>,
    pub finding: Option<Finding>,
    /// In all, to settle an open difference.
    pub seeds_needed: Option<usize>,
}

impl Figures {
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
        let lead = Sample::of(differences(own, others, value));
        lead.map(|lead| compared(lead, comparisons)).unwrap_or_default()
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

impl<'a> Table<'a> {
    pub fn all(study: &'a StudyData) -> Vec<Self> {
        [Self::elo(study)].into_iter().chain(Self::by_cpu_time(study)).collect()
    }

    /// The one table that is the same on every machine.
    pub fn elo(study: &'a StudyData) -> Self {
        let budgets = Comparison::of(study).budgets();
        Self::of(
            study,
            "elo",
            &format!("Elo over the starting weights after {budgets} games"),
            1,
            &|it| it.elo,
        )
    }

    /// The time spent, and where curves allow, the Elo when the cheapest set-up is done.
    pub fn by_cpu_time(study: &'a StudyData) -> Vec<Self> {
        let spent =
            Self::of(study, "cpu_seconds", "CPU seconds of tuning", 2, &|it| it.cpu_seconds);
        let time = spent.rows.iter().map(|row| row.figures.mean).fold(f64::INFINITY, f64::min);
        let mut trials = study.arms().flat_map(|(_, trials)| trials);
        let is_known = spent.rows.len() > 1 && trials.all(|trial| trial.elo_after(time).is_some());
        let title = format!("Elo on the learning curve after {time:.2} CPU seconds");
        let elo = |trial: &Trial| trial.elo_after(time).unwrap_or_default();
        let level = is_known.then(|| Self::of(study, "elo_at_equal_cpu", &title, 1, &elo));
        [spent].into_iter().chain(level).collect()
    }

    fn of(
        study: &'a StudyData,
        measure: &'static str,
        title: &str,
        decimals: usize,
        value: &dyn Fn(&Trial) -> f64,
    ) -> Self {
        let arms = Vec::from_iter(study.arms());
        let (baseline, its_trials) = arms[study.manifest.baseline()];
        // Set-ups that have yet to finish count too, so that an early look is no more lenient.
        let comparisons = arms.len() - 1;
        let row = |(arm, trials): (&'a Arm, &[Trial])| {
            let own = Sample::of(trials.iter().map(value))?;
            let rest = match arm.name == baseline.name {
                true => Figures { finding: Some(Finding::Baseline), ..Figures::default() },
                false => Figures::of_lead(trials, its_trials, value, comparisons),
            };
            let (low, high) = own.mean_among(1).interval.unzip();
            let Sample { count: seeds, mean, deviation } = own;
            let figures = Figures { seeds, mean, deviation, low, high, ..rest };
            Some(Row { name: &arm.name, arm, figures })
        };
        let mut caption = format!("{title}.");
        if comparisons > 0 {
            caption += &format!(" Differences are from {}, seed by seed", baseline.name);
            if comparisons > 1 {
                let comparisons = counted(comparisons as u64, "comparison");
                caption +=
                    &format!(", with intervals and p corrected for {comparisons} (Bonferroni)");
            }
            caption += ".";
        }
        let rows = arms.into_iter().filter_map(row).collect();
        Self { measure, caption, comparisons, rows, decimals }
    }
}

fn compared(lead: Sample, comparisons: usize) -> Figures {
    // Short matches can give every seed the same difference by chance, which measures no spread.
    let lead = Sample { deviation: lead.deviation.filter(|&deviation| deviation > 1e-9), ..lead };
    let Mean { value, interval } = lead.mean_among(comparisons);
    let finding = match interval {
        Some((low, _)) if low > 0.0 => Finding::Higher,
        Some((_, high)) if high < 0.0 => Finding::Lower,
        _ => Finding::Open,
    };
    let (difference_low, difference_high) = interval.unzip();
    Figures {
        difference: Some(value),
        difference_low,
        difference_high,
        p: lead.p_among(1),
        p_corrected: lead.p_among(comparisons),
        finding: Some(finding),
        seeds_needed: (finding == Finding::Open).then(|| lead.needed_among(comparisons)).flatten(),
        ..Figures::default()
    }
}
