//! Who can be rated together. Nothing but clean sweeps lies between two groups, so the games say
//! which is the stronger, but not by how much.

use super::{Bound, Encounter};

/// For each player, the players who are one step away.
struct Graph(Vec<Vec<usize>>);

impl Graph {
    fn new(players: usize, steps: impl Iterator<Item = [usize; 2]>) -> Self {
        let mut next = vec![Vec::new(); players];
        steps.for_each(|[from, to]| next[from].push(to));
        Self(next)
    }

    fn reached_from(&self, player: usize) -> Vec<bool> {
        let (mut seen, mut pending) = (vec![false; self.0.len()], vec![player]);
        while let Some(player) = pending.pop() {
            if !std::mem::replace(&mut seen[player], true) {
                pending.extend(&self.0[player]);
            }
        }
        seen
    }
}

pub struct Group {
    pub members: Vec<usize>,
    /// Whether a chain of players who scored against the next leads from the group to each player.
    is_over: Vec<bool>,
    is_under: Vec<bool>,
}

impl Group {
    /// Whether the group's rating is a lower bound, an upper bound or neither, compared with a
    /// player outside it.
    pub fn bound_beside(&self, player: usize) -> Bound {
        match (self.is_over[player], self.is_under[player]) {
            (true, _) => Bound::Lower,
            (_, true) => Bound::Upper,
            _ => Bound::Neither,
        }
    }

    /// A number that grows with each sweep between the group and the player.
    pub fn distance_from(&self, player: usize) -> usize {
        let between = if self.is_over[player] { &self.is_over } else { &self.is_under };
        between.iter().filter(|&&is_between| is_between).count()
    }
}

/// The groups, or else a player whom nothing links with the first. The anchors share a group, since
/// their distances are known.
pub fn groups(players: usize, met: &[&Encounter], anchors: &[usize]) -> Result<Vec<Group>, usize> {
    let mut scored =
        Vec::from_iter(anchors.windows(2).flat_map(|it| [[it[0], it[1]], [it[1], it[0]]]));
    for it in met {
        let [a, b] = it.between;
        scored.extend((it.points() > 0.0).then_some([a, b]));
        scored.extend((it.points() < it.games() as f64).then_some([b, a]));
    }
    let (scored, conceded) = (scored.iter().copied(), scored.iter().map(|&[a, b]| [b, a]));
    let linked = Graph::new(players, scored.clone().chain(conceded.clone())).reached_from(0);
    if let Some(apart) = linked.iter().position(|&seen| !seen) {
        return Err(apart);
    }
    let graphs = [Graph::new(players, scored), Graph::new(players, conceded)];
    let mut groups: Vec<Group> = Vec::new();
    for player in 0..players {
        if !groups.iter().any(|group| group.is_over[player] && group.is_under[player]) {
            let [is_over, is_under] = graphs.each_ref().map(|graph| graph.reached_from(player));
            let members = (0..players).filter(|&other| is_over[other] && is_under[other]).collect();
            groups.push(Group { members, is_over, is_under });
        }
    }
    Ok(groups)
}
