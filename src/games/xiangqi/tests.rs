use super::*;
use crate::game::result_text;

fn rows(csv: &'static str) -> impl Iterator<Item = Vec<&'static str>> {
    csv.lines().skip(1).map(|line| line.split(',').collect())
}

pub(super) fn after(fen: &str, moves: &str) -> Xiangqi {
    let mut game = Xiangqi::from_fen(fen).unwrap();
    for text in moves.split_whitespace() {
        assert_eq!(game.outcome(), None, "{fen} ended before {text}");
        game.play(game.parse_move(text).unwrap());
    }
    game
}

#[test]
fn perft_matches_the_truth_file() {
    for row in rows(include_str!("../../../data/truth/xiangqi_perft.csv")) {
        let game = Xiangqi::from_fen(row[0]).unwrap();
        assert_eq!(game.position_text(), row[0]);
        for depth in 1..=4 {
            assert_eq!(game.perft(depth).to_string(), row[depth as usize], "{}", row[0]);
        }
    }
}

#[test]
fn start_perft_holds_to_depth_five() {
    let counts = [1, 2, 3, 4, 5].map(|depth| Xiangqi::default().perft(depth));
    assert_eq!(counts, [44, 1_920, 79_666, 3_290_240, 133_312_995]);
}

#[test]
fn endings_match_the_truth_file() {
    for row in rows(include_str!("../../../data/truth/xiangqi_endings.csv")) {
        let outcome = after(row[0], row[1]).outcome();
        assert_eq!(result_text(outcome), row[2], "{}", row[3]);
        if let Some(Outcome { winner: Some(_), reason }) = outcome {
            assert!(row[3].replace('_', " ").starts_with(reason), "{reason} for {}", row[3]);
        }
    }
}
