//! The page of a study.

use super::comparison::{Arm, Comparison};
use super::differences::{Finding, Measure, Statistics};
use super::frame::{Page, TextTable};
use super::language::{Language, elo};
use super::typeset;
use crate::base::date::now;
use crate::stats::Mean;
use crate::tuning::study::StudyData;

pub fn page(comparison: &Comparison, study: Option<&StudyData>, lang: Language) -> Page {
    let (ranked, game) = (comparison.ranked(), &comparison.game);
    let (tone, headline) = headline(comparison, study.map_or(0, |it| it.manifest.baseline()), lang);
    let row = |&(arm, mean): &(&Arm, Mean)| {
        let each = Vec::from_iter(arm.trials.iter().map(|trial| elo(trial.elo)));
        vec![arm.label.clone(), with_interval(mean, lang), each.join(", ")]
    };
    let mut page = Page {
        lang,
        title: lang.comparison_on(game),
        tone,
        headline,
        remarks: [comparison.warnings(lang), vec![lang.study_terms()]].concat(),
        tables: vec![TextTable::new(lang.seed_columns(), ranked.iter().map(row))],
        command: comparison.command.clone(),
        ..Page::default()
    };
    let seeds = ranked.iter().map(|(arm, _)| arm.trials.len()).max().unwrap_or(0);
    page.add_facts(lang.study_facts(), [game.clone(), comparison.budgets(), seeds.to_string()]);
    let Some(study) = study else { return page };
    page.tables.extend(Measure::all(study, lang).iter().map(typeset::table));
    page.show_status(
        study.status,
        &|trials| lang.counted(trials, ["trial", "次试验"]),
        &study.folder,
        lang,
    );
    let extension = study.manifest.extending;
    page.remarks.extend(extension.map(|games| lang.extension_unfinished(now(), lang.games(games))));
    page
}

fn with_interval(Mean { value, interval }: Mean, lang: Language) -> String {
    interval.map_or(elo(value), |ends| format!("{} ({})", elo(value), lang.elo_range(ends)))
}

/// The tone and the sentence. It states one of the table's differences, which are all from the
/// baseline, since any other would escape the table's correction.
fn headline(comparison: &Comparison, baseline: usize, lang: Language) -> (&'static str, String) {
    let (best, mean, second) = match comparison.ranked()[..] {
        [] => return ("", lang.no_trial()),
        [(only, mean)] => return ("", lang.gained(&only.label, with_interval(mean, lang))),
        [(best, mean), (second, _), ..] => (best, mean, second),
    };
    let baseline = &comparison.arms[baseline];
    let rival = if std::ptr::eq(best, baseline) { second } else { baseline };
    let comparisons = comparison.arms.len() - 1;
    let lead = Statistics::of_lead(&best.trials, &rival.trials, &|trial| trial.elo, comparisons);
    let (best, gain, rival) = (&best.label, elo(mean.value), &rival.label);
    let interval = lead.difference_low.zip(lead.difference_high).map(|ends| lang.elo_range(ends));
    match (lead.finding, lead.difference.map(elo).zip(interval)) {
        (Some(Finding::NoEffect), _) => ("", lang.same_runs(best, rival, gain)),
        (Some(Finding::Higher), Some((lead, interval))) => {
            ("gain", lang.clear_lead(best, gain, rival, lead, interval))
        }
        (_, Some((lead, interval))) => ("", lang.open_lead(best, gain, rival, lead, interval)),
        (_, None) => ("", lang.untested_lead(best, gain, rival)),
    }
}
