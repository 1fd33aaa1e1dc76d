//! The tables and sentences that end a run, as plain text.

use std::fmt::Write;

use super::{Report, Summary, Table, figures};
use crate::domain::referee::Reason;
use crate::domain::text;
use crate::storage::StorageError;

/// The widest that a name is shown.
const NAME_COLUMNS: usize = 36;
/// How many bots have a forfeit explained. The report page has all.
const EXPLAINED_BOTS: usize = 5;

/// The standings and their legend. `label` names a bot.
pub fn standings(summary: &Summary, label: impl Fn(usize) -> String) -> String {
    if summary.ratings.is_empty() {
        return String::new();
    }
    let rows = summary.ratings.iter().map(|row| {
        let mut cells = vec![
            row.rank.to_string(),
            text::shorten(&label(row.index), NAME_COLUMNS),
            figures::elo(row.elo.value),
        ];
        cells.push(row.shown_margin().map(figures::margin).unwrap_or_default());
        cells.push(row.tally.score().map(figures::percent).unwrap_or_default());
        cells.extend(row.counts().map(text::number));
        cells
    });
    let header =
        vec!["Rank", "Bot", "Elo", "±", "Score", "Games", "Wins", "Draws", "Losses", "Forfeits"];
    let mut out = String::new();
    let sheet = Table { header, words: &[1], rows: rows.collect(), ..Table::default() };
    for (number, line) in sheet.lines().into_iter().enumerate() {
        writeln!(out, "{line}").ok();
        if let Some(divider) = number.checked_sub(1).and_then(|place| summary.divider_after(place))
        {
            writeln!(out, "        ··· {divider} ···").ok();
        }
    }
    format!("{out}\n{}\n{}.\n", summary.legend(), summary.first_seat_phrase())
}

pub fn notes(notes: &[String]) -> String {
    notes.iter().map(|note| format!("Note: {note}\n")).collect()
}

/// All that the terminal shows at the end of a run.
pub fn whole(report: &Report) -> Result<String, StorageError> {
    let mut out = format!("{}\n\n", report.headline());
    match &report.summary.match_ {
        None => out += &standings(&report.summary, |bot| report.label(bot)),
        Some(summary) => {
            let title = format!("{} against {}", report.label(0), report.label(1));
            let lines =
                summary.lines().into_iter().map(|(label, value)| format!("  {label:27}{value}"));
            let lines = lines.collect::<Vec<_>>().join("\n");
            writeln!(
                out,
                "{title}, with 95% intervals in brackets:\n{lines}\n\n{}",
                summary.verdict
            )
            .ok();
        }
    }
    if let Some(sheet) = report.accuracy_sheet() {
        write!(out, "\n{sheet}").ok();
    }
    out += &forfeits(report, 0)?;
    out += &notes(&report.notes());
    Ok(out)
}

/// The forfeits of the tournament's bots from place `from` on.
pub fn forfeits(report: &Report, from: usize) -> Result<String, StorageError> {
    let offenders: Vec<_> = report
        .forfeits
        .iter()
        .enumerate()
        .skip(from)
        .filter(|(_, causes)| !causes.is_empty())
        .collect();
    let mut out = if offenders.is_empty() { "No forfeits.\n" } else { "\nForfeits:\n" }.to_owned();
    for (&(bot, causes), count) in offenders.iter().zip(1..) {
        let causes = causes
            .iter()
            .map(|(reason, times): (&Reason, _)| format!("{} {reason}", text::number(times)));
        writeln!(out, "  {}: {}", report.tournament().bots[bot].name, text::list(causes)).ok();
        if count <= EXPLAINED_BOTS
            && let Some((game, forfeit)) = report.evidence_against(bot, 1)?.into_iter().next()
        {
            let stderr: Vec<&str> = forfeit.stderr.lines().rev().take(6).collect();
            let stderr: String = stderr
                .iter()
                .rev()
                .map(|line| format!("      | {}\n", text::excerpt(line, 160)))
                .collect();
            write!(
                out,
                "    Game {game}: {}\n{stderr}",
                text::excerpt(&forfeit.fault.message, 600)
            )
            .ok();
        }
    }
    Ok(out)
}
