//! `arena rate` beside BayesElo with its full covariance, on the same random games:
//! `cargo bench --bench rating -- PATH/TO/bayeselo`.

mod support;

use std::fmt::Write;
use std::fs::{self, File};
use std::process::{Command, Stdio};

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use support::*;

fn main() {
    let peer = fs::canonicalize(arguments().first().expect("give the path of bayeselo")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::write(path("commands"), "readpgn games.pgn\nelo\nmm 1 1\ncovariance\nratings\nx\nx\n")
        .unwrap();
    for (bots, games, repeats) in [(100, 100_000, 15), (1_000, 1_000_000, 3)] {
        let (csv, pgn) = random_games(bots, games);
        fs::write(path("games.csv"), csv).and_then(|()| fs::write(path("games.pgn"), pgn)).unwrap();
        let repeat = |_| {
            let mut theirs = Command::new(&peer);
            theirs
                .current_dir(folder.path())
                .stdin(File::open(path("commands")).unwrap())
                .stdout(Stdio::null())
                .stderr(Stdio::null());
            (measure(theirs).own_cpu, measure(arena(folder.path(), "rate games.csv")).own_cpu)
        };
        let (theirs, ours): (Vec<f64>, Vec<f64>) = (0..repeats).map(repeat).unzip();
        let (theirs, ours) = (median(theirs), median(ours));
        println!(
            "{bots} bots, {games} games: BayesElo {theirs:.3} s of CPU, arena {ours:.3} s, {:.1} times faster",
            theirs / ours
        );
    }
}

/// Random pairings among bots that span 600 Elo, on 50 openings, as CSV and as PGN.
fn random_games(bots: u32, games: u32) -> (String, String) {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let (mut csv, mut pgn) = ("first,second,result,opening\n".to_owned(), String::new());
    for _ in 0..games {
        let first = rng.random_range(0..bots);
        let second = (first + rng.random_range(1..bots)) % bots;
        let lead = 600.0 * (f64::from(first) - f64::from(second)) / f64::from(bots) + 30.0;
        let luck = 1.0 / (1.0 + 10f64.powf(-lead / 400.0)) - rng.random::<f64>();
        let result = if luck.abs() < 0.03 {
            "1/2-1/2"
        } else if luck > 0.0 {
            "1-0"
        } else {
            "0-1"
        };
        writeln!(csv, "bot{first},bot{second},{result},{}", rng.random_range(0..50)).unwrap();
        writeln!(
            pgn,
            "[White \"bot{first}\"]\n[Black \"bot{second}\"]\n[Result \"{result}\"]\n\n{result}\n"
        )
        .unwrap();
    }
    (csv, pgn)
}
