//! The Elo scale. A score is a share of the points, from 0 to 1.

/// Elo points for one unit of log odds.
pub const ELO_PER_LOG_ODDS: f64 = 400.0 / std::f64::consts::LN_10;

/// The score to be expected with a lead of this many Elo points.
pub fn expected_score(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead / ELO_PER_LOG_ODDS).exp())
}

/// The lead in Elo that gives this score. No finite lead gives 0 or 1.
pub fn lead_for_score(score: f64) -> Option<f64> {
    (score > 0.0 && score < 1.0).then(|| ELO_PER_LOG_ODDS * (score / (1.0 - score)).ln())
}
