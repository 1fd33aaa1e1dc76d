//! What a student is given says nothing about who the others are.

use crate::course::{hand_in, quick_course};
use crate::support::*;

/// Replaces each figure that depends on the machine's speed.
fn without_times(page: &str) -> String {
    let is_time = |word: &str| {
        ["µs", "ms", "s"]
            .iter()
            .any(|unit| word.strip_suffix(unit).is_some_and(|it| it.parse::<f64>().is_ok()))
    };
    let words = page.split_inclusive([' ', '"', '>', ',', ';']);
    words
        .map(
            |word| if is_time(word.trim_end_matches([' ', '"', ',', ';'])) { "TIME" } else { word },
        )
        .collect()
}

/// Returns all that student 10 gets, in a class whose other works have these ids.
fn received(ids: [u32; 5]) -> String {
    let dir = TestDir::new();
    quick_course(&dir, "opponents = 4\nbonus = [{ top = 2, marks = 5 }]\nbonus-pairs = 1");
    // Both classes start from one record, so that they have the same secret.
    dir.write("r/course.json", r#"{"format":1,"title":"","secret":"s","pseudonyms":{},"baselines":1,"hides_baselines":false,
"scheme":{"thresholds":[],"bonuses":[],"overrides":{}},"submissions":[],"students":[],"marked":{},"changes":[]}"#);
    hand_in(&dir, "d/10", "arena bot search:2");
    for (id, robot) in ids.into_iter().zip(["easy", "normal", "search:1", "search:3", "search:4"]) {
        hand_in(&dir, &format!("d/{id}"), &format!("arena bot {robot}"));
    }
    dir.ok("course run d --out r");
    let rows = dir.csv("r/marks.csv");
    let page = dir.read("r/feedback/10.html");
    assert!(rows.iter().all(|row| page.contains(&row["pseudonym"])));
    without_times(&page) + &dir.all_text_in("r/public")
}

#[test]
fn permuting_the_others_ids_changes_nothing_that_a_student_gets() {
    let (one, other) = (received([1, 2, 11, 12, 13]), received([13, 11, 2, 1, 12]));
    let difference = one.split(',').zip(other.split(',')).find(|(a, b)| a != b);
    assert_eq!((difference, one.len()), (None, other.len()));
    assert_lacks(&one, &["424242"]);
}

#[test]
fn a_course_that_the_first_release_numbered_by_id_shows_no_classmate_on_a_page() {
    let dir = TestDir::new();
    dir.copy(&repository("tests/data/release-1/."), ".");
    dir.write("late/s3.sh", shell_bot(""));
    dir.ok("course run class late --out marking");
    let rows = dir.csv("marking/marks.csv");
    assert_eq!(column(&rows, "pseudonym")[..2], ["copper-otter-60", "crimson-gecko-92"]);
    assert_eq!(rows[0]["easy_10_games"], "1 to 6");
    assert_lacks(&dir.read("marking/feedback/s3.html"), &["copper-otter-60"]);
}
