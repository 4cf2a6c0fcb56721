//! An experiment's config, and the matches that it stands for.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::base::error::{Result, refuse};
use crate::base::files::{at_toml_key, parse_toml};
use crate::play::arena::ClusterConfig;
use crate::play::player::{GameType, PlayerKind, PlayerSpec};
use crate::tuning::config::parse_player;

const MOST_GAMES: u64 = 200_000_000;
const MOST_CELLS: usize = 1000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Config {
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
    matches: Vec<Match>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Match {
    name: Option<String>,
    a: String,
    b: String,
    depth: Option<Vec<u64>>,
    nodes: Option<Vec<u64>>,
    playouts: Option<Vec<u64>>,
    ms: Option<Vec<u64>>,
}

/// One match at one setting.
pub struct Cell {
    pub name: String,
    /// The option that varies, and its value here.
    pub setting: Option<(&'static str, u64)>,
    /// As they would be typed for `evoply match`.
    pub texts: [String; 2],
    pub players: [PlayerSpec; 2],
}

/// A config, checked and with all its players read.
pub struct Experiment {
    pub game_type: GameType,
    pub title: String,
    /// In each cell.
    pub pairs: u64,
    pub seed: u64,
    pub openings: Option<PathBuf>,
    pub cluster: ClusterConfig,
    pub cells: Vec<Cell>,
}

impl Experiment {
    /// Paths in the text are relative to `folder`.
    pub fn parse(text: &str, folder: &Path) -> Result<Self> {
        let config: Config = parse_toml(text)?;
        let at = |key: &str, error| at_toml_key(text, key, error);
        let game_type = GameType::named(&config.game).map_err(|error| at("game", error))?;
        let pairs = pairs_for(config.games.unwrap_or(1000)).map_err(|e| at("games", e))?;
        if config.matches.is_empty() {
            refuse!("there is nothing to play; add a [[match]] with players `a` and `b`");
        }
        let mut cells = Vec::new();
        for (index, table) in config.matches.iter().enumerate() {
            let more = table.cells(&game_type, folder, MOST_CELLS - cells.len());
            cells.extend(more.map_err(|error| at(&format!("match.{index}"), error))?);
        }
        Ok(Self {
            title: config.title.unwrap_or_else(|| format!("An experiment in {}", game_type.name())),
            game_type,
            pairs,
            seed: config.seed.unwrap_or(1),
            openings: config.openings.map(|file| folder.join(file)),
            cluster: config.cluster,
            cells,
        })
    }
}

/// The colour-swapped pairs that make up at least `games`.
pub fn pairs_for(games: u64) -> Result<u64> {
    if !(1..=MOST_GAMES).contains(&games) {
        refuse!("`games` must be from 1 to {MOST_GAMES}");
    }
    Ok(games.div_ceil(2))
}

impl Match {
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

    fn cells(&self, game_type: &GameType, folder: &Path, room: usize) -> Result<Vec<Cell>> {
        let settings = self.settings()?;
        if settings.len() > room {
            refuse!("an experiment has at most {MOST_CELLS} cells; split it");
        }
        let name = self.name.clone().unwrap_or_else(|| format!("{} against {}", self.a, self.b));
        let texts = [self.a.clone(), self.b.clone()];
        let players = [&self.a, &self.b].map(|text| parse_player(text, game_type, folder));
        let [a, b] = players;
        let players = [a?, b?];
        let cell = |setting: Option<(&'static str, u64)>| {
            let (texts, players) = (texts.clone(), players.clone());
            let mut cell = Cell { name: name.clone(), setting, texts, players };
            // A player that sets this itself, or has no such option, is a fixed yardstick.
            match [0, 1].map(|index| cell.apply_setting(index, game_type, folder)) {
                [Err(error), Err(_)] => Err(error),
                _ => Ok(cell),
            }
        };
        settings.into_iter().map(cell).collect()
    }
}

impl Cell {
    fn apply_setting(&mut self, index: usize, game_type: &GameType, folder: &Path) -> Result<()> {
        let Some((key, value)) = self.setting else { return Ok(()) };
        let (text, player) = (&mut self.texts[index], &mut self.players[index]);
        if let PlayerKind::Outside(_) = player.kind {
            player.limit = crate::play::player::Limit::counted(key, value)?;
        } else {
            let separator = if text.contains(':') { ',' } else { ':' };
            let with_setting = format!("{text}{separator}{key}={value}");
            *player = parse_player(&with_setting, game_type, folder)?;
            *text = with_setting;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::files::fuzz::text_mutations;
    use crate::play::player::Limit;

    const CONFIG: &str = "game = 'dots:2x2'\n[[match]]\na = 'alphabeta'\n\
        b = 'alphabeta:nodes=50'\ndepth = [1, 3]\n[[match]]\na = 'uct'\nb = 'greedy'\n";

    #[test]
    fn a_player_with_its_own_limit_keeps_it() {
        let cells = Experiment::parse(CONFIG, Path::new("")).unwrap().cells;
        let limits: Vec<_> =
            cells.iter().map(|c| [c.players[0].limit, c.players[1].limit]).collect();
        assert_eq!(limits[..2], [1, 3].map(|depth| [Limit::Depth(depth), Limit::Nodes(50)]));
        assert_eq!((cells.len(), cells[2].setting), (3, None));
    }

    #[test]
    fn mutated_configs_never_panic() {
        let refused = |text: &String| Experiment::parse(text, Path::new("")).is_err();
        assert!(text_mutations(CONFIG, 500).filter(refused).count() > 100);
    }
}
