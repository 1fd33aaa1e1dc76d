//! What must not move a released mark: newer lists, other students' work, and a moved folder.

use crate::course::{marks, names_in_zip, quick_course};
use crate::support::*;

const LATE: &str = "late = { deadline = 2026-12-01T12:00:00Z, penalty = 10 }";

/// Ann and Bob are partners, Ann sent their work, and Eve sent nothing.
fn released_group() -> TestDir {
    let dir = TestDir::new();
    quick_course(&dir, "");
    dir.write("d/ann.sh", shell_bot("ann"));
    dir.write("roster.csv", "id,group\nann,G1\nbob,G1\neve,\n");
    dir.ok("course run d --roster roster.csv --out r");
    dir.ok("course release r");
    assert_eq!(marks(&dir), "ann:50 bob:50 eve:0");
    dir
}

#[test]
fn a_newer_roster_moves_no_released_mark_until_the_course_file_says_so() {
    let dir = released_group();
    dir.write("new.csv", "id,group\nann,G2\nbob,G1\neve,G2\n");
    for _ in 0..2 {
        let warnings = dir.ok("course run --roster new.csv --out r").err;
        assert_contains(&warnings, &["at the release, for bob and eve"]);
        assert_eq!(marks(&dir), "ann:50 bob:50 eve:0");
    }
    quick_course(&dir, "student.eve.submission = 'ann'\nstudent.bob.submission = 'ann'");
    dir.ok("course run --out r");
    assert_eq!(marks(&dir), "ann:50 bob:50 eve:50");
}

#[test]
fn a_student_who_leaves_the_roster_takes_nobody_s_mark_with_them() {
    let dir = released_group();
    dir.write("new.csv", "id,group\nbob,G1\neve,\n");
    dir.ok("course run --roster new.csv --out r");
    assert_eq!(marks(&dir), "bob:50 eve:0 ann:50");
}

#[test]
fn a_stray_entry_is_pointed_out_and_leaves_a_released_zero() {
    let dir = released_group();
    dir.write("late/evee.sh", shell_bot("eve"));
    let warnings = dir.ok("course run late --out r").err;
    assert_contains(&warnings, &["their released mark stays", "`evee` matched nobody"]);
    assert_eq!(marks(&dir), "ann:50 bob:50 eve:0 evee:50");

    quick_course(&dir, "student.eve.submission = 'evee'");
    dir.ok("course run --out r");
    assert_eq!(marks(&dir), "ann:50 bob:50 eve:50");
}

#[test]
fn an_excluded_student_s_file_does_not_replace_their_partner_s_work() {
    let dir = released_group();
    quick_course(&dir, "exclude = ['bob']");
    dir.write("late/bob/appeal.txt", "Please let me back in.");
    assert_contains(&dir.ok("course run late --out r").err, &["`bob` is not taken"]);
    assert_eq!(marks(&dir), "ann:50 bob: eve:0");
}

#[test]
fn a_student_who_changes_team_keeps_their_mark_and_their_page_goes_to_neither_team() {
    let dir = TestDir::new();
    quick_course(&dir, "");
    dir.write("d/Red_7_assignsubmission_file/bot.sh", shell_bot("red"));
    dir.write("d/Green_8_assignsubmission_file/notes.txt", "No program.");
    let roster = |team: &str| format!("id,name,group\n1,Ann,Red\n2,Bob,Green\n3,Cy,{team}\n");
    dir.write("roster.csv", roster("Red"));
    dir.ok("course run d --roster roster.csv --out r");
    dir.ok("course release r");
    dir.write("roster.csv", roster("Green"));
    dir.ok("course run --out r");
    assert_eq!(marks(&dir), "1:50 2:0 3:50");
    assert!(names_in_zip(&dir, "r/feedback.zip").contains(&"send-by-hand/3.html".to_owned()));
}

#[test]
fn a_reinstated_student_has_all_the_games_that_they_were_released_with() {
    let dir = TestDir::new();
    quick_course(&dir, "student.1.pairs = 4");
    dir.write("d/1.sh", shell_bot("1"));
    dir.write("d/2.sh", shell_bot("2"));
    dir.ok("course run d --out r");
    dir.ok("course release r");
    let released = (marks(&dir), dir.csv("r/games.csv").len(), dir.records("r").len());
    for decisions in ["exclude = [1]", ""] {
        quick_course(&dir, decisions);
        dir.ok("course run --out r");
    }
    assert_eq!((marks(&dir), dir.csv("r/games.csv").len(), dir.records("r").len()), released);
}

#[test]
fn the_time_of_late_work_is_not_given_to_the_work_beside_it() {
    let dir = TestDir::new();
    quick_course(&dir, LATE);
    dir.write("d/1.sh", shell_bot("1"));
    dir.ok("course run d --out r");
    dir.ok("course release r");
    dir.write("d/2.sh", shell_bot("2"));
    for _ in 0..2 {
        dir.ok("course run d --submitted 2026-12-03T09:00 --out r");
        assert_eq!(marks(&dir), "1:50 2:40");
    }
}

#[test]
fn new_work_does_not_take_the_time_of_the_work_that_it_replaces() {
    let dir = TestDir::new();
    quick_course(&dir, LATE);
    let sheet =
        |time: &str| format!("Identifier,Full name,Grade,submitted\nParticipant 1,Bob,,{time}\n");
    dir.write("d/Bob_1_assignsubmission_file/bot.sh", shell_bot("first"));
    dir.write("sheet.csv", sheet("2026-11-30T10:00:00Z"));
    dir.ok("course run d --sheet sheet.csv --out r");
    dir.ok("course release r");

    dir.write("d/Bob_1_assignsubmission_file/bot.sh", shell_bot("second"));
    assert_contains(&dir.ok("course run d --out r").err, &["it is not known when 1 sent"]);
    dir.write("sheet.csv", sheet("2026-12-02T10:00:00Z"));
    dir.ok("course run --out r");
    assert_eq!(marks(&dir), "1:45");
}

#[test]
fn a_new_copy_of_a_list_is_read_with_the_columns_that_were_named() {
    let dir = TestDir::new();
    quick_course(&dir, "");
    dir.write("d/k1.sh", shell_bot(""));
    for name in ["old.csv", "new.csv"] {
        dir.write(name, "id,key\n1,k1\n2,k2\n");
    }
    dir.ok("course run d --roster old.csv --id-column key --out r");
    let before = marks(&dir);
    assert_contains(&dir.ok("course run --roster new.csv --out r").err, &["`key`"]);
    assert_eq!(marks(&dir), before);

    dir.write("other.csv", "id\nk1\nk2\n");
    dir.ok("course run --roster other.csv --out r");
    assert_eq!(marks(&dir), "k1:50 k2:0");
}

#[test]
fn a_moved_folder_goes_by_its_own_copies_and_replays_work_from_before_an_exclusion() {
    let dir = TestDir::new();
    dir.write("roster.csv", "id\n1\n2\n");
    for (version, decisions) in [("old", ""), ("new", ""), ("new", "exclude = [1]"), ("new", "")] {
        quick_course(&dir, decisions);
        dir.write("d/1.sh", shell_bot(version));
        dir.ok("course run d --roster roster.csv --out r");
    }
    dir.ok("course archive r --out kept.zip");
    dir.write("course.toml", dir.read("course.toml").replace("marks = 50", "marks = 30"));
    dir.write("roster.csv", "id\n7\n");

    let elsewhere = TestDir::new();
    let archive = std::fs::File::open(dir.path("kept.zip")).unwrap();
    zip::ZipArchive::new(archive).unwrap().extract(elsewhere.path("")).unwrap();
    elsewhere.shell("mv kept r");
    dir.shell("rm -r r");
    for _ in 0..2 {
        elsewhere.ok("course run --out r");
        assert_eq!(marks(&elsewhere), "1:50 2:0");
    }
    assert_contains(&elsewhere.ok("replay r 1 --wire").out, &["(finished) is the same as"]);
}
