//! The rules, against the reference data in `tests/data` and against sowing one seed at a time.

use kalah::game::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::Deserialize;

#[derive(Deserialize)]
struct Vector {
    rules: Rules,
    #[serde(flatten)]
    before: Position,
    r#move: Pit,
    after: Position,
    next: Option<String>,
    captured: u16,
    over: bool,
}

#[test]
fn every_rule_vector_matches() {
    let kalah = include_str!("data/rule_vectors_kalah.jsonl");
    let bantumi = include_str!("data/rule_vectors_bantumi.jsonl");
    let lines: Vec<&str> = kalah.lines().chain(bantumi.lines()).collect();
    assert_eq!(lines.len(), 4000);
    for line in lines {
        let vector: Vector = serde_json::from_str(line).unwrap();
        let sowing = vector.before.sow(vector.r#move, vector.rules).unwrap();
        let next = match vector.next.as_deref() {
            Some("me") => Next::Again,
            Some(_) => Next::Opponent,
            None => Next::Over,
        };
        let expected = (vector.after, next, vector.captured, vector.over);
        let found = (sowing.position, sowing.next, sowing.captured, sowing.position.is_over());
        assert_eq!(found, expected, "{line}");
    }
}

/// Counts nodes, captures, free turns and finished games at each depth.
fn perft(position: &Position, rules: Rules, counts: &mut [[u64; 4]]) {
    let Some((here, deeper)) = counts.split_first_mut() else { return };
    for sowing in position.sowings(rules) {
        let events =
            [true, sowing.captured > 0, sowing.next == Next::Again, sowing.next == Next::Over];
        here.iter_mut().zip(events).for_each(|(count, event)| *count += u64::from(event));
        match sowing.next {
            _ if deeper.is_empty() => {}
            Next::Again => perft(&sowing.position, rules, deeper),
            Next::Opponent => perft(&sowing.position.flipped(), rules, deeper),
            Next::Over => {}
        }
    }
}

fn check_perft(wanted: Rules) {
    type Row = (Rules, u8, u8, usize, [u64; 4]);
    let mut reader = csv::Reader::from_reader(include_bytes!("data/perft.csv").as_slice());
    let rows = reader.records().map(|row| row.unwrap().deserialize::<Row>(None).unwrap());
    let rows: Vec<Row> = rows.filter(|row| row.0 == wanted).collect();
    assert_eq!(rows.len(), 44);
    for rows in rows.chunk_by(|a, b| (a.1, a.2) == (b.1, b.2)) {
        let &(rules, pits, seeds, deepest, _) = rows.last().unwrap();
        let mut counts = vec![[0; 4]; deepest];
        perft(&Position::start(Board::new(pits, seeds).unwrap()), rules, &mut counts);
        for row in rows {
            assert_eq!(counts[row.3 - 1], row.4, "{row:?}");
        }
    }
}

#[test]
fn every_kalah_perft_count_matches() {
    check_perft(Rules::Kalah);
}

#[test]
fn every_bantumi_perft_count_matches() {
    check_perft(Rules::Bantumi);
}

fn game(setup: Setup, moves: &str) -> Result<Game, IllegalMove> {
    Game::after(setup, &moves.parse::<Moves>().unwrap())
}

#[test]
fn the_pie_is_offered_once_after_the_whole_first_turn() {
    let pie = Setup::default().with_pie(true);
    for refused in ["swap", "4 swap", "4 1 swap swap", "1 4 swap", "1 1 swap"] {
        assert_eq!(game(pie, refused), Err(IllegalMove::NoSwap), "{refused}");
    }
    assert_eq!(game(Setup::default(), "4 1 swap"), Err(IllegalMove::NoSwap));

    let (offered, taken) = (game(pie, "4 1").unwrap(), game(pie, "4 1 swap").unwrap());
    assert_eq!(taken.mover(), Some(Seat::First));
    assert_eq!(taken.position(Seat::First), offered.position(Seat::Second));
    assert_eq!(taken.stores(), BySeat { first: 0, second: 2 });
}

#[test]
fn under_manchester_rules_only_the_first_move_earns_no_free_turn() {
    let setup = Setup::new(Rules::Manchester, "7x7".parse().unwrap());
    assert_eq!(game(setup, "7").unwrap().mover(), Some(Seat::Second));
    assert_eq!(game(setup, "7 7").unwrap().mover(), Some(Seat::Second));
}

#[test]
fn impossible_boards_positions_and_moves_are_refused() {
    for board in ["0x4", "6x0", "13x4", "6x13", "6", "6x4x2", "-1x4", "600x4", ""] {
        assert!(board.parse::<Board>().is_err(), "{board}");
    }
    assert!(Position::new(&[1, 2], &[1], 0, 0).is_err());
    assert!(Position::new(&[], &[], 0, 0).is_err());
    assert!(Position::new(&[u16::MAX], &[u16::MAX], u16::MAX, 4).is_err());
    assert_eq!(game(Setup::default(), "7").unwrap_err().to_string(), "there is no pit 7");
    assert_eq!(game(Setup::default(), "4 4").unwrap_err().to_string(), "pit 4 is empty");
}

/// Sows as a hand would, round a ring of holes: my row from the far end, my store, their row.
fn sow_by_hand(position: &Position, pit: Pit, rules: Rules) -> (Position, Next) {
    let pits = position.mine().len();
    let mut ring: Vec<u16> = position.mine().iter().rev().copied().collect();
    ring.push(position.my_store());
    ring.extend(position.theirs().iter().rev());
    let mut hole = pits - 1 - pit.index();
    for _ in 0..std::mem::take(&mut ring[hole]) {
        hole = (hole + 1) % ring.len();
        ring[hole] += 1;
    }
    if hole < pits && ring[hole] == 1 && (rules == Rules::Bantumi || ring[2 * pits - hole] > 0) {
        ring[pits] += std::mem::take(&mut ring[hole]) + std::mem::take(&mut ring[2 * pits - hole]);
    }
    ring.reverse();
    let (theirs, store, mine) = (&ring[..pits], ring[pits], &ring[pits + 1..]);
    let (my_row, their_row): (u16, u16) = (mine.iter().sum(), theirs.iter().sum());
    if my_row == 0 || their_row == 0 {
        let (empty, their_store) = (vec![0; pits], position.their_store() + their_row);
        return (Position::new(&empty, &empty, store + my_row, their_store).unwrap(), Next::Over);
    }
    let next = if hole == pits { Next::Again } else { Next::Opponent };
    (Position::new(mine, theirs, store, position.their_store()).unwrap(), next)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whole_games_conserve_seeds_and_match_sowing_by_hand(
        (pits, seeds) in (1..=12u8, 1..=12u8),
        rules in prop::sample::select(vec![Rules::Kalah, Rules::Bantumi]),
        pie: bool,
        choices in prop::collection::vec(0..720usize, 50),
    ) {
        let setup = Setup::new(rules, Board::new(pits, seeds).unwrap()).with_pie(pie);
        let mut game = Game::new(setup);
        let mut choices = choices.iter().cycle();
        while let Some(seat) = game.mover() {
            let position = game.position(seat);
            for sowing in position.sowings(rules) {
                let by_hand = sow_by_hand(&position, sowing.pit, rules);
                prop_assert_eq!((sowing.position, sowing.next), by_hand);
            }
            let legal: Vec<Move> = game.legal_moves().collect();
            game.play(legal[choices.next().unwrap() % legal.len()]).unwrap();
            let stores = game.stores();
            let total = game.position(seat).seeds_in_pits() + stores.first + stores.second;
            prop_assert_eq!(total, 2 * u16::from(pits) * u16::from(seeds));
        }
        let reread: Moves = game.moves().to_string().parse().unwrap();
        prop_assert_eq!(Game::after(setup, &reread), Ok(game));
    }
}
