//! Which game a text holds, where its format does not say.

use crate::base::error::{Result, refuse};
use crate::games::Game;
use crate::games::records::pgn::{Draft, Drafts};
use crate::games::records::replay::Notation;
use crate::games::records::tag;
use crate::games::registry::{self, GAMES};

const SAMPLE_GAMES: usize = 12;
/// A tag for the first player outweighs a few moves that happen to be legal elsewhere.
const SIDE_TAG_WORTH: usize = 4;

/// The evidence that a draft is of this game, the weightiest first: tags that name it, positions of
/// its shape, and moves in its notation and by its rules.
fn evidence(draft: &Draft, game: &dyn Game, notation: &Notation) -> [usize; 3] {
    let tagged = |name| tag(&draft.tags, name);
    let mut names = ["Variant", "Game"].into_iter().filter_map(tagged);
    let is_named = names.any(|name| notation.is_named(name, game));
    let board = tagged("FEN").and_then(|fen| fen.split_whitespace().next());
    let is_move = notation.spelling.is_move.unwrap_or(|_| false);
    let spelt = draft.moves.iter().filter(|mv| is_move(&mv.text)).count();
    let played = notation.plies_played(draft, game);
    let has_side = notation.spelling.is_move.is_some()
        && tagged(notation.first_side).is_some()
        && (played > 0 || spelt == draft.moves.len());
    let side = usize::from(has_side) * if played > 0 { SIDE_TAG_WORTH } else { 1 };
    [is_named.into(), board.is_some_and(notation.is_board).into(), spelt + 2 * played + side]
}

/// The name of the game with the most evidence. Only `expected` can settle a tie.
pub fn likeliest_game(
    expected: Option<&dyn Game>,
    drafts: impl Fn(&dyn Game) -> Drafts,
) -> Result<String> {
    let (expected, mut ranked) = (expected.map(Game::name), Vec::new());
    for definition in GAMES {
        let own = expected.as_deref().filter(|name| definition.is_named(name));
        let name = own.unwrap_or(definition.names[0]);
        let game: Box<dyn Game> = registry::start(name)?;
        let sample = drafts(&*game).take(SAMPLE_GAMES).flatten();
        let each = sample.map(|draft| evidence(&draft, &*game, &definition.notation));
        let sum = each.reduce(|a, b| std::array::from_fn(|i| a[i] + b[i]));
        ranked.push(((sum, own.is_some(), !definition.is_variant), name));
    }
    let best = ranked.iter().map(|(rank, _)| *rank).max().unwrap_or_default();
    let names: Vec<_> =
        ranked.iter().filter(|(rank, _)| *rank == best).map(|game| game.1).collect();
    match (best.0, &names[..]) {
        (None, _) => refuse!("there is no game or position in it"),
        (_, &[name]) => Ok(name.into()),
        (Some([0, 0, 0]), _) => {
            refuse!("no game can be told from it; give --game, or --encoding if it is misread")
        }
        _ => refuse!("it could hold {}; say which with --game", names.join(" or ")),
    }
}
