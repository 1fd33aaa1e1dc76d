//! A course from its file to its marks, and all that comes after.

use rustix::process::Signal;

use crate::support::*;

const COURSE: &str = "baselines = ['easy', 'staff=./misfit']\npairs = 6\nextra-pairs = 4\nbonus-pairs = 0\nrng-seed = 1\nsandbox = false\nmove-time = '60s'\nstart-time = '60s'
[[threshold]]\nagainst = 'easy'\nscore = 0\nmarks = 10
[[threshold]]\nagainst = 'staff'\nscore = 55\nmarks = 20
[[bonus]]\ntop = 1\nmarks = 5\n";

/// A submission that plays as some command does.
pub fn hand_in(dir: &TestDir, folder: &str, command: &str) {
    dir.write(&format!("{folder}/bot.sh"), format!("#!/bin/sh\nexec {command}\n"));
}

/// A quick course in which every bot that works gets 50, with `keys` at its top.
pub fn quick_course(dir: &TestDir, keys: &str) {
    let fixed =
        "board = '4x3'\nbaselines = ['easy']\nextra-pairs = 0\nrng-seed = 424242\nsandbox = false
move-time = '60s'\nstart-time = '60s'\nthreshold = [{ against = 'easy', score = 0, marks = 50 }]";
    let default = |key: &str| {
        if keys.contains(&format!("\n{key} =")) { String::new() } else { format!("{key} = 1") }
    };
    dir.write(
        "course.toml",
        format!("{fixed}\n{}\n{}\n{keys}\n", default("pairs"), default("class-pairs")),
    );
}

/// The names in a zip, in order.
pub fn names_in_zip(dir: &TestDir, path: &str) -> Vec<String> {
    let zip = zip::ZipArchive::new(std::fs::File::open(dir.path(path)).unwrap()).unwrap();
    let mut names: Vec<String> = zip.file_names().map(|name| name.unwrap().to_string()).collect();
    names.sort();
    names
}

pub fn class(dir: &TestDir) {
    dir.write("course.toml", COURSE);
    let misfit = dir.path("misfit").display().to_string();
    hand_in(dir, "class/s1001", "arena bot search:6");
    hand_in(dir, "class/s1002", &format!("{misfit} hostile"));
    hand_in(dir, "class/s1003", &format!("{misfit} hostile"));
    hand_in(dir, "class/s1004", &format!("{misfit} noisy"));
    hand_in(dir, "class/s1005", &format!("{misfit} traceback"));
}

pub fn marks(dir: &TestDir) -> String {
    dir.csv("r/marks.csv")
        .iter()
        .map(|row| format!("{}:{}", row["id"], row["mark"]))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_class_gets_marks_a_leaderboard_and_private_feedback() {
    let dir = TestDir::new();
    class(&dir);
    dir.write("roster.csv", "\u{feff}Name;ID;Group\r\nAda Quux;s1001;g\r\n=Bob Quux;S1002;\r\nCy Quux;s1003;\r\nEve Quux;s1005;\r\nFay Quux;s1006;G.\r\nGil Quux;s1007;\r\n");
    let dry = dir.ok("course run class --roster roster.csv --out r --dry-run");
    assert_contains(
        &(dry.out + &dry.err),
        &[
            "Estimate: 108 games",
            "near every threshold: 172 games",
            "4 of 5 submissions",
            "No work was found for s1007. Their mark is empty, and not 0, because `s1004` matched",
            "ids in `ID` (id); groups in `Group`",
            "partner in group g",
            "Not on the roster: s1004",
            "Warning: without the sandbox",
        ],
    );
    assert!(dir.records("r").is_empty() && !dir.path("r/marks.csv").exists());

    let output = dir.ok("course run class --roster roster.csv --out r");
    assert_eq!(marks(&dir), "s1001:35 S1002:10 s1003:10 s1005:0 s1006:35 s1007: s1004:10");
    assert_contains(
        &output.out,
        &["s1002 and s1003 sent identical files", "s1002, s1003 and s1004 played the same move"],
    );
    let rows = dir.csv("r/marks.csv");
    assert_eq!((&*rows[1]["name"], rows[0]["hash"].len()), ("'=Bob Quux", 64));
    assert_contains(&rows[1]["flags"], &["borderline at 55% against staff"]);
    let games = dir.csv("r/games.csv");
    let pairs = |baseline: &str| {
        games.iter().filter(|game| game["first"] == "s1002" && game["second"] == baseline).count()
    };
    assert_eq!((pairs("easy"), pairs("staff")), (6, 10));
    let moves = |bot: &str| -> Vec<&str> {
        let own = games.iter().filter(|game| game["first"] == bot && game["second"] == "easy");
        own.map(|game| game["moves"].as_str()).collect()
    };
    assert_eq!(moves("s1002"), moves("s1003"), "both had the same luck");
    let points = |game: &Row| match (&*game["first"], &*game["second"]) {
        ("s1002", "easy") => game["result"].parse().unwrap(),
        ("easy", "s1002") => 1.0 - game["result"].parse::<f64>().unwrap(),
        _ => 0.0,
    };
    let score = 100.0 * games.iter().map(points).sum::<f64>() / 12.0;
    assert_eq!(rows[1]["easy_0_score"], format!("{score:.2}"));
    assert_eq!((&*rows[1]["staff_55_score"], &*rows[1]["staff_55_marks"]), ("50.00", "0"));

    let public = dir.all_text_in("r/public");
    assert_contains(&public, &[&rows[0]["pseudonym"], "staff"]);
    assert_lacks(&public, &["Quux", "s100", "S100", "SECRET"]);
    let own = dir.read("r/feedback/s1001.html");
    assert_contains(
        &own,
        &["Ada Quux", "35 of 35", &rows[0]["pseudonym"], &rows[2]["pseudonym"], "depth 6"],
    );
    assert_lacks(&own, &["SECRET", "s1002", "s1003", "Bob", "numpy"]);
    assert_contains(&dir.read("r/feedback/s1003.html"), &["SECRET-COMMENT"]);
    assert_contains(&dir.read("r/feedback/s1005.html"), &["numpy", "A module is missing"]);
    dir.ok("course run class --roster roster.csv --out elsewhere");
    assert_ne!(column(&dir.csv("elsewhere/marks.csv"), "pseudonym"), column(&rows, "pseudonym"));
}

#[test]
fn late_work_plays_only_its_own_games_and_shows_what_changed() {
    let dir = TestDir::new();
    class(&dir);
    dir.ok("course run class --out r");
    let (played, before) = (dir.records("r").len(), dir.csv("r/marks.csv"));
    hand_in(&dir, "late/s1005", "arena bot search:3");
    assert_contains(
        &dir.ok("course run late --out r").out,
        &["Changed: s1005 from 0 to 30: a new submission."],
    );
    let games = dir.csv("r/games.csv");
    assert_eq!(
        dir.records("r").len() - played,
        games.iter().filter(|game| game["first"] == "s1005" || game["second"] == "s1005").count()
    );
    assert_eq!(column(&dir.csv("r/marks.csv"), "pseudonym"), column(&before, "pseudonym"));

    dir.write(
        "course.toml",
        format!("{COURSE}[override]\ns1004 = {{ mark = 12, reason = 'Appeal upheld' }}"),
    );
    assert_contains(
        &dir.ok("course run class late --out r").out,
        &["Changed: s1004 from 10 to 12: overridden: Appeal upheld."],
    );
    assert_eq!((dir.csv("r/changes.csv").len(), dir.csv("r/games.csv")), (2, games));
}

#[test]
fn an_interrupt_while_late_work_is_built_or_screened_costs_its_author_nothing() {
    for step in ["build", "bot"] {
        let dir = TestDir::new();
        dir.write("course.toml", COURSE);
        hand_in(&dir, "class/s1", "arena bot easy");
        dir.ok("course run class --out r");
        let stored = || (marks(&dir), dir.read("r/course.json"), dir.records("r"));
        let before = stored();

        let stalled = dir.path("stalled");
        let stall_once =
            format!("[ -e '{0}' ] || {{ touch '{0}'; sleep 600; }}\n", stalled.display());
        dir.write("late/s1/bot.toml", "build = 'sh build.sh'\nrun = 'sh bot.sh'");
        for (script, rest) in [("build", "true"), ("bot", "exec arena bot search:6")] {
            let first = if script == step { &stall_once } else { "" };
            dir.write(&format!("late/s1/{script}.sh"), format!("{first}{rest}\n"));
        }
        let arena = dir.command("course run late --out r").spawn().unwrap();
        wait_until(|| stalled.exists());
        signal(&arena, Signal::INT);
        Output::after(arena).expect_status(130);
        assert_eq!((stored(), dir.processes()), (before, 0), "{step}");

        dir.ok("course run late --out r");
        assert_eq!(marks(&dir), "s1:35", "{step}");
    }
}

#[test]
fn a_sparse_schedule_gives_everyone_the_same_number_of_opponents() {
    let dir = TestDir::new();
    dir.write(
        "course.toml",
        COURSE.replace("pairs = 6\nextra-pairs = 4", "pairs = 1\nextra-pairs = 0\nboard = '4x3'"),
    );
    (0..9).for_each(|student| dir.write(&format!("class/s{student}.sh"), shell_bot("")));
    dir.ok("course run class --opponents 4 --analyze --out r");
    let standings = dir.csv("r/standings.csv");
    assert_eq!(standings.iter().filter(|row| row["games"] == "12").count(), 9);
    assert_contains(&dir.read("r/feedback/s0.html"), &["worst moves", "was better"]);
    assert_contains(&dir.refused("course run class --opponents 3 --out r"), &["even"]);
}

#[test]
fn the_handout_repeats_the_course_file_and_mistakes_in_that_name_their_line() {
    let dir = TestDir::new();
    dir.ok("course init c");
    dir.write(
        "c/course.toml",
        dir.read("c/course.toml")
            .replace("\"100ms\"", "\"20s\"")
            .replace("\"kalah\"", "\"bantumi\""),
    );
    dir.ok("course init c");
    assert_contains(
        &dir.read("c/handout/README.md"),
        &["bantumi 6x4", "20s a move", "at least 60% of the points against `normal`"],
    );
    assert_contains(
        &dir.ok("run c/handout/practice.toml --bot mine=./misfit --gauntlet mine --pairs 1").out,
        &["6 games", "bantumi"],
    );
    for (file, parts) in [
        ("\npars = 3", ["line 2", "`pairs`"]),
        ("\n[[threshold]]\nagainst = 'hadr'\nscore = 50\nmarks = 1", ["line 2", "`hard`"]),
        ("[[threshold]]\nagainst = 'hard'\nscore = 0.5\nmarks = 1", ["line 1", "percent"]),
    ] {
        dir.write("c/course.toml", file);
        assert_contains(&dir.refused("course init c"), &parts);
    }
}

#[test]
#[ignore = "needs Python, Node, Java, C++ and Landlock"]
fn the_example_class_goes_from_a_zip_to_marks_in_the_sandbox() {
    let dir = TestDir::new();
    dir.shell(&format!("python3 {} 10 class.zip", repository("examples/make_class.py").display()));
    dir.ok(&format!("course run class.zip --pairs 2 {GENEROUS_LIMITS} --out r"));
    let statuses = column(&dir.csv("r/marks.csv"), "status").join(" ");
    assert_eq!(statuses.matches("ok").count(), 8, "{}", dir.read("r/marks.csv"));
    assert_eq!(std::fs::read_dir(dir.path("r/feedback")).unwrap().count(), 10);
    assert_contains(&dir.read("r/games.jsonl"), &["\"seccomp\":true"]);
}

#[test]
fn a_rerun_remembers_the_roster_the_sheet_and_the_late_work() {
    let dir = TestDir::new();
    dir.write("course.toml", COURSE);
    hand_in(&dir, "class/007", "false");
    dir.write("roster.csv", "id,name\n007,Ann\n8,Ben\n");
    dir.write("sheet.csv", "Identifier,Grade,Maximum Grade\nParticipant 7,,20.00\n");
    let first = dir.ok("course run class --roster roster.csv --sheet sheet.csv --out r");
    assert_contains(
        &first.err,
        &["Run as `./bot.sh`", "the sheet is out of 20, and the marks are out of 35"],
    );
    hand_in(&dir, "late/7", "arena bot search:6");
    dir.write("r/feedback/gone.html", "");
    for downloads in ["late", "class", "class late"] {
        assert_contains(
            &dir.ok(&format!("course run {downloads} --out r")).err,
            &["1 of 1 submission"],
        );
        assert_eq!(marks(&dir), "007:35 8:0", "{downloads}");
        assert_contains(&dir.read("r/upload.csv"), &["Participant 7,35,"]);
    }
    assert!(!dir.path("r/feedback/gone.html").exists());

    dir.write("one/bot.toml", "run = 'true'");
    assert_contains(&dir.refused("course run one --out r"), &["is one bot"]);
    dir.write("course.toml", format!("{COURSE}[override]\n8 = {{ mark = 36, reason = 'x' }}"));
    assert_contains(
        &dir.refused("course run class --out r"),
        &["line 21", "above the maximum mark, 35"],
    );
}
