//! Ratings and the cross table, as text, as tables and as a picture.

use std::collections::BTreeMap;

use serde::Serialize;

use super::chart::{Chart, Panel, Point, Series};
use super::frame::{Page, TextTable};
use super::language::{Language, elo};
use crate::base::error::Result;
use crate::base::words::{count, decimal};
use crate::event::Results;
use crate::play::player::FaultKind;
use crate::stats::{Bound, Encounter, Rating};

/// A wider cross table fits no screen, and a picture has no more room.
const MOST_SHOWN: usize = 24;

pub struct Ranking {
    /// Best first, each with its number in the results.
    rated: Vec<(usize, Rating)>,
    results: Results,
}

#[derive(Serialize)]
pub struct RatedPlayer<'a> {
    #[serde(flatten)]
    rating: &'a Rating,
    faults: &'a BTreeMap<FaultKind, u64>,
    warnings: &'a [String],
}

/// A rating, with a sign before it if it is only a bound.
fn marked(rating: &Rating) -> String {
    let mark = rating.bound.map_or("", |bound| match bound {
        Bound::Lower => "> ",
        Bound::Upper => "< ",
        Bound::Neither => "? ",
    });
    format!("{mark}{}", elo(rating.elo))
}

impl Ranking {
    pub fn new(results: Results) -> Result<Self> {
        let mut rated = Vec::from_iter(results.ratings()?.into_iter().enumerate());
        // Scores break ties, since after one game the winner's bound equals the loser's rating.
        rated.sort_by_key(|(_, it)| {
            [it.elo, it.points / it.games as f64].map(|n| (-1e6 * n).round() as i64)
        });
        Ok(Self { rated, results })
    }

    pub fn best_first(&self) -> Vec<RatedPlayer<'_>> {
        let faults = |player: &usize| &self.results.faults[*player].counts;
        self.rated
            .iter()
            .map(|(at, rating)| RatedPlayer {
                rating,
                faults: faults(at),
                warnings: self.results.warnings_of(*at),
            })
            .collect()
    }

    /// The ratings, and the points that each player took from each other.
    fn tables(&self, lang: Language) -> Vec<TextTable> {
        let label = |place: usize| format!("{}. {}", place + 1, self.rated[place].1.player);
        let has_faults = self.results.faults.iter().any(|own| own.total() > 0);
        let row = |(place, (player, it)): (usize, &(usize, Rating))| {
            let range = lang.range(elo(it.elo_low), elo(it.elo_high));
            let interval = if it.elo_low == it.elo_high { lang.anchor() } else { range };
            let score = format!("{:.1}%", 100.0 * it.points / it.games as f64);
            let mut row = vec![label(place), marked(it), interval, count(it.games), score];
            row.extend(has_faults.then(|| count(self.results.faults[*player].total())));
            row
        };
        let mut ratings =
            TextTable::new(lang.rating_columns(), self.rated.iter().enumerate().map(row));
        ratings.columns.extend(has_faults.then(|| lang.faults()));

        let shown = Vec::from_iter(self.rated.iter().map(|it| it.0).take(MOST_SHOWN));
        let cell = |own: usize, other: usize| {
            let mut played = self.results.encounters.iter().filter(|it| it.games() > 0);
            let met = played.find(|it| [[own, other], [other, own]].contains(&it.between));
            met.map_or("·".into(), |it| {
                format!("{}/{}", decimal(it.points_of(own), 1), it.games())
            })
        };
        let rows = shown.iter().enumerate().map(|(place, &own)| {
            [label(place)].into_iter().chain(shown.iter().map(|&other| cell(own, other))).collect()
        });
        let mut cross = TextTable::new(vec![lang.points_against()], rows);
        cross.columns.extend((1..=shown.len()).map(|place| place.to_string()));
        vec![ratings, cross]
    }

    fn headline(&self, lang: Language) -> String {
        let best = &self.rated[0].1;
        match self.rated[1..].iter().find(|(_, other)| other.elo_high >= best.elo_low) {
            Some((_, rival)) => lang.no_winner(&best.player, &rival.player),
            None => lang.rated_highest(&best.player, marked(best)),
        }
    }

    fn footnotes(&self, lang: Language) -> Vec<String> {
        let faults = self.rated.iter().filter_map(|(player, it)| {
            let own = Some(&self.results.faults[*player]).filter(|own| own.total() > 0)?;
            Some(lang.own_faults(&it.player, count(own.total()), lang.games(it.games), own))
        });
        let has_bound = self.rated.iter().any(|(_, rating)| rating.bound.is_some());
        faults.chain(has_bound.then(|| lang.sweep())).collect()
    }

    pub fn text(&self) -> String {
        let notes = [self.headline(Language::En)].into_iter().chain(self.footnotes(Language::En));
        let notes = String::from_iter(notes.map(|note| note.replace(char::is_control, " ") + "\n"));
        String::from_iter(self.tables(Language::En).iter().map(|it| it.text() + "\n")) + &notes
    }

    pub(super) fn charts(&self, lang: Language) -> Vec<(&'static str, Chart)> {
        let shown = Vec::from_iter(self.rated.iter().map(|it| &it.1).take(MOST_SHOWN).rev());
        let dot = |(place, it): (usize, &&Rating)| {
            Point::new(it.elo, place as f64).within(it.elo_low, it.elo_high)
        };
        let series = Series::points("", shown.iter().enumerate().map(dot).collect());
        let rows = shown.iter().map(|rating| rating.player.clone()).collect();
        let panel = Panel { rows, ..Panel::wide("Elo", "", vec![series]) };
        vec![("ratings", Chart::new(lang.ratings(), lang.ratings_note(), vec![panel]))]
    }

    pub(super) fn page(&self, lang: Language) -> Page {
        let totals =
            [self.rated.len() as u64, self.results.encounters.iter().map(Encounter::games).sum()];
        Page {
            lang,
            title: lang.ratings(),
            headline: self.headline(lang),
            remarks: [self.footnotes(lang), self.results.warnings.clone()].concat(),
            facts: lang.ranking_facts().into_iter().zip(totals.map(count)).collect(),
            tables: self.tables(lang),
            charts: self.charts(lang),
            ..Page::default()
        }
    }
}
