//! A study for programs: `advantage.json` and `advantage.csv`.

use std::io::{self, Write};

use serde_json::json;

use crate::domain::stats::Estimate;
use crate::domain::study::{Finding, Study};
use crate::domain::text::escape_formula;
use crate::report::csv_files::number_cell;

const FORMAT: u32 = 1;
const PLAIN_COLUMNS: &str =
    "section,bot,rules,board,pie,opening,games,distinct_games,forfeits,exact";
/// Each of these is three columns: the value, and the two ends of its interval.
const ESTIMATE_COLUMNS: &str = "wins,draws,losses,score,elo,seed_margin,swaps";

/// The text of `advantage.json`.
pub fn json(study: &Study, findings: &[Finding]) -> String {
    let content = json!({ "format": FORMAT, "rng_seed": study.rng_seed, "findings": findings });
    format!("{content:#}\n")
}

/// Writes `advantage.csv`.
pub fn csv(findings: &[Finding], file: impl Write) -> io::Result<()> {
    let mut header: Vec<String> = PLAIN_COLUMNS.split(',').map(str::to_owned).collect();
    for name in ESTIMATE_COLUMNS.split(',') {
        header.extend([name.to_owned(), format!("{name}_low"), format!("{name}_high")]);
    }
    let mut csv = csv::Writer::from_writer(file);
    csv.write_record(header)?;
    for row in findings {
        let estimates =
            [row.wins, row.draws, row.losses, row.score, row.elo, row.seed_margin, row.swaps];
        csv.serialize((
            row.section,
            escape_formula(&row.bot),
            row.setup.rules,
            row.setup.board.to_string(),
            row.setup.pie,
            &row.opening,
            row.games,
            row.distinct_games,
            row.forfeits,
            row.exact,
            estimates.map(estimate_cells),
        ))?;
    }
    csv.flush()
}

fn estimate_cells(estimate: Option<Estimate>) -> [String; 3] {
    let Some(Estimate { value, low, high }) = estimate else {
        return Default::default();
    };
    [number_cell(Some(value), 4), number_cell(low, 4), number_cell(high, 4)]
}
