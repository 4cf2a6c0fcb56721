//! Edits between two sittings of a run.

use rand::{RngExt, SeedableRng};
use toml::{Table, Value};

use super::{results, with_config};
use crate::support::Scratch;

const TINY: &str = "games = 8\nsparring.depth = 1\ncurve.points = 0\nverdict.games = 4\n";
const WEIGHT: &str = "parameter = [{ name = 'rook_mg', start = 900, min = 700, max = 1400 }]";
const REFEREE: &str = "while read -r _; do echo '{\"scores\": [1, 0]}'; done\n";

/// A finished run in `run`, with the files that the configs here name.
fn tuned(config: &str) -> Scratch {
    let scratch = with_config(&format!("{TINY}{config}"));
    scratch.write("referee.sh", REFEREE);
    scratch.write("engine.sh", format!("exec {} engine --game xiangqi", crate::support::EVOPLY));
    scratch.write("rival.csv", "handout,50\n");
    scratch.write("book.txt", "100000000000\n110000000000\n");
    scratch.stdout(&["tune", "c.toml", "--out", "run", "--threads", "1"]);
    scratch
}

/// Every key of a table, with another value for it. Of a list of tables, one is changed.
fn edits(table: &Table, rng: &mut impl RngExt) -> Vec<(String, Table)> {
    let mut all = Vec::new();
    for (key, value) in table {
        let one = |value| vec![(key.clone(), value)];
        let changed = match value {
            Value::Table(inner) => Vec::from_iter(
                edits(inner, rng).into_iter().map(|(key, inner)| (key, inner.into())),
            ),
            Value::Array(list) if list.first().is_some_and(Value::is_table) => {
                let index = rng.random_range(0..list.len());
                let replace = |(_, inner): (String, Table)| {
                    let mut list = list.clone();
                    list[index] = inner.into();
                    (key.clone(), list.into())
                };
                edits(list[index].as_table().unwrap(), rng).into_iter().map(replace).collect()
            }
            Value::Array(list) => one([&list[..], &["all".into()]].concat().into()),
            Value::Boolean(truth) => one((!truth).into()),
            Value::Integer(number) => one((number + 2 * rng.random_range(1..4)).into()),
            Value::Float(number) => one((number + rng.random_range(0.01..0.02)).into()),
            other => one(format!("{}x", other.as_str().unwrap()).into()),
        };
        for (name, value) in changed {
            let mut table = table.clone();
            table[key] = value;
            all.push((name, table));
        }
    }
    all
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn no_edit_to_any_key_is_silently_ignored() {
    let mut rng = evoply::Rng::seed_from_u64(1);
    for config in [
        "game = 'dots:2x2'\nopenings = 'book.txt'\nopening_plies = 2\nsparring.player = 'greedy'\n\
         ga.texel_share = 0.2\nadjudication = { resign_score = 900, draw_score = 1, max_plies = 99 }"
            .into(),
        "game = 'surface'\nsurface.weights = 2\noptimiser = 'ga-textbook'\nlogs.members = 2".into(),
        "game = 'surface'\nsurface.weights = 2\noptimiser = 'cmaes'".into(),
        format!(
            "game = 'referee'\noptimiser = 'spsa'\n{WEIGHT}\n\
             referee = {{ command = ['sh', 'referee.sh'], timeout = 50 }}"
        ),
    ] {
        let scratch = tuned(&config);
        let (before, stored) = (results(&scratch, "run"), scratch.read("run/config.toml"));
        let edits = edits(&stored.parse().unwrap(), &mut rng);
        assert!(edits.len() > 20, "{stored}");
        for (key, edited) in edits {
            // Keys that were applied for one config would only take time for the next.
            let is_common = ["games", "allowed", "share"].contains(&key.as_str());
            if is_common && !config.contains("referee") {
                continue;
            }
            scratch.write("run/config.toml", edited.to_string());
            let output = scratch.command(&["resume", "run"]).output().unwrap();
            let said = String::from_utf8_lossy(&output.stderr);
            let is_applied = output.status.success() && said.contains("has been edited");
            let is_named = said.contains(&key) || said.contains("book.txtx");
            assert!((is_applied || output.status.code() == Some(2)) && is_named, "{key}: {said}");
            scratch.write("run/config.toml", &stored);
            assert!(is_applied || results(&scratch, "run") == before, "{key}");
            before.iter().for_each(|(name, bytes)| scratch.write(&format!("run/{name}"), bytes));
        }
    }
}

#[test]
fn added_keys_are_refused_and_sizes_are_applied() {
    let scratch = tuned("game = 'dots:2x2'\nsparring.player = 'alphabeta:weights=rival.csv'");
    let stored = scratch.read("run/config.toml");
    for (old, new, key) in [
        ("[ga]", "[ga]\npopulation = 50", "`ga.population` was not given and is 50"),
        ("[weights]", "[weights]\nstart = 'zero'", "`weights.start`"),
        ("[ga]", "[adjudication]\nmax_plies = 5\n[ga]", "`adjudication."),
    ] {
        scratch.write("run/config.toml", stored.replace(old, new));
        scratch.refuses(&["resume", "run", "--rebuilt"], &[key]);
    }
    scratch.write("run/config.toml", stored.replace("games = 4\n", "games = 6\n"));
    assert_eq!(scratch.json(&["resume", "run"])["verdict_games"], 12);
    scratch.write("run/config.toml", stored.replace("games = 8\n", "games = 12\n"));
    assert_eq!(scratch.json(&["resume", "run"])["tuning_games"], 12);
    scratch.write("rival.csv", "handout,51\n");
    scratch.refuses(&["resume", "run"], &["`sparring.player`"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_changed_program_needs_a_flag_and_is_reported() {
    for (role, game) in
        [("referee", "'referee'"), ("engine", "'xiangqi'\nadjudication.max_plies = 12")]
    {
        let scratch =
            tuned(&format!("game = {game}\n{WEIGHT}\n{role}.command = ['sh', '{role}.sh']"));
        let script = format!("{role}.sh");
        scratch.write(&script, format!("# Rebuilt.\n{}", scratch.read(&script)));
        scratch.refuses(&["resume", "run"], &[&format!("`{role}`"), "--rebuilt"]);
        scratch.stdout(&["resume", "run", "--rebuilt"]);
        assert!(scratch.read("run/report.html").contains("went on with --rebuilt"));
    }
}

#[test]
fn tables_of_other_optimisers_are_for_comparisons_and_flags() {
    let scratch = with_config(&format!("{TINY}game = 'surface'\nga.margin = 0.1\nspsa.batch = 2"));
    scratch.stdout(&["compare", "c.toml", "--optimisers", "ga,spsa", "--seeds", "1"]);
    scratch.stdout(&["tune", "c.toml", "--optimiser", "ga", "--out", "a"]);
    let stored = scratch.read("a/config.toml");
    assert!(stored.contains("crossover_rate = 0.9") && !stored.contains("[spsa]"), "{stored}");
    scratch.stdout(&["tune", "a/config.toml", "--optimiser", "ga-textbook", "--out", "b"]);
    assert!(scratch.read("b/config.toml").contains("opponents = \"sparring\""));
}
