//! Whole runs on simulated surfaces.

use super::*;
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
    let methods = [Method::Ga, Method::GaTextbook, Method::Spsa, Method::Cmaes, Method::Texel];
    let tables = [
        "opponents = 'self-play'\npopulation = 7\nselection = 'rank'\ntexel_share = 0.1",
        "encoding = 'binary'\nseeding = 'uniform'\nanswer = 'best'\ntexel_share = 0.3",
    ];
    methods.map(method).into_iter().chain(tables.map(ga)).collect()
}

/// Runs to the end, checking the protocol. `between` sees the state after each generation.
fn run(
    settings: &Settings,
    surface: &Surface,
    pairs: u64,
    seed: u64,
    mut between: impl FnMut(&mut Optimiser),
) -> Optimiser {
    let (parameters, mut rng) = (surface.parameters(), Seed(seed).purpose("games").rng());
    let start = starts(&parameters);
    let mut stage = Stage { pairs_played: 0, pairs_budget: pairs, rung: 0, rungs: 1 };
    let mut optimiser = Optimiser::new(settings, &parameters, stage, None, Seed(seed)).unwrap();
    while !stage.is_over() {
        let round = optimiser.ask(stage);
        assert!((1..=stage.pairs_left()).contains(&round.pairings.len()));
        assert!(
            round.candidates[0].iter().zip(&parameters).all(|(&value, p)| p.snap(value) == value)
        );
        let play = |pairing: &Pairing| {
            let opponent = match pairing.opponent {
                Opponent::Candidate(index) => &round.candidates[index],
                Opponent::Sparring => &start,
            };
            let [first, second] =
                surface.play_pair(&round.candidates[pairing.candidate], opponent, &mut rng);
            PairScore { score: f64::from(first + second) / 4.0, ..PairScore::default() }
        };
        let scores: Vec<PairScore> = round.pairings.iter().map(play).collect();
        stage.pairs_played += scores.len() as u64;
        match optimiser.tell(stage, &round, &scores) {
            Some(generation) => {
                assert!(generation.diversity.is_finite() && !generation.individuals.is_empty());
                between(&mut optimiser);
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
fn the_number_of_generations_hardly_depends_on_the_budget() {
    for settings in every_kind() {
        let mut generations = 0;
        run(&settings, &surface(Preset::Bowl, 2), 20_000, 1, |_| generations += 1);
        assert!((25..=60).contains(&generations), "{generations} for {settings:?}");
    }
}

#[test]
fn every_optimiser_climbs_and_ga_climbs_highest() {
    let surface = surface(Preset::Bowl, 12);
    let best = elo_left(&method(Method::Ga), &surface, 8000);
    for settings in [
        method(Method::GaTextbook),
        method(Method::Spsa),
        method(Method::Cmaes),
        ga("opponents = 'self-play'"),
    ] {
        let left = elo_left(&settings, &surface, 8000);
        assert!(best < left && left < 130.0, "{left} for {settings:?}, {best} for ga");
    }
}

#[test]
fn adapting_removes_most_of_the_bias_on_a_skewed_surface() {
    let surface = surface(Preset::Skewed, 6);
    assert!(
        3.0 * elo_left(&ga(""), &surface, 20_000)
            < elo_left(&ga("adapt = false"), &surface, 20_000)
    );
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
    assert_eq!(Settings { method: Method::Ga, ga: table, spsa, cmaes, texel }.validate(), Ok(()));
    assert!(ga("slope = nan").validate().unwrap_err().to_string().starts_with("ga.slope: "));
}
