//! UCI and UCCI: obeying the commands, one after another.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::command::{self, Go};
use super::inbox::Inbox;
use super::lines::{say, say_all};
use super::searcher::Searcher;
use super::settings;
use crate::base::error::{Error, Result};
use crate::games::{Game, History, Move, MoveList};
use crate::play::player::MoveRequest;
use crate::search::{Budget, Request, SearchResult, plies_to_mate};

/// A search within any of these limits takes a few milliseconds. It ends before a `stop` could
/// matter, so it needs no thread that listens, and only its last `info` line is worth sending.
const BRIEF_DEPTH: u32 = 4;
const BRIEF_NODES: u64 = 10_000;
const BRIEF_TIME: Duration = Duration::from_millis(5);

struct Session {
    inbox: Inbox,
    searcher: Searcher,
    /// UCCI counts seconds until `usemillisec` is set.
    time_unit_ms: u64,
    /// Absent after a bad `position`, so that no move is given for the wrong one.
    history: Option<History>,
    /// The command that led to it.
    position_line: String,
    banned: Vec<Move>,
}

pub fn serve(searcher: Searcher, is_ucci: bool) -> Result<()> {
    let (inbox, history) = (Inbox::open(is_ucci), Some(History::new(searcher.game_type.start())));
    let (position_line, banned) = (String::new(), Vec::new());
    let mut session =
        Session { inbox, searcher, time_unit_ms: 1000, history, position_line, banned };
    while let Some(line) = session.inbox.next_command() {
        match session.obey(&line) {
            Err(Error::Input(cause)) => session.inbox.complain(cause),
            obeyed => obeyed?,
        }
    }
    if session.inbox.has_quit && session.inbox.is_ucci {
        say("bye");
    }
    Ok(())
}

impl Session {
    fn obey(&mut self, line: &str) -> Result<()> {
        if line.split_whitespace().next() == Some("position") {
            return self.set_position(line);
        }
        let searcher = &mut self.searcher;
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [greeting @ ("uci" | "ucci"), ..] => {
                self.inbox.is_ucci = greeting == "ucci";
                say(concat!("id name evoply ", env!("CARGO_PKG_VERSION")));
                say("id author the evoply project");
                say_all(settings::declarations(searcher, self.inbox.is_ucci));
                say(format!("{greeting}ok"));
            }
            ["ucinewgame", ..] => searcher.is_stale = true,
            ["setoption", ref words @ ..] => match settings::name_and_value(words) {
                (name, value) if name == "usemillisec" => {
                    self.time_unit_ms = if settings::switch(&name, &value)? { 1 } else { 1000 };
                }
                (name, value) => settings::set(searcher, &name, &value)?,
            },
            ["banmoves", ref words @ ..] => {
                let Some(History { position, .. }) = &self.history else { return Ok(()) };
                self.banned = words.iter().flat_map(|text| position.parse_move(text)).collect();
            }
            ["features", ..] => {
                let described = self.history.as_ref().and_then(|game| searcher.describe(game));
                say(format!("features {}", described.as_deref().unwrap_or("none")));
            }
            ["go", ref words @ ..] => {
                let (last_info, best_line) = self.search(words)?;
                let answer = match &best_line[..] {
                    [] if self.inbox.is_ucci => "nobestmove".into(),
                    [] => "bestmove 0000".into(),
                    [best] => format!("bestmove {best}"),
                    [best, reply, ..] => format!("bestmove {best} ponder {reply}"),
                };
                say_all(last_info.into_iter().chain([answer]));
            }
            // There is no search for `stop` or `ponderhit` to act on.
            _ => {}
        }
        Ok(())
    }

    /// In a game each `position` repeats the last one, so only the moves that it adds are played.
    fn set_position(&mut self, line: &str) -> Result<()> {
        let game_type = &self.searcher.game_type;
        let earlier = std::mem::replace(&mut self.position_line, line.into());
        let added = line.strip_prefix(&earlier);
        let added = added.filter(|added| added.starts_with(' ') && earlier.contains(" moves "));
        self.banned.clear();
        self.history = Some(match self.history.take().zip(added) {
            Some((history, added)) => command::play(game_type, history, added.split_whitespace())?,
            None => command::position(game_type, &Vec::from_iter(line.split_whitespace().skip(1)))?,
        });
        Ok(())
    }

    /// Carries out a `go`. Returns any `info` line that has yet to be sent, and the best line of
    /// play, which is empty if there is no move to give.
    fn search(&mut self, words: &[&str]) -> Result<(Option<String>, Vec<String>)> {
        let Self { inbox, searcher, history: Some(history), .. } = self else {
            self.inbox.complain("the last position was refused; send a good one");
            return Ok(Default::default());
        };
        let (position, stop) = (&*history.position, &AtomicBool::new(false));
        let mut go = Go::parse(words, position, self.time_unit_ms);
        go.complaints.iter().for_each(|complaint| inbox.complain(complaint));
        let is_excluded =
            |mv: &Move| self.banned.contains(mv) || !(go.only.is_empty() || go.only.contains(mv));
        let legal = position.moves();
        let excluded: MoveList = legal.iter().copied().filter(is_excluded).collect();
        if excluded.len() == legal.len() {
            return Ok(Default::default());
        }
        if go.limits.is_empty() && !go.infinite {
            go.limits.push(searcher.spec.limit);
        }
        let asked =
            |&limit| MoveRequest { clocks: go.clocks, ..MoveRequest::at(position, limit, stop) };
        let budgets = go.limits.iter().map(|limit| searcher.budget(&asked(limit)));
        let mut budget = budgets.fold(Budget::default(), Budget::and);
        let time_after_hit = budget.time.take_if(|_| go.ponder).map(|time| time.target);

        let (began, is_ucci, mut last_told) = (Instant::now(), inbox.is_ucci, None);
        let mut news = |report: &SearchResult| {
            let is_new = last_told.replace(report.clone()).as_ref() != Some(report);
            is_new.then(|| info(report, position, began, is_ucci))
        };
        let request =
            || Request { excluded: &excluded, thorough: go.infinite, ..Request::new(budget, stop) };
        let is_held = go.infinite || go.ponder;
        let report = if is_brief(&budget) && !is_held {
            searcher.think(history, &mut request())?
        } else {
            let end_of_search = inbox.end_of_search();
            let think = || {
                let _ends_with_the_thread = end_of_search;
                let mut tell = |report: &SearchResult| say_all(news(report));
                searcher.think(history, &mut Request { progress: Some(&mut tell), ..request() })
            };
            let ended = std::thread::scope(|scope| {
                let search = scope.spawn(think);
                inbox.attend(stop, is_held, time_after_hit);
                search.join()
            });
            ended.map_err(|_| Error::failed("the search broke down"))??
        };
        Ok((news(&report), report.line_text(position)))
    }
}

fn is_brief(budget: &Budget) -> bool {
    budget.depth.is_some_and(|depth| depth <= BRIEF_DEPTH)
        || budget.nodes.is_some_and(|nodes| nodes <= BRIEF_NODES)
        || budget.time.is_some_and(|time| time.most <= BRIEF_TIME)
}

fn info(report: &SearchResult, position: &dyn Game, began: Instant, is_ucci: bool) -> String {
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
    let (SearchResult { depth, nodes, .. }, time) = (report, began.elapsed());
    let speed = match is_ucci {
        true => String::new(),
        false => format!(" nps {}", u128::from(*nodes) * 1_000_000 / time.as_micros().max(1)),
    };
    let (ms, line) = (time.as_millis(), report.line_text(position).join(" "));
    format!("info depth {depth}{score} time {ms} nodes {nodes}{speed} pv {line}")
}
