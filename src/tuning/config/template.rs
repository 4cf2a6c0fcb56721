//! The commented config that `evoply init` prints.

use std::collections::BTreeMap;
use std::path::Path;

use super::defaults::Defaults;
use super::entry::ParameterEntry;
use super::parameters;
use super::source::Source;
use super::target::SHORT_CLOCK;
use crate::base::error::{Error, Result};
use crate::base::files::excerpt;
use crate::games::registry;
use crate::optimise::CONFIG_TEMPLATE;
use crate::play::player::outside::EngineConfig;
use crate::weights::Parameter;

const ENGINE_EXAMPLE: &str = r#"# `evoply init chess --engine PROGRAM` writes this table, and the weights, from the engine's own list.
[engine]
command = ["./my-engine"]
protocol = "uci"
# options = { Hash = 4, OwnBook = false }
"#;

const REFEREE_EXAMPLE: &str = r#"# For each pair of games the program reads a line, {"a": {"x": 0.31}, "b": {"x": 0.29}, "seed": 7, "depth": 2},
# and answers with a's two scores, {"scores": [1, 0.5]}. `evoply kit referee` and Python's evoply.Referee do that for you.
[referee]
command = ["python3", "my_game.py"]
"#;

const PARAMETER_EXAMPLE: &str = r#"[[parameter]]
name = "x"
start = 50
min = 0
max = 100               # step = 1 unless given; a fractional step makes the weight real

# A weight may also be one of several values. A switch needs only `start = true` or `false`.
# [[parameter]]
# name = "style"
# choices = ["solid", "normal", "risky"]
# start = "normal"
"#;

const WEIGHTS_OPTION_EXAMPLE: &str = r#"# weights_option = "WeightsFile"  # a string option, to be sent the path of a file with all weights
"#;

const TABLE_EXAMPLE: &str = r#"# A table of weights is one entry.
# [[parameter]]
# name = "PawnPst"
# shape = [8, 8]
# mirror = "columns"    # tune half, send and export all; or "rows" or "both"
# option = "PawnPst_{i}"  # the entries' names; also {row}, {column}, {file} and {board}
# start = 0             # or every value; so too min, max and frozen
# min = -100
# max = 100

# [weights]
# freeze = ["PawnPst_?"]  # like `tune`, takes names, tables, groups and globs
"#;

const NETWORK_EXAMPLE: &str = r#"# With this table, even empty, a network is trained on top of the weights.
# [network]
# rate = 0.001          # the step size at first
# replay = 1000000      # the recent positions that training draws from
# reuse = 10            # how often each is trained on
"#;

/// What a new config is made from.
#[derive(Default)]
pub struct Template {
    pub game: String,
    /// The game's own weights; none if an outside program has them.
    pub declared: Vec<Parameter>,
    pub engine: Option<EngineConfig>,
    /// The weights that an engine has marked with the kit, which need no listing.
    pub marked: Vec<Parameter>,
    /// Weights to write out as `[[parameter]]` tables.
    pub listed: Vec<Parameter>,
    /// Real options for which the engine gives no range, and their values.
    pub offered: Vec<(String, f64)>,
    /// Combo and check options that are tuned only if the user says so.
    pub choices: Vec<Parameter>,
}

impl Template {
    /// Refuses now what `check` would refuse of the weights, which came from `origin`.
    pub fn check_listed(&self, origin: &Path) -> Result<()> {
        let entries = ParameterEntry::list(&self.listed);
        let source = Source { path: origin.into(), ..Source::default() };
        let (declared, choice) = ((self.declared.clone(), None), Default::default());
        parameters::resolve(&self.game, declared, &choice, &entries, &source, &mut drop).map(drop)
    }

    pub fn render(&self) -> Result<String> {
        let mut sections = vec![self.basics()];
        let needs_weights =
            self.declared.is_empty() && self.marked.is_empty() && self.game != "surface";
        match (&self.engine, self.game.as_str()) {
            (Some(engine), _) => {
                let table = toml::to_string(&BTreeMap::from([("engine", engine)]));
                let header = format!(
                    "[engine]\n{}",
                    if needs_weights { WEIGHTS_OPTION_EXAMPLE } else { "" }
                );
                sections.push(table.map_err(Error::failed)?.replacen("[engine]\n", &header, 1));
                sections.extend(self.marked_choices());
            }
            (None, "referee") => sections.push(REFEREE_EXAMPLE.into()),
            (None, _) if needs_weights => {
                sections.push([ENGINE_EXAMPLE, WEIGHTS_OPTION_EXAMPLE].concat())
            }
            (None, _) => sections.extend(self.weight_choices()),
        }
        sections.extend(self.listed.iter().map(parameter_table));
        sections.extend(self.offered.iter().map(|(name, start)| {
            let name = toml::Value::from(name.as_str());
            format!(
                "# To tune this as a real weight, give it a range and remove the # signs.\n\
                 # [[parameter]]\n# name = {name}\n# start = {start}\n# min =\n# max =\n# step = 0.001\n"
            )
        }));
        sections.extend(self.choices.iter().map(|choice| {
            let table = parameter_table(choice).trim_end().replace('\n', "\n# ");
            format!("# To let the games choose this option, remove the # signs.\n# {table}\n")
        }));
        if needs_weights && self.listed.is_empty() {
            sections.push(PARAMETER_EXAMPLE.into());
        }
        sections.extend(needs_weights.then(|| TABLE_EXAMPLE.into()));
        let is_built_in = self.engine.is_none() && !self.declared.is_empty();
        sections.extend(is_built_in.then(|| NETWORK_EXAMPLE.into()));
        sections.push(CONFIG_TEMPLATE.into());
        Ok(sections.join("\n"))
    }

    fn basics(&self) -> String {
        let outside = self.engine.is_some()
            || (self.declared.is_empty() && registry::find(&self.game).is_some());
        let Defaults { games, depth } =
            if outside { Defaults::ENGINE } else { Defaults::of(&self.game) };
        let game = &self.game;
        let target = match outside {
            true => format!("\"{}\"", SHORT_CLOCK.text()),
            false => format!("\"depth={}\"", depth[1]),
        };
        let mut text = format!(
            "# Run this with `evoply tune`. Commented keys show their defaults or an example.\n\
             format = 1\n\
             game = \"{game}\"\n\
             games = {games:<15} # the budget for tuning; or hours = 8, for the whole run\n\
             seed = 1\n\
             # target = {target:<12} # the speed to be strong at: \"10+0.1\", \"nodes=20000\", \"ms=100\" or \"depth=4\"\n\
             # optimiser = \"ga\"      # or td, ga-textbook, spsa, cmaes, texel\n"
        );
        if !self.declared.is_empty() {
            text += "# player = \"alphabeta\"  # the searcher whose weights are tuned\n";
        }
        if outside || !self.declared.is_empty() {
            text += "# openings = \"my.epd\"   # positions or games; generated unless given\n";
        }
        text + "\n# The ladder climbs to the target unless it is given here.\n\
             # [sparring]\n\
             # nodes = [1000, 8000]  # the first and last rung; or depth, ms, or clock = \"10+0.1\"\n\
             # margin = 50           # the Elo over the sparring engine that earns an early promotion\n\
             \n# [curve]\n# points = 10\n# games = 200           # for each point\n\
             \n# [verdict]\n# games = 1000          # at the target\n\
             # sprt = [0, 5]         # stop once this test decides\n"
    }

    fn marked_choices(&self) -> Option<String> {
        let example = toml::Value::from(self.marked.first()?.group.as_str());
        let declarations = self.marked.chunk_by(|one, next| one.group == next.group);
        let line =
            |own: &[Parameter]| format!("#   {:<28}{:>5}\n", excerpt(&own[0].group), own.len());
        Some(format!(
            "# The engine describes these declarations itself, with so many weights each, and all are tuned:\n{}\
             # [weights]\n\
             # start = \"hand-set\"    # as in the source; or \"zero\", a weight file, or an earlier run's folder\n\
             # tune = [\"all\"]        # declarations, single weights or globs\n\
             # freeze = []\n\
             \n# Ranges are measured on the engine. This gives a declaration or a weight another.\n\
             # [[parameter]]\n# name = {example}\n# min = -500\n# max = 500\n",
            declarations.map(line).collect::<String>()
        ))
    }

    fn weight_choices(&self) -> Option<String> {
        let example = self.declared.iter().find(|p| !p.frozen)?;
        let mut groups: BTreeMap<&str, (usize, bool)> = BTreeMap::new();
        for parameter in &self.declared {
            let (size, tuned) = groups.entry(&parameter.group).or_default();
            *size += 1;
            *tuned |= !parameter.frozen;
        }
        let line = |(name, (size, tuned)): (&str, (usize, bool))| {
            format!(
                "#   {name:<14}{size:>4}{}\n",
                if tuned { "  tuned by default" } else { "  tuned too when the learner is on" }
            )
        };
        let commented: String =
            parameter_table(example).lines().map(|line| format!("# {line}\n")).collect();
        Some(format!(
            "# The groups of weights, and their sizes:\n{}\
             # [weights]\n\
             # start = \"hand-set\"    # or \"zero\", a weight file, or an earlier run's folder\n\
             # tune = [\"default\"]    # groups, single weights, globs, \"default\" or \"all\"\n\
             # freeze = []\n\
             \n# One weight's start and range; `frozen = true` holds it still.\n{commented}",
            groups.into_iter().map(line).collect::<String>()
        ))
    }
}

fn parameter_table(p: &Parameter) -> String {
    let name = toml::Value::from(p.name.as_str());
    if let Some(start) = p.choice(p.start) {
        // JSON's lists, strings and switches are TOML's too.
        let list = Vec::from_iter(p.choices.iter().map(ToString::to_string)).join(", ");
        let choices =
            if start.is_boolean() { String::new() } else { format!("choices = [{list}]\n") };
        return format!("[[parameter]]\nname = {name}\n{choices}start = {start}\n");
    }
    let numbers = [
        ("start", Some(p.start)),
        ("min", Some(p.min)),
        ("max", Some(p.max)),
        ("step", Some(p.step).filter(|&step| step != 1.0 || p.range() == 1.0)),
        ("c_end", p.c_end),
        ("r_end", p.r_end),
    ];
    let numbers: String = numbers
        .into_iter()
        .filter_map(|(key, value)| Some(format!("{key} = {}\n", value?)))
        .collect();
    let frozen = if p.frozen { "frozen = true\n" } else { "" };
    format!("[[parameter]]\nname = {name}\n{numbers}{frozen}")
}
