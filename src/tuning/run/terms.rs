//! All that decides a run's games, so that each edit is either applied or refused by name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::digest::{sha256, sha256_of_files};
use crate::base::error::{Error, Result};
use crate::base::files::excerpt;
use crate::base::folder::{Fingerprint, changed_terms};
use crate::play::arena::Pool;
use crate::play::player::PlayerKind;
use crate::play::player::outside::EngineConfig;
use crate::tuning::Plan;
use crate::tuning::config::Config;

/// The keys and tables that may change between sittings. An edit to any other is refused.
const FREE: [&str; 9] = [
    "games",
    "hours",
    "target",
    "verdict",
    "faults",
    "cluster",
    "logs",
    "engine.timeout",
    "referee.timeout",
];
/// These files may move, since their content is compared.
const MOVABLE: [&str; 3] = ["openings", "records", "network.start"];
/// These may change along with a program.
const LAUNCH: [&str; 4] =
    ["engine.command", "engine.directory", "referee.command", "referee.directory"];

#[derive(Clone, Serialize, Deserialize)]
pub struct RunTerms {
    /// A hash of the settings that must not change when a run is resumed.
    #[serde(rename = "fingerprint")]
    digest: String,
    /// The resolved config. A study leaves it to its trials.
    pub config: Option<String>,
    /// Of the files and programs that its keys name.
    #[serde(flatten)]
    contents: Fingerprint,
    /// A hash of the code of a user's own optimiser.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub optimiser_code: Option<String>,
}

/// The changes that a run goes on with.
#[derive(Default)]
pub struct Edits {
    pub keys: Vec<String>,
    /// In words.
    pub programs: Vec<String>,
}

impl RunTerms {
    pub fn of(config: &Config, plan: &Plan) -> Result<Self> {
        let openings = plan.openings.listed(Pool::All);
        let mut files = BTreeMap::from([
            ("openings".into(), digest(openings)),
            ("records".into(), sha256_of_files(&plan.records)?),
        ]);
        let mut programs = BTreeMap::new();
        if let Some(referee) = &config.referee {
            programs.insert("referee".into(), referee.identity()?);
        }
        for sparring in plan.setup.refereed_players() {
            files.insert("sparring.player".into(), digest(crate::weights::starts(sparring)));
        }
        let tuned = if config.engine.is_some() { "engine" } else { "player" };
        for (key, player) in [tuned, "sparring.player"].into_iter().zip(plan.setup.players()) {
            let mut table = None;
            if let PlayerKind::Outside(engine) = &player.kind {
                programs.insert(key.into(), engine.identity()?);
                let EngineConfig { command, protocol, options, .. } = engine;
                table = (key != tuned).then_some((command, protocol, options));
            }
            let book = player.book.as_ref().and_then(|path| std::fs::read(path).ok());
            let weights = player.weights.iter().flatten().enumerate().filter(|(_, w)| **w != 0.0);
            files.insert(key.into(), digest((Vec::from_iter(weights), book.map(sha256), table)));
            if let Some(network) = &player.network {
                files.insert(
                    if key == tuned { "network.start".into() } else { format!("{key}.network") },
                    digest(network),
                );
            }
        }
        // A later version may add weights; at zero and frozen they change nothing.
        let in_play = plan.setup.parameters.iter().filter(|p| !p.frozen || p.start != 0.0);
        let weights: Vec<_> =
            in_play.map(|p| (&p.name, [p.start, p.min, p.max, p.step], p.frozen)).collect();
        // A list of rungs may follow an engine's measured speed, and is compared as a key.
        let spanned = plan.ladder.rungs.iter().filter(|_| config.sparring.rungs.is_none());
        let rungs: Vec<_> = spanned.map(|rung| rung.limit).collect();
        let terms = (&plan.game, plan.seed, plan.optimiser.method, weights, rungs, openings);
        let contents = Fingerprint { files, programs };
        Ok(Self {
            digest: digest(terms),
            config: Some(config.to_toml()?),
            contents,
            optimiser_code: config.optimiser_code(),
        })
    }

    /// Compares a config as written, since resolving it lets some keys overrule others.
    pub fn check_keys(&self, config: &Config, folder: &Path, rebuilt: bool) -> Result<Edits> {
        let mut edits = Edits::default();
        let Some(stored) = &self.config else { return Ok(edits) };
        let path = &config.source.path;
        let before = keys(&Config::parse(stored, path)?)?;
        let after_move = keys(&Config::parse_stored(stored, folder)?)?;
        let now = keys(&Config::parse(&config.source.text, path)?)?;
        let is_edited =
            |key: &&str| ![before.get(*key), after_move.get(*key)].contains(&now.get(*key));
        let all = BTreeSet::from_iter(before.keys().chain(now.keys()).map(String::as_str));
        for key in all.into_iter().filter(is_edited) {
            let table = key.split('.').next().unwrap_or(key);
            let is_in = |list: &[&str]| list.contains(&key) || list.contains(&table);
            if is_in(&FREE) || is_in(&MOVABLE) {
                edits.keys.push(key.into());
            } else if is_in(&LAUNCH) && rebuilt {
                edits.programs.push(format!("`{key}`"));
            } else {
                let [was, is] = [&before, &now]
                    .map(|keys| keys.get(key).map_or("not given".into(), |value| excerpt(value)));
                let change = format!("`{key}` was {was} and is {is}");
                return Err(config.source.place(key, changed_terms(&change, is_in(&LAUNCH))));
            }
        }
        Ok(edits)
    }

    /// Compares what the keys lead to, and returns the changed programs in words.
    pub fn check_contents(
        &self,
        now: &Self,
        config: &Config,
        rebuilt: bool,
    ) -> Result<Vec<String>> {
        let place = |key: &str, error| config.source.place(key, error);
        let [before, contents] = [self, now].map(|terms| terms.with_best_as_a_program(config));
        let programs = before.changes(&contents, rebuilt, &place)?;
        if self.digest != now.digest {
            let change = "the game, seed, optimiser, weights, ladder or openings differ";
            return Err(place("", changed_terms(change, false)));
        }
        Ok(programs)
    }

    /// The weights of the player `best` come with evoply and improve with it. No user could change them
    /// back, so they may change as a program may.
    fn with_best_as_a_program(&self, config: &Config) -> Fingerprint {
        let mut contents = self.contents.clone();
        let player = config.sparring.player.as_deref().unwrap_or_default();
        if player.trim().to_lowercase().starts_with("best") {
            let keys = ["sparring.player", "sparring.player.network"];
            let digests = keys.map(|key| contents.files.remove(key).unwrap_or_default());
            contents.programs.insert(keys[0].into(), digests.concat());
        }
        contents
    }
}

fn digest(terms: impl Serialize) -> String {
    sha256(serde_json::to_string(&terms).unwrap_or_default())
}

/// The dotted keys in which two configs differ.
pub fn changed_keys(before: &Config, now: &Config) -> Result<Vec<String>> {
    let (before, now) = (keys(before)?, keys(now)?);
    let all = BTreeSet::from_iter(before.keys().chain(now.keys()));
    Ok(all.into_iter().filter(|&key| before.get(key) != now.get(key)).cloned().collect())
}

/// Every value under its dotted key. A table in a list goes by its name.
fn keys(config: &Config) -> Result<BTreeMap<String, String>> {
    let mut keys = BTreeMap::new();
    let mut pending = vec![(String::new(), serde_json::to_value(config).map_err(Error::failed)?)];
    while let Some((key, value)) = pending.pop() {
        let within =
            |name: &str| if key.is_empty() { name.into() } else { format!("{key}.{name}") };
        match value {
            Value::Null => {}
            Value::Object(table) => {
                pending.extend(table.into_iter().map(|(name, value)| (within(&name), value)));
            }
            Value::Array(tables) if tables.iter().all(|table| table["name"].is_string()) => {
                let named = |table: Value| (within(table["name"].as_str().unwrap_or("")), table);
                pending.extend(tables.into_iter().map(named));
            }
            value => drop(keys.insert(key, value.to_string())),
        }
    }
    Ok(keys)
}
