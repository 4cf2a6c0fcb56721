//! Dots and Boxes engines that speak the SAU platform's protocol, a whole turn to a message.

use std::collections::VecDeque;
use std::time::Duration;

use super::config::SAU_MOVE_TIMEOUT;
use super::process::{Process, Wait};
use super::uci::START_TIMEOUT;
use super::{EngineConfig, Failure, excerpt};
use crate::base::error::Result;
use crate::base::seed::Seed;
use crate::games::definition::Definition;
use crate::games::{Game, Move, Side, registry};
use crate::play::player::{Fault, FaultKind, MoveRequest, Player};
use crate::search::SearchResult;

/// Checks that the program answers as an SAU engine.
pub fn check_greeting(engine: &EngineConfig) -> Result<()> {
    let mut process = Process::start(engine.program())?;
    greet(&mut process, engine).map_err(|failure| super::not_an_engine(failure, engine))
}

fn greet(process: &mut Process, engine: &EngineConfig) -> Result<(), Failure> {
    let wait = Wait::new(engine.timeout_or(START_TIMEOUT), "its name");
    process.ask("name?\n", wait, |line| (line == "name" || line.contains("name ")).then_some(()))
}

pub struct SauPlayer {
    engine: EngineConfig,
    definition: &'static Definition,
    empty_board: u64,
    process: Option<Process>,
    /// How many moves of this game the engine knows; `None` before it is told its colour.
    known: Option<usize>,
    /// The rest of the turn that it last sent.
    planned: VecDeque<Move>,
}

impl SauPlayer {
    pub fn new(engine: &EngineConfig, start: &dyn Game) -> Self {
        let definition = registry::definition(&start.name());
        let (engine, empty_board, planned) = (engine.clone(), start.key(), VecDeque::new());
        Self { engine, definition, empty_board, process: None, known: None, planned }
    }

    fn running(&mut self) -> Result<Process, Failure> {
        if let Some(process) = self.process.take() {
            return Ok(process);
        }
        self.known = None;
        let mut process = Process::start(self.engine.program())?;
        greet(&mut process, &self.engine)?;
        Ok(process)
    }

    fn plan_turn(&mut self, asked: &MoveRequest) -> Result<(), Failure> {
        Wait::new(Duration::ZERO, "").or_until(asked.stop).check_stop()?;
        let mut process = self.running()?;
        let Some(request) = self.request(asked) else {
            let what = "can only play whole games from the empty board, since SAU has no way to \
                        set a position; leave out openings and books";
            return Err(process.fault(FaultKind::Unusable, what));
        };
        let wait =
            Wait::new(self.engine.timeout_or(SAU_MOVE_TIMEOUT), "a move").or_until(asked.stop);
        let answer = process.ask(&request, wait, |line| turn_in(line).map(String::from))?;
        self.planned = read_turn(self.definition, asked.position, &answer).map_err(|flaw| {
            let (answer, position) = (excerpt(&answer), asked.position.position_text());
            let what = format!("made an illegal move, `move {answer}`, in {position}: {flaw}");
            process.fault(FaultKind::IllegalMove, what)
        })?;
        self.known = Some(asked.moves.len() + self.planned.len());
        self.process = Some(process);
        Ok(())
    }

    /// The engine's colour if it is news, and the opponent's turn; `None` if that is not enough.
    fn request(&self, asked: &MoveRequest) -> Option<String> {
        let side = asked.position.to_move();
        let mut request = String::new();
        if self.known.is_none() {
            let mut game = dyn_clone::clone_box(asked.start);
            let is_opponents = |&mv: &Move| {
                let mover = game.to_move();
                game.play(mv);
                mover != side
            };
            if asked.start.key() != self.empty_board || !asked.moves.iter().all(is_opponents) {
                return None;
            }
            request = format!("new {}\n", colour(side));
        }
        let news = asked.moves.get(self.known.unwrap_or(0)..)?;
        if !news.is_empty() {
            let edges: String =
                news.iter().map(|&mv| (self.definition.sau_text)(asked.position, mv)).collect();
            request += &format!("move {} {edges}\n", news.len());
        }
        Some(request)
    }
}

impl Player for SauPlayer {
    fn new_game(&mut self, _weights: Option<&[f64]>, _seed: Seed) -> Result<(), Fault> {
        self.planned.clear();
        let was_cut_short = self.known.take().is_some();
        if let Some(old) =
            self.process.take_if(|_| was_cut_short || self.engine.restart != Some(false))
        {
            old.quit("quit\n");
        }
        self.running().map(|process| self.process = Some(process)).or_else(Failure::at_new_game)
    }

    fn choose(&mut self, asked: &MoveRequest) -> Result<SearchResult, Fault> {
        loop {
            if let Some(mv) = self.planned.pop_front() {
                return Ok(SearchResult::of(mv));
            }
            if let Err(failure) = self.plan_turn(asked) {
                return failure.at_turn(asked);
            }
        }
    }

    fn end_game(&mut self, winner: Option<Side>) {
        let line = winner.map_or("end\n".into(), |side| format!("end {}\n", colour(side)));
        if let (Some(process), Some(_)) = (&mut self.process, self.known.take()) {
            // The game is over, so an engine that no longer listens has lost nothing.
            let _ = process.send(&line, Wait::new(Duration::ZERO, ""));
        }
    }
}

impl Drop for SauPlayer {
    fn drop(&mut self) {
        if let Some(process) = self.process.take() {
            process.quit("quit\n");
        }
    }
}

fn colour(side: Side) -> &'static str {
    ["black", "white"][side.index()]
}

/// What follows `move `, which the platform finds anywhere in a line. After other text it must
/// look like a turn, so that chatter about moves costs no game.
fn turn_in(line: &str) -> Option<&str> {
    line.match_indices("move ").find_map(|(at, word)| {
        let turn = line[at + word.len()..].trim_start();
        let edges = turn.trim_start_matches(|sign: char| sign.is_ascii_digit());
        let has_edge = edges.trim_start().bytes().take_while(u8::is_ascii_uppercase).count() >= 3;
        (at == 0 || (edges != turn && has_edge)).then_some(turn)
    })
}

/// The moves of `2 AAABAA`, which are never none.
fn read_turn(
    definition: &'static Definition,
    position: &dyn Game,
    text: &str,
) -> Result<VecDeque<Move>, &'static str> {
    let mut words = text.split_whitespace();
    let count = words.next().and_then(|count| count.parse::<usize>().ok());
    let letters: Vec<char> = words.flat_map(str::chars).collect();
    if count.and_then(|count| count.checked_mul(3)) != Some(letters.len()) {
        return Err("the count does not match the edges");
    }
    let mut game = dyn_clone::clone_box(position);
    let mut moves = VecDeque::new();
    for edge in letters.chunks(3) {
        if game.outcome().is_some() {
            break;
        }
        if game.to_move() != position.to_move() {
            return Err("it moves again without having closed a box");
        }
        let mv = (definition.parse_sau)(position, &String::from_iter(edge))
            .ok_or("an edge is off the board")?;
        if !game.moves().contains(&mv) {
            return Err("an edge is already drawn");
        }
        game.play(mv);
        moves.push_back(mv);
    }
    if game.outcome().is_none() && game.to_move() == position.to_move() {
        return Err("the turn is not finished");
    }
    Ok(moves)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::dots::{DEFINITION, SmallDots};

    #[test]
    fn a_move_is_found_anywhere_in_a_line() {
        assert_eq!(turn_in("best move found...move 1 AAB"), Some("1 AAB"));
        assert_eq!(turn_in("remove 3 edges"), None);
    }

    #[test]
    fn a_turn_must_be_whole_and_legal() {
        let mut game = SmallDots::new(2, 2).unwrap();
        let grid = game.grid();
        ["AAA", "ABA", "BAA"].iter().for_each(|edge| game.play(grid.parse_sau(edge).unwrap()));
        assert_eq!(read_turn(&DEFINITION, &game, "2 BBAACB").unwrap().len(), 2);
        for (text, flaw) in [
            ("1 BBA", "not finished"),
            ("0", "not finished"),
            ("2 ACBBBA", "moves again"),
            ("1 AAA", "already drawn"),
            ("1 AZZ", "off the board"),
            ("2 ACB", "count"),
        ] {
            assert!(read_turn(&DEFINITION, &game, text).unwrap_err().contains(flaw), "{text}");
        }
        for text in crate::base::files::fuzz::text_mutations("2 BBAACB", 500) {
            assert_ne!(read_turn(&DEFINITION, &game, &text), Ok(VecDeque::new()));
        }
    }
}
