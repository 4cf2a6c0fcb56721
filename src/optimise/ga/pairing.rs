//! How many members there are, and who plays whom.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::census::Member;
use super::settings::{Opponents, Preset};
use crate::base::seed::Rng;
use crate::optimise::protocol::{Opponent, PAIRS_A_CORE, PairScore, Pairing, Round, Stage};
use crate::optimise::signal::Leads;

/// The members for each unit of `sqrt(pairs)`, with many weights. One result moves the population by
/// one member's share, so few members travel fast, and many are moved less by luck.
const MEMBERS: f64 = 1.2;
/// From this number on, weights count as many.
const MANY_WEIGHTS: f64 = 64.0;
/// The published GA's population.
const TEXTBOOK_MEMBERS: usize = 64;
/// A population is made smaller if the budget would otherwise end within fewer generations.
const LEAST_GENERATIONS: usize = 12;
/// These bound a generation's memory and the checkpoint.
const MOST_MEMBERS: usize = 4096;
const MOST_GENES: usize = 1 << 21;
/// A member looks for its rival among at most this many others, which bounds the time.
const MOST_COMPARED: usize = 256;
/// Where members play each other, one more pair for each of so many is against the sparring engine.
/// Those pairs decide promotion, and give the logs' fitness its level.
const SPARRING_INTERVAL: usize = 32;

/// The size of a generation.
#[derive(Clone, Copy)]
pub struct Size {
    opponents: Opponents,
    pub members: usize,
    /// How often each member plays each of its opponents.
    laps: usize,
}

impl Size {
    /// For a population that is yet to be founded.
    pub fn new(preset: &Preset, weights: usize, stage: Stage) -> Self {
        let with = |members: usize| match preset.opponents {
            Opponents::Mirror => Self::with(members.next_multiple_of(2), preset, weights, stage),
            _ => Self::with(members, preset, weights, stage),
        };
        let wanted = wanted_members(preset, weights, stage);
        let most = wanted.min(MOST_MEMBERS).min(MOST_GENES / weights);
        // A narrow population travels only by its generations, of which a large round robin has too few.
        let most_pairs =
            if preset.finds_spread() { 2 * wanted * preset.pairs_per_member() } else { usize::MAX };
        let most_pairs = most_pairs.min(stage.pairs_budget as usize / LEAST_GENERATIONS);
        let is_affordable = |size: &Self| size.pairs() <= most_pairs;
        match preset.population {
            Some(members) => with(members),
            None => (4..=most).rev().map(with).find(is_affordable).unwrap_or(with(4)),
        }
    }

    /// A population that is smaller than the run now wants, as after an extension, plays longer duels.
    pub fn with(members: usize, preset: &Preset, weights: usize, stage: Stage) -> Self {
        let follows_budget = preset.population.is_none() && preset.opponents == Opponents::Mirror;
        let wanted = if follows_budget { wanted_members(preset, weights, stage) } else { members };
        let laps = preset.pairs_per_member() * (wanted / members).max(1);
        Self { opponents: preset.opponents, members, laps }
    }

    /// How many generations of this size are played as one, so as to keep the preset's cores busy.
    pub fn length_for_cores(self, preset: &Preset, stage: Stage) -> usize {
        let wanted = (PAIRS_A_CORE * preset.cores.unwrap_or(0)).div_ceil(self.pairs());
        wanted.min(stage.pairs_budget as usize / LEAST_GENERATIONS / self.pairs()).max(1)
    }

    pub fn times(self, length: usize) -> Self {
        Self { laps: self.laps * length, ..self }
    }

    fn contests(self) -> usize {
        self.laps
            * match self.opponents {
                Opponents::Sparring => self.members,
                Opponents::Mirror | Opponents::SelfPlay => self.members / 2,
                Opponents::RoundRobin => self.members * (self.members - 1) / 2,
            }
    }

    fn extra_sparring_pairs(self) -> usize {
        match self.opponents {
            Opponents::Sparring => 0,
            _ => self.contests().div_ceil(SPARRING_INTERVAL),
        }
    }

    pub fn pairs(self) -> usize {
        self.contests() + self.extra_sparring_pairs()
    }

    /// Adds a generation's pairings. The last generation takes whatever the budget has left.
    pub fn fill(self, round: &mut Round, rivals: &[[usize; 2]], stage: Stage, rng: &mut Rng) {
        let pairs = stage.whole_round(self.pairs());
        let contests = pairs - self.extra_sparring_pairs().min(pairs - 1);
        let mut order = Vec::from_iter(0..self.members);
        for lap in 0.. {
            if round.pairings.len() >= contests {
                break;
            }
            let mut duel =
                |[first, second]: [usize; 2]| round.add_pair(first, Opponent::Candidate(second));
            match self.opponents {
                Opponents::Mirror => rivals.iter().copied().for_each(duel),
                Opponents::SelfPlay => {
                    order.shuffle(rng);
                    order.as_chunks().0.iter().copied().for_each(duel);
                }
                Opponents::RoundRobin => {
                    (0..self.members)
                        .for_each(|second| (0..second).for_each(|first| duel([first, second])));
                }
                // All members meet the sparring engine on the same openings, so that their scores compare.
                Opponents::Sparring => round.pairings.extend(order.iter().map(|&candidate| {
                    Pairing { candidate, opponent: Opponent::Sparring, opening: lap }
                })),
            }
        }
        round.pairings.truncate(contests);
        for _ in contests..pairs {
            round.add_pair(rng.random_range(0..self.members), Opponent::Sparring);
        }
    }
}

/// From near 0 for one weight to 1 for many. Luck moves every weight, so few weights can do with a small
/// population. That one travels fast even while it is narrow, and has less need to widen.
pub fn crowding(weights: usize) -> f64 {
    (weights as f64 / MANY_WEIGHTS).min(1.0)
}

fn wanted_members(preset: &Preset, weights: usize, stage: Stage) -> usize {
    // Late in a run, even a few weights gain more from standing still than from travelling fast.
    let progress = stage.pairs_played as f64 / stage.pairs_budget as f64;
    let by_budget =
        MEMBERS * (stage.pairs_budget as f64).sqrt() * crowding(weights).sqrt().max(progress / 2.0);
    if preset.finds_spread() {
        by_budget as usize / preset.pairs_per_member()
    } else {
        TEXTBOOK_MEMBERS
    }
}

/// Gives each member in turn the free one that lies most opposite to it. What both have lost by
/// their mutations then cancels, and their result shows which way is up.
pub fn most_unlike(members: &[Member], means: &[f64], metric: &[f64]) -> Vec<[usize; 2]> {
    let offsets = |member: &Member| {
        let genes = member.genes.iter().zip(means).zip(metric);
        Vec::from_iter(genes.map(|((gene, mean), factor)| (gene - mean) * factor))
    };
    let offsets = Vec::from_iter(members.iter().map(offsets));
    let (mut free, mut rivals) = (Vec::from_iter(0..members.len()), Vec::new());
    while let Some(member) = free.pop() {
        let likeness = |other: usize| {
            offsets[member].iter().zip(&offsets[other]).map(|(a, b)| a * b).sum::<f64>()
        };
        let compared = free.iter().enumerate().rev().take(MOST_COMPARED);
        let least =
            compared.map(|(at, &other)| (at, likeness(other))).min_by(|a, b| a.1.total_cmp(&b.1));
        rivals.extend(least.map(|(at, _)| [member, free.remove(at)]));
    }
    rivals
}

/// A pair of games that selection goes by.
pub struct Contest {
    pub member: usize,
    /// Another member, or else the sparring engine.
    pub rival: Option<usize>,
    /// The member's lead, with a variance of about 1.
    pub lead: f64,
}

/// A round's results, but for any extra pairs against the sparring engine.
pub fn contests(
    opponents: Opponents,
    round: &Round,
    scores: &[PairScore],
    leads: &mut Leads,
) -> Vec<Contest> {
    let counts = |(pairing, _): &(&Pairing, _)| {
        pairing.opponent != Opponent::Sparring || opponents == Opponents::Sparring
    };
    let results = Vec::from_iter(round.pairings.iter().zip(scores).filter(counts));
    results.iter().for_each(|(_, result)| leads.observe(result));
    let contest = |&(pairing, result): &(&Pairing, &PairScore)| Contest {
        member: pairing.candidate,
        rival: pairing.opponent.candidate(),
        lead: leads.lead(result),
    };
    results.iter().map(contest).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::seed::Seed;
    use crate::optimise::ga::GaSettings;

    #[test]
    fn members_meet_their_opposites() {
        let genes = [[1.0, 1.0], [1.0, -1.0], [-1.0, -1.0], [-0.9, 1.0]];
        let members = genes.map(|genes| Member { genes: genes.into(), ..Member::default() });
        assert_eq!(most_unlike(&members, &[0.0; 2], &[1.0; 2]), [[3, 1], [2, 0]]);
    }

    #[test]
    fn in_a_round_robin_each_member_meets_each_other_once() {
        let table = "opponents = 'round-robin'\npopulation = 5";
        let preset = toml::from_str::<GaSettings>(table).unwrap().preset(false, false);
        let (stage, mut round) = (Stage { pairs_played: 0, pairs_budget: 99 }, Round::default());
        Size::new(&preset, 3, stage).fill(&mut round, &[], stage, &mut Seed(1).rng());
        let duels =
            round.pairings.iter().filter_map(|it| Some([it.candidate, it.opponent.candidate()?]));
        let expected = (0..5).flat_map(|second| (0..second).map(move |first| [first, second]));
        assert!(duels.eq(expected));
        assert_eq!(round.pairings.len(), 11);
    }
}
