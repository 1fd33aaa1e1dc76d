//! Gradescope's autograder, which must leave results whatever happens.

use rustix::process::Signal;

use crate::course::{class, hand_in, quick_course};
use crate::support::*;

#[test]
fn the_autograder_writes_results_for_a_sound_and_for_a_broken_bot() {
    let dir = TestDir::new();
    class(&dir);
    dir.ok("course autograde class/s1001 --results out/results.json");
    let results = dir.json("out/results.json");
    assert!(
        results["score"] == 30.0
            && results["tests"][1]["status"] == "passed"
            && results["leaderboard"][0]["value"].is_number(),
        "{results}"
    );
    dir.ok("course autograde class/s1005");
    assert_eq!(dir.json("results.json")["score"], 0.0);
    assert_contains(dir.json("results.json")["output"].as_str().unwrap(), &["numpy"]);
}

#[track_caller]
fn assert_failure(dir: &TestDir, cause: &str) {
    let results = dir.json("results.json");
    assert_eq!(results["extra_data"]["autograder_failed"], true);
    assert_contains(results["output"].as_str().unwrap(), &["not your mark", cause]);
}

#[test]
fn an_error_or_a_signal_still_leaves_results() {
    let dir = TestDir::new();
    dir.write("course.toml", "pars = 1");
    hand_in(&dir, "s", "arena bot easy");
    dir.refused("course autograde s");
    assert_failure(&dir, "course.toml, line 1");

    quick_course(&dir, "");
    let began = dir.path("began");
    dir.write(
        "slow/bot.toml",
        format!(
            "build = \"sh -c 'touch {}; read x < /dev/null; sleep 20'\"\nrun = 'true'",
            began.display()
        ),
    );
    for (signal_sent, cause) in
        [(Signal::TERM, "interrupted"), (Signal::KILL, "stopped before its end")]
    {
        std::fs::remove_file(&began).ok();
        let mut arena = dir.command("course autograde slow").spawn().unwrap();
        wait_until(|| began.exists());
        signal(&arena, signal_sent);
        arena.wait().unwrap();
        assert_failure(&dir, cause);
    }
    dir.refused("course autograde slow --time-budget 1ms");
    assert_failure(&dir, "--time-budget of 1ms");
}

#[test]
fn a_run_that_is_cut_short_is_marked_by_its_games_against_every_baseline() {
    let dir = TestDir::new();
    class(&dir);
    let arena = dir
        .command("course autograde class/s1001 --pairs 5000 --jobs 1 --out games")
        .spawn()
        .unwrap();
    wait_until(|| {
        std::fs::read_to_string(dir.path("games/games.jsonl"))
            .is_ok_and(|it| it.lines().count() > 24)
    });
    signal(&arena, Signal::TERM);
    Output::after(arena).expect_status(143);
    let results = dir.json("results.json");
    assert_eq!(results["score"], 30.0);
    assert_contains(results["output"].as_str().unwrap(), &["There was time for only"]);
}

#[test]
fn a_course_s_folder_is_never_touched() {
    let dir = TestDir::new();
    quick_course(&dir, "");
    hand_in(&dir, "class/1", "arena bot easy");
    hand_in(&dir, "broken", "false");
    dir.ok("course run class --out r");
    let before = dir.all_text_in("r");
    dir.ok("course autograde broken --out r");
    assert_eq!(dir.json("results.json")["score"], 0.0);
    assert!(dir.all_text_in("r") == before);
}
