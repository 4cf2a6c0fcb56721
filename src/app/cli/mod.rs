//! The command line: one file a command.

mod analyse;
mod bench;
mod book;
mod check;
mod compare;
mod completions;
mod compute;
mod engine;
mod experiment;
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

#[derive(Subcommand)]
enum Command {
    Init(init::Args),
    Check(check::Args),
    Tune(tune::Args),
    Resume(resume::Args),
    Export(export::Args),
    Plot(plot::Args),
    Report(report::Args),
    Compare(compare::Args),
    Experiment(experiment::Args),
    Match(play_match::Args),
    Stats(stats::Args),
    Analyse(analyse::Args),
    Perft(perft::Args),
    Records(records::Args),
    Book(book::Args),
    Engine(engine::Args),
    Play(play::Args),
    Bench(bench::Args),
    Completions(completions::Args),
    Worker(worker::Args),
}

impl Command {
    fn run(self, output: Output) -> Result<()> {
        match self {
            Self::Init(args) => init::run(args, output),
            Self::Check(args) => check::run(args, output),
            Self::Tune(args) => tune::run(args, output),
            Self::Resume(args) => resume::run(args, output),
            Self::Export(args) => export::run(args, output),
            Self::Plot(args) => plot::run(args, output),
            Self::Report(args) => report::run(args, output),
            Self::Compare(args) => compare::run(args, output),
            Self::Experiment(args) => experiment::run(args, output),
            Self::Match(args) => play_match::run(args, output),
            Self::Stats(args) => stats::run(args, output),
            Self::Analyse(args) => analyse::run(args, output),
            Self::Perft(args) => perft::run(args, output),
            Self::Records(args) => records::run(args, output),
            Self::Book(args) => book::run(args, output),
            Self::Engine(args) => engine::run(args, output),
            Self::Play(args) => play::run(args, output),
            Self::Bench(args) => bench::run(args, output),
            Self::Completions(args) => completions::run(args, output),
            Self::Worker(args) => worker::run(args, output),
        }
    }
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
