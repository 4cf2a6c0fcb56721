//! The command line: one file a command.

mod analyse;
mod bench;
mod book;
mod check;
mod compare;
mod completions;
mod compute;
mod engine;
mod event;
mod experiment;
mod explain;
mod export;
mod init;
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

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::base::error::Result;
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
    Play: play,
    Bench: bench,
    Completions: completions,
    Worker: worker,
}

/// Runs the `evoply` command with this process's arguments.
pub fn run_command_line() -> ExitCode {
    let cli = Cli::parse();
    match cli.command.run(Output { json: cli.json }) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(format!("error: {error}"));
            ExitCode::from(error.exit_status())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_needs_only_its_module_and_a_registry_line() {
        let folder = tempfile::tempdir().unwrap();
        let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
        std::fs::write(folder.path().join("nim.toml"), "game = 'nim'").unwrap();
        for line in [
            "tune ~/nim.toml --out ~/run --threads 1",
            "match --game nim alphabeta:weights=~/run random --pairs 1 --record ~/ends",
            "analyse --game nim --position 7 --player alphabeta:weights=~/run",
            "report ~/run --out ~/nim.html",
        ] {
            let words =
                line.split(' ').map(|word| word.replace('~', folder.path().to_str().unwrap()));
            let cli = Cli::try_parse_from(["evoply".into()].into_iter().chain(words)).unwrap();
            assert_eq!(cli.command.run(Output { json: true }), Ok(()), "{line}");
        }
        assert!(read("nim.html").contains("Gain: the tuned weights"));
        assert_eq!(read("ends"), "0\n0\n");
    }
}
