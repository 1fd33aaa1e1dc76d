//! The table of the bots' accuracy against perfect play.

use super::csv_files::number_cell;
use super::figures;
use super::model::Report;
use super::table::Table;
use crate::domain::analysis::{BotAccuracy, Mistake};
use crate::domain::text;

const HEADER: [&str; 9] = [
    "Bot",
    "Lost",
    "Opening",
    "Middle",
    "Endgame",
    "Perfect",
    "Wins thrown",
    "Draws thrown",
    "Commonest mistake",
];

const LEGEND: &str = "Lost is how many seeds a move loses on average, compared with perfect play: \
    over the whole game, and then in each phase. A win or a draw is thrown when a move gives it up.";

/// The bots that have a graded move, in the order of the standings. There is no table if none has.
pub fn accuracy_table(report: &Report) -> Option<Table> {
    let mut rows = Vec::new();
    for standing in &report.summary.ratings {
        if let Some(accuracy) = report.accuracy_of(standing.index) {
            rows.push(row(report.label(standing.index), accuracy));
        }
    }
    if rows.is_empty() {
        return None;
    }
    Some(Table { header: HEADER.to_vec(), text_columns: &[0, 8], rows, legend: LEGEND.to_owned() })
}

fn row(label: String, accuracy: &BotAccuracy) -> Vec<String> {
    let mut cells = vec![label];
    for (_, part) in accuracy.parts() {
        cells.push(number_cell(part.seeds_lost_per_move(), 2));
    }
    let all = &accuracy.all;
    cells.push(all.perfect_share().map(figures::percent).unwrap_or_default());
    cells.push(text::number(all.wins_thrown));
    cells.push(text::number(all.draws_thrown));
    cells.push(all.commonest_mistake().map_or("", Mistake::name).to_owned());
    cells
}
