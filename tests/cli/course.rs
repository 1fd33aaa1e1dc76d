//! A course from its file to its marks, and all that comes after.

use rustix::process::Signal;

use crate::support::*;

const COURSE: &str = "baselines = ['easy', 'staff=./misfit']\npairs = 6\nextra-pairs = 4\nrng-seed = 1\nsandbox = false\nmove-time = '60s'\nstart-time = '60s'
[[threshold]]\nagainst = 'easy'\nscore = 0\nmarks = 10
[[threshold]]\nagainst = 'staff'\nscore = 55\nmarks = 20
[[bonus]]\ntop = 1\nmarks = 5\n";

/// A submission that plays as some command does.
fn hand_in(desk: &Desk, folder: &str, command: &str) {
    desk.write(&format!("{folder}/bot.sh"), format!("#!/bin/sh\nexec {command}\n"));
}

pub fn class(desk: &Desk) {
    desk.write("course.toml", COURSE);
    let misfit = desk.path("misfit").display().to_string();
    hand_in(desk, "class/s1001", "arena bot search:6");
    hand_in(desk, "class/s1002", &format!("{misfit} hostile"));
    hand_in(desk, "class/s1003", &format!("{misfit} hostile"));
    hand_in(desk, "class/s1004", &format!("{misfit} noisy"));
    hand_in(desk, "class/s1005", &format!("{misfit} traceback"));
}

fn marks(desk: &Desk) -> String {
    desk.csv("r/marks.csv")
        .iter()
        .map(|row| format!("{}:{}", row["id"], row["mark"]))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_class_gets_marks_a_leaderboard_and_private_feedback() {
    let desk = Desk::new();
    class(&desk);
    desk.write("roster.csv", "\u{feff}Name;ID;Group\r\nAda Quux;s1001;g\r\n=Bob Quux;S1002;\r\nCy Quux;s1003;\r\nEve Quux;s1005;\r\nFay Quux;s1006;G.\r\nGil Quux;s1007;\r\n");
    let dry = desk.ok("course run class --roster roster.csv --out r --dry-run");
    has(
        &(dry.out + &dry.err),
        &[
            "Estimate: 108 games",
            "near every threshold: 172 games",
            "4 of 5 submissions",
            "Sent nothing: s1007",
            "Not on the roster: s1004",
            "Warning",
        ],
    );
    assert!(desk.records("r").is_empty() && !desk.path("r/marks.csv").exists());

    let ran = desk.ok("course run class --roster roster.csv --out r");
    assert_eq!(marks(&desk), "s1001:35 S1002:10 s1003:10 s1005:0 s1006:35 s1007:0 s1004:10");
    has(
        &ran.out,
        &["s1002 and s1003 sent identical files", "s1002, s1003 and s1004 played the same move"],
    );
    let rows = desk.csv("r/marks.csv");
    assert_eq!((&*rows[1]["name"], rows[0]["hash"].len()), ("'=Bob Quux", 64));
    has(&rows[1]["flags"], &["borderline at 55% against staff"]);
    let games = desk.csv("r/games.csv");
    let pairs = |baseline: &str| {
        games.iter().filter(|game| game["first"] == "s1002" && game["second"] == baseline).count()
    };
    assert_eq!((pairs("easy"), pairs("staff")), (6, 10));
    assert_eq!(rows[1]["easy_0_score"], rows[2]["easy_0_score"], "both had the same luck");

    let public = desk.everything_in("r/public");
    has(&public, &[&rows[0]["pseudonym"], "staff"]);
    lacks(&public, &["Quux", "s100", "S100", "SECRET"]);
    let own = desk.read("r/feedback/s1001.html");
    has(&own, &["Ada Quux", "35 of 35", &rows[0]["pseudonym"], &rows[2]["pseudonym"], "depth 6"]);
    lacks(&own, &["SECRET", "s1002", "s1003", "Bob", "numpy"]);
    has(&desk.read("r/feedback/s1003.html"), &["SECRET-COMMENT"]);
    has(&desk.read("r/feedback/s1005.html"), &["numpy", "A module is missing"]);
    desk.ok("course run class --roster roster.csv --out elsewhere");
    assert_ne!(column(&desk.csv("elsewhere/marks.csv"), "pseudonym"), column(&rows, "pseudonym"));
}

#[test]
fn late_work_plays_only_its_own_games_and_shows_what_changed() {
    let desk = Desk::new();
    class(&desk);
    desk.ok("course run class --out r");
    let (played, before) = (desk.records("r").len(), desk.csv("r/marks.csv"));
    hand_in(&desk, "late/s1005", "arena bot search:3");
    has(
        &desk.ok("course run late --out r").out,
        &["Changed: s1005 from 0 to 30, with a new submission"],
    );
    let games = desk.csv("r/games.csv");
    assert_eq!(
        desk.records("r").len() - played,
        games.iter().filter(|game| game["first"] == "s1005" || game["second"] == "s1005").count()
    );
    assert_eq!(column(&desk.csv("r/marks.csv"), "pseudonym"), column(&before, "pseudonym"));

    desk.write(
        "course.toml",
        format!("{COURSE}[override]\ns1004 = {{ mark = 12, reason = 'Appeal upheld' }}"),
    );
    has(
        &desk.ok("course run class late --out r").out,
        &["Changed: s1004 from 10 to 12, with the same submission", "Appeal upheld"],
    );
    assert_eq!((desk.csv("r/changes.csv").len(), desk.csv("r/games.csv")), (2, games));
}

#[test]
fn an_interrupt_while_late_work_is_built_or_screened_costs_its_author_nothing() {
    for step in ["build", "bot"] {
        let desk = Desk::new();
        desk.write("course.toml", COURSE);
        hand_in(&desk, "class/s1", "arena bot easy");
        desk.ok("course run class --out r");
        let stored = || (marks(&desk), desk.read("r/course.json"), desk.records("r"));
        let before = stored();

        let stalled = desk.path("stalled");
        let stall_once =
            format!("[ -e '{0}' ] || {{ touch '{0}'; sleep 600; }}\n", stalled.display());
        desk.write("late/s1/bot.toml", "build = 'sh build.sh'\nrun = 'sh bot.sh'");
        for (script, rest) in [("build", "true"), ("bot", "exec arena bot search:6")] {
            let first = if script == step { &stall_once } else { "" };
            desk.write(&format!("late/s1/{script}.sh"), format!("{first}{rest}\n"));
        }
        let arena = desk.command("course run late --out r").spawn().unwrap();
        wait_until(|| stalled.exists());
        signal(&arena, Signal::INT);
        Ran::after(arena).ending(130);
        assert_eq!((stored(), desk.processes()), (before, 0), "{step}");

        desk.ok("course run late --out r");
        assert_eq!(marks(&desk), "s1:35", "{step}");
    }
}

#[test]
fn a_sparse_schedule_gives_everyone_the_same_number_of_opponents() {
    let desk = Desk::new();
    desk.write(
        "course.toml",
        COURSE.replace("pairs = 6\nextra-pairs = 4", "pairs = 1\nextra-pairs = 0\nboard = '4x3'"),
    );
    (0..9).for_each(|student| desk.write(&format!("class/s{student}.sh"), shell_bot("")));
    desk.ok("course run class --opponents 4 --analyze --out r");
    let standings = desk.csv("r/standings.csv");
    assert_eq!(standings.iter().filter(|row| row["games"] == "12").count(), 9);
    has(&desk.read("r/feedback/s0.html"), &["costliest moves", "was better"]);
    has(&desk.refused("course run class --opponents 3 --out r"), &["even"]);
}

#[test]
fn the_handout_repeats_the_course_file_and_mistakes_in_that_name_their_line() {
    let desk = Desk::new();
    desk.ok("course init c");
    desk.write(
        "c/course.toml",
        desk.read("c/course.toml")
            .replace("\"100ms\"", "\"20s\"")
            .replace("\"kalah\"", "\"bantumi\""),
    );
    desk.ok("course init c");
    has(
        &desk.read("c/handout/README.md"),
        &["bantumi 6x4", "20s a move", "at least 60% of the points against `normal`"],
    );
    has(
        &desk.ok("run c/handout/practice.toml --bot mine=./misfit --gauntlet mine --pairs 1").out,
        &["6 games", "bantumi"],
    );
    for (file, parts) in [
        ("\npars = 3", ["line 2", "`pairs`"]),
        ("\n[[threshold]]\nagainst = 'hadr'\nscore = 50\nmarks = 1", ["line 2", "`hard`"]),
        ("[[threshold]]\nagainst = 'hard'\nscore = 0.5\nmarks = 1", ["line 1", "percent"]),
    ] {
        desk.write("c/course.toml", file);
        has(&desk.refused("course init c"), &parts);
    }
}

#[test]
fn the_autograder_writes_results_for_a_sound_and_for_a_broken_bot() {
    let desk = Desk::new();
    class(&desk);
    desk.ok("course autograde class/s1001 --results out/results.json");
    let results = desk.json("out/results.json");
    assert!(
        results["score"] == 30.0
            && results["tests"][1]["status"] == "passed"
            && results["leaderboard"][0]["value"].is_number(),
        "{results}"
    );
    desk.ok("course autograde class/s1005");
    assert_eq!(desk.json("results.json")["score"], 0.0);
    has(desk.json("results.json")["output"].as_str().unwrap(), &["numpy"]);
}

#[test]
#[ignore = "needs Python, Node, Java, C++ and Landlock"]
fn the_example_class_goes_from_a_zip_to_marks_in_the_sandbox() {
    let desk = Desk::new();
    desk.shell(&format!("python3 {} 10 class.zip", repository("examples/make_class.py").display()));
    desk.ok(&format!("course run class.zip --pairs 2 {PATIENT} --out r"));
    let statuses = column(&desk.csv("r/marks.csv"), "status").join(" ");
    assert_eq!(statuses.matches("ok").count(), 8, "{}", desk.read("r/marks.csv"));
    assert_eq!(std::fs::read_dir(desk.path("r/feedback")).unwrap().count(), 10);
    has(&desk.read("r/games.jsonl"), &["\"seccomp\":true"]);
}

#[test]
fn a_rerun_remembers_the_roster_the_sheet_and_the_late_work() {
    let desk = Desk::new();
    desk.write("course.toml", COURSE);
    hand_in(&desk, "class/007", "false");
    desk.write("roster.csv", "id,name\n007,Ann\n8,Ben\n");
    desk.write("sheet.csv", "Identifier,Grade,Maximum Grade\nParticipant 7,,20.00\n");
    let first = desk.ok("course run class --roster roster.csv --sheet sheet.csv --out r");
    has(&first.err, &["Run as `./bot.sh`", "the sheet is out of 20, and the marks are out of 35"]);
    hand_in(&desk, "late/7", "arena bot search:6");
    desk.write("r/feedback/gone.html", "");
    for downloads in ["late", "class", "class late"] {
        has(&desk.ok(&format!("course run {downloads} --out r")).err, &["1 of 1 submission"]);
        assert_eq!(marks(&desk), "007:35 8:0", "{downloads}");
        has(&desk.read("r/upload.csv"), &["Participant 7,35,"]);
    }
    assert!(!desk.path("r/feedback/gone.html").exists());

    desk.write("one/bot.toml", "run = 'true'");
    has(&desk.refused("course run one --out r"), &["is one bot"]);
    desk.write("course.toml", format!("{COURSE}[override]\n8 = {{ mark = 36, reason = 'x' }}"));
    has(&desk.refused("course run class --out r"), &["line 20", "above the scheme's most, 35"]);
}
