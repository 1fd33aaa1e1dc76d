//! The outputs of a study of the first player's advantage.

use std::io::{self, Write};
use std::path::Path;

use askama::Template;
use serde_json::json;

use super::charts::{self, Chart};
use super::csv_files::figure;
use super::{Table, figures};
use crate::domain::stats::Estimate;
use crate::domain::study::{Finding, Section, Study};
use crate::domain::text::{self, escape_formula};
use crate::storage::files::{self, FileError};

const LEGEND: &str = "Figures are for the first seat, with 95% intervals in brackets; repeated games count once towards those. Exact is the margin under perfect play, where it has been solved.";

/// The findings of one section.
pub(super) struct Chapter<'a> {
    pub section: Section,
    pub title: &'static str,
    /// Who played, and from where.
    pub players: String,
    pub findings: &'a [Finding],
}

#[derive(Template)]
#[template(path = "advantage.html")]
struct Page<'a> {
    title: &'static str,
    chapters: Vec<(Chapter<'a>, Table, [Chart; 2])>,
    command: String,
}

fn chapters(findings: &[Finding]) -> impl Iterator<Item = Chapter<'_>> {
    findings.chunk_by(|a, b| a.section == b.section).map(|findings| {
        let Finding { section, bot, setup, .. } = &findings[0];
        let (title, players) = match section {
            Section::Skill => ("By skill", format!("Each bot against itself, at {setup}, from the start position.")),
            Section::FirstTurns => ("By first turn", format!("{bot} against itself, at {setup}, after each first turn. Pit 1 is next to the store.")),
            Section::Variants => ("By rules and board", format!("{bot} against itself, from the start position.")),
        };
        Chapter { section: *section, title, players, findings }
    })
}

impl Chapter<'_> {
    /// A page has room for the interval of every share, and a terminal for that of the score.
    fn sheet(&self, is_wide: bool) -> Table {
        let percent = |share: f64| format!("{:.0}%", 100.0 * share);
        let row = |finding: &Finding| {
            let cell = |estimate: Option<Estimate>, write: &dyn Fn(f64) -> String| {
                estimate.map(|e| figures::estimate(e, write)).unwrap_or_default()
            };
            let share = |share: Option<Estimate>| {
                if is_wide {
                    cell(share, &percent)
                } else {
                    share.map(|share| percent(share.value)).unwrap_or_default()
                }
            };
            let mut cells = vec![
                finding.label(),
                format!(
                    "{} ({})",
                    text::number(finding.games),
                    text::number(finding.distinct_games)
                ),
            ];
            cells.extend([finding.wins, finding.draws, finding.losses].map(share));
            cells.extend([
                cell(finding.score, &percent),
                cell(finding.elo, &figures::elo),
                cell(finding.seed_margin, &figures::seeds),
            ]);
            cells.push(finding.exact.map_or("–".to_owned(), figures::value));
            cells
        };
        let swaps = self.findings.iter().filter_map(|finding| {
            Some(format!("{} ({})", percent(finding.swaps?.value), finding.label()))
        });
        let (swaps, forfeits) = (
            text::list(swaps),
            self.findings.iter().map(|finding| finding.forfeits).sum::<usize>(),
        );
        let notes = [
            (!swaps.is_empty()).then(|| format!("The pie was taken in {swaps} of games.")),
            (forfeits > 0).then(|| {
                format!(
                    "Left out: {}, which `arena report` explains for each part.",
                    text::count(forfeits, "forfeited game")
                )
            }),
        ];
        Table {
            header: vec![
                ["Bot", "First turn", "Game"][self.section as usize],
                "Games (distinct)",
                "Wins",
                "Draws",
                "Losses",
                "Score",
                "Elo",
                "Seed margin",
                "Exact",
            ],
            words: &[0],
            rows: self.findings.iter().map(row).collect(),
            legend: notes.into_iter().flatten().collect::<Vec<_>>().join(" "),
        }
    }
}

pub fn terminal(findings: &[Finding]) -> String {
    let tables = chapters(findings).map(|chapter| {
        format!("{}. {}\n\n{}\n", chapter.title, chapter.players, chapter.sheet(false))
    });
    format!("{}{LEGEND}\n", tables.collect::<String>())
}

pub fn json(study: &Study, findings: &[Finding]) -> String {
    format!("{:#}\n", json!({ "format": 1, "rng_seed": study.rng_seed, "findings": findings }))
}

/// Writes every derived file into the study's folder.
pub fn write(study: &Study, findings: &[Finding], folder: &Path) -> Result<(), FileError> {
    files::replace(&folder.join("advantage.json"), json(study, findings))?;
    files::replace_with(&folder.join("advantage.csv"), |file| csv(findings, file))?;
    let mut page = Page {
        title: "What is moving first worth?",
        chapters: Vec::new(),
        command: super::html::repeatable(&study.command, study.rng_seed),
    };
    for chapter in chapters(findings) {
        let (sheet, charts) = (chapter.sheet(true), charts::of_section(&chapter));
        charts.iter().try_for_each(|chart| chart.write(folder))?;
        page.chapters.push((chapter, sheet, charts));
    }
    files::replace_with(&folder.join("report.html"), |file| page.write_into(file))
}

fn csv(findings: &[Finding], file: impl Write) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(file);
    let estimates = ["wins", "draws", "losses", "score", "elo", "seed_margin", "swaps"];
    let estimates = estimates
        .into_iter()
        .flat_map(|name| ["", "_low", "_high"].map(|end| format!("{name}{end}")));
    let plain =
        "section,bot,rules,board,pie,opening,games,distinct_games,forfeits,exact".split(',');
    csv.write_record(plain.map(str::to_owned).chain(estimates))?;
    for row in findings {
        let cells = |estimate: Option<Estimate>| {
            estimate
                .map_or([None; 3], |e| [Some(e.value), e.low, e.high])
                .map(|value| figure(value, 4))
        };
        let estimates =
            [row.wins, row.draws, row.losses, row.score, row.elo, row.seed_margin, row.swaps]
                .map(cells);
        let game = (row.setup.rules, row.setup.board.to_string(), row.setup.pie, &row.opening);
        csv.serialize((
            row.section,
            escape_formula(&row.bot),
            game,
            [row.games, row.distinct_games, row.forfeits],
            row.exact,
            estimates,
        ))?;
    }
    csv.flush()
}
