//! A chart of figures over the course of a run. Each line is named at its end.

use plotters::style::text_anchor::HPos;
use plotters::style::{Color, RGBColor};

use super::Chart;
use super::canvas::*;
use super::rows::Scale;

const HEIGHT: i32 = 300;
const LABEL_PITCH: i32 = 16;

pub struct Line {
    /// Lines with no label are the background of those with one.
    pub label: Option<String>,
    pub colour: RGBColor,
    pub points: Vec<(f64, f64)>,
    /// The low and the high edge of a band around the line, at some of its points.
    pub band: Vec<(f64, f64, f64)>,
}

pub fn chart(heading: &Heading<'_>, across: &Scale<'_>, up: &Scale<'_>, lines: &[Line]) -> Chart {
    let label = |line: &Line| line.label.as_deref().map(|label| fitted(label, 170));
    let left = MARGIN + 48;
    let right = WIDTH
        - MARGIN
        - 20
        - lines.iter().filter_map(label).map(|label| text_width(&label)).max().unwrap_or(0);
    heading.above(WIDTH, HEIGHT + 80, |canvas| {
        let (top, bottom) = (canvas.top + 24, canvas.top + 24 + HEIGHT);
        let ((x_ticks, x), (y_ticks, y)) =
            (across.lay_out((left, right)), up.lay_out((bottom, top)));
        for tick in y_ticks {
            canvas.line(
                [(left, y(tick)), (right, y(tick))],
                if Some(tick) == up.reference { GREY } else { GRID },
                1,
            )?;
            canvas.text((left - 8, y(tick)), &(up.write)(tick), FAINT, HPos::Right)?;
        }
        x_ticks.into_iter().try_for_each(|tick| {
            canvas.text((x(tick), bottom + 14), &(across.write)(tick), FAINT, HPos::Center)
        })?;
        canvas.text((left.midpoint(right), bottom + 36), across.title, FAINT, HPos::Center)?;
        canvas.text((MARGIN, top - 14), up.title, FAINT, HPos::Left)?;

        let mut ends = Vec::new();
        for line in lines.iter().rev() {
            let lows = line.band.iter().map(|&(at, low, _)| (x(at), y(low)));
            let outline: Vec<Point> =
                lows.chain(line.band.iter().rev().map(|&(at, _, high)| (x(at), y(high)))).collect();
            canvas.polygon(outline, line.colour.mix(0.18))?;
            let points: Vec<Point> =
                line.points.iter().map(|&(at, value)| (x(at), y(value))).collect();
            ends.extend(
                points
                    .last()
                    .copied()
                    .zip(label(line))
                    .map(|(end, label)| (end, label, line.colour)),
            );
            canvas.line(points, line.colour, if line.label.is_some() { 2 } else { 1 })?;
        }
        ends.sort_by_key(|(end, ..)| end.1);
        let mut free = top;
        for (number, (end, label, colour)) in ends.iter().enumerate() {
            let level =
                end.1.max(free).min(bottom - LABEL_PITCH * (ends.len() - 1 - number) as i32);
            canvas.mark(*end, Shape::Dot, *colour)?;
            canvas.line([*end, (right + 16, level)], *colour, 1)?;
            canvas.text((right + 20, level), label, INK, HPos::Left)?;
            free = level + LABEL_PITCH;
        }
        Ok(())
    })
}
