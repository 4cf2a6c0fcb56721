//! Whole runs with simulated referees, whose truth is known.

use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use super::config::{Config, Supplied};
use super::{CheckMethod, Finding, GenerationReport, Observer, Phase, State, Tuner, Verdict};
use crate::base::error::Result;
use crate::base::seed::Seed;
use crate::play::arena::{Arena, Journal, PairResult};
use crate::play::player::outside::RefereeFunction;

struct Silent;

impl Observer for Silent {
    fn pair(&mut self, _: Phase, _: &PairResult) -> Result<()> {
        Ok(())
    }

    fn generation(&mut self, _: &State, _: &GenerationReport) -> Result<()> {
        Ok(())
    }

    fn warn(&mut self, _: String) {}
}

/// A game with one weight from 0 to 100.
#[derive(Clone, Copy)]
struct Simulated {
    /// How many different openings its seeds lead to.
    openings: u64,
    /// How much likelier a win is with a weight of 100 than with one of 50.
    slope: f64,
    luck: Luck,
    names_games: bool,
    /// How much more a win scores than a loss.
    margin: f64,
}

/// What decides a game, beside its opening.
#[derive(Clone, Copy, Debug)]
enum Luck {
    /// Both weights together, as in a real search.
    Joint,
    /// Each weight by itself, so that the start's bad luck is the same against everyone.
    Separate,
    /// Nothing else, as in a referee that only draws random numbers from the seed.
    Seeded,
}

const HONEST: Simulated = Simulated {
    openings: u64::MAX,
    slope: 0.0,
    luck: Luck::Joint,
    names_games: false,
    margin: 1.0,
};

impl Simulated {
    fn answer(self, request: &Value, world: u64) -> Value {
        let [a, b] = ["a", "b"].map(|side| request[side]["x"].as_u64().unwrap());
        let opening = request["seed"].as_u64().unwrap() % self.openings;
        let uniform = |[one, two]: [u64; 2]| {
            Seed(world).index(opening).index(one).index(two).0 as f64 / u64::MAX as f64
        };
        let first_wins = |first: u64, second: u64, game: u64| {
            let luck = match self.luck {
                Luck::Joint => uniform([first, second]),
                Luck::Separate => 0.5 + uniform([first, 0]) - uniform([second, 1]),
                Luck::Seeded => uniform([game, 0]),
            };
            u8::from(luck < 0.5 + self.slope * (first as f64 - second as f64) / 50.0)
        };
        let games = self.names_games.then_some([[opening, a, b], [opening, b, a]]);
        let wins = [first_wins(a, b, 0), 1 - first_wins(b, a, 1)];
        json!({"scores": wins.map(|win| 0.5 + self.margin * (f64::from(win) - 0.5)), "games": games})
    }

    /// Each seed has its own luck too.
    fn verdicts(self, start: u32, verdict_games: u64, seeds: u64) -> Vec<Verdict> {
        let mut arena = Arena::local(Some(1)).unwrap();
        let run = |seed| {
            let text = format!(
                "game = 'referee'\ngames = 400\nseed = {seed}\ncurve.points = 0
                verdict = {{ games = {verdict_games}, deeper_games = 20 }}
                parameter = [{{ name = 'x', start = {start}, min = 0, max = 100 }}]"
            );
            let referee = RefereeFunction(Arc::new(move |asked| Ok(self.answer(&asked, seed))));
            let mut config = Config::parse(&text, Path::new("config"))?;
            config.supplied = Supplied { referee: Some(referee), ..Supplied::default() };
            let (plan, mut journal, mut silent) =
                (config.resolve(&mut drop)?, Journal::default(), Silent);
            let mut tuner = Tuner::new(&plan, &mut arena, &mut journal, &mut silent);
            let mut state = tuner.start()?;
            tuner.evolve(&mut state)?;
            tuner.verdict(&state)
        };
        (1..=seeds).map(run).collect::<Result<_>>().unwrap()
    }
}

/// How many verdicts had a finding before any test, how many kept it, and how many saw few games.
fn counts(verdicts: &[Verdict]) -> [usize; 3] {
    let count = |holds: &dyn Fn(&Verdict) -> bool| verdicts.iter().filter(|it| holds(it)).count();
    let kept = count(&|it| it.top.verdict != Finding::NoGainShown);
    [kept + count(&|it| it.top.overturned), kept, count(&|it| it.check.unwrap().few_games)]
}

#[test]
fn eight_games_prove_nothing_however_often_they_are_played() {
    for luck in [Luck::Joint, Luck::Separate, Luck::Seeded] {
        let verdicts = Simulated { openings: 8, luck, ..HONEST }.verdicts(50, 500, 8);
        let [found, kept, few] = counts(&verdicts);
        assert!(
            found >= 4 && kept <= 1 && 3 * few >= 2 * found,
            "{luck:?}: {found}, {kept}, {few}"
        );
        assert!(verdicts.iter().all(|it| it.unseen != Some(true)));
    }
}

#[test]
fn a_real_gain_is_kept_and_called_unseen_only_if_its_games_were_named() {
    for (names_games, method, unseen) in
        [(false, CheckMethod::Nudges, None), (true, CheckMethod::Names, Some(true))]
    {
        for verdict in (Simulated { slope: 0.4, names_games, ..HONEST }).verdicts(50, 500, 3) {
            assert_eq!((verdict.top.verdict, verdict.unseen), (Finding::Gain, unseen));
            let check = verdict.check.unwrap();
            assert_eq!((check.method, check.games), (method, if names_games { 0 } else { 1008 }));
        }
    }
}

#[test]
fn narrow_margins_are_tuned_and_judged_as_they_are() {
    for verdict in (Simulated { slope: 0.4, margin: 0.1, ..HONEST }).verdicts(50, 500, 3) {
        // The best weights score 0.54, which is 28 Elo.
        let estimate = verdict.top.estimate;
        assert_eq!(verdict.top.verdict, Finding::Gain);
        assert!(estimate.elo_low > 10.0 && estimate.elo_high < 32.0, "{estimate}");
        assert!(estimate.elo_high - estimate.elo_low < 7.0, "{estimate}");
    }
}

#[test]
fn named_games_count_once() {
    let verdict = &Simulated { openings: 8, names_games: true, ..HONEST }.verdicts(50, 500, 1)[0];
    assert_eq!((verdict.top.games, verdict.unseen), (16, Some(false)));
    assert!(verdict.warnings[0].contains("only 16 of"), "{:?}", verdict.warnings);
}

/// Prints the table of docs/referee.md.
#[test]
#[ignore = "takes a while"]
fn false_findings_are_rare_and_real_gains_are_kept() {
    const SEEDS: u64 = 200;
    let few = |openings, luck| Simulated { openings, luck, ..HONEST };
    let honest = |slope, luck| Simulated { slope, luck, ..HONEST };
    for (game, start) in [
        (few(8, Luck::Joint), 50),
        (few(30, Luck::Joint), 50),
        (few(200, Luck::Joint), 50),
        (few(8, Luck::Separate), 50),
        (few(30, Luck::Seeded), 50),
        (few(8, Luck::Separate), 0),
        (honest(0.08, Luck::Joint), 50),
        (honest(0.4, Luck::Seeded), 50),
    ] {
        let [found, kept, few] = counts(&game.verdicts(start, 500, SEEDS));
        let Simulated { openings, slope, luck, .. } = game;
        println!(
            "{openings} openings, {luck:?}, slope {slope}, start {start}: {found} {kept} {few}"
        );
        // A 95% interval errs 10 times in 200, and by chance up to 16 times.
        assert!(if slope == 0.0 { kept <= 16 } else { kept + 6 >= found && few <= 6 });
    }
}
