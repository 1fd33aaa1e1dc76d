//! What only the staff see.

use std::io::{self, Write};

use serde_json::json;

use crate::domain::course::{Class, Mark, Status, Test};
use crate::domain::text::{self, escape_formula};
use crate::report::csv_files::figure;
use crate::report::{Table, figures};

pub(super) fn marks_csv(
    class: &Class,
    marks: &[Mark<'_>],
    likenesses: &[(Vec<String>, String)],
    file: impl Write,
) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(file);
    let plain =
        "id,name,group,mark,status,reason,flags,rank,bonus,pseudonym,submission,hash,likeness"
            .split(',')
            .map(str::to_owned);
    let of_thresholds = class.scheme.thresholds.iter().flat_map(|threshold| {
        ["marks", "score", "low", "high", "games"].map(|what| {
            escape_formula(&format!("{}_{}_{what}", threshold.against, threshold.score))
                .into_owned()
        })
    });
    csv.write_record(plain.chain(of_thresholds))?;
    for mark in marks {
        let (person, id) =
            (&mark.student.person, mark.submission.map_or("", |submission| &submission.id));
        let likeness = likenesses
            .iter()
            .filter(|(ids, _)| ids.iter().any(|other| other == id))
            .map(|(_, fact)| fact.as_str());
        let test = |test: &Test<'_>| {
            let score =
                test.score.map_or([None; 3], |score| [Some(score.value), score.low, score.high]);
            (test.marks().to_string(), score.map(|share| figure(share, 2)), games_of(test))
        };
        csv.serialize((
            [&person.id, &person.name, &mark.student.group].map(|cell| escape_formula(cell)),
            (
                mark.total().to_string(),
                mark.status(),
                escape_formula(mark.reason()),
                mark.flags().join("; "),
            ),
            (
                mark.rank,
                mark.bonus.to_string(),
                class.pseudonyms.get(id),
                escape_formula(id),
                mark.hash(),
            ),
            escape_formula(&likeness.collect::<Vec<_>>().join(" ")),
            mark.tests.iter().map(test).collect::<Vec<_>>(),
        ))?;
    }
    csv.flush()
}

/// The numbers of a test's games, which are consecutive.
pub(super) fn games_of(test: &Test<'_>) -> String {
    let ends = test.games.first().zip(test.games.last());
    ends.map(|(first, last)| format!("{} to {}", first.scheduled.game(), last.scheduled.game()))
        .unwrap_or_default()
}

pub(super) fn changes_csv(class: &Class, file: impl Write) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(file);
    csv.write_record("when,id,was,now,hash_was,hash_now".split(','))?;
    for change in &class.changes {
        let marks = [change.was, Some(change.now)].map(|mark| mark.map(|mark| mark.to_string()));
        csv.serialize((
            &change.when,
            escape_formula(&change.id),
            marks,
            &change.hash_was,
            &change.hash_now,
        ))?;
    }
    csv.flush()
}

/// Who cannot play and why, who sent nothing, and who is not on the roster.
pub fn notices(class: &Class) -> String {
    let failed: Vec<_> =
        class.submissions.iter().filter(|submission| submission.status != Status::Ok).collect();
    let mut out = format!(
        "{} of {} can play.\n",
        text::number(class.submissions.len() - failed.len()),
        text::count(class.submissions.len(), "submission")
    );
    for submission in failed {
        out += &format!(
            "  {} ({}): {}\n",
            submission.id,
            submission.status,
            text::excerpt(&submission.reason, 160)
        );
    }
    for (label, is_meant) in [
        (
            "Sent nothing",
            (|student| student.submission.is_none())
                as fn(&&crate::domain::course::Student) -> bool,
        ),
        ("Not on the roster", |student| student.is_unlisted),
    ] {
        let ids: Vec<&str> = class
            .students
            .iter()
            .filter(is_meant)
            .map(|student| student.person.id.as_str())
            .collect();
        out.extend((!ids.is_empty()).then(|| format!("{label}: {}.\n", ids.join(", "))));
    }
    out
}

pub fn terminal(class: &Class, marks: &[Mark<'_>]) -> String {
    let row = |mark: &Mark<'_>| {
        let mut tests: Vec<&Test<'_>> = mark.tests.iter().collect();
        tests.dedup_by_key(|test| &test.threshold.against);
        let scores = tests.iter().filter_map(|test| {
            Some(format!("{} {:.0}%", test.threshold.against, test.score?.value))
        });
        let (person, rank) = (&mark.student.person, mark.rank.map(|rank| rank.to_string()));
        let (id, name) = (text::shorten(&person.id, 24), text::shorten(&person.name, 24));
        vec![
            id,
            name,
            mark.total().to_string(),
            rank.unwrap_or_default(),
            mark.status().to_string(),
            scores.collect::<Vec<_>>().join(", "),
            mark.flags().join("; "),
        ]
    };
    let legend = format!(
        "Marks are out of {}. Borderline means that the 95% interval straddles a threshold; the score itself decides.",
        class.scheme.most()
    );
    let header = vec!["Id", "Name", "Mark", "Rank", "Status", "Scores", "Flags"];
    Table { header, words: &[0, 1, 4, 5, 6], rows: marks.iter().map(row).collect(), legend }
        .to_string()
}

/// Gradescope's `results.json`, for one student.
pub fn autograder_json(mark: &Mark<'_>, most: f64, forfeits: &str) -> String {
    let test = |test: &Test<'_>| {
        let output = test.score.map(|score| {
            format!(
                "Scored {} in {}.",
                figures::estimate(score, |share| format!("{share:.1}%")),
                text::count(test.games.len(), "game")
            )
        });
        json!({
            "name": format!("At least {}% against {}", test.threshold.score, test.threshold.against),
            "score": test.marks(),
            "max_score": test.threshold.marks,
            "status": if test.is_passed() { "passed" } else { "failed" },
            "output": output.unwrap_or("Not played.".to_owned()),
        })
    };
    let mut scores: Vec<_> = mark.tests.iter().map(|test| json!({ "name": format!("Score against {}", test.threshold.against), "value": test.score.map_or(0.0, |score| score.value) })).collect();
    scores.dedup();
    let log = mark.submission.map_or("", |submission| &submission.log);
    let output = format!(
        "{} of {most} marks. Status: {}. {}\n{log}\n{forfeits}",
        mark.total(),
        mark.status(),
        mark.reason()
    );
    let tests: Vec<_> = mark.tests.iter().map(test).collect();
    format!(
        "{:#}\n",
        json!({ "score": mark.total(), "output": output.trim_end(), "output_format": "text", "test_output_format": "text", "tests": tests, "leaderboard": scores })
    )
}
