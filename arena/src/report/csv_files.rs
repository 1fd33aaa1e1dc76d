//! The CSV files.

use std::io::{self, Write};

use csv::Writer;
use kalah::game::Seat;

use super::{Report, Summary};
use crate::domain::text::escape_formula;

/// A figure to `decimals` places, or an empty cell.
pub fn figure(value: Option<f64>, decimals: usize) -> String {
    value
        .map(|value| super::figures::signed(value, decimals).trim_start_matches('+').to_owned())
        .unwrap_or_default()
}

pub(super) fn games(report: &Report, file: impl Write) -> io::Result<()> {
    let mut csv = Writer::from_writer(file);
    csv.write_record(
        "game,pair,first,second,result,first_store,second_store,reason,opening,moves".split(','),
    )?;
    for game in report.games() {
        let (scheduled, stores) = (game.scheduled, game.stores);
        let [first, second] = Seat::BOTH
            .map(|seat| escape_formula(&report.tournament().bots[scheduled.bot(seat)].name));
        let result = game.outcome.map(|outcome| outcome.points().to_string());
        let opening = scheduled.opening(report.tournament());
        csv.serialize((
            scheduled.game(),
            scheduled.pair(),
            first,
            second,
            result,
            stores.first,
            stores.second,
            game.reason,
            opening,
            &game.moves,
        ))?;
    }
    csv.flush()
}

pub(super) fn standings(summary: &Summary, file: impl Write) -> io::Result<()> {
    let mut csv = Writer::from_writer(file);
    csv.write_record(
        "rank,bot,elo,low,high,games,wins,draws,losses,forfeits,group,tier,margin".split(','),
    )?;
    for row in &summary.ratings {
        let elo = [Some(row.elo.value), row.elo.low, row.elo.high].map(|elo| figure(elo, 2));
        let counts = row.counts();
        csv.serialize((
            row.rank,
            escape_formula(&row.bot),
            elo,
            counts,
            row.group,
            row.tier,
            figure(row.margin, 2),
        ))?;
    }
    csv.flush()
}

/// Each row's share of the points against each column.
pub(super) fn crosstable(report: &Report, file: impl Write) -> io::Result<()> {
    let mut csv = Writer::from_writer(file);
    let standings = &report.summary.ratings;
    csv.serialize((
        "bot",
        standings.iter().map(|column| escape_formula(&column.bot)).collect::<Vec<_>>(),
    ))?;
    for row in standings {
        let score = |column: &super::summary::Standing| {
            figure(report.versus(row.index, column.index).score(), 4)
        };
        csv.serialize((escape_formula(&row.bot), standings.iter().map(score).collect::<Vec<_>>()))?;
    }
    csv.flush()
}
