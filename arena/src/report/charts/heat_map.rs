//! The crosstable as a heat map.

use plotters::style::text_anchor::HPos;
use plotters::style::{FontStyle, FontTransform, RGBColor};

use super::Chart;
use super::canvas::*;
use crate::report::Report;

/// A crosstable is drawn for this many of the best bots. Its CSV file has all.
pub const MAX_BOTS: usize = 120;

const EVEN: RGBColor = RGBColor(0xf1, 0xf0, 0xec);
const ON_LIGHT: RGBColor = RGBColor(0x11, 0x11, 0x11);
const ON_DARK: RGBColor = RGBColor(0xfe, 0xfe, 0xfe);

/// The colour of a score, from orange at 0 to blue at 1, and the colour for text on it.
fn colours(score: f64) -> (RGBColor, RGBColor) {
    let (end, strength) =
        (if score < 0.5 { RGBColor(0xee, 0x8a, 0x36) } else { BLUE }, (2.0 * score - 1.0).abs());
    let mix = |from: u8, to: u8| {
        (f64::from(from) + strength * (f64::from(to) - f64::from(from))).round() as u8
    };
    (
        RGBColor(mix(EVEN.0, end.0), mix(EVEN.1, end.1), mix(EVEN.2, end.2)),
        if score > 0.92 { ON_DARK } else { ON_LIGHT },
    )
}

/// The same colours, as CSS declarations.
pub fn shade(score: f64) -> String {
    let hex = |RGBColor(red, green, blue)| format!("#{red:02x}{green:02x}{blue:02x}");
    let (fill, text) = colours(score);
    format!("background:{};color:{}", hex(fill), hex(text))
}

pub fn chart(report: &Report) -> Chart {
    let bots = &report.summary.ratings[..report.summary.ratings.len().min(MAX_BOTS)];
    let labels: Vec<String> = bots.iter().map(|bot| fitted(&bot.bot, 190)).collect();
    let label_width = labels.iter().map(|label| text_width(label)).max().unwrap_or(0);
    let (count, left) = (bots.len() as i32, MARGIN + label_width + 10);
    let cell = ((WIDTH - MARGIN - left) / count.max(1)).clamp(17, 72);
    let is_upright = label_width + 6 <= cell;
    let header = if is_upright { 22 } else { label_width + 12 };
    let cut = if bots.len() < report.summary.ratings.len() {
        format!(" The best {MAX_BOTS} bots are shown.")
    } else {
        String::new()
    };
    let subtitle = format!(
        "Each row's share of the points against each column, in percent. {}.{cut}",
        report.headline()
    );
    let legend = [(0.0, "0: lost all"), (0.5, "50: even"), (1.0, "100: won all")]
        .map(|(score, label)| (Shape::Square, colours(score).0, label));
    let heading =
        Heading { name: "crosstable", title: "Crosstable", subtitle: &subtitle, legend: &legend };

    heading.above(
        WIDTH.max(left + cell * count + MARGIN),
        header + cell * count + MARGIN,
        |canvas| {
            let top = canvas.top + header;
            for ((row, bot), label) in (0..).zip(bots).zip(&labels) {
                let middle = cell * row + cell / 2;
                canvas.text((left - 8, top + middle), label, INK, HPos::Right)?;
                if is_upright {
                    canvas.text((left + middle, top - 11), label, INK, HPos::Center)?;
                } else {
                    let turned = font(TEXT, INK, HPos::Left, FontStyle::Normal)
                        .transform(FontTransform::Rotate270);
                    canvas.area.draw_text(label, &turned, (left + middle, top - 6))?;
                }
                for (column, opponent) in (0..).zip(bots) {
                    let Some(score) = report.versus(bot.index, opponent.index).score() else {
                        continue;
                    };
                    let ((x, y), (fill, text)) =
                        ((left + cell * column, top + cell * row), colours(score));
                    canvas.rectangle([(x, y), (x + cell - 1, y + cell - 1)], fill)?;
                    let size = (f64::from(cell) * 0.48).min(15.0);
                    canvas.sized_text(
                        (x + cell / 2, y + cell / 2),
                        &format!("{:.0}", 100.0 * score),
                        size,
                        text,
                        HPos::Center,
                    )?;
                }
            }
            Ok(())
        },
    )
}
