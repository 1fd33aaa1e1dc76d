//! Lets a program that connects by TCP talk through the pipes that others have as stdin and stdout.
//!
//! The supervisor listens on a port of its own on loopback, takes one connection, and copies bytes.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::os::fd::{AsFd, OwnedFd};

use rustix::event::{PollFd, PollFlags};
use rustix::io::{Errno, ioctl_fionbio, read, write};

const BUFFER_BYTES: usize = 16_384;

pub(super) enum Relay {
    Listening {
        listener: TcpListener,
        stdin: OwnedFd,
        stdout: OwnedFd,
    },
    /// The directions that are still open.
    Connected(Vec<Direction>),
}

/// Copies one way. It holds one read at most, so a fast writer has to wait for a slow reader.
pub(super) struct Direction {
    from: OwnedFd,
    to: OwnedFd,
    /// What has been read and not yet written.
    pending: Vec<u8>,
}

impl Relay {
    /// The relay, and the address to which the program must connect.
    pub fn listen(stdin: OwnedFd, stdout: OwnedFd) -> io::Result<(Self, SocketAddr)> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        for file in [listener.as_fd(), stdin.as_fd(), stdout.as_fd()] {
            ioctl_fionbio(file, true)?;
        }
        let address = listener.local_addr()?;
        Ok((Self::Listening { listener, stdin, stdout }, address))
    }

    /// What to wait for before the next [`Relay::advance`].
    pub fn poll_sources(&self) -> Vec<PollFd<'_>> {
        match self {
            Self::Listening { listener, .. } => vec![PollFd::new(listener, PollFlags::IN)],
            Self::Connected(directions) => directions.iter().map(Direction::poll_source).collect(),
        }
    }

    /// Does all that can be done without waiting.
    pub fn advance(self) -> io::Result<Self> {
        match self {
            Self::Listening { listener, stdin, stdout } => {
                let Ok((stream, _)) = listener.accept() else {
                    return Ok(Self::Listening { listener, stdin, stdout });
                };
                stream.set_nonblocking(true)?;
                stream.set_nodelay(true)?;
                let to_program = Direction::new(stdin, stream.try_clone()?.into());
                let to_arena = Direction::new(stream.into(), stdout);
                Ok(Self::Connected(vec![to_program, to_arena]))
            }
            Self::Connected(mut directions) => {
                directions.retain_mut(Direction::advance);
                Ok(Self::Connected(directions))
            }
        }
    }
}

impl Direction {
    fn new(from: OwnedFd, to: OwnedFd) -> Self {
        Self { from, to, pending: Vec::new() }
    }

    fn poll_source(&self) -> PollFd<'_> {
        if self.pending.is_empty() {
            PollFd::new(&self.from, PollFlags::IN)
        } else {
            PollFd::new(&self.to, PollFlags::OUT)
        }
    }

    /// Copies what it can without waiting. Returns false once either end has closed.
    fn advance(&mut self) -> bool {
        if self.pending.is_empty() {
            let mut buffer = [0; BUFFER_BYTES];
            match read(&self.from, &mut buffer) {
                Ok(count @ 1..) => self.pending.extend(&buffer[..count]),
                Err(Errno::AGAIN | Errno::INTR) => return true,
                Ok(0) | Err(_) => {
                    // The other direction keeps the socket open. A pipe is closed by dropping it.
                    rustix::net::shutdown(&self.to, rustix::net::Shutdown::Write).ok();
                    return false;
                }
            }
            // A client that leaves Nagle's algorithm on would hold its next line for our ACK.
            #[cfg(target_os = "linux")]
            rustix::net::sockopt::set_tcp_quickack(&self.from, true).ok();
        }
        match write(&self.to, &self.pending) {
            Ok(count) => {
                self.pending.drain(..count);
                true
            }
            Err(Errno::AGAIN | Errno::INTR) => true,
            Err(_) => false,
        }
    }
}
