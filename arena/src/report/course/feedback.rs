//! A page for each student, with nothing of anybody else's but pseudonyms and moves.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use askama::Template;
use zip::write::SimpleFileOptions;

use super::staff::games_of;
use crate::domain::course::{Class, Mark, Student, Test};
use crate::domain::text;
use crate::domain::tournament::BotId;
use crate::report::html::{Audience, BotSection, PageGames};
use crate::report::{Report, Table, figures};
use crate::storage::StorageError;
use crate::storage::files::{self, FileError};

#[derive(Template)]
#[template(path = "feedback.html")]
struct Page<'a> {
    title: &'a str,
    mark: &'a Mark<'a>,
    most: f64,
    facts: Vec<(&'static str, String)>,
    sheet: Table,
    log: &'a str,
    played: Option<(BotSection, PageGames)>,
}

pub(super) fn write(
    class: &Class,
    report: Option<&Report>,
    marks: &[Mark<'_>],
    folder: &Path,
) -> Result<(), StorageError> {
    let (pages, mut for_moodle, mut names) = (folder.join("feedback"), Vec::new(), BTreeSet::new());
    for mark in marks {
        let name = page_name(mark.student, &names);
        let (page, path) = (Page::new(class, report, mark)?, pages.join(&name));
        files::replace_with(&path, |file| page.write_into(file))?;
        let own = mark.submission.filter(|submission| mark.student.has_id(&submission.id));
        for_moodle.extend(
            own.and_then(|submission| submission.moodle_folder.as_ref())
                .map(|folder| (format!("{folder}/feedback.html"), path)),
        );
        names.insert(name.to_lowercase());
    }
    remove_pages_other_than(&names, &pages)?;
    if for_moodle.is_empty() {
        return Ok(());
    }
    Ok(write_zip(&folder.join("feedback.zip"), &for_moodle)?)
}

/// A page of somebody who is no longer in the class would go on showing an old mark.
fn remove_pages_other_than(names: &BTreeSet<String>, pages: &Path) -> Result<(), FileError> {
    for page in fs::read_dir(pages).into_iter().flatten().flatten() {
        let name = page.file_name().to_string_lossy().to_lowercase();
        if name.ends_with(".html") && !names.contains(&name) {
            fs::remove_file(page.path()).map_err(FileError::of("remove", &page.path()))?;
        }
    }
    Ok(())
}

/// The student's id, with a digest if it had to be changed or is taken.
fn page_name(student: &Student, taken: &BTreeSet<String>) -> String {
    let (id, plain) = (&student.person.id, text::file_name(&student.person.id));
    let is_free = plain == *id && !taken.contains(&format!("{}.html", plain.to_lowercase()));
    if is_free {
        format!("{plain}.html")
    } else {
        format!("{plain}-{:.6}.html", BotId::of([id]).to_string())
    }
}

fn write_zip(path: &Path, entries: &[(String, std::path::PathBuf)]) -> Result<(), FileError> {
    files::replace_with(path, |file| {
        let mut zip = zip::ZipWriter::new(file);
        for (name, page) in entries {
            zip.start_file(name, SimpleFileOptions::default())?;
            zip.write_all(&fs::read(page)?)?;
        }
        zip.finish().map(drop).map_err(io::Error::from)
    })
}

impl<'a> Page<'a> {
    fn new(
        class: &'a Class,
        report: Option<&Report>,
        mark: &'a Mark<'a>,
    ) -> Result<Self, StorageError> {
        let row = |test: &Test<'_>| {
            let score = test.score.map_or("not played".to_owned(), |score| {
                figures::estimate(score, |share| format!("{share:.1}%"))
            });
            let marks = format!("{} of {}", test.marks(), test.threshold.marks);
            vec![
                test.threshold.against.clone(),
                format!("{}%", test.threshold.score),
                score,
                games_of(test),
                marks,
            ]
        };
        let sheet = Table {
            header: vec!["Against", "Needed", "Your score", "Games", "Marks"],
            words: &[0],
            rows: mark.tests.iter().map(row).collect(),
            legend: "Your score is your share of the points, with its 95% interval in brackets. The score itself decides.".to_owned(),
        };
        let playing =
            class.submissions.iter().filter(|submission| submission.bot.is_some()).count();
        let facts = [
            ("Decided by the staff", mark.decided.map(|decided| decided.reason.clone())),
            ("On the leaderboard", mark.bot.zip(report).map(|(bot, report)| report.label(bot))),
            (
                "Rank",
                mark.rank.map(|rank| format!("{rank} of {playing}, for a bonus of {}", mark.bonus)),
            ),
            ("Your files' SHA-256", Some(mark.hash().to_owned()).filter(|hash| !hash.is_empty())),
            (
                "Game",
                report.map(|report| {
                    format!(
                        "{}, with --rng-seed {}",
                        report.tournament().setup,
                        report.tournament().rng_seed
                    )
                }),
            ),
        ];
        let played = |(bot, report): (usize, &Report)| {
            Ok::<_, StorageError>((
                BotSection::new(report, bot)?,
                PageGames::new(report, &report.games_of(bot), Audience::Author(bot))?,
            ))
        };
        Ok(Self {
            title: &class.title,
            mark,
            most: class.scheme.most(),
            facts: facts.into_iter().filter_map(|(label, fact)| Some((label, fact?))).collect(),
            sheet,
            log: mark.submission.map_or("", |submission| submission.log.trim()),
            played: mark.bot.zip(report).map(played).transpose()?,
        })
    }
}
