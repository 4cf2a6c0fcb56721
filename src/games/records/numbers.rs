//! What the numbers after a list's positions mean. One line cannot show that: `1` is a win among
//! points, a draw among the labels 0, 1 and 2, and nothing among scores.

use std::collections::BTreeMap;

/// A number's cell, and how many numbers stand before it in that cell.
pub type Place = (usize, usize);

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Meaning {
    /// The first player's points, from 0 to 1.
    #[default]
    Points,
    /// 0, 1 or 2 for the side to move.
    MoversHalfPoints,
    /// Results, on a scale or for a side that the list does not show.
    Doubtful,
    /// Anything else, such as evaluations.
    NoResult,
}

/// What is known of a list's columns.
#[derive(Default)]
pub struct Columns {
    /// The columns' names from the header, as folded keys.
    pub names: Vec<String>,
    pub meanings: BTreeMap<Place, Meaning>,
}

impl Columns {
    /// Judges each place by all the numbers that the list's first lines have there.
    pub fn judge(&mut self, numbers: impl Iterator<Item = (Place, f64)>) {
        let mut places = BTreeMap::<_, Vec<_>>::new();
        numbers.for_each(|(place, number)| places.entry(place).or_default().push(number));
        let are_among = |values: &[f64], set: &[f64]| values.iter().all(|it| set.contains(it));
        let are_results = |values: &Vec<f64>| are_among(values, &[0.0, 0.5, 1.0]);
        // c-chess-cli writes its samples as `FEN,score,result`, without a header.
        let are_samples = self.names.is_empty()
            && places.keys().eq(&[(1, 0), (2, 0)])
            && places[&(1, 0)].iter().all(|score| score.fract() == 0.0)
            && are_among(&places[&(2, 0)], &[0.0, 1.0, 2.0]);
        let has_results = places.values().any(are_results);
        let meaning = |place: Place, values: &Vec<f64>| match are_samples {
            true if place == (1, 0) => Meaning::NoResult,
            true if values.contains(&2.0) => Meaning::MoversHalfPoints,
            true => Meaning::Doubtful,
            _ if are_results(values) => Meaning::Points,
            _ if are_among(values, &[-1.0, 0.0, 1.0, 2.0]) => Meaning::Doubtful,
            _ if !has_results && values.iter().all(|it| (0.0..=1.0).contains(it)) => {
                Meaning::Points
            }
            _ => Meaning::NoResult,
        };
        self.meanings = places.iter().map(|(&place, all)| (place, meaning(place, all))).collect();
    }
}
