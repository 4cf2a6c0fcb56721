//! Ratings and the cross table, as text, as tables and as a picture.

use super::chart::{Chart, Panel, Point, Series};
use super::figures::{elo, elo_range};
use super::frame::{Page, Table};
use crate::base::words::{count, decimal};
use crate::stats::{Encounter, Rating};

/// A wider cross table fits no screen, and a picture has no more room.
const MOST_SHOWN: usize = 24;
const PADDED: &str = "* A clean sweep allows no finite rating, so one draw was added to it.";

pub struct Ranking {
    /// Best first, each with its number in the encounters.
    rated: Vec<(usize, Rating)>,
    encounters: Vec<Encounter>,
}

impl Ranking {
    pub fn new(ratings: Vec<Rating>, encounters: Vec<Encounter>) -> Self {
        let mut rated = Vec::from_iter(ratings.into_iter().enumerate());
        rated.sort_by(|a, b| b.1.elo.total_cmp(&a.1.elo));
        Self { rated, encounters }
    }

    pub fn best_first(&self) -> Vec<&Rating> {
        self.rated.iter().map(|(_, rating)| rating).collect()
    }

    fn tables(&self) -> Vec<Table> {
        let label = |place: usize| format!("{}. {}", place + 1, self.rated[place].1.player);
        let row = |(place, it): (usize, &Rating)| {
            let is_anchor = it.elo_low == it.elo_high;
            vec![
                label(place),
                elo(it.elo) + if it.is_padded { "*" } else { "" },
                if is_anchor { "anchor".into() } else { elo_range((it.elo_low, it.elo_high)) },
                count(it.games),
                format!("{:.1}%", 100.0 * it.points / it.games as f64),
            ]
        };
        let rows = self.best_first().into_iter().enumerate().map(row).collect();
        let ratings = Table::new(["Player", "Elo", "95% interval", "Games", "Score"], rows);
        let shown = &self.rated[..self.rated.len().min(MOST_SHOWN)];
        let cell = |own: usize, other: usize| {
            let met = self
                .encounters
                .iter()
                .find(|it| it.games() > 0 && [[own, other], [other, own]].contains(&it.between));
            met.map_or("·".into(), |it| {
                let points = if it.between[0] == own {
                    it.points()
                } else {
                    it.games() as f64 - it.points()
                };
                format!("{}/{}", decimal(points, 1), it.games())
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

    fn footnote(&self) -> Option<String> {
        self.rated.iter().any(|(_, rating)| rating.is_padded).then(|| PADDED.into())
    }

    pub fn text(&self) -> String {
        Vec::from_iter(
            self.tables().iter().map(Table::text).chain(self.footnote().map(|note| note + "\n")),
        )
        .join("\n")
    }

    pub(super) fn chart(&self) -> Chart {
        let shown = Vec::from_iter(self.best_first().into_iter().take(MOST_SHOWN).rev());
        let dot = |(place, it): (usize, &&Rating)| {
            Point::new(it.elo, place as f64).within(it.elo_low, it.elo_high)
        };
        let series = Series::points("", shown.iter().enumerate().map(dot).collect());
        let rows = shown.iter().map(|rating| rating.player.clone()).collect();
        let panel = Panel { rows, wide: true, ..Panel::new("Elo", "", vec![series]) };
        Chart::new("Ratings", "Maximum-likelihood ratings, with their 95% intervals.", vec![panel])
    }

    pub(super) fn page(&self) -> Page {
        let (best, games) = (&self.rated[0].1, self.encounters.iter().map(Encounter::games).sum());
        Page {
            title: "ratings".into(),
            headline: format!("{} is rated highest, at {} Elo.", best.player, elo(best.elo)),
            remarks: Vec::from_iter(self.footnote()),
            facts: vec![("Players", count(self.rated.len() as u64)), ("Games", count(games))],
            tables: self.tables(),
            ..Page::default()
        }
    }
}
