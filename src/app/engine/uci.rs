//! UCI and UCCI. One thread reads, one searches, and this one answers both.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::command::{self, Go};
use super::lines::{self, LineWriter};
use super::searcher::Searcher;
use super::settings;
use crate::base::error::{Error, Result, refuse};
use crate::base::files::excerpt;
use crate::base::words::from_command;
use crate::games::{Game, History, Move, MoveList};
use crate::play::player::MoveRequest;
use crate::search::{Budget, Report, Request, plies_to_mate};

/// How long searches may go on once the input has ended, so that piped commands get their answers.
const GRACE: Duration = Duration::from_secs(2);

/// The most commands that may wait for a search to end.
const MOST_WAITING: usize = 10_000;

const COMMANDS: [&str; 14] = [
    "features",
    "uci",
    "ucci",
    "debug",
    "register",
    "isready",
    "setoption",
    "ucinewgame",
    "position",
    "banmoves",
    "go",
    "stop",
    "ponderhit",
    "quit",
];

enum Event {
    Line(Result<String>),
    InputEnded,
    Progress(Report),
    SearchEnded,
}

/// A search in progress, which has the searcher meanwhile.
struct Search {
    thread: JoinHandle<(Searcher, Result<Report>)>,
    position: Box<dyn Game>,
    stop: Arc<AtomicBool>,
    began: Instant,
    has_ended: bool,
    /// The move is held back until `stop` or `ponderhit`.
    is_held: bool,
    /// The time for the move, which starts to run at `ponderhit`.
    time_after_hit: Option<Duration>,
    deadline: Option<Instant>,
    last_told: Option<Report>,
}

impl Search {
    fn stop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        (self.is_held, self.deadline) = (false, None);
    }
}

struct Session {
    output: LineWriter,
    events: SyncSender<Event>,
    is_ucci: bool,
    /// UCCI counts seconds until `usemillisec` is set.
    time_unit_ms: u64,
    /// Exactly one of `searcher` and `search` is present.
    searcher: Option<Searcher>,
    search: Option<Search>,
    /// Absent after a bad `position`, so that no move is given for the wrong one.
    history: Option<History>,
    banned: Vec<Move>,
    waiting: VecDeque<String>,
    /// Set when the input has ended or said `quit`: searches must end by then.
    closing_time: Option<Instant>,
    has_quit: bool,
}

pub fn serve(searcher: Searcher, is_ucci: bool) -> Result<()> {
    let (events, inbox) = mpsc::sync_channel(64);
    let reader = events.clone();
    // Never joined, since the input may stay open after `quit`.
    std::thread::spawn(move || {
        let mut events = lines::read().map(Event::Line).chain([Event::InputEnded]);
        events.try_for_each(|event| reader.send(event).ok())
    });
    let session = Session {
        output: LineWriter::default(),
        events,
        is_ucci,
        time_unit_ms: 1000,
        history: Some(History::new(searcher.game_type.start())),
        searcher: Some(searcher),
        search: None,
        banned: Vec::new(),
        waiting: VecDeque::new(),
        closing_time: None,
        has_quit: false,
    };
    session.run(&inbox)
}

impl Session {
    fn run(mut self, inbox: &Receiver<Event>) -> Result<()> {
        while self.search.is_some() || self.closing_time.is_none() {
            let event = match self.search.as_ref().and_then(|search| search.deadline) {
                Some(deadline) => inbox.recv_timeout(deadline - Instant::now()).ok(),
                None => inbox.recv().ok(),
            };
            match event {
                Some(Event::Line(_)) if self.has_quit => {}
                Some(Event::Line(line)) => {
                    let heard = line.and_then(|line| self.hear(&line));
                    self.complain(heard.err());
                }
                Some(Event::InputEnded) => {
                    self.closing_time.get_or_insert(Instant::now() + GRACE);
                }
                Some(Event::Progress(report)) => self.tell_progress(&report),
                Some(Event::SearchEnded) => self.search.iter_mut().for_each(|s| s.has_ended = true),
                None => self.search.iter_mut().for_each(Search::stop),
            }
            if self.output.is_unheard {
                self.closing_time = Some(Instant::now());
            }
            self.move_on()?;
        }
        if self.has_quit && self.is_ucci {
            self.output.say("bye");
        }
        Ok(())
    }

    /// Gives the move once it is due, and then obeys the commands that waited for it.
    fn move_on(&mut self) -> Result<()> {
        loop {
            let next = self.waiting.front().map(String::as_str);
            match &mut self.search {
                Some(search) if next == Some("stop") => search.stop(),
                Some(search) if next == Some("ponderhit") => {
                    search.is_held = false;
                    search.deadline = search.time_after_hit.map(|time| Instant::now() + time);
                }
                Some(search) => {
                    // Nothing else would ever release it.
                    if search.is_held && (next.is_some() || self.closing_time.is_some()) {
                        search.stop();
                    }
                    if !search.stop.load(Ordering::Relaxed) {
                        search.deadline =
                            search.deadline.into_iter().chain(self.closing_time).min();
                    }
                    match self.search.take_if(|search| search.has_ended && !search.is_held) {
                        Some(search) => self.give_move(search)?,
                        None => return Ok(()),
                    }
                    continue;
                }
                None => {
                    let Some(line) = next.map(str::to_owned) else { return Ok(()) };
                    let obeyed = self.obey(&line);
                    self.complain(obeyed.err());
                }
            }
            self.waiting.pop_front();
        }
    }

    fn hear(&mut self, whole: &str) -> Result<()> {
        let (command, line) = from_command(whole, &COMMANDS).unwrap_or_default();
        let skipped = excerpt(whole[..whole.len() - line.len()].trim());
        if !skipped.is_empty() {
            self.complain([Error::input(format!("ignored `{skipped}`, which is not a command"))]);
        }
        match command {
            "" | "debug" | "register" => {}
            "quit" => (self.has_quit, self.closing_time) = (true, Some(Instant::now())),
            "isready" => self.output.say("readyok"),
            "stop" if self.is_ucci && self.search.is_none() => self.give_no_move(),
            "stop" => {
                self.search.iter_mut().for_each(Search::stop);
                // It is also meant for any `go` that has yet to start.
                self.waiting.push_back("stop".into());
            }
            "ponderhit" => self.waiting.push_back("ponderhit".into()),
            _ if self.waiting.len() >= MOST_WAITING => {
                refuse!("ignored a command, since {MOST_WAITING} already wait for the search")
            }
            _ => self.waiting.push_back(line.into()),
        }
        Ok(())
    }

    fn complain(&mut self, errors: impl IntoIterator<Item = Error>) {
        let kind = if self.is_ucci { "message" } else { "string" };
        for error in errors {
            self.output.say(format!("info {kind} error: {error}"));
        }
    }

    /// Carries out a command between searches.
    fn obey(&mut self, line: &str) -> Result<()> {
        let searcher = self.searcher.as_mut().expect("no search is running");
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [greeting @ ("uci" | "ucci"), ..] => {
                self.is_ucci = greeting == "ucci";
                self.output.say(concat!("id name evoply ", env!("CARGO_PKG_VERSION")));
                self.output.say("id author the evoply project");
                for line in settings::declarations(searcher, self.is_ucci) {
                    self.output.say(line);
                }
                self.output.say(format!("{greeting}ok"));
            }
            ["ucinewgame", ..] => searcher.is_stale = true,
            ["setoption", ref words @ ..] => match settings::name_and_value(words) {
                (name, value) if name == "usemillisec" => {
                    self.time_unit_ms = if settings::switch(&name, &value)? { 1 } else { 1000 };
                }
                (name, value) => settings::set(searcher, &name, &value)?,
            },
            ["position", ref words @ ..] => {
                (self.history, self.banned) = (None, Vec::new());
                self.history = Some(command::position(&searcher.game_type, words)?);
            }
            ["banmoves", ref words @ ..] => {
                let Some(History { position, .. }) = &self.history else { return Ok(()) };
                self.banned =
                    words.iter().filter_map(|text| position.parse_move(text).ok()).collect();
            }
            ["features", ..] => {
                let described =
                    self.history.as_ref().and_then(|history| searcher.describe(history));
                self.output.say(format!("features {}", described.as_deref().unwrap_or("none")));
            }
            ["go", ref words @ ..] => self.go(words),
            // There is no search for `stop` or `ponderhit` to act on.
            _ => {}
        }
        Ok(())
    }

    fn go(&mut self, words: &[&str]) {
        let Some(history) = self.history.clone() else {
            self.complain([Error::input("the last position was refused; send a good one")]);
            return self.give_no_move();
        };
        let mut go = Go::parse(words, &*history.position, self.time_unit_ms);
        self.complain(std::mem::take(&mut go.complaints));
        let legal = history.position.moves();
        let is_excluded =
            |mv: &Move| self.banned.contains(mv) || !(go.only.is_empty() || go.only.contains(mv));
        let excluded: MoveList = legal.iter().copied().filter(is_excluded).collect();
        if excluded.len() == legal.len() {
            return self.give_no_move();
        }

        let mut searcher = self.searcher.take().expect("no search is running");
        let stop = Arc::new(AtomicBool::new(false));
        if go.limits.is_empty() && !go.infinite {
            go.limits.push(searcher.spec.limit);
        }
        let budget_for = |&limit| {
            searcher.budget(&MoveRequest {
                clocks: go.clocks,
                ..MoveRequest::at(&*history.position, limit, &stop)
            })
        };
        let mut budget = go.limits.iter().map(budget_for).fold(Budget::default(), Budget::and);
        let time_after_hit = budget.time.take_if(|_| go.ponder).map(|time| time.target);
        let (position, events, flag) =
            (history.position.clone(), self.events.clone(), stop.clone());
        let thread = std::thread::spawn(move || {
            let _announces_the_end = EndOfSearch(events.clone());
            let mut progress = |report: &Report| drop(events.send(Event::Progress(report.clone())));
            let mut request = Request {
                excluded: &excluded,
                thorough: go.infinite,
                progress: Some(&mut progress),
                ..Request::new(budget, &flag)
            };
            let report = searcher.think(&history, &mut request);
            (searcher, report)
        });
        self.search = Some(Search {
            thread,
            position,
            stop,
            began: Instant::now(),
            has_ended: false,
            is_held: go.infinite || go.ponder,
            time_after_hit,
            deadline: None,
            last_told: None,
        });
    }

    fn tell_progress(&mut self, report: &Report) {
        if let Some(search) = &mut self.search {
            self.output.say(info(report, &*search.position, search.began, self.is_ucci));
            search.last_told = Some(report.clone());
        }
    }

    fn give_move(&mut self, search: Search) -> Result<()> {
        let Search { thread, position, began, last_told, .. } = search;
        let (searcher, report) =
            thread.join().map_err(|_| Error::failed("the search broke down"))?;
        self.searcher = Some(searcher);
        let report = report?;
        if last_told.as_ref() != Some(&report) {
            self.output.say(info(&report, &*position, began, self.is_ucci));
        }
        self.output.say(match &report.line_text(&*position)[..] {
            [best, reply, ..] => format!("bestmove {best} ponder {reply}"),
            _ => format!("bestmove {}", position.move_text(report.best)),
        });
        Ok(())
    }

    fn give_no_move(&mut self) {
        self.output.say(if self.is_ucci { "nobestmove" } else { "bestmove 0000" });
    }
}

/// Wakes the session when the search thread ends, however it does.
struct EndOfSearch(SyncSender<Event>);

impl Drop for EndOfSearch {
    fn drop(&mut self) {
        // The session may be gone already.
        let _ = self.0.send(Event::SearchEnded);
    }
}

fn info(report: &Report, position: &dyn Game, began: Instant, is_ucci: bool) -> String {
    /// What UCCI interfaces take for a mate on the board.
    const UCCI_MATE: i32 = 10_000;
    let score = match report.score.map(|score| (score, plies_to_mate(score))) {
        None => String::new(),
        Some((_, Some(plies))) if is_ucci => {
            format!(" score {}", UCCI_MATE * plies.signum() - plies)
        }
        Some((score, None)) if is_ucci => format!(" score {score}"),
        Some((_, Some(plies))) => format!(" score mate {}", (plies + plies.signum()) / 2),
        Some((score, None)) => format!(" score cp {score}"),
    };
    let (Report { depth, nodes, .. }, time) = (report, began.elapsed());
    let speed = match is_ucci {
        true => String::new(),
        false => format!(" nps {}", u128::from(*nodes) * 1_000_000 / time.as_micros().max(1)),
    };
    let (ms, line) = (time.as_millis(), report.line_text(position).join(" "));
    format!("info depth {depth}{score} time {ms} nodes {nodes}{speed} pv {line}")
}
