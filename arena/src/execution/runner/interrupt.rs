//! Ctrl-C, SIGTERM and a closed terminal, turned into a request to stop.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::flag;

/// The signal that stopped a job before its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted(pub u8);

#[derive(Clone, Default)]
pub struct Interrupt(Arc<AtomicUsize>);

impl Interrupt {
    /// From now on the signals only raise this flag. A second Ctrl-C ends the arena at once.
    pub fn listen() -> io::Result<Self> {
        let (interrupt, impatient) = (Self::default(), Arc::new(AtomicBool::new(false)));
        flag::register_conditional_shutdown(SIGINT, 128 + SIGINT, impatient.clone())?;
        flag::register(SIGINT, impatient)?;
        for signal in [SIGINT, SIGTERM].into_iter().chain((!is_ignored(SIGHUP)).then_some(SIGHUP)) {
            flag::register_usize(signal, interrupt.0.clone(), signal as usize)?;
        }
        // Passing a limit on file size should be an error of the write, as a full disk is.
        flag::register(SIGXFSZ, Arc::default())?;
        Ok(interrupt)
    }

    pub fn check(&self) -> Result<(), Interrupted> {
        match self.0.load(Ordering::Relaxed) {
            0 => Ok(()),
            signal => Err(Interrupted(signal as u8)),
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
