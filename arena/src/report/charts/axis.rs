//! The scale along one side of a plot, as a coordinate type for plotters.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;

use crate::domain::text;
use crate::report::figures;

/// A linear scale. Values outside its range are drawn at its ends.
#[derive(Clone)]
pub struct Axis {
    pub title: &'static str,
    pub range: Range<f64>,
    /// Writes the label of a tick.
    pub format: fn(f64) -> String,
    /// Ticks are only at multiples of this, so that no two get the same label.
    pub resolution: f64,
    /// A value that gets a stronger line, such as 0 or a limit.
    pub reference: Option<f64>,
}

impl Axis {
    /// For ratings or their differences. It holds all of `values`.
    pub fn elo(values: impl IntoIterator<Item = f64>) -> Self {
        Self {
            title: "Elo",
            range: padded_range(values, 60.0),
            format: figures::elo,
            resolution: 1.0,
            reference: Some(0.0),
        }
    }

    /// For shares from 0 to 1.
    pub fn share(title: &'static str) -> Self {
        Self {
            title,
            range: -0.02..1.02,
            format: |share| figures::whole_percent(share.abs()),
            resolution: 0.01,
            reference: Some(0.5),
        }
    }

    /// For whole numbers from 0 to `max`.
    pub fn count(title: &'static str, max: u64) -> Self {
        Self {
            title,
            range: 0.0..max.max(1) as f64,
            format: |count| text::number(count as u64),
            resolution: 1.0,
            reference: None,
        }
    }

    fn linear(&self) -> RangedCoordf64 {
        self.range.clone().into()
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, pixels: (i32, i32)) -> i32 {
        self.linear().map(&value.clamp(self.range.start, self.range.end), pixels)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let mut ticks = self.linear().key_points(hint);
        ticks.retain(|tick| {
            let steps = tick / self.resolution;
            (steps - steps.round()).abs() < 1e-6
        });
        ticks
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        (self.format)(*value)
    }
}

/// A range that holds all the values with some room at both ends, and is at least `min_width` wide.
pub fn padded_range(values: impl IntoIterator<Item = f64>, min_width: f64) -> Range<f64> {
    let mut values = values.into_iter();
    let mut low = values.next().unwrap_or(0.0);
    let mut high = low;
    for value in values {
        low = low.min(value);
        high = high.max(value);
    }
    let width = high - low;
    let padding = (0.06 * width).max((min_width - width) / 2.0);
    low - padding..high + padding
}
