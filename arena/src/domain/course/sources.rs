//! Reduces source code to what a copy has in common with its original.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::file_kinds::{self, CommentStyle};
use crate::domain::tournament::BotId;

/// What is kept of a submission's files, to compare it with others.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SourceSummary {
    /// A digest of the student's own source files, whatever their names. There is none if they
    /// have none.
    pub digest: Option<String>,
    /// Whether it has source files, and all are the starter's.
    pub is_starter: bool,
    /// The paths of its compiled files.
    pub executables: Vec<String>,
}

/// The source files that every student was given.
#[derive(Clone, Debug, Default)]
pub struct StarterFiles(BTreeSet<BotId>);

impl StarterFiles {
    pub fn of(files: &BTreeMap<String, Vec<u8>>) -> Self {
        Self(files.iter().filter_map(|(path, content)| digest_of(path, content)).collect())
    }

    /// Whether a file is source code that the student wrote or changed.
    pub fn is_own_source(&self, path: &str, content: &[u8]) -> bool {
        digest_of(path, content).is_some_and(|digest| !self.0.contains(&digest))
    }

    pub fn summarize(&self, files: &BTreeMap<String, Vec<u8>>) -> SourceSummary {
        let Self(all) = Self::of(files);
        let own: Vec<String> = all.difference(&self.0).map(BotId::to_string).collect();
        let compiled =
            files.iter().filter(|(path, content)| file_kinds::is_compiled(path, content));
        SourceSummary {
            digest: (!own.is_empty()).then(|| BotId::of(&own).to_string()),
            is_starter: own.is_empty() && !all.is_empty(),
            executables: compiled.map(|(path, _)| path.clone()).take(20).collect(),
        }
    }
}

/// Returns a digest of a source file's code, or `None` if it holds no code.
fn digest_of(path: &str, content: &[u8]) -> Option<BotId> {
    let style = file_kinds::comment_style(path, content)?;
    let code = without_comments_and_spacing(&String::from_utf8_lossy(content), style);
    (!code.is_empty()).then(|| BotId::of([code]))
}

/// Strings stay as they are, but a Python docstring counts as a comment.
fn without_comments_and_spacing(source: &str, style: CommentStyle) -> String {
    let mut code = String::new();
    let mut rest = source;
    let mut is_line_start = true;
    while let Some(character) = rest.chars().next() {
        let length = if let Some(length) = comment_length(rest, style, is_line_start) {
            length
        } else if !character.is_ascii_graphic() && !character.is_alphanumeric() {
            is_line_start |= character == '\n';
            character.len_utf8()
        } else {
            let length = string_length(rest).unwrap_or(character.len_utf8());
            code.push_str(&rest[..length]);
            is_line_start = false;
            length
        };
        rest = &rest[length..];
    }
    code
}

/// Returns the length of the comment at the start of `text`, if there is one.
fn comment_length(text: &str, style: CommentStyle, is_line_start: bool) -> Option<usize> {
    let line = |start: &str| text.starts_with(start).then(|| text.find('\n').unwrap_or(text.len()));
    let block = |start: &str, end: &str| {
        let inside = text.strip_prefix(start)?;
        Some(inside.find(end).map_or(text.len(), |length| start.len() + length + end.len()))
    };
    match style {
        CommentStyle::Slashes => line("//").or_else(|| block("/*", "*/")),
        CommentStyle::Dashes => line("--"),
        CommentStyle::Hash if is_line_start => {
            line("#").or_else(|| block("\"\"\"", "\"\"\"")).or_else(|| block("'''", "'''"))
        }
        CommentStyle::Hash => line("#"),
    }
}

/// Returns the length of the string at the start of `text`. A quote that is not closed soon, and
/// on its own line, begins no string: it may be a lifetime in Rust.
fn string_length(text: &str) -> Option<usize> {
    const MAX_LENGTH: usize = 500;
    let quote = text.bytes().next().filter(|byte| b"\"'".contains(byte))?;
    let mut is_escaped = false;
    for (offset, byte) in text.bytes().enumerate().take(MAX_LENGTH).skip(1) {
        if byte == b'\n' {
            break;
        }
        if byte == quote && !is_escaped {
            return Some(offset + 1);
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(starter: &StarterFiles, files: &[(&str, &str)]) -> SourceSummary {
        let files = files.iter().map(|(path, text)| (path.to_string(), text.as_bytes().to_vec()));
        starter.summarize(&files.collect())
    }

    fn digest(files: &[(&str, &str)]) -> Option<String> {
        summary(&StarterFiles::default(), files).digest
    }

    #[test]
    fn comments_spacing_file_names_and_the_manifest_do_not_count() {
        let original = digest(&[("a.py", "def f(x):\n    return x+1\n"), ("bot.toml", "name='a'")]);
        let copy =
            "# Mine\r\ndef f( x ):\r\n\t\"\"\"It's\r\nmine.\"\"\"\r\n\treturn x + 1 # one\r\n";
        assert!(original.is_some());
        assert_eq!(original, digest(&[("b.py", copy), ("__init__.py", ""), ("bot.toml", "")]));
        assert_eq!(
            digest(&[("a.rs", "fn f<'a>(x: &'a u8) {}")]),
            digest(&[("a.rs", "/* it's */ fn f<'a>(x: &'a u8) { // mine\n}")])
        );
    }

    #[test]
    fn code_and_strings_count() {
        assert_ne!(digest(&[("a.py", "x = 7 // 2")]), digest(&[("a.py", "x = 7 // 3")]));
        assert_ne!(digest(&[("a.py", "x = '# a'")]), digest(&[("a.py", "x = '# b'")]));
        assert_ne!(digest(&[("a.c", r#"f("\"//a");"#)]), digest(&[("a.c", r#"f("\"//b");"#)]));
    }

    #[test]
    fn starter_files_are_left_out_and_executables_are_listed() {
        let starter = StarterFiles::of(&BTreeMap::from([("main.py".into(), "play()".into())]));
        let untouched = summary(&starter, &[("main.py", "play()  # me"), ("fast", "\x7fELF")]);
        assert_eq!((untouched.digest, untouched.is_starter), (None, true));
        assert_eq!(untouched.executables, ["fast"]);
        let with_own = summary(&starter, &[("main.py", "play()"), ("own.py", "x = 1")]);
        assert_eq!(with_own.digest, digest(&[("own.py", "x = 1")]));
    }
}
