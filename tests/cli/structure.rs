//! The shape of the crate and of its command line.

use std::path::{Path, PathBuf};

use crate::support::Scratch;

/// Lowest first. A module may import only from earlier rows.
const LAYERS: [&[&str]; 9] = [
    &["base"],
    &["weights", "stats"],
    &["games"],
    &["search", "optimise"],
    &["play"],
    &["tuning"],
    &["report"],
    &["app"],
    &["lib", "main"],
];

fn sources(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().filter(|e| *e == "rs").map(|_| path.into())),
    }
}

#[test]
fn imports_run_one_way() {
    let layer = |module: &str| LAYERS.iter().position(|row| row.contains(&module));
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut upward = Vec::new();
    for file in sources(&root) {
        let top = file.strip_prefix(&root).unwrap().iter().next().unwrap();
        let own = top.to_str().unwrap().trim_end_matches(".rs");
        let own_layer = layer(own).unwrap_or_else(|| panic!("give `{own}` a layer"));
        let text = std::fs::read_to_string(&file).unwrap();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        for path in code.flat_map(|line| line.split("crate::").skip(1)) {
            let is_word = |c: char| c.is_alphanumeric() || c == '_';
            let (names, most) = path.strip_prefix('{').map_or((path, 1), |list| (list, usize::MAX));
            for name in names.split(|c| !is_word(c)).take(most).filter(|name| *name != own) {
                if layer(name).is_some_and(|imported| imported >= own_layer) {
                    upward.push(format!("{} imports {name}", file.display()));
                }
            }
        }
    }
    assert!(upward.is_empty(), "{upward:#?}");
}

#[test]
fn every_command_has_an_example() {
    let scratch = Scratch::new();
    let help = scratch.stdout(&["--help"]);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.len() > 15, "{help}");
    for command in commands.into_iter().filter(|&command| command != "help") {
        let help = scratch.stdout(&[command, "--help"]);
        let examples = help.split("Example").nth(1).unwrap_or_default();
        assert!(examples.contains(&format!("evoply {command}")), "{help}");
    }
}
