//! Checks that every game must pass, on seeded random games.

use rand::seq::IndexedRandom;

use super::{Cursor, Game, MAX_EVALUATION, Policy, RankedList, Searchable};
use crate::base::seed::Seed;
use crate::weights::network::{Network, SharedNetwork};
use crate::weights::starts;

const GAMES: u64 = 4;

fn visit_random_games<G: Game + Clone>(start: &G, mut visit: impl FnMut(&G)) {
    for index in 0..GAMES {
        let mut rng = Seed(index).rng();
        let mut game = start.clone();
        while game.outcome().is_none() {
            visit(&game);
            game.play(*game.moves().choose(&mut rng).expect("an unfinished game has a move"));
        }
    }
}

/// The rules: notation round-trips, and openings are legal and repeatable.
pub fn check<G: Game + Clone>(start: &G) {
    visit_random_games(start, |game| {
        let mut reread = start.clone();
        reread.set_position(&game.position_text()).unwrap();
        assert_eq!(reread.position_text(), game.position_text());
        assert_eq!(reread.key(), game.key(), "{}", game.position_text());
        assert_eq!(reread.moves(), game.moves(), "{}", game.position_text());
        assert_eq!(game.perft(1), game.moves().len() as u64);
        for mv in game.moves().into_iter().step_by(5) {
            assert_eq!(game.parse_move(&game.move_text(mv)), Ok(mv));
        }
    });
    for index in 0..GAMES {
        let opening = start.random_opening(&mut Seed(index).rng());
        assert_eq!(opening, start.random_opening(&mut Seed(index).rng()));
        let mut game = start.clone();
        for mv in opening {
            assert!(game.moves().contains(&mv));
            game.play(mv);
        }
        assert_eq!(game.outcome(), None);
    }
    assert!(start.clone().set_position("not a position").is_err());
    assert!(start.parse_move("not a move").is_err());
}

/// The search's view: it makes only legal moves, takes them back, and agrees with a fresh cursor.
pub fn check_searchable<G: Searchable>(start: &G) {
    let parameters = start.parameters();
    for parameter in &parameters {
        assert!((parameter.min..=parameter.max).contains(&parameter.start), "{parameter:?}");
        assert_eq!(parameters.iter().filter(|other| other.name == parameter.name).count(), 1);
    }
    let mut evaluator = start.evaluator(&starts(&parameters));
    check_cursors(start, &evaluator);
    let Some(shape) = start.network_shape() else { return };
    let network = Network::random(&start.name(), &shape, 60, &mut Seed(1).rng()).into();
    G::add_network(&mut evaluator, SharedNetwork::new(&network, 1.0));
    check_cursors(start, &evaluator);
    let (linear, mut scores) = (start.evaluator(&starts(&parameters)), Vec::new());
    visit_random_games(start, |game| {
        let (inputs, place) = (game.network_inputs(), game.position_text());
        let expected = network.evaluate_slowly(&shape, &inputs);
        assert_eq!(network.evaluate(&shape, &inputs), expected, "{place}");
        let [with, without] = [&evaluator, &linear].map(|it| game.cursor(it).evaluate());
        // A position whose value is certain gets no network's score.
        assert!([expected, 0].contains(&(with - without)), "{place}");
        scores.push(with - without);
    });
    assert!(4 * scores.iter().filter(|&&score| score != 0).count() > scores.len());
}

fn check_cursors<G: Searchable>(start: &G, evaluator: &G::Evaluator) {
    visit_random_games(start, |game| {
        let mut cursor = game.cursor(evaluator);
        let before = (cursor.key(), cursor.evaluate(), cursor.to_move());
        assert!(before.1.abs() <= MAX_EVALUATION || cursor.finished(0).is_some());
        let mut offered = RankedList::new();
        cursor.noisy_moves(&mut offered);
        cursor.quiet_moves(&mut offered);
        let legal = game.moves();
        let mut made = 0;
        for mv in offered.iter().map(|ranked| ranked.mv) {
            assert!(cursor.offers(mv));
            assert_eq!(cursor.allows(mv), legal.contains(&mv), "{}", game.position_text());
            assert_eq!(cursor.make(mv), legal.contains(&mv), "{}", game.position_text());
            if legal.contains(&mv) {
                made += 1;
                let mut next = game.clone();
                next.play(mv);
                assert_eq!(cursor.to_move(), next.to_move());
                if next.outcome().is_none() {
                    assert_eq!(cursor.evaluate(), next.cursor(evaluator).evaluate());
                }
                cursor.unmake(mv);
            }
        }
        assert!(made > 0, "{}", game.position_text());
        cursor.playout(Policy::Greedy, 8, &mut Seed(made).rng());
        assert_eq!((cursor.key(), cursor.evaluate(), cursor.to_move()), before);
    });
}
