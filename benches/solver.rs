//! The solver from nothing, beside Irving's program and CMancala, and the pace of `analyze`:
//! `cargo bench --bench solver -- FOLDER/OF/kalah-s PATH/TO/Mancala`.

mod support;

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use support::*;

/// Each peer is tried with endgame tables of these many seeds, and its best time counts.
const PEER_TABLES: [u32; 2] = [16, 18];

fn main() {
    let paths: Vec<_> = arguments().iter().map(|path| fs::canonicalize(path).unwrap()).collect();
    let [irving, cmancala] = &paths[..] else {
        panic!("give the folder of Irving's programs, and the path of CMancala")
    };
    compare("bantumi", "Irving's", |folder, seeds| {
        let build = peer(folder, &irving.join("generator"), "", &format!("4\nc {seeds}\nq\n"), "");
        build
            + peer(folder, &irving.join("kalah-s"), &format!("-j -t 24 -e {seeds} s 4"), "", "r 10")
    });
    compare("kalah", "CMancala", |folder, seeds| {
        let commands = format!(
            "egdb {seeds}\nstones 4\ncache 26\nplayer 1 ai\ndepth 0\ntime 0\nautoplay false\nprogress false\nstart\nstep\nlast\nquit\n"
        );
        peer(folder, cmancala, "", &commands, "Evaluation: 8")
    });
    analysis();
}

/// The wall time of a program, whose output must hold `expected`.
fn peer(folder: &Path, program: &Path, arguments: &str, input: &str, expected: &str) -> f64 {
    let [typed, printed] = ["input", "output"].map(|name| folder.join(name));
    fs::write(&typed, input).unwrap();
    let mut command = Command::new(program);
    command.args(arguments.split_whitespace()).current_dir(folder).stderr(Stdio::null());
    command.stdin(File::open(typed).unwrap()).stdout(File::create(&printed).unwrap());
    let wall = measure(command).wall;
    assert!(fs::read_to_string(printed).unwrap().contains(expected));
    wall
}

fn compare(rules: &str, name: &str, theirs: impl Fn(&Path, u32) -> f64) {
    let times = PEER_TABLES.map(|seeds| theirs(tempfile::tempdir().unwrap().path(), seeds));
    let best = times.into_iter().fold(f64::MAX, f64::min);
    println!("{rules}: {name} takes {times:.1?} s with tables of {PEER_TABLES:?} seeds");
    for jobs in [2, 1] {
        let ours = |_| {
            measure(arena(
                tempfile::tempdir().unwrap().path(),
                &format!("solve --rules {rules} --jobs {jobs} --cache ."),
            ))
            .wall
        };
        let ours = median((0..5).map(ours).collect());
        println!("  arena, --jobs {jobs}: {ours:.2} s, {:.1} times faster", best / ours);
    }
}

fn analysis() {
    let folder = tempfile::tempdir().unwrap();
    let analyze = |rng_seed: u32| {
        measure(arena(
            folder.path(),
            &format!("run --pairs 17 --rng-seed {rng_seed} --out r{rng_seed}"),
        ));
        measure(arena(folder.path(), &format!("analyze r{rng_seed} --cache cache"))).wall
    };
    let (_cold, warm) = (analyze(1), analyze(2));
    println!("analyze, with a warm table: {:.0} new games a minute", 204.0 * 60.0 / warm);
}
