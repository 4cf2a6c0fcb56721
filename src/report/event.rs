//! The page and the picture of a match, a tournament or an experiment.

use super::chart::{Chart, Look, Panel, Point, Series};
use super::experiment;
use super::frame::{Page, TextTable};
use super::language::{Language, elo};
use super::ranking::Ranking;
use crate::base::words::count;
use crate::event::{ExperimentResults, Standings};
use crate::stats::{Decision, Model, Pentanomial, Sprt, Summary, open_ended};

/// More points on the path of a match could not be told apart.
const PATH_POINTS: usize = 400;

pub fn charts(standings: Standings, look: &Look) -> Vec<(&'static str, Chart)> {
    let lang = look.lang;
    match ExperimentResults::of(standings) {
        Some(results) => experiment::charts(&results, look),
        None if standings.terms.is_tournament() => {
            Ranking::new(standings.results()).map(|it| it.charts(lang)).unwrap_or_default()
        }
        None => vec![("match", path_chart(standings, lang))],
    }
}

fn path_chart(standings: Standings, lang: Language) -> Chart {
    let (tally, last) = (standings.tally(), standings.tally().pairs);
    let stride = 1 + tally.played() as usize / PATH_POINTS;
    let path = Vec::from_iter(tally.history().step_by(stride).chain([last]));
    let path = || path.iter();
    let games = |pairs: &Pentanomial| 2.0 * pairs.pairs() as f64;
    let panel = |y_label, series| Panel::wide(lang.match_games(), y_label, series).over_zero();
    let mut panels = Vec::from_iter(standings.terms.sprt.map(|sprt| {
        let llr = path().map(|pairs| Point::new(games(pairs), sprt.llr(pairs)));
        let llr = Series::line("LLR", [Point::new(0.0, 0.0)].into_iter().chain(llr).collect());
        let bounds = sprt.bounds().into_iter().zip(["H0", "H1"]).map(|(y, name)| {
            Series::line(
                lang.is_accepted(name),
                vec![Point::new(0.0, y), Point::new(games(&last), y)],
            )
        });
        panel("LLR", [llr].into_iter().chain(bounds).collect())
    }));
    // The first intervals are so wide that they would flatten the rest.
    let estimates = path().filter(|pairs| 20 * pairs.pairs() >= last.pairs()).map(|pairs| {
        let estimate = pairs.estimate();
        Point::new(games(pairs), estimate.elo)
            .within(open_ended(estimate.elo_low), open_ended(estimate.elo_high))
    });
    panels.push(panel("", vec![Series::line("", estimates.collect())]).of_elo());
    Chart::new(standings.terms.names.join(" – "), lang.match_note(), panels)
}

pub fn page(standings: Standings, lang: Language) -> Page {
    let terms = standings.terms;
    let mut page = match ExperimentResults::of(standings) {
        Some(results) => experiment::page(&results, lang),
        None if terms.is_tournament() => {
            let unrated = Page { headline: lang.not_all_played(), ..Page::default() };
            let page = Ranking::new(standings.results()).map_or(unrated, |it| it.page(lang));
            Page { title: lang.tournament_of(&terms.game), ..page }
        }
        None => Page { title: lang.match_of(&terms.game), ..match_page(standings, lang) },
    };
    page.add_facts(lang.event_facts(), [terms.game.clone(), terms.seed.to_string()]);
    let folder = standings.folder.unwrap_or(".".as_ref());
    page.show_status(standings.status(), &|games| lang.games(games), folder, lang);
    // A table of ratings brings its own.
    if !terms.is_tournament() {
        let faults = Some(standings.faults()).filter(|faults| faults.total() > 0);
        page.remarks.extend(faults.map(|it| lang.faults_decided(lang.games(it.total()), it)));
        page.remarks.extend(standings.warnings());
    }
    let players =
        terms.names.iter().zip(&terms.players).map(|(name, text)| vec![name.clone(), text.clone()]);
    page.tables.push(TextTable::new(lang.player_columns(), players));
    Page { lang, charts: charts(standings, &Look::speaking(lang)), ..page }
}

fn match_page(standings: Standings, lang: Language) -> Page {
    let Summary { estimate, llr, .. } = standings.summary();
    let (tally, names) = (standings.tally(), &standings.terms.names);
    let headline =
        lang.match_headline(&names[0], elo(estimate.elo), &names[1], lang.interval(&estimate));
    let mut page = Page { headline, ..Page::default() };
    let results = format!("+{} ={} −{}", tally.wins, tally.draws, tally.losses);
    let pairs = tally.pairs.0.map(|pairs| pairs.to_string()).join(", ");
    page.add_facts(lang.match_facts(), [count(tally.games()), results, pairs]);
    if let Some((Sprt { low, high, model, alpha, beta }, llr)) = standings.terms.sprt.zip(llr) {
        let unit = if model == Model::Normalised { lang.normalised_elo() } else { "Elo".into() };
        let sprt = lang.sprt(low, high, unit, alpha, beta);
        page.facts.push(("LLR".into(), format!("{llr:.2}")));
        page.remarks.push(match standings.decision() {
            Some((decision, games)) => {
                page.tone = if decision == Decision::H1 { "gain" } else { "loss" };
                lang.sprt_accepted(sprt, format!("{decision:?}"), lang.games(games))
            }
            None => lang.sprt_undecided(sprt),
        });
    }
    page
}
