//! Bots of the Manchester protocol and of KGP. Ours always sow the pit nearest their store, as
//! `./misfit` does, so any slip in numbering or in sides would make their games differ from its.

use crate::support::*;

fn moves(desk: &Desk, bots: &str, flags: &str) -> Vec<String> {
    let out = format!("r{}", std::fs::read_dir(desk.path("")).unwrap().count());
    let ran = desk.ok(&format!("run {bots} --rng-seed 1 {PATIENT} {flags} --out {out}"));
    has(&ran.out, &["No forfeits"]);
    lacks(&desk.everything_in(&out), &["SECRET"]);
    desk.csv(&format!("{out}/games.csv")).into_iter().map(|game| game["moves"].clone()).collect()
}

#[test]
fn a_manchester_bot_plays_both_seats_and_both_sides_of_a_swap() {
    let desk = Desk::new();
    for (theirs, ours) in [("", ""), ("swaps", ""), ("", "swaps")] {
        desk.write("first.txt", "7");
        let foreign = moves(
            &desk,
            &format!(
                "--bot 'm=./misfit manchester {theirs}' --bot './misfit {ours}' --protocol m=manchester"
            ),
            "--rules manchester --pairs 1",
        );
        let native = |flags| {
            moves(&desk, &format!("--bot 'm=./misfit {theirs}' --bot './misfit {ours}'"), flags)
        };
        // As South, ours opens with its protocol's pit 1, which is the farthest.
        assert_eq!(foreign[0], native("--rules manchester --pairs 1 --openings first.txt")[0]);
        assert_eq!(foreign[1], native("--rules manchester --pairs 1")[1]);
        assert_eq!(
            [0, 1].map(|game| foreign[game].contains("swap")),
            [ours, theirs].map(|mode| mode == "swaps")
        );
    }
}

#[test]
fn a_tournament_that_a_protocol_cannot_play_is_refused() {
    let (desk, bots) = (Desk::new(), "--bot './misfit manchester' --bot easy");
    has(&desk.refused(&format!("run {bots} --protocol manchester")), &["--rules manchester"]);
    has(
        &desk.refused(&format!("run {bots} --protocol manchester --rules manchester --board 6x4")),
        &["7x7"],
    );
    has(
        &desk.refused(&format!(
            "run {bots} --protocol manchester --rules manchester --openings random:1"
        )),
        &["opening"],
    );
    has(&desk.refused(&format!("run {bots} --protocol kgp --rules bantumi")), &["bantumi"]);
}

#[test]
fn a_kgp_bots_last_move_counts_and_a_late_one_does_not() {
    let desk = Desk::new();
    let play = |bot: &str, flags: &str| {
        moves(&desk, &format!("--bot 'k=./misfit {bot}' --bot ./misfit"), flags)
    };
    assert_eq!(
        play("kgp", "--protocol k=kgp --board 8x8 --pairs 3"),
        play("native", "--board 8x8 --pairs 3")
    );
    let native = play("native", "--board 2x2 --openings start --pairs 1");
    for limit in ["--move-time k=1s", "--clock k=10s"] {
        assert_eq!(
            play(
                "kgp ponders",
                &format!("--protocol k=kgp --board 2x2 --openings start --pairs 1 {limit}")
            ),
            native
        );
    }
    let ran = desk.ok("run --bot 'k=./misfit kgp silent' --bot easy --protocol k=kgp --move-time k=200ms --pairs 1");
    has(&ran.out, &["k: 2 timeout", "@ID move k"]);
    has(&desk.ok("run --bot 'k=./misfit mute' --bot easy --protocol k=kgp --start-time k=200ms --pairs 1").out, &["no-start", "KGP_PORT"]);
}

#[test]
fn the_two_protocols_meet_and_pass_the_check() {
    let desk = Desk::new();
    desk.write("t.toml", "rules = 'manchester'\nbot = [{ command = './misfit kgp', protocol = 'kgp' }, { command = './misfit manchester swaps', protocol = 'manchester' }]");
    assert_eq!(moves(&desk, "t.toml", "--pairs 2").len(), 4);
    for flags in [
        "'./misfit kgp' --protocol kgp",
        "'./misfit manchester' --protocol manchester --rules manchester",
    ] {
        has(
            &desk.ok(&format!("check {flags} {PATIENT}")).out,
            &["ok    second seat", "No fault found"],
        );
    }
    assert_eq!(desk.processes(), 0);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Landlock and user namespaces"]
fn a_sandboxed_kgp_bot_reaches_its_adapter_and_nothing_else() {
    let (desk, listener) = (Desk::new(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let probe = format!("tcp:{}", listener.local_addr().unwrap());
    let run = format!(
        "run --bot './misfit kgp yields {probe}' --bot easy --protocol kgp --pairs 1 {PATIENT}"
    );
    for (flag, verb) in [("sandbox", "cannot"), ("no-sandbox", "can")] {
        has(&desk.ok(&format!("{run} --{flag} --out {flag}")).out, &["No forfeits"]);
        has(&desk.everything_in(&format!("{flag}/logs")), &[&format!("{verb} {probe}")]);
    }
    let mut command = desk.command(&format!("{run} --sandbox"));
    has(
        &Ran::of(crate::sandbox::without(libc::SYS_unshare, &mut command)).ending(2).err,
        &["network namespace"],
    );
}
