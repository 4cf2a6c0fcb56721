//! The matches that close a run. Games at the target choose how much of the optimiser's proposal to
//! take, and other games judge the result.

use super::step::{StepChoice, choose_share, partway};
use super::tuner::{Answer, Tuner};
use super::{EqualTime, Finding, Judgement, MatchPlan, Phase, Rung, State, Verdict};
use crate::base::error::Result;
use crate::play::arena::{FaultWatch, Pool, Tally};
use crate::play::player::Limit;
use crate::stats::Estimate;
use crate::weights::starts;

impl Tuner<'_> {
    pub fn verdict(&mut self, state: &State) -> Result<Verdict> {
        let (plan, ledger) = (self.plan, &state.ledger);
        let (tuned, proposal) = (plan.setup.tuned(), state.optimiser.recommendation());
        let (mut faults, timetable) = (ledger.faults.clone(), plan.timetable());
        let mut step =
            (plan.step_pairs > 0).then(|| self.choose_step(&proposal, &mut faults)).transpose()?;
        let share = step.as_ref().map_or(1.0, |(step, _)| step.share);
        let weights = partway(&tuned, &proposal, share);
        let answer = (&weights[..], state.trainer.as_ref());

        let mut verdict = Verdict {
            tuning_games: 2 * ledger.pairs,
            curve_games: ledger.curve_games,
            inert: state.optimiser.held().map(|index| tuned[index].name.clone()).collect(),
            ..Verdict::of_unchanged_weights(plan, step.as_ref().map(|(_, tally)| tally))
        };
        let mut ignores_seed = false;
        if share > 0.0 {
            let until = timetable.as_ref().map(|it| it.verdict);
            let (top, tally) = self.judge(answer, plan.verdict, until, &mut faults)?;
            (verdict.verdict_games, ignores_seed) = (tally.games(), tally.ignores_seed);
            match &mut step {
                // Weights that have been shown to be worse are of no use to anyone.
                Some((step, _)) if top.verdict == Finding::Loss => step.withdraw(top.estimate),
                _ => {
                    let until = timetable.as_ref().map(|it| it.deeper);
                    let (deeper, more) = self.judge(answer, plan.deeper, until, &mut faults)?;
                    verdict.verdict_games += more.games();
                    verdict.equal_time = self.at_equal_time(answer, &tally)?;
                    (verdict.top, verdict.deeper) = (top, deeper);
                }
            }
        }
        let start = plan.setup.game_type().map(|game_type| game_type.start());
        verdict.unseen = Some(start.map_or(!ignores_seed, |it| plan.openings.holds_back(&*it)));
        verdict.openings = plan.openings.listed(Pool::Verdict).map(|held| held.len() as u64);
        (verdict.step, verdict.faults) = (step.map(|(step, _)| step), faults.total());
        let judged = verdict.judged_weights(&tuned, &proposal);
        verdict.elo_left = plan.setup.simulated(&judged)?.map(|(elo, _)| -elo);
        Ok(verdict)
    }

    /// Plays the proposal against the start, and then the weights halfway between them against
    /// whichever of the two did better. Also returns the first of those matches.
    fn choose_step(
        &mut self,
        proposal: &[f64],
        faults: &mut FaultWatch,
    ) -> Result<(StepChoice, Tally)> {
        let (plan, tuned) = (self.plan, self.plan.setup.tuned());
        let (start, half) = (starts(&tuned), partway(&tuned, proposal, 0.5));
        if proposal == start {
            return Ok((StepChoice::default(), Tally::default()));
        }
        let terms = MatchPlan { pairs: plan.step_pairs.div_ceil(2), sprt: None, ..plan.verdict };
        let end = plan.timetable().map(|it| it.step);
        let middle = plan.hours.zip(end).map(|(hours, end)| hours.spent().midpoint(end));
        let first = self.measure((proposal, None), &start, terms, (Phase::Step, middle), faults)?;
        let whole = first.pairs.estimate();
        let is_upper_half = whole.elo > 0.0;
        let [ahead, behind] = if is_upper_half { [proposal, &half] } else { [&half[..], &start] };
        let second = self.measure((ahead, None), behind, terms, (Phase::Step, end), faults)?;
        let share = choose_share(whole, second.pairs.estimate(), is_upper_half);
        let step = StepChoice {
            share: if partway(&tuned, proposal, share) == start { 0.0 } else { share },
            games: first.games() + second.games(),
            proposal: Some(whole),
            withdrawn: None,
        };
        Ok((step, first))
    }

    fn judge(
        &mut self,
        answer: Answer,
        terms: MatchPlan,
        until: Option<f64>,
        faults: &mut FaultWatch,
    ) -> Result<(Judgement, Tally)> {
        let start = starts(&self.plan.setup.tuned());
        let tally = self.measure(answer, &start, terms, (Phase::Verdict, until), faults)?;
        self.warn_of(&tally, &format!("the verdict at {}", terms.rung));
        let mut judgement = Judgement::new(&tally, terms);
        if self.plan.tunes_an_engine() && terms.rung.depth.is_some() {
            judgement.discount_free_search();
        }
        Ok((judgement, tally))
    }

    /// Gives both sides the time that the starting weights took for a move in the verdict.
    fn at_equal_time(&mut self, answer: Answer, verdict: &Tally) -> Result<Option<EqualTime>> {
        let (plan, start) = (self.plan, starts(&self.plan.setup.tuned()));
        if plan.equal_time_pairs == 0 {
            return Ok(None);
        }
        let ms = (verdict.cost[1].ms().round() as u64).max(1);
        let rung = Rung::at(Limit::Millis(ms), plan.setup.players());
        let terms = MatchPlan { rung, pairs: plan.equal_time_pairs, sprt: None };
        let phase = (Phase::Timed, plan.timetable().map(|it| it.equal_time));
        let tally = self.measure(answer, &start, terms, phase, &mut FaultWatch::default())?;
        let Estimate { elo, elo_low, elo_high, .. } = tally.pairs.estimate();
        Ok(Some(EqualTime { ms, games: 2 * tally.pairs.pairs(), elo, elo_low, elo_high }))
    }
}
