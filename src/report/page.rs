//! `report.html`: the verdict in a sentence, the key figures, and the frame for the rest.

use clap::ValueEnum;

use super::Run;
use super::figures::{elo, elo_range};
use super::frame::{Page, Table};
use super::pictures::tuned;
use super::section::Section;
use crate::base::date::now;
use crate::base::error::Result;
use crate::base::words::{count, counted, duration, shell_word};
use crate::tuning::run::{Rebuild, RunData, with_timings};
use crate::tuning::{Finding, Judgement};

pub(super) fn of_runs(runs: &[Run]) -> Result<Page> {
    let page = match runs {
        [run] => one_run(&run.data),
        _ => several_runs(runs),
    };
    let sections = runs.iter().map(Section::new).collect::<Result<_>>()?;
    Ok(Page { sections, ..page })
}

fn optimiser(data: &RunData) -> String {
    data.optimiser.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
}

fn games_played(data: &RunData) -> u64 {
    data.generations.last().map_or(0, |row| row.games)
}

fn interval(judgement: &Judgement) -> String {
    elo_range((judgement.estimate.elo_low, judgement.estimate.elo_high))
}

/// As in `+52 Elo at depth 3 (95% interval +31 to +73, 2,000 games)`.
fn evidence(judgement: &Judgement) -> String {
    let (lead, games) = (elo(judgement.estimate.elo), counted(judgement.games, "game"));
    format!("{lead} Elo at {} (95% interval {}, {games})", judgement.limit, interval(judgement))
}

fn one_run(data: &RunData) -> Page {
    let mut page = Page { title: data.game.clone(), facts: facts(data), ..Page::default() };
    page.remarks.extend(data.rebuilds.iter().map(|Rebuild { what, after_games }| {
        let games = counted(*after_games, "game");
        format!("After {games} of tuning, {what} changed, and the run went on with --rebuilt.")
    }));
    let Some(verdict) = &data.verdict else { return unfinished(data, page) };
    let verdict = with_timings(&data.folder, verdict);
    if verdict.keeps_start() {
        let limit = &verdict.top.limit;
        page.headline = format!("No gain shown at {limit}: the result is the starting weights.");
        page.remarks.extend(verdict.remarks());
        return page;
    }
    let (tone, finding) = match verdict.top.verdict {
        Finding::Gain => ("gain", "Gain: the tuned weights beat the starting weights by"),
        Finding::NoGainShown => {
            ("", "No gain shown: against the starting weights, the tuned ones measured")
        }
        Finding::Loss => {
            ("loss", "Loss: the tuned weights are weaker than the starting weights, at")
        }
    };
    (page.tone, page.headline) = (tone, format!("{finding} {}.", evidence(&verdict.top)));
    page.remarks.extend(verdict.top.llr.map(|llr| match &verdict.top.sprt {
        Some(accepted) => format!("The SPRT accepted {accepted}, with an LLR of {llr:.2}."),
        None => format!("The SPRT did not decide; its LLR is {llr:.2}."),
    }));
    let deeper = &verdict.deeper;
    page.remarks.push(format!("One step deeper: {}, {}.", deeper.verdict, evidence(deeper)));
    page.remarks.extend(verdict.equal_time.map(|it| {
        let (lead, interval) = (elo(it.elo), elo_range((it.elo_low, it.elo_high)));
        let (ms, games) = (it.ms, counted(it.games, "game"));
        format!("At equal time: {lead} Elo at {ms} ms (95% interval {interval}, {games}).")
    }));
    page.remarks.extend(verdict.remarks());
    let fresh = if data.game == "referee" { "seeds" } else { "openings" };
    page.remarks.extend(match verdict.elo_left {
        Some(left) => {
            Some(format!("The games were simulated; the optimum is {left:.1} Elo further."))
        }
        None => (verdict.unseen == Some(true))
            .then(|| format!("Both matches used {fresh} that tuning never saw.")),
    });
    page.remarks.extend(verdict.cautions());
    page.remarks.extend(data.explanation.as_ref().and_then(|it| it.main_cause(&verdict.top)));
    if verdict.faults > 0 {
        let faults = counted(verdict.faults, "game");
        page.remarks.push(format!("A fault decided {faults}; see the list below."));
    }
    page
}

fn unfinished(data: &RunData, mut page: Page) -> Page {
    let progress = format!("{} of {}", count(games_played(data)), counted(data.games, "game"));
    page.tone = if data.running { "running" } else { "" };
    page.headline = match (data.running, games_played(data) + 1 >= data.games) {
        (true, false) => {
            format!("No verdict yet: as of {}, the run is going, and has played {progress}.", now())
        }
        (true, true) => format!("No verdict yet: as of {}, the verdict is being played.", now()),
        (false, _) => format!("No verdict yet: the run stopped after {progress}."),
    };
    let mut curve = data.generations.iter().rev();
    page.remarks.extend(curve.find_map(|row| {
        let (lead, interval) = (elo(row.elo?), elo_range((row.elo_low?, row.elo_high?)));
        let games = counted(row.games, "game");
        Some(format!(
            "After {games} the learning curve stood at {lead} Elo (95% interval {interval})."
        ))
    }));
    page.remarks.extend(data.earlier_verdict.as_ref().map(|verdict| {
        let (games, top) = (counted(verdict.tuning_games, "game"), &verdict.top);
        format!(
            "weights.json and verdict.json still hold the result after {games}: {}, {}.",
            top.verdict,
            evidence(top)
        )
    }));
    let folder = shell_word(&data.folder);
    page.remarks.push(match data.running {
        true => {
            format!("A run redraws this page every few minutes, unless it has been killed. To be sure: evoply report {folder}")
        }
        false => format!("To go on: evoply resume {folder}"),
    });
    page
}

fn facts(data: &RunData) -> Vec<(&'static str, String)> {
    let (tuned, all) = (tuned(data).len() as u64, data.parameters.len() as u64);
    let curve_games: u64 = data.generations.iter().map(|row| row.curve_games).sum();
    let verdict_games = data.verdict.as_ref().map_or(0, |verdict| {
        verdict.verdict_games + verdict.step.as_ref().map_or(0, |step| step.games)
    });
    let seconds = data.timings.iter().fold(0.0, |sum, row| sum + row.seconds);
    vec![
        ("Game", data.game.clone()),
        ("Optimiser", optimiser(data)),
        ("Seed", data.seed.to_string()),
        ("Weights tuned", format!("{} of {}", count(tuned), count(all))),
        ("Generations", count(data.generations.len() as u64)),
        ("Tuning games", count(games_played(data))),
        ("Measuring games", count(curve_games + verdict_games)),
        ("Tuning time", duration(seconds)),
    ]
}

fn several_runs(runs: &[Run]) -> Page {
    let mut judged: Vec<(&Run, &Judgement)> =
        runs.iter().filter_map(|run| Some((run, &run.data.verdict.as_ref()?.top))).collect();
    judged.sort_by(|a, b| b.1.estimate.elo.total_cmp(&a.1.estimate.elo));
    let gains = judged.iter().filter(|(_, top)| top.verdict == Finding::Gain).count();
    let headline = match judged.first() {
        None => format!("None of the {} runs has a verdict yet.", runs.len()),
        Some((run, top)) => format!(
            "{gains} of {}{} showed a gain; {} measured highest, at {}.",
            counted(judged.len() as u64, "run"),
            if judged.len() < runs.len() { " with a verdict" } else { "" },
            run.label,
            evidence(top)
        ),
    };
    let mut remarks = Vec::new();
    if judged.len() < runs.len() {
        let rest = counted((runs.len() - judged.len()) as u64, "run");
        remarks.push(format!("As of {}, {rest} had no verdict. This page is not redrawn.", now()));
    }
    if let [(_, best), (second, next), ..] = judged[..]
        && best.estimate.elo_low <= next.estimate.elo_high
    {
        remarks.push(format!(
            "Its interval overlaps that of {}, so the order may be luck.",
            second.label
        ));
    }
    let yardstick =
        |run: &Run| (run.data.game.clone(), crate::weights::starts(&run.data.parameters));
    if runs.iter().any(|run| yardstick(run) != yardstick(&runs[0]))
        || judged.iter().any(|(_, top)| top.limit != judged[0].1.limit)
    {
        let caution = "The runs differ in game, starting weights or top of the ladder, so each \
                       one's Elo is measured against its own yardstick.";
        remarks.push(caution.into());
    }
    let row = |Run { label, data, .. }: &Run| {
        let outcome = match data.verdict.as_ref().map(|verdict| &verdict.top) {
            Some(top) => {
                [top.verdict.to_string(), elo(top.estimate.elo), interval(top), top.limit.clone()]
            }
            None => {
                [if data.running { "was running" } else { "stopped" }, "", "", ""].map(String::from)
            }
        };
        let terms = [label.clone(), data.game.clone(), optimiser(data), data.seed.to_string()];
        terms.into_iter().chain([count(games_played(data))]).chain(outcome).collect()
    };
    Page {
        title: format!("{} runs", runs.len()),
        headline,
        remarks,
        tables: vec![Table::new(
            "Run,Game,Optimiser,Seed,Games,Verdict,Elo,95% interval,At".split(','),
            runs.iter().map(row).collect(),
        )],
        ..Page::default()
    }
}
