//! A run's learning curve: its matches, the smoothed curve through them, and the verdict.

use super::Run;
use super::chart::{Chart, Panel, Point, Series, Style};
use super::language::Language;
use crate::stats::{Estimate, Reading, open_ended, smooth_curve};
use crate::tuning::Verdict;
use crate::tuning::run::RunData;
use crate::tuning::run::rows::GenerationRow;

/// The generations that are points of the curve, with what their own match showed.
fn measured(data: &RunData) -> (Vec<&GenerationRow>, Vec<Reading>) {
    let reading = |row: &GenerationRow| {
        Some(Reading { games: row.games, elo: row.elo?, low: row.elo_low?, high: row.elo_high? })
    };
    data.generations.iter().filter_map(|row| Some((row, reading(row)?))).unzip()
}

/// On a surface, the curve is the true Elo, for which no game is played.
fn is_exact(data: &RunData) -> bool {
    data.generations.iter().all(|row| row.curve_games == 0)
}

/// The best estimate of the curve at each of its points.
pub fn estimated(data: &RunData) -> Vec<Reading> {
    let (rows, readings) = measured(data);
    // The verdict is evidence on the last point only if it played those weights at that limit.
    // An SPRT is none, since a test that stops itself overstates the Elo.
    let verdict = data.verdict.as_ref().zip(rows.last()).and_then(|(verdict, row)| {
        let Estimate { elo, elo_low: low, elo_high: high, .. } = verdict.top.estimate;
        let is_alike = verdict.tuning_games == row.games && verdict.top.limit == row.limit;
        let is_evidence = is_alike && share_taken(verdict) == 1.0 && verdict.top.llr.is_none();
        is_evidence.then_some(Reading { games: row.games, elo, low, high })
    });
    if is_exact(data) { readings } else { smooth_curve(&readings, verdict) }
}

/// How much of the change that tuning proposed was put to the verdict.
fn share_taken(verdict: &Verdict) -> f64 {
    verdict.step.as_ref().map_or(1.0, |step| step.share)
}

pub(super) fn chart(runs: &[Run], blank: &Panel, lang: Language) -> Chart {
    let point = |x, elo, low, high| Point::new(x, elo).within(open_ended(low), open_ended(high));
    let (mut series, is_alone) = (Vec::new(), runs.len() == 1);
    for run @ Run { label, data, .. } in runs {
        let (rows, readings) = measured(data);
        let curve = rows.iter().zip(estimated(data));
        let curve = curve.map(|(row, at)| point(run.x(row), at.elo, at.low, at.high));
        let start = rows.first().map(|_| point(0.0, 0.0, 0.0, 0.0));
        let line = Series::new(Style::Estimate, label, start.into_iter().chain(curve).collect());
        if is_alone && !is_exact(data) {
            let samples = rows.iter().zip(readings).map(|(row, at)| Point::new(run.x(row), at.elo));
            let games = data.generations.iter().map(|row| row.curve_games).sum::<u64>();
            let key = lang.single_matches(lang.games(games / rows.len().max(1) as u64));
            series.push(line.explained(lang.smoothed()));
            series.push(Series::new(Style::Samples, label, samples.collect()).explained(key));
        } else {
            series.push(line);
        }
        let played = data.verdict.as_ref().filter(|verdict| verdict.top.games > 0);
        if let Some((verdict @ Verdict { top, .. }, end)) = played.zip(data.generations.last()) {
            let (limit, games) = (lang.limit(&top.limit), lang.games(top.games));
            let key = match share_taken(verdict) {
                _ if !is_alone => lang.verdict(),
                1.0 => lang.verdict_at(limit, games),
                share => lang.verdict_on_step(100.0 * share, limit, games),
            };
            let Estimate { elo, elo_low, elo_high, .. } = top.estimate;
            let mark = point(run.x(end), elo, elo_low, elo_high);
            series.push(Series::new(Style::Verdict, label, vec![mark]).explained(key));
        }
    }
    let is_true = runs.iter().all(|run| is_exact(&run.data));
    let note = if is_true { lang.plain_curve_note() } else { lang.curve_note() };
    Chart::new(lang.learning_curve(), note, vec![blank.with("", series).of_elo()])
}
