//! Running the binary in a scratch folder.

use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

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
