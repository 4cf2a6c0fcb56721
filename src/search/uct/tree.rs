//! UCT's tree: flat arrays in which siblings lie side by side, the visited ones first.

use super::FinalChoice;
use crate::base::os::try_grow;
use crate::games::{MAX_MOVES, Move, Ranked};

pub const ROOT: usize = 0;

#[derive(Clone, Copy)]
struct Node {
    /// Double precision, or a long search would stop noticing new rewards.
    rewards: f64,
    visits: u32,
    /// Zero until the node is expanded.
    first_child: u32,
    children: u16,
    tried: u16,
    mv: Move,
    /// The child that may be expanded beyond the nominal depth.
    favourite: Move,
}

impl Node {
    fn leaf(mv: Move) -> Self {
        let favourite = Move::NONE;
        Self { rewards: 0.0, visits: 0, first_child: 0, children: 0, tried: 0, mv, favourite }
    }
}

/// Groups of siblings are padded to this, so that their bounds are computed side by side.
const LANES: usize = 4;

const LOGARITHMS: usize = 1 << 10;

pub struct Tree {
    nodes: Vec<Node>,
    /// Each node's mean reward, for whoever moved into it; minus infinity until it is visited.
    means: Vec<f32>,
    /// One over the root of each node's visits.
    doubts: Vec<f32>,
    most_nodes: usize,
    logarithms: Box<[f32; LOGARITHMS]>,
}

impl Tree {
    pub fn new(megabytes: u32) -> Self {
        let bytes_a_node = size_of::<Node>() + 2 * size_of::<f32>();
        let most_nodes = ((megabytes as usize) << 20) / bytes_a_node;
        let logarithms = Box::new(std::array::from_fn(|n| libm::logf(n.max(1) as f32)));
        Self { nodes: Vec::new(), means: Vec::new(), doubts: Vec::new(), most_nodes, logarithms }
    }

    /// Leaves only an unvisited root.
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.means.clear();
        self.doubts.clear();
        self.nodes.push(Node::leaf(Move::NONE));
        self.pad();
    }

    fn pad(&mut self) {
        let length = self.nodes.len().next_multiple_of(LANES);
        self.nodes.resize(length, Node::leaf(Move::NONE));
        self.means.resize(length, f32::NEG_INFINITY);
        self.doubts.resize(length, 0.0);
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.nodes.len() + MAX_MOVES > self.most_nodes
    }

    pub fn expand(&mut self, node: usize, moves: &[Ranked], favourite: Move) {
        let (first_child, children) = (self.nodes.len() as u32, moves.len() as u16);
        self.nodes[node] = Node { first_child, children, favourite, ..self.nodes[node] };
        self.nodes.extend(moves.iter().map(|ranked| Node::leaf(ranked.mv)));
        self.pad();
        let length = self.nodes.len();
        if self.nodes.capacity() < length + MAX_MOVES + LANES {
            let more = length.min(self.most_nodes.saturating_sub(length)) + MAX_MOVES + LANES;
            let Self { nodes, means, doubts, .. } = self;
            if !(try_grow(means, more) && try_grow(doubts, more) && try_grow(nodes, more)) {
                self.most_nodes = length;
            }
        }
    }

    #[inline]
    pub fn is_expanded(&self, node: usize) -> bool {
        self.nodes[node].first_child != 0
    }

    #[inline]
    pub fn mv(&self, node: usize) -> Move {
        self.nodes[node].mv
    }

    #[inline]
    pub fn favourite(&self, node: usize) -> Move {
        self.nodes[node].favourite
    }

    #[inline]
    pub fn visits(&self, node: usize) -> u32 {
        self.nodes[node].visits
    }

    pub fn mean(&self, node: usize) -> f32 {
        self.means[node]
    }

    #[inline]
    pub fn untried(&self, node: usize) -> u32 {
        (self.nodes[node].children - self.nodes[node].tried).into()
    }

    /// Counts the `which`th untried child as tried, and returns it.
    #[inline]
    pub fn try_child(&mut self, node: usize, which: u32) -> usize {
        let parent = &mut self.nodes[node];
        let child = parent.first_child as usize + usize::from(parent.tried);
        parent.tried += 1;
        self.nodes.swap(child, child + which as usize);
        child
    }

    /// Removes the child just tried, whose move proved illegal.
    pub fn drop_last_tried(&mut self, node: usize) {
        let parent = &mut self.nodes[node];
        parent.tried -= 1;
        parent.children -= 1;
        let Node { first_child, tried, children, .. } = *parent;
        let first = first_child as usize;
        self.nodes.swap(first + usize::from(tried), first + usize::from(children));
    }

    #[inline]
    pub fn credit(&mut self, index: usize, reward: f32) {
        let node = &mut self.nodes[index];
        if node.visits < u32::MAX {
            node.visits += 1;
            node.rewards += f64::from(reward);
        }
        let share = 1.0 / node.visits as f32;
        self.means[index] = node.rewards as f32 * share;
        self.doubts[index] = share.sqrt();
    }

    /// The natural logarithm of a number's leading bits, which is close enough and much faster.
    #[inline]
    fn logarithm(&self, number: u32) -> f32 {
        let dropped = u32::BITS - (number / LOGARITHMS as u32).leading_zeros();
        self.logarithms[(number >> dropped) as usize] + dropped as f32 * std::f32::consts::LN_2
    }

    /// The child with the highest `mean + exploration * sqrt(ln(visits) / its visits)`.
    #[inline]
    pub fn most_promising(&self, node: usize, exploration: f32) -> Option<usize> {
        let Node { first_child, children, visits, .. } = self.nodes[node];
        let first = first_child as usize;
        let group = first..first + usize::from(children).next_multiple_of(LANES);
        let means = self.means[group.clone()].as_chunks::<LANES>().0;
        let doubts = self.doubts[group].as_chunks::<LANES>().0;
        let scale = exploration * self.logarithm(visits).sqrt();

        // Each lane keeps its own leader, without branches, so that the loop is vectorised.
        let (mut highest, mut rows) = ([f32::NEG_INFINITY; LANES], [0_u32; LANES]);
        for (row, (means, doubts)) in (0_u32..).zip(means.iter().zip(doubts)) {
            for lane in 0..LANES {
                let bound = means[lane] + scale * doubts[lane];
                let leads = bound > highest[lane];
                rows[lane] = if leads { row } else { rows[lane] };
                highest[lane] = if leads { bound } else { highest[lane] };
            }
        }
        let lane = (1..LANES).fold(0, |a, b| if highest[b] > highest[a] { b } else { a });
        (children > 0).then_some(first + rows[lane] as usize * LANES + lane)
    }

    pub fn tried(&self, node: usize) -> std::ops::Range<usize> {
        let first = self.nodes[node].first_child as usize;
        first..first + usize::from(self.nodes[node].tried)
    }

    /// The visited child that is best by the given measure, and then by the other one.
    pub fn best_child(&self, node: usize, choice: FinalChoice) -> Option<usize> {
        self.tried(node).max_by(|&a, &b| {
            let by_mean = self.means[a].total_cmp(&self.means[b]);
            let by_visits = self.visits(a).cmp(&self.visits(b));
            match choice {
                FinalChoice::Mean => by_mean.then(by_visits),
                FinalChoice::Visits => by_visits.then(by_mean),
            }
        })
    }

    #[cfg(test)]
    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.means[..]) + size_of_val(&self.doubts[..])
    }
}
