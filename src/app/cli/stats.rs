//! `evoply stats`.

use std::fmt;

use serde::Serialize;

use super::output::Output;
use crate::base::error::{Error, Result};
use crate::stats::{Decision, Estimate, Model, Pentanomial, Sprt};

const MOST_PAIRS: u64 = 1_000_000_000_000;

/// Elo, its interval and SPRT from counts of colour-swapped pairs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evoply stats 40 230 480 270 60 --sprt 0,5")]
pub struct Args {
    /// How many pairs scored 0, ½, 1, 1½ and 2 points
    #[arg(required = true, num_args = 5, action = clap::ArgAction::Set, value_names = ["P0", "P1", "P2", "P3", "P4"], value_parser = clap::value_parser!(u64).range(..=MOST_PAIRS))]
    counts: Vec<u64>,
    #[command(flatten)]
    test: SprtArgs,
}

#[derive(clap::Args)]
pub struct SprtArgs {
    /// Test "the lead is LO" against "it is HI", with 5% error each way
    #[arg(long, value_name = "LO,HI", allow_hyphen_values = true)]
    sprt: Option<String>,
    /// The unit of the bounds
    #[arg(long, value_enum, default_value_t)]
    model: Model,
}

impl SprtArgs {
    pub fn sprt(&self) -> Result<Option<Sprt>> {
        let Some(text) = &self.sprt else { return Ok(None) };
        let bounds = text
            .split_once(',')
            .and_then(|(low, high)| low.trim().parse().ok().zip(high.trim().parse().ok()));
        let (low, high) = bounds
            .ok_or_else(|| Error::input(format!("--sprt {text}: give two numbers, as in 0,5")))?;
        Sprt::new(low, high, self.model).map(Some)
    }
}

/// What `stats` prints, and `match` with it.
#[derive(Serialize)]
pub struct Summary {
    pentanomial: Pentanomial,
    #[serde(flatten)]
    estimate: Estimate,
    llr: Option<f64>,
    /// The hypothesis accepted, if any is yet.
    sprt: Option<Decision>,
}

impl Summary {
    pub fn new(pairs: Pentanomial, sprt: Option<Sprt>) -> Self {
        Self {
            pentanomial: pairs,
            estimate: pairs.estimate(),
            llr: sprt.map(|sprt| sprt.llr(&pairs)),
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
        let Some(llr) = self.llr else { return Ok(()) };
        let state =
            self.sprt.map_or("undecided".into(), |decision| format!("{decision:?} accepted"));
        writeln!(f, "LLR {llr:.2} (bounds ±{:.2}): {state}", Sprt::THRESHOLD)
    }
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let summary =
        Summary::new(Pentanomial(std::array::from_fn(|i| args.counts[i])), args.test.sprt()?);
    output.result(&summary, &summary)
}
