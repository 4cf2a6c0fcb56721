//! Maximum-likelihood ratings in the Bradley-Terry model, where a draw is half a win.
//!
//! The intervals come from the spread of whole pairs around the fit, so they assume nothing of
//! draws, colours or openings.

mod fit;
mod groups;
mod sweeps;

use nalgebra::DVector;
use serde::Serialize;

use self::groups::Group;
use super::{Pentanomial, Z_95};
use crate::base::error::{Result, refuse};

const ELO_A_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

/// All results of one player against another.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Encounter {
    pub between: [usize; 2],
    pub pairs: Pentanomial,
    /// The games without a partner that gave the first player 0, 1 and 2 half points.
    pub singles: [u64; 3],
}

impl Encounter {
    /// Each kind of independent result: its games, the first player's points, and how often it came.
    fn groups(&self) -> impl Iterator<Item = [f64; 3]> {
        let of = |games: f64, counts: Vec<u64>| {
            (0..).zip(counts).map(move |(half_points, count)| {
                [games, f64::from(half_points) / 2.0, count as f64]
            })
        };
        of(2.0, self.pairs.0.into()).chain(of(1.0, self.singles.into()))
    }

    pub fn games(&self) -> u64 {
        2 * self.pairs.pairs() + self.singles.iter().sum::<u64>()
    }

    /// The points of the first of the two players.
    pub fn points(&self) -> f64 {
        let margins = 2.0 * self.pairs.1.unwrap_or_default().sum;
        self.groups().map(|[_, points, count]| points * count).sum::<f64>() + margins
    }

    pub fn points_of(&self, player: usize) -> f64 {
        if self.between[0] == player { self.points() } else { self.games() as f64 - self.points() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Rating {
    pub player: String,
    pub elo: f64,
    /// Either end is infinite where the games set no limit.
    pub elo_low: f64,
    pub elo_high: f64,
    pub games: u64,
    pub points: f64,
    pub bound: Option<Bound>,
}

/// How to read the rating of a player whom only clean sweeps link with the anchors, or with the
/// largest group.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Bound {
    Lower,
    Upper,
    /// The sweeps lead up and then down, or down and then up.
    Neither,
}

/// A rating in logits, and how far its interval reaches.
#[derive(Clone, Copy, Default)]
struct Placing {
    logit: f64,
    reach: f64,
    bound: Option<Bound>,
}

/// Each player's rating, in order. The `anchors` have the Elo given with them; without any, the
/// mean of the ratings that are not bounds is 0.
pub fn ratings(
    names: &[String],
    encounters: &[Encounter],
    anchors: &[(usize, f64)],
) -> Result<Vec<Rating>> {
    let (players, met) =
        (names.len(), Vec::from_iter(encounters.iter().filter(|it| it.games() > 0)));
    let mut pinned = Vec::from_iter(anchors.iter().map(|anchor| anchor.0));
    let groups = match groups::groups(players, &met, &pinned) {
        Ok(groups) => groups,
        Err(apart) => refuse!(
            "no chain of games links {} with {}, so they cannot be rated together; anchor one \
             player of each pool",
            names[0],
            names[apart]
        ),
    };
    let (mut games, mut points, mut homes) =
        (vec![0; players], vec![0.0; players], vec![0; players]);
    for (it, player) in met.iter().flat_map(|it| it.between.map(|player| (it, player))) {
        games[player] += it.games();
        points[player] += it.points_of(player);
    }
    for (index, group) in groups.iter().enumerate() {
        group.members.iter().for_each(|&player| homes[player] = index);
    }
    // Among single players, one who has both won and lost is the best yardstick.
    let worth = |&player: &usize| {
        let (has_lost, has_won) = (points[player] < games[player] as f64, points[player] > 0.0);
        (groups[homes[player]].members.len(), has_lost && has_won, games[player], has_lost)
    };
    let origin = pinned.first().copied().or((0..players).rev().max_by_key(worth)).unwrap_or(0);
    let is_anchored = |group: &Group| !anchors.is_empty() && group.members.contains(&origin);

    let base = anchors.first().map_or(0.0, |anchor| anchor.1);
    let mut start = DVector::zeros(players);
    anchors.iter().for_each(|&(player, elo)| start[player] = (elo - base) / ELO_A_LOGIT);
    pinned.extend(groups.iter().filter(|it| !is_anchored(it)).map(|it| it.members[0]));
    let is_within = |it: &&Encounter| homes[it.between[0]] == homes[it.between[1]];
    let within = Vec::from_iter(met.iter().copied().filter(is_within));
    let Some((logits, covariance)) = fit::fit(start, &pinned, &within) else {
        refuse!("the anchors lie too far apart for these games; check their ratings");
    };

    let mut placings = vec![Placing::default(); players];
    for group in &groups {
        let share = if is_anchored(group) { 0.0 } else { 1.0 / group.members.len() as f64 };
        let mean =
            |of: &dyn Fn(usize) -> f64| share * group.members.iter().map(|&it| of(it)).sum::<f64>();
        let with_mean = |player| mean(&|other| covariance[(other, player)]);
        let (centre, its_variance) = (mean(&|player| logits[player]), mean(&with_mean));
        for &player in &group.members {
            let variance = covariance[(player, player)] - 2.0 * with_mean(player) + its_variance;
            let reach = Z_95 * variance.max(0.0).sqrt();
            placings[player] = Placing { logit: logits[player] - centre, reach, bound: None };
        }
    }
    let others = Vec::from_iter(groups.iter().filter(|it| !it.members.contains(&origin)));
    sweeps::place(&others, origin, &met, &mut placings);

    let rating = |(player, Placing { logit, reach, bound }): (usize, Placing)| {
        let elo = base + ELO_A_LOGIT * logit;
        let reach = |closed| match bound.is_none_or(|bound| bound == closed) {
            true => ELO_A_LOGIT * reach,
            false => f64::INFINITY,
        };
        Rating {
            player: names[player].clone(),
            elo,
            elo_low: elo - reach(Bound::Lower),
            elo_high: elo + reach(Bound::Upper),
            games: games[player],
            points: points[player],
            bound,
        }
    };
    Ok(placings.into_iter().enumerate().map(rating).collect())
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::base::seed::{Rng, Seed};
    use crate::stats::expected_score;

    const TRUTH: [f64; 5] = [0.0, 30.0, 80.0, -60.0, 160.0];

    fn names() -> Vec<String> {
        (0..TRUTH.len()).map(|number| number.to_string()).collect()
    }

    /// In a share of the pairs the opening decides both games, which makes them far from independent.
    fn round_robin(pairs: u32, draws: f64, rng: &mut Rng) -> Vec<Encounter> {
        let meetings = (0..TRUTH.len()).flat_map(|b| (0..b).map(move |a| [a, b]));
        let mut meet = |between: [usize; 2]| {
            let lead = (expected_score(TRUTH[between[0]] - TRUTH[between[1]]) - 0.5) / 0.7;
            let mut encounter = Encounter { between, ..Encounter::default() };
            for _ in 0..pairs {
                let draws = draws.min(1.0 - 2.0 * lead.abs());
                let mut game = || match rng.random::<f64>() - 0.5 + lead {
                    luck if luck.abs() < draws / 2.0 => 1,
                    luck => 2 * u8::from(luck > 0.0),
                };
                let half_points = game() + game();
                encounter.pairs.add(if rng.random_bool(0.3) { 2 } else { half_points });
            }
            encounter
        };
        meetings.map(&mut meet).collect()
    }

    #[test]
    fn intervals_cover_the_truth() {
        let rng = &mut Seed(1).rng();
        for (pairs, draws) in [(20, 0.0), (30, 0.5), (200, 0.0), (200, 0.5)] {
            let mut covered = 0;
            for _ in 0..750 {
                let rated =
                    ratings(&names(), &round_robin(pairs, draws, rng), &[(0, 0.0)]).unwrap();
                let covers = |(rating, truth): &(&Rating, f64)| {
                    (rating.elo_low..rating.elo_high).contains(truth)
                };
                covered += rated.iter().zip(TRUTH).skip(1).filter(covers).count();
            }
            let share = covered as f64 / 3000.0;
            assert!((0.93..=0.97).contains(&share), "{pairs} pairs, {draws} draws: {share}");
        }
    }

    #[test]
    fn equals_zermelos_iteration() {
        let encounters = round_robin(40, 0.3, &mut Seed(2).rng());
        let (rated, mut strengths) =
            (ratings(&names(), &encounters, &[(0, 1500.0)]).unwrap(), [1.0; 5]);
        for player in (0..5).cycle().take(5000) {
            let own = encounters.iter().filter(|it| it.between.contains(&player));
            let load: f64 = own
                .map(|it| it.games() as f64 / it.between.map(|p| strengths[p]).iter().sum::<f64>())
                .sum();
            strengths[player] = rated[player].points / load;
        }
        for (rating, strength) in rated.iter().zip(strengths) {
            assert!(
                (1500.0 + 400.0 * libm::log10(strength / strengths[0]) - rating.elo).abs() < 1e-6
            );
        }
    }

    /// The first player's losses, draws and wins.
    fn met(between: [usize; 2], singles: [u64; 3]) -> Encounter {
        Encounter { between, singles, ..Encounter::default() }
    }

    fn rounded(rated: &[Rating]) -> Vec<(f64, Option<Bound>)> {
        rated.iter().map(|it| (it.elo.round(), it.bound)).collect()
    }

    #[test]
    fn a_player_with_all_points_or_none_gets_a_bound_and_moves_nobody() {
        let mut encounters =
            vec![met([0, 1], [0, 0, 20]), met([1, 2], [3, 4, 9]), met([2, 0], [5, 0, 5])];
        let alone = ratings(&names()[..3], &encounters, &[]).unwrap();
        encounters.extend([met([3, 1], [0, 0, 10]), met([2, 4], [0, 0, 10])]);
        let rated = ratings(&names(), &encounters, &[]).unwrap();
        for (before, after) in alone.iter().zip(&rated) {
            assert!((before.elo - after.elo).abs() + (before.elo_low - after.elo_low).abs() < 1e-6);
        }
        // 9.5 points of 10 are 512 Elo, and a player 140 Elo ahead sweeps 10 games once in 40.
        let (winner, loser) = (&rated[3], &rated[4]);
        assert_eq!(
            [winner.elo - rated[1].elo, rated[2].elo - loser.elo].map(f64::round),
            [512.0; 2]
        );
        assert_eq!([winner.bound, loser.bound], [Some(Bound::Lower), Some(Bound::Upper)]);
        assert_eq!([winner.elo_high, -loser.elo_low], [f64::INFINITY; 2]);
        let anchored = ratings(&names(), &encounters, &[(1, 0.0)]).unwrap();
        assert_eq!(anchored[3].elo_low.round(), 140.0);
    }

    #[test]
    fn groups_keep_their_own_differences_and_sweeps_are_followed_in_turn() {
        let sweep = |between| met(between, [0, 0, 10]);
        let encounters = [sweep([2, 0]), sweep([3, 2]), met([3, 4], [3, 0, 1]), sweep([2, 1])];
        let rated = ratings(&names(), &encounters, &[(0, 0.0)]).unwrap();
        let lower = Some(Bound::Lower);
        assert_eq!(
            rounded(&rated),
            [
                (0.0, None),
                (0.0, Some(Bound::Neither)),
                (512.0, lower),
                (1023.0, lower),
                (1214.0, lower)
            ]
        );
        assert_eq!([-rated[1].elo_low, rated[1].elo_high], [f64::INFINITY; 2]);
    }

    #[test]
    fn anchors_stay_and_link_pools_that_never_met() {
        let encounters = [met([0, 1], [0, 0, 4]), met([1, 2], [0, 0, 4]), met([3, 4], [1, 0, 3])];
        assert!(ratings(&names(), &encounters, &[]).unwrap_err().to_string().contains("links"));
        let rated = ratings(&names(), &encounters, &[(0, 3000.0), (2, 2600.0), (4, 0.0)]).unwrap();
        assert_eq!(rounded(&rated), [3000.0, 2800.0, 2600.0, 191.0, 0.0].map(|elo| (elo, None)));
        assert_eq!(rated[2].elo_low, rated[2].elo_high);
    }
}
