//! Games go to stdout; progress and notices go to stderr. Both are made harmless first.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::time::{Duration, Instant};

use anyhow::Context;
use indicatif::{FormattedDuration, ProgressBar, ProgressStyle};

use crate::domain::text;

/// Prints a result. A reader that has seen enough, such as `head`, is no error.
pub fn print(result: impl Display) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout
        .write_all(text::escape_controls(&result.to_string()).as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to stdout"),
    }
}

/// Tells the user something on the side. A run goes on even if nobody is listening.
pub fn tell(notice: impl Display) {
    writeln!(io::stderr(), "{}", text::escape_controls(&notice.to_string())).ok();
}

/// Progress with the time left: a bar on a terminal, and elsewhere a plain line now and then.
pub struct Meter {
    unit: &'static str,
    bar: Option<ProgressBar>,
    start: Instant,
    shown: Instant,
}

impl Meter {
    /// Counts things of some `unit`.
    pub fn new(unit: &'static str) -> Self {
        Self::styled(unit, "{bar:24} {wide_msg}")
    }

    /// For a job whose end is not known.
    pub fn status() -> Self {
        Self::styled("", "{elapsed_precise} {wide_msg}")
    }

    fn styled(unit: &'static str, template: &str) -> Self {
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = io::stderr().is_terminal().then(|| ProgressBar::new(1).with_style(style));
        Self { unit, bar, start: Instant::now(), shown: Instant::now() }
    }

    /// `detail` is asked for only when something is shown.
    pub fn show(&mut self, done: u64, total: u64, detail: impl FnOnce() -> String) {
        let (unit, start, bar) = (self.unit, self.start, self.bar.clone());
        self.say(|| {
            bar.inspect(|bar| bar.update(|state| (state.set_len(total), state.set_pos(done)).0));
            let left = |done: f64| {
                start.elapsed().mul_f64(total.saturating_sub(done as u64) as f64 / done)
            };
            let left =
                (done > 0).then(|| format!(", {} left", FormattedDuration(left(done as f64))));
            format!(
                "{} of {}{}{}",
                text::number(done),
                text::count(total, unit),
                left.unwrap_or_default(),
                detail()
            )
        });
    }

    /// Shows a line, unless one was shown a moment ago.
    pub fn say(&mut self, line: impl FnOnce() -> String) {
        let now = Instant::now();
        let pause = match self.bar {
            Some(_) => Duration::from_millis(100),
            // Plain lines grow rarer, so that a night's log stays short.
            None => {
                ((now - self.start) / 5).clamp(Duration::from_secs(1), Duration::from_secs(300))
            }
        };
        if now >= self.shown + pause {
            self.shown = now;
            match &self.bar {
                Some(bar) => bar.set_message(text::escape_controls(&line())),
                None => tell(line()),
            }
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.as_ref().map(ProgressBar::finish_and_clear);
    }
}
