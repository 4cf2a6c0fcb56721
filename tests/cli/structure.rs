//! The shape of the crate and of its command line.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::support::Scratch;

/// Lowest first. A folder may import only from earlier rows.
const LAYERS: [&[&str]; 9] = [
    &["base"],
    &["weights", "stats"],
    &["games"],
    &["search", "optimise"],
    &["play"],
    &["tuning"],
    &["event"],
    &["report"],
    &["app"],
];

/// The code of each module under `src`, without comments and tests.
struct Crate(BTreeMap<String, String>);

impl Crate {
    fn read() -> Self {
        let mut this = Self(BTreeMap::new());
        for folder in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap() {
            let folder = folder.unwrap().path();
            if folder.is_dir() {
                this.add(&folder, folder.file_name().unwrap().to_str().unwrap());
            }
        }
        this
    }

    fn add(&mut self, path: &Path, module: &str) {
        let file = if path.is_dir() { path.join("mod.rs") } else { path.with_extension("rs") };
        let text = std::fs::read_to_string(file).unwrap();
        let text = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        let code = code.collect::<Vec<_>>().join("\n").replace("#[cfg(test)]\n", "// ");
        for line in code.lines().filter(|line| !line.starts_with("//")) {
            if let [.., "mod", child] =
                line.split([' ', ';']).filter(|it| !it.is_empty()).collect::<Vec<_>>()[..]
            {
                self.add(&path.join(child), &format!("{module}::{child}"));
            }
        }
        self.0.insert(module.into(), code);
    }

    /// The module that defines what a path names, through any re-exports.
    fn home(&self, from: &str, path: &str) -> Option<String> {
        let mut module = from.to_owned();
        for (index, name) in path.split("::").enumerate() {
            let child = format!("{module}::{name}").trim_start_matches(':').to_owned();
            module = match name {
                "crate" => String::new(),
                "self" => module,
                "super" => module.rsplit_once("::")?.0.into(),
                _ if self.0.contains_key(&child) => child,
                _ if index == 0 => return None,
                _ => {
                    let uses = self.0.get(&module)?.split("use ").skip(1);
                    let mut used = uses.flat_map(|rest| paths(rest.split(';').next().unwrap()));
                    let source = used.find(|used| used.ends_with(&format!("::{name}")));
                    return source.and_then(|path| self.home(&module, &path)).or(Some(module));
                }
            };
        }
        Some(module)
    }

    /// Each import as one between siblings: the files or folders at which the two paths part.
    /// What a `mod.rs` itself defines belongs to its whole folder.
    fn imports(&self) -> BTreeSet<[String; 2]> {
        let mut imports = BTreeSet::new();
        for (module, code) in &self.0 {
            for home in paths(code).iter().filter_map(|path| self.home(module, path)) {
                let ends = [module, &home].map(|end| end.split("::").collect::<Vec<_>>());
                let parting = ends[0].iter().zip(&ends[1]).position(|(a, b)| a != b);
                imports.extend(parting.map(|depth| ends.map(|end| end[..=depth].join("::"))));
            }
        }
        imports
    }
}

/// Every `a::b` in some code, with `a::{b, c}` spelt out.
fn paths(code: &str) -> Vec<String> {
    let (mut found, mut prefixes) = (Vec::new(), vec![String::new()]);
    let ends_path = |c: char| !(c.is_alphanumeric() || c == '_' || c == ':');
    for piece in code.split_inclusive(ends_path) {
        let word = piece.trim_end_matches(ends_path);
        let path = format!("{}{word}", prefixes.last().unwrap());
        if piece.ends_with("::{") {
            prefixes.push(path);
        } else if !word.is_empty() && path.contains("::") {
            found.push(path);
        }
        if piece.ends_with('}') && prefixes.len() > 1 {
            prefixes.pop();
        }
    }
    found
}

fn circles(mut imports: BTreeSet<[String; 2]>) -> BTreeSet<[String; 2]> {
    loop {
        let before = imports.clone();
        let has = |side: usize, module: &String| before.iter().any(|ends| ends[side] == *module);
        imports.retain(|[from, to]| has(1, from) && has(0, to));
        if imports == before {
            return imports;
        }
    }
}

#[test]
fn folders_import_only_from_lower_layers() {
    let layer = |folder: &str| {
        let row = LAYERS.iter().position(|row| row.contains(&folder));
        row.unwrap_or_else(|| panic!("give `{folder}` a layer"))
    };
    let mut imports = Crate::read().imports();
    assert!(imports.contains(&["play".into(), "games".into()]));
    imports.retain(|[from, to]| !from.contains("::") && layer(to) >= layer(from));
    assert!(imports.is_empty(), "{imports:?}");
}

#[test]
fn imports_form_no_circle() {
    assert_eq!(circles(Crate::read().imports()), BTreeSet::new());
}

#[test]
fn a_circle_is_seen_through_a_re_export() {
    let files = [("a", "pub use b::B;"), ("a::b", "super::c::f()"), ("a::c", "use super::{B, X};")];
    let files = Crate(files.map(|(module, code)| (module.into(), code.into())).into());
    assert_eq!(circles(files.imports()).len(), 2);
}

#[test]
fn only_the_games_folders_and_the_registry_name_a_game() {
    // Format 1 lets a weight file say `dots` for `dots:5x5`, and weights lie below the games.
    const SHORT_NAME: &str = "const short_name";
    const GAMES: [&str; 3] = ["xiangqi", "dots", "chess"];
    let mut found = Vec::new();
    // What earlier releases stored may concern one game.
    for (module, code) in Crate::read().0.into_iter().filter(|it| it.0 != "base::migrate") {
        let is_own = |game| module.starts_with(&format!("games::{game}"));
        if ["games", "games::registry"].contains(&&*module) || GAMES.iter().any(is_own) {
            continue;
        }
        // Examples of commands may name a game, and so may the names of other people's things.
        let code =
            code.to_lowercase().replace("chess-tuning-tools", "").replace("uci_chess960", "");
        let lines =
            code.lines().filter(|line| !line.contains("evoply ") && !line.contains(SHORT_NAME));
        let naming = lines.filter(|line| GAMES.iter().any(|game| line.contains(game)));
        found.extend(naming.map(|line| format!("{module}: {line}")));
    }
    assert!(found.is_empty(), "{found:#?}");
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
