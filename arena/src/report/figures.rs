//! How figures are written for people, the same way in every output.

use std::time::Duration;

use crate::domain::stats::Estimate;

/// A signed number with no minus zero.
pub fn signed(value: f64, decimals: usize) -> String {
    let text = format!("{value:+.decimals$}");
    if text.bytes().any(|digit| (b'1'..=b'9').contains(&digit)) {
        text
    } else {
        text[1..].to_owned()
    }
}

pub fn elo(value: f64) -> String {
    signed(value, 0)
}

/// An exact value.
pub fn value(seeds: i32) -> String {
    signed(seeds.into(), 0)
}

pub fn seeds(value: f64) -> String {
    signed(value, 1)
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// The half-width of an interval in Elo, which never reads as 0.
pub fn margin(elo: f64) -> String {
    format!("±{:.0}", elo.max(1.0))
}

/// `+12 (+3 to +21)`, or `at least +3`, or as much as can be said.
pub fn estimate(estimate: Estimate, write: impl Fn(f64) -> String) -> String {
    match (estimate.low.map(&write), estimate.high.map(&write)) {
        (Some(low), Some(high)) => format!("{} ({low} to {high})", write(estimate.value)),
        (Some(low), None) => format!("at least {low}"),
        (None, Some(high)) => format!("at most {high}"),
        (None, None) => format!("{} (no error bar)", write(estimate.value)),
    }
}

/// A time to two or three digits.
pub fn time(microseconds: f64) -> String {
    let duration = Duration::from_nanos((microseconds * 1000.0) as u64);
    let leading =
        microseconds / 1000f64.powi((microseconds.max(1.0).log10() / 3.0).min(2.0) as i32);
    format!("{duration:.*?}", usize::from(leading < 10.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_read_naturally() {
        assert_eq!([-0.2, 0.0, 7.5, -12.0].map(elo), ["0", "0", "+8", "-12"]);
        assert_eq!(
            [12.0, 1_240.0, 45_000.0, 2_500_000.0].map(time),
            ["12µs", "1.2ms", "45ms", "2.5s"]
        );
        assert_eq!(
            estimate(Estimate { value: 500.0, low: Some(116.2), high: None }, elo),
            "at least +116"
        );
    }
}
