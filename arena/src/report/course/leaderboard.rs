//! The public page. It is made from results that hold pseudonyms only.

use std::path::Path;

use askama::Template;

use crate::domain::course::Class;
use crate::domain::text::{self, escape_formula};
use crate::report::charts::{self, Chart};
use crate::report::csv_files::figure;
use crate::report::summary::Standing;
use crate::report::{Report, Table, figures};
use crate::storage::files::{self, FileError};

#[derive(Template)]
#[template(path = "leaderboard.html")]
struct Page<'a> {
    title: &'a str,
    headline: String,
    sheet: Table,
    chart: Option<Chart>,
}

pub(super) fn write(
    class: &Class,
    report: Option<&Report>,
    folder: &Path,
) -> Result<(), FileError> {
    let (ratings, is_shown) =
        (super::ratings(report), |bot: usize| bot >= class.baselines || !class.hides_baselines);
    let standings = report
        .iter()
        .flat_map(|report| &report.summary.ratings)
        .filter(|standing| is_shown(standing.index));
    let row = |standing: &Standing| {
        let rank = class
            .rank(standing.index, &ratings)
            .map_or("baseline".to_owned(), |rank| rank.to_string());
        let mut cells = vec![
            rank,
            standing.bot.clone(),
            figures::elo(standing.elo.value),
            standing.shown_margin().map(figures::margin).unwrap_or_default(),
        ];
        cells.extend(standing.counts().map(text::number));
        cells
    };
    let sheet = Table {
        header: vec!["Rank", "Bot", "Elo", "±", "Games", "Wins", "Draws", "Losses", "Forfeits"],
        words: &[1],
        rows: standings.clone().map(row).collect(),
        legend: report
            .map(|report| report.summary.legend() + " Your own page tells you your pseudonym.")
            .unwrap_or_default(),
    };
    files::replace_with(&folder.join("leaderboard.csv"), |file| {
        let mut csv = csv::Writer::from_writer(file);
        csv.write_record("rank,bot,elo,low,high,games,wins,draws,losses,forfeits".split(','))?;
        for standing in standings {
            let elo = [Some(standing.elo.value), standing.elo.low, standing.elo.high]
                .map(|elo| figure(elo, 2));
            csv.serialize((
                class.rank(standing.index, &ratings),
                escape_formula(&standing.bot),
                elo,
                standing.counts(),
            ))?;
        }
        csv.flush()
    })?;
    let headline = report.map_or("No submission could play.".to_owned(), Report::headline);
    let page = Page {
        title: &class.title,
        headline,
        sheet,
        chart: report.map(|report| charts::ratings(report, is_shown)),
    };
    files::replace_with(&folder.join("index.html"), |file| page.write_into(file))
}
