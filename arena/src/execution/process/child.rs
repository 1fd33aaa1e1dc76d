//! One running program, as the arena sees it. Dropping it kills the program's whole tree.

use std::io::PipeWriter;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use tokio::io::{AsyncRead, ReadBuf};
use tokio::net::unix::pipe::Receiver;

use super::launcher::{IdleKeeper, Lifeline};
use super::lines::Lines;
use super::messages::{Family, KeeperEvent};
use super::usage::Usage;
use super::{Exit, Log};
use crate::domain::tournament::Memory;

/// A pipe that the program has closed, most often by ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Closed {
    Stdin,
    Stdout,
}

pub struct Child {
    /// What is still to be written to stdin.
    pub outbox: Vec<u8>,
    /// What has come from stdout.
    pub lines: Lines,
    /// What has come from stderr.
    pub log: Log,
    pub usage: Usage,
    stdin: Option<PipeWriter>,
    stdout: Receiver,
    stderr: Option<Receiver>,
    stderr_buffer: Vec<u8>,
    lifeline: Lifeline,
    frozen: bool,
}

impl Child {
    pub(super) fn new(
        family: Family,
        memory: Option<Memory>,
        lifeline: Lifeline,
        stdin: PipeWriter,
        stdout: Receiver,
        stderr: Receiver,
    ) -> Self {
        Self {
            outbox: Vec::new(),
            lines: Lines::default(),
            log: Log::default(),
            usage: Usage::new(family, memory),
            stdin: Some(stdin),
            stdout,
            stderr: Some(stderr),
            stderr_buffer: vec![0; 1 << 14],
            lifeline,
            frozen: false,
        }
    }

    /// Writes as much of the outbox as the pipe will take. It never waits.
    pub fn flush(&mut self) -> Result<(), Closed> {
        while !self.outbox.is_empty() {
            match rustix::io::write(self.stdin.as_ref().ok_or(Closed::Stdin)?, &self.outbox) {
                Ok(written) => drop(self.outbox.drain(..written)),
                Err(Errno::AGAIN) => break,
                Err(Errno::INTR) => {}
                Err(_) => return Err(Closed::Stdin),
            }
        }
        Ok(())
    }

    /// Whether the program has read all that it was sent.
    pub fn has_read_all(&self) -> bool {
        self.outbox.is_empty()
            && self.stdin.as_ref().is_some_and(|stdin| rustix::io::ioctl_fionread(stdin) == Ok(0))
    }

    /// Whether the program can no longer read what is sent to it.
    pub fn has_closed_stdin(&self) -> bool {
        self.stdin.as_ref().is_none_or(|stdin| {
            let mut source = [PollFd::new(stdin, PollFlags::empty())];
            poll(&mut source, Some(&Timespec::default())) == Ok(1)
        })
    }

    /// Takes what is waiting on stdout, and says whether there was any. It never waits.
    pub fn collect_stdout(&mut self) -> bool {
        let read = || rustix::io::read(&self.stdout, self.lines.room()).ok();
        let count = self.outbox.is_empty().then(read).flatten().unwrap_or(0);
        self.lines.filled(count);
        count > 0
    }

    /// Is ready once more has come on stdout or stderr. While the outbox is stuck, stdout is left
    /// unread: a program that does not read its request cannot answer it.
    pub fn poll_output(&mut self, context: &mut Context<'_>) -> Poll<Result<(), Closed>> {
        let mut room = ReadBuf::new(self.lines.room());
        if self.outbox.is_empty()
            && Pin::new(&mut self.stdout).poll_read(context, &mut room).is_ready()
        {
            let count = room.filled().len();
            self.lines.filled(count);
            // Its turn too, or a chatty stdout could keep stderr full.
            let _ = self.poll_stderr(context);
            return Poll::Ready(if count == 0 { Err(Closed::Stdout) } else { Ok(()) });
        }
        self.poll_stderr(context).map(Ok)
    }

    fn poll_stderr(&mut self, context: &mut Context<'_>) -> Poll<()> {
        let Some(stderr) = &mut self.stderr else { return Poll::Pending };
        let mut room = ReadBuf::new(&mut self.stderr_buffer);
        Pin::new(stderr).poll_read(context, &mut room).map(|_| match room.filled() {
            [] => self.stderr = None,
            bytes => self.log.push(bytes),
        })
    }

    /// Moves what is waiting on stderr into the log, a pipeful at most.
    pub fn collect_stderr(&mut self) {
        let Some(stderr) = &self.stderr else { return };
        for _ in 0..8 {
            let Ok(count @ 1..) = rustix::io::read(stderr, &mut self.stderr_buffer[..]) else {
                return;
            };
            self.log.push(&self.stderr_buffer[..count]);
        }
    }

    /// Stops every process of the program, or lets them run again.
    pub fn set_frozen(&mut self, frozen: bool) {
        if std::mem::replace(&mut self.frozen, frozen) != frozen {
            self.signal(if frozen { Signal::STOP } else { Signal::CONT });
        }
    }

    fn signal(&self, signal: Signal) {
        // These fail only for processes that have ended.
        Pid::from_raw(self.usage.family.program).map(|group| kill_process_group(group, signal));
        for stray in self.usage.latest.strays.iter().filter_map(|&pid| Pid::from_raw(pid)) {
            kill_process(stray, signal).ok();
        }
    }

    /// Gives the program its end of input.
    pub fn close_stdin(&mut self) {
        self.set_frozen(false);
        self.stdin = None;
    }

    /// Waits up to `patience` for the program to end, and keeps its last words.
    pub async fn exit(&mut self, patience: Duration) -> Option<Exit> {
        let Self { lifeline, stderr, stderr_buffer, log, .. } = self;
        let listen = async {
            while let Some(pipe) = stderr
                && let Ok(count @ 1..) = tokio::io::AsyncReadExt::read(pipe, stderr_buffer).await
            {
                log.push(&stderr_buffer[..count]);
            }
            std::future::pending().await
        };
        let news = tokio::select! {
            biased;
            news = lifeline.news() => news,
            () = tokio::time::sleep(patience) => None,
            never = listen => never,
        };
        self.collect_stderr();
        if let Some(KeeperEvent::Ended(exit)) = news { Some(exit) } else { None }
    }

    /// The keeper of a program whose exit is known. It may be used once this child is dropped.
    pub fn keeper(&mut self) -> Option<IdleKeeper> {
        self.lifeline.keeper()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        // The keeper would do it as the lifeline closes, but may have to wait for the core.
        Pid::from_raw(self.usage.family.program)
            .map(|group| kill_process_group(group, Signal::KILL));
    }
}
