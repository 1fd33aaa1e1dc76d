//! The charts that show how the estimates changed as the games were played.

use super::axis::Axis;
use super::canvas::Caption;
use super::chart::Drawing;
use super::lines::{self, BandPoint, Line};
use super::palette::{BLUE, GREY, SERIES};
use crate::domain::summary::{RatingsSoFar, rating_history};
use crate::report::figures;
use crate::report::model::Report;

/// With up to this many bots, every line is named. With more, there is one name for each colour.
const FEW_BOTS: usize = 12;

/// Every bot's rating after more and more of the games.
pub fn ratings(report: &Report) -> Drawing {
    let history = rating_history(report.tournament(), report.games());
    let standings = &report.summary.ratings;
    let named = if standings.len() <= FEW_BOTS { standings.len() } else { SERIES.len() };
    let mut lines = Vec::new();
    for (place, standing) in standings.iter().enumerate() {
        let is_named = place < named;
        let point = |then: &RatingsSoFar| Some((then.games as f64, then.ratings[standing.index]?));
        lines.push(Line {
            label: is_named.then(|| report.label(standing.index)),
            colour: if is_named { SERIES[place % SERIES.len()] } else { GREY },
            points: history.iter().filter_map(point).collect(),
            band: Vec::new(),
        });
    }

    let mut subtitle = "The ratings, computed from more and more of the openings. A flat line \
        means that the rating has stopped changing."
        .to_owned();
    if named < standings.len() {
        subtitle += &format!(" The best {named} are named.");
    }
    let caption = Caption { title: "Ratings over the run", subtitle: &subtitle, legend: &[] };
    let x_axis = Axis::count("Games", report.games().len() as u64);
    let y_axis = Axis::elo(lines.iter().flat_map(|line| &line.points).map(|&(_, elo)| elo));
    lines::draw(&caption, &x_axis, &y_axis, &lines)
}

/// The Elo difference after each pair of games, if the run is a match.
pub fn elo_difference(report: &Report) -> Option<Drawing> {
    let summary = report.summary.match_.as_ref()?;
    let history = &summary.result.history;
    // The first pairs give extreme values, which would make the rest look flat.
    let later = &history[history.len() / 10..];
    let y_axis = Axis::elo(later.iter().flat_map(|then| then.elo.numbers()).chain([0.0]));
    let x_axis = Axis::count("Pairs of games", summary.result.pairs.total());

    let mut line = Line {
        label: summary.result.difference.map(|elo| figures::estimate(elo, figures::elo)),
        colour: BLUE,
        points: Vec::new(),
        band: Vec::new(),
    };
    for then in history {
        let x = then.pairs as f64;
        line.points.push((x, then.elo.value));
        if then.elo.has_bound() {
            let low = then.elo.low.unwrap_or(y_axis.range.start);
            let high = then.elo.high.unwrap_or(y_axis.range.end);
            line.band.push(BandPoint { x, low, high });
        }
    }
    let subtitle =
        format!("{} The band is the 95% interval. {}.", summary.verdict, report.headline());
    let caption =
        Caption { title: "The Elo difference, pair by pair", subtitle: &subtitle, legend: &[] };
    Some(lines::draw(&caption, &x_axis, &y_axis, &[line]))
}
