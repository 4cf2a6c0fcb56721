//! `evoply stats`.

use super::output::Output;
use crate::base::error::{Error, Result};
use crate::stats::{Model, Pentanomial, Sprt, Summary};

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
    /// Test "the lead is LO" against "it is HI"
    #[arg(long, value_name = "LO,HI", allow_hyphen_values = true)]
    sprt: Option<String>,
    /// The unit of the bounds
    #[arg(long, value_enum, default_value_t)]
    model: Model,
    /// The chance of accepting HI if LO is true [default: 0.05]
    #[arg(long, value_name = "A", requires = "sprt")]
    alpha: Option<f64>,
    /// The chance of accepting LO if HI is true [default: 0.05]
    #[arg(long, value_name = "B", requires = "sprt")]
    beta: Option<f64>,
}

impl SprtArgs {
    pub fn sprt(&self) -> Result<Option<Sprt>> {
        let Some(text) = &self.sprt else { return Ok(None) };
        let bounds = text
            .split_once(',')
            .and_then(|(low, high)| low.trim().parse().ok().zip(high.trim().parse().ok()));
        let (low, high) = bounds
            .ok_or_else(|| Error::input(format!("--sprt {text}: give two numbers, as in 0,5")))?;
        Sprt::new(low, high, self.model)?.with_errors(self.alpha, self.beta).map(Some)
    }
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let summary =
        Summary::new(Pentanomial::from(std::array::from_fn(|i| args.counts[i])), args.test.sprt()?);
    output.result(&summary, &summary)
}
