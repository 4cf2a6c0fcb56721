//! The loop that plays what the optimiser asks for.

use std::sync::Arc;
use std::time::Instant;

use rayon::prelude::*;

use super::examples::Teacher;
use super::features::FeatureReader;
use super::probes::{PROBE_PAIRS, ProbeSet};
use super::samples::Sampler;
use super::state::{Ledger, State};
use super::{
    CurvePoint, GenerationReport, Hearing, Judgement, Observer, Phase, Plan, SavedGames, Verdict,
};
use crate::base::error::Result;
use crate::base::os::process_cpu_time;
use crate::optimise::{Opponent, Optimiser, PairScore, Pairing, Probes, Round, Stage, Trainer};
use crate::play::arena::{Arena, FaultWatch, Job, PairResult, Pool, Setup, Tally};
use crate::play::player::PlayerKind;
use crate::stats::{Estimate, Pentanomial};
use crate::weights::starts;

/// Probe games take at most one pair in this many of the budget.
const PROBE_SHARE: u64 = 20;

/// Beside a network the linear weights matter less, so their learner reads one pair in this many.
const LEARNERS_STRIDE: usize = 4;

/// The recommended values of the tuned weights, and what has their network.
type Answer<'a> = (&'a [f64], Option<&'a Trainer>);

/// Runs a plan in an arena.
pub struct Tuner<'a> {
    plan: &'a Plan,
    arena: &'a mut Arena,
    observer: &'a mut dyn Observer,
    /// The costs since the last generation ended.
    began: Instant,
    game_seconds: f64,
    optimiser_seconds: f64,
}

impl<'a> Tuner<'a> {
    pub fn new(plan: &'a Plan, arena: &'a mut Arena, observer: &'a mut dyn Observer) -> Self {
        Self {
            plan,
            arena,
            observer,
            began: Instant::now(),
            game_seconds: 0.0,
            optimiser_seconds: 0.0,
        }
    }

    /// Seeds the population.
    pub fn start(&mut self) -> Result<State> {
        let plan = self.plan;
        let tuned = plan.setup.tuned();
        let mut ledger = Ledger::default();
        let tuned_player = plan.setup.players().first();
        let built_in =
            tuned_player.is_some_and(|spec| !matches!(spec.kind, PlayerKind::Outside(_)));
        let probe_pairs = PROBE_PAIRS.min(plan.pairs / PROBE_SHARE) as u32;
        let mut games = Vec::new();
        if built_in && plan.optimiser.wants_probes() && probe_pairs > 0 {
            let pairings = (0..probe_pairs).map(|opening| Pairing {
                candidate: 0,
                opponent: Opponent::Candidate(0),
                opening,
            });
            let round = Round {
                candidates: vec![starts(&tuned)],
                pairings: pairings.collect(),
                wants_samples: true,
                traced_with: None,
            };
            // A pair between equals is the same game twice.
            let pairs = self.play_round(&mut ledger, &round, &plan.setup)?;
            games.extend(pairs.into_iter().filter_map(|mut pair| pair.transcripts.pop()));
        }

        let (began, pool) = (Instant::now(), self.arena.pool());
        let game_type = plan.setup.game_type().filter(|_| !games.is_empty());
        let probes = game_type
            .map(|game_type| ProbeSet::new(&plan.setup, game_type, &games, pool))
            .transpose()?;
        let probes = probes.as_ref().map(|probes| probes as &dyn Probes);
        let seed = plan.seed.purpose("optimiser");
        let mut optimiser =
            Optimiser::new(&plan.optimiser, &tuned, self.stage(&ledger), probes, seed)?;
        let reader = FeatureReader::new(&plan.setup, &plan.features);
        if let Some(sampler) = Sampler::new(&plan.setup, &reader) {
            let warn = &mut |message| self.observer.warn(message);
            sampler.recorded(&plan.records, pool, &mut |samples| optimiser.study(samples), warn)?;
        }
        self.optimiser_seconds += began.elapsed().as_secs_f64();
        // A stop cuts the probes' searches short, which must not reach a checkpoint.
        crate::base::interrupt::check()?;
        let trainer = plan.training.as_ref().zip(plan.shape()).map(|(settings, shape)| {
            let (start, seed) = (plan.network(None), plan.seed.purpose("network"));
            Trainer::new(settings, &plan.game, shape, start.as_ref(), seed)
        });
        Ok(State { ledger, optimiser, trainer })
    }

    /// Plays generations until the budget is spent.
    pub fn evolve(&mut self, state: &mut State) -> Result<()> {
        let seed = self.plan.seed.purpose("optimiser");
        state.optimiser.upgrade(&self.plan.optimiser, self.stage(&state.ledger), seed)?;
        while state.ledger.pairs < self.plan.pairs {
            let report = self.generation(state)?;
            self.observer.generation(state, &report)?;
            if state.ledger.pairs >= self.plan.pairs
                && let Some(remark) = state.optimiser.remark()
            {
                self.observer.warn(remark.into());
            }
        }
        Ok(())
    }

    /// Plays the recommendation against the starting weights, at the top rung and one deeper.
    pub fn verdict(&mut self, state: &State) -> Result<Verdict> {
        let (plan, ledger) = (self.plan, &state.ledger);
        let weights = state.optimiser.recommendation();
        let mut faults = ledger.faults.clone();
        let mut judge = |hearing| {
            self.against_start(
                (&weights, state.trainer.as_ref()),
                hearing,
                Phase::Verdict,
                &mut faults,
            )
        };
        let (top, deeper) = (judge(plan.hearings[0])?, judge(plan.hearings[1])?);
        let start = plan.setup.game_type().map(|game_type| game_type.start());
        Ok(Verdict {
            format: crate::base::files::FORMAT,
            top: Judgement::new(&top, plan.hearings[0]),
            deeper: Judgement::new(&deeper, plan.hearings[1]),
            tuning_games: 2 * ledger.pairs,
            curve_games: ledger.curve_games,
            verdict_games: top.games() + deeper.games(),
            unseen: Some(
                start.map_or(!top.ignores_seed, |start| plan.openings.holds_back(&*start)),
            ),
            openings: plan.openings.listed(Pool::Verdict).map(|held| held.len() as u64),
            faults: faults.total(),
            repeatable: plan.is_repeatable(),
            elo_left: plan.setup.simulated(&weights)?.map(|(elo, _)| -elo),
        })
    }

    /// The first half of a verdict alone: the gain at the top rung.
    pub fn top_match(&mut self, state: &State) -> Result<Tally> {
        let (weights, mut faults) = (state.optimiser.recommendation(), state.ledger.faults.clone());
        let answer = (&weights[..], state.trainer.as_ref());
        self.against_start(answer, self.plan.hearings[0], Phase::Verdict, &mut faults)
    }

    fn stage(&self, ledger: &Ledger) -> Stage {
        Stage { pairs_played: ledger.pairs, pairs_budget: self.plan.pairs, rung: ledger.climb.rung }
    }

    fn generation(&mut self, state: &mut State) -> Result<GenerationReport> {
        let State { ledger, optimiser, trainer } = state;
        let (plan, pairs_before) = (self.plan, ledger.pairs);
        let rung = plan.ladder.rungs[ledger.climb.rung];
        let mut sparring = Pentanomial::default();
        let generation = loop {
            let stage = self.stage(ledger);
            let round = self.timed(|| optimiser.ask(stage));
            let setup = match trainer.as_ref().zip(plan.shape()) {
                Some((trainer, shape)) => plan.setup.with_networks(&trainer.contenders(shape))?,
                None => plan.setup.clone(),
            };
            let results = self.play_round(ledger, &round, &setup)?;
            for (_, result) in round.pairings.iter().zip(&results).filter(|(p, _)| spars(p)) {
                sparring.add(result.total());
                ledger.climb.count_sparring(result.total());
            }
            let (stage, reader) = (self.stage(ledger), FeatureReader::new(&setup, &plan.features));
            let scores = self.timed(|| scores(plan, &reader, &round, &results))?;
            self.optimiser_seconds += reader.engine_seconds();
            // A stop cuts an engine's answers short, which must not be learned from.
            crate::base::interrupt::check()?;
            if let Some(trainer) = trainer {
                let centre =
                    round.traced_with.clone().unwrap_or_else(|| optimiser.recommendation());
                if self.timed(|| train(trainer, &setup, (&round, &results), &centre, stage))? {
                    self.observer.warn("the network lost to its last snapshot, so training goes on from there at half the rate".into());
                }
            }
            if let Some(generation) = self.timed(|| optimiser.tell(stage, &round, &scores)) {
                break generation;
            }
        };
        ledger.generations += 1;
        ledger.climb.review(&plan.ladder, ledger.pairs, plan.climbing_pairs());
        let recommendation = self.timed(|| optimiser.recommendation());
        let curve = self.curve_point(ledger, pairs_before, (&recommendation, trainer.as_ref()))?;
        Ok(GenerationReport {
            generation,
            rung,
            sparring_score: sparring.score(),
            recommendation,
            curve,
            seconds: std::mem::replace(&mut self.began, Instant::now()).elapsed().as_secs_f64(),
            game_seconds: std::mem::take(&mut self.game_seconds),
            optimiser_seconds: std::mem::take(&mut self.optimiser_seconds),
        })
    }

    /// Does the optimiser's work on the arena's threads, while no game is being played.
    fn timed<T: Send>(&mut self, work: impl FnOnce() -> T + Send) -> T {
        let before = process_cpu_time();
        let done = self.arena.pool().install(work);
        self.optimiser_seconds += (process_cpu_time() - before).as_secs_f64();
        done
    }

    fn play_round(
        &mut self,
        ledger: &mut Ledger,
        round: &Round,
        setup: &Arc<Setup>,
    ) -> Result<Vec<PairResult>> {
        let plan = self.plan;
        let first_contender =
            Some(plan.setup.players().len()).filter(|&first| first < setup.players().len());
        let rung = plan.ladder.rungs[ledger.climb.rung];
        let candidates: Vec<_> =
            round.candidates.iter().map(|weights| plan.candidate(weights, rung)).collect();
        let sparring = round.pairings.iter().any(spars).then(|| plan.sparring(rung));
        let (seed, first_opening, first_pair) =
            (plan.seed.purpose("tuning"), ledger.openings_used, ledger.pairs);
        let job = |number: usize| {
            let pairing = round.pairings[number];
            let opponent = match pairing.opponent {
                Opponent::Candidate(index) => Some(&candidates[index]),
                Opponent::Sparring => sparring.as_ref(),
            };
            let candidate = &candidates[pairing.candidate];
            let opening = first_opening + u64::from(pairing.opening);
            let mut entrants = [candidate.clone(), opponent.unwrap_or(candidate).clone()];
            if let Some(first) = first_contender {
                let seating = if spars(&pairing) {
                    &[0][..]
                } else {
                    &Trainer::seating(first_pair + number as u64)
                };
                entrants
                    .iter_mut()
                    .zip(seating)
                    .for_each(|(entrant, seat)| entrant.player = first + seat);
            }
            Job {
                entrants,
                opening: plan.openings.pick(Pool::Tuning, seed, opening),
                seeds: [seed.index(first_pair + number as u64); 2],
                keep_moves: round.wants_samples
                    || round.traced_with.is_some()
                    || first_contender.is_some()
                    || plan.saved_games == Some(SavedGames::All),
            }
        };
        let mut results = Vec::with_capacity(round.pairings.len());
        self.arena.play(setup, round.pairings.len(), &job, &mut |_, result| {
            self.observer.pair(Phase::Tuning, &result)?;
            ledger.faults.count_pair(&result.faults, plan.fault_limits)?;
            self.game_seconds += result.cpu_nanos as f64 / 1e9;
            results.push(result);
            Ok(true)
        })?;
        ledger.pairs += results.len() as u64;
        ledger.openings_used +=
            round.pairings.iter().map(|p| u64::from(p.opening) + 1).max().unwrap_or(0);
        Ok(results)
    }

    /// Measures the recommendation if this generation passed one of the curve's marks.
    fn curve_point(
        &mut self,
        ledger: &mut Ledger,
        pairs_before: u64,
        answer: Answer,
    ) -> Result<Option<CurvePoint>> {
        let plan = self.plan;
        if let Some((_, gain)) = plan.setup.simulated(answer.0)? {
            return Ok(Some(CurvePoint { estimate: Estimate::exact(gain), games: 0 }));
        }
        let [before, now] = [pairs_before, ledger.pairs].map(|pairs| plan.curve_marks(pairs));
        let is_last = ledger.pairs >= plan.pairs && plan.curve_points > 0;
        // Marks that come faster than generations wait their turn.
        if before.min(ledger.generations - 1) == now.min(ledger.generations) && !is_last {
            return Ok(None);
        }
        let tally = self.against_start(
            answer,
            Hearing { rung: plan.ladder.top(), pairs: plan.curve_pairs, sprt: None },
            Phase::Curve,
            &mut ledger.faults,
        )?;
        if ledger.curve_games == 0 || is_last {
            self.warn_of(&tally, "the curve");
        }
        ledger.curve_games += tally.games();
        Ok(Some(CurvePoint { estimate: tally.pairs.estimate(), games: tally.games() }))
    }

    fn warn_of(&mut self, tally: &Tally, place: &str) {
        for warning in tally.warnings(["the tuned side", "the starting side"]) {
            self.observer.warn(format!("in {place}, {warning}"));
        }
    }

    fn against_start(
        &mut self,
        (weights, trainer): Answer,
        Hearing { rung, pairs, sprt }: Hearing,
        phase: Phase,
        faults: &mut FaultWatch,
    ) -> Result<Tally> {
        let plan = self.plan;
        let (pool, seed) = match phase {
            Phase::Verdict => {
                (Pool::Verdict, plan.seed.purpose("verdict").index(rung.limit.amount()))
            }
            // Every point has the same openings, so that the curve shows change and not luck.
            _ => (Pool::Tuning, plan.seed.purpose("curve")),
        };
        let (setup, player) = plan.trained(trainer)?;
        let mut contest =
            plan.contest([weights, &starts(&plan.setup.tuned())], rung, pool, pairs, seed);
        (contest.setup, contest.entrants[0].player) = (&setup, player);
        (contest.sprt, contest.keep_moves) =
            (sprt, phase == Phase::Verdict && plan.saved_games.is_some());
        let tally = contest.play(self.arena, &mut |result, _| {
            self.observer.pair(phase, result)?;
            faults.count_pair(&result.faults, plan.fault_limits)
        })?;
        if phase == Phase::Verdict {
            self.warn_of(&tally, &format!("the verdict at {rung}"));
        }
        Ok(tally)
    }
}

fn spars(pairing: &Pairing) -> bool {
    pairing.opponent == Opponent::Sparring
}

/// Tells the trainer of a round; see [`Trainer::learn`]. `centre` holds values of the tuned weights.
fn train(
    trainer: &mut Trainer,
    setup: &Setup,
    (round, results): (&Round, &[PairResult]),
    centre: &[f64],
    stage: Stage,
) -> Result<bool> {
    let Some((game_type, shape)) = setup.game_type().and_then(|it| Some((it, it.shape()?))) else {
        return Ok(false);
    };
    let first_pair = stage.pairs_played - results.len() as u64;
    for ((pair, pairing), result) in (first_pair..).zip(&round.pairings).zip(results) {
        if !spars(pairing) {
            trainer.hear(pair, f64::from(result.total()) / 4.0);
        }
    }
    let weights = &setup.all_weights(centre);
    let teacher = Teacher { game_type, player: &setup.players()[0], weights, scale: shape.scale };
    let games = Vec::from_iter(results.iter().flat_map(PairResult::distinct_transcripts));
    let seed = |game: usize| trainer.seed.purpose("examples").index(first_pair).index(game as u64);
    let examples =
        games.par_iter().enumerate().map(|(index, game)| teacher.examples(game, seed(index)));
    let examples = Vec::from_iter(examples.collect::<Result<Vec<_>>>()?.into_iter().flatten());
    Ok(trainer.learn(shape, &examples, stage))
}

/// The results as the optimiser asked for them.
fn scores(
    plan: &Plan,
    reader: &FeatureReader,
    round: &Round,
    results: &[PairResult],
) -> Result<Vec<PairScore>> {
    let bare = |result: &PairResult| PairScore {
        score: f64::from(result.total()) / 4.0,
        margin: result.margin,
        ..PairScore::default()
    };
    let mut scores: Vec<PairScore> = results.iter().map(bare).collect();
    if let Some(weights) = &round.traced_with {
        let stride = if plan.training.is_some() { LEARNERS_STRIDE } else { 1 };
        scores[0].traces = reader.traces(&results[..results.len().div_ceil(stride)], weights)?;
    }
    if let Some(sampler) = Sampler::new(&plan.setup, reader).filter(|_| round.wants_samples) {
        let games: Vec<_> =
            results.iter().map(|pair| pair.distinct_transcripts().collect()).collect();
        for (pair, samples) in scores.iter_mut().zip(sampler.played(&games)?) {
            pair.samples = samples;
        }
    }
    Ok(scores)
}
