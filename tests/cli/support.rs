//! Running the binary in a scratch folder.

#[cfg(unix)]
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

pub const EVOPLY: &str = env!("CARGO_BIN_EXE_evoply");

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(EVOPLY);
        command.args(args).current_dir(self.0.path());
        #[cfg(unix)]
        // Tests that run in the background would hand down an ignored SIGINT.
        // SAFETY: `signal` is async-signal-safe and touches no memory.
        unsafe {
            command.pre_exec(|| {
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                Ok(())
            });
        }
        command
    }

    /// Checks the exit status, and returns stdout and stderr.
    #[track_caller]
    pub fn exits(&self, status: i32, args: &[&str]) -> (String, String) {
        let output = self.command(args).output().unwrap();
        let stdout = String::from_utf8(output.stdout).unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "{args:?}\n{stdout}\n{stderr}");
        (stdout, stderr)
    }

    #[track_caller]
    pub fn stdout(&self, args: &[&str]) -> String {
        self.exits(0, args).0
    }

    #[track_caller]
    pub fn json(&self, args: &[&str]) -> serde_json::Value {
        serde_json::from_str(&self.stdout(&[args, &["--json"]].concat())).unwrap()
    }

    /// Checks that the input is refused with a message that holds every fragment.
    #[track_caller]
    pub fn refuses(&self, args: &[&str], fragments: &[&str]) {
        let (_, stderr) = self.exits(2, args);
        for fragment in fragments {
            assert!(stderr.contains(fragment), "`{fragment}` is not in: {stderr}");
        }
    }
}

/// The words of a PGN text, less its dates and its moves' times.
pub fn untimed(games: &str) -> Vec<&str> {
    let lines = games.lines().filter(|line| !line.starts_with("[Date"));
    lines.flat_map(str::split_whitespace).filter(|word| !word.ends_with("s}")).collect()
}

/// Starts a command, and returns once a file has more than so many lines.
pub fn spawn_until(command: &mut Command, file: &std::path::Path, lines: usize) -> Child {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    while std::fs::read_to_string(file).map_or(0, |text| text.lines().count()) <= lines {
        assert_eq!(child.try_wait().unwrap(), None, "it ended before line {lines}");
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    child
}

pub fn kill(mut child: Child) {
    child.kill().unwrap();
    child.wait().unwrap();
}

#[cfg(unix)]
pub fn signal(child: &Child, signal: i32) {
    // SAFETY: the child has not been waited for, so the id is its own.
    unsafe { libc::kill(child.id() as i32, signal) };
}

/// A command line without quotes, as its words.
pub fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}
