//! Genomes and the operators on them. A gene is a number from 0 to 1; the binary encoding
//! reads it as a string of bits, most significant first.

use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use super::settings::{Encoding, Preset};
use crate::base::seed::Rng;
use crate::optimise::space::Space;

const MOST_BITS: u32 = 16;

/// Crossover and mutation for one encoding.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Operators {
    /// The length of each gene, in the binary encoding.
    bits: Option<Vec<u32>>,
    /// The chance that a gene, or a bit, mutates.
    mutation_chance: f64,
    mutation_size: f64,
}

impl Operators {
    pub fn new(preset: &Preset, space: &Space) -> Self {
        let length = |grain: f64| (libm::log2(1.0 / grain + 1.0).ceil() as u32).clamp(1, MOST_BITS);
        let bits: Option<Vec<u32>> = (preset.encoding == Encoding::Binary)
            .then(|| space.axes.iter().map(|axis| length(axis.grain())).collect());
        let places = bits.as_ref().map_or(space.len(), |bits| bits.iter().sum::<u32>() as usize);
        let mutation_chance = preset.mutation_rate.unwrap_or(1.0 / places.max(2) as f64);
        Self { bits, mutation_chance, mutation_size: preset.mutation_size }
    }

    /// Single-point crossover: `head` up to a random cut and `tail` after it. A binary genome is
    /// cut at any bit, a real one between weights.
    pub fn cross(&self, head: &[f64], tail: &[f64], rng: &mut Rng) -> Vec<f64> {
        let places = self.bits.as_ref().map_or(head.len() as u32, |bits| bits.iter().sum());
        if places < 2 {
            return head.to_vec();
        }
        self.cross_at(head, tail, rng.random_range(1..places))
    }

    fn cross_at(&self, head: &[f64], tail: &[f64], mut cut: u32) -> Vec<f64> {
        let Some(bits) = &self.bits else {
            return [&head[..cut as usize], &tail[cut as usize..]].concat();
        };
        let splice = |(i, &length): (usize, &u32)| {
            let from_head = cut.min(length);
            cut -= from_head;
            let tail_mask = (1 << (length - from_head)) - 1;
            let code = encode(head[i], length) & !tail_mask | encode(tail[i], length) & tail_mask;
            decode(code, length)
        };
        bits.iter().enumerate().map(splice).collect()
    }

    /// Flips bits of a binary genome, or adds Gaussian noise to genes of a real one.
    pub fn mutate(&self, genes: &mut [f64], rng: &mut Rng) {
        for (i, gene) in genes.iter_mut().enumerate() {
            if let Some(bits) = &self.bits {
                let flips = (0..bits[i]).filter(|_| rng.random::<f64>() < self.mutation_chance);
                let code = flips.fold(encode(*gene, bits[i]), |code, bit| code ^ 1 << bit);
                *gene = decode(code, bits[i]);
            } else if rng.random::<f64>() < self.mutation_chance {
                let noise: f64 = rng.sample(StandardNormal);
                *gene = (*gene + self.mutation_size * noise).clamp(0.0, 1.0);
            }
        }
    }
}

fn encode(gene: f64, length: u32) -> u32 {
    (gene * f64::from((1u32 << length) - 1)).round() as u32
}

fn decode(code: u32, length: u32) -> f64 {
    f64::from(code) / f64::from((1u32 << length) - 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::seed::Seed;

    fn operators(bits: Option<Vec<u32>>) -> Operators {
        Operators { bits, mutation_chance: 0.25, mutation_size: 0.1 }
    }

    fn bit_string(genes: &[f64], bits: &[u32]) -> String {
        let digits = |(&gene, &n): (&f64, &u32)| format!("{:01$b}", encode(gene, n), n as usize);
        genes.iter().zip(bits).map(digits).collect()
    }

    #[test]
    fn binary_crossover_splices_the_bit_strings_at_any_bit() {
        let bits = vec![3, 1, 16, 5];
        let mut rng = Seed(1).rng();
        for cut in 1..25 {
            let [head, tail]: [[f64; 4]; 2] = rng.random();
            let child = operators(Some(bits.clone())).cross_at(&head, &tail, cut as u32);
            let expected =
                bit_string(&head, &bits)[..cut].to_owned() + &bit_string(&tail, &bits)[cut..];
            assert_eq!(bit_string(&child, &bits), expected);
        }
    }

    #[test]
    fn real_crossover_cuts_once_between_weights() {
        let mut rng = Seed(2).rng();
        for _ in 0..50 {
            let child = operators(None).cross(&[0.0; 5], &[1.0; 5], &mut rng);
            assert!(child.is_sorted() && child[0] == 0.0 && child[4] == 1.0, "{child:?}");
        }
    }

    #[test]
    fn mutation_strikes_at_its_rate() {
        for bits in [None, Some(vec![1; 4000])] {
            let start = if bits.is_some() { 0.0 } else { 0.5 };
            let mut genes = vec![start; 4000];
            operators(bits).mutate(&mut genes, &mut Seed(3).rng());
            assert!((900..1100).contains(&genes.iter().filter(|&&gene| gene != start).count()));
        }
    }
}
