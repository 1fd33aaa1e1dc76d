//! What refereeing costs, beside a bare ping-pong over blocking pipes: `cargo bench --bench referee`.
//! The argument `moves` or `sandbox` runs only that part.

mod support;

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use support::*;

const REPEATS: usize = 5;
const FLOOR_MOVES: usize = 500_000;
const STARTED_GAMES: usize = 1_000;
const TWO_BOTS: &str = "run --bot 'a=./instant bot' --bot 'b=./instant bot' --rng-seed 1";
const REQUEST: &[u8] = b"{\"type\":\"your_move\",\"id\":7,\"mine\":[4,4,4,4,4,4],\"theirs\":[4,4,4,4,4,4],\"my_store\":0,\"their_store\":0,\"legal\":[1,2,3,4,5,6],\"time_ms\":1000,\"new_moves\":[1]}\n";

fn main() {
    match arguments().first().map(String::as_str) {
        Some("bot") => be_instant_bot(),
        Some("litter") => {
            std::fs::write(std::env::temp_dir().join("litter"), "").unwrap();
            be_instant_bot();
        }
        Some("floor") => be_floor(FLOOR_MOVES),
        Some("starts") => (0..STARTED_GAMES).for_each(|_| be_floor(2)),
        Some("stall") => be_stalling_bot(),
        Some("moves") => per_move(folder().path()),
        Some("sandbox") => sandboxed_starts(folder().path()),
        _ => {
            let folder = folder();
            per_move(folder.path());
            sandboxed_starts(folder.path());
            timeouts(folder.path());
        }
    }
}

/// One write and one read for each move, to two of the same bots in turn.
fn be_floor(moves: usize) {
    let spawn = |()| {
        Command::new("./instant")
            .arg("bot")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let (mut bots, mut answer) = ([(); 2].map(spawn), [0; 256]);
    for number in 0..moves {
        let bot = &mut bots[number % 2];
        bot.stdin.as_mut().unwrap().write_all(REQUEST).unwrap();
        assert!(bot.stdout.as_mut().unwrap().read(&mut answer).unwrap() > 0);
    }
    bots.iter_mut().for_each(|bot| drop(bot.stdin.take()));
    bots.iter_mut().for_each(|bot| assert!(bot.wait().unwrap().success()));
}

/// Never moves, and prints the milliseconds since its request, for as long as it lives.
fn be_stalling_bot() {
    let mut lines = std::io::stdin().lines();
    lines.next();
    println!(r#"{{"type":"ready"}}"#);
    lines.next();
    let (start, mut file) =
        (Instant::now(), std::fs::File::create(format!("stall-{}", std::process::id())).unwrap());
    loop {
        std::thread::sleep(std::time::Duration::from_micros(200));
        writeln!(file, "{}", start.elapsed().as_secs_f64() * 1000.0).unwrap();
    }
}

fn per_move(folder: &Path) {
    let [mut floors, mut ours, mut ratios, mut in_play, mut gains, mut floor_gains] =
        [(); 6].map(|()| vec![]);
    for repeat in 0..REPEATS {
        let floor_on = |core| measure(pinned(instant(folder, "floor"), core));
        let alone = floor_on(0);
        let together = std::thread::scope(|scope| {
            let other = scope.spawn(|| floor_on(1));
            floor_on(0).wall.max(other.join().unwrap().wall)
        });
        floor_gains.push(2.0 * alone.wall / together);
        let floor = 1e6 * alone.own_cpu / FLOOR_MOVES as f64;
        let run = |jobs: u32, out: &str| {
            arena(
                folder,
                &format!(
                    "{TWO_BOTS} --openings random:5 --pairs 20000 --jobs {jobs} --out {out}{repeat}"
                ),
            )
        };
        let one = measure(pinned(run(1, "one"), 0));
        let moves: usize = records(&folder.join(format!("one{repeat}")))
            .iter()
            .map(|game| game["wall_us"].as_array().unwrap().len())
            .sum();
        floors.push(floor);
        ours.push(1e6 * one.own_cpu / moves as f64);
        ratios.push(ours[repeat] / floor);
        let report = measure(pinned(arena(folder, &format!("report one{repeat}")), 0));
        in_play.push(ratios[repeat] * (1.0 - report.own_cpu / one.own_cpu));
        gains.push(one.wall / measure(run(2, "two")).wall);
    }
    println!(
        "CPU per move: floor {:.2} µs, arena {:.2} µs, ratio {:.2}; {:.2} without the closing report",
        median(floors),
        median(ours),
        median(ratios),
        median(in_play)
    );
    println!(
        "two jobs give {:.2} times the games of one; two floors, {:.2}",
        median(gains),
        median(floor_gains)
    );
}

/// The floor is a plain spawn of the same two bots. One that litters needs a new sandbox each time.
fn sandboxed_starts(folder: &Path) {
    let per_game = |command: &dyn Fn() -> Command| {
        let walls = (0..REPEATS).map(|_| measure(pinned(command(), 0)).wall);
        1000.0 * median(walls.collect()) / STARTED_GAMES as f64
    };
    let run = |bots: &str, flags: &str| {
        per_game(&|| arena(folder, &format!("{bots} --pairs {} {flags}", STARTED_GAMES / 2)))
    };
    let (floor, reused) = (per_game(&|| instant(folder, "starts")), run(TWO_BOTS, ""));
    println!("starting and ending two bots: floor {floor:.2} ms a game");
    for (name, bots, flags) in [
        ("no sandbox", TWO_BOTS, "--fresh"),
        ("sandbox", TWO_BOTS, "--fresh --sandbox"),
        ("a new sandbox", &TWO_BOTS.replace(" bot'", " litter'"), "--fresh --sandbox"),
    ] {
        let cost = run(bots, flags) - reused;
        println!("  {name}: {cost:.2} ms, ratio {:.2}", cost / floor);
    }
}

fn instant(folder: &Path, role: &str) -> Command {
    let mut command = Command::new("./instant");
    command.arg(role).current_dir(folder);
    command
}

/// The bot is killed when the timeout is ruled, so its last note tells when that was.
fn timeouts(folder: &Path) {
    measure(arena(
        folder,
        "run --bot './instant stall' --bot './instant bot' --move-time 50ms --pairs 50 --jobs 1",
    ));
    let files = std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
    let files =
        files.filter(|file| file.file_name().unwrap().to_string_lossy().starts_with("stall-"));
    let late = |file| {
        std::fs::read_to_string(file)
            .unwrap()
            .lines()
            .filter_map(|line| line.parse().ok())
            .fold(0.0, f64::max)
            - 50.0
    };
    let late: Vec<f64> = files.map(late).collect();
    let worst = late.iter().copied().fold(0.0, f64::max);
    println!(
        "{} timeouts were ruled {:.1} ms after the deadline, at worst {worst:.1} ms",
        late.len(),
        median(late)
    );
}
