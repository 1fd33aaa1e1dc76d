//! Which files make a bot what it is. What builds and runs write must not be among them.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use globset::GlobSet;
use walkdir::{DirEntry, WalkDir};

use crate::domain::bad_input::BadInput;
use crate::domain::text;
use crate::domain::tournament::{BotId, Command};

pub(super) const MAX_FILES: usize = 10_000;
const MAX_BYTES: u64 = 1_000_000_000;

/// What an interpreter or a compiler is given.
const CODE: &[&str] = &[
    "py", "js", "mjs", "cjs", "ts", "java", "kt", "scala", "c", "cc", "cpp", "cxx", "h", "hpp",
    "rs", "go", "rb", "pl", "lua", "php", "hs", "ml", "jl", "r", "cs", "swift", "zig", "nim", "sh",
    "bash",
];
/// What is built from code. It stands in for the code only where a command names it.
const BUILT: &[&str] = &["jar", "class", "pyz", "dll", "wasm"];
/// What a command may name that shapes a bot's play, unlike a log.
const DATA: &[&str] =
    &["toml", "yaml", "yml", "ini", "cfg", "json", "npy", "npz", "pt", "onnx", "nnue", "book"];
const RECIPES: &[&str] = &["Makefile", "CMakeLists.txt", "Cargo.toml", "pom.xml", "build.gradle"];
const MADE_FOLDERS: &[&str] =
    &["target", "build", "dist", "out", "__pycache__", "node_modules", "results"];

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

/// Whether a path looks like the file that an interpreter runs.
pub(super) fn is_runnable(path: &Path) -> bool {
    has_extension(path, CODE) || has_extension(path, &["jar"])
}

/// The source files that a command names, the main one first.
pub(super) fn named_by(command: &Command) -> Result<Vec<PathBuf>, BadInput> {
    let mut files = Vec::new();
    let mut class_paths = vec![command.folder.clone()];
    for (index, argument) in command.words.iter().enumerate().skip(1) {
        let before = command.words[index - 1].as_str();
        // The parts too: `--book=a.json`, `-cp a.jar:b.jar`, `sh -c "python3 bot.py"`.
        for word in std::iter::once(argument.as_str())
            .chain(argument.split(['=', ':', ' ', ';']))
            .filter(|word| !word.is_empty())
        {
            let path = command.folder.join(word);
            let is_source = [CODE, BUILT, DATA].iter().any(|kind| has_extension(&path, kind));
            let is_script = index == 1 && path.extension().is_none();
            let module = word.replace('.', "/");
            match before {
                "-cp" | "-classpath" if path.is_dir() => class_paths.push(path),
                "-m" if command.folder.join(&module).is_dir() => {
                    files.extend(in_folder(&command.folder.join(module), None)?)
                }
                "-m" => files.push(command.folder.join(module + ".py")),
                _ if is_source || is_script && path.is_file() => files.push(path),
                _ if word.starts_with('-') => {}
                _ => files.extend(
                    class_paths.iter().map(|folder| folder.join(format!("{module}.class"))),
                ),
            }
        }
    }
    files.retain(|file| file.is_file());
    let is_interpreter = |program: &PathBuf| {
        let is_installed = program
            .parent()
            .is_some_and(|folder| folder.ends_with("bin") || folder.ends_with("shims"));
        let is_system = program.starts_with("/usr/bin") || program.starts_with("/bin");
        is_system
            || is_installed
                && (files.iter().any(|file| !has_extension(file, DATA))
                    || command.words.iter().any(|word| word == "-c" || word == "-e"))
    };
    let program = command.program().filter(|program| program.is_file() && !is_interpreter(program));
    Ok(program.into_iter().chain(files).collect())
}

/// The files of a folder that match `patterns`, or else all its code.
pub(super) fn in_folder(
    folder: &Path,
    patterns: Option<&GlobSet>,
) -> Result<Vec<PathBuf>, BadInput> {
    let is_made = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let holds = |marker| entry.path().join(marker).exists();
        let is_made_folder = || {
            patterns.is_none() && MADE_FOLDERS.contains(&&*name)
                || holds("pyvenv.cfg")
                || holds(crate::storage::journal::FILE_NAME)
        };
        entry.depth() > 0
            && (name.starts_with('.') || entry.file_type().is_dir() && is_made_folder())
    };
    let mut files = Vec::new();
    for (entry, seen) in
        WalkDir::new(folder).into_iter().filter_entry(|entry| !is_made(entry)).zip(1..)
    {
        let path = entry.map_err(|error| BadInput::in_file(folder, error))?.into_path();
        if seen > MAX_FILES {
            return Err(BadInput::in_file(
                folder,
                format!("a bot's folder can hold at most {}", text::count(MAX_FILES, "file")),
            ));
        }
        let is_source = match patterns {
            Some(patterns) => patterns.is_match(path.strip_prefix(folder).unwrap_or(&path)),
            None => {
                has_extension(&path, CODE) || RECIPES.iter().any(|recipe| path.ends_with(recipe))
            }
        };
        files.extend((is_source && path.is_file()).then_some(path));
    }
    Ok(files)
}

/// What a command's bot may read in a sandbox: its files, and the folders that they are in,
/// unless those are plainly not one bot's.
pub(super) fn owned_paths(files: &[PathBuf]) -> Vec<PathBuf> {
    let is_shared = |folder: &Path| {
        ["/", "/home", "/etc", "/opt", "/var", "/tmp", "/var/tmp"]
            .iter()
            .any(|shared| folder == Path::new(shared))
            || folder.starts_with("/usr") && !folder.starts_with("/usr/src")
            || folder.ends_with("bin")
            || folder == std::env::temp_dir()
            || Some(folder) == std::env::home_dir().as_deref()
    };
    let files = files.iter().filter_map(|file| fs::canonicalize(file).ok());
    let with_folder = |file: PathBuf| {
        [file.parent().filter(|folder| !is_shared(folder)).map(Path::to_owned), Some(file)]
    };
    let paths: BTreeSet<PathBuf> = files.flat_map(with_folder).flatten().collect();
    paths.into_iter().filter(|path| path.to_str().is_some()).collect()
}

/// The digest of a command and its sources. It does not depend on where the folder is.
pub(super) fn identify(command: &Command, files: &[PathBuf]) -> Result<BotId, BadInput> {
    let mut parts = command.words.clone();
    parts.extend(command.env.iter().map(|(name, value)| format!("{name}={value}")));
    let mut allowance = MAX_BYTES;
    for file in files.iter().collect::<BTreeSet<_>>() {
        let unreadable = |error| BadInput::in_file(file, format!("cannot be read: {error}"));
        let mut content = File::open(file).map_err(unreadable)?;
        let size = content.metadata().map_err(unreadable)?.len();
        allowance = allowance
            .checked_sub(size)
            .ok_or_else(|| BadInput::in_file(file, "a bot's sources can be at most 1 GB"))?;
        parts.push(
            file.strip_prefix(&command.folder)
                .map(|name| name.to_string_lossy().into_owned())
                .unwrap_or_default(),
        );
        for _ in 0..size.div_ceil(1 << 20) {
            let mut block = Vec::new();
            content.by_ref().take(1 << 20).read_to_end(&mut block).map_err(unreadable)?;
            parts.push(BotId::of([block]).to_string());
        }
    }
    Ok(BotId::of(parts))
}
