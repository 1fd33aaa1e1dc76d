//! Seeded simulations that measure whether intervals and tests keep their promises.
//!
//! `ARENA_TRIALS=4000 cargo test --release --bin arena simulation -- --nocapture` prints the
//! full figures.

use kalah::game::BySeat;
use kalah::protocol::Outcome;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::elo::{ELO_PER_LOG_ODDS, expected_score};
use super::*;

/// Six bots that meet from both seats on every opening. All figures are in Elo.
struct Setting {
    name: &'static str,
    ratings: [f64; 6],
    openings: u32,
    /// The standard deviation of an opening's bias towards a seat.
    bias: f64,
    /// The standard deviation of a bot's strength from one opening to another.
    variation: f64,
    /// How often each game is repeated, move for move.
    repeats: usize,
}

const SEAT: f64 = 50.0;
const EVEN: [f64; 6] = [0.0, 60.0, 120.0, 180.0, 240.0, 300.0];
const LOPSIDED: [f64; 6] = [0.0, 100.0, 500.0, 700.0, 1500.0, 1800.0];
const SETTINGS: [Setting; 5] = [
    Setting {
        name: "balanced",
        ratings: EVEN,
        openings: 50,
        bias: 0.0,
        variation: 0.0,
        repeats: 1,
    },
    Setting {
        name: "lopsided",
        ratings: LOPSIDED,
        openings: 20,
        bias: 150.0,
        variation: 0.0,
        repeats: 1,
    },
    Setting {
        name: "opening bias",
        ratings: EVEN,
        openings: 50,
        bias: 500.0,
        variation: 0.0,
        repeats: 1,
    },
    Setting {
        name: "bias and liking",
        ratings: EVEN,
        openings: 50,
        bias: 500.0,
        variation: 200.0,
        repeats: 1,
    },
    Setting {
        name: "replayed",
        ratings: EVEN,
        openings: 10,
        bias: 300.0,
        variation: 100.0,
        repeats: 20,
    },
];

fn trials() -> usize {
    std::env::var("ARENA_TRIALS").map_or(600, |trials| trials.parse().unwrap())
}

/// A standard normal deviate, by Box and Muller's method.
fn normal(rng: &mut ChaCha8Rng) -> f64 {
    let radius = (-2.0 * (1.0 - rng.random::<f64>()).ln()).sqrt();
    let angle = std::f64::consts::TAU * rng.random::<f64>();
    radius * angle.cos()
}

/// Draws the games of one round robin.
fn tournament(setting: &Setting, openings: u32, repeats: usize, rng: &mut ChaCha8Rng) -> GameList {
    let mut entries = Vec::new();
    for opening in 0..openings {
        let seat = SEAT + setting.bias * normal(rng);
        let strengths = setting.ratings.map(|rating| rating + setting.variation * normal(rng));
        for (first, second) in
            (0..6).flat_map(|a| (0..6).map(move |b| (a, b))).filter(|(a, b)| a != b)
        {
            let expected = expected_score(strengths[first] - strengths[second] + seat);
            let draws = 0.4 * expected * (1.0 - expected);
            let outcome = match rng.random::<f64>() {
                luck if luck < draws => Outcome::Draw,
                luck if luck < expected + draws / 2.0 => Outcome::Win,
                _ => Outcome::Loss,
            };
            let bots = BySeat { first: first as u16, second: second as u16 };
            let entry = Entry {
                bots,
                opening,
                pair: 0,
                moves_digest: 0,
                outcome: Some(outcome),
                forfeit: false,
            };
            entries.extend(std::iter::repeat_n(entry, repeats));
        }
    }
    GameList { bots: 6, entries, knows_openings: true }
}

/// The intervals that say anything, and how many of those hold the truth.
#[derive(Default)]
struct Coverage(Mean);

impl Coverage {
    fn check(&mut self, estimate: Estimate, truth: f64) {
        if estimate.has_bound() {
            let holds = estimate.low.is_none_or(|low| low <= truth)
                && estimate.high.is_none_or(|high| truth <= high);
            self.0.add(f64::from(holds));
        }
    }

    fn percent(&self) -> f64 {
        100.0 * self.0.value().unwrap()
    }
}

#[test]
fn intervals_hold_the_truth_about_95_times_in_100() {
    for setting in &SETTINGS {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        // The truth is what the model would fit to endlessly many openings.
        let truth =
            Ratings::fit(&tournament(setting, 25 * trials() as u32, 1, &mut rng), Prior::None);
        let mut ratings = Coverage::default();
        let mut seat = Coverage::default();
        for _ in 0..trials() {
            let fit = Ratings::fit(
                &tournament(setting, setting.openings, setting.repeats, &mut rng),
                Prior::Firth,
            );
            for bot in 0..6 {
                ratings.check(fit.rating(bot), truth.rating(bot).value);
            }
            seat.check(fit.first_seat(), truth.first_seat().value);
        }
        let ratings = ratings.percent();
        let seat = seat.percent();
        println!("{:16} ratings {ratings:.1}%, first seat {seat:.1}%", setting.name);
        assert!(
            (93.0..=98.0).contains(&ratings) && (93.0..=98.0).contains(&seat),
            "{}",
            setting.name
        );
    }
}

/// The chance of each pair score when a share of the pairs split and the first bot leads by `elo`.
fn pair_chances(split: f64, elo: f64, model: Model) -> [f64; 5] {
    let decisive = 1.0 - split;
    let lead = match model {
        Model::Logistic => expected_score(elo) - 0.5,
        Model::Normalized => {
            let ratio = std::f64::consts::SQRT_2 * elo / (2.0 * ELO_PER_LOG_ODDS);
            ratio * (0.2125 * decisive / (1.0 + ratio * ratio)).sqrt()
        }
    };
    [0.4 * decisive - lead, 0.1 * decisive, split, 0.1 * decisive, 0.4 * decisive + lead]
}

#[test]
fn the_sequential_test_errs_about_5_times_in_100() {
    // The small run uses wider bounds, which decide in a quarter of the pairs.
    let (elo1, trials) = if trials() < 2000 { (40.0, 1500) } else { (20.0, trials()) };
    for (model, split) in [(Model::Logistic, 0.6), (Model::Logistic, 0.8), (Model::Normalized, 0.6)]
    {
        let sprt = Sprt { elo0: 0.0, elo1, alpha: 0.05, beta: 0.05, model };
        let mut rng = ChaCha8Rng::seed_from_u64(2);
        let mut error_rate = |elo, wrong| {
            let chances =
                rand::distr::weighted::WeightedIndex::new(pair_chances(split, elo, model)).unwrap();
            let errs = |_: &usize| {
                let mut test = SequentialTest::new(sprt);
                while test.verdict().is_none() {
                    test.take(Some(rng.sample(&chances)));
                }
                test.verdict() == Some(wrong)
            };
            100.0 * (0..trials).filter(errs).count() as f64 / trials as f64
        };
        let false_pass = error_rate(0.0, Hypothesis::H1);
        let false_fail = error_rate(elo1, Hypothesis::H0);
        println!(
            "{model:?}, {split} split: false pass {false_pass:.1}%, false fail {false_fail:.1}%"
        );
        assert!((false_pass - 5.0).abs() <= 1.5 && (false_fail - 5.0).abs() <= 1.5);
    }
}
