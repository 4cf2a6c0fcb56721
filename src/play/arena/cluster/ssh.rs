//! Starting workers through the user's own OpenSSH.

use std::num::NonZeroU16;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};

use super::ClusterConfig;
use super::client::Client;
use crate::base::error::{Result, refuse};
use crate::base::files::excerpt;
use crate::base::os::{self, Signal};

/// An entry of `hosts` under `[cluster]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Host {
    /// As `ssh` takes it.
    #[serde(alias = "host")]
    pub name: String,
    #[serde(alias = "cpus", alias = "threads")]
    pub cores: NonZeroU16,
    /// Its evoply.
    pub program: Option<String>,
    /// Where it has the engines, referees and books, if not at the same paths.
    pub directory: Option<PathBuf>,
}

/// The config's hosts, each with its program filled in.
pub fn hosts(config: &ClusterConfig) -> Result<Vec<Host>> {
    if config.hosts.is_empty() {
        refuse!(
            "--cluster ssh needs hosts; under [cluster], in the config or in --cluster-config FILE, write hosts = [{{ name = \"pc2\", cores = 8 }}]"
        );
    }
    let usual = config.program.clone().unwrap_or(os::own_program()?.to_string_lossy().into());
    let filled = |host: &Host| {
        let host = Host { program: host.program.clone().or(Some(usual.clone())), ..host.clone() };
        host.arguments().map(|_| host)
    };
    config.hosts.iter().map(filled).collect()
}

impl Host {
    /// The name reaches `ProxyCommand`'s shell, and the program a shell that may be `sh` or `cmd`.
    /// No quoting suits all of them, so signs that any would act on are refused.
    fn arguments(&self) -> Result<[String; 3]> {
        let holds_only = |text: &str, signs: &str| {
            !text.is_empty()
                && !text.starts_with('-')
                && text.chars().all(|c| c.is_alphanumeric() || signs.contains(c))
        };
        if !holds_only(&self.name, "._-@:") || self.name.contains("@-") {
            refuse!(
                "[cluster] hosts: `{}` is not a host's name; give NAME or USER@NAME, and put ports and options in your ssh config",
                excerpt(&self.name)
            );
        }
        let program = self.program.as_deref().unwrap_or_default().replace('\\', "/");
        let program = match () {
            () if holds_only(&program, "/._-:~+@") => program,
            () if holds_only(&program, "/._-:~+@ (),") => format!("\"{program}\""),
            () => refuse!(
                "[cluster] hosts: the program `{}` has signs that a shell would act on; give {} a plainer `program`",
                excerpt(&program),
                self.name
            ),
        };
        Ok(["--".into(), self.name.clone(), format!("{program} worker --threads={}", self.cores)])
    }

    /// `is_quiet` hides what `ssh` has to say, as when it has said it before.
    pub fn start_worker(&self, is_quiet: bool) -> Result<Client> {
        let mut ssh = Command::new("ssh");
        // Nobody could answer a prompt for a password, and a terminal would change the bytes.
        ssh.args([
            "-T",
            "-o",
            "BatchMode=yes",
            "-o",
            "ConnectTimeout=15",
            "-o",
            "ClearAllForwardings=yes",
        ])
        .args(self.arguments()?);
        Client::spawn(
            ssh.stderr(if is_quiet { Stdio::null() } else { Stdio::inherit() }),
            Signal::Terminate,
        )
    }
}

pub fn require_ssh() -> Result<()> {
    if which::which("ssh").is_err() {
        refuse!(
            "--cluster ssh needs OpenSSH, but `ssh` is not on PATH; install it, or drop the flag to use this machine"
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_programs_stay_words() {
        let arguments = |name: &str, program: &str| {
            Host {
                name: name.into(),
                cores: NonZeroU16::MIN,
                program: Some(program.into()),
                directory: None,
            }
            .arguments()
        };
        assert_eq!(
            arguments("me@pc-2", r"C:\My Games\evoply.exe").unwrap(),
            ["--", "me@pc-2", "\"C:/My Games/evoply.exe\" worker --threads=1"]
        );
        for name in ["", "-oProxyCommand=x", "a@-b", "pc -p 22", "a;b", "$(a)"] {
            assert!(arguments(name, "evoply").is_err(), "{name}");
        }
        assert!(
            ["a;b", "$HOME/e", "%X%", "a\"b", "-x"]
                .iter()
                .all(|program| arguments("pc", program).is_err())
        );
    }
}
