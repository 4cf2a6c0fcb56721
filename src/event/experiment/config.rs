//! An experiment's config, and the matches that it stands for.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::base::error::{Result, refuse};
use crate::base::files::{at_toml_key, parse_toml};
use crate::event::field::{Rules, Sketch};
use crate::event::terms::{Cell, Kind, MOST_PAIRS, Terms};
use crate::play::arena::ClusterConfig;
use crate::play::player::Limit;

const MOST_CELLS: usize = 1000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExperimentConfig {
    #[serde(default, rename = "format")]
    _format: u32,
    game: String,
    title: Option<String>,
    /// In each cell.
    games: Option<u64>,
    seed: Option<u64>,
    openings: Option<PathBuf>,
    #[serde(default)]
    cluster: ClusterConfig,
    #[serde(default, rename = "match")]
    matches: Vec<MatchTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MatchTable {
    name: Option<String>,
    a: String,
    b: String,
    depth: Option<Vec<u64>>,
    nodes: Option<Vec<u64>>,
    playouts: Option<Vec<u64>>,
    ms: Option<Vec<u64>>,
}

impl ExperimentConfig {
    /// Checks a config and all of its players. Its paths start from `folder`.
    pub fn parse(text: &str, folder: &Path) -> Result<(Terms, ClusterConfig)> {
        let config: Self = parse_toml(text)?;
        let at = |key: &str, error| at_toml_key(text, key, error);
        let rules = Rules::named(&config.game).map_err(|error| at("game", error))?;
        let pairs = pairs_for(config.games.unwrap_or(1000)).map_err(|error| at("games", error))?;
        if config.matches.is_empty() {
            refuse!("there is nothing to play; add a [[match]] with players `a` and `b`");
        }
        let (mut cells, mut players) = (Vec::new(), Vec::new());
        for (index, table) in config.matches.iter().enumerate() {
            let mut add_cells = || {
                for setting in table.settings()? {
                    if cells.len() == MOST_CELLS {
                        refuse!("an experiment has at most {MOST_CELLS} cells; split it");
                    }
                    players.extend(table.players(setting, &rules, folder)?);
                    let name =
                        table.name.clone().unwrap_or(format!("{} against {}", table.a, table.b));
                    cells.push(Cell {
                        name,
                        setting: setting.map(|(key, value)| (key.into(), value)),
                    });
                }
                Ok(())
            };
            add_cells().map_err(|error| at(&format!("match.{index}"), error))?;
        }
        let title = config.title.unwrap_or_else(|| format!("An experiment in {}", rules.name()));
        let terms = Terms {
            kind: Kind::Experiment { title, cells },
            game: config.game,
            players,
            directory: folder.into(),
            pairs,
            seed: config.seed.unwrap_or(1),
            openings: config.openings.map(|file| folder.join(file)),
            ..Terms::default()
        };
        Ok((terms, config.cluster))
    }
}

/// The colour-swapped pairs that make up at least `games`.
pub fn pairs_for(games: u64) -> Result<u64> {
    if !(1..=2 * MOST_PAIRS).contains(&games) {
        refuse!("`games` must be from 1 to {}", 2 * MOST_PAIRS);
    }
    Ok(games.div_ceil(2))
}

impl MatchTable {
    fn settings(&self) -> Result<Vec<Option<(&'static str, u64)>>> {
        let lists = [
            ("depth", &self.depth),
            ("nodes", &self.nodes),
            ("playouts", &self.playouts),
            ("ms", &self.ms),
        ];
        let mut given = lists.into_iter().filter_map(|(key, list)| Some((key, list.as_ref()?)));
        match (given.next(), given.next()) {
            (None, _) => Ok(vec![None]),
            (Some((key, values)), None) if values.is_empty() => refuse!("`{key}` lists no values"),
            (Some((key, values)), None) => Ok(values.iter().map(|&n| Some((key, n))).collect()),
            (Some((one, _)), Some((other, _))) => {
                refuse!("a match varies one thing; put `{one}` or `{other}` in its players")
            }
        }
    }

    /// The two players at a setting, as they would be typed for `evoply match`.
    fn players(
        &self,
        setting: Option<(&str, u64)>,
        rules: &Rules,
        folder: &Path,
    ) -> Result<[String; 2]> {
        let parse = |text: &str| rules.sketch(text, folder);
        let specs = [parse(&self.a)?, parse(&self.b)?];
        let Some((key, value)) = setting else { return Ok([self.a.clone(), self.b.clone()]) };
        let with_setting = |text: &String, sketch: &Sketch| match sketch.is_engine {
            true => Limit::counted(key, value).map(|_| text.clone()),
            false => {
                let text =
                    format!("{text}{}{key}={value}", if text.contains(':') { ',' } else { ':' });
                parse(&text).map(|_| text)
            }
        };
        // A player that sets this itself, or has no such option, is a fixed yardstick.
        match [with_setting(&self.a, &specs[0]), with_setting(&self.b, &specs[1])] {
            [Err(error), Err(_)] => Err(error),
            [a, b] => Ok([a.unwrap_or(self.a.clone()), b.unwrap_or(self.b.clone())]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::files::fuzz::text_mutations;

    const CONFIG: &str = "game = 'dots:2x2'\n[[match]]\na = 'alphabeta'\n\
        b = 'alphabeta:nodes=50'\ndepth = [1, 3]\n[[match]]\na = 'uct'\nb = 'greedy'\n";

    #[test]
    fn a_player_with_its_own_limit_keeps_it() {
        let (terms, _) = ExperimentConfig::parse(CONFIG, Path::new("")).unwrap();
        let fixed = "alphabeta:nodes=50";
        let players = ["alphabeta:depth=1", fixed, "alphabeta:depth=3", fixed, "uct", "greedy"];
        assert_eq!(terms.players, players);
    }

    #[test]
    fn mutated_configs_never_panic() {
        let refused = |text: &String| ExperimentConfig::parse(text, Path::new("")).is_err();
        assert!(text_mutations(CONFIG, 500).filter(refused).count() > 100);
    }
}
