//! The weights of the evaluation, and the score that they give a position.

use super::board::{Edges, Layout};
use super::features::{END, FEATURES, PHASES, View};
use super::first_network::FirstNetwork;
use super::forecast::forecast;
use super::mask::Mask;
use super::network::{Accumulator, inputs_of};
use crate::games::{MAX_EVALUATION, Score};
use crate::weights::Parameter;
use crate::weights::network::{Inputs, SharedNetwork};

/// The worth of one box.
pub const UNIT: Score = 100;

/// Larger weights count as this, which keeps every sum within 32 bits.
const MAX_WEIGHT: f64 = 5e5;

/// Name, hand-set value, minimum and maximum of the weights that hold in every phase.
const MATERIAL: [(&str, Score, Score, Score); 4] = [
    ("box_lead", UNIT, 0, 2 * UNIT),
    ("majority", 500, 0, 1000),
    ("boxes_free_1", 0, -50, 50),
    ("handout", 100, -100, 500),
];

/// The forecast is made from this phase on; before it, it would be a guess.
const FIRST_FORECAST: usize = END - 1;

/// Weights laid out for scoring.
#[derive(Clone, Debug)]
pub struct Evaluator {
    material: [i32; MATERIAL.len()],
    features: [[i32; FEATURES.len()]; PHASES.len()],
    forecast: [i32; PHASES.len()],
    first_network: Option<FirstNetwork>,
    pub(super) network: Option<SharedNetwork>,
}

/// The feature and the phase of each phased weight, in order.
fn phased() -> impl Iterator<Item = (usize, usize)> {
    let phases = |index: usize| (0..FEATURES[index].hand_set.len()).map(move |p| (index, p));
    (0..FEATURES.len()).flat_map(phases)
}

#[inline(always)]
fn material<B>(view: &View<B>) -> [i32; MATERIAL.len()] {
    [view.lead, view.majority, view.on_offer, view.handout]
}

#[inline(always)]
fn dot<const N: usize>(weights: &[i32; N], values: &[i32; N]) -> i32 {
    let mut sum = 0;
    for index in 0..N {
        sum += weights[index] * values[index];
    }
    sum
}

impl Evaluator {
    pub fn parameters() -> Vec<Parameter> {
        let mut parameters = Vec::new();
        for (name, start, min, max) in MATERIAL {
            let parameter = Parameter::new(name, start.into(), min.into(), max.into());
            parameters.push(parameter.in_group("material"));
        }
        // Searches ignore the overall scale, so one weight has to stay put.
        parameters[0] = parameters[0].clone().in_group("anchor").frozen();
        for (index, phase) in phased() {
            let feature = &FEATURES[index];
            let name = format!("{}_{}", feature.name, PHASES[phase]);
            let (start, reach) = (feature.hand_set[phase].into(), f64::from(feature.reach));
            parameters.push(Parameter::new(name, start, -reach, reach).in_group(feature.group));
        }
        // The forecast costs more than all other features together, so the hand-set weights leave
        // it off. It counts boxes, and is worth less the earlier it is made.
        for (phase, most) in PHASES[FIRST_FORECAST..].iter().zip([100.0, 200.0]) {
            let parameter = Parameter::new(format!("forecast_{phase}"), 0.0, 0.0, most);
            parameters.push(parameter.in_group("forecast"));
        }
        parameters
    }

    /// Takes weights in the order of [`Self::parameters`], and rounds them. Any further ones are
    /// those of the [`FirstNetwork`].
    pub fn new(weights: &[f64]) -> Self {
        let mut weights = weights.iter().map(|w| w.clamp(-MAX_WEIGHT, MAX_WEIGHT).round() as i32);
        let mut next = || weights.next().expect("there is a weight for each parameter");
        let material = std::array::from_fn(|_| next());
        let mut features = [[0; FEATURES.len()]; PHASES.len()];
        for (index, phase) in phased() {
            features[phase][index] = next();
        }
        let forecast = std::array::from_fn(|phase| if phase < FIRST_FORECAST { 0 } else { next() });
        Self {
            material,
            features,
            forecast,
            first_network: FirstNetwork::new(weights),
            network: None,
        }
    }

    /// The score for the mover, who leads by `lead` boxes.
    #[inline(always)]
    pub fn evaluate<B: Mask>(
        &self,
        layout: &Layout<B>,
        free: Edges<B>,
        lead: i32,
        network: Option<&mut Accumulator>,
    ) -> Score {
        let view = View::of(layout, free, lead);
        let values = view.values.to_array();
        let mut prospects = dot(&self.features[view.phase], &values);
        if self.forecast[view.phase] != 0 || network.is_some() {
            let forecast = forecast_of(layout, &view);
            prospects += self.forecast[view.phase] * forecast;
            if let Some(network) = network {
                prospects += network.score(layout, &view, forecast);
            }
        }
        if let Some(units) = &self.first_network {
            prospects += units.evaluate(&values, view.sign * view.lead, view.phase);
        }
        let score = dot(&self.material, &material(&view)) + view.sign * prospects;
        score.clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }
}

#[inline(always)]
fn forecast_of<B: Mask>(layout: &Layout<B>, view: &View<B>) -> i32 {
    if view.phase < FIRST_FORECAST { 0 } else { forecast(layout, view.rest) }
}

pub fn network_inputs<B: Mask>(layout: &Layout<B>, free: Edges<B>, lead: i32) -> Inputs {
    let view = View::of(layout, free, lead);
    inputs_of(layout, &view, forecast_of(layout, &view))
}

/// Emits the terms of the linear evaluation that are not 0, as parameter index and value.
pub fn emit_features<B: Mask>(
    layout: &Layout<B>,
    free: Edges<B>,
    lead: i32,
    emit: &mut dyn FnMut(usize, f64),
) {
    let view = View::of(layout, free, lead);
    let values = view.values.to_array();
    let now = |phase| if phase == view.phase { view.sign } else { 0 };
    let features = phased().map(|(index, phase)| now(phase) * values[index]);
    let forecasts = (FIRST_FORECAST..PHASES.len()).map(|phase| match now(phase) {
        0 => 0,
        sign => sign * forecast(layout, view.rest),
    });
    let terms = material(&view).into_iter().chain(features).chain(forecasts);
    terms.enumerate().filter(|term| term.1 != 0).for_each(|(i, value)| emit(i, value.into()));
}
