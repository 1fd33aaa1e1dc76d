//! An Elo estimate in `summary.json`: rounded, and with `elo` as the name of its value.

use serde::{Serialize, Serializer};

use crate::domain::stats::Estimate;

#[derive(Serialize)]
struct Elo {
    elo: f64,
    low: Option<f64>,
    high: Option<f64>,
}

impl From<Estimate> for Elo {
    fn from(estimate: Estimate) -> Self {
        let Estimate { value, low, high } = estimate.rounded();
        Self { elo: value, low, high }
    }
}

/// For `serialize_with`, on an `Estimate` or an `Option<Estimate>`.
pub fn serialize_elo<E, S>(estimate: &E, serializer: S) -> Result<S::Ok, S::Error>
where
    E: Copy + Into<Option<Estimate>>,
    S: Serializer,
{
    let estimate: Option<Estimate> = (*estimate).into();
    estimate.map(Elo::from).serialize(serializer)
}
