use std::fs;
use std::path::PathBuf;

use super::*;
use crate::domain::tournament::BotId;
use crate::storage::bots::BotSource;
use crate::storage::files;

/// A bot's folder and a cache, side by side.
struct Machine {
    root: tempfile::TempDir,
    cache: BuildCache,
}

impl Machine {
    fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let mut cache = BuildCache::in_cache(&root.path().join("cache"));
        cache.prepare().unwrap();
        let machine = Self { root, cache };
        machine.write("bot.toml", "run = 'sh main.sh'");
        machine.write("main.sh", "");
        machine
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("bot").join(name)
    }

    fn write(&self, name: &str, content: &str) {
        files::replace(&self.path(name), content).unwrap();
    }

    fn read(&self) -> (BotSource, BotFiles) {
        let source = BotSource::of_folder(&self.path(""), &Default::default()).unwrap();
        let files = BotFiles::read(&source, &RunFiles::default(), &self.cache.notes, true);
        (source, files)
    }

    fn digest(&self) -> BotId {
        self.read().1.digest
    }

    fn build(&self) -> CachedBuild {
        let (source, files) = self.read();
        let copy = files.copy.unwrap();
        let place = self.cache.build_path(&source, files.digest, &copy, false);
        let mut draft = self.cache.draft(&place, &copy).unwrap();
        draft.fill(&copy, None).unwrap();
        draft.finish().unwrap();
        self.cache.reuse_build(&place, &copy).unwrap().unwrap()
    }
}

#[test]
fn links_named_files_and_code_above_the_folder_are_part_of_the_bot() {
    let machine = Machine::new();
    machine.write("bot.toml", "run = 'sh main.sh logs/best.pt'\nbuild = 'true'");
    machine.write("main.sh", ". ../common/rules.sh");
    for name in ["v1", "v2", "logs/best.pt", "../common/rules.sh", "../common/other.sh"] {
        machine.write(name, name);
    }
    let changes_digest = |change: &dyn Fn()| {
        let before = machine.digest();
        change();
        machine.digest() != before
    };
    for target in ["v1", "v2"] {
        assert!(changes_digest(&|| {
            fs::remove_file(machine.path("current")).ok();
            std::os::unix::fs::symlink(target, machine.path("current")).unwrap();
        }));
    }
    assert!(changes_digest(&|| machine.write("logs/best.pt", "new")));
    assert!(changes_digest(&|| machine.write("../common/rules.sh", "new")));
    assert!(!changes_digest(&|| machine.write("../common/other.sh", "new")));
}

#[test]
fn an_output_counts_again_once_the_user_has_replaced_it() {
    let machine = Machine::new();
    machine.write("table", "first");
    let before = machine.digest();
    fs::write(machine.build().folder.join("table"), "learned").unwrap();
    assert_eq!(fs::read_to_string(machine.path("table")).unwrap(), "learned");
    assert_eq!(machine.digest(), before);
    machine.write("table", "learned more");
    assert_eq!(machine.digest(), before);
    machine.write("table", "retrained");
    assert_ne!(machine.digest(), before);
}

#[test]
fn every_file_counts_unless_there_is_a_sign_that_it_is_not_the_bots() {
    let counted =
        ["weights", "a.txt", "net.v2", ".env", "data/deep/x.bin", "build/x", "results.dat"];
    let not_counted = [
        "debug.log",
        "logs/a.txt",
        "nohup.out",
        "slurm-7.out",
        "main.sh~",
        ".main.sh.swp",
        ".DS_Store",
        ".git/HEAD",
        "__pycache__/a.pyc",
        "node_modules/a/index.js",
        "env/pyvenv.cfg",
        "r/games.jsonl",
        "r/games.csv",
        "target/CACHEDIR.TAG",
        "target/x.o",
        "old/bot.toml",
        "old/weights",
    ];
    let machine = Machine::new();
    for name in counted.iter().chain(&not_counted) {
        let before = machine.digest();
        machine.write(name, "content");
        assert_eq!(machine.digest() != before, counted.contains(name), "{name}");
    }
}

#[test]
fn a_digest_follows_names_contents_and_commands_but_not_the_folders_place() {
    let (machine, elsewhere) = (Machine::new(), Machine::new());
    assert_eq!(machine.digest(), elsewhere.digest());
    let mut digests = vec![machine.digest()];
    machine.write("a", "1");
    digests.push(machine.digest());
    fs::rename(machine.path("a"), machine.path("b")).unwrap();
    digests.push(machine.digest());
    for addition in ["build = 'true'", "env = { A = '1' }", "env = { A = '2' }"] {
        machine.write("bot.toml", &format!("run = 'sh main.sh'\n{addition}"));
        digests.push(machine.digest());
    }
    digests.sort();
    digests.dedup();
    assert_eq!(digests.len(), 6);
}

#[test]
fn the_builds_used_longest_ago_are_removed_unless_they_are_in_use() {
    let machine = Machine::new();
    let build_version = |version: u64| {
        machine.write("weights", &version.to_string().repeat(1000));
        let build = machine.build();
        let used = std::time::UNIX_EPOCH + std::time::Duration::from_secs(version);
        fs::File::open(build.path().join("lock")).unwrap().set_modified(used).unwrap();
        build
    };
    let in_use = build_version(1);
    let others = [2, 3, 4, 5].map(|version| build_version(version).path().to_owned());
    let kept = || others.each_ref().map(|path| path.exists());

    machine.cache.remove_beyond(3, u64::MAX);
    assert_eq!(kept(), [false, true, true, true]);
    machine.cache.remove_beyond(usize::MAX, 2_500);
    assert_eq!(kept(), [false, false, true, true]);
    assert!(in_use.folder.join("weights").exists());
}

#[test]
fn a_build_that_has_lost_a_file_is_not_used() {
    let machine = Machine::new();
    let build = machine.build();
    let (path, script) = (build.path().to_owned(), build.folder.join("main.sh"));
    drop(build);
    let original = machine.path("").canonicalize().unwrap();
    assert!(machine.cache.open_build(&path, &original).is_some());
    fs::remove_file(script).unwrap();
    assert!(machine.cache.open_build(&path, &original).is_none());
}

#[test]
fn what_a_bot_writes_never_replaces_what_the_user_has_written_since() {
    let machine = Machine::new();
    machine.write("book", "old");
    let build = machine.build();
    fs::write(build.folder.join("book"), "the bot's").unwrap();
    machine.write("book", "the user's");
    drop(build);
    assert_eq!(fs::read_to_string(machine.path("book")).unwrap(), "the user's");
}
