//! Placing a group that won or lost all its games against players who are already placed.

use super::groups::Group;
use super::{Bound, Encounter, Placing};

/// The bound is the rating that this loss of points would give: one game drawn, as in Ordo's manual.
const POINTS_CONCEDED: f64 = 0.5;
/// The interval ends where a sweep is this unlikely.
const ONE_TAIL: f64 = 0.025;
/// In logits, far beyond any rating.
const FURTHEST: f64 = 500.0;

/// Moves the `groups` to their bounds beside the group of the player `origin`, which stays.
pub fn place(groups: &[&Group], origin: usize, met: &[&Encounter], placings: &mut [Placing]) {
    let mut is_placed = vec![true; placings.len()];
    groups.iter().flat_map(|group| &group.members).for_each(|&player| is_placed[player] = false);
    let mut opponents = vec![Vec::new(); placings.len()];
    for it in met {
        let ([a, b], games, has_won) = (it.between, it.games() as f64, it.points() > 0.0);
        opponents[a].push((b, games, has_won));
        opponents[b].push((a, games, !has_won));
    }
    let mut waiting = groups.to_vec();
    waiting.sort_by_cached_key(|it| {
        (it.bound_beside(origin) == Bound::Neither, it.distance_from(origin))
    });
    while let Some((index, wins, sweeps)) = waiting.iter().enumerate().find_map(|(index, group)| {
        let bound = group.bound_beside(origin);
        // A ceiling says nothing of those who beat its player, nor a floor of those who lost to it.
        let tells = |other: usize, has_won: bool| {
            let is_in_line = placings[other].bound.is_none_or(|other| other == bound);
            is_placed[other]
                && (bound == Bound::Neither || is_in_line && has_won == (bound == Bound::Lower))
        };
        let all =
            group.members.iter().flat_map(|&own| opponents[own].iter().map(move |&it| (own, it)));
        let mut sweeps =
            Vec::from_iter(all.filter(|&(_, (other, _, has_won))| tells(other, has_won)));
        let wins = sweeps.first()?.1.2;
        sweeps.retain(|&(_, (.., has_won))| has_won == wins);
        Some((index, wins, sweeps))
    }) {
        let (group, sign) = (waiting.remove(index), if wins { 1.0 } else { -1.0 });
        // The shift, in the winner's favour, at which a cost of each game's odds adds up to a total.
        let shift_for = |total: f64, cost: fn(f64) -> f64| {
            let (mut low, mut high) = (-FURTHEST, FURTHEST);
            while high - low > 1e-10 {
                let shift = f64::midpoint(low, high);
                let costs = sweeps.iter().map(|&(own, (other, games, _))| {
                    let lead = shift + sign * (placings[own].logit - placings[other].logit);
                    games * cost(libm::exp(-lead))
                });
                *(if costs.sum::<f64>() > total { &mut low } else { &mut high }) = shift;
            }
            high
        };
        let shift = shift_for(POINTS_CONCEDED, |odds| 1.0 / (1.0 + 1.0 / odds));
        let margin = shift - shift_for(-libm::log(ONE_TAIL), libm::log1p);
        let inherited =
            sweeps.iter().map(|&(_, (other, ..))| placings[other].reach).fold(0.0, f64::max);
        for &player in &group.members {
            let Placing { logit, reach, bound } = &mut placings[player];
            *logit += sign * shift;
            *reach = libm::hypot(*reach, libm::hypot(margin, inherited));
            (*bound, is_placed[player]) = (Some(group.bound_beside(origin)), true);
        }
    }
}
