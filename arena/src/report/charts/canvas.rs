//! A page with a title, and the marks that go on it. Sizes are in pixels.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use unicode_width::UnicodeWidthChar;

use super::Chart;
use crate::domain::text;

// The report page turns these four into their dark counterparts by their values.
pub const PAPER: RGBColor = RGBColor(0xff, 0xff, 0xff);
pub const INK: RGBColor = RGBColor(0x22, 0x26, 0x2b);
pub const FAINT: RGBColor = RGBColor(0x62, 0x6a, 0x73);
pub const GRID: RGBColor = RGBColor(0xe3, 0xe5, 0xe8);

pub const BLUE: RGBColor = RGBColor(0x00, 0x72, 0xb2);
pub const ORANGE: RGBColor = RGBColor(0xd5, 0x5e, 0x00);
pub const GREY: RGBColor = RGBColor(0xa9, 0xaf, 0xb6);
pub const SERIES: [RGBColor; 6] = [
    BLUE,
    ORANGE,
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
];

pub const WIDTH: i32 = 760;
pub const MARGIN: i32 = 20;
pub const TEXT: f64 = 13.0;
const LINE: i32 = 18;

pub type Point = (i32, i32);
pub type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

#[derive(Clone, Copy)]
pub enum Shape {
    Dot,
    Square,
    Diamond,
}

/// What is written above a chart.
pub struct Heading<'a> {
    pub name: &'static str,
    pub title: &'a str,
    pub subtitle: &'a str,
    pub legend: &'a [(Shape, RGBColor, &'a str)],
}

pub struct Canvas<'a> {
    pub area: DrawingArea<SVGBackend<'a>, Shift>,
    /// Where the heading ends.
    pub top: i32,
}

impl Heading<'_> {
    /// Draws the heading, and then `body` in `height` pixels below it.
    pub fn above(&self, width: i32, height: i32, body: impl FnOnce(&Canvas<'_>) -> Drawn) -> Chart {
        let subtitle = wrap(self.subtitle, width - 2 * MARGIN);
        let legend_at = 50 + LINE * subtitle.len() as i32 + 6;
        let top = legend_at + if self.legend.is_empty() { 0 } else { LINE + 4 };
        let mut svg = String::new();
        let draw = |canvas: Canvas<'_>| {
            canvas.area.fill(&PAPER)?;
            canvas.area.draw_text(
                self.title,
                &font(17.0, INK, HPos::Left, FontStyle::Bold),
                (MARGIN, 26),
            )?;
            (0..).zip(&subtitle).try_for_each(|(row, line)| {
                canvas.text((MARGIN, 50 + LINE * row), line, FAINT, HPos::Left)
            })?;
            let mut x = MARGIN + 5;
            for &(shape, colour, label) in self.legend {
                canvas.mark((x, legend_at), shape, colour)?;
                canvas.text((x + 11, legend_at), label, INK, HPos::Left)?;
                x += 34 + text_width(label);
            }
            body(&canvas)?;
            canvas.area.present()
        };
        let area = SVGBackend::with_string(&mut svg, (width as u32, (top + height) as u32))
            .into_drawing_area();
        draw(Canvas { area, top }).expect("drawing into a string cannot fail");
        Chart { name: self.name, description: format!("{}. {}", self.title, self.subtitle), svg }
    }
}

impl Canvas<'_> {
    pub fn text(&self, at: Point, text: &str, colour: RGBColor, align: HPos) -> Drawn {
        self.sized_text(at, text, TEXT, colour, align)
    }

    pub fn sized_text(
        &self,
        at: Point,
        text: &str,
        size: f64,
        colour: RGBColor,
        align: HPos,
    ) -> Drawn {
        self.area.draw_text(
            &text::escape_controls(text),
            &font(size, colour, align, FontStyle::Normal),
            at,
        )
    }

    pub fn line(&self, points: impl Into<Vec<Point>>, colour: RGBColor, width: u32) -> Drawn {
        self.area.draw(&PathElement::new(points, colour.stroke_width(width)))
    }

    pub fn rectangle(&self, corners: [Point; 2], colour: RGBColor) -> Drawn {
        self.area.draw(&Rectangle::new(corners, colour.filled()))
    }

    pub fn polygon(&self, points: impl Into<Vec<Point>>, colour: impl Color) -> Drawn {
        self.area.draw(&Polygon::new(points, colour.filled()))
    }

    pub fn mark(&self, (x, y): Point, shape: Shape, colour: RGBColor) -> Drawn {
        match shape {
            Shape::Dot => self.area.draw(&Circle::new((x, y), 5, colour.filled())),
            Shape::Square => self.rectangle([(x - 4, y - 4), (x + 5, y + 5)], colour),
            Shape::Diamond => {
                self.polygon([(x - 6, y), (x, y - 6), (x + 6, y), (x, y + 6)], colour)
            }
        }
    }
}

pub fn font(size: f64, colour: RGBColor, align: HPos, style: FontStyle) -> TextStyle<'static> {
    // plotters divides a size by 1.24 as it writes it.
    FontDesc::new(FontFamily::SansSerif, size * 1.24, style)
        .color(&colour)
        .pos(Pos::new(align, VPos::Center))
}

/// A generous guess at the width of some text, since the reader's font is unknown.
pub fn text_width(text: &str) -> i32 {
    let ems = |character: char| match character {
        'i' | 'l' | 'j' | 't' | 'f' | 'r' | ' ' | '.' | ',' | ':' | '-' | '(' | ')' => 0.38,
        'm' | 'w' | 'M' | 'W' | '%' | '@' | '…' => 1.0,
        'a'..='z' | '0'..='9' => 0.63,
        _ => [0.0, 0.76, 1.1][character.width().unwrap_or(1).min(2)],
    };
    (TEXT * text.chars().map(ems).sum::<f64>()).ceil() as i32
}

/// A name that fits in `width`.
pub fn fitted(name: &str, width: i32) -> String {
    (4..=48)
        .rev()
        .map(|columns| text::shorten(name, columns))
        .find(|short| text_width(short) <= width)
        .unwrap_or_default()
}

fn wrap(text: &str, width: i32) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ').map(|word| fitted(word, width)) {
        match lines.last_mut() {
            Some(line) if text_width(line) + text_width(&word) + 5 <= width => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word),
        }
    }
    lines
}

/// A range that holds all the values with some room, and is at least `least` wide.
pub fn range_of(values: impl IntoIterator<Item = f64>, least: f64) -> std::ops::Range<f64> {
    let (low, high) = values
        .into_iter()
        .fold(None, |range: Option<(f64, f64)>, value| {
            Some(range.map_or((value, value), |(low, high)| (low.min(value), high.max(value))))
        })
        .unwrap_or_default();
    let room = (0.06 * (high - low)).max((least - (high - low)) / 2.0);
    low - room..high + room
}
