//! The first lines of a run's page, for a reader who knows nothing of it: who played whom, the win
//! rate, and the weights that made the gain.

use std::path::Path;

use super::language::{Language, elo};
use super::pictures::{shift, tuned};
use crate::base::words::{decimal, shell_word};
use crate::stats::{Estimate, expected_score};
use crate::tuning::config::Config;
use crate::tuning::run::RunData;
use crate::tuning::{Explanation, Finding, Judgement};

const MOST_NAMED: usize = 3;

pub fn lines(data: &RunData, top: &Judgement, lang: Language) -> Vec<String> {
    let Estimate { elo, elo_low, elo_high, .. } = top.estimate;
    let [rate, low, high] =
        [elo, elo_low, elo_high].map(|elo| format!("{:.1}%", 100.0 * expected_score(elo)));
    let mut lines = vec![players(data, lang), lang.win_rate_was(rate, lang.range(low, high))];
    if top.verdict == Finding::Gain {
        lines.extend(match &data.explanation {
            Some(explanation) => causes(explanation, elo, lang),
            None => Vec::from_iter(movers(data, lang)),
        });
    }
    lines
}

fn players(data: &RunData, lang: Language) -> String {
    let config = Config::of_run(&data.folder).ok();
    let program = config.as_ref().and_then(|config| {
        let command = config.engine.as_ref().map(|engine| &engine.command);
        let words = command.or(config.referee.as_ref().map(|referee| &referee.command))?;
        let short = |word: &String| Some(Path::new(word).file_name()?.display().to_string());
        Some(Vec::from_iter(words.iter().filter_map(short)).join(" ")).filter(|it| !it.is_empty())
    });
    let met = lang.tuned_met_start();
    match program.or(config.and_then(|config| config.player)) {
        Some(referee) if data.game == "referee" => lang.refereed_by(met, referee),
        Some(player) => lang.played_by(met, &data.game, player),
        None => met,
    }
}

/// The weights that `explain` showed to matter, and any that alone holds most of the gain.
fn causes(explanation: &Explanation, gain: f64, lang: Language) -> Vec<String> {
    let shown = explanation.rows.iter().filter(|row| row.estimate.elo_low > 0.0);
    let named = Vec::from_iter(shown.clone().take(MOST_NAMED).map(|row| {
        let group = row.group.as_ref().map(|group| lang.weight_group(group, row.weights.len()));
        format!("{} {}", group.unwrap_or(row.weights.join(", ")), elo(row.estimate.elo))
    }));
    let all = match named.is_empty() {
        true => lang.no_cause_shown(),
        false => lang.made_the_gain(lang.list(&named)),
    };
    let main = shown.filter(|row| row.weights.len() == 1 && row.estimate.elo > gain / 2.0);
    match &Vec::from_iter(main.map(|row| row.weights[0].clone()))[..] {
        [] => vec![all],
        [name] => vec![all, lang.one_cause(name, gain)],
        names => vec![all, lang.several_causes(lang.list(names), gain)],
    }
}

/// Without `explain`, all that is known is which weights moved furthest within their ranges.
fn movers(data: &RunData, lang: Language) -> Option<String> {
    let mut moves = Vec::from_iter(tuned(data).into_iter().zip(data.answer()));
    moves.retain(|(weight, value)| weight.start != *value);
    moves.sort_by(|a, b| shift(b.0, b.1).abs().total_cmp(&shift(a.0, a.1).abs()));
    let named = Vec::from_iter(moves.iter().take(MOST_NAMED).map(|(weight, value)| {
        format!("{} {} → {}", weight.name, decimal(weight.start, 9), decimal(*value, 9))
    }));
    (!named.is_empty()).then(|| lang.moved_furthest(lang.list(&named), shell_word(&data.folder)))
}
