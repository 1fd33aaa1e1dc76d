use std::fs;
use std::path::Path;

use super::*;
use crate::domain::games::Record;
use crate::domain::schedule::Schedule;
use crate::domain::test_data::{program_bot, record_of, tournament_of};
use crate::domain::tournament::Tournament;
use crate::storage::StorageError;

fn three_bots() -> Tournament {
    tournament_of(vec![program_bot("a", 1), program_bot("b", 2), program_bot("c", 3)])
}

/// Writes every game of a tournament into a folder's journal, the last game first.
fn write_all(folder: &Path, tournament: &Tournament) -> Vec<Record> {
    let mut journal = Journal::open(folder).unwrap();
    journal.begin(new_header(tournament.clone(), Vec::new())).unwrap();
    let schedule = Schedule::new(tournament);
    let records: Vec<Record> =
        schedule.in_order().map(|game| record_of(tournament, game)).collect();
    for record in records.iter().rev() {
        journal.append(record).unwrap();
    }
    records
}

fn edit(folder: &Path, change: impl FnOnce(String) -> String) {
    let path = folder.join(FILE_NAME);
    fs::write(&path, change(fs::read_to_string(&path).unwrap())).unwrap();
}

fn refusal(folder: &Path) -> String {
    match load(folder) {
        Err(StorageError::Refused(refusal)) => refusal.to_string(),
        _ => panic!("the journal was not refused"),
    }
}

#[test]
fn games_come_back_in_schedule_order_each_once_and_whole() {
    let folder = tempfile::tempdir().unwrap();
    let records = write_all(folder.path(), &three_bots());
    write_all(folder.path(), &three_bots());
    let games = load(folder.path()).unwrap();
    let fetched: Vec<Record> =
        games.played.iter().map(|game| games.record(game).unwrap()).collect();
    assert_eq!(fetched, records);
    assert_eq!(
        Journal::open(folder.path()).unwrap().headers.len(),
        1,
        "the same settings are not repeated"
    );
}

#[test]
fn only_the_games_of_the_last_tournament_count() {
    let folder = tempfile::tempdir().unwrap();
    write_all(folder.path(), &three_bots());
    let replaced =
        tournament_of(vec![program_bot("a", 1), program_bot("b", 9), program_bot("renamed", 3)]);
    Journal::open(folder.path()).unwrap().begin(new_header(replaced, Vec::new())).unwrap();
    let games = load(folder.path()).unwrap();
    assert_eq!(
        games.played.iter().map(|game| game.scheduled.game()).collect::<Vec<_>>(),
        [5, 6, 7, 8]
    );
}

#[test]
fn a_line_that_is_cut_short_is_dropped_before_the_next_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let records = write_all(folder.path(), &three_bots());
    edit(folder.path(), |text| text[..text.len() - 9].to_owned());
    let games = load(folder.path()).unwrap();
    assert_eq!((games.played.len(), games.damaged_lines), (11, 1));

    Journal::open(folder.path()).unwrap().append(&records[0]).unwrap();
    let games = load(folder.path()).unwrap();
    assert_eq!((games.played.len(), games.damaged_lines), (12, 0));
}

#[test]
fn settings_and_games_that_cannot_be_are_refused_with_their_line() {
    let design = r#""design":"round-robin""#;
    let listed = |pairings: &str| format!(r#""design":{{"listed":[{pairings}]}}"#);
    let twice = listed(r#"{"bots":[0,1],"pairs":1},{"bots":[1,0],"pairs":1}"#);
    for (was, now, expected) in [
        (
            design,
            r#""design":{"gauntlet":[0,9]}"#,
            "line 1: the gauntlet names a bot that does not exist",
        ),
        (design, r#""design":{"match":{"sprt":null}}"#, "line 1: a match takes two bots"),
        (
            design,
            &listed(r#"{"bots":[0,3],"pairs":1}"#),
            "line 1: the pairings do not fit the bots",
        ),
        (design, &twice, "line 1: a pairing is listed twice"),
        (r#""pairs":2"#, r#""pairs":0"#, "line 1: a pairing has no games"),
        (r#""pairs":2"#, r#""pairs":4000000000"#, "line 1: that is 24,000,000,000 games"),
        (
            r#""id":"0000000000000002""#,
            r#""id":"0000000000000001""#,
            "line 1: two bots have the same id",
        ),
        (r#"["./b"]"#, "[]", "line 1: a bot's command is empty"),
        (r#""list":[""]"#, r#""list":["7"]"#, "line 1: the openings do not fit the rules"),
        (r#""list":[""]"#, r#""list":["",""]"#, "line 1: an opening is listed twice"),
        (r#""moves":"1 "#, r#""moves":"7 "#, "line 2: move 1 is illegal"),
        (r#""wall_us":[1,"#, r#""wall_us":["#, "line 2: the moves do not fit"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        write_all(folder.path(), &three_bots());
        edit(folder.path(), |text| text.replacen(was, now, 1));
        let refusal = refusal(folder.path());
        assert!(refusal.contains(expected), "{now}: {refusal}");
    }
}

#[test]
fn a_journal_has_one_writer_and_the_next_clears_away_its_temporary_files() {
    let folder = tempfile::tempdir().unwrap();
    write_all(folder.path(), &three_bots());
    let temporary = folder.path().join(".tmpAb12Cd");
    fs::write(&temporary, "half a report").unwrap();
    let _writer = Journal::open(folder.path()).unwrap();
    assert!(!temporary.exists());
    assert!(matches!(Journal::open(folder.path()), Err(StorageError::Refused(_))));
}
