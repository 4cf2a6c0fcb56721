//! The GA built for noise. A genome places a child in a window around the population's centre.
//! Each child plays its reflection, the winners breed, and the window moves towards them.

mod answer;
mod evidence;
mod window;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use self::window::{Ring, Window};
use super::SHALLOW_DISCOUNT;
use super::breeding::{Member, assess, breed, sort_fittest_first};
use super::genome::Operators;
use super::seeding::found;
use super::settings::{Answer, Plan};
use crate::base::error::Result;
use crate::base::seed::Rng;
use crate::optimise::signal::Leads;
use crate::optimise::space::{Space, centroid, square};
use crate::optimise::{Individual, Insight, PairScore, Probes, Round, Stage, Strategy};

// The shares of the pairs that go to each `Duty`; mirrored pairs get the rest.
const SPARRING_SHARE: f64 = 0.01;
const START_SHARE: f64 = 0.01;
/// Instead of `START_SHARE`, while the gain is small.
const PROBATION_SHARE: f64 = 0.06;
const CENTRE_SHARE: f64 = 0.02;
const HALVES_SHARE: f64 = 0.06;
/// The share of the budget that tests proposed starting points.
const AUDITION_SHARE: f64 = 0.02;
/// Only so many winners are kept as parents, which bounds the checkpoint.
const MOST_PARENTS: usize = 128;
const FOUNDERS: usize = 16;
/// The best founders whose mean is proposed as a starting point.
const PROPOSING_FOUNDERS: usize = 8;

/// What a child's pair of games is for.
#[derive(Clone, Debug)]
enum Duty {
    /// Against its reflection: shows the way uphill.
    Mirror(Ring),
    /// Against the centre: shows whether the window is too wide.
    Centre,
    /// A random half of its offsets against the rest: shows which weights are steep.
    Halves(Vec<f64>),
    /// It gives its seat to the centre, which plays the start: shows how far there was to go.
    Start,
    /// It gives its seat to the answer, which plays the sparring engine for promotion.
    Sparring,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mirrored {
    plan: Plan,
    space: Space,
    operators: Operators,
    rng: Rng,
    window: Window,
    leads: Leads,
    /// The last round's winners, fittest first; before that, the founders.
    parents: Vec<Member>,
    /// Starting points from seeding or Texel tuning, which have yet to beat the start.
    proposals: Vec<Vec<f64>>,
    best: Vec<f64>,
    /// Runs through 0 to 1 evenly, to deal out duties.
    rota: f64,
    rung: usize,
    ochiai: Vec<Option<f64>>,
    #[serde(skip)]
    playing: Vec<(Member, Duty)>,
}

impl Mirrored {
    pub fn new(
        plan: Plan,
        space: Space,
        stage: Stage,
        probes: Option<&dyn Probes>,
        mut rng: Rng,
    ) -> Result<Self> {
        let founders = found(plan.seeding, &space, FOUNDERS, probes, &mut rng)?;
        let proven = &founders.points[..founders.proven.min(PROPOSING_FOUNDERS)];
        let proposals = if proven.is_empty() { Vec::new() } else { vec![centroid(proven)] };
        let mut in_window = |point: &Vec<f64>| {
            let side =
                |(at, start): (&f64, &f64)| if at == start { rng.random() } else { at > start };
            Member::founder(point.iter().zip(&space.start).map(side).map(f64::from).collect())
        };
        Ok(Self {
            parents: founders.points.iter().map(&mut in_window).collect(),
            operators: Operators::new(&plan, &space),
            window: Window::new(&space, plan.spread),
            leads: Leads::new(plan.margin),
            proposals,
            best: space.values(&space.start),
            rota: 0.0,
            rung: stage.rung,
            ochiai: founders.ochiai,
            playing: Vec::new(),
            plan,
            space,
            rng,
        })
    }

    /// A pair for each child. Steps shrink with the budget's root, so rounds can grow with it.
    pub fn round_size(plan: &Plan, pairs_budget: u64) -> usize {
        let by_root = (pairs_budget.isqrt() as usize / 2).next_multiple_of(16).clamp(16, 2048);
        plan.population.unwrap_or(by_root.min(pairs_budget as usize / 30).max(1))
    }

    /// Adds the child's pairing to the round.
    fn seat(&mut self, genes: &[f64], centre: &[f64], start_share: f64, round: &mut Round) -> Duty {
        self.rota = (self.rota + std::f64::consts::GOLDEN_RATIO).fract();
        // Sides that round to the same values teach nothing: the child then meets its mirror.
        if self.rota < SPARRING_SHARE {
            let answer = self.space.values(&self.window.answer.point);
            if answer != self.space.values(&self.space.start) {
                round.add_sparring(answer, 1);
                return Duty::Sparring;
            }
        }
        let offsets: Vec<f64> = genes
            .iter()
            .zip(&self.window.radii)
            .map(|(gene, radius)| radius * (2.0 * gene - 1.0))
            .collect();
        let mirror_from = SPARRING_SHARE + start_share + CENTRE_SHARE + HALVES_SHARE;
        if (SPARRING_SHARE..mirror_from).contains(&self.rota) {
            let (sides, duty) = self.steering_duel(&offsets, centre, start_share);
            if sides.0 != sides.1 {
                round.add_duel(sides, 1);
                return duty;
            }
        }
        let outer = self.rota < mirror_from + (1.0 - mirror_from) * self.window.outer_share;
        let ring = if outer { Ring::Outer } else { Ring::Inner };
        round
            .add_duel(self.space.straddle(centre, |i| ring.width() * offsets[i], &mut self.rng), 1);
        Duty::Mirror(ring)
    }

    /// The two sides of a game that steers the window.
    fn steering_duel(
        &mut self,
        offsets: &[f64],
        centre: &[f64],
        start_share: f64,
    ) -> ((Vec<f64>, Vec<f64>), Duty) {
        let space = &self.space;
        if self.rota < SPARRING_SHARE + start_share {
            return ((space.values(centre), space.values(&space.start)), Duty::Start);
        }
        let (mut child, _) = space.straddle(centre, |i| offsets[i], &mut self.rng);
        let mut rest = space.values(centre);
        let duty = if self.rota < SPARRING_SHARE + start_share + CENTRE_SHARE {
            Duty::Centre
        } else {
            let deal = |i: usize| {
                let moved = square(space.axes[i].unit(child[i]) - space.axes[i].unit(rest[i]));
                if self.rng.random() {
                    return moved;
                }
                std::mem::swap(&mut child[i], &mut rest[i]);
                -moved
            };
            Duty::Halves((0..space.len()).map(deal).collect())
        };
        ((child, rest), duty)
    }

    fn audition(&self, stage: Stage) -> Round {
        let pairs = ((AUDITION_SHARE * stage.pairs_budget as f64) as usize).clamp(8, 200);
        let mut round = Round::default();
        for proposal in &self.proposals {
            round.add_sparring(self.space.values(proposal), pairs);
        }
        round.pairings.truncate(stage.pairs_left());
        round
    }

    /// Starts from the best proposal, if it beat the start by a standard error.
    fn end_audition(&mut self, individuals: &[Individual]) {
        let lead = |one: &Individual| one.score - 0.5 - 0.45 / (one.games.max(1) as f64).sqrt();
        let entries = individuals.iter().map(lead).zip(std::mem::take(&mut self.proposals));
        if let Some((0.0.., point)) = entries.max_by(|a, b| a.0.total_cmp(&b.0)) {
            self.window.move_to(point);
        }
    }

    /// The better of each child and its reflection becomes a parent.
    fn reinsert(&mut self, round: &Round, scores: &[PairScore]) -> Vec<Individual> {
        let (mut winners, mut individuals) = (Vec::new(), Vec::new());
        for (((mut child, duty), pairing), result) in
            self.playing.drain(..).zip(&round.pairings).zip(scores)
        {
            let Duty::Mirror(_) = duty else { continue };
            let lead = self.leads.lead(result);
            for (seat, score, fitness) in [(0, result.score, lead), (1, 1.0 - result.score, -lead)]
            {
                let weights = round.candidates[pairing.candidate + seat].clone();
                individuals.push(Individual { weights, games: 2, score, fitness: fitness + 0.0 });
            }
            if lead < 0.0 {
                child.genes.iter_mut().for_each(|gene| *gene = 1.0 - *gene);
            }
            child.score = lead.abs();
            winners.push(child);
        }
        let Some(best) = individuals.iter().max_by(|a, b| a.fitness.total_cmp(&b.fitness)) else {
            return round.standings(scores, |result| self.leads.lead(result));
        };
        self.best.clone_from(&best.weights);
        assess(&mut winners, self.plan.slope);
        sort_fittest_first(&mut winners);
        winners.truncate(MOST_PARENTS);
        self.parents = winners;
        individuals
    }
}

impl Strategy for Mirrored {
    fn ask(&mut self, stage: Stage) -> Round {
        if !self.proposals.is_empty() {
            return self.audition(stage);
        }
        let count = stage.whole_round(Self::round_size(&self.plan, stage.pairs_budget));
        let mut round = Round::default();
        self.playing.clear();
        if self.plan.adapt {
            self.window.adapt(stage);
        }
        self.window.fit_bounds(stage, &self.space);
        let start_share =
            if self.window.is_on_probation(stage) { PROBATION_SHARE } else { START_SHARE };
        let centre = self.window.middle();
        for child in breed(&self.parents, count, &self.plan, &self.operators, &mut self.rng) {
            let duty = self.seat(&child.genes, &centre, start_share, &mut round);
            self.playing.push((child, duty));
        }
        round
    }

    fn tell(&mut self, stage: Stage, round: &Round, scores: &[PairScore]) -> Vec<Individual> {
        if !self.proposals.is_empty() {
            let individuals = round.standings(scores, |result| self.leads.lead(result));
            self.end_audition(&individuals);
            return individuals;
        }
        if std::mem::replace(&mut self.rung, stage.rung) != stage.rung {
            self.window.answer.discount(SHALLOW_DISCOUNT);
        }
        let mut mirrored = Vec::new();
        for ((child, duty), result) in self.playing.iter().zip(scores) {
            match duty {
                Duty::Mirror(ring) => {
                    self.leads.observe(result);
                    mirrored.push((*ring, self.leads.lead(result), child.genes.as_slice()));
                }
                Duty::Centre => self.window.weigh_ring(stage, result.score),
                Duty::Start => self.window.weigh_progress(stage, result.score),
                Duty::Halves(sides) => {
                    self.window.weigh_halves(stage, self.leads.lead(result), sides)
                }
                Duty::Sparring => {}
            }
        }
        self.window.follow(stage, &mirrored, self.plan.adapt);

        self.reinsert(round, scores)
    }

    fn consider(&mut self, weights: &[f64]) {
        self.proposals.push(self.space.point(weights));
    }

    fn recommendation(&self) -> Vec<f64> {
        match self.plan.answer {
            Answer::Best => self.best.clone(),
            Answer::Mean => self.space.values(&self.window.answer.point),
        }
    }

    fn insights(&self) -> Vec<Insight> {
        let insight = |(weight, &ochiai)| Insight {
            ochiai,
            ..self.window.insight(weight, &self.space, self.leads.elo_per_lead())
        };
        self.ochiai.iter().enumerate().map(insight).collect()
    }
}
