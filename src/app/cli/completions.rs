//! `evoply completions`.

use clap::CommandFactory;

use super::output::Output;
use crate::base::error::Result;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(evoply completions bash)")]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::Cli::command(), "evoply", &mut script);
    let script = String::from_utf8_lossy(&script);
    output.result(&script, &script)
}
