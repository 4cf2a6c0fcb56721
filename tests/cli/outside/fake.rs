//! A fake engine: `evoply engine` behind a shell script that meddles with what it is told.

use std::time::{Duration, Instant};

use crate::support::{EVOPLY, Scratch};

/// Hooks are `case` arms for `$line`. What they print goes to the real engine, and descriptor 3
/// leads straight back to evoply. They may change `$line`, or `continue` to withhold it.
const SCRIPT: &str = r#"exec 3>&1
once() { mkdir happened 2>/dev/null; }
# The preflight of a match does not play this far.
deep() { [ ${#line} -gt 150 ]; }
while IFS= read -r line; do
    case $line in
        HOOKS
    esac
    printf '%s\n' "$line"
done | "$1" engine --game xiangqi --player alphabeta:memory=1
"#;

/// `@fake.toml` against a built-in player, on one thread.
pub const MATCH: [&str; 7] =
    ["match", "--game", "xiangqi", "@fake.toml", "alphabeta:depth=1", "--threads", "1"];

pub const TUNE: [&str; 6] = ["tune", "tune.toml", "--out", "run", "--threads", "1"];

/// Short games, and as few as possible beside those of the budget.
pub const SMALL_RUN: &str = "games = 16
    target = 'depth=1'
    verdict.step_games = 0
    curve.points = 0
    verdict.games = 4
    adjudication.max_plies = 16";

pub fn command() -> String {
    format!("command = ['sh', 'fake.sh', '{EVOPLY}']")
}

/// A folder with the script, and a player file with `keys`.
pub fn with_player(hooks: &str, keys: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("fake.sh", SCRIPT.replace("HOOKS", hooks));
    scratch.write("fake.toml", format!("{}\n{keys}", command()));
    scratch
}

/// A folder with the script, and a config that tunes one weight from `start`, `min` and `max`.
pub fn with_config(hooks: &str, name: &str, [start, min, max]: [i32; 3]) -> Scratch {
    let scratch = with_player(hooks, "");
    let weight = format!("name = '{name}'\nstart = {start}\nmin = {min}\nmax = {max}");
    let config =
        format!("game = 'xiangqi'\n{SMALL_RUN}\n[engine]\n{}\n[[parameter]]\n{weight}", command());
    scratch.write("tune.toml", config);
    scratch
}

/// Waits for what other processes do; the limit only keeps a failing test from hanging.
#[track_caller]
pub fn eventually(what: &str, mut has_happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !has_happened() {
        assert!(started.elapsed() < Duration::from_secs(60), "never happened: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[track_caller]
pub fn assert_holds(text: &str, fragments: &[&str]) {
    for fragment in fragments {
        assert!(text.contains(fragment), "`{fragment}` is not in: {text}");
    }
}
