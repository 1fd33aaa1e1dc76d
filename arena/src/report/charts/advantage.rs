//! The charts of one section of a study of the first player's advantage.

use plotters::style::RGBColor;

use super::Chart;
use super::canvas::{BLUE, GRID, Heading, INK, ORANGE, Shape, range_of};
use super::rows::{self, Mark, Row, Scale};
use super::run::share_scale;
use crate::domain::stats::Estimate;
use crate::domain::study::Finding;
use crate::report::advantage::Chapter;
use crate::report::figures;

const WON: RGBColor = RGBColor(0x56, 0xb4, 0xe9);
const LOST: RGBColor = RGBColor(0xe6, 0x9f, 0x00);

pub(in crate::report) fn of_section(chapter: &Chapter<'_>) -> [Chart; 2] {
    let [results_name, margin_name] = [
        ["skill", "skill-margin"],
        ["first-turns", "first-turns-margin"],
        ["variants", "variants-margin"],
    ][chapter.section as usize];
    [results(chapter, results_name), margins(chapter, margin_name)]
}

fn results(chapter: &Chapter<'_>, name: &'static str) -> Chart {
    let row = |finding: &Finding| {
        let share = |share: Option<Estimate>| share.map_or(0.0, |share| share.value);
        let (won, lost) = (share(finding.wins), 1.0 - share(finding.losses));
        let marks = |score| {
            [
                Mark::Bar(0.0, won, WON),
                Mark::Bar(won, lost, GRID),
                Mark::Bar(lost, 1.0, LOST),
                Mark::Interval(score, INK),
            ]
        };
        Row {
            label: finding.label(),
            marks: finding.score.into_iter().flat_map(marks).collect(),
            figure: finding
                .score
                .map(|score| format!("{:.0}%", 100.0 * score.value))
                .unwrap_or_default(),
            divider: None,
        }
    };
    let legend = [
        (Shape::Square, WON, "first seat won (left)"),
        (Shape::Square, GRID, "drawn"),
        (Shape::Square, LOST, "lost (right)"),
        (Shape::Dot, INK, "its score, with the 95% interval"),
    ];
    let title = format!("The first seat's results, {}", chapter.title.to_lowercase());
    let heading = Heading { name, title: &title, subtitle: &chapter.players, legend: &legend };
    rows::chart(
        &heading,
        &share_scale("Share of the games"),
        &chapter.findings.iter().map(row).collect::<Vec<_>>(),
    )
}

fn margins(chapter: &Chapter<'_>, name: &'static str) -> Chart {
    let row = |finding: &Finding| {
        let exact = finding.exact.map(|value| Mark::Point(value.into(), Shape::Diamond, ORANGE));
        let figures = [
            finding.seed_margin.map(|margin| figures::seeds(margin.value)),
            finding.exact.map(figures::value),
        ];
        Row {
            label: finding.label(),
            marks: finding
                .seed_margin
                .map(|margin| Mark::Interval(margin, BLUE))
                .into_iter()
                .chain(exact)
                .collect(),
            figure: figures.map(|figure| figure.unwrap_or("–".to_owned())).join(" / "),
            divider: None,
        }
    };
    let rows: Vec<Row> = chapter.findings.iter().map(row).collect();
    let range = range_of(rows.iter().flat_map(Row::values).chain([0.0]), 8.0);
    let scale = Scale {
        range,
        title: "Final margin in seeds",
        write: &figures::elo,
        reference: Some(0.0),
        least_step: 1.0,
    };
    let legend = [
        (Shape::Dot, BLUE, "measured, with the 95% interval"),
        (Shape::Diamond, ORANGE, "exact, under perfect play"),
    ];
    let title = format!("The first seat's margin, {}", chapter.title.to_lowercase());
    rows::chart(
        &Heading { name, title: &title, subtitle: &chapter.players, legend: &legend },
        &scale,
        &rows,
    )
}
