//! The statistics of a match, as they are printed.

use std::fmt;

use serde::Serialize;

use super::{Decision, Estimate, Pentanomial, Sprt};

#[derive(Serialize)]
pub struct Summary {
    pentanomial: Pentanomial,
    #[serde(flatten)]
    pub estimate: Estimate,
    pub llr: Option<f64>,
    pub llr_bounds: Option<[f64; 2]>,
    /// The hypothesis accepted, if any is yet.
    pub sprt: Option<Decision>,
}

impl Summary {
    pub fn new(pairs: Pentanomial, sprt: Option<Sprt>) -> Self {
        Self {
            pentanomial: pairs,
            estimate: pairs.estimate(),
            llr: sprt.map(|sprt| sprt.llr(&pairs)),
            llr_bounds: sprt.map(|sprt| sprt.bounds()),
            sprt: sprt.and_then(|sprt| sprt.decide(&pairs)),
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let los = match self.estimate.los * 100.0 {
            los if los > 99.9 => "above 99.9%".into(),
            los if los < 0.1 => "below 0.1%".into(),
            los => format!("{los:.1}%"),
        };
        writeln!(
            f,
            "{}\nLOS {los}, normalised Elo {:+.1}, pairs {:?}",
            self.estimate, self.estimate.nelo, self.pentanomial.0
        )?;
        let Some((llr, [lower, upper])) = self.llr.zip(self.llr_bounds) else { return Ok(()) };
        let state =
            self.sprt.map_or("undecided".into(), |decision| format!("{decision:?} accepted"));
        writeln!(f, "LLR {llr:.2} (bounds {lower:.2} and {upper:.2}): {state}")
    }
}
