//! Text files as people save them: any byte-order mark, UTF-16, Windows-1252, any line ending.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use encoding_rs::{UTF_8, WINDOWS_1252};

use crate::domain::bad_input::{BadInput, Location};

/// The content of a user's file, with every line ended by `\n`.
pub struct TextFile {
    pub path: PathBuf,
    pub text: String,
    /// The encoding that was assumed, if the file is not Unicode.
    assumed_encoding: Option<&'static str>,
}

impl TextFile {
    /// The most that a file of settings, openings, positions or students may hold.
    pub const USUAL_LIMIT: ByteSize = ByteSize::mb(16);

    /// Reads a file of up to [`Self::USUAL_LIMIT`].
    pub fn read(path: &Path) -> Result<Self, BadInput> {
        Self::read_up_to(path, Self::USUAL_LIMIT)
    }

    /// Reads a file, unless it is larger than `limit`.
    pub fn read_up_to(path: &Path, limit: ByteSize) -> Result<Self, BadInput> {
        let unreadable = |error| BadInput::in_file(path, format!("cannot be read: {error}"));
        let file = File::open(path).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len();
        let mut bytes = Vec::new();
        if size <= limit.0 {
            bytes.reserve(size as usize);
            file.take(limit.0 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        }
        if size.max(bytes.len() as u64) > limit.0 {
            return Err(BadInput::in_file(
                path,
                format!("is over the limit of {}", limit.display().si()),
            ));
        }
        Self::decode(path, &bytes)
    }

    /// Takes the encoding from the byte-order mark; without one, UTF-8 or else Windows-1252.
    pub fn decode(path: &Path, bytes: &[u8]) -> Result<Self, BadInput> {
        let unmarked = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
        let (text, encoding, damaged) = unmarked.decode(bytes);
        let assumed_encoding = encoding.is_single_byte().then(|| encoding.name());
        let mut text = text.into_owned();
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        let file = Self { path: path.to_owned(), text, assumed_encoding };
        match file.text.find('\0').or_else(|| damaged.then(|| file.text.find('\u{fffd}'))?) {
            Some(offset) => {
                Err(file.location(offset).refuse("this is not text. Save the file as UTF-8."))
            }
            None => Ok(file),
        }
    }

    /// Text that comes with the arena. `name` stands for its path in messages.
    pub fn built_in(name: &str, text: &str) -> Self {
        Self { path: name.into(), text: text.to_owned(), assumed_encoding: None }
    }

    /// What the user must be told about how the file was read, if it is not Unicode.
    pub fn encoding_notice(&self) -> Option<String> {
        let encoding = self.assumed_encoding?;
        Some(format!(
            "{} is not Unicode, so it was read as {encoding}. If letters look wrong, save it as UTF-8.",
            self.path.display()
        ))
    }

    /// The line that holds a byte of the text.
    pub fn location(&self, offset: usize) -> Location {
        let before = self.text.bytes().take(offset);
        Location::line(&self.path, 1 + before.filter(|&byte| byte == b'\n').count())
    }

    /// The lines that hold anything, trimmed.
    pub fn lines(&self) -> impl Iterator<Item = (Location, &str)> {
        let numbered = self.text.lines().map(str::trim).zip(1..);
        numbered
            .filter(|(line, _)| !line.is_empty())
            .map(|(line, n)| (Location::line(&self.path, n), line))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(bytes: &[u8]) -> Result<String, String> {
        TextFile::decode(Path::new("f"), bytes).map(|file| file.text).map_err(|e| e.to_string())
    }

    #[test]
    fn every_usual_encoding_and_line_ending_reads_the_same() {
        let files: [&[u8]; 5] = [
            b"\xc3\xa9\n",
            b"\xef\xbb\xbf\xc3\xa9\r\n",
            b"\xe9\r",
            b"\xff\xfe\xe9\0\n\0",
            b"\xfe\xff\0\xe9\0\n",
        ];
        for bytes in files {
            assert_eq!(decode(bytes).as_deref(), Ok("é\n"), "{bytes:?}");
        }
    }

    #[test]
    fn binary_and_damaged_files_are_refused_with_their_line() {
        assert!(decode(b"a\nb\0").unwrap_err().starts_with("f, line 2: this is not text"));
        assert!(decode(b"\xef\xbb\xbfa\n\n\xff").unwrap_err().starts_with("f, line 3"));
    }

    #[test]
    fn an_endless_file_is_refused_at_the_limit() {
        let refusal = TextFile::read_up_to(Path::new("/dev/zero"), ByteSize::kb(1)).err().unwrap();
        assert_eq!(refusal.to_string(), "/dev/zero: is over the limit of 1.0 kB");
    }
}
