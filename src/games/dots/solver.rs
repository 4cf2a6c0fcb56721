//! The exact solver: a series of searches that each ask whether a margin can be reached.
//!
//! A step of the search is a whole turn. Captures are resolved at once, one edge stands for all
//! that come to the same, and chains that have come loose are known by their lengths alone.

use std::sync::atomic::{AtomicBool, Ordering};

use super::board::{Edges, Layout};
use super::captures::Captures;
use super::chains::Chains;
use super::endgame::{Handout, Loose, Reduced};
use super::mask::Mask;
use crate::base::cpu::with_bit_instructions;
use crate::games::solved::{Entry, SolvedPositions};
use crate::games::{Move, Proof, Solution};

/// Nodes between two looks at the stop flag.
const POLL_INTERVAL: u64 = 256;

/// Mirror images are merged for this many edges from the start; further on they are rare.
const SYMMETRY_DEPTH: i32 = 8;

/// The mover's future margin and a best move, or `None` if the game is over, more than `nodes`
/// are needed or `stop` is set.
pub fn solve<B: Mask>(
    layout: &Layout<B>,
    free: Edges<B>,
    nodes: u64,
    stop: &AtomicBool,
) -> Option<Solution> {
    let mut known = SolvedPositions::default();
    let mut solver = Solver::new(layout, free, &mut known, nodes, stop);
    let mut moves = Vec::new();
    layout.candidates(free, |edges, _| moves.extend(edges.members()));
    let boxes = layout.beside(free).count();
    let (mut lower, mut upper) = (-boxes, boxes);
    let mut target = boxes % 2;
    while lower < upper {
        target = target.clamp(lower + 2, upper);
        let bound = solver.probe_root(free, &mut moves, target)?;
        if bound >= target { lower = bound } else { upper = bound }
    }
    Some(Solution { best: layout.move_of(*moves.first()?), value: lower, nodes: solver.nodes })
}

/// Asks of each move only whether it draws or wins, for a mover who leads by `lead`. A win spares
/// the search of all others, so this reaches some moves further than [`solve`].
pub fn prove<B: Mask>(
    layout: &Layout<B>,
    free: Edges<B>,
    lead: i32,
    moves: &[Move],
    known: &mut SolvedPositions,
    stop: &AtomicBool,
) -> Proof {
    let mut solver =
        Solver { drops_twins: true, ..Solver::new(layout, free, known, u64::MAX, stop) };
    let mut proof = Proof::default();
    // The least final margin that does not lose: 0 where the boxes can be split evenly, else 1.
    let mut wanted = (layout.beside(free).count() + lead) & 1;
    'moves: for &mv in moves {
        while !proof.wins {
            let target = wanted - lead;
            match solver.probe_root(free, &mut [layout.edge(mv)], target) {
                None => break 'moves,
                Some(bound) if bound < target => break,
                Some(_) if wanted == 0 => (proof.draw, wanted) = (Some(mv), 2),
                Some(_) => proof.wins = true,
            }
        }
        if proof.wins {
            break;
        }
        proof.refutations.push(solver.nodes - std::mem::replace(&mut proof.nodes, solver.nodes));
    }
    Proof { nodes: solver.nodes, ..proof }
}

/// A move, with the boxes that it offers the opponent and the position after those.
#[derive(Clone, Copy)]
struct Turn<B> {
    /// The position once the opponent has dealt with the boxes given.
    next: Reduced<B>,
    key: u64,
    /// Lower is tried first.
    cost: i32,
    taken: i8,
    declined: i8,
}

struct Solver<'a, B> {
    layout: Layout<B>,
    table: &'a mut SolvedPositions,
    /// Whether pairs of equal short chains are dropped. That is faster, but finds other bounds, so
    /// [`solve`] would choose differently among equal moves and change the bench signature.
    drops_twins: bool,
    /// The turns of every position on the current line, the latest last.
    turns: Vec<Turn<B>>,
    /// For each symmetry of the starting position but the identity, the image of every move.
    mirrors: Vec<Vec<Edges<B>>>,
    /// Positions with at least this many free edges are replaced by their least mirror image.
    mirrored_from: i32,
    nodes: u64,
    limit: u64,
    stop: &'a AtomicBool,
}

fn image<B: Mask>(layout: &Layout<B>, mirror: &[Edges<B>], edges: Edges<B>) -> Edges<B> {
    let images = edges.members().map(|edge| mirror[usize::from(layout.move_of(edge).0)]);
    images.fold(Edges::NONE, |all, edge| all | edge)
}

impl<'a, B: Mask> Solver<'a, B> {
    fn new(
        layout: &Layout<B>,
        free: Edges<B>,
        table: &'a mut SolvedPositions,
        limit: u64,
        stop: &'a AtomicBool,
    ) -> Self {
        let grid = layout.grid;
        let map = |symmetry, mv| layout.edge(grid.transform(symmetry, mv));
        let keeps = |&symmetry: &usize| {
            free.members().all(|edge| (map(symmetry, layout.move_of(edge)) & free).any())
        };
        let mirrors: Vec<_> = (1..grid.symmetries())
            .filter(keeps)
            .map(|symmetry| grid.moves().map(|mv| map(symmetry, mv)).collect())
            .collect();
        Self {
            layout: *layout,
            table,
            drops_twins: false,
            turns: Vec::new(),
            mirrored_from: if mirrors.is_empty() {
                i32::MAX
            } else {
                free.count() - SYMMETRY_DEPTH
            },
            mirrors,
            nodes: 0,
            limit,
            stop,
        }
    }

    /// As [`Self::probe`], for any position. A move that reaches the target goes to the front.
    fn probe_root(&mut self, free: Edges<B>, moves: &mut [Edges<B>], target: i32) -> Option<i32> {
        let mut best = i32::MIN;
        for (index, &edge) in moves.iter().enumerate() {
            let turn = self.turn(free, Loose::default(), edge);
            let bound = match self.layout.closed_by(edge, free ^ edge) {
                0 => -self.probe_offer(&turn, 2 - target)?,
                closed => closed + self.probe_offer(&turn, target - closed)?,
            };
            if bound >= target {
                moves[..=index].rotate_right(1);
                return Some(bound);
            }
            best = best.max(bound);
        }
        Some(best)
    }

    #[inline(always)]
    fn turn(&self, core: Edges<B>, loose: Loose, edge: Edges<B>) -> Turn<B> {
        let Captures { taken, declined, mut rest, .. } = Captures::of(&self.layout, core ^ edge);
        if rest.count() >= self.mirrored_from {
            rest = self.least_image(rest);
        }
        let mut next = Reduced::new(&self.layout, rest, loose);
        if self.drops_twins {
            next.loose = next.loose.without_twins();
        }
        self.rank(taken, declined, next)
    }

    #[cold]
    fn least_image(&self, edges: Edges<B>) -> Edges<B> {
        self.mirrors.iter().map(|mirror| image(&self.layout, mirror, edges)).fold(edges, Ord::min)
    }

    /// Gives a turn its cost, so that those which leave the least to search go first. That beats
    /// ordering by merit, since one fixed order makes different lines meet in the same positions.
    #[inline(always)]
    fn rank(&self, taken: i32, declined: i32, next: Reduced<B>) -> Turn<B> {
        let key = next.key();
        self.table.prefetch(key);
        let degrees = self.layout.degrees(next.core);
        let cost = 3 * degrees.three.count() + 4 * degrees.four.count() + 2 * taken;
        Turn { next, key, cost, taken: taken as i8, declined: declined as i8 }
    }

    #[inline(always)]
    fn push_edges(&mut self, position: Reduced<B>, edges: Edges<B>) {
        for edge in edges.members() {
            let turn = self.turn(position.core, position.loose, edge);
            self.turns.push(turn);
        }
    }

    #[inline(always)]
    fn push_handout(&mut self, core: Edges<B>, handout: Option<Handout>) {
        if let Some(Handout { taken, declined, rest }) = handout {
            let next = Reduced { core, loose: rest };
            self.turns.push(self.rank(taken, declined, next));
        }
    }

    /// Tries the moves of a position, until one reaches the target.
    #[inline(always)]
    fn try_moves(&mut self, position: Reduced<B>, target: i32) -> Option<i32> {
        let (Reduced { core, loose }, layout) = (position, self.layout);
        let degrees = layout.degrees(core);
        let chains = Chains::of(&layout, core, degrees.two);
        let first = self.turns.len();
        let sacrifices = chains.single_openings(&layout, core) | chains.pairs;
        self.push_handout(core, loose.open_short_chain());
        self.push_edges(position, layout.distinct_safe(core, &degrees) | sacrifices);
        let best = self.try_turns(first, target)?;
        if best >= target {
            return Some(best);
        }
        if target > 0 {
            // Opening a long chain or a loop breaks even at best.
            return Some(best.max(-(target & 1)));
        }
        self.push_handout(core, loose.open_long_chain());
        self.push_handout(core, loose.open_loop());
        for run in layout.groups(chains.long, chains.links) {
            self.push_edges(position, chains.opening(&layout, run));
        }
        Some(best.max(self.try_turns(first, target)?))
    }

    /// As [`Self::probe`], for the player who is offered the turn's boxes.
    #[inline(always)]
    fn probe_offer(&mut self, turn: &Turn<B>, target: i32) -> Option<i32> {
        let (taken, declined) = (i32::from(turn.taken), i32::from(turn.declined));
        // One of taking all and double-dealing gains at least this.
        if declined > 0 && taken - declined >= target {
            return Some(target);
        }
        let taking = taken + self.probe(turn.next, turn.key, target - taken)?;
        if declined == 0 || taking >= target {
            return Some(taking);
        }
        let kept = taken - 2 * declined;
        Some(taking.max(kept - self.probe(turn.next, turn.key, kept - target + 2)?))
    }

    /// A bound on the mover's margin: a lower one if it is `target` or more, else an upper one.
    /// Margins go in steps of two, and `target` must be one of them.
    #[inline(always)]
    fn probe(&mut self, position: Reduced<B>, key: u64, target: i32) -> Option<i32> {
        if let Some(value) = position.closed_form() {
            return Some(value);
        }
        let boxes = position.boxes(&self.layout);
        let entry = self.table.get(key);
        let (lower, upper) = entry.bounds();
        let (lower, upper) = (lower.max(-boxes), upper.min(boxes));
        if lower >= target {
            Some(lower)
        } else if upper < target {
            Some(upper)
        } else {
            self.search(position, entry, target)
        }
    }

    fn search(&mut self, position: Reduced<B>, mut entry: Entry, target: i32) -> Option<i32> {
        let stopped = self.nodes.is_multiple_of(POLL_INTERVAL) && self.stop.load(Ordering::Relaxed);
        if stopped || self.nodes >= self.limit {
            return None;
        }
        let nodes_before = self.nodes;
        self.nodes += 1;
        let bound = with_bit_instructions(
            #[inline(always)]
            || self.try_moves(position, target),
        )?;
        *if bound >= target { &mut entry.lower } else { &mut entry.upper } = bound as i8;
        let work = u32::try_from(self.nodes - nodes_before).unwrap_or(u32::MAX);
        self.table.put(Entry { work: entry.work.saturating_add(work), ..entry });
        Some(bound)
    }

    /// Tries the turns from `first` on, until one reaches the target, and takes them off the stack.
    #[inline(always)]
    fn try_turns(&mut self, first: usize, target: i32) -> Option<i32> {
        // First see what is known already, keeping only the turns that need a search.
        let (mut best, mut end) = (i32::MIN, first);
        for index in first..self.turns.len() {
            let turn = self.turns[index];
            let (lower, upper) = match turn.next.closed_form() {
                Some(value) => (value, value),
                None => self.table.get(turn.key).bounds(),
            };
            let taken = i32::from(turn.taken);
            if turn.declined == 0 && -taken - upper >= target {
                (best, end) = (-taken - upper, first);
                break;
            }
            let refuted = -taken - lower < target;
            best = best.max(if refuted { -taken - lower } else { i32::MIN });
            self.turns[end] = turn;
            end += usize::from(!refuted);
        }
        for index in first..end {
            let easiest = (index..end).min_by_key(|&other| self.turns[other].cost)?;
            let turn = self.turns[easiest];
            self.turns[easiest] = self.turns[index];
            best = best.max(-self.probe_offer(&turn, 2 - target)?);
            if best >= target {
                break;
            }
        }
        self.turns.truncate(first);
        Some(best)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::dots::reference::{Plain, random_positions};
    use crate::games::dots::{LargeDots, SmallDots};
    use crate::games::{Game, Searchable};

    static GO_ON: AtomicBool = AtomicBool::new(false);

    fn rows(table: &str) -> impl Iterator<Item = (SmallDots, Vec<&str>)> {
        table.lines().skip(1).map(|line| {
            let fields: Vec<&str> = line.split(',').collect();
            let game = SmallDots::new(fields[0].parse().unwrap(), fields[1].parse().unwrap());
            (game.unwrap(), fields[2..].to_vec())
        })
    }

    #[test]
    fn equals_minimax() {
        for game in random_positions(1000, 1..=14) {
            let solution = game.solve(u64::MAX, &GO_ON).unwrap();
            let values = Plain::of(&game).move_values();
            assert_eq!(Some(&solution.value), values.values().max(), "{}", game.position_text());
            assert_eq!(values[&solution.best], solution.value, "{}", game.position_text());
        }
    }

    #[test]
    fn proves_the_first_moves_that_minimax_shows_to_draw_and_to_win() {
        for game in random_positions(500, 2..=13) {
            let (values, moves) = (Plain::of(&game).move_values(), game.moves());
            let [red, blue] = crate::games::dots::Snapshot::of(&game).unwrap().scores;
            let lead = (red as i32 - blue as i32) * [1, -1][game.to_move().index()];
            let first_win = moves.iter().position(|mv| lead + values[mv] > 0);
            let proof = game.prove(&moves, &mut SolvedPositions::default(), &GO_ON);
            let expected = (first_win.is_some(), first_win.unwrap_or(moves.len()));
            assert_eq!((proof.wins, proof.refutations.len()), expected, "{}", game.position_text());
            let can_draw = (lead + values[&moves[0]]) % 2 == 0;
            let first_draw = moves.iter().copied().find(|mv| can_draw && lead + values[mv] >= 0);
            assert_eq!(proof.draw, first_draw, "{}", game.position_text());
        }
    }

    #[test]
    fn proofs_that_share_a_table_agree_with_the_margins_all_through_a_game() {
        let games = random_positions(200, 24..=28).into_iter();
        let (mut kept_nodes, mut fresh_nodes) = (0, 0);
        for mut game in games.filter(|game| game.grid().boxes() >= 25) {
            let mut known = SolvedPositions::default();
            while let Some(solution) = game.solve(u64::MAX, &GO_ON) {
                let proof = game.prove(&game.moves(), &mut known, &GO_ON);
                assert_eq!(proof.wins, game.lead() + solution.value > 0, "{game:?}");
                kept_nodes += proof.nodes;
                fresh_nodes += game.prove(&game.moves(), &mut Default::default(), &GO_ON).nodes;
                game.play(solution.best);
            }
        }
        assert!(kept_nodes < fresh_nodes, "{kept_nodes} against {fresh_nodes}");
    }

    #[test]
    fn twin_chains_change_no_margin() {
        let mut with_twins = 0;
        for game in random_positions(2000, 12..=22).iter().filter(|game| game.grid().boxes() >= 16)
        {
            let (layout, rest) = (&game.layout, Captures::of(&game.layout, game.free).rest);
            let Some(solution) = solve(layout, rest, u64::MAX, &GO_ON) else { continue };
            let whole = Reduced::new(layout, rest, Loose::default());
            let less = Reduced { loose: whole.loose.without_twins(), ..whole };
            with_twins += usize::from(less.loose != whole.loose);
            let mut known = SolvedPositions::default();
            let mut solver = Solver {
                drops_twins: true,
                ..Solver::new(layout, rest, &mut known, u64::MAX, &GO_ON)
            };
            for (target, is_reached) in [(solution.value, true), (solution.value + 2, false)] {
                let bound = solver.probe(less, less.key(), target).unwrap();
                assert_eq!(bound >= target, is_reached, "{game:?}");
            }
        }
        assert!(with_twins > 10, "{with_twins}");
    }

    #[test]
    fn solves_the_known_positions() {
        let mut solved = 0;
        for (mut game, fields) in rows(include_str!("../../../data/truth/dots_positions.csv")) {
            game.set_position(fields[0]).unwrap();
            let solution = game.solve(u64::MAX, &GO_ON).unwrap();
            assert_eq!(solution.value.to_string(), fields[1], "{fields:?}");
            assert!(fields[2].split(' ').any(|mv| mv == solution.best.0.to_string()), "{fields:?}");
            solved += 1;
        }
        assert_eq!(solved, 510);
    }

    #[test]
    fn solves_the_empty_boards_up_to_3x3() {
        let boards = rows(include_str!("../../../data/truth/dots_empty_boards.csv"));
        for (game, fields) in boards.filter(|(game, _)| game.grid().boxes() <= 9) {
            let solution = game.solve(u64::MAX, &GO_ON).unwrap();
            assert_eq!(solution.value.to_string(), fields[0], "{}", game.name());
        }
    }

    #[test]
    fn agrees_with_itself_one_move_later_in_the_middle_game() {
        // Smaller boards are still nearly empty with that many free edges, and take far longer.
        let games = random_positions(200, 22..=28).into_iter();
        for game in games.filter(|game| game.grid().boxes() >= 25) {
            let solution = game.solve(u64::MAX, &GO_ON).unwrap();
            let after = |mv| {
                let mut next = game.clone();
                next.play(mv);
                let future = next.solve(u64::MAX, &GO_ON).map_or(0, |solution| solution.value);
                let sign = if next.to_move() == game.to_move() { 1 } else { -1 };
                sign * (next.lead() + future) - game.lead()
            };
            assert_eq!(after(solution.best), solution.value, "{}", game.position_text());
            assert_eq!(game.moves().into_iter().map(after).max(), Some(solution.value));
        }
    }

    #[test]
    fn wide_masks_give_the_same_answer() {
        for game in random_positions(60, 15..=20) {
            let mut wide = LargeDots::new(game.grid().rows, game.grid().cols).unwrap();
            wide.set_position(&game.position_text()).unwrap();
            let value = game.solve(u64::MAX, &GO_ON).unwrap().value;
            assert_eq!(wide.solve(u64::MAX, &GO_ON).unwrap().value, value);
        }
    }

    #[test]
    fn gives_up_beyond_its_limit_or_when_stopped() {
        let game = LargeDots::new(10, 10).unwrap();
        assert_eq!(game.solve(2000, &GO_ON), None);
        assert_eq!(game.solve(u64::MAX, &AtomicBool::new(true)), None);

        let game = SmallDots::new(2, 2).unwrap();
        let solution = game.solve(u64::MAX, &GO_ON).unwrap();
        assert_eq!(game.solve(solution.nodes, &GO_ON), Some(solution));
        assert_eq!(game.solve(solution.nodes - 1, &GO_ON), None);
    }
}
