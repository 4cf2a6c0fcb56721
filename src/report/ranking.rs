//! Ratings and the cross table, as text, as tables and as a picture.

use std::collections::BTreeMap;

use serde::Serialize;

use super::chart::{Chart, Panel, Point, Series};
use super::frame::{Page, Table};
use crate::base::error::Result;
use crate::base::words::{count, counted, decimal, signed};
use crate::event::{Anchor, Results, Standings};
use crate::play::player::FaultKind;
use crate::stats::{Bound, Encounter, Rating};

/// A wider cross table fits no screen, and a picture has no more room.
const MOST_SHOWN: usize = 24;
const BOUNDED: &str = "A clean sweep gives only a bound: the rating if one of its games had been \
                       drawn. It moves no other rating.";

pub struct Ranking {
    /// Best first, each with its number in the results.
    rated: Vec<(usize, Rating)>,
    results: Results,
}

#[derive(Serialize)]
pub struct Row<'a> {
    #[serde(flatten)]
    rating: &'a Rating,
    faults: &'a BTreeMap<FaultKind, u64>,
}

/// An anchor can put a rating anywhere, so only an infinite one is open.
fn elo(value: f64) -> String {
    match value {
        f64::INFINITY => "+∞".into(),
        f64::NEG_INFINITY => "−∞".into(),
        _ => signed(value, usize::from(value.abs() < 10.0)),
    }
}

fn marked(rating: &Rating) -> String {
    let mark = rating.bound.map_or("", |bound| match bound {
        Bound::Lower => "> ",
        Bound::Upper => "< ",
        Bound::Neither => "? ",
    });
    format!("{mark}{}", elo(rating.elo))
}

impl Ranking {
    pub fn new(results: Results, anchor: Option<&Anchor>) -> Result<Self> {
        let mut rated = Vec::from_iter(results.ratings(anchor)?.into_iter().enumerate());
        // After a single game, a bound equals the rating of the player who set it.
        rated.sort_by_key(|(_, it)| {
            [it.elo, it.points / it.games as f64].map(|n| (-1e6 * n).round() as i64)
        });
        Ok(Self { rated, results })
    }

    pub fn of(standings: &Standings) -> Result<Self> {
        Self::new(standings.results(), standings.terms.anchor.as_ref())
    }

    pub fn best_first(&self) -> Vec<Row<'_>> {
        let faults = |player: usize| &self.results.faults[player].counts;
        self.rated.iter().map(|(player, rating)| Row { rating, faults: faults(*player) }).collect()
    }

    fn tables(&self) -> Vec<Table> {
        let label = |place: usize| format!("{}. {}", place + 1, self.rated[place].1.player);
        let has_faults = self.results.faults.iter().any(|own| own.total() > 0);
        let row = |(place, (player, it)): (usize, &(usize, Rating))| {
            let interval = format!("{} to {}", elo(it.elo_low), elo(it.elo_high));
            let mut row = vec![
                label(place),
                marked(it),
                if it.elo_low == it.elo_high { "anchor".into() } else { interval },
                count(it.games),
                format!("{:.1}%", 100.0 * it.points / it.games as f64),
            ];
            row.extend(has_faults.then(|| count(self.results.faults[*player].total())));
            row
        };
        let columns = ["Player", "Elo", "95% interval", "Games", "Score"];
        let columns = columns.into_iter().chain(has_faults.then_some("Faults"));
        let ratings = Table::new(columns, self.rated.iter().enumerate().map(row).collect());
        let shown = &self.rated[..self.rated.len().min(MOST_SHOWN)];
        let cell = |own: usize, other: usize| {
            let met =
                self.results.encounters.iter().find(|it| {
                    it.games() > 0 && [[own, other], [other, own]].contains(&it.between)
                });
            met.map_or("·".into(), |it| {
                format!("{}/{}", decimal(it.points_of(own), 1), it.games())
            })
        };
        let crossed = |place: usize| {
            [label(place)]
                .into_iter()
                .chain(shown.iter().map(|other| cell(shown[place].0, other.0)))
                .collect()
        };
        let columns = ["Points against".into()]
            .into_iter()
            .chain((1..=shown.len()).map(|place| place.to_string()));
        vec![ratings, Table::new(columns, (0..shown.len()).map(crossed).collect())]
    }

    fn headline(&self) -> String {
        let best = &self.rated[0].1;
        match self.rated[1..].iter().find(|(_, other)| other.elo_high >= best.elo_low) {
            Some((_, rival)) => {
                format!(
                    "No winner is shown: the intervals of {} and {} overlap.",
                    best.player, rival.player
                )
            }
            None => format!("{} is rated highest, at {} Elo.", best.player, marked(best)),
        }
    }

    fn footnotes(&self) -> Vec<String> {
        let faults = self.rated.iter().filter_map(|(player, it)| {
            let own = Some(&self.results.faults[*player]).filter(|own| own.total() > 0)?;
            let (lost, games) = (count(own.total()), counted(it.games, "game"));
            Some(format!(
                "{} lost {lost} of {games} by its own faults ({own}), which its rating includes.",
                it.player
            ))
        });
        let has_bound = self.rated.iter().any(|(_, rating)| rating.bound.is_some());
        faults.chain(has_bound.then(|| BOUNDED.into())).collect()
    }

    pub fn text(&self) -> String {
        let notes = [self.headline()].into_iter().chain(self.footnotes());
        let notes = String::from_iter(notes.map(|note| note.replace(char::is_control, " ") + "\n"));
        Vec::from_iter(self.tables().iter().map(Table::text).chain([notes])).join("\n")
    }

    pub(super) fn chart(&self) -> Chart {
        let shown = Vec::from_iter(self.rated.iter().map(|it| &it.1).take(MOST_SHOWN).rev());
        let dot = |(place, it): (usize, &&Rating)| {
            Point::new(it.elo, place as f64).within(it.elo_low, it.elo_high)
        };
        let series = Series::points("", shown.iter().enumerate().map(dot).collect());
        let rows = shown.iter().map(|rating| rating.player.clone()).collect();
        let panel = Panel { rows, wide: true, ..Panel::new("Elo", "", vec![series]) };
        Chart::new("Ratings", "Maximum-likelihood ratings, with their 95% intervals.", vec![panel])
    }

    pub(super) fn page(&self) -> Page {
        let games = self.results.encounters.iter().map(Encounter::games).sum();
        Page {
            title: "ratings".into(),
            headline: self.headline(),
            remarks: [self.footnotes(), self.results.warnings.clone()].concat(),
            facts: vec![("Players", count(self.rated.len() as u64)), ("Games", count(games))],
            tables: self.tables(),
            ..Page::default()
        }
    }
}
