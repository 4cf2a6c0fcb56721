//! Checking a config and turning it into a plan.

use std::time::Instant;

use super::Config;
use super::defaults::Defaults;
use super::entry::ParameterEntry;
use super::from_engine::small_hash;
use super::parameters;
use super::sizes::Needs;
use super::stored::parse_player;
use crate::base::error::{Error, Result, Warn};
use crate::base::files::Names;
use crate::base::seed::Seed;
use crate::games::registry;
use crate::games::surface::Surface;
use crate::optimise::{Method, Optimiser, Settings};
use crate::play::arena::{Adjudication, Arbiter, Openings, Pool, Setup};
use crate::play::player::outside::{Contestant, Kit, introduction};
use crate::play::player::{GameType, Limit, PlayerKind, PlayerSpec, anchored};
use crate::tuning::cost::forecast_pairs;
use crate::tuning::{Hours, MatchPlan, Plan, Rung};

/// Members times weights in a whole run.
const MOST_LOGGED_VALUES: f64 = 5e7;

impl Config {
    /// Checks everything, tries any outside program, and fills in what was left out, so that the
    /// config then repeats the run from any folder and under later defaults.
    pub(crate) fn resolve(&mut self, warn: Warn) -> Result<Plan> {
        let began = Instant::now();
        self.notices
            .drain(..)
            .for_each(|notice| warn(format!("{}: {notice}", self.source.path.display())));
        self.game = self.game.trim().to_lowercase();
        let game_type = self.game_type()?.map(|it| self.with_named_weights(&it));
        if let Some(game_type) = &game_type {
            self.game = game_type.name();
        }
        if let Some(function) = self.supplied.referee.clone() {
            self.referee.get_or_insert_default().function = Some(function);
        }
        self.refuse_misplaced_keys(game_type.as_ref())?;
        self.anchor_paths()?;
        self.refuse_idle_keys(game_type.as_ref(), warn)?;
        let defaults =
            if self.engine.is_some() { Defaults::ENGINE } else { Defaults::of(&self.game) };
        self.refuse_bad_numbers()?;
        let (pairs, hours) = self.budget(defaults, began)?;
        let sprt = self.verdict.test().map_err(|error| self.source.place("verdict.sprt", error))?;
        // A limit under [verdict] asks only to be judged there, after tuning on the usual ladder.
        let climbs = self.target.is_some() && self.engine.is_none() && !self.sparring.has_ladder();
        let given_target = self.given_target()?;
        given_target.filter(|_| climbs).into_iter().for_each(|target| self.climb_to(target));
        let built_in = game_type.is_some() && self.engine.is_none();
        let must_learn = self.ga.as_ref().is_some_and(|ga| ga.learn == Some(true));
        let mut optimiser = self.optimiser_settings(self.may_have_features(), warn)?;
        // A built-in game leaves its many small weights to a learner, since results alone cannot tune them.
        if built_in && self.supplied.game.is_none() && optimiser.learns() {
            self.weights.tune.get_or_insert(vec!["all".into()]);
        }

        let network = self.start_network(game_type.as_ref())?;
        let game_type = game_type.map(|it| it.with_network(network.clone())).transpose()?;
        let mut kit = self.open_kit(game_type.as_ref())?;
        // A stored run lists its weights, with the ranges that were measured when it began.
        let described = kit.as_mut().filter(|_| !self.is_stored).map(|kit| kit.describe(warn));
        let described =
            described.transpose().map_err(|error| self.source.place("engine", error))?;
        let mut players =
            game_type.as_ref().map_or(Ok(Vec::new()), |game_type| self.players(game_type))?;
        let declared = match &game_type {
            Some(game_type) if self.network.is_some() => {
                players[0].network = network;
                optimiser.usual_scale = game_type.shape().map(|shape| shape.scale);
                self.freeze_idle_margins(game_type, &players[0]);
                game_type.network_parameters().to_vec()
            }
            Some(game_type) if built_in => game_type.parameters().to_vec(),
            None if self.game == "surface" => {
                let surface = Surface::new(self.surface.get_or_insert_default());
                surface.map_err(|error| self.source.place("surface", error))?.parameters()
            }
            _ => Vec::new(),
        };
        let parameters = parameters::resolve(
            &self.game,
            (declared, described.as_ref()),
            &std::mem::take(&mut self.weights),
            &self.parameter,
            &self.source,
            warn,
        )?;
        if let Some(mut kit) = kit {
            kit.refuse_stale(&parameters).map_err(|error| self.source.place("engine", error))?;
        }
        // The list below says which are tuned, even if a later version's default choice is wider.
        self.weights.tune = built_in.then(Vec::new);
        self.parameter = ParameterEntry::list(&parameters);
        let mut openings = Openings::Generated;
        if let Some(game_type) = &game_type {
            let (file, plies) = (self.openings.as_deref(), self.opening_plies.map(usize::from));
            openings = Openings::choose(file, game_type, &players, plies, Seed(self.seed), warn)
                .map_err(|error| self.source.place("openings", error))?;
        }
        let (ladder, target, mut doubts) = match &game_type {
            Some(game_type) if !built_in => {
                self.fit_to_engine(game_type, &mut players, &parameters, warn)?
            }
            _ => {
                let ladder = self.sparring.resolve(defaults.depth, &players, &self.source)?;
                let target = given_target.unwrap_or(ladder.last_limit);
                (ladder, target, Default::default())
            }
        };
        let [target_rung, deeper_rung] = [target, target.deeper()].map(|it| Rung::at(it, &players));
        let training = self.network.clone().filter(|network| network.train);
        // A built-in game's own ladder of depths spends most of the budget at the target already,
        // and there is no network that lies part of the way between two others.
        let has_cheap_rungs = ladder.rungs.len() > 1 && (ladder.shares_time || !built_in);
        let sizes = self.sizes(Needs {
            ladder: &ladder,
            ends_at_target: ladder.last_limit == target,
            chooses_step: (self.target.is_some() || has_cheap_rungs) && training.is_none(),
            plays_equal_time: built_in && target.is_repeatable(),
        })?;
        let mut may_nudge = false;
        let arbiter = match (game_type, &self.referee) {
            (Some(game_type), _) => {
                if let Some((player, limit)) = players.get_mut(1).zip(ladder.top().sparring_limit) {
                    let tried = game_type.try_engine(player, &[], limit, warn);
                    doubts
                        .merge(tried.map_err(|error| self.source.place("sparring.player", error))?);
                }
                if !built_in && !self.is_stored {
                    self.adjudication.quick_finish.get_or_insert(true);
                }
                Arbiter::Board { game_type, players, adjudication: self.adjudication }
            }
            (None, Some(referee)) => {
                // Equal weights might draw every game, and so hide any chance.
                let sides = [Contestant::changed, Contestant::new];
                let habits =
                    referee.try_out(sides.map(|side| side(&parameters, ladder.rungs[0].limit)))?;
                may_nudge = !habits.names_games;
                doubts.merge(habits.doubts);
                let players = Vec::from_iter(self.refereed_sparring(&parameters)?);
                Arbiter::Referee { config: referee.clone(), players, ignores_seed: false }
            }
            (None, None) => {
                let surface = self.surface.get_or_insert_default();
                surface.settled_at = surface.settled_at.or(surface.drift.map(|_| target.amount()));
                Arbiter::Surface(surface.clone())
            }
        };
        let setup = std::sync::Arc::new(Setup { arbiter, parameters });
        let (features, learner) =
            self.find_features(&mut optimiser, must_learn, (&setup, ladder.usual_limit()), warn)?;
        let pairs = self.settle_generations(&mut optimiser, &setup, pairs, warn)?;
        if self.adjudication.trusts_scores() {
            doubts.note(
                "adjudicating by the players' own scores rewards weights that inflate them".into(),
            );
        }
        doubts.warnings.iter().cloned().for_each(&mut *warn);
        let mut plan = Plan {
            logged_members: usize::MAX,
            game: self.game.clone(),
            first_acting_rungs: self.first_acting_rungs(&setup.tuned(), &ladder)?,
            setup,
            optimiser,
            training,
            features,
            learner,
            ladder,
            openings,
            seed: Seed(self.seed),
            pairs,
            hours,
            curve_points: sizes.curve_points,
            curve_pairs: sizes.curve,
            step_pairs: sizes.step,
            verdict: MatchPlan { rung: target_rung, pairs: sizes.verdict, sprt },
            deeper: MatchPlan { rung: deeper_rung, pairs: sizes.deeper, sprt: None },
            equal_time_pairs: sizes.equal_time,
            may_nudge,
            doubts,
            saved_games: self.logs.games,
            fault_limits: self.faults,
            records: self.records.clone(),
        };
        if let Some(hours) = hours {
            plan.hours = Some(Hours { pairs_a_core: forecast_pairs(&plan)?, ..hours });
            plan.pairs = plan.pairs_on(std::thread::available_parallelism().map_or(1, usize::from));
        }
        plan.logged_members =
            self.logged_members(&plan.optimiser, plan.first_acting_rungs.len(), plan.pairs, warn);
        self.cautions(&plan).for_each(warn);
        Ok(plan)
    }

    /// The tuned engine's kit, if it has one. Such an engine needs no `init`, so it gets the small
    /// hash table here that `init` would have written.
    fn open_kit(&mut self, game_type: Option<&GameType>) -> Result<Option<Kit>> {
        let Some((engine, game_type)) = self.engine.as_mut().zip(game_type) else {
            return Ok(None);
        };
        let at_engine = |error| self.source.place("engine", error);
        engine.check_suits(&*game_type.start(), true).map_err(at_engine)?;
        let (options, Some(_)) = introduction(engine).map_err(at_engine)? else { return Ok(None) };
        let given = Names::new(engine.options.keys());
        let hash =
            options.iter().filter_map(small_hash).filter(|(name, _)| given.find(name).is_none());
        engine.options.extend(hash.filter(|_| !self.is_stored));
        Kit::open(engine, &*game_type.start()).map_err(at_engine)
    }

    fn optimiser_settings(&mut self, has_features: bool, warn: Warn) -> Result<Settings> {
        let mut settings = self.settings(has_features);
        settings.validate().map_err(|error| {
            let message = error.to_string();
            self.source.place(message.split(':').next().unwrap_or(""), error)
        })?;
        for key in settings.take_idle_keys() {
            let notice = Error::input(format!(
                "`ga.{key}` means nothing to this GA and is ignored; remove it"
            ));
            warn(self.source.place(&format!("ga.{key}"), notice).to_string());
        }
        if !has_features && (settings.wants_samples() || self.optimiser == Method::Td) {
            let why = "this optimiser reads the evaluation's features, which this game does not show; use `ga`, or let a referee `trace` them";
            return self.source.refuse("optimiser", why);
        }
        if settings.ga.learn == Some(true) && !settings.learns() {
            let why = "the learner needs an evaluation that shows its features; remove `learn`";
            return self.source.refuse("ga.learn", why);
        }
        if !self.records.is_empty() && !settings.wants_samples() {
            let why = "only Texel tuning studies records; choose it, or remove the key";
            return self.source.refuse("records", why);
        }
        settings.fill_in();
        let Settings { ga, spsa, cmaes, texel, .. } = settings.clone();
        (self.ga, self.spsa, self.cmaes, self.texel) =
            (Some(ga), Some(spsa), Some(cmaes), Some(texel));
        self.take_idle_tables();
        Ok(settings)
    }

    /// All members, unless the config says otherwise or their log would be too large.
    fn logged_members(
        &mut self,
        optimiser: &Settings,
        weights: usize,
        pairs: u64,
        warn: Warn,
    ) -> usize {
        let share = MOST_LOGGED_VALUES
            / Optimiser::logged_members(optimiser, weights, pairs) as f64
            / weights as f64;
        if self.logs.members.is_none() && share < 1.0 {
            let members = 2
                * (share * Optimiser::round_size(optimiser, weights, pairs) as f64).ceil() as usize;
            self.logs.members = Some(members);
            warn(format!(
                "to stay near 200 MB, individuals.csv takes {members} members of each generation; `members` under [logs] changes that"
            ));
        }
        self.logs.members.unwrap_or(usize::MAX)
    }

    fn game_type(&self) -> Result<Option<GameType>> {
        if let Some(own) = &self.supplied.game {
            if !own.name().eq_ignore_ascii_case(&self.game) {
                let why = format!("the game being tuned is `{}`; name that one", own.name());
                return self.source.refuse("game", why);
            }
            return Ok(Some(own.clone()));
        }
        if ["referee", "surface"].contains(&self.game.as_str()) {
            return Ok(None);
        }
        if registry::find(&self.game).is_none() {
            return Err(self
                .source
                .place("game", registry::unknown(&self.game, &["referee", "surface"])));
        }
        GameType::named(&self.game).map(Some).map_err(|error| self.source.place("game", error))
    }

    fn refuse_misplaced_keys(&self, game_type: Option<&GameType>) -> Result<()> {
        let (game, board) = (self.game.as_str(), game_type.is_some());
        let keys = [
            ("engine", self.engine.is_some(), board),
            ("referee", self.referee.is_some(), game == "referee"),
            ("surface", self.surface.is_some(), game == "surface"),
            ("player", self.player.is_some(), board && self.engine.is_none()),
            ("sparring.player", self.sparring.player.is_some(), game != "surface"),
            ("sparring.candidate_depth", self.sparring.candidate_depth.is_some(), board),
            ("sparring.candidate_nodes", self.sparring.candidate_nodes.is_some(), board),
            ("sparring.candidate_ms", self.sparring.candidate_ms.is_some(), board),
            ("sparring.held_until", self.sparring.held_until.is_some(), self.engine.is_some()),
            ("openings", self.openings.is_some(), board),
            ("logs.games", self.logs.games.is_some(), board),
            ("opening_plies", self.opening_plies.is_some(), self.openings.is_some()),
            ("adjudication", self.adjudication != Default::default(), board),
        ];
        if let Some((key, ..)) = keys.into_iter().find(|&(_, given, fits)| given && !fits) {
            let why = format!("`{key}` has no use in this {game} config; remove it");
            return self.source.refuse(key, why);
        }
        let missing = match game_type {
            Some(game_type) if game_type.parameters().is_empty() && self.engine.is_none() => {
                "engine"
            }
            None if game == "referee" && self.referee.is_none() => "referee",
            _ => return Ok(()),
        };
        self.source.refuse("game", format!("{game} needs a program to play it: add [{missing}] with its `command`; see `evoply init {game}`"))
    }

    fn anchor_paths(&mut self) -> Result<()> {
        let folder = self.source.folder();
        for path in self.openings.iter_mut().chain(&mut self.records) {
            *path = folder.join(&*path);
        }
        for spec in self.player.iter_mut().chain(&mut self.sparring.player) {
            *spec = anchored(spec, &folder);
        }
        if let Some(engine) = &mut self.engine {
            engine.resolve(&folder).map_err(|error| self.source.place("engine", error))?;
        }
        if let Some(referee) = &mut self.referee {
            referee.resolve(&folder).map_err(|error| self.source.place("referee", error))?;
        }
        Ok(())
    }

    fn refuse_bad_numbers(&self) -> Result<()> {
        if i64::try_from(self.seed).is_err() {
            return self
                .source
                .refuse("seed", format!("the seed is too large; use at most {}", i64::MAX));
        }
        if !(0.0..=1.0).contains(&self.faults.share) {
            return self
                .source
                .refuse("faults.share", "`share` is a share of the games; give 0 to 1");
        }
        if self.adjudication.time_margin > Adjudication::MOST_TIME_MARGIN {
            let why = format!("give at most {} milliseconds", Adjudication::MOST_TIME_MARGIN);
            return self.source.refuse("adjudication.time_margin", why);
        }
        Ok(())
    }

    /// The tuned player, and the sparring one if it differs.
    fn players(&mut self, game_type: &GameType) -> Result<Vec<PlayerSpec>> {
        let parse = |text: &str, key: &str| {
            parse_player(text, game_type, &self.source.folder())
                .map_err(|error| self.source.place(key, error))
        };
        let tuned = match &self.engine {
            Some(engine) => PlayerSpec::new(PlayerKind::Outside(engine.clone()), Limit::Depth(1)),
            None => {
                let spec = parse(self.player.get_or_insert("alphabeta".into()), "player")?;
                if !spec.uses_weights() || spec.weights.is_some() {
                    let remedy = "use `alphabeta` or `uct` with an evaluation, give starting weights as `start` under [weights], and an outside engine as [engine]";
                    return self
                        .source
                        .refuse("player", format!("this player cannot be tuned; {remedy}"));
                }
                spec
            }
        };
        let sparring = self.sparring.player.iter().map(|text| parse(text, "sparring.player"));
        std::iter::once(Ok(tuned)).chain(sparring).collect()
    }

    fn cautions(&self, plan: &Plan) -> impl Iterator<Item = String> {
        let few_openings = plan.openings.listed(Pool::Verdict).filter(|held| {
            self.openings.is_some()
                && plan.hours.is_none()
                && (held.len() as u64) < plan.verdict.pairs
        });
        [
            plan.is_limited_by_time().then(|| "this run is limited by time, so it is not repeatable".into()),
            few_openings.map(|held| format!("only {} openings can be held back for the verdict's {} pairs; more would make it surer", held.len(), plan.verdict.pairs)),
        ]
        .into_iter()
        .flatten()
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::base::files::fuzz::text_mutations;
    use crate::optimise::Stage;

    const CONFIG: &str = "game = 'dots:2x3'\ngames = 400\noptimiser = 'ga'\nseed = 3\n\
        [sparring]\nnodes = [10, 40]\nmargin = 5\nplayer = 'uct'\n[curve]\npoints = 2\n\
        [weights]\ntune = ['parity']\nstart = 'zero'\n[ga]\npopulation = 8\nscale = 'ratio'\n\
        [[parameter]]\nname = 'handout'\nstart = 10\nmin = 0\nmax = 90\nstep = 2\n";

    #[test]
    fn a_mutated_config_is_refused_or_can_be_stored_and_started() {
        let resolved = |text: &str| -> Result<(Config, Plan)> {
            let mut config = Config::parse(text, Path::new("config.toml"))?;
            config.resolve(&mut drop).map(|plan| (config, plan))
        };
        resolved(CONFIG).unwrap();
        for text in text_mutations(CONFIG, 1000) {
            let Ok((config, plan)) = resolved(&text) else { continue };
            let stored = config.to_toml().unwrap();
            assert_eq!(resolved(&stored).unwrap().0.to_toml().unwrap(), stored, "{text}");
            let mut tuned = plan.setup.parameters.clone();
            tuned.retain(|parameter| !parameter.frozen);
            let stage = Stage { pairs_played: 0, pairs_budget: plan.pairs };
            if let Ok(mut optimiser) = Optimiser::new(&plan.optimiser, &tuned, stage, None, Seed(1))
            {
                assert!(!optimiser.ask(stage).pairings.is_empty(), "{text}");
            }
        }
    }
}
