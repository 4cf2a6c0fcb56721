//! The first network of Dots and Boxes: four saturating units over the features, which were the
//! weight group `network`. The group is retired, and is kept only for stored files that name it.

use super::features::FEATURES;
use crate::base::seed::mix;
use crate::games::Score;
use crate::weights::Parameter;

const UNITS: usize = 4;

/// The features, the lead in boxes and the phase.
const INPUTS: usize = FEATURES.len() + 2;

/// Inputs are cut off here, so that large counts do not drown the parities.
const MAX_INPUT: i32 = 6;

/// A unit's activation is its sum, cut off here.
const SATURATION: i32 = 64;

/// One hidden layer in whole numbers. The feature `tempo` is always 1 and serves as the bias.
#[derive(Clone, Debug)]
pub struct FirstNetwork {
    outputs: [i32; UNITS],
    hidden: [[i32; INPUTS]; UNITS],
}

impl FirstNetwork {
    /// The outputs start at 0, so the network changes nothing until it is tuned. The hidden
    /// weights start varied, or the units would all learn the same.
    pub fn parameters() -> Vec<Parameter> {
        let outputs = (1..=UNITS)
            .map(|unit| Parameter::new(format!("network_{unit}_output"), 0.0, -400.0, 400.0));
        let hidden = (1..=UNITS).flat_map(|unit| {
            let inputs = FEATURES.iter().map(|feature| feature.name).chain(["box_lead", "phase"]);
            inputs.enumerate().map(move |(index, input)| {
                let start = (mix((unit * INPUTS + index) as u64) % 17) as f64 - 8.0;
                Parameter::new(format!("network_{unit}_{input}"), start, -24.0, 24.0)
            })
        });
        outputs.chain(hidden).map(|parameter| parameter.in_group("network").frozen()).collect()
    }

    /// Takes weights in the order of [`Self::parameters`]. Without them, or with outputs that are
    /// all 0, there is no network.
    pub fn new(mut weights: impl Iterator<Item = i32>) -> Option<Self> {
        let mut next = |_| weights.next().unwrap_or(0);
        let outputs = std::array::from_fn(&mut next);
        (outputs != [0; UNITS])
            .then(|| Self { outputs, hidden: [(); UNITS].map(|()| std::array::from_fn(&mut next)) })
    }

    pub fn evaluate(&self, values: &[i32; FEATURES.len()], lead: i32, phase: usize) -> Score {
        let mut inputs = [0; INPUTS];
        inputs[..FEATURES.len()].copy_from_slice(values);
        inputs[FEATURES.len()..].copy_from_slice(&[lead, phase as i32]);
        let inputs = inputs.map(|input| input.clamp(-MAX_INPUT, MAX_INPUT));
        let unit = |(weights, output): (&[i32; INPUTS], i32)| {
            let sum: i32 = weights.iter().zip(&inputs).map(|(weight, input)| weight * input).sum();
            output * sum.clamp(-SATURATION, SATURATION)
        };
        self.hidden.iter().zip(self.outputs).map(unit).sum::<i32>() / SATURATION
    }
}
