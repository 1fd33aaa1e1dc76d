//! Ctrl-C, SIGTERM and a closed terminal, turned into a cancellation.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::flag;

use crate::execution::Cancellation;

/// A signal stopped the command before its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted {
    pub signal: u8,
}

/// Remembers which signal has come, if any.
#[derive(Default)]
pub(super) struct Signals(Arc<AtomicUsize>);

impl Signals {
    /// From now on the signals only cancel. A second Ctrl-C ends the arena at once.
    pub fn catch(&self, cancellation: &Cancellation) -> io::Result<()> {
        let has_had_ctrl_c = Arc::new(AtomicBool::new(false));
        flag::register_conditional_shutdown(SIGINT, 128 + SIGINT, Arc::clone(&has_had_ctrl_c))?;
        flag::register(SIGINT, has_had_ctrl_c)?;

        let mut signals = vec![SIGINT, SIGTERM];
        if !is_ignored(SIGHUP) {
            signals.push(SIGHUP);
        }
        for signal in signals {
            flag::register_usize(signal, Arc::clone(&self.0), signal as usize)?;
            flag::register(signal, cancellation.flag())?;
        }
        // Passing a limit on file size should be an error of the write, as a full disk is.
        flag::register(SIGXFSZ, Arc::default())?;
        Ok(())
    }

    pub fn check(&self) -> Result<(), Interrupted> {
        match self.0.load(Ordering::SeqCst) {
            0 => Ok(()),
            signal => Err(Interrupted { signal: signal as u8 }),
        }
    }
}

/// Whether the arena was started to ignore a signal, as `nohup` does.
#[allow(unsafe_code, reason = "signal-hook cannot tell a signal's disposition")]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
