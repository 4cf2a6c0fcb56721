//! Playing one game of a board: turns, clocks, and the quick finish of a game that looks decided.

use std::time::{Duration, Instant};

use super::adjudication::{Adjudication, Adjudicator};
use super::clock::GameClock;
use super::forecast::{Forecast, Forecaster, quick_limit};
use super::job::{MoveNote, SearchCost};
use crate::base::interrupt;
use crate::base::seed::Seed;
use crate::games::{History, Move, Outcome, Score, Side};
use crate::play::player::{Clocks, Fault, FaultKind, Limit, MoveRequest, Player};

/// The side that failed, and how.
pub type Failing = (Side, Fault);

/// One side of one game.
pub struct Seat<'a> {
    pub player: &'a mut dyn Player,
    pub limit: Limit,
    pub weights: Option<&'a [f64]>,
    pub cost: &'a mut SearchCost,
}

impl Seat<'_> {
    fn new_game(&mut self, side: Side, seed: Seed) -> Result<(), Failing> {
        self.player.new_game(self.weights, seed.index(side as u64)).map_err(|fault| (side, fault))
    }
}

/// A game so far. Wherever `seats` are passed to it, they are by side.
#[derive(Clone)]
pub struct GameInPlay {
    pub history: History,
    /// For each move after the opening, if moves are kept.
    pub lines: Vec<Vec<Move>>,
    pub notes: Vec<MoveNote>,
    keeps_moves: bool,
    adjudicator: Adjudicator,
    time_margin: Duration,
}

/// What a player is given for one move.
#[derive(Clone, Copy)]
struct Turn {
    limit: Limit,
    clocks: Option<Clocks>,
    wants_line: bool,
}

impl GameInPlay {
    pub fn new(opening: History, rules: Adjudication, keeps_moves: bool) -> Self {
        Self {
            history: opening,
            lines: Vec::new(),
            notes: Vec::new(),
            keeps_moves,
            adjudicator: Adjudicator::new(rules),
            time_margin: Duration::from_millis(rules.time_margin.into()),
        }
    }

    /// Plays to the end, or to the first fault.
    pub fn play_out(
        &mut self,
        seats: &mut [Seat; 2],
        seed: Seed,
        finishes_quickly: bool,
    ) -> Result<Outcome, Failing> {
        let limits = seats.each_ref().map(|seat| seat.limit);
        let quick_limits = quick_limit(limits[0]).zip(quick_limit(limits[1]));
        let quick_limits = quick_limits.filter(|_| finishes_quickly).map(<[Limit; 2]>::from);
        let mut clock = GameClock::new(limits, self.time_margin);
        let mut forecaster = Forecaster::default();
        for side in [Side::First, Side::Second] {
            seats[side.index()].new_game(side, seed)?;
        }
        loop {
            if let Some(outcome) = self.outcome() {
                return Ok(outcome);
            }
            if let Some(limits) = quick_limits
                && let Some(mut forecast) = forecaster.forecast(self.history.moves.len())
            {
                // Only the result that was forecast counts. Otherwise these moves are taken back,
                // so that no game is turned round by the blunders of a small limit.
                let before = self.clone();
                match self.finish_quickly(seats, limits, &mut forecast) {
                    Ok(Some(outcome)) if outcome.winner == forecast.winner => return Ok(outcome),
                    Ok(_) => forecaster.hear_of_failure(&forecast),
                    Err((side, fault)) if is_hang(&fault) => return Err((side, explained(fault))),
                    // An engine need not cope with a limit that its user never chose.
                    Err((side, _)) => {
                        forecaster.give_up();
                        seats[side.index()].new_game(side, seed)?;
                    }
                }
                *self = before;
            }
            let side = self.history.position.to_move();
            let (limit, clocks) = (limits[side.index()], clock.shown_to(side));
            let turn = Turn { limit, clocks, wants_line: self.keeps_moves };
            let score = self.play_move(seats, turn, |spent| clock.charge(side, spent))?;
            forecaster.hear(side, score);
        }
    }

    /// Plays to the end at these limits, unless the forecast is withdrawn first. The clocks stand
    /// still. No line is kept, so the learner passes over these moves.
    fn finish_quickly(
        &mut self,
        seats: &mut [Seat; 2],
        limits: [Limit; 2],
        forecast: &mut Forecast,
    ) -> Result<Option<Outcome>, Failing> {
        loop {
            let outcome = self.outcome();
            if outcome.is_some() || forecast.is_withdrawn() {
                return Ok(outcome);
            }
            let side = self.history.position.to_move();
            let limit = limits[side.index()];
            let turn = Turn { limit, clocks: limit.clocks(), wants_line: false };
            forecast.hear(side, self.play_move(seats, turn, |_| Ok(()))?);
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        self.history.position.outcome().or(self.adjudicator.ruling(self.history.moves.len()))
    }

    /// Asks for a move, and plays it if its time can be charged. Returns its score.
    fn play_move(
        &mut self,
        seats: &mut [Seat; 2],
        Turn { limit, clocks, wants_line }: Turn,
        charge: impl FnOnce(Duration) -> Result<(), Fault>,
    ) -> Result<Option<Score>, Failing> {
        let side = self.history.position.to_move();
        let seat = &mut seats[side.index()];
        let asked = MoveRequest::after(&self.history, limit, interrupt::flag());
        let began = Instant::now();
        let choice = seat.player.choose(&MoveRequest { clocks, wants_line, ..asked });
        let (spent, choice) = (began.elapsed(), choice.map_err(|fault| (side, fault))?);
        *seat.cost += SearchCost::of_move(choice.nodes, spent, seat.limit);
        charge(spent).map_err(|fault| (side, fault))?;
        if self.keeps_moves {
            self.lines.push(if wants_line { choice.line.to_vec() } else { Vec::new() });
            self.notes.push(MoveNote(choice.score, choice.depth, spent.as_millis() as u32));
        }
        self.adjudicator.hear(
            side,
            choice.score,
            self.history.position.makes_progress(choice.best),
        );
        self.history.play(choice.best);
        Ok(choice.score)
    }
}

/// A hang costs more time than a quick finish saves, so the user must hear of it.
fn is_hang(fault: &Fault) -> bool {
    matches!(fault.kind, FaultKind::Stall | FaultKind::LossOnTime)
}

fn explained(fault: Fault) -> Fault {
    let remedy = "if it cannot search so little, write `quick_finish = false` under [adjudication]";
    Fault { detail: format!("{}, in a quick finish; {remedy}", fault.detail), ..fault }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::play::player::GameType;

    #[test]
    fn the_learner_gets_no_line_from_a_quick_finish() {
        let game_type = GameType::named("xiangqi").unwrap();
        let spec = game_type.spec("alphabeta:nodes=3200,memory=1").unwrap();
        let mut sides = [0; 2].map(|_| (game_type.player(&spec, &[]).unwrap(), Default::default()));
        let mut seats = sides.each_mut().map(|(player, cost)| Seat {
            player: &mut **player,
            limit: spec.limit,
            weights: None,
            cost,
        });
        let start = game_type.position(Some("2bakab2/9/9/9/9/9/9/9/9/R1NK2N1R w")).unwrap();
        let mut game = GameInPlay::new(History::new(start), Adjudication::default(), true);
        assert_eq!(game.play_out(&mut seats, Seed(1), true).unwrap().winner, Some(Side::First));
        let at_full_limit = game.lines.iter().filter(|line| !line.is_empty()).count();
        assert!(at_full_limit == 4 && game.lines.len() > 8, "{:?}", game.lines);
        assert_eq!([game.lines.len(), game.notes.len()], [game.history.moves.len(); 2]);
    }
}
