//! The charts of one run.

use kalah::game::Seat;

use super::canvas::{BLUE, GREY, Heading, ORANGE, SERIES, Shape, range_of};
use super::lines::{self, Line};
use super::rows::{self, Mark, Row, Scale};
use super::{Chart, heat_map};
use crate::domain::analysis::BotAccuracy;
use crate::domain::stats::Estimate;
use crate::domain::text;
use crate::report::matches::MatchSummary;
use crate::report::{Report, figures};

pub fn of_run(report: &Report) -> Vec<Chart> {
    let mut charts = Vec::from_iter(
        report.summary.match_.as_ref().map(|summary| estimate_over_time(report, summary)),
    );
    charts.extend([
        ratings(report, |_| true),
        seats(report),
        history(report),
        time(report),
        heat_map::chart(report),
    ]);
    charts.extend(report.summary.analysis.as_ref().map(|_| accuracy(report)));
    charts
}

pub(super) fn elo_scale(values: impl IntoIterator<Item = f64>, title: &str) -> Scale<'_> {
    Scale {
        range: range_of(values, 60.0),
        title,
        write: &figures::elo,
        reference: Some(0.0),
        least_step: 1.0,
    }
}

pub(super) fn share_scale(title: &str) -> Scale<'_> {
    Scale {
        range: -0.02..1.02,
        title,
        write: &|share| format!("{:.0}%", 100.0 * share.abs()),
        reference: Some(0.5),
        least_step: 0.01,
    }
}

fn count_scale(most: f64, title: &str) -> Scale<'_> {
    Scale {
        range: 0.0..most.max(1.0),
        title,
        write: &|count| text::number(count as u64),
        reference: None,
        least_step: 1.0,
    }
}

pub fn ratings(report: &Report, is_shown: impl Fn(usize) -> bool) -> Chart {
    let summary = &report.summary;
    let row = |(place, standing): (usize, &crate::report::summary::Standing)| {
        let (value, margin) = (standing.elo.value, standing.shown_margin());
        let interval =
            Estimate { value, low: margin.map(|m| value - m), high: margin.map(|m| value + m) };
        Row {
            label: report.label(standing.index),
            marks: vec![Mark::Interval(interval, BLUE)],
            figure: format!(
                "{} {}",
                figures::elo(value),
                margin.map(figures::margin).unwrap_or_default()
            ),
            divider: summary.divider_after(place),
        }
    };
    let rows: Vec<Row> = summary
        .ratings
        .iter()
        .enumerate()
        .filter(|(_, standing)| is_shown(standing.index))
        .map(row)
        .collect();
    let subtitle = format!("{}. {}", report.headline(), summary.legend());
    let heading = Heading { name: "ratings", title: "Ratings", subtitle: &subtitle, legend: &[] };
    rows::chart(&heading, &elo_scale(rows.iter().flat_map(Row::values), "Elo"), &rows)
}

fn seats(report: &Report) -> Chart {
    let row = |bot: usize| {
        let [first, second] = Seat::BOTH.map(|seat| report.seats[bot][seat].score());
        let marks = [
            first.zip(second).map(|(first, second)| Mark::Line(first, second)),
            second.map(|score| Mark::Point(score, Shape::Diamond, ORANGE)),
            first.map(|score| Mark::Point(score, Shape::Dot, BLUE)),
        ];
        let [first, second] = [first, second]
            .map(|score| score.map_or("–".to_owned(), |score| format!("{:.0}%", 100.0 * score)));
        Row {
            label: report.label(bot),
            marks: marks.into_iter().flatten().collect(),
            figure: format!("{first} / {second}"),
            divider: None,
        }
    };
    let rows: Vec<Row> =
        report.summary.ratings.iter().map(|standing| row(standing.index)).collect();
    let subtitle = format!("{}: {}.", report.summary.first_seat_phrase(), report.headline());
    let legend = [(Shape::Dot, BLUE, "first seat"), (Shape::Diamond, ORANGE, "second seat")];
    let heading = Heading {
        name: "seats",
        title: "First seat against second seat",
        subtitle: &subtitle,
        legend: &legend,
    };
    rows::chart(&heading, &share_scale("Share of the points"), &rows)
}

fn history(report: &Report) -> Chart {
    let (fits, standings) = (report.history(), &report.summary.ratings);
    let named = if standings.len() <= 12 { 12 } else { SERIES.len() };
    let line = |(place, bot): (usize, usize)| Line {
        label: (place < named).then(|| report.label(bot)),
        colour: if place < named { SERIES[place % SERIES.len()] } else { GREY },
        points: fits
            .iter()
            .filter_map(|(games, ratings)| Some((*games as f64, ratings[bot]?)))
            .collect(),
        band: Vec::new(),
    };
    let lines: Vec<Line> =
        standings.iter().map(|standing| standing.index).enumerate().map(line).collect();
    let best = if standings.len() > named {
        format!(" The best {named} are named.")
    } else {
        String::new()
    };
    let subtitle = format!(
        "The ratings fitted to more and more of the openings. Level lines mean that they have settled.{best}"
    );
    let heading = Heading {
        name: "history",
        title: "Ratings over the run",
        subtitle: &subtitle,
        legend: &[],
    };
    let up = elo_scale(lines.iter().flat_map(|line| &line.points).map(|point| point.1), "Elo");
    lines::chart(&heading, &count_scale(report.games().len() as f64, "Games"), &up, &lines)
}

fn time(report: &Report) -> Chart {
    let row = |bot: usize| {
        let timing = report.results.timings[bot];
        let (mean, slowest) =
            (timing.wall_us as f64 / timing.moves as f64, timing.slowest_us as f64);
        let [from, to] = [mean, slowest].map(|time| time.max(1.0).log10());
        let marks = vec![
            Mark::Line(from, to),
            Mark::Point(to, Shape::Diamond, ORANGE),
            Mark::Point(from, Shape::Dot, BLUE),
        ];
        let figure = format!("{} / {}", figures::time(mean), figures::time(slowest));
        (timing.moves > 0).then(|| Row { label: report.label(bot), marks, figure, divider: None })
    };
    let rows: Vec<Row> =
        report.summary.ratings.iter().filter_map(|standing| row(standing.index)).collect();
    let limit =
        report.tournament().limits.move_time.map(|limit| (limit.0.as_micros() as f64).log10());
    let subtitle = format!(
        "Wall time, on a scale where each step is ten times the last. The limits: {}.",
        report.tournament().limits
    );
    let legend = [(Shape::Dot, BLUE, "mean"), (Shape::Diamond, ORANGE, "slowest")];
    let range = range_of(rows.iter().flat_map(Row::values).chain(limit), 2.2);
    let write = |power: f64| figures::time(10f64.powf(power).round()).replace(".0", "");
    let scale =
        Scale { range, title: "Time for a move", write: &write, reference: limit, least_step: 1.0 };
    rows::chart(
        &Heading { name: "time", title: "Time per move", subtitle: &subtitle, legend: &legend },
        &scale,
        &rows,
    )
}

fn accuracy(report: &Report) -> Chart {
    let legend = [
        (Shape::Square, GREY, "all moves"),
        (Shape::Dot, BLUE, "opening"),
        (Shape::Square, SERIES[2], "middle game"),
        (Shape::Diamond, ORANGE, "endgame"),
    ];
    let row = |(bot, accuracy): (usize, &BotAccuracy)| {
        let lost = accuracy.all.seeds_lost_per_move().unwrap_or(0.0);
        let phases = accuracy.phases.iter().zip(&legend[1..]);
        let phases = phases.filter_map(|(phase, &(shape, colour, _))| {
            Some(Mark::Point(phase.seeds_lost_per_move()?, shape, colour))
        });
        Row {
            label: report.label(bot),
            marks: [Mark::Bar(0.0, lost, GREY)].into_iter().chain(phases).collect(),
            figure: format!(
                "{lost:.2} / {:.0}%",
                100.0 * accuracy.all.perfect_share().unwrap_or(0.0)
            ),
            divider: None,
        }
    };
    let rows: Vec<Row> = report.accuracies().into_iter().map(row).collect();
    let subtitle = format!(
        "Against perfect play; less is better. On the right, the mean and the share of perfect moves. {}.",
        report.headline()
    );
    let most = rows.iter().flat_map(Row::values).fold(0.5, f64::max);
    let write = |seeds: f64| format!("{:.1}", seeds.abs());
    let scale = Scale {
        range: -0.01 * most..1.05 * most,
        title: "Seeds of final margin",
        write: &write,
        reference: Some(0.0),
        least_step: 0.1,
    };
    rows::chart(
        &Heading {
            name: "accuracy",
            title: "Seeds lost per move",
            subtitle: &subtitle,
            legend: &legend,
        },
        &scale,
        &rows,
    )
}

fn estimate_over_time(report: &Report, summary: &MatchSummary) -> Chart {
    // The first few pairs swing wildly, and would flatten the rest.
    let settled = &summary.history[summary.history.len() / 10..];
    let values = settled.iter().flat_map(|(_, elo)| [Some(elo.value), elo.low, elo.high]).flatten();
    let up = elo_scale(values.chain([0.0]), "Elo");
    let band = summary.history.iter().filter(|(_, elo)| elo.low.or(elo.high).is_some());
    let line = Line {
        label: summary.difference.map(|elo| figures::estimate(elo, figures::elo)),
        colour: BLUE,
        points: summary.history.iter().map(|&(pairs, elo)| (pairs as f64, elo.value)).collect(),
        band: band
            .map(|&(pairs, elo)| {
                (pairs as f64, elo.low.unwrap_or(up.range.start), elo.high.unwrap_or(up.range.end))
            })
            .collect(),
    };
    let subtitle =
        format!("{} The band is the 95% interval. {}.", summary.verdict, report.headline());
    let heading = Heading {
        name: "match",
        title: "The Elo difference, pair by pair",
        subtitle: &subtitle,
        legend: &[],
    };
    lines::chart(
        &heading,
        &count_scale(summary.pairs.total() as f64, "Pairs of games"),
        &up,
        &[line],
    )
}
