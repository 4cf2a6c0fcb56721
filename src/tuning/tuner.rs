//! The loop that plays what the optimiser asks for.

use std::sync::Arc;
use std::time::Instant;

use rayon::prelude::*;

use super::examples::Teacher;
use super::features::FeatureReader;
use super::probes::{ProbeSet, probe_pairs};
use super::rounds::{count, jobs, scores, spars};
use super::samples::Sampler;
use super::state::{Ledger, Mark, State, TimeSpent};
use super::{CurvePoint, GenerationReport, MatchPlan, Observer, Phase, Plan};
use crate::base::error::Result;
use crate::optimise::{Opponent, Optimiser, Pairing, Probes, Round, Stage, Trainer};
use crate::play::arena::{Arena, FaultWatch, Journal, PairResult, Pool, Setup, Tally};
use crate::play::player::outside::Doubts;
use crate::stats::{Estimate, Pentanomial};
use crate::weights::starts;

/// The recommended values of the tuned weights, and what has their network.
pub(super) type Answer<'a> = (&'a [f64], Option<&'a Trainer>);

/// Runs a plan in an arena.
pub struct Tuner<'a> {
    pub(super) plan: &'a Plan,
    arena: &'a mut Arena,
    journal: &'a mut Journal,
    observer: &'a mut dyn Observer,
    /// The costs since the last generation ended.
    began: Instant,
    game_seconds: Option<f64>,
    optimiser_seconds: f64,
}

impl<'a> Tuner<'a> {
    pub fn new(
        plan: &'a Plan,
        arena: &'a mut Arena,
        journal: &'a mut Journal,
        observer: &'a mut dyn Observer,
    ) -> Self {
        Self {
            plan,
            arena,
            journal,
            observer,
            began: Instant::now(),
            game_seconds: Some(0.0),
            optimiser_seconds: 0.0,
        }
    }

    /// Seeds the population.
    pub fn start(&mut self) -> Result<State> {
        let plan = self.plan;
        let tuned = plan.setup.tuned();
        let mut ledger = Ledger::default();
        self.forecast(&mut ledger);
        let probe_pairs = probe_pairs(&plan.setup, &plan.optimiser, ledger.budget(plan)) as u32;
        let mut games = Vec::new();
        if probe_pairs > 0 {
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
            Optimiser::new(&plan.optimiser, &tuned, ledger.stage(plan), probes, seed)?;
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
        state.ledger.doubts.merge(self.plan.doubts.clone());
        self.forecast(&mut state.ledger);
        self.note_idle_cores(&state.ledger);
        while !state.ledger.is_spent(self.plan) {
            let report = self.generation(state)?;
            self.observer.generation(state, &report)?;
            if state.ledger.is_spent(self.plan)
                && let Some(remark) = state.optimiser.remark()
            {
                self.observer.warn(remark.into());
            }
        }
        Ok(())
    }

    /// Turns new `hours` into pairs on this arena's cores, since the population is sized by them.
    fn forecast(&self, ledger: &mut Ledger) {
        if self.plan.hours.is_some() {
            let pairs = ledger.pairs + self.plan.pairs_on(self.arena.cores());
            ledger.time.get_or_insert(TimeSpent { seconds: 0.0, pairs });
        }
    }

    fn note_idle_cores(&self, ledger: &Ledger) {
        let (plan, cores) = (self.plan, self.arena.cores());
        let weights = plan.setup.tuned().len();
        let pairs = Optimiser::round_size(&plan.optimiser, weights, ledger.budget(plan));
        if pairs < cores && !ledger.is_spent(plan) {
            crate::base::progress::note(format!(
                "a round has only {pairs} pairs for {cores} cores; `cores` under [ga] makes a new run's rounds longer"
            ));
        }
    }

    fn generation(&mut self, state: &mut State) -> Result<GenerationReport> {
        let State { ledger, optimiser, trainer } = state;
        let (plan, before, began) = (self.plan, ledger.mark(self.plan), Instant::now());
        let (rung_index, rung) = (ledger.climb.rung, plan.ladder.rungs[ledger.climb.rung]);
        optimiser.hold(plan.held_on(rung_index), ledger.stage(plan));
        let mut sparring = Pentanomial::default();
        // A sparring engine with a limit of its own differs from the start, and from rung to rung.
        if rung.sparring_limit.is_some()
            && (ledger.climb.reached_at == ledger.pairs || ledger.generations == 0)
        {
            ledger.strengths.meet_another_sparring_engine();
        }
        let (generation, fitness) = loop {
            let stage = ledger.stage(plan);
            let round = self.timed(|| optimiser.ask(stage));
            optimiser.check()?;
            let setup = match trainer.as_ref().zip(plan.shape()) {
                Some((trainer, shape)) => plan.setup.with_networks(&trainer.contenders(shape))?,
                None => plan.setup.clone(),
            };
            let results = self.play_round(ledger, &round, &setup)?;
            for (_, result) in round.pairings.iter().zip(&results).filter(|(p, _)| spars(p)) {
                sparring.add_scored(result.total(), result.score());
            }
            let (stage, reader) = (ledger.stage(plan), FeatureReader::new(&setup, &plan.features));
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
            let ended = self.timed(|| optimiser.tell(stage, &round, &scores));
            optimiser.check()?;
            let fitness = self.timed(|| ledger.strengths.rate(&round, &scores, stage.pairs_played));
            if let Some(generation) = ended {
                break (generation, fitness);
            }
        };
        let seconds_a_pair = began.elapsed().as_secs_f64() / (ledger.pairs - before.pairs) as f64;
        let keep_time = |ledger: &mut Ledger| {
            let Some(seconds) = plan.hours.map(|hours| hours.spent()) else { return };
            let (costs, rung) = (plan.ladder.costs(), ledger.climb.rung);
            let on_rung = seconds_a_pair * costs[rung] / costs[rung_index];
            // Once the forecast has been played, what is left of the time would buy only a stub.
            let more = if ledger.is_spent(plan) {
                0
            } else {
                plan.affordable_pairs(rung, seconds, on_rung)
            };
            ledger.time = Some(TimeSpent { seconds, pairs: ledger.pairs + more });
        };
        keep_time(ledger);
        ledger.end_generation(plan, before);
        keep_time(ledger);
        let recommendation = self.timed(|| optimiser.recommendation());
        let curve = self.curve_point(ledger, before, (&recommendation, trainer.as_ref()))?;
        curve.iter().for_each(|point| ledger.strengths.hear_of_answer(point.estimate));
        Ok(GenerationReport {
            generation,
            fitness,
            rung,
            sparring_score: sparring.score(),
            recommendation,
            curve,
            seconds: std::mem::replace(&mut self.began, Instant::now()).elapsed().as_secs_f64(),
            game_seconds: self.game_seconds.replace(0.0),
            optimiser_seconds: std::mem::take(&mut self.optimiser_seconds),
        })
    }

    /// Does the optimiser's work on the arena's threads, while no game is being played.
    fn timed<T: Send>(&mut self, work: impl FnOnce() -> T + Send) -> T {
        let before = self.arena.cpu_time();
        let done = self.arena.pool().install(work);
        self.optimiser_seconds += (self.arena.cpu_time() - before).as_secs_f64();
        done
    }

    fn play_round(
        &mut self,
        ledger: &mut Ledger,
        round: &Round,
        setup: &Arc<Setup>,
    ) -> Result<Vec<PairResult>> {
        let plan = self.plan;
        let job = jobs(plan, ledger, round, setup);
        let mut results = Vec::with_capacity(round.pairings.len());
        self.arena.play(setup, round.pairings.len(), &job, &mut |_, result| {
            self.observer.pair(Phase::Tuning, &result)?;
            ledger.faults.count_pair(&result.faults, plan.fault_limits)?;
            let known = self.game_seconds.zip(result.cpu_nanos);
            self.game_seconds = known.map(|(seconds, nanos)| seconds + nanos as f64 / 1e9);
            self.optimiser_seconds += result.reading_nanos as f64 / 1e9;
            results.push(result);
            Ok(true)
        })?;
        count(ledger, round, &results);
        Ok(results)
    }

    /// Measures the recommendation if this generation passed one of the curve's marks.
    fn curve_point(
        &mut self,
        ledger: &mut Ledger,
        before: Mark,
        answer: Answer,
    ) -> Result<Option<CurvePoint>> {
        let plan = self.plan;
        if let Some((_, gain)) = plan.setup.simulated(answer.0)? {
            return Ok(Some(CurvePoint { estimate: Estimate::exact(gain), games: 0 }));
        }
        let [before, now] = [before, ledger.mark(plan)].map(|mark| plan.curve_marks(mark.share));
        let is_last = ledger.is_spent(plan) && plan.curve_points > 0;
        // Marks that come faster than generations wait their turn.
        if before.min(ledger.generations - 1) == now.min(ledger.generations) && !is_last {
            return Ok(None);
        }
        let terms = MatchPlan { rung: plan.ladder.top(), pairs: plan.curve_pairs, sprt: None };
        let until = plan.hours.zip(plan.timetable()).map(|(it, at)| it.spent() + at.curve_point);
        let start = starts(&plan.setup.tuned());
        let tally =
            self.measure(answer, &start, terms, (Phase::Curve, until), &mut ledger.faults)?;
        if ledger.curve_games == 0 || is_last {
            self.warn_of(&tally, "the curve", &mut ledger.doubts);
        }
        ledger.curve_games += tally.games();
        Ok(Some(CurvePoint { estimate: tally.pairs.estimate(), games: tally.games() }))
    }

    pub(super) fn warn_of(&mut self, tally: &Tally, place: &str, doubts: &mut Doubts) {
        for warning in tally.warnings(["the tuned side", "the starting side"]) {
            let warning = format!("in {place}, {warning}");
            self.observer.warn(warning.clone());
            doubts.note(warning);
        }
    }

    /// Plays an answer against other weights. Under `hours`, the match ends at the second `until`.
    pub(super) fn measure(
        &mut self,
        (weights, trainer): Answer,
        rival: &[f64],
        MatchPlan { rung, pairs, sprt }: MatchPlan,
        (phase, until): (Phase, Option<f64>),
        faults: &mut FaultWatch,
    ) -> Result<Tally> {
        let plan = self.plan;
        let seed = plan.seed.purpose(&phase.to_string());
        let (pool, seed) = match phase {
            Phase::Verdict | Phase::Timed => (Pool::Verdict, seed.index(rung.limit.amount())),
            // Each point of the curve has openings of its own, so that their luck averages out in its model.
            Phase::Step | Phase::Curve | Phase::Tuning => (Pool::Tuning, seed.index(faults.games)),
            Phase::Nudges => (Pool::Verdict, seed.index(faults.games)),
        };
        let (setup, player) = plan.trained(trainer)?;
        let mut contest = plan.contest([weights, rival], rung, pool, pairs, seed);
        (contest.setup, contest.entrants[0].player, contest.sprt) = (&setup, player, sprt);
        contest.deadline = plan.hours.zip(until).map(|(hours, until)| hours.moment(until));
        let event = if rung == plan.verdict.rung { "verdict" } else { "verdict, one step deeper" };
        let is_saved = phase == Phase::Verdict && plan.saved_games.is_some();
        contest.saved_as = is_saved.then_some((event, ["tuned", "start"]));
        self.journal.finish(self.arena, &contest, &mut |result| {
            self.observer.pair(phase, result)?;
            faults.count_pair(&result.faults, plan.fault_limits)
        })
    }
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
