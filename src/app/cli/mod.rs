//! The command line: one file a command.

mod aim;
mod analyse;
mod apply;
mod bench;
mod book;
mod check;
mod compare;
mod completions;
mod compute;
mod engine;
mod entry;
mod event;
mod experiment;
mod explain;
mod export;
mod init;
mod kit;
mod output;
mod perft;
mod play;
mod play_match;
mod plot;
mod records;
mod report;
mod resume;
mod stats;
mod tournament;
mod tune;
mod worker;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::base::error::Result;
use crate::base::os;
use output::Output;

/// Tunes a game engine's evaluation weights with a genetic algorithm, and proves the gain.
#[derive(Parser)]
#[command(name = "evoply", version)]
#[command(after_help = "Example:\n  evoply init dots > dots.toml\n  evoply tune dots.toml")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON value and nothing else
    #[arg(long, global = true)]
    json: bool,
}

macro_rules! commands {
    ($($name:ident: $file:ident,)*) => {
        #[derive(Subcommand)]
        enum Command { $($name($file::Args)),* }

        impl Command {
            fn run(self, output: Output) -> Result<()> {
                match self { $(Self::$name(args) => $file::run(args, output)),* }
            }
        }
    };
}

commands! {
    Init: init,
    Check: check,
    Tune: tune,
    Resume: resume,
    Export: export,
    Kit: kit,
    Apply: apply,
    Explain: explain,
    Plot: plot,
    Report: report,
    Compare: compare,
    Experiment: experiment,
    Match: play_match,
    Tournament: tournament,
    Stats: stats,
    Analyse: analyse,
    Perft: perft,
    Records: records,
    Book: book,
    Engine: engine,
    Entry: entry,
    Play: play,
    Bench: bench,
    Completions: completions,
    Worker: worker,
}

/// Runs the `evoply` command with this process's arguments.
pub fn run_command_line() -> ExitCode {
    ExitCode::from(os::on_main_stack(|| {
        entry::serve_if_installed().unwrap_or_else(|| run_command(std::env::args_os().collect()))
    }))
}

/// The same with these arguments, of which the first names the program. Returns the exit status.
pub fn run_command(arguments: Vec<OsString>) -> u8 {
    let cli = Cli::parse_from(os::with_wildcards_expanded(arguments));
    let outcome = cli.command.run(Output { json: cli.json });
    outcome
        .inspect_err(|error| output::note(format!("error: {error}")))
        .map_or_else(|error| error.exit_status(), |()| 0)
}
