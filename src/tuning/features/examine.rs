//! Finding out, before a run, what the learner can get from an outside engine.

use std::time::{Duration, Instant};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::probe::{Engine, changes, stepped};
use super::reader::Features;
use crate::base::error::{Result, Warn, refuse};
use crate::base::maths::square;
use crate::base::seed::Seed;
use crate::base::words::some_of;
use crate::games::Game;
use crate::play::arena::{Describer, Setup, Telling};
use crate::play::player::Limit;
use crate::play::player::outside::Description;
use crate::weights::{Parameter, starts};

const GAMES: u64 = 2;
const PLIES: usize = 80;
/// What setting up any search costs, counted in nodes.
const NODES_A_SEARCH: f64 = 200.0;
/// Probes get about the time of the games, which must buy at least the first number of positions
/// in a game of [`USUAL_PLIES`]. More than the second add little.
const POSITIONS_A_GAME: [usize; 2] = [8, 48];
const USUAL_PLIES: f64 = 130.0;
/// A weight has a slope if a second step changes scores as the first did, by this correlation.
const LEAST_AGREEMENT: f64 = 0.3;
const TIME_FOR_COMPARING: Duration = Duration::from_secs(15);

/// The config's `features`: how an outside engine's are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FeatureSource {
    /// They are the slopes of the static score that the kit gives.
    Kit,
    /// The engine prints them.
    Command,
    /// They are the slopes of its shallow scores.
    Probe,
}

/// The features that the engine gives at this limit, and a sentence that says so.
pub fn examine(
    setup: &Setup,
    start: &dyn Game,
    wanted: Option<FeatureSource>,
    limit: Limit,
    warn: Warn,
) -> Result<(Features, String)> {
    let (engine, weights) = (Engine::new(setup), starts(&setup.parameters));
    if wanted.map_or_else(|| engine.has_kit(), |source| Ok(source == FeatureSource::Kit))? {
        let count = features_a_position(&engine, start)?;
        // If only search constants are marked, the engine's own options may still have features.
        if count > 0 || wanted.is_some() {
            let text = format!("on, through the kit; a position has about {count} features");
            return Ok((Features::Told(Telling::Kit), text));
        }
    }
    let has_command = match wanted {
        None => engine.ask(&weights, |engine| engine.knows_features(start))?,
        Some(source) => source == FeatureSource::Command,
    };
    // Only probing needs the cost of a real move; a clock's share is about a thirtieth.
    let limit = match limit {
        _ if has_command => Limit::Depth(1),
        Limit::Clock { base_ms, increment_ms, .. } => {
            Limit::Millis((base_ms / 30 + increment_ms).clamp(1, 100))
        }
        Limit::Millis(millis) => Limit::Millis(millis.min(100)),
        fixed => fixed,
    };
    let game = |number| {
        engine.ask(&weights, |engine| {
            engine.self_play(start, Seed(number).purpose("features"), limit, PLIES)
        })
    };
    let games: Vec<_> = (0..GAMES).into_par_iter().map(game).collect::<Result<_>>()?;
    let (positions, nodes): (Vec<_>, Vec<u64>) = games.into_iter().flatten().unzip();
    if has_command {
        let positions: Vec<_> = positions.into_iter().step_by(3).collect();
        return compare(&engine, &setup.tuned(), &positions, warn)
            .map(|text| (Features::Told(Telling::Command), text));
    }
    let probe_nodes = engine.ask(&weights, |engine| {
        positions.iter().map(|at| Ok(engine.shallow_score(&**at)?.1)).collect::<Result<Vec<_>>>()
    })?;
    let cost =
        |nodes: &[u64]| nodes.iter().map(|&nodes| nodes as f64 + NODES_A_SEARCH).sum::<f64>();
    let probes_a_game = USUAL_PLIES * cost(&nodes) / cost(&probe_nodes).max(1.0);
    find_slopes(&engine, &setup.tuned(), &positions, probes_a_game, wanted.is_some())
}

/// By the kit, in a game of the engine against itself. Rounded up.
fn features_a_position(engine: &Engine, start: &dyn Game) -> Result<usize> {
    let game = engine.ask(&starts(&engine.setup.parameters), |engine| {
        engine.self_play(start, Seed(0).purpose("features"), Limit::Depth(1), 2 * PLIES)
    })?;
    let positions = Vec::from_iter(game.into_iter().map(|(position, _)| position));
    let described =
        Describer::default().by_kit(engine.setup, &positions, &starts(&engine.setup.tuned()))?;
    let counts = Vec::from_iter(described.iter().flatten().map(|it| it.features.len()));
    Ok(counts.iter().sum::<usize>().div_ceil(counts.len().max(1)))
}

fn find_slopes(
    engine: &Engine,
    tuned: &[Parameter],
    positions: &[Box<dyn Game>],
    probes_a_game: f64,
    is_wanted: bool,
) -> Result<(Features, String)> {
    let off = |why: &str| Ok((Features::Hidden, format!("off, since {why}")));
    let affordable = |weights: usize| (probes_a_game / (weights + 1) as f64) as usize;
    let [fewest, most] = POSITIONS_A_GAME;
    if affordable(tuned.len()) < fewest && !is_wanted {
        return off(&format!(
            "probing {} weights would cost more than it gains, and the engine has no `features` command",
            tuned.len()
        ));
    }
    let start = starts(tuned);
    let base = engine.scores(positions, &start)?;
    if base.iter().flatten().count() <= positions.len() / 4 {
        return off("the engine gives no scores, or only mates");
    }
    let again = engine.scores(positions, &start)?;
    if base.iter().zip(&again).filter(|(first, second)| first != second).count()
        > positions.len() / 10
    {
        return off("the engine's scores are noisy: the same position gets different ones");
    }
    let has_slope = |index: usize| {
        let [one, two] = [1.0, 2.0].map(|steps| stepped(tuned, &start, index, steps));
        let scores = engine.scores(positions, &one)?;
        // A weight of two or three values is a switch, which has no slope.
        let second = if one == two || tuned[index].is_choice() {
            Vec::new()
        } else {
            changes(&scores, &engine.scores(positions, &two)?)
        };
        Ok(agreement(&changes(&base, &scores), &second) > LEAST_AGREEMENT)
    };
    let sloped: Vec<bool> =
        (0..tuned.len()).into_par_iter().map(has_slope).collect::<Result<_>>()?;
    let (weights, flat): (Vec<usize>, Vec<usize>) =
        (0..tuned.len()).partition(|&index| sloped[index]);
    if weights.is_empty() {
        return off("no weight shows a slope in the engine's shallow scores");
    }
    let names = |indices: &[usize]| some_of(indices.iter().map(|&index| &tuned[index].name));
    let mut text = format!("on, by probing; these show a slope: {}", names(&weights));
    if !flat.is_empty() {
        text += &format!("; these show none and are left to the population: {}", names(&flat));
    }
    Ok((
        Features::Probed { positions: affordable(weights.len()).clamp(fewest, most), weights },
        text,
    ))
}

/// The cosine between two lists, over the places that both know; 0 if a few places decide it.
fn agreement(a: &[Option<f64>], b: &[Option<f64>]) -> f64 {
    const FEWEST_PLACES: usize = 5;
    let pairs = || a.iter().zip(b).filter_map(|(a, b)| a.zip(*b));
    if pairs().filter(|(a, b)| a * b != 0.0).count() < FEWEST_PLACES {
        return 0.0;
    }
    let [both, first, second] =
        pairs().fold([0.0; 3], |[ab, aa, bb], (a, b)| [ab + a * b, aa + square(a), bb + square(b)]);
    both / (first * second).sqrt()
}

/// Holds each printed feature against the change that a step in its weight makes to the score.
fn compare(
    engine: &Engine,
    tuned: &[Parameter],
    positions: &[Box<dyn Game>],
    warn: Warn,
) -> Result<String> {
    let (start, began) = (starts(tuned), Instant::now());
    let features = |tuned: &[f64]| Describer::default().by_command(engine.setup, positions, tuned);
    let base = features(&start)?;
    if base.iter().all(Option::is_none) {
        refuse!(
            "the engine answered `features` for none of {} positions; mend that, or write features = \"probe\"",
            positions.len()
        );
    }
    let (indices, mut wrong, mut compared) = (engine.setup.tuned_indices(), Vec::new(), 0);
    while compared < tuned.len() && began.elapsed() < TIME_FOR_COMPARING {
        let disagrees = |index: usize| {
            let weights = stepped(tuned, &start, index, 2.0);
            let feature = |it: &Description| {
                it.features
                    .iter()
                    .filter(|term| indices[term.0] == Some(index))
                    .map(|term| term.1)
                    .sum::<f64>()
            };
            let after = features(&weights)?;
            let pairs = base.iter().zip(&after).filter_map(|(a, b)| a.as_ref().zip(b.as_ref()));
            // Other features show that the engine has settled on another line.
            let changes = pairs
                .filter(|(a, b)| a.features == b.features)
                .map(|(a, b)| [b.score - a.score, feature(a) * (weights[index] - start[index])]);
            Ok((!tuned[index].is_choice() && disagree(changes)).then_some(&tuned[index].name))
        };
        let batch = compared..tuned.len().min(compared + 4 * rayon::current_num_threads());
        compared = batch.end;
        wrong.extend(
            batch.into_par_iter().map(disagrees).collect::<Result<Vec<_>>>()?.into_iter().flatten(),
        );
    }
    if !wrong.is_empty() {
        warn(format!(
            "these features disagree with the engine's score, so the games may overrule the learner: {}",
            some_of(wrong.iter().copied())
        ));
    }
    Ok(format!(
        "on, through the `features` command; {} of {compared} features tried disagree with the score",
        wrong.len()
    ))
}

/// Whether the real and the predicted changes of a score mostly differ by more than rounding.
fn disagree(changes: impl Iterator<Item = [f64; 2]>) -> bool {
    const ROUNDING: f64 = 2.0;
    let telling = changes.filter(|[real, predicted]| real.abs().max(predicted.abs()) > ROUNDING);
    let vote = |[real, predicted]: [f64; 2]| {
        if (real - predicted).abs() > ROUNDING + 0.2 * real.abs() { 1 } else { -1 }
    };
    telling.map(vote).sum::<i32>() > 0
}
