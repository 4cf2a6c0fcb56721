//! The page of a study.

use super::comparison::{Arm, Comparison};
use super::differences::{self, Figures, Finding};
use super::figures::{elo, elo_range};
use super::frame::{Page, Table};
use super::typeset;
use crate::base::date::now;
use crate::base::words::count;
use crate::stats::Mean;
use crate::tuning::study::StudyData;

const TERMS: &str = "Elo is over the starting weights. Intervals are across seeds, and differences \
                     are taken seed by seed.";

pub fn page(comparison: &Comparison, study: Option<&StudyData>) -> Page {
    let ranked = comparison.ranked();
    let (tone, headline) = headline(comparison, study.map_or(0, |it| it.manifest.baseline()));
    let row = |&(arm, mean): &(&Arm, Mean)| {
        let each = Vec::from_iter(arm.trials.iter().map(|trial| elo(trial.elo)));
        vec![arm.label.clone(), with_interval(mean), each.join(", ")]
    };
    let seeds = ranked.iter().map(|(arm, _)| arm.trials.len()).max().unwrap_or(0);
    let mut page = Page {
        title: format!("comparison on {}", comparison.game),
        tone,
        headline,
        remarks: comparison.warnings().into_iter().chain([TERMS.into()]).collect(),
        facts: vec![
            ("Game", comparison.game.clone()),
            ("Games in each run", comparison.budgets()),
            ("Seeds", seeds.to_string()),
        ],
        tables: vec![Table::new(
            ["Set-up", "Mean Elo (95% interval)", "Each seed"],
            ranked.iter().map(row).collect(),
        )],
        command: comparison.command.clone(),
        ..Page::default()
    };
    let Some(study) = study else { return page };
    page.tables.extend(differences::Table::all(study).iter().map(typeset::plain));
    let finished: usize = study.arms().map(|(_, trials)| trials.len()).sum();
    let planned = study.manifest.trials().count();
    if (1..planned).contains(&finished) {
        page.headline =
            format!("Unfinished, after {finished} of {planned} trials: {}", page.headline);
    }
    page.remarks.extend(study.manifest.extending.map(|games| {
        format!(
            "As of {}, an extension to {} games had not finished. These are the results before it.",
            now(),
            count(games)
        )
    }));
    page
}

fn with_interval(mean: Mean) -> String {
    match mean.interval {
        Some(interval) => format!("{} ({})", elo(mean.value), elo_range(interval)),
        None => elo(mean.value),
    }
}

/// The tone and the sentence. It states one of the table's differences, which are all from the
/// baseline, since any other would escape the table's correction.
fn headline(comparison: &Comparison, baseline: usize) -> (&'static str, String) {
    let (best, mean, second) = match comparison.ranked()[..] {
        [] => return ("", "No trial has finished yet.".into()),
        [(only, mean)] => {
            return ("", format!("{} gained {} Elo.", only.label, with_interval(mean)));
        }
        [(best, mean), (second, _), ..] => (best, mean, second),
    };
    let baseline = &comparison.arms[baseline];
    let rival = if std::ptr::eq(best, baseline) { second } else { baseline };
    let comparisons = comparison.arms.len() - 1;
    let lead = Figures::of_lead(&best.trials, &rival.trials, &|trial| trial.elo, comparisons);
    let (best, gain, rival) = (&best.label, elo(mean.value), &rival.label);
    let (tone, finding) = match lead.finding {
        Some(Finding::NoEffect) => {
            return ("", format!("{best} and {rival} played the same runs, with {gain} Elo."));
        }
        Some(Finding::Higher) => ("gain", "is more than"),
        _ => ("", "may be"),
    };
    let lead = match lead.difference.zip(lead.difference_low.zip(lead.difference_high)) {
        Some((lead, interval)) => {
            format!("of {} Elo (95% interval {}) {finding} luck", elo(lead), elo_range(interval))
        }
        None => "cannot be judged without more seeds".into(),
    };
    (tone, format!("{best} did best, with {gain} Elo; its lead over {rival} {lead}."))
}
