//! Cuts a stream into lines, in a buffer that never grows past the longest line allowed.

/// The longest line that a bot may print, in bytes.
pub const MAX_LINE: usize = 65_536;

/// Bytes that have been read from a stream, and not yet taken as lines.
#[derive(Default)]
pub struct Lines {
    buffer: Vec<u8>,
    /// `buffer[start..end]` is read and not yet taken; up to `searched` it has no line break.
    start: usize,
    searched: usize,
    end: usize,
}

impl Lines {
    /// The next whole line, without its line break.
    #[inline]
    pub fn next_line(&mut self) -> Option<&[u8]> {
        let found = memchr::memchr(b'\n', &self.buffer[self.searched..self.end]);
        let Some(length) = found else {
            self.searched = self.end;
            return None;
        };
        let line = self.start..self.searched + length;
        self.start = line.end + 1;
        self.searched = self.start;
        Some(&self.buffer[line])
    }

    /// What has come since the last whole line.
    pub fn remainder(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// Whether the line that is arriving has passed [`MAX_LINE`].
    pub fn is_overlong(&self) -> bool {
        self.searched - self.start > MAX_LINE
    }

    /// The space to read into. It is not empty once every line is taken and none is overlong.
    #[inline]
    pub(super) fn free_space(&mut self) -> &mut [u8] {
        if self.end == self.buffer.len() {
            self.buffer.resize((2 * self.buffer.len()).clamp(1024, MAX_LINE + 1), 0);
        }
        if self.start > 0 {
            if self.start < self.end {
                self.buffer.copy_within(self.start..self.end, 0);
            }
            self.searched -= self.start;
            self.end -= self.start;
            self.start = 0;
        }
        &mut self.buffer[self.end..]
    }

    /// Notes that `count` bytes were read into the free space.
    pub(super) fn mark_filled(&mut self, count: usize) {
        self.end += count;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lengths(mut stream: &[u8], chunk: usize) -> Option<Vec<usize>> {
        let mut lines = Lines::default();
        let mut lengths = Vec::new();
        while !stream.is_empty() {
            let space = lines.free_space();
            let count = chunk.min(space.len()).min(stream.len());
            space[..count].copy_from_slice(stream.split_off(..count).unwrap());
            lines.mark_filled(count);
            while let Some(line) = lines.next_line() {
                lengths.push(line.len());
            }
            if lines.is_overlong() {
                return None;
            }
        }
        Some(lengths)
    }

    #[test]
    fn the_limit_is_the_same_however_the_bytes_arrive() {
        let stream = |length| format!("ab\n\n{}\nc\n", "x".repeat(length));
        for chunk in [1, 7, 4096, usize::MAX] {
            assert_eq!(lengths(stream(MAX_LINE).as_bytes(), chunk), Some(vec![2, 0, MAX_LINE, 1]));
            assert_eq!(lengths(stream(MAX_LINE + 1).as_bytes(), chunk), None);
        }
    }
}
