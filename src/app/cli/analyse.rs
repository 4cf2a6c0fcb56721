//! `evoply analyse`.

use std::fmt;
use std::sync::atomic::AtomicBool;

use serde::Serialize;

use super::output::Output;
use crate::base::error::{Result, refuse};
use crate::base::files::excerpt;
use crate::base::seed::Seed;
use crate::games::{Game, History, Score, Side, result_text};
use crate::play::book;
use crate::play::player::{GameType, MoveRequest, PlayerKind, PlayerSpec, Term};
use crate::search::{Request, plies_to_mate};
use crate::tuning::config::parse_player;
use crate::weights::starts;

/// Show the state of play, the evaluation term by term, and a player's choice
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    evoply analyse --game xiangqi --moves \"h2e2 h9g7\" --player alphabeta:depth=10")]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Ask this player for its move, as in alphabeta:depth=6, uct:ms=500 or solver
    #[arg(long, value_name = "SPEC")]
    player: Option<String>,
    /// Decides between equal moves
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Also give the state of play at the start and after each move
    #[arg(long)]
    trace: bool,
}

#[derive(clap::Args)]
pub struct PositionArgs {
    /// dots, dots:RxC, xiangqi or chess
    #[arg(long)]
    game: String,
    /// A FEN, or for Dots and Boxes "EDGES [FIRST:SECOND [r|b]]" [default: the start]
    #[arg(long)]
    position: Option<String>,
    /// Moves to play from there, separated by spaces
    #[arg(long, default_value = "", hide_default_value = true)]
    moves: String,
}

impl PositionArgs {
    /// Plays the moves, showing each position on the way to `visit`.
    pub fn replay(&self, mut visit: impl FnMut(&dyn Game)) -> Result<(GameType, History)> {
        let game_type = GameType::named(&self.game)?;
        let start = game_type.position(self.position.as_deref()).map_err(|e| e.at("--position"))?;
        let mut game = History::new(start);
        visit(&*game.position);
        let words = self.moves.split(|c: char| c.is_whitespace() || c == ',');
        for text in words.filter(|word| !word.is_empty()) {
            let History { moves, position, .. } = &game;
            let place = format!("--moves, move {}", moves.len() + 1);
            // A record may play on where a draw could have been claimed.
            if let Some(outcome) = position.outcome().filter(|_| position.moves().is_empty()) {
                refuse!("{place}: `{}` comes after the end ({})", excerpt(text), outcome.reason);
            }
            let mv = position.parse_move(text).map_err(|error| error.at(place))?;
            game.play(mv);
            visit(&*game.position);
        }
        Ok((game_type, game))
    }
}

#[derive(Serialize)]
struct State {
    position: String,
    to_move: &'static str,
    legal: Vec<String>,
    result: &'static str,
    reason: Option<&'static str>,
}

impl State {
    fn of(game: &dyn Game) -> Self {
        Self {
            position: game.position_text(),
            to_move: if game.to_move() == Side::First { "first" } else { "second" },
            legal: game.moves().into_iter().map(|mv| game.move_text(mv)).collect(),
            result: result_text(game.outcome()),
            reason: game.outcome().map(|outcome| outcome.reason),
        }
    }
}

/// A player's answer; empty without a player, or when the game is over.
#[derive(Default, Serialize)]
struct Opinion {
    best: Option<String>,
    score: Option<Score>,
    nodes: u64,
    depth: u32,
    line: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    playouts: Option<u64>,
    /// The mover's final margin.
    #[serde(skip_serializing_if = "Option::is_none")]
    margin: Option<Score>,
    /// In plies; negative when the mover loses.
    #[serde(skip_serializing_if = "Option::is_none")]
    mate: Option<Score>,
}

#[derive(Serialize)]
struct Analysis {
    #[serde(flatten)]
    state: State,
    #[serde(flatten)]
    opinion: Opinion,
    evaluation: Option<Score>,
    terms: Vec<Term>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    trace: Vec<State>,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let mut trace = Vec::new();
    let visit = |game: &dyn Game| trace.extend(args.trace.then(|| State::of(game)));
    let (game_type, replay) = args.position.replay(visit)?;
    let spec = args.player.map(|text| parse_player(&text, &game_type, "".as_ref())).transpose()?;
    let game = &*replay.position;
    let is_over = game.outcome().is_some();

    let opinion = match &spec {
        Some(spec) if !is_over => ask(&game_type, spec, &replay, Seed(args.seed))?,
        Some(spec) if spec.kind == PlayerKind::Solver => {
            Opinion { score: Some(0), ..Opinion::default() }
        }
        _ => Opinion::default(),
    };
    let (game_type, weights) = match &spec {
        Some(spec) => game_type.as_seen_by(spec)?,
        None => (game_type.clone(), starts(game_type.parameters())),
    };
    let is_evaluated = game_type.is_searchable() && !is_over;
    let analysis = Analysis {
        state: State::of(game),
        opinion,
        evaluation: is_evaluated.then(|| game_type.evaluate(game, &weights).0),
        terms: if is_evaluated { game_type.terms(game, &weights) } else { Vec::new() },
        trace,
    };
    output.result(&analysis, &analysis)
}

fn ask(game_type: &GameType, spec: &PlayerSpec, replay: &History, seed: Seed) -> Result<Opinion> {
    let position = &replay.position;
    let mut player = book::player(game_type, spec, &[])?;
    player.new_game(None, seed)?;
    let clocks = spec.limit.clocks();
    let stop = &AtomicBool::new(false);
    let asked = MoveRequest { clocks, ..MoveRequest::after(replay, spec.limit, stop) };
    let budget = spec.budget(&asked, game_type.moves_left(asked.position));
    let mut request = Request { thorough: true, ..Request::new(budget, stop) };
    let report = player.analyse(&asked, &mut request)?;
    Ok(Opinion {
        best: Some(position.move_text(report.best)),
        score: report.score,
        nodes: report.nodes,
        depth: report.depth,
        line: report.line_text(&**position),
        playouts: Some(report.playouts).filter(|&playouts| playouts > 0),
        margin: report.margin(),
        mate: report.score.and_then(plies_to_mate),
    })
}

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (ply, state) in self.trace.iter().enumerate() {
            let (result, legal) = (state.result, state.legal.len());
            writeln!(f, "{ply:>4}  {}  {result}  ({legal} legal)", state.position)?;
        }
        let State { position, to_move, legal, result, reason } = &self.state;
        writeln!(f, "position    {position}")?;
        match reason {
            Some(reason) => writeln!(f, "result      {result} ({reason})")?,
            None => {
                writeln!(f, "result      * (the {to_move} player is to move)")?;
                writeln!(f, "legal       {}", legal.join(" "))?;
            }
        }
        write!(f, "{}", self.opinion)?;
        if let Some(evaluation) = self.evaluation {
            writeln!(f, "evaluation  {evaluation:+} for the side to move")?;
        }
        let width = self.terms.iter().map(|term| term.name.len()).max().unwrap_or(0);
        for Term { name, value, weight, score, .. } in &self.terms {
            writeln!(f, "  {name:<width$} {value:>8.2} x {weight:>6} = {score:>+8.1}")?;
        }
        Ok(())
    }
}

impl fmt::Display for Opinion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(best) = &self.best else { return Ok(()) };
        writeln!(f, "best        {best}")?;
        match (self.margin, self.mate, self.score) {
            (Some(margin), ..) => writeln!(f, "score       a final margin of {margin:+}")?,
            (_, Some(plies @ 1..), _) => writeln!(f, "score       wins in {plies} plies")?,
            (_, Some(plies), _) => writeln!(f, "score       loses in {} plies", -plies)?,
            (.., Some(score)) => writeln!(f, "score       {score:+}")?,
            _ => {}
        }
        if self.line.len() > 1 {
            writeln!(f, "line        {}", self.line.join(" "))?;
        }
        let playouts = self.playouts.map_or(String::new(), |count| format!(", {count} playouts"));
        writeln!(f, "search      depth {}, {} nodes{playouts}", self.depth, self.nodes)
    }
}
