//! Where the system and the programming languages are installed.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

const SYSTEM: &[&str] = &[
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/proc",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm/transparent_hugepage",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/etc/ssl/openssl.cnf",
];

/// How the names begin of what runtimes read in `/etc`. The rest may hold secrets.
const ETC: &[&str] = &[
    "ld.so",
    "ld-musl",
    "alternatives",
    "passwd",
    "group",
    "nsswitch",
    "localtime",
    "timezone",
    "locale",
    "os-release",
    "crypto-policies",
    "java",
    "python",
    "pypy",
    "perl",
    "mono",
];

/// Programs that a bot's wrapper script is likely to start.
const RUNTIMES: &[&str] = &["python3", "python", "node", "java"];
const COMPILERS: &[&str] = &["javac", "cc", "c++", "rustc"];

/// What matters beside a `bin` or `shims` folder. The folder above may be somebody's home, so it
/// is never opened as a whole.
const PARTS: &[&str] = &[
    "bin",
    "lib",
    "lib64",
    "libexec",
    "include",
    "conf",
    "release",
    "pyvenv.cfg",
    "conda-meta",
    "ssl",
    "shims",
    "versions",
    "version",
    "plugins",
    "pyenv.d",
    "installs",
];

/// The organiser's variables that say which installation of a language to use.
pub(super) fn variables() -> impl Iterator<Item = (&'static str, OsString)> {
    let inherited = ["PATH", "PYENV_VERSION", "JAVA_HOME", "RUSTUP_TOOLCHAIN"];
    let inherited = inherited.into_iter().filter_map(|name| Some((name, env::var_os(name)?)));
    inherited.chain(rustup_home().map(|home| ("RUSTUP_HOME", home.into())))
}

fn rustup_home() -> Option<PathBuf> {
    let home = env::var_os("RUSTUP_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".rustup")));
    home.filter(|home| home.is_dir())
}

/// The system, and the runtimes on the `PATH`.
pub(super) fn for_playing() -> Vec<PathBuf> {
    let in_etc = fs::read_dir("/etc").into_iter().flatten().flatten();
    let in_etc = in_etc.filter(|entry| {
        ETC.iter().any(|start| entry.file_name().to_string_lossy().starts_with(start))
    });
    SYSTEM
        .iter()
        .map(PathBuf::from)
        .chain(in_etc.map(|entry| entry.path()))
        .chain(on_path(RUNTIMES))
        .collect()
}

/// What a build needs besides.
pub(super) fn for_building() -> Vec<PathBuf> {
    on_path(COMPILERS).chain(rustup_home()).collect()
}

fn on_path(programs: &[&str]) -> impl Iterator<Item = PathBuf> {
    let programs = programs.iter().filter_map(|name| which::which(name).ok());
    programs.flat_map(|program| prefixes(&program)).flat_map(parts)
}

/// The installation that a program belongs to, and the one that it links to. A virtual
/// environment brings its base Python along.
pub(super) fn prefixes(program: &Path) -> Vec<PathBuf> {
    let places = [Some(program.to_owned()), fs::canonicalize(program).ok()];
    let mut prefixes: Vec<PathBuf> =
        places.iter().flatten().filter_map(|place| prefix_of(place)).collect();
    prefixes.extend(prefixes.first().and_then(|prefix| base_of_venv(prefix)));
    prefixes
}

/// What a program may read of an installation.
pub(super) fn parts(prefix: PathBuf) -> impl Iterator<Item = PathBuf> {
    PARTS.iter().map(move |part| prefix.join(part))
}

fn prefix_of(program: &Path) -> Option<PathBuf> {
    let folder = fs::canonicalize(program.parent()?).ok()?;
    let is_installed = program.is_file() && (folder.ends_with("bin") || folder.ends_with("shims"));
    folder.parent().filter(|_| is_installed).map(Path::to_owned)
}

fn base_of_venv(prefix: &Path) -> Option<PathBuf> {
    let settings = crate::storage::input::TextFile::read(&prefix.join("pyvenv.cfg")).ok()?.text;
    let home = settings.lines().find_map(|line| line.strip_prefix("home = "))?;
    prefix_of(&Path::new(home.trim()).join("python3"))
}
