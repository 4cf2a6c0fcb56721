//! Maximum-likelihood ratings in the Bradley-Terry model, where a draw is half a win.
//!
//! The intervals come from the spread of whole pairs around the fit, so they assume nothing of
//! draws, colours or openings.

use nalgebra::{DMatrix, DVector};
use serde::Serialize;

use super::{Pentanomial, Z_95};
use crate::base::error::{Result, refuse};

const ELO_A_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

/// All results of one player against another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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

    /// The first player's.
    pub fn points(&self) -> f64 {
        self.groups().map(|[_, points, count]| points * count).sum()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Rating {
    pub player: String,
    pub elo: f64,
    pub elo_low: f64,
    pub elo_high: f64,
    pub games: u64,
    pub points: f64,
    /// It took part in a clean sweep that allows no finite rating, so one draw was added there.
    pub is_padded: bool,
}

/// Everyone who can be reached from the first player along these steps.
fn reached(players: usize, steps: &[[usize; 2]]) -> Vec<bool> {
    let (mut seen, mut pending) = (vec![false; players], vec![0]);
    while let Some(player) = pending.pop() {
        if !std::mem::replace(&mut seen[player], true) {
            pending.extend(steps.iter().filter(|step| step[0] == player).map(|step| step[1]));
        }
    }
    seen
}

/// Each player's rating, in order. The `anchor` has the Elo given with it; without one, the mean is 0.
pub fn ratings(
    names: &[String],
    encounters: &[Encounter],
    anchor: Option<(usize, f64)>,
) -> Result<Vec<Rating>> {
    let (players, met) =
        (names.len(), Vec::from_iter(encounters.iter().filter(|it| it.games() > 0)));
    let both_ways =
        Vec::from_iter(met.iter().flat_map(|it| [it.between, [it.between[1], it.between[0]]]));
    if let Some(apart) = reached(players, &both_ways).iter().position(|&seen| !seen) {
        refuse!(
            "no chain of games links {} with {}, so they cannot be rated together",
            names[0],
            names[apart]
        );
    }
    let has_scored = met.iter().flat_map(|it| [it.points() > 0.0, it.points() < it.games() as f64]);
    let scored =
        Vec::from_iter(both_ways.iter().zip(has_scored).filter(|step| step.1).map(|step| *step.0));
    let conceded = Vec::from_iter(scored.iter().map(|&[from, to]| [to, from]));
    let is_finite =
        [scored, conceded].iter().all(|steps| !reached(players, steps).contains(&false));
    let needs_draw = |it: &Encounter| !is_finite && [0.0, it.games() as f64].contains(&it.points());
    let padded = Vec::from_iter(met.iter().map(|&it| {
        let mut padded = *it;
        padded.singles[1] += u64::from(needs_draw(it));
        padded
    }));

    let (logits, mut covariance) = fit(players, &padded);
    let mut origin = DVector::from_element(players, 1.0 / players as f64);
    if let Some((anchor, _)) = anchor {
        origin = DVector::from_fn(players, |player, _| f64::from(player == anchor));
    }
    covariance *= ELO_A_LOGIT * ELO_A_LOGIT;
    let rating = |(index, name): (usize, &String)| {
        let mut contrast = -&origin;
        contrast[index] += 1.0;
        let elo = ELO_A_LOGIT * contrast.dot(&logits) + anchor.map_or(0.0, |anchor| anchor.1);
        let reach = Z_95 * contrast.dot(&(&covariance * &contrast)).max(0.0).sqrt();
        let own = || met.iter().filter(move |it| it.between.contains(&index));
        let points = |it: &&Encounter| {
            if it.between[0] == index { it.points() } else { it.games() as f64 - it.points() }
        };
        Rating {
            player: name.clone(),
            elo,
            elo_low: elo - reach,
            elo_high: elo + reach,
            games: own().map(|it| it.games()).sum(),
            points: own().map(points).sum(),
            is_padded: own().any(|it| needs_draw(it)),
        }
    };
    Ok(names.iter().enumerate().map(rating).collect())
}

/// The ratings in logits by Newton's method, and their sandwich covariance.
fn fit(players: usize, encounters: &[Encounter]) -> (DVector<f64>, DMatrix<f64>) {
    let expected = |logits: &DVector<f64>, it: &Encounter| {
        1.0 / (1.0 + libm::exp(logits[it.between[1]] - logits[it.between[0]]))
    };
    let laplacian = |weight: &dyn Fn(&Encounter) -> f64| {
        let mut matrix = DMatrix::zeros(players, players);
        for encounter in encounters {
            let ([a, b], weight) = (encounter.between, weight(encounter));
            for (cell, sign) in [((a, a), 1.0), ((b, b), 1.0), ((a, b), -1.0), ((b, a), -1.0)] {
                matrix[cell] += sign * weight;
            }
        }
        matrix
    };
    let (mut logits, mut inverse) = (DVector::zeros(players), DMatrix::zeros(players, players));
    let without_draws = |logits: &DVector<f64>, it: &Encounter| {
        it.games() as f64 * expected(logits, it) * (1.0 - expected(logits, it))
    };
    for _ in 0..200 {
        let mut surplus = DVector::zeros(players);
        for it in encounters {
            let points = it.points() - it.games() as f64 * expected(&logits, it);
            surplus[it.between[0]] += points;
            surplus[it.between[1]] -= points;
        }
        // Adding to every cell pins the mean, which the games leave free.
        let Some(factored) = laplacian(&|it| without_draws(&logits, it)).add_scalar(1.0).cholesky()
        else {
            break;
        };
        inverse = factored.inverse();
        let step: DVector<f64> = &inverse * surplus;
        logits += &step / step.amax().max(1.0);
        if step.amax() < 1e-10 {
            break;
        }
    }
    let spread = laplacian(&|it| {
        let square = |[games, points, count]: [f64; 3]| {
            count * crate::base::maths::square(points - games * expected(&logits, it))
        };
        let counts = || it.groups().map(|group| group[2]);
        // Few or uniform results understate their spread, so that of games without draws fills in.
        let thinness = 1.0 / (1.0 + counts().sum::<f64>() - counts().fold(0.0, f64::max));
        (1.0 - thinness) * it.groups().map(square).sum::<f64>()
            + thinness * without_draws(&logits, it)
    });
    let covariance = &inverse * spread * &inverse;
    (logits, covariance)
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
                    ratings(&names(), &round_robin(pairs, draws, rng), Some((0, 0.0))).unwrap();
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
            (ratings(&names(), &encounters, Some((0, 1500.0))).unwrap(), [1.0; 5]);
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

    #[test]
    fn a_sweep_stays_finite_and_strangers_are_refused() {
        let sweep =
            Encounter { between: [0, 1], pairs: Pentanomial([0, 0, 0, 0, 20]), singles: [0; 3] };
        let rated = ratings(&names()[..2], &[sweep], Some((1, 0.0))).unwrap();
        assert!(
            rated[0].is_padded && rated[0].elo_low > 100.0 && rated[0].elo_high < 1500.0,
            "{rated:?}"
        );
        assert!(ratings(&names()[..3], &[sweep], None).unwrap_err().to_string().contains("links"));
    }
}
