//! The page and the picture of a match or a tournament.

use std::path::Path;

use super::chart::{Chart, Panel, Point, Series};
use super::figures::{elo, elo_range};
use super::frame::{Page, Table};
use super::ranking::Ranking;
use crate::base::date::now;
use crate::base::words::{count, counted, shell_word};
use crate::event::{Kind, MOST_PAIRS, Standings};
use crate::stats::{Decision, Pentanomial, open_ended};
use crate::tuning::run::is_locked;

pub fn charts(standings: &Standings) -> Vec<(&'static str, Chart)> {
    match standings.terms.kind {
        Kind::Match => vec![("match", path_chart(standings))],
        _ => Vec::from_iter(Ranking::of(standings).map(|ranking| ("ratings", ranking.chart()))),
    }
}

fn path_chart(standings: &Standings) -> Chart {
    let last = standings.meetings[0].tally.pairs;
    let path = || standings.path.iter().chain([&last]);
    let games = |pairs: &Pentanomial| 2.0 * pairs.pairs() as f64;
    let mut panels = Vec::new();
    if let Some(sprt) = standings.terms.sprt {
        let llr = path().map(|pairs| Point::new(games(pairs), sprt.llr(pairs)));
        let [lower, upper] =
            sprt.bounds().map(|y| vec![Point::new(0.0, y), Point::new(games(&last), y)]);
        let llr = Series::line("LLR", [Point::new(0.0, 0.0)].into_iter().chain(llr).collect());
        let series =
            vec![llr, Series::line("H0 is accepted", lower), Series::line("H1 is accepted", upper)];
        panels.push(Panel {
            baseline: Some(0.0),
            wide: true,
            ..Panel::new("games", "LLR", series)
        });
    }
    // The first intervals are so wide that they would flatten the rest.
    let estimates = path().filter(|pairs| 20 * pairs.pairs() >= last.pairs()).map(|pairs| {
        let estimate = pairs.estimate();
        Point::new(games(pairs), estimate.elo)
            .within(open_ended(estimate.elo_low), open_ended(estimate.elo_high))
    });
    let series = vec![Series::line("Elo", estimates.collect())];
    panels.push(Panel { baseline: Some(0.0), wide: true, ..Panel::new("games", "Elo", series) });
    let note = "The first player's lead as the games came in, with its 95% interval.";
    Chart::new(standings.terms.names.join(" – "), note, panels)
}

pub fn page(standings: &Standings, folder: &Path) -> Page {
    let terms = &standings.terms;
    let mut page = match (terms.kind, Ranking::of(standings)) {
        (Kind::Match, _) => match_page(standings),
        (_, Ok(ranking)) => ranking.page(),
        _ => Page { headline: "Not every player has played yet.".into(), ..Page::default() },
    };
    page.title = format!("{}, {}", terms.noun(), terms.game);
    page.facts.extend([("Game", terms.game.clone()), ("Seed", terms.seed.to_string())]);
    let (played, planned) = (standings.games(), 2 * terms.pairs * standings.meetings.len() as u64);
    if played < planned && !standings.is_decided() {
        let of = if terms.pairs < MOST_PAIRS {
            format!(" of {}", count(planned))
        } else {
            String::new()
        };
        page.headline = format!("Unfinished, after {}{of} games: {}", count(played), page.headline);
    }
    if is_locked(folder) {
        page.tone = "running";
        page.remarks.push(format!(
            "As of {}, play was going on. This page is redrawn every minute until it stops or is killed.",
            now()
        ));
    } else {
        page.remarks.push(format!("To go on or play more: evoply resume {}", shell_word(folder)));
    }
    let players =
        terms.names.iter().zip(&terms.players).map(|(name, text)| vec![name.clone(), text.clone()]);
    page.tables.push(Table::new(["Player", "Set-up"], players.collect()));
    page
}

fn match_page(standings: &Standings) -> Page {
    let (summary, tally, names) =
        (standings.summary(), &standings.meetings[0].tally, &standings.terms.names);
    let (lead, interval) = (
        elo(summary.estimate.elo),
        elo_range((summary.estimate.elo_low, summary.estimate.elo_high)),
    );
    let mut page = Page {
        headline: format!(
            "{} measured {lead} Elo against {} (95% interval {interval}).",
            names[0], names[1]
        ),
        facts: vec![
            ("Games", count(tally.games())),
            ("Won, drawn, lost", format!("+{} ={} −{}", tally.wins, tally.draws, tally.losses)),
            ("Pairs by points", tally.pairs.0.map(|pairs| pairs.to_string()).join(", ")),
        ],
        ..Page::default()
    };
    if let Some((sprt, llr)) = standings.terms.sprt.zip(summary.llr) {
        page.facts.push(("LLR", format!("{llr:.2}")));
        page.remarks.push(match standings.decision {
            Some((decision, games)) => {
                page.tone = if decision == Decision::H1 { "gain" } else { "loss" };
                format!("The SPRT ({sprt}) accepted {decision:?} after {}. A test that stops itself tends to overstate the Elo.", counted(games, "game"))
            }
            None => format!("The SPRT ({sprt}) has not decided."),
        });
    }
    let faults = standings.faults();
    page.remarks.extend(
        (faults.total() > 0)
            .then(|| format!("A fault decided {} ({faults}).", counted(faults.total(), "game"))),
    );
    page.remarks.extend(standings.warnings());
    page
}
