//! The `evoply` command.

fn main() -> std::process::ExitCode {
    evoply::run_command_line()
}
