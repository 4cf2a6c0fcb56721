//! Chess from any of 960 starting positions. Its rules and records are those of `chess`.

use rand::RngExt;

use super::Game;
use super::chess::{Chess, USUAL};
use super::definition::Definition;
use super::records::replay::Notation;

pub static DEFINITION: Definition = Definition {
    names: &["chess960"],
    is_variant: true,
    engine_options: &[("UCI_Chess960", "true")],
    random_start: Some(|rng| Chess::numbered_960(rng.random_range(0..960)).position_text()),
    notation: Notation {
        variants: &["fischerandom", "fischerrandom", "frc", "960"],
        ..USUAL.notation
    },
    ..USUAL
};

/// The position that ordinary chess starts from, under the rules of Chess960.
pub fn classical() -> Chess {
    Chess::numbered_960(518)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(position: &str) -> Chess {
        let mut game = Chess::numbered_960(0);
        game.set_position(position).unwrap();
        game
    }

    #[test]
    fn conforms() {
        for number in [0, 518, 959] {
            crate::games::conformance::check(&Chess::numbered_960(number));
        }
    }

    #[test]
    fn both_ways_of_writing_castling_rights_are_read() {
        let men = "bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w";
        let (shredder, usual) = (at(&format!("{men} HFhf - 2 9")), format!("{men} KQkq - 2 9"));
        assert_eq!((shredder.position_text(), shredder.key()), (usual.clone(), at(&usual).key()));
        // From the Chess Programming Wiki's list of Chess960 perft results.
        assert_eq!(shredder.perft(4), 326_672);
        // `K` would mean the outer rook.
        let inner = "4k3/8/8/8/8/8/8/4KR1R w F - 0 1";
        assert_eq!(at(inner).position_text(), inner);
    }

    #[test]
    fn castling_is_the_king_taking_its_rook() {
        let game = at("4k3/8/8/8/8/8/8/1R3KR1 w KQ - 0 1");
        for (san, plain) in [("O-O", "f1g1"), ("O-O-O", "f1b1")] {
            let mv = game.parse_san(san).unwrap();
            assert_eq!((game.move_text(mv), game.san(mv)), (plain.into(), san.into()));
            assert_eq!(game.parse_move(plain), Ok(mv));
        }
    }
}
