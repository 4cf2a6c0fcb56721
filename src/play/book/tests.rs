use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use super::*;
use crate::base::files::fuzz::mutations;
use crate::base::seed::Seed;
use crate::games::History;
use crate::games::dots::{Grid, SmallDots};
use crate::games::record_files;
use crate::games::records::Record;
use crate::games::xiangqi::{Xiangqi, mirror_move, swap_move_colours};
use crate::play::player::{GameType, Limit, MoveRequest, PlayerSpec};

fn played(start: &dyn Game, line: &str, result: &'static str) -> Record {
    let mut record = Record { result, ..History::new(dyn_clone::clone_box(start)).into() };
    for text in line.split_whitespace() {
        record.moves.push(record.end().parse_move(text).unwrap());
    }
    record
}

fn book_of(records: &[Record], plies: usize) -> Book {
    let mut builder = Builder::new(records[0].start.name(), plies);
    records.iter().for_each(|record| builder.add(record).unwrap());
    Book::from_bytes(&builder.finish(1).to_bytes()).unwrap()
}

fn small_book() -> Book {
    let games = [
        ("h2e2 h9g7", "1-0"),
        ("h2e2 h9g7", "1-0"),
        ("b2e2 b9c7 b0c2", "1/2-1/2"),
        ("h2e2 h7e7", "0-1"),
        ("e3e4 h7e7", "0-1"),
    ];
    book_of(&games.map(|(line, result)| played(&Xiangqi::default(), line, result)), 2)
}

fn answer(book: &Book, position: &dyn Game) -> Vec<(String, u64)> {
    book.probe(position)
        .iter()
        .map(|known| (position.move_text(known.mv), known.results.games()))
        .collect()
}

fn random_games(game: &str, count: u64) -> Vec<Record> {
    let game_type = GameType::named(game).unwrap();
    let player = game_type.spec("random").unwrap();
    let mut games = Vec::new();
    let self_play = SelfPlay { game_type: &game_type, player: &player, seed: Seed(1) };
    let keep = |record| {
        games.push(record);
        Ok(())
    };
    self_play.play(count, keep).unwrap();
    games
}

#[test]
fn mirrored_games_pool_and_duplicates_do_not_count() {
    let (book, start) = (small_book(), Xiangqi::default());
    assert_eq!(answer(&book, &start), [("h2e2".into(), 3), ("b2e2".into(), 3), ("e3e4".into(), 1)]);
    let position = played(&start, "b2e2", "*").end();
    assert_eq!(answer(&book, &*position), [("b9c7".into(), 2), ("b7e7".into(), 1)]);
    assert_eq!(book.probe(&*position)[0].results, Results { wins: 0, draws: 1, losses: 1 });
    assert_eq!(answer(&book, &*played(&start, "b2e2 b9c7", "*").end()), []);
}

/// Each position knows the move played, and its three images answer with the images of its moves.
fn assert_answers_in_every_form(games: &[Record], plies: usize) {
    let book = book_of(games, plies);
    let known = |position: &Xiangqi, map: fn(Move) -> Move| -> BTreeMap<_, _> {
        book.probe(position)
            .iter()
            .map(|known| (map(known.mv), (known.results, known.weight)))
            .collect()
    };
    for game in games {
        let mut position = game.start.downcast::<Xiangqi>().unwrap().clone();
        for &mv in game.moves.iter().take(plies) {
            let own = known(&position, |mv| mv);
            assert!(own.contains_key(&mv));
            assert_eq!(known(&position.mirrored(), mirror_move), own);
            assert_eq!(known(&position.colours_swapped(), swap_move_colours), own);
            let both = position.mirrored().colours_swapped();
            assert_eq!(known(&both, |mv| mirror_move(swap_move_colours(mv))), own);
            position.play(mv);
        }
    }
}

#[test]
fn random_xiangqi_games_are_found_in_every_form() {
    assert_answers_in_every_form(&random_games("xiangqi", 30), 20);
}

#[test]
#[ignore = "needs the real records in EVOPLY_RECORDS"]
fn master_games_are_found_in_every_form() {
    let folder = std::env::var("EVOPLY_RECORDS").expect("EVOPLY_RECORDS is set");
    let games = record_files::Source::open(&Path::new(&folder).join("xiangqi_masters.pgn"), None)
        .unwrap()
        .read(&Xiangqi::default())
        .map(|all| all.map(|one| one.map(|one| one.record)));
    assert_answers_in_every_form(&games.unwrap().map(Result::unwrap).collect::<Vec<_>>(), 30);
}

#[test]
fn dots_games_are_found_turned_and_mirrored() {
    for (name, rows, cols) in [("dots:3x3", 3, 3), ("dots:2x3", 2, 3)] {
        let (games, grid) = (random_games(name, 10), Grid { rows, cols });
        let book = book_of(&games, 12);
        for (game, symmetry) in
            games.iter().flat_map(|g| (0..grid.symmetries()).map(move |s| (g, s)))
        {
            let mut position = SmallDots::new(rows, cols).unwrap();
            for mv in game.moves.iter().take(12).map(|&mv| grid.transform(symmetry, mv)) {
                assert!(book.probe(&position).iter().any(|known| known.mv == mv));
                position.play(mv);
            }
        }
    }
}

#[test]
fn a_player_picks_by_points_and_thinks_when_out_of_book() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.book");
    std::fs::write(&path, small_book().to_bytes()).unwrap();
    let game_type = GameType::named("xiangqi").unwrap();
    let spec = PlayerSpec { book: Some(path), ..game_type.spec("alphabeta:depth=1").unwrap() };
    let mut player = super::player(&game_type, &spec, &[]).unwrap();
    let mut reply = |line: &str, seed| {
        let record = played(&*game_type.start(), line, "*");
        let (position, stop) = (record.end(), AtomicBool::new(false));
        let at_end = MoveRequest::at(&*position, Limit::Depth(1), &stop);
        let asked = MoveRequest { start: &*record.start, moves: &record.moves, ..at_end };
        player.new_game(None, Seed(seed)).unwrap();
        let choice = player.choose(&asked).unwrap();
        (choice.nodes == 0).then(|| asked.position.move_text(choice.best))
    };
    // h7e7 scored a win and h9g7 a draw; e3e4 only lost.
    let count = (0..600).filter(|&seed| reply("h2e2", seed).unwrap() == "h7e7").count();
    assert!((350..450).contains(&count), "{count}");
    assert!((0..50).all(|seed| reply("", seed).unwrap().ends_with("2e2")));
    assert_eq!(reply("h2e2", 7), reply("h2e2", 7));
    assert_eq!(reply("a0a1", 0), None);
    assert_eq!(reply("a0a1 a9a8 a1a0 a8a9", 0), None);

    let refusal = super::player(&GameType::named("dots").unwrap(), &spec, &[]).err().unwrap();
    assert!(refusal.to_string().contains("is for xiangqi, not dots:5x5"));
}

#[test]
fn a_book_of_format_1_still_opens() {
    let book = Book::from_bytes(include_bytes!("../../../tests/fixtures/format1.book")).unwrap();
    assert_eq!(book, small_book());
}

#[test]
fn the_builtin_book_answers_the_central_cannon() {
    let book = Book::read(Path::new("builtin")).unwrap();
    let replies = answer(&book, &*played(&Xiangqi::default(), "h2e2", "*").end());
    assert_eq!(replies[..2], [("b9c7".into(), 175), ("b7e7".into(), 124)]);
}

#[test]
fn damaged_and_newer_books_are_refused() {
    let bytes = small_book().to_bytes();
    for damaged in mutations(&bytes, 1000).filter(|damaged| *damaged != bytes) {
        assert!(Book::from_bytes(&damaged).is_err());
    }
    // Behind the checksum, too, nothing may panic.
    for body in mutations(&bytes[13..bytes.len() - 8], 1000) {
        if let Some(book) = Book::from_body(&body) {
            book.probe(&Xiangqi::default());
        }
    }
    let mut newer = bytes;
    newer[12] = 3;
    assert!(Book::from_bytes(&newer).unwrap_err().to_string().contains("newer"));
}
