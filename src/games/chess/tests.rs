use std::collections::BTreeSet;

use rand::RngExt;

use super::*;
use crate::base::files::fuzz::text_mutations;
use crate::base::seed::Seed;

const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

fn at(position: &str) -> Chess {
    let mut game = Chess::default();
    game.set_position(position).unwrap();
    game
}

fn after(mut game: Chess, moves: &str) -> Chess {
    for text in moves.split_whitespace() {
        assert_eq!(game.outcome(), None, "before {text}");
        game.play(game.parse_san(text).unwrap());
    }
    game
}

fn reason(game: &Chess) -> Option<&'static str> {
    game.outcome().map(|outcome| outcome.reason)
}

#[test]
fn conforms() {
    crate::games::conformance::check(&Chess::default());
}

#[test]
fn captures_and_pawn_moves_make_progress_and_castling_does_not() {
    let game = at(KIWIPETE);
    let makes_progress = |text| game.makes_progress(game.parse_san(text).unwrap());
    assert_eq!(["a3", "Bxa6", "O-O", "Nb1"].map(makes_progress), [true, true, false, false]);
}

#[test]
fn perft_matches_the_published_counts() {
    assert_eq!(Chess::default().perft(3), 8902);
    assert_eq!(at(KIWIPETE).perft(3), 97_862);
    assert_eq!(at("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8").perft(2), 1486);
}

#[test]
fn castling_is_written_as_a_king_move() {
    let game = at(KIWIPETE);
    for (written, plain) in [("O-O", "e1g1"), ("0-0-0+", "e1c1"), ("e1g1", "e1g1")] {
        assert_eq!(game.move_text(game.parse_san(written).unwrap()), plain);
    }
}

#[test]
fn every_ending_is_recognised() {
    let mated = after(Chess::default(), "f3 e5 g4 Qh4#");
    assert_eq!(mated.outcome(), Some(Outcome { winner: Some(Side::Second), reason: "checkmate" }));
    assert_eq!(reason(&at("7k/5Q2/6K1/8/8/8/8/8 b - -")), Some("stalemate"));
    // The first occurrence has an en-passant square that nobody can use.
    let repeated = after(Chess::default(), "e4 Nf6 Nf3 Ng8 Ng1 Nf6 Nf3 Ng8 Ng1");
    assert_eq!(reason(&repeated), Some("repetition"));
    let last_ply = at("7k/8/6K1/8/8/8/8/R7 w - - 99 90");
    assert_eq!(reason(&after(last_ply.clone(), "Rb1")), Some("fifty moves"));
    assert_eq!(reason(&after(last_ply, "Ra8")), Some("checkmate"));
    for (rank, dead) in [("8", true), ("N7", true), ("B1b5", true), ("Bb6", false), ("NN6", false)]
    {
        let game = at(&format!("7k/8/8/8/8/{rank}/8/4K3 w - -"));
        assert_eq!(reason(&game), dead.then_some("insufficient material"), "{rank}");
    }
}

#[test]
fn epd_keeps_only_en_passant_squares_that_can_be_used() {
    let idle = at("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3\r");
    assert!(idle.position_text().ends_with(" b KQkq - 0 1"));
    let live = at("4k3/8/8/8/3pP3/8/8/4K3 b - e3 bm dxe3; hmvc 0; fmvn 31; id \"a 1\";");
    assert!(live.position_text().ends_with(" b - e3 0 31"));
    assert!(live.parse_move("d4e3").is_ok());
}

#[test]
fn impossible_positions_are_refused_with_the_cause() {
    for (position, cause) in [
        ("k7/8/K7 w - -", "8 ranks"),
        ("kK6/8/8/8/8/8/8/8 w - -", "next to each other"),
        ("k7/8/8/8/8/8/8/3K3R w K -", "Chess960"),
        ("k7/8/8/8/8/8/8/K7 w - e6", "en-passant"),
        ("k7/8/8/8/8/8/8/K7 w - - -1 1", "counters"),
        ("k7/8/8/8/8/8/PPPPPPPP/KQQ5 w - -", "promotions"),
    ] {
        let message = Chess::default().set_position(position).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn san_is_read_forgivingly_but_never_guessed() {
    let game = at("1n2k3/P7/8/8/8/5N2/8/1N2K3 w - -");
    for (written, plain) in [("axb8=Q+", "a7b8q"), ("a8N", "a7a8n"), ("Nf3-d2!?", "f3d2")] {
        assert_eq!(game.move_text(game.parse_san(written).unwrap()), plain);
    }
    assert!(game.parse_san("Nd2").unwrap_err().to_string().contains("could be"));
    for wrong in ["a8", "b8=Q", "O-O", "", "e1e2x1", "象"] {
        assert!(game.parse_san(wrong).is_err(), "{wrong}");
    }
}

#[test]
fn every_move_of_random_games_survives_both_notations() {
    let mut rng = Seed(1).rng();
    for mut game in [Chess::default(), at(KIWIPETE), at("4k3/PP4PP/8/8/8/8/pp4pp/4K3 w - -")] {
        while game.outcome().is_none() {
            let moves = game.moves();
            for &mv in &moves {
                assert_eq!(game.parse_san(&game.san(mv)), Ok(mv));
                assert_eq!(game.parse_move(&game.move_text(mv)), Ok(mv));
            }
            game.play(moves[rng.random_range(0..moves.len())]);
        }
    }
}

#[test]
fn openings_are_varied_and_unfinished() {
    let mut keys = BTreeSet::new();
    for index in 0..200 {
        let mut game = Chess::default();
        let line = game.random_opening(&mut Seed(index).rng());
        assert_eq!(line.len(), 8);
        line.into_iter().for_each(|mv| game.play(mv));
        assert_eq!(game.outcome(), None);
        keys.insert(game.key());
    }
    assert_eq!(keys.len(), 200);
}

#[test]
fn mutated_text_never_panics() {
    let mut accepted = 0;
    for text in text_mutations(KIWIPETE, 3000) {
        let mut game = Chess::default();
        if game.set_position(&text).is_ok() {
            let copy = at(&game.position_text());
            assert_eq!((copy.key(), copy.perft(2)), (game.key(), game.perft(2)), "{text}");
            accepted += 1;
        }
    }
    assert!(accepted > 30, "{accepted}");
    let game = at(KIWIPETE);
    for text in ["Ne5xf7+", "e1g1", "O-O-O"].iter().flat_map(|text| text_mutations(text, 1000)) {
        assert!(game.parse_san(&text).ok().is_none_or(|mv| game.moves().contains(&mv)));
    }
}
