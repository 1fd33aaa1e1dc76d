//! A study as tables.

use super::section::{SectionFindings, by_section};
use crate::domain::stats::Estimate;
use crate::domain::study::{Finding, Section};
use crate::domain::text;
use crate::report::figures::{self, whole_percent};
use crate::report::table::Table;

/// How to read every table of a study.
pub const LEGEND: &str = "All numbers are for the first seat, with 95% intervals in brackets. A \
    repeated game counts once in an interval. Exact is the margin under perfect play, where it has \
    been solved.";

/// The columns after the first, whose name depends on the section.
const COLUMNS: [&str; 8] =
    ["Games (distinct)", "Wins", "Draws", "Losses", "Score", "Elo", "Seed margin", "Exact"];

/// How much room a table has.
#[derive(Clone, Copy)]
pub enum Width {
    /// Wins, draws and losses are shown without their intervals.
    Terminal,
    Page,
}

/// All that the terminal shows at the end of a study.
pub fn terminal(findings: &[Finding]) -> String {
    let mut out = String::new();
    for section in by_section(findings) {
        let table = table(&section, Width::Terminal);
        out += &format!("{}. {}\n\n{table}\n", section.title(), section.description());
    }
    format!("{out}{LEGEND}\n")
}

/// A row for each finding of a section.
pub fn table(section: &SectionFindings<'_>, width: Width) -> Table {
    let mut header = vec![match section.section {
        Section::Skill => "Bot",
        Section::FirstTurns => "First turn",
        Section::Variants => "Game",
    }];
    header.extend(COLUMNS);
    Table {
        header,
        text_columns: &[0],
        rows: section.findings.iter().map(|finding| row(finding, width)).collect(),
        legend: notes(section.findings).join(" "),
    }
}

fn row(finding: &Finding, width: Width) -> Vec<String> {
    let share = |share: Option<Estimate>| match width {
        Width::Terminal => share.map(|share| whole_percent(share.value)).unwrap_or_default(),
        Width::Page => with_interval(share, whole_percent),
    };
    vec![
        finding.label(),
        format!("{} ({})", text::number(finding.games), text::number(finding.distinct_games)),
        share(finding.wins),
        share(finding.draws),
        share(finding.losses),
        with_interval(finding.score, whole_percent),
        with_interval(finding.elo, figures::elo),
        with_interval(finding.seed_margin, figures::seeds),
        finding.exact.map_or("–".to_owned(), figures::value),
    ]
}

fn with_interval(estimate: Option<Estimate>, format: fn(f64) -> String) -> String {
    estimate.map(|estimate| figures::estimate(estimate, format)).unwrap_or_default()
}

/// What the columns do not show: swaps and forfeits.
fn notes(findings: &[Finding]) -> Vec<String> {
    let mut swaps = Vec::new();
    for finding in findings {
        if let Some(share) = finding.swaps {
            swaps.push(format!("{} ({})", whole_percent(share.value), finding.label()));
        }
    }
    let forfeits: usize = findings.iter().map(|finding| finding.forfeits).sum();

    let mut notes = Vec::new();
    if !swaps.is_empty() {
        notes.push(format!("The second player swapped sides in {} of games.", text::list(swaps)));
    }
    if forfeits > 0 {
        let games = text::count(forfeits, "forfeited game");
        notes.push(format!("Left out: {games}, which `arena report` explains for each part."));
    }
    notes
}
