//! Flags and files are checked before the first game, and read as people save them.

use crate::support::*;

#[test]
fn a_mistake_in_a_tournament_file_is_refused_with_its_line() {
    let desk = Desk::new();
    let cases: [(&str, &[&str]); 8] = [
        ("pairs = 2\nmove-tme = \"1s\"", &["line 2", "Did you mean `move-time`?"]),
        ("\n\nmove-time = \"100\"", &["line 3", "with a unit"]),
        ("board = \"13x4\"", &["line 1", "1x1 to 12x12"]),
        ("\npairs = 0", &["line 2", "from 1 to"]),
        (
            "[[bot]]\ncommand = \"easy\"\n[[bot]]\ncomand = \"hard\"",
            &["line 4", "Did you mean `command`?"],
        ),
        ("bot = [\n\"easy\",\n\"hrad\"]", &["line 3", "Did you mean `hard`?"]),
        ("pie = true\nopenings = \"random:2\"", &["line 2", "one turn"]),
        ("pairs = 1\n\0\0", &["line 2", "not text"]),
    ];
    for (file, parts) in cases {
        desk.write("t.toml", file);
        has(&desk.refused("run t.toml --out r"), &[&["t.toml"], parts].concat());
        assert!(!desk.path("r").exists());
    }
}

#[test]
fn files_from_windows_read_as_clean_ones() {
    let desk = Desk::new();
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let tournament = "rng-seed = 3\nopenings = \"o.txt\"\nbot = [\"easy\", \"normal\"]\n";
    let openings = "# two\n4 1\n\n3, 2\n";
    for (folder, save) in
        [("clean", &str::to_owned as &dyn Fn(&str) -> String), ("windows", &saved)]
    {
        desk.write(&format!("{folder}/t.toml"), save(tournament));
        desk.write(&format!("{folder}/o.txt"), save(openings));
        desk.ok(&format!("run {folder}/t.toml {PATIENT} --out {folder}/r"));
    }
    assert_eq!(column(&desk.csv("clean/r/games.csv"), "opening"), ["4 1", "4 1", "3 2", "3 2"]);
    assert_eq!(desk.read("clean/r/games.csv"), desk.read("windows/r/games.csv"));
    desk.write("o.txt", "4 1\n4 4\n");
    has(&desk.refused("run --openings o.txt"), &["o.txt, line 2", "pit 4 is empty"]);
}

#[test]
fn a_bot_that_cannot_start_is_explained_before_any_game() {
    let desk = Desk::new();
    desk.write("plain.sh", shell_bot(""));
    desk.write("windows.sh", shell_bot("").replace('\n', "\r\n"));
    desk.shell("chmod +x windows.sh; mkdir empty");
    for (bot, advice) in [
        ("./nowhere", "does not exist"),
        ("sh nowhere.sh", "does not exist"),
        ("./plain.sh", "chmod +x"),
        ("./windows.sh", "CRLF"),
        ("empty", "no bot.toml"),
    ] {
        has(&desk.refused(&format!("run --bot '{bot}' --bot easy --out r")), &[advice]);
        assert!(!desk.path("r").exists());
    }
}

#[test]
fn a_bot_gets_its_folder_and_environment_and_is_built_once() {
    let desk = Desk::new();
    desk.write(
        "mine/source.sh",
        format!("echo \"$GREETING from $(basename \"$PWD\")\" >&2\n{}", shell_bot("")),
    );
    desk.write(
        "mine/bot.toml",
        "build = \"sh -c 'cp source.sh made; echo built >> builds'\"\nrun = \"sh made\"",
    );
    desk.write("t.toml", "bot = [\"easy\", { folder = \"mine\", env = { GREETING = \"hello\" } }]");
    (0..2).for_each(|_| drop(desk.ok(&format!("run t.toml --pairs 1 {PATIENT} --out r"))));
    has(&desk.everything_in("r/logs"), &["hello from mine"]);
    assert_eq!((desk.read("mine/builds").as_str(), desk.records("r").len()), ("built\n", 2));
}

#[test]
fn sizes_past_their_limits_are_refused() {
    let desk = Desk::new();
    for flags in [
        "--pairs 0",
        "--pairs 9999999 --openings start",
        "--jobs 9999",
        "--memory 1kB",
        "--move-time 2days",
        "--shard 3/2",
        "--shard 1/2",
        "--bot search:21",
    ] {
        assert!(desk.refused(&format!("run {flags}")).starts_with("error: "), "{flags}");
    }
    assert!(!desk.path("results").exists());
}
