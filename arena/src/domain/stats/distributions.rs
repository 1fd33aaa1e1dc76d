//! The probabilities and quantiles that 95% intervals need.

use statrs::distribution::{Beta, ContinuousCDF, Normal, StudentsT};

/// The probability that a standard normal variable is below `z`.
pub fn normal_cdf(z: f64) -> f64 {
    Normal::standard().cdf(z)
}

/// How many standard errors a 95% interval reaches when the variance is known: about 1.96.
pub fn normal_quantile() -> f64 {
    Normal::standard().inverse_cdf(0.975)
}

/// How many standard errors a 95% interval reaches when the variance is estimated from `samples`
/// independent samples, by Student's t distribution. Fewer than two samples give no interval.
pub fn t_quantile(samples: usize) -> Option<f64> {
    let degrees_of_freedom = samples.checked_sub(1)? as f64;
    if degrees_of_freedom >= 2000.0 {
        // Fisher's expansion is exact to six decimals here, where statrs is slow to converge.
        let z = normal_quantile();
        return Some(z + (z.powi(3) + z) / (4.0 * degrees_of_freedom));
    }
    Some(StudentsT::new(0.0, 1.0, degrees_of_freedom).ok()?.inverse_cdf(0.975))
}

/// The lower end of Clopper and Pearson's 95% interval for a share.
pub fn lowest_share(successes: f64, trials: f64) -> f64 {
    Beta::new(successes, trials - successes + 1.0).map_or(0.0, |beta| beta.inverse_cdf(0.025))
}
