//! The features of positions, and which weights have any at all.

use super::Kit;
use super::playouts::Playouts;
use super::slopes::{Wanted, slopes, throw};
use crate::base::error::Result;
use crate::base::seed::Seed;
use crate::play::player::outside::{Description, Failure};
use crate::weights::{Parameter, starts, tuned_indices};

/// Positions that are asked about together. Each change of a weight costs a refresh, which they share.
const BATCH: usize = 4096;

/// The search for entries that occur goes on until so many rounds in a row have shown none.
const POSITIONS_A_ROUND: usize = 500;
const FRUITLESS_ROUNDS: usize = 16;

impl Kit {
    /// Each position's score under `values`, and its slopes in those `parameters` that are tuned.
    pub fn features(
        &mut self,
        fens: &[String],
        parameters: &[Parameter],
        values: &[f64],
    ) -> Result<Vec<Description>> {
        let (places, usual) = (self.places(parameters), self.marked_values(parameters, values));
        let (entries, mut described) = (self.entries(parameters, &places), Vec::new());
        for fens in fens.chunks(BATCH) {
            // Other positions get other throws, so that no two weights hide each other for long.
            let mut rng = Seed(0).purpose(&fens[fens.len() / 2]).rng();
            let try_out = |trials: &[_]| self.try_out(fens, &usual, trials);
            for (score, slopes) in slopes(&entries, &usual, fens.len(), &mut rng, try_out)? {
                let features =
                    slopes.into_iter().filter_map(|(at, slope)| Some((places[at]?, slope)));
                described.push(Description { score, features: features.collect() });
            }
        }
        Ok(described)
    }

    /// For each tuned weight, whether any position's score depends on it. That is left open for a
    /// weight that is not marked, and for a declaration that the evaluation does not read at all.
    pub(in crate::play::player::outside) fn occurring(
        &mut self,
        parameters: &[Parameter],
    ) -> Result<Vec<Option<bool>>, Failure> {
        let (places, start) =
            (self.places(parameters), self.marked_values(parameters, &starts(parameters)));
        let (all, mut unseen) = (self.entries(parameters, &places), places.clone());
        let (mut round, mut fruitless) = (0, 0);
        while fruitless < FRUITLESS_ROUNDS && unseen.iter().any(Option::is_some) {
            let seed = Seed(round).purpose("occurring");
            let (fens, mut rng) =
                (Playouts::new(&*self.start, POSITIONS_A_ROUND, seed).fens, seed.rng());
            // Every other round moves all weights, since one at zero may switch off another.
            let mut usual = start.clone();
            for entry in all.iter().filter(|_| round % 2 == 1) {
                throw(entry, &start, &mut rng)
                    .into_iter()
                    .for_each(|(at, value)| usual[at] = value);
            }
            let entries = self.entries(parameters, &unseen);
            let try_out = |trials: &[_]| self.try_out(&fens, &usual, trials);
            let found = slopes(&entries, &usual, fens.len(), &mut rng, try_out)?;
            let seen = Vec::from_iter(found.into_iter().flat_map(|(_, slopes)| slopes));
            seen.iter().for_each(|&(at, _)| unseen[at] = None);
            (round, fruitless) = (round + 1, if seen.is_empty() { fruitless + 1 } else { 0 });
        }

        let tuned = tuned_indices(parameters);
        let mut occurs = vec![None; parameters.iter().filter(|weight| !weight.frozen).count()];
        let is_seen = |at: usize| places[at].is_some() && unseen[at].is_none();
        for mark in self.marks.list.iter().filter(|mark| mark.weights.clone().any(is_seen)) {
            for (at, index) in mark.weights.clone().filter_map(|at| Some((at, tuned[places[at]?]?)))
            {
                // A weight also occurs through its mirror images.
                occurs[index] = occurs[index].max(Some(is_seen(at)));
            }
        }
        Ok(occurs)
    }

    /// For each marked weight, the index of its parameter, if that is tuned or mirrors one that is.
    pub(super) fn places(&self, parameters: &[Parameter]) -> Vec<Option<usize>> {
        let mut places = vec![None; self.marks.weights.len()];
        for (index, (parameter, tuned)) in
            parameters.iter().zip(tuned_indices(parameters)).enumerate()
        {
            if let Some(at) = self.marks.names.find(&parameter.name) {
                places[at] = tuned.map(|_| index);
            }
        }
        places
    }

    /// The entries that have a weight with a place among the parameters.
    pub(super) fn entries<'a>(
        &self,
        parameters: &'a [Parameter],
        places: &[Option<usize>],
    ) -> Vec<Vec<Wanted<'a>>> {
        let wanted = |at: usize| Some((at, &parameters[places[at]?]));
        let entries = self.marks.list.iter().flat_map(|mark| mark.entries());
        let entries = entries.map(|entry| Vec::from_iter(entry.into_iter().filter_map(wanted)));
        entries.filter(|entry| !entry.is_empty()).collect()
    }
}
