//! Damaged copies of a sample, for testing that a parser never panics.

use rand::RngExt;

use crate::base::seed::Seed;

/// `count` copies of `sample`, each with a few seeded edits.
pub fn mutations(sample: &[u8], count: u64) -> impl Iterator<Item = Vec<u8>> {
    let awkward: Vec<&str> =
        "\" ' \n \r , ; - [ { = \\ \0 车 1e999 . 99999999999999999999".split(' ').collect();
    (0..count).map(move |index| {
        let mut rng = Seed(index).purpose("fuzz").rng();
        let mut bytes = sample.to_vec();
        for _ in 0..rng.random_range(1..=4) {
            let start = rng.random_range(0..=bytes.len());
            let end = bytes.len().min(start + rng.random_range(0..8));
            let replacement = match rng.random_range(0..8) {
                0 => {
                    bytes.truncate(start);
                    continue;
                }
                1 | 2 => vec![rng.random()],
                3 => bytes[start..end].repeat(3),
                4 => Vec::new(),
                _ => awkward[rng.random_range(0..awkward.len())].into(),
            };
            bytes.splice(start..end, replacement);
        }
        bytes
    })
}

/// The same for parsers of text.
pub fn text_mutations(sample: &str, count: u64) -> impl Iterator<Item = String> {
    mutations(sample.as_bytes(), count).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}
