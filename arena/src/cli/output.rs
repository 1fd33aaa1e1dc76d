//! Results go to stdout; progress and notices go to stderr. Both are made harmless first.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::time::{Duration, Instant};

use anyhow::Context;
use indicatif::{FormattedDuration, ProgressBar, ProgressStyle};

use crate::text;

/// Prints a result. A reader that has seen enough, such as `head`, is no error.
pub fn print(result: impl Display) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout
        .write_all(text::harmless(&result.to_string()).as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to stdout"),
    }
}

/// Tells the user something on the side. A run goes on even if nobody is listening.
pub fn tell(notice: impl Display) {
    writeln!(io::stderr(), "{}", text::harmless(&notice.to_string())).ok();
}

/// Progress with the time left: a bar on a terminal, and elsewhere a plain line now and then.
pub struct Meter {
    unit: &'static str,
    bar: Option<ProgressBar>,
    start: Instant,
    shown: Instant,
}

impl Meter {
    pub fn new(unit: &'static str) -> Self {
        let style =
            ProgressStyle::with_template("{bar:24} {wide_msg}").expect("the template is valid");
        let bar = io::stderr().is_terminal().then(|| ProgressBar::new(1).with_style(style));
        Self { unit, bar, start: Instant::now(), shown: Instant::now() }
    }

    /// `detail` is asked for only when something is shown.
    pub fn show(&mut self, done: u64, total: u64, detail: impl FnOnce() -> String) {
        let (now, elapsed) = (Instant::now(), self.start.elapsed());
        // Plain lines grow rarer, so that a night's log stays short.
        let pause = if self.bar.is_some() {
            Duration::from_millis(100)
        } else {
            (elapsed / 5).clamp(Duration::from_secs(1), Duration::from_secs(300))
        };
        if now < self.shown + pause {
            return;
        }
        self.shown = now;
        let left = (done > 0).then(|| {
            format!(
                ", {} left",
                FormattedDuration(elapsed.mul_f64(total.saturating_sub(done) as f64 / done as f64))
            )
        });
        let line = format!(
            "{} of {}{}{}",
            text::number(done),
            text::count(total, self.unit),
            left.unwrap_or_default(),
            detail()
        );
        match &self.bar {
            Some(bar) => {
                bar.update(|state| (state.set_len(total), state.set_pos(done)).0);
                bar.set_message(line);
            }
            None => tell(line),
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.as_ref().map(ProgressBar::finish_and_clear);
    }
}
