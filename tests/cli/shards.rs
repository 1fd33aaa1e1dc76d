//! Many machines give what one would.

use std::process::Child;

use crate::support::*;

const RUN: &str = "run --bot easy --bot normal --bot search:2 --pairs 7 --rng-seed 4 --move-time 60s --start-time 60s";

#[test]
fn merged_shards_equal_one_machine_and_gaps_and_mismatches_are_named() {
    let desk = Desk::new();
    desk.ok(&format!("{RUN} --out whole"));
    desk.ok(&format!("{RUN} --shard 1/3 --out s1"));
    let array = [("ID", "1"), ("COUNT", "3"), ("MIN", "0"), ("MAX", "2")]
        .map(|(name, value)| (format!("SLURM_ARRAY_TASK_{name}"), value));
    has(
        &Ran::of(desk.command(&format!("{RUN} --out s2")).envs(array)).ending(0).out,
        &["shard 2/3"],
    );
    has(&desk.refused("merge s1 s2 --out merged"), &["missing", "game ", "shard 3/3"]);

    (0..2).for_each(|_| drop(desk.ok(&format!("{RUN} --shard 3/3 --out s3"))));
    has(&desk.ok("merge s3 s1 s2 s1 --out merged").err, &["came twice"]);
    assert_eq!(
        (desk.read("merged/games.csv"), desk.records("merged").len()),
        (desk.read("whole/games.csv"), 42)
    );
    for (flags, difference) in [("--rules bantumi", "rules"), ("--bot hard", "hard")] {
        desk.ok(&format!("{RUN} {flags} --shard 1/30 --out odd-{difference}"));
        has(
            &desk.refused(&format!("merge s1 odd-{difference} --out other")),
            &[difference, "not a shard of the same"],
        );
    }
    assert!(!desk.path("other").exists());
}

#[test]
fn a_sharded_course_gives_the_same_games_and_marks() {
    let desk = Desk::new();
    crate::course::class(&desk);
    desk.ok("course run class --out whole");
    for shard in 1..=3 {
        desk.ok(&format!("course run class --shard {shard}/3 --out s{shard}"));
    }
    desk.ok("merge s1 s2 s3 --out merged");
    assert_eq!(desk.read("merged/games.csv"), desk.read("whole/games.csv"));
    assert_eq!(
        column(&desk.csv("merged/marks.csv"), "mark"),
        column(&desk.csv("whole/marks.csv"), "mark")
    );
}

/// One node on loopback, which ends when this is dropped.
struct Cluster(Vec<Child>);

impl Cluster {
    fn start(desk: &Desk) -> Self {
        let (here, host) = (
            desk.path("slurm").display().to_string(),
            desk.shell("hostname -s").out.trim().to_owned(),
        );
        let ports = [(); 2]
            .map(|()| std::net::TcpListener::bind("127.0.0.1:0").unwrap())
            .map(|listener| listener.local_addr().unwrap().port());
        let settings = include_str!("slurm.conf").replace("{here}", &here).replace("{host}", &host);
        desk.write(
            "slurm/slurm.conf",
            settings
                .replace("{controller}", &ports[0].to_string())
                .replace("{node}", &ports[1].to_string()),
        );
        desk.write("slurm/cgroup.conf", "CgroupPlugin=cgroup/v1\nCgroupAutomount=no\n");
        desk.shell("chmod 755 . slurm; cd slurm; mkdir state spool; head -c 128 /dev/urandom > key; chmod 600 key");
        let daemon = |command: &str| {
            desk.program("sh").args(["-c", &format!("cd slurm; export SLURM_CONF={here}/slurm.conf PATH=$PATH:/usr/sbin; exec {command} >> daemons.log 2>&1")]).spawn().unwrap()
        };
        let mut cluster = Self(vec![daemon(&format!(
            "munged -F -f --key-file=key --socket={here}/munge --pid-file=munge.pid --seed-file=seed"
        ))]);
        wait_until(|| desk.path("slurm/munge").exists());
        cluster.0.extend(["slurmctld -D", "slurmd -D"].map(daemon));
        cluster
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        for daemon in self.0.iter_mut().rev() {
            signal(daemon, rustix::process::Signal::TERM);
            daemon.wait().unwrap();
        }
    }
}

#[test]
#[ignore = "needs Slurm and root"]
fn slurm_plays_the_shards_and_merges_them_with_one_task_requeued() {
    let desk = Desk::new();
    let _cluster = Cluster::start(&desk);
    let slurm = |command: &str| {
        Ran::of(
            desk.program("sh")
                .args(["-c", command])
                .env("SLURM_CONF", desk.path("slurm/slurm.conf")),
        )
    };
    wait_until(|| slurm("sinfo -h -o %T").out.trim() == "idle");
    // The bot holds every game up until the test lets it go.
    desk.write(
        "gated.sh",
        format!(
            "touch \"waits-$SLURM_ARRAY_TASK_ID\"; until [ -e gate ]; do sleep 0.1; done\n{}",
            shell_bot("")
        ),
    );
    let run = format!("{RUN} --bot 'sh gated.sh' --start-time gated=1h");
    let submitted = slurm(&format!("arena slurm --shards 3 --out merged -- {run}")).ending(0).out;
    let job = submitted.split(' ').find(|word| word.parse::<u32>().is_ok()).unwrap();
    wait_until(|| desk.path("waits-1").exists());
    slurm(&format!("scontrol requeue {job}_1")).ending(0);
    wait_until(|| slurm(&format!("squeue -h -j {job}_1 -o %T")).out.trim() == "PENDING");
    desk.write("gate", "");
    slurm(&format!("scontrol update JobId={job}_1 StartTime=now")).ending(0);
    wait_until(|| slurm("squeue -h").ending(0).out.is_empty());

    has(&desk.read("merged/shards/shard-1.log"), &["Interrupted", "Resuming"]);
    desk.ok(&format!("{run} --out whole"));
    assert_eq!(desk.read("merged/games.csv"), desk.read("whole/games.csv"));

    crate::course::class(&desk);
    slurm("arena slurm --shards 2 --out marking -- course run class").ending(0);
    wait_until(|| slurm("squeue -h").ending(0).out.is_empty());
    desk.ok("course run class --out one");
    assert_eq!(desk.read("marking/games.csv"), desk.read("one/games.csv"));
    assert_eq!(
        column(&desk.csv("marking/marks.csv"), "mark"),
        column(&desk.csv("one/marks.csv"), "mark")
    );
}
