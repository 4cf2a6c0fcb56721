//! Whole runs on simulated surfaces.

use super::*;
use rand::RngExt;

use crate::base::seed::Rng;
use crate::games::surface::{Preset, Surface, SurfaceSettings};
use crate::weights::starts;

fn surface(preset: Preset, weights: usize) -> Surface {
    Surface::new(&SurfaceSettings { preset, weights: Some(weights), ..Default::default() }).unwrap()
}

fn method(method: Method) -> Settings {
    Settings { method, ..Settings::default() }
}

fn ga(table: &str) -> Settings {
    Settings { ga: toml::from_str(table).unwrap(), ..Settings::default() }
}

fn every_kind() -> Vec<Settings> {
    let methods =
        [Method::Ga, Method::Td, Method::GaTextbook, Method::Spsa, Method::Cmaes, Method::Texel];
    let tables = [
        "opponents = 'self-play'\npopulation = 7\nselection = 'rank'\ntexel_share = 0.1",
        "games_per_member = 6\ncores = 4\nseeding = 'uniform'\nanswer = 'best'\ntexel_share = 0.3",
        "opponents = 'round-robin'\nselection = 'roulette'\ncrossover = 'two-point'\nrates = 'adaptive'",
        "encoding = 'binary'\ncrossover = 'uniform'\nelitism = 1\nslope = 0.5\npopulation = 2",
        "opponents = 'sparring'\nlearn = false\nscale = 'ratio'\ntexel_share = 0.2",
    ];
    methods.map(method).into_iter().chain(tables.map(ga)).map(learning).collect()
}

fn learning(settings: Settings) -> Settings {
    Settings { has_features: true, ..settings }
}

/// Positions whose results follow the `teacher`'s evaluation, beside a frozen weight.
fn traces(teacher: &[f64], rng: &mut Rng) -> Vec<Trace> {
    let trace = |_| {
        let features =
            (0..teacher.len() as u32).map(|i| (i, rng.random_range(-1.0..1.0))).collect();
        let mut sample = Sample { features, offset: rng.random_range(-2e3..2e3), result: 0.0 };
        sample.result = (0.5 + libm::tanh(sample.evaluation(teacher) / 2e3) / 2.0) as f32;
        Trace { samples: vec![sample], lead: None }
    };
    (0..10).map(trace).collect()
}

/// Runs to the end, checking the protocol. `between` sees the state after each generation.
fn run(
    settings: &Settings,
    surface: &Surface,
    pairs: u64,
    seed: u64,
    mut between: impl FnMut(&mut Optimiser),
) -> Optimiser {
    let (parameters, teacher) = (surface.parameters(), |_| surface.optimum().to_vec());
    run_taught(settings, surface, &parameters, (pairs, seed), &teacher, &mut |state, _| {
        between(state)
    })
}

/// The same from any start, with a teacher for each share of the budget.
fn run_taught(
    settings: &Settings,
    surface: &Surface,
    parameters: &[Parameter],
    (pairs, seed): (u64, u64),
    teacher: &dyn Fn(f64) -> Vec<f64>,
    between: &mut dyn FnMut(&mut Optimiser, Generation),
) -> Optimiser {
    let mut rng = Seed(seed).purpose("games").rng();
    let start = starts(parameters);
    let mut stage = Stage { pairs_played: 0, pairs_budget: pairs };
    let mut optimiser = Optimiser::new(settings, parameters, stage, None, Seed(seed)).unwrap();
    while !stage.is_over() {
        let round = optimiser.ask(stage);
        assert!((1..=stage.pairs_left()).contains(&round.pairings.len()));
        assert!(
            round.candidates[0].iter().zip(parameters).all(|(&value, p)| p.snap(value) == value)
        );
        let play = |pairing: &Pairing| {
            let opponent = match pairing.opponent {
                Opponent::Candidate(index) => &round.candidates[index],
                Opponent::Sparring => &start,
            };
            let [first, second] =
                surface.play_pair(&round.candidates[pairing.candidate], opponent, &mut rng);
            let teacher = round
                .traced_with
                .as_ref()
                .map(|_| teacher(stage.pairs_played as f64 / pairs as f64));
            let traces = teacher.map_or(Vec::new(), |teacher| traces(&teacher, &mut rng));
            PairScore { score: f64::from(first + second) / 4.0, traces, ..PairScore::default() }
        };
        let scores: Vec<PairScore> = round.pairings.iter().map(play).collect();
        stage.pairs_played += scores.len() as u64;
        match optimiser.tell(stage, &round, &scores) {
            Some(generation) => {
                assert!(generation.diversity.is_finite() && !generation.individuals.is_empty());
                between(&mut optimiser, generation);
            }
            None => assert!(!stage.is_over()),
        }
    }
    optimiser
}

fn elo_left(settings: &Settings, surface: &Surface, pairs: u64) -> f64 {
    let left = |seed| -surface.elo(&run(settings, surface, pairs, seed, |_| ()).recommendation());
    (0..3).map(left).sum::<f64>() / 3.0
}

#[test]
fn saving_and_restoring_between_generations_changes_nothing() {
    let json = |optimiser: &Optimiser| serde_json::to_string(optimiser).unwrap();
    for settings in every_kind() {
        for (preset, weights, pairs) in
            [(Preset::Bowl, 1, 1), (Preset::Coarse, 1, 10), (Preset::Bound, 4, 700)]
        {
            let surface = surface(preset, weights);
            let restored = run(&settings, &surface, pairs, 1, |state| {
                *state = serde_json::from_str(&json(state)).unwrap()
            });
            assert_eq!(json(&restored), json(&run(&settings, &surface, pairs, 1, |_| ())));
            assert_eq!(restored.insights().len(), weights);
        }
    }
}

#[test]
fn a_baselines_generations_hardly_depend_on_the_budget() {
    for settings in [Method::Spsa, Method::Cmaes, Method::Texel].map(method) {
        let mut generations = 0;
        run(&settings, &surface(Preset::Bowl, 2), 20_000, 1, |_| generations += 1);
        assert!((25..=60).contains(&generations), "{generations} for {settings:?}");
    }
}

#[test]
fn every_optimiser_recovers_over_half_of_what_its_start_lacks() {
    let surface = surface(Preset::Bowl, 12);
    let lacking = -surface.elo(&starts(&surface.parameters()));
    let methods = [Method::Ga, Method::GaTextbook, Method::Spsa, Method::Cmaes].map(method);
    for settings in methods.into_iter().chain([ga("opponents = 'self-play'")]) {
        let left = elo_left(&settings, &surface, 8000);
        assert!(left < (lacking / 2.0).min(130.0), "{left} of {lacking} for {settings:?}");
    }
}

#[test]
fn without_selection_nothing_moves() {
    let surface = surface(Preset::Bowl, 8);
    let answer = run(&ga("selection = 'none'"), &surface, 1000, 1, |_| ()).recommendation();
    assert_eq!(answer, starts(&surface.parameters()));
}

/// The mean Elo of four runs that start with every weight at `start`, and are `taught` one value for all.
fn elo_from(start: f64, settings: &Settings, taught: f64) -> f64 {
    let surface = surface(Preset::Small, 5);
    let mut parameters = surface.parameters();
    parameters.iter_mut().for_each(|parameter| parameter.start = start);
    assert!(surface.elo(&starts(&parameters)) < -300.0);
    let elo = |seed| {
        let (teacher, idle) = (&|_| vec![taught; 5], &mut |_: &mut Optimiser, _| ());
        surface.elo(
            &run_taught(settings, &surface, &parameters, (3000, seed), teacher, idle)
                .recommendation(),
        )
    };
    (1..=4).map(elo).sum::<f64>() / 4.0
}

#[test]
fn results_alone_recover_from_a_start_on_either_bound() {
    for bound in [0.0, 1000.0] {
        let elo = elo_from(bound, &ga(""), 0.0);
        assert!(elo > -15.0, "{elo} from {bound}");
    }
}

/// The members of each generation of a run.
fn generations(table: &str, surface: &Surface, pairs: u64) -> Vec<Vec<Individual>> {
    let (mut all, parameters) = (Vec::new(), surface.parameters());
    let mut keep = |_: &mut Optimiser, latest: Generation| all.push(latest.individuals);
    run_taught(&ga(table), surface, &parameters, (pairs, 1), &|_| vec![], &mut keep);
    all
}

#[test]
fn without_mutation_every_child_is_spliced_from_its_parents() {
    for two in generations("mutation_rate = 0.0", &surface(Preset::Bowl, 6), 500).windows(2) {
        for child in &two[1] {
            let [head, tail] = child.parents.unwrap().map(|place| &two[0][place].weights);
            let is_spliced = |cut: usize| [&head[..cut], &tail[cut..]].concat() == child.weights;
            assert!((1..=6).any(is_spliced), "{child:?} from {head:?} and {tail:?}");
        }
    }
}

#[test]
fn generations_that_are_long_for_their_cores_travel_farther_than_a_large_population() {
    let (surface, long) = (surface(Preset::Bowl, 12), "cores = 16");
    let round = Optimiser::round_size(&ga(long), 12, 6000);
    assert!((16 * PAIRS_A_CORE..20 * PAIRS_A_CORE).contains(&round), "{round}");
    assert_eq!(generations(long, &surface, 6000).len(), 6000 / round);
    let large = format!("population = {}", 2 * round);
    let left = [long, &large].map(|table| elo_left(&ga(table), &surface, 6000));
    assert!(2.0 * left[0] < left[1], "{left:?}");
}

#[test]
fn crossover_and_mutation_each_count() {
    let surfaces =
        [(Preset::Ridge, 40), (Preset::Skewed, 12)].map(|(preset, size)| surface(preset, size));
    let left =
        |table| surfaces.iter().map(|it| elo_left(&ga(table), it, 6000)).product::<f64>().sqrt();
    let found = ["", "crossover_rate = 0.0", "mutation_rate = 0.0"].map(left);
    assert!(found[1].min(found[2]) > 1.25 * found[0], "{found:?}");
}

#[test]
fn every_operator_that_papers_vary_finds_most_of_the_gain() {
    let surface = surface(Preset::Bowl, 6);
    for table in [
        "crossover = 'two-point'",
        "crossover = 'uniform'",
        "rates = 'adaptive'",
        "selection = 'roulette'",
        "selection = 'rank'",
        "opponents = 'round-robin'",
        "opponents = 'sparring'",
    ] {
        let left = elo_left(&ga(table), &surface, 4000);
        assert!(left < 70.0, "{left} of 200 with {table}");
    }
}

#[test]
fn the_spread_begins_at_c_end_and_widens_only_where_games_cannot_tell_members_apart() {
    let spreads = |deficit, c_end| {
        let settings = SurfaceSettings {
            weights: Some(64),
            deficit: Some(deficit),
            distance: Some(0.04),
            ..Default::default()
        };
        let (surface, mut all) = (Surface::new(&settings).unwrap(), Vec::new());
        let mut parameters = surface.parameters();
        parameters.iter_mut().for_each(|parameter| parameter.c_end = c_end);
        let mut keep = |_: &mut Optimiser, latest: Generation| all.push(latest.diversity);
        run_taught(&ga(""), &surface, &parameters, (2000, 1), &|_| vec![], &mut keep);
        [all[0], all[all.len() - 1]]
    };
    let [steep, flat, given] =
        [spreads(2000.0, None), spreads(2.0, None), spreads(400.0, Some(10.0))];
    assert!(
        (steep[0] - 0.04).abs() < 0.001 && (given[0] - 0.01).abs() < 0.001,
        "{steep:?} {given:?}"
    );
    assert!(steep[1] < 0.06 && flat[1] > 0.08, "{steep:?} {flat:?}");
}

#[test]
fn selection_finds_the_scale_that_the_learner_cannot_see() {
    let surface = surface(Preset::Ridge, 300);
    let halved = Vec::from_iter(surface.optimum().iter().map(|best| (0.6 * best).round()));
    let mut parameters = surface.parameters();
    parameters.iter_mut().zip(&halved).for_each(|(parameter, &start)| parameter.start = start);
    let [by_learner, by_both] = [Method::Td, Method::Ga].map(|name| {
        let (settings, idle) = (learning(method(name)), &mut |_: &mut Optimiser, _| ());
        surface.elo(
            &run_taught(&settings, &surface, &parameters, (300, 1), &|_| halved.clone(), idle)
                .recommendation(),
        )
    });
    assert!(by_both > by_learner + 60.0, "{by_both} against {by_learner}");
}

#[test]
fn the_best_of_many_choices_is_found_whatever_lies_between() {
    let names = Vec::from_iter((0..7).map(|number| format!("style {number}").into()));
    let parameters = [
        Parameter::new("x", 5.0, 0.0, 9.0),
        Parameter::choice_of("style", names.clone(), &names[0]).unwrap(),
    ];
    let elo = |weights: &Vec<f64>| {
        [0.0, -200.0, -200.0, -200.0, -200.0, 150.0, -200.0][weights[1] as usize]
    };
    for name in [Method::Ga, Method::GaTextbook, Method::Spsa, Method::Cmaes] {
        let (mut stage, mut rng) = (Stage { pairs_played: 0, pairs_budget: 3000 }, Seed(1).rng());
        let mut optimiser =
            Optimiser::new(&method(name), &parameters, stage, None, Seed(1)).unwrap();
        while !stage.is_over() {
            let round = optimiser.ask(stage);
            let play = |pairing: &Pairing| {
                let rival =
                    pairing.opponent.candidate().map_or(0.0, |it| elo(&round.candidates[it]));
                let chance =
                    crate::stats::expected_score(elo(&round.candidates[pairing.candidate]) - rival);
                PairScore { score: f64::from(rng.random::<f64>() < chance), ..PairScore::default() }
            };
            let scores = Vec::from_iter(round.pairings.iter().map(play));
            stage.pairs_played += scores.len() as u64;
            optimiser.tell(stage, &round, &scores);
        }
        assert_eq!(optimiser.recommendation()[1..], [5.0], "{name:?}");
        assert_eq!(optimiser.insights().len(), 2);
    }
}

#[test]
fn a_true_learner_is_followed_and_a_false_one_is_overruled() {
    let surface = surface(Preset::Ridge, 30);
    let (parameters, best) = (surface.parameters(), surface.optimum());
    let away = |(p, best): (&Parameter, &f64)| (2.0 * p.start - best).clamp(0.0, 1000.0);
    let wrong: Vec<f64> = parameters.iter().zip(best).map(away).collect();
    let left = |settings: Settings, turns_false_at: f64| {
        let teacher = |share| if share < turns_false_at { best.to_vec() } else { wrong.clone() };
        let left = |seed| {
            let (size, idle) = ((1500, seed), &mut |_: &mut Optimiser, _| ());
            let tuned = run_taught(&settings, &surface, &parameters, size, &teacher, idle);
            -surface.elo(&tuned.recommendation())
        };
        (0..4).map(left).sum::<f64>() / 4.0
    };
    let by_results = left(ga(""), 0.0);
    let found = [1.0, 0.0, 0.3].map(|turn| left(learning(ga("")), turn));
    assert!(found[0] < by_results / 2.0, "{found:?} against {by_results}");
    assert!(found[1].max(found[2]) < by_results + 10.0, "{found:?} against {by_results}");
    assert!(left(learning(method(Method::Td)), 0.0) > 300.0);
}

#[test]
fn wrong_features_cannot_hold_weights_on_the_bound_where_they_start() {
    for (start, taught) in [(0.0, -500.0), (20.0, -500.0), (1000.0, 1500.0)] {
        let elo = elo_from(start, &learning(ga("")), taught);
        assert!(elo > -15.0, "{elo} from {start}");
    }
}

#[test]
fn the_learner_copes_with_the_most_weights_allowed() {
    let parameters: Vec<_> =
        (0..10_000).map(|i| Parameter::new(format!("w{i}"), 0.0, -100.0, 100.0)).collect();
    let mut stage = Stage { pairs_played: 0, pairs_budget: 100 };
    let mut optimiser =
        Optimiser::new(&learning(method(Method::Td)), &parameters, stage, None, Seed(1)).unwrap();
    let round = optimiser.ask(stage);
    let won_with = |i| Trace {
        samples: vec![Sample { features: vec![(i, 1.0)], offset: 0.0, result: 1.0 }],
        lead: None,
    };
    let score = PairScore { traces: vec![won_with(9999)], ..PairScore::default() };
    stage.pairs_played = round.pairings.len() as u64;
    optimiser.tell(stage, &round, &vec![score; round.pairings.len()]);
    let answer = optimiser.recommendation();
    assert!(answer[9999] > 0.0 && answer[..9999].iter().all(|&value| value == 0.0));
    assert!(serde_json::to_vec(&optimiser).unwrap().len() < 10 << 20);
}

#[test]
fn useful_weights_matter_and_useless_ones_seldom_seem_to() {
    let settings = SurfaceSettings {
        weights: Some(40),
        useless: Some(0.925),
        condition: Some(1.0),
        ..Default::default()
    };
    let surface = Surface::new(&settings).unwrap();
    for settings in [Method::Ga, Method::Spsa, Method::Cmaes].map(method) {
        let (mut found, mut false_alarms) = (0, 0);
        for seed in 0..5 {
            let insights = run(&settings, &surface, 4000, seed, |_| ()).insights();
            let mattered =
                |insights: &[Insight]| insights.iter().filter(|i| i.mattered == Some(true)).count();
            found += mattered(&insights[..3]);
            false_alarms += mattered(&insights[3..]);
        }
        assert!(found >= 10, "{found} of 15 for {:?}", settings.method);
        assert!(false_alarms < 17, "{false_alarms} of 185 for {:?}", settings.method);
    }
}

#[test]
fn the_template_holds_valid_keys_and_bad_values_name_theirs() {
    #[derive(Deserialize)]
    struct Tables {
        ga: GaSettings,
        spsa: SpsaSettings,
        cmaes: CmaesSettings,
        texel: TexelSettings,
    }
    let lines: Vec<&str> =
        CONFIG_TEMPLATE.lines().skip(1).map(|line| line.trim_start_matches("# ")).collect();
    let Tables { ga: table, spsa, cmaes, texel } = toml::from_str(&lines.join("\n")).unwrap();
    assert_eq!(
        Settings { ga: table, spsa, cmaes, texel, ..Settings::default() }.validate(),
        Ok(())
    );
    assert!(ga("slope = nan").validate().unwrap_err().to_string().starts_with("ga.slope: "));
}

#[test]
fn features_of_pure_noise_cost_nothing() {
    let parameters = [Parameter::new("x", 50.0, 0.0, 100.0)];
    let tuned = |settings: &Settings, seed| {
        let (mut stage, mut rng) =
            (Stage { pairs_played: 0, pairs_budget: 2000 }, Seed(seed).rng());
        let mut optimiser = Optimiser::new(settings, &parameters, stage, None, Seed(seed)).unwrap();
        while !stage.is_over() {
            let round = optimiser.ask(stage);
            let play = |pairing: &Pairing| {
                let rival = pairing.opponent.candidate().map_or(50.0, |it| round.candidates[it][0]);
                let x = round.candidates[pairing.candidate][0];
                let results =
                    [(); 2].map(|()| f32::from(rng.random::<f64>() < 0.5 + (x - rival) / 250.0));
                let trace = |result| {
                    let sample = |_| {
                        let [score, feature] = [(); 2].map(|()| rng.random_range(-2.0..2.0));
                        Sample {
                            features: vec![(0, feature)],
                            offset: score - feature * x as f32,
                            result,
                        }
                    };
                    Trace { samples: (0..6).map(sample).collect(), lead: None }
                };
                let score = f64::from(results[0] + results[1]) / 2.0;
                PairScore { score, traces: results.map(trace).into(), ..PairScore::default() }
            };
            let scores = Vec::from_iter(round.pairings.iter().map(play));
            stage.pairs_played += scores.len() as u64;
            optimiser.tell(stage, &round, &scores);
        }
        optimiser.recommendation()[0]
    };
    // A larger x always wins.
    let [alone, taught] = [ga(""), learning(ga(""))]
        .map(|settings| (1..=8).map(|seed| tuned(&settings, seed)).sum::<f64>() / 8.0);
    assert!(alone > 90.0 && taught > alone - 3.0, "{taught} against {alone}");
}
