//! The config of each set-up: the study's, changed by a variant and by values of the grid.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Map, Value};

use super::grid;
use super::manifest::Terms;
use super::request::Request;
use crate::base::error::{Error, Result, refuse};
use crate::base::files::excerpt;
use crate::optimise::Method;
use crate::tuning::config::{Config, Supplied};

const MOST_SET_UPS: usize = 1000;

type Table = Map<String, Value>;

/// A set-up, not yet checked. The fields are those of an [`Arm`](super::Arm).
pub struct Design {
    pub name: String,
    pub variant: String,
    pub values: Vec<Option<String>>,
    pub(super) config: Config,
}

/// Keys that replace the config's, and where the user gave them.
struct Change {
    place: String,
    table: Table,
}

impl Terms {
    /// What all set-ups start from.
    pub(super) fn base(&self) -> Result<Config> {
        let mut config = Config::parse(&self.config, Path::new(&self.config_path))?;
        let variant = config.variant.clone();
        for setting in &self.set {
            let changed = grid::setting(setting).and_then(|table| config.overridden(table));
            config = changed.map_err(|error| error.at(format!("--set {}", excerpt(setting))))?;
        }
        Ok(Config { variant, games: self.games.or(config.games), ..config })
    }

    /// `request` supplies what no folder can store: a game, a referee function and optimisers.
    pub(super) fn designs(&self, request: &Request) -> Result<Vec<Design>> {
        let base = self.base()?;
        let variants = self.variants(&base)?;
        let sizes = self.grid.iter().map(|axis| axis.values.len());
        let count = sizes.fold(variants.len(), usize::saturating_mul);
        if !(1..=MOST_SET_UPS).contains(&count) {
            refuse!(
                "{}: there are {count} set-ups to compare; give 1 to {MOST_SET_UPS}, by --optimisers, \
                 as in `--optimisers ga,spsa`, by --grid, or as [[variant]] tables",
                self.config_path
            );
        }
        let mut cells = vec![Vec::new()];
        for axis in &self.grid {
            let longer = |cell: Vec<_>| {
                (0..axis.values.len()).map(move |index| [&cell[..], &[Some(index)]].concat())
            };
            cells = cells.into_iter().flat_map(longer).collect();
        }
        let (mut designs, mut names) = (Vec::new(), BTreeSet::new());
        for (name, change) in &variants {
            for cell in &cells {
                let mut design = self.design(&base, name, change, cell.clone())?;
                let optimiser = request.factories.get(name).cloned();
                design.config.supplied = Supplied { optimiser, ..request.supplied.clone() };
                // Values that an optimiser does not read make one set-up, not several.
                if names.insert(design.name.clone()) {
                    designs.push(design);
                }
            }
        }
        for (index, axis) in self.grid.iter().enumerate() {
            if designs.iter().all(|design| design.values[index].is_none()) {
                let (key, table) = (axis.key(), &axis.path[0]);
                refuse!(
                    "--grid {key}: no set-up's optimiser reads [{table}]; choose one that does"
                );
            }
        }
        Ok(designs)
    }

    /// The optimisers, or else the config's `[[variant]]` tables, or else the config itself.
    fn variants(&self, base: &Config) -> Result<Vec<(String, Change)>> {
        let by_method = |method: &Method| {
            Table::from_iter(["name", "optimiser"].map(|key| (key.into(), method.name().into())))
        };
        let mut variants = Vec::new();
        for table in self.variants.iter().cloned().chain(self.optimisers.iter().map(by_method)) {
            variants.push(named(table, &variants)?);
        }
        for (index, table) in base.variant.iter().enumerate().filter(|_| !self.lists_optimisers()) {
            let place = |error| base.source.place(&format!("variant.{index}"), error);
            variants.push(named(table.clone(), &variants).map_err(place)?);
        }
        if variants.is_empty() && !self.grid.is_empty() {
            variants.push(Default::default());
        }
        let change = |(index, (name, table)): (usize, (String, Table))| {
            let mut place = Error::input(format!("variant `{name}`"));
            if !self.lists_optimisers() {
                place = base.source.place(&format!("variant.{index}"), place);
            }
            let own = Value::from(table.clone());
            let is_set =
                |path: &[String]| !path.iter().fold(&own, |tree, key| &tree[key]).is_null();
            if let Some(axis) = self.grid.iter().find(|axis| is_set(&axis.path)) {
                refuse!("{place} sets `{}`, which the grid varies; keep one of them", axis.key());
            }
            Ok((name, Change { place: place.to_string(), table }))
        };
        variants.into_iter().enumerate().map(change).collect()
    }

    /// `cell` has the index of each key's value.
    fn design(
        &self,
        base: &Config,
        variant: &str,
        own: &Change,
        mut cell: Vec<Option<usize>>,
    ) -> Result<Design> {
        let words = |cell: &[Option<usize>]| {
            let axes = self.grid.iter().zip(cell);
            Vec::from_iter(axes.filter_map(|(axis, &index)| {
                Some((format!("{}={}", axis.key(), axis.labels()[index?]), axis.table(index?)))
            }))
        };
        let configure = |cell: &[Option<usize>]| {
            let change = |(word, table): (String, _)| Change {
                place: format!("--grid {}", excerpt(&word)),
                table,
            };
            let changes: Vec<_> = words(cell).into_iter().map(change).collect();
            changed(base, &Vec::from_iter([own].into_iter().chain(&changes)))
        };
        let idle = configure(&cell)?.take_idle_tables();
        for (axis, index) in self.grid.iter().zip(&mut cell) {
            index.take_if(|_| idle.contains(&axis.path[0].as_str()));
        }
        let mut name = Vec::from_iter(words(&cell).into_iter().map(|(word, _)| word));
        name.splice(..0, (!variant.is_empty()).then(|| variant.to_owned()));
        let values = self.grid.iter().zip(&cell);
        let mut config = configure(&cell)?;
        if self.is_judged_on_ladder {
            (config.is_stored, config.verdict.step_games) = (true, Some(0));
            config.has_retired_weights = true;
        }
        Ok(Design {
            name: name.join(", "),
            variant: variant.into(),
            values: values.map(|(axis, &index)| Some(axis.labels().swap_remove(index?))).collect(),
            config,
        })
    }
}

fn named(mut table: Table, earlier: &[(String, Table)]) -> Result<(String, Table)> {
    let Some(Value::String(name)) = table.remove("name") else {
        refuse!("this variant has no name; add one, as in name = \"wide\"");
    };
    if let Some(key) = ["game", "games", "seed"].into_iter().find(|&key| table.contains_key(key)) {
        refuse!("variant `{name}` sets `{key}`, which all variants share; move it to the top");
    }
    if earlier.iter().any(|(other, _)| *other == name) {
        refuse!("`{name}` is listed twice; remove or rename one");
    }
    Ok((name, table))
}

/// The config's tables may be meant for other set-ups, but the changes must have an effect.
fn changed(base: &Config, changes: &[&Change]) -> Result<Config> {
    let apply = |config: &Config| {
        changes.iter().try_fold(config.clone(), |config, Change { place, table }| {
            config.overridden(table.clone()).map_err(|error| error.at(place))
        })
    };
    let mut shared = base.clone();
    shared.switch_optimiser(apply(base)?.optimiser);
    let fits = apply(&shared)?.settings(true).wants_samples();
    shared.texel = base.texel.clone().filter(|_| fits);
    apply(&shared)
}

impl Design {
    /// Unless the config names a surface's seed, each seed gets a surface of its own.
    pub fn trial(&self, seed: u64) -> Config {
        let mut config = Config { seed, ..self.config.clone() };
        // No table reads these, and they would take most of a study's disk and much of its time.
        config.logs.members.get_or_insert(2);
        config.verdict.deeper_games.get_or_insert(20);
        config.verdict.equal_time_games.get_or_insert(0);
        if config.game.trim().eq_ignore_ascii_case("surface") {
            config.surface.get_or_insert_default().seed.get_or_insert(seed);
        }
        config
    }

    /// Refuses a set-up that has a user's own optimiser, unless that has been supplied.
    pub fn require_optimiser(&self, folder: &Path) -> Result<()> {
        let call = format!(
            "evoply.compare(config, optimisers={{{:?}: ...}}, out={folder:?})",
            self.variant
        );
        self.config.require_optimiser(&call)
    }

    /// Names the set-up before a message.
    pub fn place(&self, error: Error) -> Error {
        let kind = if self.values.is_empty() { "variant" } else { "set-up" };
        error.at(format!("{kind} `{}`", self.name))
    }
}
