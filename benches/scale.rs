//! How time and memory grow from 100,000 games to 1,000,000: `cargo bench --bench scale`.

mod support;

use support::*;

fn main() {
    if arguments() == ["bot"] {
        return be_instant_bot();
    }
    let folder = folder();
    let bots: String = (1..=100).map(|bot| format!(" --bot 'bot{bot}=./instant bot'")).collect();
    let steps = |pairs: u32| {
        let run = format!("run {bots} --pairs {pairs} --out r{pairs}");
        [&run, &run, &format!("report r{pairs}")]
            .map(|arguments| measure(arena(folder.path(), arguments)))
    };
    // 100 bots make 9,900 games of each pair.
    let (small, large) = (steps(11), steps(110));
    for ((name, small), large) in ["play", "resume", "report"].iter().zip(small).zip(large) {
        println!(
            "{name:7} 108,900 games: {:5.1} s, {:4.0} MB; ten times as many: {:.1} times the time, {:.1} times the memory",
            small.wall,
            small.memory,
            large.wall / small.wall,
            large.memory / small.memory
        );
    }
    let page = std::fs::metadata(folder.path().join("r11/report.html")).unwrap().len();
    println!("report.html of 108,900 games: {:.1} MB", page as f64 / 1e6);
}
