//! A chart with one labelled row for each item, along one scale. It grows downwards with its rows.

use std::ops::Range;

use plotters::coord::ranged1d::{BoldPoints, Ranged};
use plotters::coord::types::RangedCoordf64;
use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;

use super::Chart;
use super::canvas::*;
use crate::domain::stats::Estimate;

const LABEL_WIDTH: i32 = 230;

/// What a row shows.
#[derive(Clone, Copy)]
pub enum Mark {
    Point(f64, Shape, RGBColor),
    /// A point with its interval. An end that is open, when the other is not, gets an arrow.
    Interval(Estimate, RGBColor),
    Line(f64, f64),
    Bar(f64, f64, RGBColor),
}

#[derive(Default)]
pub struct Row {
    pub label: String,
    pub marks: Vec<Mark>,
    /// Written in a column on the right.
    pub figure: String,
    /// Written across the chart below this row.
    pub divider: Option<String>,
}

pub struct Scale<'a> {
    pub range: Range<f64>,
    pub title: &'a str,
    pub write: &'a dyn Fn(f64) -> String,
    /// Where a stronger line goes.
    pub reference: Option<f64>,
    /// The least distance between ticks.
    pub least_step: f64,
}

impl Scale<'_> {
    /// The values that get a grid line, and the map from a value to a pixel.
    pub(super) fn lay_out(&self, pixels: (i32, i32)) -> (Vec<f64>, impl Fn(f64) -> i32 + use<>) {
        let (axis, range) = (RangedCoordf64::from(self.range.clone()), self.range.clone());
        let mut ticks = axis.key_points(BoldPoints(8));
        let steps = |tick: f64| tick / self.least_step;
        ticks.retain(|&tick| (steps(tick) - steps(tick).round()).abs() < 1e-6);
        (ticks, move |value: f64| axis.map(&value.clamp(range.start, range.end), pixels))
    }
}

impl Row {
    /// Every value that the row shows.
    pub fn values(&self) -> impl Iterator<Item = f64> {
        let values = |mark: &Mark| match *mark {
            Mark::Point(value, ..) => [Some(value), None, None],
            Mark::Interval(estimate, _) => [Some(estimate.value), estimate.low, estimate.high],
            Mark::Line(from, to) | Mark::Bar(from, to, _) => [Some(from), Some(to), None],
        };
        self.marks.iter().flat_map(values).flatten()
    }
}

pub fn chart(heading: &Heading<'_>, scale: &Scale<'_>, rows: &[Row]) -> Chart {
    let is_long = rows.len() > 24;
    let pitch = if is_long { 18 } else { 28 };
    let labels: Vec<String> = rows.iter().map(|row| fitted(&row.label, LABEL_WIDTH)).collect();
    let left = MARGIN + 14 + labels.iter().map(|label| text_width(label)).max().unwrap_or(0);
    let right =
        WIDTH - MARGIN - 18 - rows.iter().map(|row| text_width(&row.figure)).max().unwrap_or(0);
    let slots = (rows.len() + rows.iter().filter(|row| row.divider.is_some()).count()) as i32;
    let (ticks, x) = scale.lay_out((left, right));
    let above = if is_long { 22 } else { 4 };

    heading.above(WIDTH, above + pitch * slots + 56, |canvas| {
        let (top, bottom) = (canvas.top + above, canvas.top + above + pitch * slots);
        for &tick in &ticks {
            canvas.line([(x(tick), top), (x(tick), bottom)], GRID, 1)?;
            let places = [Some(bottom + 13), is_long.then_some(top - 11)];
            places.into_iter().flatten().try_for_each(|y| {
                canvas.text((x(tick), y), &(scale.write)(tick), FAINT, HPos::Center)
            })?;
        }
        if let Some(value) = scale.reference.filter(|value| scale.range.contains(value)) {
            canvas.line([(x(value), top), (x(value), bottom)], GREY, 1)?;
        }
        canvas.text((left.midpoint(right), bottom + 35), scale.title, FAINT, HPos::Center)?;
        let mut y = top + pitch / 2;
        for (number, (row, label)) in rows.iter().zip(&labels).enumerate() {
            if is_long && number % 2 == 0 {
                canvas.line([(left, y), (right, y)], GRID, 1)?;
            }
            canvas.text((left - 14, y), label, INK, HPos::Right)?;
            canvas.text((WIDTH - MARGIN, y), &row.figure, INK, HPos::Right)?;
            row.marks
                .iter()
                .try_for_each(|&mark| draw(canvas, mark, y, pitch, (left, right), &x))?;
            y += pitch;
            if let Some(divider) = &row.divider {
                let (middle, half) = (left.midpoint(right), text_width(divider) / 2 + 8);
                canvas.line([(MARGIN, y), (WIDTH - MARGIN, y)], GREY, 1)?;
                canvas.rectangle([(middle - half, y - 8), (middle + half, y + 8)], PAPER)?;
                canvas.text((middle, y), divider, FAINT, HPos::Center)?;
                y += pitch;
            }
        }
        Ok(())
    })
}

fn draw(
    canvas: &Canvas<'_>,
    mark: Mark,
    y: i32,
    pitch: i32,
    (left, right): (i32, i32),
    x: &impl Fn(f64) -> i32,
) -> Drawn {
    match mark {
        Mark::Point(value, shape, colour) => canvas.mark((x(value), y), shape, colour),
        Mark::Line(from, to) => canvas.line([(x(from), y), (x(to), y)], GREY, 2),
        Mark::Bar(from, to, colour) => {
            canvas.rectangle([(x(from), y - pitch / 3), (x(to), y + pitch / 3)], colour)
        }
        Mark::Interval(Estimate { value, low, high }, colour) => {
            for (end, edge, inwards) in
                [(low, left, 8), (high, right, -8)].into_iter().filter(|_| low.or(high).is_some())
            {
                let tip = end.map_or(edge, x);
                canvas.line([(x(value), y), (tip, y)], colour, 2)?;
                match end {
                    Some(_) => canvas.line([(tip, y - 4), (tip, y + 4)], colour, 2)?,
                    None => canvas.polygon(
                        [(tip - inwards / 4, y), (tip + inwards, y - 5), (tip + inwards, y + 5)],
                        colour,
                    )?,
                }
            }
            canvas.mark((x(value), y), Shape::Dot, colour)
        }
    }
}
