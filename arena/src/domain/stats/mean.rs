//! A mean and its interval, from samples of which some may repeat others.

use statrs::distribution::{Beta, ContinuousCDF};

use super::{Estimate, student};

#[derive(Clone, Copy, Debug, Default)]
pub struct Mean {
    count: f64,
    sum: f64,
    sum_of_squares: f64,
}

impl Mean {
    pub fn add(&mut self, sample: f64) {
        self.count += 1.0;
        self.sum += sample;
        self.sum_of_squares += sample * sample;
    }

    pub fn value(self) -> Option<f64> {
        (self.count > 0.0).then(|| self.sum / self.count)
    }

    /// With the number of samples as its divisor.
    pub(super) fn variance(self) -> f64 {
        let variance =
            self.value().map_or(0.0, |mean| self.sum_of_squares / self.count - mean * mean);
        if variance < 1e-12 { 0.0 } else { variance }
    }

    /// Student's interval, as if there were `distinct` samples. Equal samples give none.
    pub fn estimate(self, distinct: usize) -> Option<Estimate> {
        let quantile = student(distinct).filter(|_| self.variance() > 0.0);
        let margin =
            quantile.map(|quantile| quantile * (self.variance() / (distinct as f64 - 1.0)).sqrt());
        Some(Estimate::around(self.value()?, margin))
    }

    /// For samples from 0 to 1, Clopper and Pearson's interval, as if there were `distinct`
    /// samples. It is exact for samples of 0 or 1, errs on the wide side for others, and still
    /// has a width when all samples are equal.
    pub fn share(self, distinct: usize) -> Option<Estimate> {
        let (value, trials) = (self.value()?, distinct as f64);
        let least = |hits: f64| {
            Beta::new(hits, trials - hits + 1.0).map_or(0.0, |beta| beta.inverse_cdf(0.025))
        };
        let (low, high) = (least(value * trials), 1.0 - least((1.0 - value) * trials));
        Some(Estimate {
            value,
            low: (distinct > 1).then_some(low),
            high: (distinct > 1).then_some(high),
        })
    }
}

impl FromIterator<f64> for Mean {
    fn from_iter<I: IntoIterator<Item = f64>>(samples: I) -> Self {
        let mut mean = Self::default();
        samples.into_iter().for_each(|sample| mean.add(sample));
        mean
    }
}
