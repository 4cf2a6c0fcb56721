//! `evoply kit`.

use clap::builder::{PossibleValue, PossibleValuesParser};

use super::output::Output;
use crate::base::error::Result;

/// Each kit's name, what it is for, and its text.
const KITS: &[(&str, &str, &str)] = &[
    ("c", "evoply.h, for an engine in C or C++", include_str!("../../../data/kits/evoply.h")),
    ("rust", "evoply.rs, for an engine in Rust", include_str!("../../../data/kits/evoply.rs")),
    (
        "referee",
        "evoply_referee.h, for any game in C++",
        include_str!("../../../data/kits/evoply_referee.h"),
    ),
];

/// Print the file that makes an engine's constants tunable, or a C++ game a referee
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  evoply kit c > src/evoply.h\n\nThe file starts with its instructions."
)]
pub struct Args {
    #[arg(ignore_case = true, value_parser = names())]
    kit: String,
}

fn names() -> PossibleValuesParser {
    PossibleValuesParser::new(
        KITS.iter().map(|&(name, help, _)| PossibleValue::new(name).help(help)),
    )
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let chosen = KITS.iter().filter(|(name, ..)| name.eq_ignore_ascii_case(&args.kit));
    let text: String = chosen.map(|&(.., text)| text).collect();
    output.result(&text, &text)
}
