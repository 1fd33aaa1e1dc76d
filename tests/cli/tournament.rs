//! A tournament from end to end, and the files that it leaves.

use kalah::game::{Game, Moves, Rules, Setup};

use crate::support::*;

#[test]
fn the_robots_form_a_ladder_and_every_file_of_the_contract_is_written() {
    let dir = TestDir::new();
    let output = dir.ok(&format!("run --rng-seed 1 {GENEROUS_LIMITS}"));
    assert_contains(
        &output.out,
        &[
            "600 games",
            "Wins",
            "Draws",
            "Losses",
            "relative to the mean",
            "The first seat is worth",
            "No forfeits.",
            "report.html",
        ],
    );
    let folder = std::fs::read_dir(dir.path("results")).unwrap().next().unwrap().unwrap().path();
    let file = |name: &str| folder.join(name).display().to_string();
    let cross = dir.csv(&file("crosstable.csv"));
    let score = |bot: &str, against: &str| {
        cross.iter().find(|row| row["bot"] == bot).unwrap()[against].parse::<f64>().unwrap()
    };
    assert!(score("normal", "easy") >= 0.85 && score("hard", "normal") >= 0.85);
    assert!(dir.read(&file("games.csv")).starts_with(
        "game,pair,first,second,result,first_store,second_store,reason,opening,moves\n"
    ));
    assert!(
        dir.read(&file("standings.csv"))
            .starts_with("rank,bot,elo,low,high,games,wins,draws,losses,forfeits")
    );
    let summary = dir.json(&file("summary.json"));
    assert_eq!(summary["format"], 1);
    assert_eq!(summary["games"], 600);
    assert_eq!(summary["ratings"][0]["bot"], "hard");
    assert_eq!(dir.ok(&format!("rate {} --json", file("games.csv"))).json(), summary);

    let before = dir.all_text_in(&file(""));
    dir.shell(&format!("cd {} && rm *.csv *.svg *.html *.json", file("")));
    dir.ok(&format!("report {}", file("")));
    assert!(dir.all_text_in(&file("")) == before);
    assert_contains(
        &before,
        &["ratings.svg", "crosstable.svg", "seats.svg", "history.svg", "time.svg"],
    );
}

#[test]
fn the_same_seed_gives_the_same_games_whatever_the_jobs() {
    let dir = TestDir::new();
    let games = |flags: &str, out: &str| {
        dir.ok(&format!("run --pairs 3 {GENEROUS_LIMITS} {flags} --out {out}"));
        dir.read(&format!("{out}/games.csv"))
    };
    let one = games("--rng-seed 5 --jobs 1", "a");
    assert_eq!(one, games("--rng-seed 5 --jobs 5 --fresh", "b"));
    assert_ne!(one, games("--rng-seed 6", "c"));
}

#[test]
fn every_pairing_plays_the_same_openings_from_both_seats_by_the_rules() {
    let dir = TestDir::new();
    let bots = "--bot easy --bot normal --bot search:2 --bot ./misfit --gauntlet misfit";
    dir.ok(&format!("run {bots} --rules bantumi --board 4x5 --pairs 4 {GENEROUS_LIMITS} --out r"));
    let games = dir.csv("r/games.csv");
    assert_eq!(games.len(), 24);
    for (pair, first_pairing) in games.chunks(2).zip(games[..8].chunks(2).cycle()) {
        assert_eq!(pair[0]["first"], pair[1]["second"]);
        assert_eq!(pair[0]["second"], pair[1]["first"]);
        assert_eq!(column(pair, "opening"), [&first_pairing[0]["opening"]; 2]);
        assert!(column(pair, "first").contains(&"misfit"));
    }
    let setup = Setup::new(Rules::Bantumi, "4x5".parse().unwrap());
    for row in &games {
        let game = Game::after(setup, &row["moves"].parse::<Moves>().unwrap()).unwrap();
        assert_eq!(game.mover(), None);
        assert!(row["moves"].starts_with(&row["opening"]));
        assert_eq!(row["first_store"], game.stores().first.to_string());
        assert_eq!(row["second_store"], game.stores().second.to_string());
    }
}

#[test]
fn the_result_follows_the_opener_through_a_swap() {
    let dir = TestDir::new();
    dir.ok(&format!(
        "run --bot './misfit swaps' --bot easy --pie --pairs 2 {GENEROUS_LIMITS} --out r"
    ));
    for row in dir.csv("r/games.csv") {
        let game =
            Game::after(Setup::default().with_pie(true), &row["moves"].parse::<Moves>().unwrap())
                .unwrap();
        assert_eq!(row["moves"].contains("swap"), row["second"] == "misfit");
        assert_eq!(row["first_store"], game.stores().first.to_string());
        assert_eq!(row["result"] == "1", game.stores().first > game.stores().second);
    }
    assert_contains(
        &dir.ok("replay r 2 --wire").out,
        &[r#""can_swap":true"#, r#"-> {"type":"swap""#, r#""swapped":true"#, "is the same as"],
    );
}

#[test]
fn openings_that_run_short_are_played_as_far_as_they_go() {
    let dir = TestDir::new();
    let output = dir
        .ok(&format!("run --bot easy --bot normal --openings random:1 {GENEROUS_LIMITS} --out a"));
    assert_contains(&output.err, &["only 10 distinct openings"]);
    assert_eq!(dir.csv("a/games.csv").len(), 20);
    assert_contains(
        &dir.ok(&format!("run --board 1x1 --pairs 2 {GENEROUS_LIMITS} --out b")).err,
        &["start position"],
    );
    dir.ok(&format!(
        "run --bot easy --bot priorities --board 12x12 --pairs 1 {GENEROUS_LIMITS} --out c"
    ));
    assert_eq!(column(&dir.csv("c/games.csv"), "reason"), ["finished"; 2]);
}

#[test]
fn a_clock_is_told_to_the_bot_and_runs_out() {
    let dir = TestDir::new();
    dir.ok("run --bot 'slow=./misfit naps 200' --bot easy --clock slow=300ms+1ms --clock 5min+1s --pairs 1 --out r");
    assert_eq!(column(&dir.csv("r/games.csv"), "reason"), ["timeout"; 2]);
    assert_contains(
        &dir.ok("replay r 1 --wire").out,
        &[r#""time_ms":300,"clock_ms":300,"increment_ms":1,"#],
    );
}

#[test]
fn bots_with_the_same_file_name_get_their_own_names_and_logs() {
    let dir = TestDir::new();
    for folder in ["a", "b"] {
        dir.write(
            &format!("{folder}/bot.sh"),
            format!("echo I am {folder} >&2\n{}", shell_bot(folder)),
        );
    }
    dir.ok(&format!(
        "run --bot 'sh a/bot.sh' --bot 'sh b/bot.sh' --pairs 1 {GENEROUS_LIMITS} --out r"
    ));
    assert_eq!(column(&dir.csv("r/games.csv"), "first"), ["a-bot", "b-bot"]);
    assert_contains(&dir.all_text_in("r/logs"), &["a-bot-", "I am a", "b-bot-", "I am b"]);
}

#[test]
fn hostile_names_and_comments_stay_text() {
    let dir = TestDir::new();
    dir.write("t.toml", "[[bot]]\nname = '=<script>x</script>&\"'\ncommand = './misfit hostile'\n[[bot]]\nname = '../日本語'\ncommand = 'easy'");
    let output = dir.ok(&format!("run t.toml --pairs 1 {GENEROUS_LIMITS} --out r"));
    let replay = dir.ok("replay r 1").out + &dir.ok("replay r 1 --wire").out;
    assert_contains(&replay, &["SECRET-COMMENT", "\\u{1b}[2J"]);
    assert_lacks(&(dir.all_text_in("r/logs") + &replay + &output.out + &output.err), &["\x1b"]);
    assert_lacks(
        &(dir.read("r/report.html") + &dir.read("r/ratings.svg")),
        &["<script>x", "<img", "\x1b"],
    );
    assert!(dir.csv("r/games.csv")[0]["first"].starts_with("'="));
    assert_eq!(
        dir.ok("rate r/games.csv --json").json()["ratings"],
        dir.json("r/summary.json")["ratings"]
    );
}
