//! Derived files are never stale, and what they are derived from is validated.

use serde_json::{Value, json};

use crate::support::*;

const ANALYSIS_FILES: [&str; 4] =
    ["accuracy.csv", "moves.csv", "turning-points.csv", "accuracy.svg"];

/// Plays `bot` against `easy` on a small board, into the folder `r`.
fn play(dir: &TestDir, bot: &str, pairs: u32) {
    dir.ok(&format!(
        "run --bot {bot} --bot easy --board 4x3 --pairs {pairs} --rng-seed 1 {GENEROUS_LIMITS} --out r"
    ));
}

/// Runs a small study into the folder `r`.
fn study(dir: &TestDir, flags: &str) {
    dir.ok(&format!("advantage --bot easy --board 3x3 {flags} {GENEROUS_LIMITS} --out r"));
}

/// Those of the files that the folder `r` has.
fn present<'a>(dir: &TestDir, names: &[&'a str]) -> Vec<&'a str> {
    names.iter().copied().filter(|name| dir.path("r").join(name).exists()).collect()
}

/// Changes the JSON on the first game's line of the analysis.
fn edit_analysis(dir: &TestDir, edit: impl FnOnce(&mut Value)) {
    let text = dir.read("r/analysis.jsonl");
    let line = text.lines().nth(1).unwrap();
    let mut game: Value = serde_json::from_str(line).unwrap();
    edit(&mut game);
    dir.write("r/analysis.jsonl", text.replace(line, &game.to_string()));
}

#[test]
fn the_grades_of_a_replaced_bot_are_removed() {
    let dir = TestDir::new();
    play(&dir, "b=search:1", 2);
    dir.ok("analyze r");
    assert_eq!(present(&dir, &ANALYSIS_FILES), ANALYSIS_FILES);
    play(&dir, "b=search:5", 2);
    assert_eq!(present(&dir, &ANALYSIS_FILES), [""; 0]);
    assert!(dir.json("r/summary.json")["analysis"].is_null());
}

#[test]
fn grades_follow_their_games_when_those_get_new_numbers() {
    let dir = TestDir::new();
    play(&dir, "normal", 2);
    dir.ok("analyze r");
    dir.ok(&format!(
        "run --bot search:2 --bot normal --bot easy --board 4x3 --pairs 2 --rng-seed 1 {GENEROUS_LIMITS} --out r"
    ));
    let games = dir.csv("r/games.csv");
    let graded = dir.csv("r/moves.csv");
    assert!(column(&graded, "game").contains(&"12"));
    for row in graded {
        let game = games.iter().find(|game| game["game"] == row["game"]).unwrap();
        let number: usize = row["move"].parse().unwrap();
        assert_eq!(game["moves"].split(' ').nth(number - 1).unwrap(), row["played"]);
    }
}

#[test]
fn the_chart_of_a_match_is_removed_when_the_folder_becomes_a_tournament() {
    let dir = TestDir::new();
    dir.ok(&format!(
        "match normal easy --board 4x3 --pairs 2 --openings random:2 {GENEROUS_LIMITS} --out r"
    ));
    assert!(dir.path("r/match.svg").exists());
    dir.ok(&format!(
        "run --bot normal --bot easy --bot search:1 --board 4x3 --pairs 2 --openings random:2 {GENEROUS_LIMITS} --out r"
    ));
    assert!(!dir.path("r/match.svg").exists());
}

#[test]
fn a_study_keeps_only_the_charts_of_its_sections() {
    let dir = TestDir::new();
    let charts = ["skill.svg", "skill-margin.svg", "first-turns.svg", "first-turns-margin.svg"];
    study(&dir, "--section skill --section first-turns --pairs 1");
    assert_eq!(present(&dir, &charts), charts);
    study(&dir, "--section skill --pairs 1");
    assert_eq!(present(&dir, &charts), charts[..2]);
}

#[test]
fn the_report_of_a_part_follows_its_study() {
    let dir = TestDir::new();
    study(&dir, "--section skill --pairs 1");
    let part = format!("r/{}", dir.json("r/study.json")["parts"][0]["folder"].as_str().unwrap());
    dir.ok(&format!("report {part}"));
    study(&dir, "--section skill --pairs 3");
    assert_eq!(dir.json(&format!("{part}/summary.json"))["games"], 6);
}

#[test]
fn a_damaged_line_of_the_analysis_is_solved_again() {
    let dir = TestDir::new();
    play(&dir, "normal", 2);
    dir.ok("analyze r");
    let grades = dir.read("r/moves.csv");
    let edits: [fn(&mut Value); 3] = [
        // Only the checksum can find this one.
        |game| game["budget_ms"] = json!(30_001),
        |game| game["values"][3] = json!(game["values"][3].as_i64().unwrap() + 2),
        // A line of the first release has no checksum.
        |game| {
            game.as_object_mut().unwrap().remove("crc32");
            game["values"][3] = json!(game["values"][3].as_i64().unwrap() ^ 1);
        },
    ];
    for edit in edits {
        edit_analysis(&dir, edit);
        assert_contains(&dir.ok("report r").out, &["Only 3 of 4 games are analysed"]);
        dir.ok("analyze r");
        assert_eq!(dir.read("r/moves.csv"), grades);
    }
}

#[test]
fn a_damaged_study_is_refused_with_the_cause() {
    let dir = TestDir::new();
    dir.copy(&repository("tests/data/release-1/study"), "r");
    let released = dir.json("r/study.json");
    let cases = [
        ("/parts/0/folder", json!("../elsewhere"), "not inside the study"),
        ("/parts/0/folder", json!(dir.path("elsewhere")), "not inside the study"),
        ("/parts/0/folder", json!(""), "not inside the study"),
        ("/exact/0/opening", json!("9"), "is not legal"),
        ("/exact/0/value", json!(7), "cannot be the value"),
        ("/exact/0/value", json!(i32::MIN), "cannot be the value"),
    ];
    for (field, value, cause) in cases {
        let mut study = released.clone();
        *study.pointer_mut(field).unwrap() = value;
        dir.write("r/study.json", study.to_string());
        assert_contains(&dir.refused("report r"), &["study.json", cause]);
    }
}
