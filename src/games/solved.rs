//! A solver's table of bounds on values. It starts small, so that easy positions cost little.

const FIRST_BUCKETS: usize = 1 << 6;

/// 64 MiB.
const MAX_BUCKETS: usize = 1 << 20;

/// What is known about a position.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub key: u64,
    /// The nodes that it took to find out; 0 marks an empty place.
    pub work: u32,
    pub lower: i8,
    pub upper: i8,
}

impl Entry {
    const EMPTY: Self = Self { key: 0, work: 0, lower: i8::MIN, upper: i8::MAX };

    /// The least and the most that the mover's margin can be.
    #[inline(always)]
    pub fn bounds(self) -> (i32, i32) {
        (self.lower.into(), self.upper.into())
    }
}

/// One cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Bucket([Entry; 4]);

pub struct SolvedPositions {
    buckets: Vec<Bucket>,
    stored: usize,
}

impl Default for SolvedPositions {
    fn default() -> Self {
        Self { buckets: vec![Bucket([Entry::EMPTY; 4]); FIRST_BUCKETS], stored: 0 }
    }
}

impl SolvedPositions {
    #[inline(always)]
    fn index(&self, key: u64) -> usize {
        key as usize & (self.buckets.len() - 1)
    }

    /// Starts loading a position's bucket.
    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        crate::base::cpu::prefetch(&self.buckets[self.index(key)]);
    }

    /// The position's entry, which has no bounds if the position is new.
    #[inline(always)]
    pub fn get(&self, key: u64) -> Entry {
        let mut found = &Entry::EMPTY;
        for entry in &self.buckets[self.index(key)].0 {
            found = std::hint::select_unpredictable(entry.key == key, entry, found);
        }
        Entry { key, ..*found }
    }

    #[inline(always)]
    pub fn put(&mut self, entry: Entry) {
        self.place(entry);
        self.stored += 1;
        if self.stored > 3 * self.buckets.len() && self.buckets.len() < MAX_BUCKETS {
            self.grow();
        }
    }

    /// Replaces the position's own entry, or else the one that is cheapest to find again.
    #[inline(always)]
    fn place(&mut self, entry: Entry) {
        let index = self.index(entry.key);
        let bucket = &mut self.buckets[index].0;
        let mut cheapest = u64::MAX;
        for (place, old) in bucket.iter().enumerate() {
            let worth = if old.key == entry.key { 0 } else { u64::from(old.work) + 1 };
            cheapest = cheapest.min(worth << 2 | place as u64);
        }
        bucket[cheapest as usize & 3] = entry;
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![Bucket([Entry::EMPTY; 4]); 4 * self.buckets.len()];
        let old = std::mem::replace(&mut self.buckets, larger);
        let entries = old.iter().flat_map(|bucket| bucket.0);
        entries.filter(|entry| entry.work > 0).for_each(|entry| self.place(entry));
    }
}
