//! Who gets whose mark, from each learning system's download to its sheet.

use crate::course::{marks, names_in_zip, quick_course};
use crate::support::*;

/// Writes a download in `d`. Each bot that works gets 50; a path that begins with `!` gets 0.
fn download(paths: &[&str]) -> TestDir {
    let dir = TestDir::new();
    quick_course(&dir, "\nclass-pairs = 0");
    for path in paths {
        match path.strip_prefix('!') {
            Some(path) => dir.write(&format!("d/{path}"), format!("#!/bin/sh\n# {path}\nexit 1\n")),
            None => dir.write(&format!("d/{path}"), shell_bot(path)),
        }
    }
    dir
}

/// Uses a sheet as the roster too. In `sheet`, `{50}` is an empty cell that must become 50.
#[track_caller]
fn check_sheet(dir: &TestDir, flags: &str, sheet: &str) -> Output {
    let parts: Vec<&str> = sheet.split(['{', '}']).collect();
    dir.write("sheet.csv", parts.iter().step_by(2).copied().collect::<String>());
    let roster = if flags.contains("--roster") { "" } else { "--roster sheet.csv" };
    let output = dir.ok(&format!("course run d --sheet sheet.csv {roster} {flags} --out r"));
    assert_eq!(dir.read("r/upload.csv"), parts.concat(), "{}", output.err);
    output
}

#[test]
fn a_moodle_folder_s_number_is_the_participant_s_and_not_the_id_number() {
    let dir = download(&[
        "Ann A_1001_assignsubmission_file/bot.sh",
        "!Ben B_1002_assignsubmission_file/bot.sh",
    ]);
    let sheet = "Identifier,Full name,ID number,Grade,Maximum grade
Participant 1001,Ann A,7777,{50},50.00\nParticipant 1002,Ben B,1001,{0},50.00\nParticipant 1003,Cy C,1002,{0},50.00\n";
    check_sheet(&dir, "", sheet);
    assert_eq!(column(&dir.csv("r/marks.csv"), "status"), ["ok", "screen-failed", "missing"]);
    let folders = ["Ann A_1001", "Ben B_1002", "Cy C_1003"];
    let pages = folders.map(|folder| format!("{folder}_assignsubmission_file_/feedback.html"));
    assert_eq!(names_in_zip(&dir, "r/feedback.zip"), pages);
}

#[test]
fn a_moodle_worksheet_serves_in_any_language() {
    for (header, word) in [
        ("ID,Vollständiger Name,Status,Bewertung,Bestwertung", "Teilnehmer/in"),
        ("Identifiant,Nom complet,Statut,Note,Note maximale", "Participant"),
        ("Azonosító,Teljes név,Állapot,Pont,Maximális pont", "Résztvevő "),
    ] {
        let dir = download(&[
            "Anna A_11_assignsubmission_file/bot.sh",
            "!Ben B_12_assignsubmission_file/bot.sh",
        ]);
        let rows =
            format!("{word}11,Anna A,x,{{50}},\"50,00\"\n{word}12,Ben B,x,{{0}},\"50,00\"\n");
        check_sheet(&dir, "", &format!("{header}\n{rows}"));
    }
}

#[test]
fn moodle_s_teams_are_found_by_name_whatever_their_numbers() {
    let dir = download(&[
        "Red 1_12_assignsubmission_file/bot.sh",
        "!Blue_31_assignsubmission_file/bot.sh",
        "Default group_assignsubmission_file/bot.sh",
    ]);
    let sheet = "Identifier,Full name,Group,Grade
Participant 11,Ann A,Red_1:,{50}\nParticipant 31,Ben B,Red_1:,{50}\nParticipant 12,Cy C,Green,{0}
Participant 14,Ed E,Blue,{0}\nParticipant 15,Flo F,Default group,{50}\n";
    check_sheet(&dir, "", sheet);
    let pages = [
        "Blue_31_assignsubmission_file_/feedback.html",
        "Red 1_12_assignsubmission_file_/feedback-11.html",
        "Red 1_12_assignsubmission_file_/feedback-31.html",
        "send-by-hand/12.html",
        "send-by-hand/15.html",
    ];
    assert_eq!(names_in_zip(&dir, "r/feedback.zip"), pages);

    quick_course(&dir, "\nclass-pairs = 0\noverride.31 = { mark = 5, reason = 'Took no part' }");
    dir.ok("course run --out r");
    assert!(names_in_zip(&dir, "r/feedback.zip").contains(&"send-by-hand/31.html".to_owned()));
    assert_contains(&dir.csv("r/marks.csv")[0]["flags"], &["differs from their group"]);
}

#[test]
fn canvas_has_text_entries_excused_students_and_split_names() {
    let dir = download(&[
        "aann_4001_90001_bot.sh",
        "bben_LATE_4002_90002_bot.sh",
        "ccy_4003_text.html",
        "ddi_4004_link.html",
    ]);
    let sheet = "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,Kalah (77)\n    Points Possible,,,,,,50.00
A,Ann,4001,4005,ann,S1,{50}\nB,Ben,4002,s2,ben,S1,{50}\nC,Cy,4003,s3,cy,S1,{0}\nD,Di,4004,s4,di,S1,{0}
E,Ed,4005,4001,ed,S1,{0}\nF,Flo,4006,s6,flo,S1,EX\nG,Gil,4007,s7,gil,S1,N/A\n";
    assert_contains(
        &check_sheet(&dir, "", sheet).err,
        &["keeps what it said for 4006 (EX) and 4007 (N/A)"],
    );
    assert_contains(
        &names_in_zip(&dir, "r/feedback.zip").join(" "),
        &["bben_LATE_4002_90002_feedback.html"],
    );
}

#[test]
fn a_canvas_team_s_members_get_no_zero_and_get_its_mark_from_the_group_export() {
    let dir = download(&["red_1_4001_90001_bot.sh", "!blue_1_4003_90002_bot.sh"]);
    let sheet = |ben: &str| {
        format!(
            "Student,ID,Section,Kalah (77)\n\"A, Ann\",4001,S,{{50}}\n\"B, Ben\",4002,S,{ben}\n\"C, Cy\",4003,S,{{0}}\n"
        )
    };
    assert_contains(&check_sheet(&dir, "", &sheet("")).err, &["may be a team's work"]);
    dir.write("groups.csv", "name,canvas_user_id,user_id,group_name\nAnn,4001,1,Red_1\nBen,4002,2,Red_1\nCy,4003,3,Blue_1\n");
    check_sheet(&dir, "--roster groups.csv", &sheet("{50}"));
}

#[test]
fn blackboard_and_brightspace_count_the_latest_attempt() {
    let dir = download(&[
        "!K 1_a_lee_attempt_2026-11-30-10-00-00_bot.sh",
        "K 1_a_lee_attempt_2026-12-01-10-00-00_new.sh",
        "K 1_bo_attempt_2026-11-30-10-00-00_bot.sh",
        "!K 1_bo_attempt_2026-12-01-10-00-00_new.sh",
    ]);
    let sheet = "Last Name\tUsername\tStudent ID\tK 1 [Total Pts: 50 Score] |7\nLee\ta_lee\t1\t{50}\nLi\tbo\t2\t{0}\n";
    check_sheet(&dir, "", sheet);

    let dir = download(&[
        "!2-5 - Ann Lee - Nov 30, 2026 900 PM/bot.sh",
        "2-5 - Ann Lee - Dec 1, 2026 900 AM/bot.sh",
    ]);
    let sheet = "OrgDefinedId,Last Name,First Name,K Points Grade <Numeric MaxPoints:50>,End-of-Line Indicator
#1,Lee,Ann,{50},#\n#2,Li,Bo,{0},#\n";
    dir.write("sheet.csv", sheet);
    assert_contains(&dir.refused("course run d --roster sheet.csv --out r"), &["--id-column name"]);
    check_sheet(&dir, "--id-column name", sheet);
    dir.ok("course run --out r");
    assert_eq!(marks(&dir), "1:50 2:0");
}

#[test]
fn ilias_github_and_gradescope_mark_their_teams() {
    let dir = download(&[
        "K/Abgaben/Team 4/Lee_Ann_al_2/bot.sh",
        "K/Abgaben/Team 4/Li_Bo_b_li_1/notes.pdf",
    ]);
    dir.write("d/K/Abgaben/Team 4/Li_Bo_b_li_1/notes.pdf", "");
    dir.write("roster.csv", "Matrikelnummer;Benutzername\n1;al\n3;b_li\n");
    dir.ok("course run d --roster roster.csv --out r");
    assert_eq!(marks(&dir), "1:50 3:50");

    let dir = download(&["k-submissions/k-ann/bot.sh"]);
    dir.write("roster.csv", "github_username,roster_identifier,student_repository_name\nann,s1,k-x\nbo,s2,k-ann\ncy,s3,k-ann\n");
    dir.ok("course run d --roster roster.csv --out r");
    assert_eq!(marks(&dir), "s1:0 s2:50 s3:50");

    let dir = download(&["export/submission_501/bot.sh", "export/submission_502/bot.sh"]);
    let document = |number, sid| {
        format!(
            "submission_{number}:\n  :submitters:\n  - :sid: '{sid}'\n  :output: |+\n    done\n\n"
        )
    };
    dir.write(
        "d/export/submission_metadata.yml",
        format!("---\n{}...\n{}", document(501, 41), document(502, 42)),
    );
    dir.write("roster.csv", "id,name\n41,Ann\n42,Ben\n");
    dir.ok("course run d --roster roster.csv --out r");
    assert_eq!(marks(&dir), "41:50 42:50");
}

#[test]
fn what_is_ambiguous_is_refused_with_the_flag_that_settles_it() {
    let dir = download(&["kalah_2026_1001_bot.sh", "kalah_2026_1002_bot.sh"]);
    assert_contains(&dir.refused("course run d --out r"), &["--layout folders"]);
    assert_contains(
        &dir.refused("course run d --layout moodle --out r"),
        &["fits the layout moodle"],
    );
    dir.write("sheet.csv", "id,name,Mark,Note\nkalah_2026_1001_bot,Ann,,extension agreed\n");
    assert_contains(&dir.refused("course run d --sheet sheet.csv --out r"), &["--sheet-column"]);
    dir.ok("course run d --layout folders --sheet sheet.csv --sheet-column Mark --out r");
    assert_eq!(marks(&dir), "kalah_2026_1001_bot:50 kalah_2026_1002_bot:50");
    assert_contains(&dir.read("r/upload.csv"), &["Ann,50,extension agreed"]);
}

#[test]
fn the_dry_run_shows_the_join_and_a_dash_is_no_group() {
    let dir = download(&["1/bot.sh"]);
    dir.write("roster.csv", b"id,name,group\n1,\xa3ukasz,-\n2,Ben,-\n");
    let dry = dir.ok("course run d --roster roster.csv --out r --dry-run");
    let said = [
        "layout folders",
        "ids in `id` (id); groups in `group`",
        "roster.csv is not Unicode",
        "Sent nothing: 2.",
    ];
    assert_contains(&dry.err, &said);
    assert_contains(&dry.out, &["id 1 in `id`", "sent nothing"]);
    assert!(!dir.path("r/course.json").exists() && dir.all_text_in("r/submissions").is_empty());
}

#[test]
fn a_roster_at_its_limit_joins_with_its_groups() {
    let dir = download(&["9999/bot.sh"]);
    let rows: String =
        (0..10_000).map(|id| format!("{id},Student {id},Team {}\n", id / 2)).collect();
    dir.write("roster.csv", format!("id,name,group\n{rows}"));
    let table = dir.ok("course run d --roster roster.csv --out r --dry-run").out;
    assert_eq!(
        (
            table.matches("partner in group Team 4999").count(),
            table.matches("sent nothing").count()
        ),
        (1, 9_998)
    );
}
