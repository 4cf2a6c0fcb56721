//! Engines that speak UCI, or UCCI, its cousin for Xiangqi.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::info::Info;
use super::marks::{BANNER, Marks};
use super::naps::Nap;
use super::options::{Declared, Settings};
use super::process::{Process, Wait};
use super::{EngineConfig, Failure, Protocol, excerpt};
use crate::base::error::{Error, Result};
use crate::base::os;
use crate::base::seed::Seed;
use crate::base::words::from_command;
use crate::games::protocol::{PieceLetters, Ranks};
use crate::games::{Game, Move, Side, registry};
use crate::play::player::{Clocks, Fault, FaultKind, Limit, MoveRequest, Player};
use crate::search::SearchResult;
use crate::search::Variation;
use crate::weights::{Parameter, starts};

pub const START_TIMEOUT: Duration = Duration::from_secs(20);
/// How long after its time is up an engine is told to stop, and then how long it has to obey.
const GRACE: Duration = Duration::from_secs(1);
const MOST_OPTIONS: usize = 100_000;
const ANSWERS: [&str; 8] =
    ["info", "bestmove", "nobestmove", "readyok", "option", "id", "uciok", "ucciok"];

/// The options that an engine lists, and its marks if it was built with the kit.
pub type Introduction = (Vec<Declared>, Option<Marks>);

/// Starts the engine just to read its options, among which the weights that it has marked count.
pub fn declared_options(engine: &EngineConfig) -> Result<Vec<Declared>> {
    introduction(engine).map(all_options)
}

/// The same, with the engine's own options and its marks apart.
pub fn introduction(engine: &EngineConfig) -> Result<Introduction> {
    let mut process = Process::start(engine.program())?;
    // A program that fails here is most likely not such an engine at all.
    let greeting = greet(&mut process, engine).map_err(|it| super::not_an_engine(it, engine))?;
    Ok(introduce(&mut process, engine, greeting)?)
}

pub fn all_options((listed, marks): Introduction) -> Vec<Declared> {
    marks.iter().flat_map(Marks::options).chain(listed).collect()
}

/// The options that an engine lists, and the version of the kit that it announces.
type Greeting = (Vec<Declared>, Option<String>);

fn greet(process: &mut Process, engine: &EngineConfig) -> Result<Greeting, Failure> {
    let (protocol, mut declared, mut kit) = (engine.protocol, Vec::new(), None);
    let (done, awaited) = (format!("{protocol}ok"), format!("`{protocol}ok`"));
    let wait = Wait::new(engine.timeout_or(START_TIMEOUT), &awaited);
    process.ask(&format!("{protocol}\n"), wait, |line| {
        kit = kit.take().or(line.strip_prefix(BANNER).map(str::to_owned));
        let (answer, line) = from_command(line, &ANSWERS)?;
        if declared.len() < MOST_OPTIONS {
            declared.extend(Declared::parse(line));
        }
        (answer == done).then_some(())
    })?;
    let mut names = BTreeSet::new();
    declared.retain(|option| names.insert(option.name.clone()));
    Ok((declared, kit))
}

fn introduce(
    process: &mut Process,
    engine: &EngineConfig,
    (mut listed, kit): Greeting,
) -> Result<Introduction, Failure> {
    let Some(version) = kit else { return Ok((listed, None)) };
    let marks = Marks::ask(process, &version, engine.timeout_or(START_TIMEOUT))?;
    // The kit sees each line first, so a marked weight hides an option of the same name.
    listed.retain(|option| marks.weights.iter().all(|weight| weight.name != option.name));
    Ok((listed, Some(marks)))
}

fn is_ready(line: &str) -> Option<()> {
    (from_command(line, &ANSWERS)?.0 == "readyok").then_some(())
}

/// A started engine.
struct Session {
    process: Process,
    settings: Arc<Settings>,
    /// The weights that it was last sent.
    weights: Vec<f64>,
}

pub struct UciPlayer {
    /// The config, with what has been found out about the engine.
    pub engine: EngineConfig,
    /// Whether to give up on a search as soon as its `info` lines are far beyond the limit.
    pub watches_limit: bool,
    /// Variables that its processes get.
    pub environment: Vec<(&'static str, PathBuf)>,
    start: Box<dyn Game>,
    parameters: Vec<Parameter>,
    weights: Vec<f64>,
    /// Kept from the first process, since matching a thousand weights anew would slow each restart.
    settings: Option<Arc<Settings>>,
    session: Option<Session>,
    position: Option<PositionLine>,
    info: Info,
    /// By the size of the limit.
    naps: BTreeMap<u64, Nap>,
}

impl UciPlayer {
    pub fn new(engine: &EngineConfig, start: &dyn Game, parameters: &[Parameter]) -> Self {
        Self {
            engine: engine.clone(),
            watches_limit: false,
            environment: Vec::new(),
            start: dyn_clone::clone_box(start),
            parameters: parameters.to_vec(),
            weights: starts(parameters),
            settings: None,
            session: None,
            position: None,
            info: Info::default(),
            naps: BTreeMap::new(),
        }
    }

    /// Readies the engine for a game, in a new process if `restart` is set.
    pub fn prepare(&mut self, weights: &[f64], restart: bool) -> Result<(), Failure> {
        self.learn_dialect()?;
        weights.clone_into(&mut self.weights);
        let kept = self.session.take().filter(|_| !restart);
        // An engine that died after its last move has not lost the next game by that.
        let session = match kept.map(|session| self.reset(session)) {
            Some(Err(failure)) if failure.is(FaultKind::Crash) => self.launch(),
            Some(reset) => reset,
            None => self.launch(),
        };
        self.session = Some(session?);
        Ok(())
    }

    /// Asks for a move. After any failure the engine is gone, and the next request restarts it.
    pub fn search(&mut self, asked: &MoveRequest) -> Result<SearchResult, Failure> {
        let (mut session, mut answer) = self.best_move(asked)?;
        if declines(&answer) && self.letters_probe().is_some() {
            // Engines differ on when repetition or quiet moves end a game, so hide the history.
            let (text, mut bare) = (asked.position.position_text(), self.start.clone());
            let men_and_side: Vec<&str> = text.split(' ').take(2).collect();
            bare.set_position(&men_and_side.join(" ")).map_err(|error| self.unusable(error))?;
            (self.session, self.position) = (Some(session), None);
            (session, answer) =
                self.best_move(&MoveRequest { start: &*bare, moves: &[], ..*asked })?;
            self.position = None;
        }
        let Some(mv) = read_move(self.engine.ranks.unwrap_or_default(), asked.position, &answer)
        else {
            let (answer, position) = (excerpt(&answer), asked.position.position_text());
            let what = format!("made an illegal move, `{answer}`, in {position}");
            return Err(session.process.fault(FaultKind::IllegalMove, what));
        };
        self.session = Some(session);
        let (score, nodes, depth) = (self.info.score(), self.info.nodes(), self.info.depth());
        let line = asked.wants_line.then(|| self.expected_line(asked.position, mv));
        Ok(SearchResult {
            score,
            nodes,
            depth,
            line: line.unwrap_or_default(),
            ..SearchResult::of(mv)
        })
    }

    /// Sets a position, sends `commands`, and waits for `hear` to know the answer.
    pub fn ask_at<T>(
        &mut self,
        position: &dyn Game,
        commands: &str,
        awaited: &str,
        hear: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, Failure> {
        let request = format!("{}\n{commands}", self.position_line(&probe(position)));
        self.ask(&request, self.engine.timeout_or(START_TIMEOUT), awaited, hear)
    }

    /// Sends `commands`, and waits for `hear` to know the answer.
    pub fn ask<T>(
        &mut self,
        commands: &str,
        allowed: Duration,
        awaited: &str,
        hear: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, Failure> {
        let mut session = self.session.take().map_or_else(|| self.launch(), Ok)?;
        let answer = session.process.ask(commands, Wait::new(allowed, awaited), hear)?;
        if session.process.was_cut() {
            let what = format!("sent {awaited} beyond the limit of 64 KB; leave out what is 0");
            return Err(session.process.fault(FaultKind::Unusable, what));
        }
        self.session = Some(session);
        Ok(answer)
    }

    /// The line that the engine expects after choosing `mv`, as far as it is legal.
    fn expected_line(&self, position: &dyn Game, mv: Move) -> Variation {
        let (ranks, mut reached) =
            (self.engine.ranks.unwrap_or_default(), dyn_clone::clone_box(position));
        let follow = |text| {
            let next = reached.parse_move(&ranks.to_game(text)?).ok()?;
            reached.play(next);
            reached.outcome().is_none().then_some(next)
        };
        let mut line = Variation::new();
        line.extend(self.info.line().take(line.capacity()).map_while(follow));
        if line.first() == Some(&mv) { line } else { [mv].into_iter().collect() }
    }

    fn launch(&mut self) -> Result<Session, Failure> {
        let mut environment = self.environment.clone();
        if self.engine.restart == Some(true) {
            environment.extend(os::quick_start_variable());
        }
        let mut process = Process::start_with(self.engine.program(), &environment)?;
        let greeting = greet(&mut process, &self.engine)?;
        let settings = match &self.settings {
            Some(settings) => settings.clone(),
            None => {
                let declared = all_options(introduce(&mut process, &self.engine, greeting)?);
                let settings =
                    Settings::new(&self.engine, &declared, &self.start.name(), &self.parameters);
                let settings = settings.map_err(|error| self.unusable(error))?;
                self.settings.insert(settings.into()).clone()
            }
        };
        process.send(&settings.fixed, self.wait_until_ready())?;
        self.reset(Session { process, settings, weights: Vec::new() })
    }

    fn reset(&mut self, mut session: Session) -> Result<Session, Failure> {
        self.position = None;
        let changes = session.settings.changes(&self.weights, &session.weights);
        let changes = changes.map_err(|error| self.unusable(error))?;
        session.weights.clone_from(&self.weights);
        // Some engines set themselves up at the first `isready`, and crash on a new game before it.
        for lines in [changes.lines.as_str(), session.settings.new_game] {
            session.process.ask(&format!("{lines}isready\n"), self.wait_until_ready(), is_ready)?;
        }
        Ok(session)
    }

    fn wait_until_ready(&self) -> Wait<'static> {
        Wait::new(self.engine.timeout_or(START_TIMEOUT), "`readyok`")
    }

    fn unusable(&self, error: Error) -> Failure {
        Failure::fault(FaultKind::Unusable, error.at(format!("`{}`", self.engine.program().name())))
    }

    /// The line with which the engine ends its search.
    fn best_move(&mut self, asked: &MoveRequest) -> Result<(Session, String), Failure> {
        let mut session = self.session.take().map_or_else(|| self.launch(), Ok)?;
        let unit = session.settings.time_unit_ms;
        if !asked.limit.is_repeatable() && asked.limit.amount() < unit {
            let what = "has no `usemillisec`, so it counts whole seconds; give it at least one, or \
                        write `milliseconds = true` if it counts those";
            return Err(session.process.fault(FaultKind::Unusable, what));
        }
        let go = go_line(self.engine.protocol, unit, asked);
        let request = format!("{}\n{go}\n", self.position_line(asked));
        let time = time_allowed(asked);
        let allowed =
            time.map_or_else(|| self.engine.timeout_or(watchdog(asked.limit)), |t| t + GRACE);
        let (info, watches_limit) = (&mut self.info, self.watches_limit);
        *info = Info::default();
        let mut hear = |whole: &str| {
            let (answer, line) = from_command(whole, &ANSWERS)?;
            if answer.ends_with("bestmove") {
                // After unknown words it may be chatter, which no move follows.
                let fits = |&ranks: &Ranks| read_move(ranks, asked.position, line).is_some();
                let is_meant = line == whole || [Ranks::Plain, Ranks::FromOne].iter().any(fits);
                return is_meant.then(|| Some(line.to_owned()));
            }
            info.hear(line);
            (watches_limit && is_runaway(info, asked.limit)).then_some(None)
        };

        let process = &mut session.process;
        let nap = self.naps.entry(asked.limit.amount()).or_default();
        let wait = Wait::new(allowed, "a move").or_until(asked.stop);
        let wait = wait.search_with_nap(nap.length(time));
        let hurry = |process: &mut Process, hear| {
            process.ask("stop\n", Wait::new(GRACE, "a move"), hear).ok().flatten()
        };
        let answer = match process.ask(&request, wait, &mut hear) {
            Ok(Some(answer)) => answer,
            Ok(None) => {
                let what = format!("searches on far beyond `{go}`; choose another kind of limit");
                return Err(process.fault(FaultKind::Unusable, what));
            }
            Err(Failure::Stopped) => {
                let answer = hurry(process, &mut hear).ok_or(Failure::Stopped)?;
                // A `stop` that came too late gets a `nobestmove`, which is not the next answer.
                let synced = process.ask("isready\n", Wait::new(GRACE, "`readyok`"), is_ready);
                synced.map(|()| answer).map_err(|_| Failure::Stopped)?
            }
            // An engine that still listens was only thinking for too long.
            Err(stall) if stall.is(FaultKind::Stall) && time.is_some() => {
                hurry(process, &mut hear).ok_or(stall)?;
                let what = format!("lost on time: it had to be stopped after `{go}`");
                return Err(process.fault(FaultKind::LossOnTime, what));
            }
            Err(failure) => return Err(failure),
        };
        nap.learn(wait.elapsed(), process.looks <= 1);
        Ok((session, answer))
    }

    fn position_line(&mut self, asked: &MoveRequest) -> &str {
        self.position.take_if(|line| !line.leads_to(asked));
        let line = self.position.get_or_insert_with(|| {
            let fen = asked.start.position_text();
            let origin = if fen == self.start.position_text() {
                "startpos".into()
            } else {
                format!("fen {}", self.engine.letters.unwrap_or_default().to_engine(fen))
            };
            PositionLine::new(asked.start, &origin)
        });
        line.extend(asked.moves, self.engine.ranks.unwrap_or_default());
        &line.text
    }

    fn letters_probe(&self) -> Option<&'static str> {
        registry::definition(&self.start.name()).letters_probe
    }

    /// Finds out how an engine writes, in a process that plays no game afterwards.
    fn learn_dialect(&mut self) -> Result<(), Failure> {
        let Some(letters_probe) = self.letters_probe() else { return Ok(()) };
        let mut position = self.start.clone();
        let needs_probes = self.engine.ranks.is_none() || self.engine.letters.is_none();
        if self.engine.ranks.is_none() {
            // No first move is legal in both numberings.
            let (session, answer) = self.best_move(&probe(&*position))?;
            let fits = |&ranks: &Ranks| read_move(ranks, &*position, &answer).is_some();
            let Some(ranks) = [Ranks::Plain, Ranks::FromOne].into_iter().find(fits) else {
                let what = format!("opened with `{}`, an illegal move", excerpt(&answer));
                return Err(session.process.fault(FaultKind::IllegalMove, what));
            };
            (self.engine.ranks, self.session) = (Some(ranks), Some(session));
        }
        if self.engine.letters.is_none() {
            position.set_position(letters_probe).map_err(|error| self.unusable(error))?;
            let is_plain = self.understands(PieceLetters::Plain, &*position)?
                || !self.understands(PieceLetters::Initials, &*position)?;
            self.engine.letters =
                Some(if is_plain { PieceLetters::Plain } else { PieceLetters::Initials });
        }
        self.session.take_if(|_| needs_probes);
        Ok(())
    }

    fn understands(&mut self, letters: PieceLetters, position: &dyn Game) -> Result<bool, Failure> {
        self.session = Some(self.session.take().map_or_else(|| self.launch(), Ok)?);
        // Engines may crash or hang on letters that they do not know.
        let hasty =
            EngineConfig { letters: Some(letters), timeout: Some(2.0), ..self.engine.clone() };
        let usual = std::mem::replace(&mut self.engine, hasty);
        let result = self.search(&probe(position));
        self.engine = usual;
        match result {
            Err(Failure::Stopped) => Err(Failure::Stopped),
            _ => Ok(result.is_ok()),
        }
    }
}

impl Player for UciPlayer {
    fn new_game(&mut self, weights: Option<&[f64]>, _seed: Seed) -> Result<(), Fault> {
        let weights = weights.map_or_else(|| starts(&self.parameters), <[f64]>::to_vec);
        self.prepare(&weights, self.engine.restart.unwrap_or(true)).or_else(Failure::at_new_game)
    }

    fn choose(&mut self, asked: &MoveRequest) -> Result<SearchResult, Fault> {
        let mut search = || {
            if self.session.is_none() {
                Wait::new(Duration::ZERO, "").or_until(asked.stop).check_stop()?;
                self.learn_dialect()?;
            }
            self.search(asked)
        };
        search().or_else(|failure| failure.at_turn(asked))
    }

    fn end_game(&mut self, _winner: Option<Side>) {
        self.session.iter_mut().for_each(|session| session.process.credit_cpu_time());
    }
}

impl Drop for UciPlayer {
    fn drop(&mut self) {
        if let Some(session) = self.session.take() {
            session.process.quit("quit\n");
        }
    }
}

/// The `position` command, which grows with the game instead of being written again.
struct PositionLine {
    text: String,
    start_key: u64,
    moves: Vec<Move>,
    reached: Box<dyn Game>,
}

impl PositionLine {
    fn new(start: &dyn Game, origin: &str) -> Self {
        let (text, reached) = (format!("position {origin}"), dyn_clone::clone_box(start));
        Self { text, start_key: start.key(), moves: Vec::new(), reached }
    }

    fn leads_to(&self, asked: &MoveRequest) -> bool {
        self.start_key == asked.start.key() && asked.moves.starts_with(&self.moves)
    }

    fn extend(&mut self, moves: &[Move], ranks: Ranks) {
        for &mv in &moves[self.moves.len()..] {
            self.text += if self.moves.is_empty() { " moves " } else { " " };
            self.text += &ranks.to_engine(self.reached.move_text(mv));
            self.reached.play(mv);
            self.moves.push(mv);
        }
    }
}

fn probe(position: &dyn Game) -> MoveRequest<'_> {
    MoveRequest::at(position, Limit::Depth(1), crate::base::interrupt::flag())
}

fn declines(answer: &str) -> bool {
    matches!(answer.split_whitespace().nth(1), None | Some("(none)" | "0000" | "resign" | "draw"))
}

fn read_move(ranks: Ranks, position: &dyn Game, answer: &str) -> Option<Move> {
    position.parse_move(&ranks.to_game(answer.split_whitespace().nth(1)?)?).ok()
}

fn clocks(asked: &MoveRequest) -> Option<Clocks> {
    asked.limit.clocks().map(|full| asked.clocks.unwrap_or(full))
}

fn go_line(protocol: Protocol, unit_ms: u64, asked: &MoveRequest) -> String {
    let Some(Clocks { remaining_ms: time, increment_ms: more, moves_to_go }) = clocks(asked) else {
        let amount = asked.limit.amount();
        return match (asked.limit, protocol) {
            (Limit::Depth(_), _) => format!("go depth {amount}"),
            (Limit::Nodes(_), _) => format!("go nodes {amount}"),
            (_, Protocol::Ucci) => format!("go time {} movestogo 1", amount / unit_ms),
            _ => format!("go movetime {amount}"),
        };
    };
    let period = moves_to_go.map_or(String::new(), |moves| format!(" movestogo {moves}"));
    if protocol == Protocol::Uci {
        return format!(
            "go wtime {} btime {} winc {} binc {}{period}",
            time[0], time[1], more[0], more[1]
        );
    }
    let own = asked.position.to_move().index();
    // Some engines take a time of 0 for no limit.
    let (time, more) = (time.map(|ms| (ms / unit_ms).max(1)), more.map(|ms| ms / unit_ms));
    format!(
        "go time {}{period} increment {} opptime {} oppincrement {}",
        time[own],
        more[own],
        time[1 - own],
        more[1 - own]
    )
}

/// The most that the mover may spend, under a limit of time.
fn time_allowed(asked: &MoveRequest) -> Option<Duration> {
    let millis = match asked.limit {
        Limit::Millis(millis) => millis,
        _ => clocks(asked)?.remaining_ms[asked.position.to_move().index()],
    };
    Some(Duration::from_millis(millis))
}

/// How long a search of fixed size may take when the config does not say.
fn watchdog(limit: Limit) -> Duration {
    let extra = match limit {
        Limit::Depth(depth) => u64::from(depth).pow(2),
        _ => limit.amount() / 10_000,
    };
    Duration::from_secs(extra.saturating_add(15))
}

/// Generous, since some engines look at their limit only between iterations.
fn is_runaway(info: &Info, limit: Limit) -> bool {
    const TRIFLING_NODES: u64 = 500_000;
    let is_beyond = match limit {
        Limit::Depth(depth) => info.depth() > depth.saturating_add(5),
        Limit::Nodes(nodes) => info.nodes() / 50 > nodes,
        _ => false,
    };
    is_beyond && info.nodes() > TRIFLING_NODES
}
