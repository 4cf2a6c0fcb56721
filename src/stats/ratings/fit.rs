//! The most likely ratings of players who have all taken points from each other.

use nalgebra::{DMatrix, DVector};

use super::Encounter;

/// The ratings in logits by Newton's method, and their sandwich covariance. The `pinned` players
/// keep the `logits` that they come with.
pub fn fit(
    mut logits: DVector<f64>,
    pinned: &[usize],
    encounters: &[&Encounter],
) -> Option<(DVector<f64>, DMatrix<f64>)> {
    let players = logits.len();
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
        for &player in pinned {
            matrix.fill_row(player, 0.0);
            matrix.fill_column(player, 0.0);
        }
        matrix
    };
    let without_draws = |logits: &DVector<f64>, it: &Encounter| {
        it.games() as f64 * expected(logits, it) * (1.0 - expected(logits, it))
    };
    let improve = |_| {
        let mut surplus = DVector::zeros(players);
        for it in encounters {
            let points = it.points() - it.games() as f64 * expected(&logits, it);
            surplus[it.between[0]] += points;
            surplus[it.between[1]] -= points;
        }
        let mut information = laplacian(&|it| without_draws(&logits, it));
        for &player in pinned {
            (information[(player, player)], surplus[player]) = (1.0, 0.0);
        }
        let factored = information.cholesky()?;
        let step = factored.solve(&surplus);
        logits += &step / step.amax().max(1.0);
        (step.amax() < 1e-8).then(|| factored.inverse())
    };
    let inverse = (0..200).find_map(improve)?;
    let spread = laplacian(&|it| {
        let square = |[games, points, count]: [f64; 3]| {
            count * crate::base::maths::square(points - games * expected(&logits, it))
        };
        let counts = || it.groups().map(|group| group[2]);
        // Few or uniform results understate their spread, so that of games without draws fills in.
        let thinness = 1.0 / (1.0 + counts().sum::<f64>() - counts().fold(0.0, f64::max));
        // Margins can vary far less than wins and losses do, so the filling must fade sooner.
        let (thinness, margins) = it.pairs.1.map_or((thinness, 0.0), |margins| {
            let fading = crate::base::maths::square(1.0 + it.pairs.pairs() as f64);
            (1.0 / fading, 4.0 * margins.squares_around(expected(&logits, it)))
        });
        (1.0 - thinness) * (it.groups().map(square).sum::<f64>() + margins)
            + thinness * without_draws(&logits, it)
    });
    let covariance = &inverse * spread * &inverse;
    Some((logits, covariance))
}
