//! All that comes after the first marks: release, late work, the staff's decisions and the record.

use crate::course::{hand_in, marks, names_in_zip, quick_course};
use crate::support::*;

const WITH_BONUS: &str = "\nclass-pairs = 4\nbonus = [{ top = 1, marks = 10 }]";

fn cell(dir: &TestDir, id: &str, column: &str) -> String {
    dir.csv("r/marks.csv").into_iter().find(|row| row["id"] == id).unwrap()[column].clone()
}

#[test]
fn after_release_late_work_moves_no_mark_and_no_game_number() {
    let dir = TestDir::new();
    quick_course(&dir, WITH_BONUS);
    dir.write("d/Ann_2_assignsubmission_file_/bot.sh", shell_bot("a"));
    dir.write("d/Bob_3_assignsubmission_file_/bot.sh", shell_bot("b"));
    dir.ok("course run d --out r");
    assert_contains(&dir.ok("course release r").out, &["Released at"]);
    let released = dir.csv("r/games.csv");
    let replays = || {
        released
            .iter()
            .map(|game| dir.ok(&format!("replay r {}", game["game"])).out)
            .collect::<Vec<_>>()
    };
    let replayed = replays();

    hand_in(&dir, "late/1", "arena bot search:6");
    dir.ok("course run late --pairs 3 --out r");
    assert_eq!(marks(&dir), "2:60 3:60 1:60");
    assert_eq!(dir.csv("r/games.csv")[..released.len()], released);
    assert_contains(&cell(&dir, "1", "flags"), &["ranked after release"]);

    hand_in(&dir, "later/3", "false");
    dir.ok("course run later --out r");
    assert_eq!(marks(&dir), "1:60 2:60 3:0");
    assert_eq!(column(&dir.csv("r/marks.csv"), "name"), ["", "Ann", "Bob"]);
    assert_eq!(replays(), replayed);
    let changes = dir.csv("r/changes.csv");
    assert_eq!(
        (column(&changes, "id"), column(&changes, "reason")),
        (vec!["1", "3"], vec!["new to the class", "a new submission"])
    );
    let pages = [
        "Ann_2_assignsubmission_file_/feedback.html",
        "Bob_3_assignsubmission_file_/feedback.html",
        "send-by-hand/1.html",
    ];
    assert_eq!(names_in_zip(&dir, "r/feedback.zip"), pages);
}

#[test]
fn the_staff_s_decisions_need_no_download() {
    let dir = TestDir::new();
    quick_course(&dir, "\nclass-pairs = 0");
    for id in 1..=6 {
        dir.write(&format!("d/{id}/a.sh"), shell_bot(&id.to_string()));
    }
    dir.write("d/6/b.sh", shell_bot(""));
    let rows: String = (1..=6).map(|id| format!("Participant {id},,20.00\n")).collect();
    dir.write("sheet.csv", format!("Identifier,Grade,Maximum grade\n{rows}"));
    dir.ok("course run d --sheet sheet.csv --submitted 2026-12-02T13:00Z --out r");
    dir.shell("rm -r d sheet.csv");
    let decisions = "\nclass-pairs = 0\nscale = 'sheet'\nexclude = [1]
late = { deadline = 2026-12-01T12:00:00Z, penalty = 10 }
override.2 = { mark = 25, reason = '=Appeal <b>', note = '@private' }
student.3.withhold = 'hearing'
student.4 = { extension = 2026-12-03T12:00:00+01:00, pairs = 4 }
student.6.repair = { main = 'b.sh', reason = 'Two programs' }";
    quick_course(&dir, decisions);
    dir.ok("course run --out r");

    let rows = dir.csv("r/marks.csv");
    assert_eq!(marks(&dir), "1: 2:25 3: 4:50 5:40 6:40");
    assert_eq!(column(&rows, "status"), ["excluded", "ok", "withheld", "ok", "ok", "ok"]);
    assert_eq!(column(&dir.csv("r/upload.csv"), "Grade"), ["", "10", "", "20", "16", "16"]);
    assert_eq!(
        (&*rows[1]["note"], &*rows[5]["repair"]),
        ("'@private", "main `b.sh` (Two programs)")
    );
    let games = dir.csv("r/games.csv");
    let first_seats = |id: &str| games.iter().filter(|game| game["first"] == id).count();
    assert_eq!(["1", "4", "5"].map(first_seats), [0, 4, 1]);
    assert_eq!(names_in_zip(&dir, "r/feedback.zip"), ["2.html", "4.html", "5.html", "6.html"]);
    let pages = dir.all_text_in("r/feedback");
    assert_contains(
        &pages,
        &["=Appeal &#60;b&#62;", "2 days, which cost 10 of your 50 marks", "16 of 20"],
    );
    assert_lacks(&pages, &["@private", "hearing"]);
    let changes = dir.csv("r/changes.csv");
    assert_contains(
        &column(&changes, "reason").join("\n"),
        &["excluded", "withheld", "a late penalty of 10", "repaired: main"],
    );

    quick_course(&dir, "\nclass-pairs = 0");
    dir.ok("course run --out r");
    assert_eq!(marks(&dir), "1:50 2:50 3:50 4:50 5:50 6:0");
}

#[test]
fn forfeits_are_shown_and_a_trial_with_more_time_changes_nothing() {
    let dir = TestDir::new();
    quick_course(&dir, "\npairs = 3");
    let crashes_second = shell_bot("").replacen(
        "case ",
        "case $line in *'\"seat\":\"second\"'*) exit 1 ;; esac; case ",
        1,
    );
    dir.write("d/1/bot.sh", crashes_second);
    dir.ok("course run d --out r");
    assert_eq!(cell(&dir, "1", "forfeits"), "3");

    let before = ["r/marks.csv", "r/course.json", "r/games.jsonl"].map(|name| dir.read(name));
    let trial = dir.ok("course trial r 1 --move-time 2m --pairs 2").out;
    assert_contains(&trial, &["forfeited 2 games of the trial, and 3 of the marking"]);
    assert_contains(&dir.all_text_in("r/trials"), &["\"move_time\":\"2m\""]);
    assert_eq!(
        ["r/marks.csv", "r/course.json", "r/games.jsonl"].map(|name| dir.read(name)),
        before
    );
}

#[test]
fn a_bonus_within_the_error_bars_gets_more_games_once() {
    let dir = TestDir::new();
    quick_course(&dir, &format!("{WITH_BONUS}\nbonus-pairs = 2"));
    dir.write("d/1.sh", shell_bot("a"));
    dir.write("d/2.sh", shell_bot("b"));
    for _ in 0..2 {
        dir.ok("course run d --out r");
        assert_eq!(dir.records("r").len(), 2 * (2 + 4 + 2));
    }
    assert_contains(&cell(&dir, "1", "flags"), &["borderline at top 1"]);
}

#[test]
fn an_archive_reports_replays_and_takes_late_work_anywhere() {
    let dir = TestDir::new();
    quick_course(&dir, "roster = 'roster.csv'\nsheet = 'sheet.csv'\nopenings = 'openings.txt'");
    dir.write(
        "course.toml",
        dir.read("course.toml").replace("['easy']", "['easy', 'staff=reference/']"),
    );
    dir.write("reference/bot.toml", "run = 'sh bot.sh'");
    dir.write("reference/bot.sh", shell_bot("staff"));
    dir.write("d/1/bot.toml", "build = 'cp source.sh built.sh'\nrun = 'sh built.sh'");
    dir.write("d/1/source.sh", shell_bot("1"));
    dir.write("openings.txt", "1\n2\n");
    dir.write("roster.csv", "id\n1\n2\n");
    dir.write("sheet.csv", "id,grade\n1,\n2,\n");
    dir.ok("course run d --out r");
    dir.ok("course archive r --out kept.zip");

    let elsewhere = TestDir::new();
    zip::ZipArchive::new(std::fs::File::open(dir.path("kept.zip")).unwrap())
        .unwrap()
        .extract(elsewhere.path(""))
        .unwrap();
    let before = dir.read("r/marks.csv");
    drop(dir);
    elsewhere.shell("mv kept r; rm r/marks.csv r/upload.csv");
    elsewhere.ok("report r");
    assert_eq!(
        (elsewhere.read("r/marks.csv"), elsewhere.read("r/upload.csv")),
        (before, "id,grade\n1,50\n2,0\n".into())
    );
    assert_contains(&elsewhere.read("r/machines.txt"), &["arena: ", "rustc: rustc 1."]);
    assert_contains(
        &elsewhere.ok("replay r 3 --wire").out,
        &["staff <-", "(finished) is the same as"],
    );

    elsewhere.write("late/2.sh", shell_bot("2"));
    elsewhere.ok("course run late --out r");
    assert_eq!((marks(&elsewhere), elsewhere.records("r").len()), ("1:50 2:50".into(), 4 + 6));
    elsewhere.shell("mv r moved");
    assert_contains(&elsewhere.ok("replay moved 1 --wire").out, &["(finished) is the same as"]);
}

#[test]
fn marks_are_not_left_lying_while_games_are_missing() {
    let dir = TestDir::new();
    quick_course(&dir, "");
    dir.write("d/1.sh", shell_bot(""));
    dir.write("sheet.csv", "id,grade\n1,\n");
    dir.ok("course run d --sheet sheet.csv --out r");
    dir.shell("sed '$d' r/games.jsonl > cut; mv cut r/games.jsonl");
    assert_contains(&dir.ok("report r").out, &["No marks are written"]);
    for name in ["marks.csv", "upload.csv", "feedback.zip", "feedback/1.html", "public/index.html"]
    {
        assert!(!dir.path(&format!("r/{name}")).exists(), "{name}");
    }
    assert_contains(&dir.refused("course release r"), &["no marks to release"]);
    dir.ok("course run --out r");
    assert_eq!(dir.read("r/upload.csv"), "id,grade\n1,50\n");
}

#[test]
fn copies_are_pointed_out_and_sources_are_exported_without_the_starter() {
    let dir = TestDir::new();
    quick_course(&dir, "starter = 'given'");
    dir.write("given/bot.sh", shell_bot(""));
    let own = "def choose(state):\n    return 1\n";
    for (id, strategy) in
        [(1, own), (2, "# Mine.\ndef choose( state ):\n\treturn 1"), (3, ""), (4, "")]
    {
        dir.write(&format!("d/{id}/bot.toml"), format!("name = 'bot{id}'\nrun = 'sh bot.sh'"));
        dir.write(&format!("d/{id}/bot.sh"), shell_bot(""));
        dir.write(&format!("d/{id}/src/plan {id}.py"), strategy);
    }
    dir.write("d/4/engine", "\x7fELF");
    dir.ok("course run d --out r");
    let same = "1 and 2 sent the same source code, apart from comments and spacing.";
    let compiled = "4 sent compiled code, which is not compared: engine.";
    assert_eq!(column(&dir.csv("r/marks.csv"), "likeness"), [same, same, "", compiled]);
    dir.ok("course sources r --out s");
    assert_eq!(
        dir.shell("cd s; echo submissions/*/*").out,
        "submissions/1/src_plan-1.py submissions/2/src_plan-2.py\n"
    );
    assert_eq!(
        (dir.read("s/submissions/1/src_plan-1.py"), dir.read("s/base/bot.sh")),
        (own.into(), shell_bot(""))
    );
}

#[test]
fn a_merged_course_gets_its_bonus_games_and_keeps_them_when_merged_again() {
    let dir = TestDir::new();
    quick_course(&dir, &format!("{WITH_BONUS}\nbonus-pairs = 2"));
    dir.write("d/1.sh", shell_bot("a"));
    dir.write("d/2.sh", shell_bot("b"));
    for shard in 1..=2 {
        dir.ok(&format!("course run d --shard {shard}/2 --out s{shard}"));
    }
    assert_contains(&dir.ok("merge s1 s2 --out r").err, &["For their extra games"]);
    dir.ok("course run --out r");
    dir.ok("course run d --out whole");
    assert_eq!(dir.read("r/games.csv"), dir.read("whole/games.csv"));
    assert_lacks(&dir.ok("merge s1 s2 --out r").err, &["For their extra games"]);
    assert_eq!(dir.read("r/games.csv"), dir.read("whole/games.csv"));
}

#[test]
fn a_folder_of_the_first_release_fills_its_sheet_and_then_keeps_it() {
    let dir = TestDir::new();
    dir.copy(&repository("tests/data/release-1/marking"), "r");
    dir.write("sheet.csv", "id,grade\ns2,\ns1,\n");
    let sheet = serde_json::json!([dir.path("sheet.csv"), null]);
    dir.write(
        "r/course.json",
        dir.read("r/course.json").replace("\"sheet\": null", &format!("\"sheet\": {sheet}")),
    );
    for _ in 0..2 {
        assert_lacks(&dir.ok("report r").out, &["Changed"]);
        assert_eq!(dir.read("r/upload.csv"), "id,grade\ns2,1\ns1,9.5\n");
        dir.shell("rm -f sheet.csv r/upload.csv");
    }
}

#[test]
fn work_that_is_named_again_is_no_later_than_it_was() {
    let dir = TestDir::new();
    quick_course(&dir, "late = { deadline = 2026-12-01T12:00:00Z, penalty = 10 }");
    dir.write("d/ann_1_91_bot.sh", shell_bot("1"));
    dir.write("d/bob_LATE_2_92_bot.sh", shell_bot("2"));
    assert_contains(&dir.ok("course run d --out r").err, &["it is not known when 2 sent"]);
    dir.ok("course run d --submitted 2026-12-02T00:00 --out r");
    dir.write("d/cy_LATE_3_93_bot.sh", shell_bot("3"));
    dir.ok("course run d --submitted 2026-12-04T00:00 --out r");
    assert_eq!(marks(&dir), "1:50 2:45 3:35");
}
