//! The matches that close a run. Games at the target choose how much of the optimiser's proposal to
//! take, and other games judge the result.

use super::nudges::{self, GROUPS, Replay};
use super::step::{StepChoice, choose_share, partway};
use super::tuner::{Answer, Tuner};
use super::{
    CheckMethod, EqualTime, Finding, Judgement, MatchPlan, Phase, RefereeCheck, Rung, State,
    Verdict,
};
use crate::base::error::Result;
use crate::play::arena::{FaultWatch, Pool, Tally};
use crate::play::player::Limit;
use crate::play::player::outside::Doubts;
use crate::stats::Estimate;
use crate::weights::starts;

/// What the closing matches find out beside their results.
struct Notes {
    faults: FaultWatch,
    doubts: Doubts,
    /// This stays as it is unless there is a referee.
    check: RefereeCheck,
}

impl Tuner<'_> {
    pub fn verdict(&mut self, state: &State) -> Result<Verdict> {
        let (plan, ledger, timetable) = (self.plan, &state.ledger, self.plan.timetable());
        let (tuned, proposal) = (plan.setup.tuned(), state.optimiser.recommendation());
        let (faults, doubts) = (ledger.faults.clone(), ledger.doubts.clone());
        let mut notes = Notes { faults, doubts, check: RefereeCheck::default() };
        notes.doubts.warnings.extend(state.optimiser.remark().map(String::from));
        let choose_step = || self.choose_step(&proposal, &mut notes.faults);
        let mut step = (plan.step_pairs > 0).then(choose_step).transpose()?;
        let share = step.as_ref().map_or(1.0, |(step, _)| step.share);
        let weights = partway(&tuned, &proposal, share);
        let answer = (&weights[..], state.trainer.as_ref());

        let mut verdict = Verdict {
            tuning_games: 2 * ledger.pairs,
            curve_games: ledger.curve_games,
            inert: state.optimiser.held().map(|index| tuned[index].name.clone()).collect(),
            ..Verdict::of_unchanged_weights(plan, step.as_ref().map(|(_, tally)| tally))
        };
        if share > 0.0 {
            let until = timetable.as_ref().map(|it| it.verdict);
            let (top, tally) = self.judge(answer, (plan.verdict, until), None, &mut notes)?;
            let finding = top.clone().allowing_for(&notes.check).verdict;
            verdict.verdict_games = tally.games();
            match &mut step {
                // Weights that have been shown to be worse are of no use to anyone.
                Some((step, _)) if finding == Finding::Loss => {
                    step.withdraw(notes.check.widen(top.estimate))
                }
                _ => {
                    let terms = (plan.deeper, timetable.as_ref().map(|it| it.deeper));
                    let (deeper, more) = self.judge(answer, terms, Some(finding), &mut notes)?;
                    verdict.verdict_games += more.games();
                    verdict.equal_time = self.at_equal_time(answer, &tally)?;
                    [verdict.top, verdict.deeper] =
                        [top, deeper].map(|judgement| judgement.allowing_for(&notes.check));
                }
            }
        }
        verdict.check = plan.setup.has_referee().then_some(notes.check);
        verdict.unseen = match plan.setup.game_type() {
            Some(game_type) => Some(plan.openings.holds_back(&*game_type.start())),
            None => verdict.check.map_or(Some(true), |check| check.unseen()),
        };
        verdict.openings = plan.openings.listed(Pool::Verdict).map(|held| held.len() as u64);
        (verdict.step, verdict.faults) = (step.map(|(step, _)| step), notes.faults.total());
        verdict.repeatable &= !notes.doubts.plays_differently;
        verdict.warnings = notes.doubts.warnings;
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
        let middle = self.end_of_first_part(end, 2);
        let first = self.measure((proposal, None), &start, terms, (Phase::Step, middle), faults)?;
        let whole = first.pairs.estimate();
        let is_upper_half = whole.elo > 0.0;
        let [ahead, behind] = if is_upper_half { [proposal, &half] } else { [&half[..], &start] };
        let second = self.measure((ahead, None), behind, terms, (Phase::Step, end), faults)?;
        let share = choose_share(whole, second.pairs.estimate(), is_upper_half);
        // With choices or coarse steps, a part of the way can be none of it or all of it.
        let step = StepChoice {
            share: match partway(&tuned, proposal, share) {
                weights if weights == start => 0.0,
                weights if weights == proposal => 1.0,
                _ => share,
            },
            games: first.games() + second.games(),
            proposal: Some(whole),
            withdrawn: None,
        };
        Ok((step, first))
    }

    /// Plays an answer against the start, and tests a referee's finding unless the same one is
    /// `established` already. Under `hours`, all of it ends at the second `until`.
    fn judge(
        &mut self,
        answer: Answer,
        (terms, until): (MatchPlan, Option<f64>),
        established: Option<Finding>,
        notes: &mut Notes,
    ) -> Result<(Judgement, Tally)> {
        let (plan, start) = (self.plan, starts(&self.plan.setup.tuned()));
        let phase = (Phase::Verdict, self.end_of_first_part(until, plan.replays()));
        let tally = self.measure(answer, &start, terms, phase, &mut notes.faults)?;
        self.warn_of(&tally, &format!("the verdict at {}", terms.rung), &mut notes.doubts);
        let mut judgement = Judgement::new(&tally, terms);
        if plan.tunes_an_engine() && terms.rung.depth.is_some() {
            judgement.discount_free_search();
        }
        if !plan.setup.has_referee() {
            return Ok((judgement, tally));
        }

        let Notes { check, faults, .. } = notes;
        check.few_games |= tally.repeats();
        let finding = judgement.clone().allowing_for(check).verdict;
        if !tally.has_unnamed_games {
            check.method = CheckMethod::Names;
        } else if finding != Finding::NoGainShown && Some(finding) != established {
            let (pairs, before) = (nudges::pairs_a_group(tally.played()), faults.games);
            let terms = MatchPlan { pairs, sprt: None, ..terms };
            if let Some(replay) = self.replay_nudged(answer.0, terms, until, faults)? {
                (check.method, check.games) =
                    (CheckMethod::Nudges, check.games + faults.games - before);
                check.spread = check.spread.into_iter().chain(replay.spread).reduce(f64::max);
                check.few_games |= replay.spread.is_some();
                if !replay.confirms(finding == Finding::Gain, check.few_games) {
                    judgement.overturn();
                }
            }
        }
        Ok((judgement, tally))
    }

    /// Plays each group of nudged weights on these terms, if there are any.
    fn replay_nudged(
        &mut self,
        weights: &[f64],
        terms: MatchPlan,
        until: Option<f64>,
        faults: &mut FaultWatch,
    ) -> Result<Option<Replay>> {
        let seed = self.plan.seed.purpose("nudged weights").index(faults.games);
        let Some(groups) = nudges::nudged(&self.plan.setup.tuned(), weights, seed) else {
            return Ok(None);
        };
        let mut results = Vec::new();
        for (index, [tuned, start]) in groups.iter().enumerate() {
            // Few games may favour `a` or `b` whatever their weights, so the two take turns.
            let (a, b, sign) =
                if index % 2 == 0 { (tuned, start, 1.0) } else { (start, tuned, -1.0) };
            let phase = (Phase::Nudges, self.end_of_first_part(until, (GROUPS - index) as u64));
            results.push((self.measure((a, None), b, terms, phase, faults)?.pairs, sign));
        }
        Ok(Replay::of(&results, groups.iter().any(|[_, start]| *start != groups[0][1])))
    }

    /// Under `hours`, when the first of so many equal parts ends, if they last from now to `until`.
    fn end_of_first_part(&self, until: Option<f64>, parts: u64) -> Option<f64> {
        let now = self.plan.hours?.spent();
        Some(now + (until? - now) / parts as f64)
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
