//! Finding the program that a `command` names, and telling whether two copies are the same.

use std::path::{Path, PathBuf, is_separator};
use std::time::Duration;

use crate::base::error::{Error, Result, refuse};
use crate::base::os;

const LONGEST_TIMEOUT_SECONDS: f64 = 1e6;

/// A command line and the directory that it runs in.
#[derive(Clone, Copy)]
pub struct Program<'a> {
    pub command: &'a [String],
    pub directory: Option<&'a Path>,
}

impl Program<'_> {
    /// The command without its folders, for messages.
    pub fn name(&self) -> String {
        let words = self.command.iter().filter_map(|word| word.rsplit(is_separator).next());
        crate::base::files::excerpt(&words.collect::<Vec<_>>().join(" "))
    }

    /// The executable. A bare name is tried in the directory, on PATH, then among the system's
    /// games. On Windows, `.exe` and the like may be left out.
    pub fn locate(&self) -> Result<PathBuf> {
        let Some(program) = self.command.first().filter(|program| !program.is_empty()) else {
            refuse!("`command` is empty; write command = [\"program\", \"argument\"]");
        };
        let nearby = self.file(program);
        let path = std::env::var_os("PATH").unwrap_or_default();
        let here = std::path::absolute(self.file(".")).map_err(Error::input)?;
        let folders = std::env::split_paths(&path).chain(os::GAMES_FOLDER.map(PathBuf::from));
        let found = which::which_in(here.join(program), None::<&str>, &here)
            .or_else(|_| which::which_in(program, std::env::join_paths(folders).ok(), &here));
        if let Ok(found) = found {
            return std::path::absolute(found).map_err(Error::input);
        }
        let remedy = if nearby.is_file() {
            format!(
                "it is not executable; {}, or put its interpreter first in `command`",
                os::MAKE_EXECUTABLE
            )
        } else if program.contains(' ') {
            format!(
                "there is no file {}; no shell reads `command`, so write each argument as a string of its own",
                nearby.display()
            )
        } else if program.contains(is_separator) {
            format!("there is no file {}", nearby.display())
        } else {
            let games = os::GAMES_FOLDER.unwrap_or("`directory`");
            format!("it is neither on PATH nor in {games}; install it or give its path")
        };
        refuse!("cannot run `{}`: {remedy}", super::excerpt(program))
    }

    /// The executable, and those arguments and `words` that name files.
    pub fn files<'w>(&self, words: impl Iterator<Item = &'w str>) -> Result<Vec<PathBuf>> {
        let mut files = vec![self.locate()?];
        let arguments = self.command[1..].iter().map(|argument| self.file(argument));
        let named = arguments.chain(words.map(|word| self.file(word)));
        files.extend(named.filter(|path| path.is_file()));
        Ok(files)
    }

    fn file(&self, word: &str) -> PathBuf {
        self.directory.unwrap_or(Path::new(".")).join(word)
    }
}

/// The absolute directory to run in: `directory` as seen from `folder`, or else `folder` itself.
pub fn working_directory(directory: Option<&Path>, folder: &Path) -> Result<PathBuf> {
    let path = Path::new(".").join(folder).join(directory.unwrap_or(Path::new(".")));
    match dunce::canonicalize(&path) {
        Ok(path) if path.is_dir() => Ok(path),
        _ => refuse!("`directory` must name a folder, but {} is not one", path.display()),
    }
}

/// The `timeout` key as a duration.
pub fn timeout(seconds: Option<f64>) -> Result<Option<Duration>> {
    match seconds {
        Some(seconds) if !(seconds > 0.0 && seconds <= LONGEST_TIMEOUT_SECONDS) => refuse!(
            "`timeout` is {seconds}; give seconds, above 0 and at most {LONGEST_TIMEOUT_SECONDS}"
        ),
        _ => Ok(seconds.map(Duration::from_secs_f64)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identity_follows_the_content_of_files_and_not_their_place() {
        let identity = |script: &str| {
            let folder = tempfile::tempdir().unwrap();
            std::fs::write(folder.path().join("engine.sh"), script).unwrap();
            let command =
                [if cfg!(windows) { "cmd" } else { "sh" }, "engine.sh", "--fast"].map(String::from);
            let program = Program { command: &command, directory: Some(folder.path()) };
            program
                .files(std::iter::empty())
                .and_then(|files| crate::base::digest::sha256_of_files(&files))
                .unwrap()
        };
        assert_eq!(identity("echo 1"), identity("echo 1"));
        assert_ne!(identity("echo 1"), identity("echo 2"));
    }
}
