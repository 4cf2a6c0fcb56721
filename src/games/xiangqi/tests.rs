use std::collections::BTreeSet;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::opening::JUDGE;
use super::reference::Mailbox;
use super::*;
use crate::base::files::fuzz::text_mutations;
use crate::base::seed::Seed;
use crate::games::{Cursor, MAX_EVALUATION, Policy, RankedList, WIN, conformance, result_text};

fn rows(csv: &'static str) -> impl Iterator<Item = Vec<&'static str>> {
    csv.lines().skip(1).map(|line| line.split(',').collect())
}

fn after(fen: &str, moves: &str) -> Xiangqi {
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

/// Every position of some random games, from the start and from the truth file's open positions.
fn visit_random_games(games: usize, mut visit: impl FnMut(&Xiangqi)) {
    let open = rows(include_str!("../../../data/truth/xiangqi_perft.csv")).map(|row| row[0]);
    for (index, fen) in open.flat_map(|fen| [START_FEN, fen]).take(games).enumerate() {
        let (mut game, mut rng) = (after(fen, ""), Seed(index as u64).rng());
        for _ in 0..100 {
            visit(&game);
            if game.outcome().is_some() {
                break;
            }
            game.play(*game.moves().choose(&mut rng).unwrap());
        }
    }
}

/// Weights that all differ, so that no mistake hides behind a zero or a tie.
fn random_weights() -> Vec<f64> {
    let mut rng = Seed(7).rng();
    evaluation::parameters().iter().map(|it| rng.random_range(it.min..=it.max).round()).collect()
}

#[test]
fn conforms() {
    conformance::check(&Xiangqi::default());
    conformance::check_searchable(&Xiangqi::default());
}

#[test]
fn legal_moves_and_checks_match_the_mailbox() {
    visit_random_games(30, |game| {
        let (mailbox, mut moves) = (Mailbox::new(game), game.moves());
        moves.sort();
        assert_eq!(moves.as_slice(), mailbox.legal_moves(), "{}", game.position_text());
        assert_eq!(game.in_check(), mailbox.in_check(game.to_move()), "{}", game.position_text());
    });
}

#[test]
fn the_cursor_offers_just_what_it_lists_and_lists_every_legal_move() {
    let mut visited = 0;
    visit_random_games(12, |game| {
        let (cursor, mut lists) = (game.cursor(&JUDGE), RankedList::new());
        cursor.noisy_moves(&mut lists);
        assert!(lists.iter().all(|it| cursor.is_noisy(it.mv) && it.rank >= 0));
        cursor.quiet_moves(&mut lists);
        let listed: BTreeSet<Move> = lists.iter().map(|it| it.mv).collect();
        assert!(game.moves().iter().all(|mv| listed.contains(mv)), "{}", game.position_text());
        visited += 1;
        if visited % 16 == 0 {
            assert!((0..=u16::MAX).map(Move).filter(|&mv| cursor.offers(mv)).eq(listed));
        }
    });
}

#[test]
fn checks_are_foreseen_without_making_the_move() {
    visit_random_games(50, |game| {
        let (mut cursor, mut moves) = (game.cursor(&JUDGE), RankedList::new());
        cursor.quiet_moves(&mut moves);
        let mut listed = RankedList::new();
        cursor.quiet_checks(&mut listed);
        for mv in moves.iter().map(|ranked| ranked.mv) {
            let mut board = game.board.clone();
            board.make(mv);
            let checks = game.is_legal(mv) && board.in_check(board.turn);
            assert_eq!(cursor.gives_check(mv), checks, "{}", game.position_text());
            assert_eq!(listed.iter().any(|it| it.mv == mv), checks, "{}", game.position_text());
        }
    });
}

#[test]
fn the_plain_build_plays_as_the_processors_own() {
    visit_random_games(4, |game| {
        let scores = [Cpu::plain(), Cpu::detect()].map(|cpu| {
            let mut cursor = game.cursor(&JUDGE);
            cursor.cpu = cpu;
            let score = cursor.playout(Policy::Greedy, 12, &mut Seed(game.key()).rng());
            (score, game.board.clone().perft(2, cpu))
        });
        assert_eq!(scores[0], scores[1], "{}", game.position_text());
    });
}

#[test]
fn an_estimate_is_exact_inside_its_window_and_seldom_on_the_wrong_side() {
    let (mut positions, mut misjudged) = (0, 0);
    visit_random_games(50, |game| {
        let mut cursor = game.cursor(&JUDGE);
        let score = cursor.evaluate();
        assert_eq!(cursor.estimate(score - 1000, score + 1000), score);
        assert!(cursor.estimate(score + 1000, score + 1001) < score + 1000);
        positions += 1;
        misjudged += u32::from(cursor.estimate(score, score) != score);
    });
    assert!(misjudged * 20 < positions, "{misjudged} of {positions}");
}

#[test]
fn the_evaluation_is_the_dot_product_of_the_features() {
    let weights = random_weights();
    let (evaluator, mut used) = (Evaluator::new(&weights), BTreeSet::new());
    visit_random_games(50, |game| {
        let mut product = 0.0;
        game.features(&mut |index, value| {
            product += weights[index] * value;
            used.insert(index);
        });
        assert_eq!(game.cursor(&evaluator).evaluate(), product as i32, "{}", game.position_text());
    });
    for (index, parameter) in evaluation::parameters().iter().enumerate() {
        assert!(parameter.frozen || used.contains(&index), "{} never counts", parameter.name);
    }
}

#[test]
fn mirroring_or_swapping_colours_changes_neither_evaluation_nor_moves() {
    let evaluator = Evaluator::new(&random_weights());
    visit_random_games(50, |game| {
        let twins = [
            (game.mirrored(), mirror_move as fn(Move) -> Move),
            (game.colours_swapped(), swap_move_colours),
        ];
        for (twin, transform) in twins {
            let scores = [game, &twin].map(|game| game.cursor(&evaluator).evaluate());
            assert_eq!(scores[0], scores[1], "{}", game.position_text());
            let moves: BTreeSet<Move> = game.moves().into_iter().map(transform).collect();
            assert_eq!(moves, twin.moves().into_iter().collect());
        }
    });
}

fn feature(fen: &str, name: &str) -> f64 {
    let (parameters, mut sum) = (evaluation::parameters(), 0.0);
    after(fen, "").features(&mut |index, value| {
        if parameters[index].name.starts_with(name) {
            sum += value;
        }
    });
    sum
}

#[test]
fn features_mean_what_their_names_say() {
    let hollow = "rnbakabnr/9/1c5c1/p1p3p1p/9/4C4/P1P1P1P1P/1C7/9/RNBAKABNR w";
    assert_eq!(feature(hollow, "hollow_cannon"), 1.0);
    let pinned = "rnb1kabnr/4a4/1c5c1/p1p1p1p1p/9/4C4/P1P1P1P1P/1C7/9/RNBAKABNR b";
    assert_eq!(feature(pinned, "cannon_file_pin"), -1.0);
    assert_eq!(feature(pinned, "pst_cannon_mg_e4"), -1.0);
    let linked = "rnbakabnr/9/1c5c1/p1p1p1p1p/2PP5/9/P5P1P/1C5C1/9/RNBAKABNR w";
    assert_eq!((feature(linked, "linked_pawns"), feature(linked, "crossed_pawn")), (1.0, 2.0));
    let no_advisors = "rnb1k1bnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w";
    assert_eq!(feature(no_advisors, "rook_per_missing_advisor"), 4.0);
    // A lone rook beats three guards but not four.
    assert_eq!(feature("3aka3/9/4b4/9/9/9/9/9/9/R3K4 w", "tempo"), 1.0);
    assert!(feature("2baka3/9/4b4/9/9/9/9/9/9/R3K4 w", "tempo") < 0.5);
}

#[test]
fn absurd_weights_do_not_overflow() {
    for weight in [1e300, -1e300, f64::NAN] {
        let evaluator = Evaluator::new(&vec![weight; evaluation::parameters().len()]);
        visit_random_games(4, |game| {
            assert!(game.cursor(&evaluator).evaluate().abs() <= MAX_EVALUATION);
        });
    }
}

#[test]
fn the_cursor_ends_games_as_the_referee_does() {
    for row in rows(include_str!("../../../data/truth/xiangqi_endings.csv")) {
        let game = after(row[0], row[1]);
        let mut cursor = game.cursor(&JUDGE);
        let stuck = game.moves().is_empty().then_some(-WIN);
        let expected =
            game.outcome().map(|it| (i32::from(it.half_points(game.to_move())) - 1) * WIN);
        assert_eq!(cursor.finished(0).or(stuck), expected, "{}", row[3]);
    }
}

#[test]
fn a_search_judges_a_cycle_of_its_own_the_first_time_round() {
    let mut game = after("3k5/9/1c7/5R3/9/9/1c7/5K3/3r5/9 b", "");
    let mut cursor = XiangqiCursor::new(&game, &JUDGE);
    for (ply, text) in ["d1d2", "f2f1", "d2d1", "f1f2", "d1d2"].into_iter().enumerate() {
        assert_eq!(cursor.finished(ply), None);
        let mv = game.parse_move(text).unwrap();
        assert!(cursor.make(mv));
        game.play(mv);
    }
    // It beats any evaluation, but is no mate: the loser may yet leave the cycle.
    let forbidden_cycle = crate::games::MAX_EVALUATION + 1000;
    assert_eq!((cursor.finished(5), game.outcome()), (Some(forbidden_cycle - 5), None));
}

#[test]
fn only_ten_checks_a_side_count_towards_the_quiet_limit() {
    let mut game = after("4k4/9/R8/9/9/9/9/9/9/5K3 w", "");
    let mut clocks = Vec::new();
    for text in ["a7a9", "e9e8"].into_iter().chain(["a9a8", "e8e9", "a8a9", "e9e8"].repeat(6)) {
        game.play(game.parse_move(text).unwrap());
        clocks.push(game.now().clock);
    }
    assert_eq!(clocks[18..], [19, 20, 20, 20, 20, 20, 20, 20]);
}

#[test]
fn exchanges_see_protection_screens_and_batteries() {
    for (fen, text, loses) in [
        (START_FEN, "b2b9", false),
        ("4k4/9/2n6/4p4/9/9/9/9/4R4/3K5 w", "e1e6", true),
        ("4k4/3n5/9/4p4/9/9/9/9/4R4/3K5 w", "e1e6", true),
        ("4k4/3n5/3P5/4p4/9/9/9/9/4R4/3K5 w", "e1e6", false),
        ("3ck4/9/3a5/3n5/9/9/9/9/3R5/5K3 w", "d1d6", true),
        ("3rk4/9/9/3n5/9/9/9/3R5/3R5/5K3 w", "d2d6", false),
        ("3rk4/9/9/3n5/9/9/9/3R5/3C5/5K3 w", "d2d6", true),
        ("3ak4/9/9/9/9/9/9/9/3R5/5K3 w", "d1d9", true),
        ("3ak4/9/9/9/9/9/9/3R5/3R5/5K3 w", "d2d9", false),
    ] {
        let game = after(fen, "");
        assert_eq!(
            game.board.loses_exchange(game.parse_move(text).unwrap(), Cpu::plain()),
            loses,
            "{fen}"
        );
    }
}

#[test]
fn dispersion_is_groups_over_pieces() {
    let dispersion = |fen| after(fen, "").cursor(&JUDGE).dispersion();
    assert_eq!(dispersion(START_FEN), 16.0 / 32.0);
    assert_eq!(dispersion("3k5/9/9/9/9/9/9/9/3RA4/3AK4 b"), 2.0 / 5.0);
}

#[test]
fn openings_are_distinct_and_even() {
    let mut keys = BTreeSet::new();
    for index in 0..500 {
        let mut game = Xiangqi::default();
        for mv in game.random_opening(&mut Seed(index).rng()) {
            assert!(game.is_legal(mv));
            game.play(mv);
        }
        assert!(game.cursor(&JUDGE).evaluate().abs() < 100, "{}", game.position_text());
        assert!(keys.insert(game.key()) && game.outcome().is_none());
    }
}

#[test]
fn openings_from_any_position_leave_the_game_unfinished() {
    for row in rows(include_str!("../../../data/truth/xiangqi_perft.csv")) {
        let mut game = after(row[0], "");
        let before = game.outcome();
        for mv in game.random_opening(&mut Seed(1).rng()) {
            game.play(mv);
        }
        assert_eq!(game.outcome(), before, "{}", row[0]);
    }
}

#[test]
fn fen_dialects_are_read() {
    let board = START_FEN.split(' ').next().unwrap();
    let wxf = board.replace('n', "h").replace('N', "H").replace('b', "e").replace('B', "E");
    for tail in ["", " r", " w - -", " w 0 1", "\tR - - 0 0\r\n"] {
        for board in [board, &wxf] {
            assert_eq!(after(&format!(" {board}{tail}"), "").position_text(), START_FEN);
        }
    }
    let game = after("startpos", "H2-E2 h9g7");
    assert!(game.position_text().ends_with("/1C2C4/9/RNBAKABNR w - - 2 2"));
}

#[test]
fn impossible_positions_are_refused_with_the_reason() {
    for (fen, reason) in [
        ("", "10 ranks"),
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "10 ranks"),
        ("3k5/9/9/9/9/9/9/9/8/4K4 w", "rank 1 (`8`) has 8 points"),
        ("3k5/9/9/9/9/9/9/9/9R/4K4 w", "has 10 points"),
        ("3k5/9/9/9/9/9/9/9/Q8/4K4 w", "`Q` on rank 1 is no piece"),
        ("9/9/9/9/9/9/9/9/9/4K4 w", "black has no king"),
        ("3k5/9/9/9/9/9/9/9/RRR6/4K4 w", "red has 3 rooks"),
        ("3k5/9/9/9/9/9/9/9/9/K8 w", "red king cannot stand on a0"),
        ("3k5/9/9/9/9/9/9/9/3A5/4K4 w", "advisor cannot stand on d1"),
        ("3k5/9/9/B8/9/9/9/9/9/4K4 w", "elephant cannot stand on a6"),
        ("3k5/9/9/1p7/9/9/9/9/9/4K4 w", "black pawn cannot stand on b6"),
        ("3k5/9/9/9/9/P8/P8/9/9/4K4 w", "cannot share file a"),
        ("4k4/9/9/9/9/9/9/9/9/4K4 w", "face each other"),
        ("3k5/9/9/9/9/9/9/9/3R5/4K4 w", "black is in check"),
        ("3k5/9/9/9/9/9/9/9/9/4K4 x", "side to move"),
        ("3k5/9/9/9/9/9/9/9/9/4K4 w - - -1 1", "since a capture"),
        ("3k5/9/9/9/9/9/9/9/9/4K4 w - - 0 1 moves", "`moves` follows"),
    ] {
        let message = Xiangqi::from_fen(fen).unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn mutated_text_never_panics() {
    for text in text_mutations(START_FEN, 3000) {
        if let Ok(game) = Xiangqi::from_fen(&text) {
            assert_eq!(after(&game.position_text(), "").key(), game.key());
            assert!(game.perft(2) < 10_000 && game.cursor(&JUDGE).evaluate() < WIN);
        }
    }
    let start = Xiangqi::default();
    for text in text_mutations("h2e2", 1000) {
        assert!(start.parse_move(&text).ok().is_none_or(|mv| start.moves().contains(&mv)));
    }
}
