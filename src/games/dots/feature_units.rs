//! The weight group `network`: four units over the features, which games alone tune. Weight files
//! of format 1 hold them.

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
pub struct FeatureUnits {
    outputs: [i32; UNITS],
    hidden: [[i32; INPUTS]; UNITS],
}

impl FeatureUnits {
    /// The outputs start at 0, so the network changes nothing until it is tuned. The hidden
    /// weights start varied, or the units would all learn the same.
    pub fn parameters() -> impl Iterator<Item = Parameter> {
        let outputs = (1..=UNITS)
            .map(|unit| Parameter::new(format!("network_{unit}_output"), 0.0, -400.0, 400.0));
        let hidden = (1..=UNITS).flat_map(|unit| {
            let inputs = FEATURES.iter().map(|feature| feature.name).chain(["box_lead", "phase"]);
            inputs.enumerate().map(move |(index, input)| {
                let start = (mix((unit * INPUTS + index) as u64) % 17) as f64 - 8.0;
                Parameter::new(format!("network_{unit}_{input}"), start, -24.0, 24.0)
            })
        });
        outputs.chain(hidden).map(|parameter| parameter.in_group("network").frozen())
    }

    /// Reads weights in the order of [`Self::parameters`]; `None` if the output is always 0.
    pub fn new(mut next: impl FnMut() -> i32) -> Option<Self> {
        let outputs = std::array::from_fn(|_| next());
        (outputs != [0; UNITS]).then(|| Self {
            outputs,
            hidden: std::array::from_fn(|_| std::array::from_fn(|_| next())),
        })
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
