//! Starting workers through the user's own OpenSSH.

use std::num::NonZeroU16;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};

use super::ClusterConfig;
use super::client::Client;
use crate::base::error::{Result, refuse};
use crate::base::files::{excerpt, shortened};
use crate::base::os::{self, Signal};

/// An entry of `hosts` under `[cluster]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Host {
    /// As `ssh` takes it, with any port after a colon.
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
    fn arguments(&self) -> Result<Vec<String>> {
        let holds_only = |text: &str, signs: &str| {
            !text.is_empty()
                && !text.starts_with('-')
                && text.chars().all(|c| c.is_alphanumeric() || signs.contains(c))
        };
        // Only an IPv6 address has several colons.
        let with_port = self.name.split_once(':').filter(|(_, port)| !port.contains(':'));
        let (name, port) = with_port.map_or((&*self.name, None), |(name, port)| (name, Some(port)));
        let is_bad_port = |port: &str| port.parse::<NonZeroU16>().is_err();
        if !holds_only(name, "._-@:") || name.contains("@-") || port.is_some_and(is_bad_port) {
            refuse!(
                "[cluster] hosts: `{}` is not a host's name; give NAME, USER@NAME or NAME:PORT, and put options in your ssh config",
                excerpt(&self.name)
            );
        }
        let program = self.program.as_deref().unwrap_or_default().replace('\\', "/");
        let program = match () {
            () if holds_only(&program, "/._-:~+@") => program,
            () if holds_only(&program, "/._-:~+@ (),") => {
                // A shell expands `~/` only outside quotes.
                let home = program
                    .find('/')
                    .filter(|&at| program.starts_with('~') && holds_only(&program[..at], "~._-"));
                let (home, rest) = program.split_at(home.map_or(0, |at| at + 1));
                format!("{home}\"{rest}\"")
            }
            () => refuse!(
                "[cluster] hosts: the program `{}` has signs that a shell would act on; give {} a plainer `program`",
                excerpt(&program),
                self.name
            ),
        };
        let command = format!("{program} worker --threads={}", self.cores);
        Ok(port
            .map(|port| format!("-p{port}"))
            .into_iter()
            .chain(["--".into(), name.into(), command])
            .collect())
    }

    /// `is_quiet` hides what `ssh` has to say, as when it has said it before.
    pub fn start_worker(&self, is_quiet: bool) -> Result<Client> {
        let mut ssh = Command::new("ssh");
        // Nobody could answer a prompt for a password, and a terminal would change the bytes.
        ssh.args(["-T", "-o", "BatchMode=yes", "-o", "ConnectTimeout=15"]);
        // What the user's config sets up for a login of their own would get in a worker's way.
        ssh.args(["-o", "ClearAllForwardings=yes", "-o", "RemoteCommand=none"]);
        let mut client =
            Client::spawn(ssh.args(self.arguments()?).stderr(Stdio::piped()), Signal::Terminate)?;
        client.listen(is_quiet);
        Ok(client)
    }
}

/// Why `ssh` itself failed, and what to do, given the last line that it printed.
pub fn failure(last_words: &str) -> String {
    const REMEDIES: [(&str, &str); 3] = [
        ("Host key verification", "log in once by hand, to check and accept the host's key"),
        (
            "Permission denied (",
            "it must log in without a password, so give the host your key with ssh-copy-id, and any passphrase to ssh-add",
        ),
        ("resolve hostname", "check the host's name"),
    ];
    let remedy = REMEDIES.iter().find(|(sign, _)| last_words.contains(sign));
    let remedy =
        remedy.map_or("check that the host is on and that `ssh` reaches it by hand", |it| it.1);
    let said = if last_words.is_empty() {
        String::new()
    } else {
        format!(" ({})", shortened(last_words, 200, ' '))
    };
    format!("ssh could not connect or was cut off{said}; {remedy}")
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
        assert_eq!(
            arguments("pc:2222", "~/my tools/evoply").unwrap(),
            ["-p2222", "--", "pc", "~/\"my tools/evoply\" worker --threads=1"]
        );
        assert_eq!(arguments("fe80::22", "evoply").unwrap()[..2], ["--", "fe80::22"]);
        for name in [
            "",
            "pc:",
            "pc:/srv",
            "pc:70000",
            ":22",
            "-oProxyCommand=x",
            "a@-b",
            "pc -p 22",
            "a;b",
            "$(a)",
        ] {
            assert!(arguments(name, "evoply").is_err(), "{name}");
        }
        assert!(
            ["a;b", "$HOME/e", "%X%", "a\"b", "-x"]
                .iter()
                .all(|program| arguments("pc", program).is_err())
        );
    }
}
