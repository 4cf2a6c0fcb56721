//! The order in which moves are tried, and what the search remembers to improve it.

use crate::games::{Cursor, MAX_PLY, Move, Ranked, RankedList, Side};
use crate::search::quiescence::take_best;

/// Each history stays within this, so that two of them and a rank fit in a rank.
pub const HISTORY_LIMIT: i32 = 8192;

const REPLIES: usize = 1 << 17;

/// Which quiet moves have refuted others in this game.
pub struct History {
    killers: [[Move; 2]; MAX_PLY + 2],
    /// By side and slot.
    merit: Vec<i16>,
    /// By the previous move's slot and this one's, in overlapping rows.
    /// Empty until a search is long enough to learn them.
    replies: Vec<i16>,
}

/// Where the history of one node's moves is kept.
#[derive(Clone, Copy)]
pub struct Context {
    side_row: usize,
    reply_row: usize,
}

impl Context {
    #[inline]
    pub fn new<C: Cursor>(mover: Side, previous_slot: usize) -> Self {
        let scattered = (2 * previous_slot + mover.index()).wrapping_mul(0x9e37_79b1) >> 7;
        Self { side_row: mover.index() * C::SLOTS, reply_row: scattered % REPLIES }
    }

    #[inline]
    fn reply(self, slot: usize) -> usize {
        (self.reply_row + slot) % REPLIES
    }
}

impl History {
    pub fn new() -> Self {
        Self { killers: [[Move::NONE; 2]; MAX_PLY + 2], merit: Vec::new(), replies: Vec::new() }
    }

    pub fn new_game(&mut self) {
        self.killers.fill([Move::NONE; 2]);
        self.merit.clear();
        self.replies.clear();
    }

    pub fn new_search<C: Cursor>(&mut self, is_long: bool) {
        self.merit.resize(2 * C::SLOTS, 0);
        if is_long && C::SELECTIVE {
            self.replies.resize(REPLIES, 0);
        }
    }

    #[inline]
    pub fn merit(&self, context: Context, slot: usize) -> i16 {
        self.merit[context.side_row + slot] + self.replies.get(context.reply(slot)).unwrap_or(&0)
    }

    /// Adds [`Self::merit`] to each rank, without testing bounds for each move.
    #[inline]
    fn add_merits<C: Cursor>(&self, context: Context, cursor: &C, moves: &mut [Ranked]) {
        let own = &self.merit[context.side_row..][..C::SLOTS];
        let replies = self.replies.first_chunk::<REPLIES>();
        for ranked in moves {
            let slot = cursor.slot(ranked.mv);
            let merit = own[slot] + replies.map_or(0, |replies| replies[context.reply(slot)]);
            ranked.rank = ranked.rank.saturating_add(merit);
        }
    }

    /// Credits the quiet move that caused a cut-off, and debits those tried before it.
    pub fn reward(&mut self, context: Context, depth: i32, slot: usize, failed: &[u32]) {
        let bonus = (140 * depth - 60).min(1400);
        self.adjust(context, slot, bonus);
        for &slot in failed {
            self.adjust(context, slot as usize, -bonus);
        }
    }

    #[inline]
    fn adjust(&mut self, context: Context, slot: usize, bonus: i32) {
        let nudge = |value: &mut i16| {
            *value += (bonus - i32::from(*value) * bonus.abs() / HISTORY_LIMIT) as i16;
        };
        nudge(&mut self.merit[context.side_row + slot]);
        self.replies.get_mut(context.reply(slot)).map(nudge);
    }

    #[inline]
    pub fn add_killer(&mut self, ply: usize, mv: Move) {
        let killers = &mut self.killers[ply];
        if killers[0] != mv {
            *killers = [mv, killers[0]];
        }
    }

    #[inline]
    pub fn forget_killers(&mut self, ply: usize) {
        self.killers[ply] = [Move::NONE; 2];
    }
}

/// Where a move came from, in the order of trying.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Remembered,
    ListNoisy,
    GoodNoisy,
    Killers,
    Quiet,
    BadNoisy,
}

/// Hands out a node's moves, generating each kind only when the earlier ones did not suffice.
pub struct Picker {
    pub stage: Stage,
    context: Context,
    remembered: Move,
    killers: [Move; 2],
    killers_tried: usize,
    skips_quiet: bool,
    moves: RankedList,
    bad_noisy: RankedList,
}

impl Picker {
    #[inline]
    pub fn new(remembered: Move, history: &History, context: Context, ply: usize) -> Self {
        Self {
            stage: Stage::Remembered,
            context,
            remembered,
            killers: history.killers[ply],
            killers_tried: 0,
            skips_quiet: false,
            moves: RankedList::new(),
            bad_noisy: RankedList::new(),
        }
    }

    /// From now on, hands out only the quiet moves that give check.
    #[inline]
    pub fn keep_only_checks<C: Cursor>(&mut self, cursor: &mut C) {
        if !std::mem::replace(&mut self.skips_quiet, true) && self.stage == Stage::Quiet {
            let mut checks = RankedList::new();
            cursor.quiet_checks(&mut checks);
            if checks.is_empty() {
                return self.moves.clear();
            }
            self.moves.retain(|ranked| checks.iter().any(|check| check.mv == ranked.mv));
        }
    }

    #[inline]
    pub fn next<C: Cursor>(&mut self, cursor: &mut C, history: &History) -> Option<Move> {
        loop {
            match self.stage {
                Stage::Remembered => {
                    self.stage = Stage::ListNoisy;
                    if self.remembered != Move::NONE && cursor.offers(self.remembered) {
                        return Some(self.remembered);
                    }
                }
                Stage::ListNoisy => {
                    cursor.noisy_moves(&mut self.moves);
                    self.stage = Stage::GoodNoisy;
                }
                Stage::GoodNoisy => match take_best(&mut self.moves) {
                    None => self.stage = Stage::Killers,
                    Some(Ranked { mv, .. }) if mv == self.remembered => {}
                    Some(ranked) if ranked.rank < 0 || cursor.loses_exchange(ranked.mv) => {
                        self.bad_noisy.push(ranked);
                    }
                    Some(ranked) => return Some(ranked.mv),
                },
                Stage::Killers if self.killers_tried < 2 => {
                    let mv = self.killers[self.killers_tried];
                    self.killers_tried += 1;
                    let is_new = mv != Move::NONE && mv != self.remembered;
                    if is_new && cursor.offers(mv) && !cursor.is_noisy(mv) {
                        return Some(mv);
                    }
                }
                Stage::Killers => self.list_quiet(cursor, history),
                Stage::Quiet => match take_best(&mut self.moves) {
                    None => self.stage = Stage::BadNoisy,
                    Some(Ranked { mv, .. }) if mv == self.remembered => {}
                    Some(Ranked { mv, .. }) if self.killers.contains(&mv) => {}
                    Some(ranked) => return Some(ranked.mv),
                },
                Stage::BadNoisy => return take_best(&mut self.bad_noisy).map(|ranked| ranked.mv),
            }
        }
    }

    fn list_quiet<C: Cursor>(&mut self, cursor: &mut C, history: &History) {
        self.stage = Stage::Quiet;
        if self.skips_quiet {
            cursor.quiet_checks(&mut self.moves);
        } else {
            cursor.quiet_moves(&mut self.moves);
        }
        history.add_merits(self.context, cursor, &mut self.moves);
    }
}
