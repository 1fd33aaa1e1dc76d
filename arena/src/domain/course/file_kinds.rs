//! Tells what a submitted file is, from its name or its first bytes.

/// The file that says how a bot is built and run.
pub const MANIFEST: &str = "bot.toml";

/// How a language writes comments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommentStyle {
    /// `// …` and `/* … */`
    Slashes,
    /// `# …`
    Hash,
    /// `-- …`
    Dashes,
}

const SLASHES: [&str; 19] = [
    "c", "h", "cpp", "cc", "cxx", "hpp", "hh", "java", "js", "mjs", "cjs", "ts", "rs", "go", "cs",
    "kt", "scala", "swift", "zig",
];
const HASH: [&str; 6] = ["py", "sh", "rb", "pl", "jl", "r"];
const DASHES: [&str; 2] = ["hs", "lua"];
const COMPILED: [&str; 8] = ["exe", "dll", "so", "dylib", "jar", "class", "pyc", "wasm"];

/// Returns the end of a file's name, in lower case and without the dot.
pub fn extension(path: &str) -> String {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).unwrap_or_default()
}

/// Returns how a file writes comments, or `None` if it is not source code.
pub fn comment_style(path: &str, content: &[u8]) -> Option<CommentStyle> {
    let extension = extension(path);
    if SLASHES.contains(&extension.as_str()) {
        Some(CommentStyle::Slashes)
    } else if HASH.contains(&extension.as_str()) || content.starts_with(b"#!") {
        Some(CommentStyle::Hash)
    } else {
        DASHES.contains(&extension.as_str()).then_some(CommentStyle::Dashes)
    }
}

/// Whether a file's name is that of a program.
pub fn is_source(path: &str) -> bool {
    comment_style(path, b"").is_some() || extension(path) == "jar"
}

/// Whether a file's name is that of an archive that can be opened.
pub fn is_archive(path: &str) -> bool {
    [".zip", ".tar", ".tar.gz", ".tgz"].iter().any(|ending| path.to_lowercase().ends_with(ending))
}

/// Whether a file is compiled code, which nobody can compare or read.
pub fn is_compiled(path: &str, content: &[u8]) -> bool {
    let (elf, mach_o) = (b"\x7fELF", b"\xcf\xfa\xed\xfe");
    content.starts_with(elf)
        || content.starts_with(mach_o)
        || COMPILED.contains(&extension(path).as_str())
}
