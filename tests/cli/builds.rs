//! A bot plays from what it was when the run began, and is known by all that affects its play.

use std::process::Child;

use crate::support::*;

/// A shell bot that plays its first legal pit if `choice`, a shell word, is `first`, and else its last.
fn choosing_bot(choice: &str) -> String {
    format!(
        r#"while read -r line; do
  case $line in
    *'"start"'*) echo '{{"type":"ready"}}' ;;
    *'"your_move"'*)
      id=${{line#*\"id\":}}; legal=${{line#*\"legal\":[}}; legal=${{legal%%]*}}
      if [ {choice} = first ]; then pit=${{legal%%,*}}; else pit=${{legal##*,}}; fi
      echo "{{\"type\":\"move\",\"id\":${{id%%,*}},\"pit\":$pit}}" ;;
  esac
done
"#
    )
}

/// Writes the folder `b`, whose bot reads its choice from `weights`.
fn write_folder_bot(dir: &TestDir, manifest: &str) {
    dir.write("b/bot.toml", format!("run = 'sh main.sh'\n{manifest}"));
    dir.write("b/main.sh", choosing_bot("$(cat 'weights')"));
    dir.write("b/weights", "first");
}

fn run_command(bot: &str, pairs: u32) -> String {
    let flags = format!("--openings start --pairs {pairs} --rng-seed 1 --jobs 1 {GENEROUS_LIMITS}");
    format!("run --bot '{bot}' --bot search:1 {flags} --out r")
}

/// Plays one pair. Returns how many games the journal has, and the first move of the bot in the first game.
#[track_caller]
fn play(dir: &TestDir, bot: &str) -> (usize, char) {
    assert_contains(&dir.ok(&run_command(bot, 1)).out, &["No forfeits"]);
    (dir.records("r").len(), first_moves(dir).remove(0))
}

/// The first move of each game in `games.csv` that the first bot opened.
fn first_moves(dir: &TestDir) -> Vec<char> {
    let games = dir.csv("r/games.csv");
    games.iter().step_by(2).map(|game| game["moves"].chars().next().unwrap()).collect()
}

/// Shell code that lets a bot's first `games` processes pass, and holds the next until `gate` exists.
fn gate_after(games: usize, dir: &TestDir) -> String {
    let here = dir.path("").display().to_string();
    format!(
        "mkdir -p {here}/.count; touch {here}/.count/$$\n\
         if [ $(ls {here}/.count | wc -l) -gt {games} ]; then\n\
         touch {here}/.waiting; until [ -e {here}/.gate ]; do sleep 0.01; done\nfi\n"
    )
}

/// Starts a run of two pairs, and returns once the bot is held at the gate with `games` games stored.
fn start_gated(dir: &TestDir, bot: &str, games: usize) -> Child {
    let arena = dir.command(&format!("{} --fresh", run_command(bot, 2))).spawn().unwrap();
    wait_until(|| {
        dir.path(".waiting").exists() && dir.read("r/games.jsonl").lines().count() > games
    });
    arena
}

#[test]
fn a_change_to_any_data_file_makes_another_bot() {
    let dir = TestDir::new();
    write_folder_bot(&dir, "");
    assert_eq!(play(&dir, "b"), (2, '1'));
    dir.write("b/weights", "last");
    assert_contains(&dir.ok(&run_command("b", 1)).err, &["b has changed", "b/weights"]);
    assert_eq!(play(&dir, "b"), (4, '6'));
    dir.write("b/weights", "first");
    assert_eq!(play(&dir, "b"), (4, '1'), "its first games count again");
}

#[test]
fn a_bare_command_is_known_by_the_files_that_it_names_and_those_that_they_name() {
    let dir = TestDir::new();
    dir.write("main.sh", "source=1\n. ./search.sh");
    dir.write("search.sh", choosing_bot("$(cat weights.bin)"));
    dir.write("weights.bin", "first");
    assert_eq!(play(&dir, "sh main.sh"), (2, '1'));
    dir.write("other-bot.sh", "edited");
    dir.write("notes.txt", "edited");
    assert_eq!(play(&dir, "sh main.sh"), (2, '1'));
    dir.write("weights.bin", "last");
    assert_eq!(play(&dir, "sh main.sh"), (4, '6'));
}

#[test]
fn a_repacked_archive_makes_another_bot_whatever_it_is_called() {
    let dir = TestDir::new();
    let bot = "sh unpack.sh bot.pack";
    dir.write("unpack.sh", r#"eval "$(tar -xOf "$1")""#);
    for (choice, expected) in [("first", (2, '1')), ("last", (4, '6'))] {
        dir.write(".source/main.sh", choosing_bot(choice));
        dir.shell("tar -cf bot.pack -C .source main.sh");
        assert_eq!(play(&dir, bot), expected);
    }
}

#[test]
fn results_logs_and_comments_in_a_bots_folder_leave_it_the_same_bot() {
    let dir = TestDir::new();
    write_folder_bot(&dir, "");
    let run = format!("cd b; arena run league.toml --rng-seed 1 {GENEROUS_LIMITS}");
    dir.write("b/league.toml", "bot = ['.', 'easy']\npairs = 1");
    dir.shell(&format!("{run} --out r > first.txt 2> errors.txt"));
    dir.shell(&format!(
        "{run} --out other | tee run.log; cd ..; arena match b easy --pairs 1 --out b/old"
    ));
    dir.write("b/bot.toml", "# A comment.\nrun = 'sh main.sh'");
    dir.write("b/league.toml", "bot = ['.', 'easy']\npairs = 2");
    dir.write("b/.git/HEAD", "");
    dir.shell(&format!("{run} --out r > second.txt 2>&1"));
    assert_contains(&dir.read("b/second.txt"), &["2 games played already, 2 to play"]);
}

#[test]
fn sources_narrows_what_counts_and_the_rest_is_still_current() {
    let dir = TestDir::new();
    write_folder_bot(&dir, "sources = ['*.{sh,c}']");
    assert_eq!(play(&dir, "b"), (2, '1'));
    dir.write("b/weights", "last");
    dir.ok(&run_command("b", 2));
    assert_eq!((dir.records("r").len(), first_moves(&dir)), (4, vec!['1', '6']));
}

#[test]
fn two_variants_of_one_folder_each_play_their_own_build() {
    let dir = TestDir::new();
    write_folder_bot(&dir, r#"build = "sh -c 'echo $CHOICE > weights'""#);
    let variant =
        |choice| format!("{{ name = '{choice}', folder = 'b', env = {{ CHOICE = '{choice}' }} }}");
    dir.write("t.toml", format!("bot = [{}, {}]", variant("last"), variant("first")));
    let run = format!("run t.toml --pairs 1 --openings start {GENEROUS_LIMITS} --out r");
    assert_contains(&dir.ok(&run).err, &["Building last.", "Building first."]);
    let games = dir.csv("r/games.csv");
    assert_eq!([&games[0]["moves"][..1], &games[1]["moves"][..1]], ["6", "1"]);
    assert_lacks(&dir.ok(&run).err, &["Building"]);
    assert_eq!(dir.read("b/weights"), "first", "the user's folder is not built in");

    dir.write("b/bot.toml", dir.read("b/bot.toml") + "\ncopy = false");
    assert_contains(&dir.refused(&run), &["first cannot start", "a folder of its own"]);
}

#[test]
fn a_folder_that_is_edited_during_a_run_plays_on_as_it_was() {
    let dir = TestDir::new();
    write_folder_bot(&dir, "");
    dir.write("b/main.sh", gate_after(2, &dir) + &dir.read("b/main.sh"));
    // The gate's files are outside the bot's folder, and its command does not name them.
    let arena = start_gated(&dir, "b", 2);
    dir.write("b/weights", "last");
    dir.write(".gate", "");
    Output::after(arena).expect_status(0);
    assert_eq!(first_moves(&dir), ['1', '1']);
}

#[test]
fn a_bare_command_that_is_edited_during_a_run_stops_it_and_no_wrong_game_is_stored() {
    for edited in ["weights.bin", "choice.sh"] {
        let dir = TestDir::new();
        dir.write("main.sh", gate_after(2, &dir) + ". ./choice.sh\n" + &choosing_bot("$choice"));
        dir.write("choice.sh", "choice=$(cat weights.bin)");
        dir.write("weights.bin", "first");
        let arena = start_gated(&dir, "sh main.sh", 2);
        dir.write(edited, if edited == "choice.sh" { "choice=last" } else { "last" });
        dir.write(".gate", "");
        assert_contains(
            &Output::after(arena).expect_status(2).err,
            &[edited, "while main was playing"],
        );
        assert_eq!(dir.records("r").len(), 2);
    }
}

#[test]
fn a_bot_keeps_the_notes_that_it_writes_to_its_folder_and_stays_the_same_bot() {
    for bot in ["b", "sh b/main.sh"] {
        let dir = TestDir::new();
        write_folder_bot(&dir, "");
        let notes = "cd \"$(dirname \"$0\")\"; echo more >> old.txt; echo more >> new.txt; date +%N > last.txt; echo more >> ../beside.txt\n";
        dir.write("b/main.sh", notes.to_owned() + &dir.read("b/main.sh"));
        dir.write("b/old.txt", "mine\n");
        dir.write("b/last.txt", "");
        for pairs in 1..=3 {
            dir.ok(&run_command(bot, pairs));
            assert_eq!(dir.records("r").len(), 2 * pairs as usize, "{bot}");
        }
        assert_eq!(dir.read("b/old.txt"), "mine\nmore\nmore\nmore\n", "{bot}");
        for new in ["b/new.txt", "beside.txt"] {
            assert_eq!(dir.read(new), "more\nmore\nmore\n", "{bot}");
        }
    }
}

#[test]
fn a_copied_bot_may_write_to_a_file_that_its_command_names_outside_its_folder() {
    let dir = TestDir::new();
    write_folder_bot(&dir, &format!("env = {{ TRACE = '{}' }}", dir.path("trace.txt").display()));
    dir.write("b/main.sh", "date +%N > \"$TRACE\"\n".to_owned() + &dir.read("b/main.sh"));
    for exists_before in [false, true] {
        dir.shell("rm -rf r cache");
        assert_eq!(dir.path("trace.txt").exists(), exists_before);
        for pairs in 1..=2 {
            dir.ok(&run_command("b", pairs));
            assert_eq!(dir.records("r").len(), 2 * pairs as usize);
        }
    }
}

#[test]
fn a_bot_still_finds_large_files_installed_packages_and_what_lies_around_its_folder() {
    let dir = TestDir::new();
    write_folder_bot(&dir, "");
    let reads = "set -e; [ -L table ]; . node_modules/a.sh; . ../common/b.sh; . ./link.sh\n";
    dir.write("b/main.sh", reads.to_owned() + &choosing_bot("$(head -c 5 table | tr -d ' ')"));
    dir.write("b/node_modules/a.sh", "");
    dir.write("common/b.sh", "");
    dir.shell("ln -s ../common/b.sh b/link.sh; printf first > b/table; truncate -s 60M b/table");
    assert_eq!(play(&dir, "b"), (2, '1'));
    dir.shell("printf 'last ' | dd of=b/table conv=notrunc");
    assert_eq!(play(&dir, "b"), (4, '6'));
    dir.write("common/b.sh", "# What a link in the folder points to is part of the bot.");
    assert_eq!(play(&dir, "b"), (6, '6'));
}

#[test]
fn a_build_is_incremental_and_trusts_only_products_that_cannot_be_stale() {
    let dir = TestDir::new();
    let log = dir.path("compiled").display().to_string();
    write_folder_bot(&dir, "build = 'sh make.sh'");
    let rule = format!("[ $f -nt $f.in ] || {{ cp $f.in $f; echo $f >> {log}; }}");
    dir.write("b/make.sh", format!("for f in weights program book; do {rule}; done"));
    dir.write("b/weights.in", "last");
    dir.write("b/program", "\x7fELF, compiled by hand with other settings");
    dir.shell("cd b; touch -t 200101010000 weights; touch -t 200201010000 *.in program.in book.in; touch book");
    assert_eq!(play(&dir, "b"), (2, '6'));
    assert_eq!(dir.read("compiled"), "weights\nprogram\n");
    dir.write("b/book.in", "2");
    assert_eq!(play(&dir, "b"), (4, '6'));
    assert_eq!(dir.read("compiled"), "weights\nprogram\nbook\n");
}

#[test]
fn an_absolute_path_that_a_build_writes_leads_to_that_same_build() {
    let dir = TestDir::new();
    dir.write("b/bot.toml", "build = 'sh make.sh'\nrun = 'sh start.sh'");
    dir.write("b/make.sh", "[ -e start.sh ] || echo \"cd $PWD; exec sh main.sh\" > start.sh");
    dir.write("b/main.sh", choosing_bot("$(cat weights)"));
    for (choice, first_move) in [("first", '1'), ("last", '6'), ("first", '1')] {
        dir.write("b/weights", choice);
        dir.shell("rm -rf r");
        assert_eq!(play(&dir, "b"), (2, first_move));
    }
}

#[test]
fn a_bare_command_that_rewrites_its_data_in_mid_run_is_stopped_only_once() {
    let dir = TestDir::new();
    // Its third process rewrites the table, once the first two games are stored.
    let learns = "touch .started/$$\nif [ $(ls .started | wc -l) = 3 ]; then
        until [ $(grep -c wall_us r/games.jsonl) = 2 ]; do sleep 0.01; done; echo $$ > table.bin\nfi\n";
    dir.write("main.sh", learns.to_owned() + &shell_bot(""));
    dir.write("table.bin", "untrained");
    let run = format!("{} --fresh", run_command("sh main.sh", 2));
    dir.shell("mkdir .started");
    assert_contains(&dir.refused(&run), &["table.bin", "also if main wrote that file itself"]);
    dir.shell("rm -r r .started/*; echo untrained > table.bin");
    assert_contains(&dir.ok(&run).err, &["main seems to write to"]);
    assert_eq!(dir.records("r").len(), 4);
}

#[test]
fn a_bot_that_cannot_be_copied_is_built_once_where_it_is() {
    let absolute = |dir: &TestDir| format!("cp weights.in {}", dir.path("b/weights").display());
    let with_flag = |_: &TestDir| "cp weights.in weights'\ncopy = false\n#".to_owned();
    for build in [&absolute as &dyn Fn(&TestDir) -> String, &with_flag] {
        let dir = TestDir::new();
        write_folder_bot(&dir, &format!("build = '{}'", build(&dir)));
        dir.write("b/weights.in", "last");
        assert_eq!(play(&dir, "b"), (2, '6'));
        assert_eq!(dir.read("b/weights"), "last");
        assert_lacks(&dir.ok(&run_command("b", 1)).err, &["Building", "has changed"]);
    }
}

#[test]
fn without_a_cache_a_bot_plays_where_it_is() {
    let dir = TestDir::new();
    write_folder_bot(&dir, "");
    dir.write("cache", "a file is in the way");
    assert_eq!(play(&dir, "b"), (2, '1'));
}

#[test]
fn errors_name_the_users_files_and_not_their_copies() {
    let dir = TestDir::new();
    let original = dir.path("b/main.sh").display().to_string();
    dir.write("b/main.sh", "echo \"$PWD/main.sh: line 1\" >&2; exit 1");
    dir.write("b/bot.toml", "run = 'sh main.sh'");
    assert_contains(&dir.ok(&run_command("b", 1)).out, &[&original]);
    assert_contains(&dir.all_text_in("r/logs"), &[&original]);
    dir.write("b/bot.toml", "run = 'true'\nbuild = 'sh main.sh'");
    assert_contains(&dir.refused(&run_command("b", 1)), &[&original]);
}

#[test]
fn a_game_is_played_again_by_the_build_that_played_it_or_else_the_change_is_told() {
    let dir = TestDir::new();
    write_folder_bot(&dir, "build = 'cp weights.in weights'");
    dir.write("b/weights.in", "first");
    play(&dir, "b");
    let replay = || {
        let output = dir.ok("replay r 1 --wire");
        (output.out.contains("is the same as the recorded one"), output.err)
    };
    assert_eq!(replay(), (true, String::new()));
    dir.shell("rm -r cache");
    assert_eq!(replay(), (true, "Building b.\n".to_owned()));

    dir.write("b/weights.in", "last");
    let (is_same, told) = replay();
    assert!(is_same && told.contains("The copy that played it is run"), "{told}");
    dir.shell("rm -r cache");
    let (is_same, told) = replay();
    assert!(!is_same && told.contains("It plays as it is now"), "{told}");
}

#[test]
#[ignore = "needs Landlock"]
fn a_sandboxed_bot_reads_its_own_build_and_no_other_and_gains_nothing_by_a_link() {
    let dir = TestDir::new();
    dir.write("secret", "SECRET-FILE");
    dir.write("other/bot.toml", "run = 'sh main.sh'");
    dir.write("other/main.sh", shell_bot("SECRET-CODE"));
    write_folder_bot(&dir, "build = 'cp weights.in weights'");
    dir.write("b/weights.in", "last");
    let tries = format!(
        "cat link ../secret ../other/* {}/*/tree/*/*/other/* >&2\n",
        dir.path("cache/kalah-arena/builds").display()
    );
    dir.write("b/main.sh", tries + &dir.read("b/main.sh"));
    dir.shell("ln -s ../secret b/link");
    let run = format!("run --bot b --bot other --openings start --pairs 1 {GENEROUS_LIMITS}");
    assert_contains(&dir.ok(&format!("{run} --sandbox --out r")).out, &["No forfeits"]);
    assert_eq!(first_moves(&dir), ['6']);
    assert_lacks(&dir.all_text_in("r/logs"), &["SECRET"]);
    dir.ok(&format!("{run} --out free"));
    assert_contains(&dir.all_text_in("free/logs"), &["SECRET-FILE", "SECRET-CODE"]);
}
