//! What the first release stored and said. `tests/data/release-1` must never be made anew.

use std::os::unix::fs::MetadataExt;

use kalah::protocol::ToBot;
use serde_json::Value;

use crate::support::*;

/// A desk with the files of the release, and a second copy in `kept` to compare with.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.copy(&repository("tests/data/release-1/."), ".");
    desk.copy(&repository("tests/data/release-1"), "kept");
    desk
}

/// Whether `now` has all that `was` had. It may have more fields.
fn extends(now: &Value, was: &Value) -> bool {
    match (now, was) {
        (_, Value::Object(was)) => was.iter().all(|(key, was)| extends(&now[key], was)),
        (Value::Array(now), Value::Array(was)) => {
            now.len() == was.len() && now.iter().zip(was).all(|(now, was)| extends(now, was))
        }
        _ => now == was,
    }
}

/// Deletes some outputs, has `arena report` make them again, and compares.
#[track_caller]
fn check_outputs(desk: &Desk, folder: &str, names: &[&str]) {
    desk.shell(&format!("cd {folder}; rm {}", names.join(" ")));
    desk.ok(&format!("report {folder}"));
    for name in names {
        let [now, was] = ["", "kept/"].map(|place| match format!("{place}{folder}/{name}") {
            path if name.ends_with(".csv") => serde_json::json!(desk.csv(&path)),
            path => desk.json(&path),
        });
        assert!(extends(&now, &was), "{name}: {now}");
    }
}

#[test]
fn its_results_folder_opens_whole() {
    let names = ["games.csv", "standings.csv", "accuracy.csv", "summary.json"];
    check_outputs(&desk(), "results", &names);
}

#[test]
fn its_tournament_file_resumes_and_plays_only_new_games() {
    let desk = desk();
    desk.ok("run tournament.toml");
    assert_eq!(desk.records("results"), desk.records("kept/results"));
    desk.ok("run tournament.toml --pairs 4");
    assert_eq!(desk.records("results").len(), desk.records("kept/results").len() / 3 * 4);
}

#[test]
fn its_course_and_its_study_open_whole() {
    let desk = desk();
    check_outputs(&desk, "marking", &["marks.csv"]);
    check_outputs(&desk, "study", &["advantage.csv"]);
    desk.ok("course run class --out marking");
    assert_eq!(desk.records("marking"), desk.records("kept/marking"));
}

#[test]
fn its_endgame_table_is_used_as_it_is() {
    let desk = desk();
    let file = || std::fs::metadata(desk.path("tables/kalah-5.endgames")).unwrap().ino();
    let before = file();
    assert_eq!(desk.ok("solve --board 5x3 --cache tables --json").json()["value"], 6);
    assert_eq!(file(), before);
}

#[test]
fn its_conversation_is_still_held() {
    let desk = desk();
    desk.ok("run tournament.toml");
    let messages = |transcript: &str, arrow: &str| -> Vec<Value> {
        let lines = transcript.lines().filter_map(|line| Some(line.split_once(arrow)?.1));
        lines.map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let (now, was) = (desk.ok("replay results 1 --wire").out, desk.read("transcript.txt"));
    for arrow in [" <- ", " -> "] {
        let [mut now, mut was] = [&now, &was].map(|transcript| messages(transcript, arrow));
        assert!(was.len() > 10);
        // How much is left on a clock depends on the machine.
        for message in now.iter_mut().chain(&mut was).filter(|it| it["clock_ms"].is_u64()) {
            message["clock_ms"] = 0.into();
        }
        assert!(extends(&now.into(), &was.into()), "{arrow}");
    }
    for message in messages(&was, " <- ") {
        assert_eq!(
            serde_json::json!(serde_json::from_value::<ToBot>(message.clone()).unwrap()),
            message
        );
    }
}
