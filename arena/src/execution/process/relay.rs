//! Lets a program that connects by TCP talk through the pipes that others have as stdin and stdout.
//!
//! The keeper listens on a port of its own on loopback, takes one connection, and copies bytes.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::os::fd::{AsFd, OwnedFd};

use rustix::event::{PollFd, PollFlags};
use rustix::io::{Errno, ioctl_fionbio, read, write};

pub(super) enum Relay {
    Listening { listener: TcpListener, stdin: OwnedFd, stdout: OwnedFd },
    Connected([Option<Flow>; 2]),
}

/// One direction. It holds one read at most, so a flood stops at the slower end.
pub(super) struct Flow {
    from: OwnedFd,
    to: OwnedFd,
    held: Vec<u8>,
}

impl Relay {
    /// The relay, and the variables that lead a program to it. Both are always set, since client
    /// libraries fall back on a public server.
    pub fn listen(stdin: OwnedFd, stdout: OwnedFd) -> io::Result<(Self, [(String, String); 2])> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        [listener.as_fd(), stdin.as_fd(), stdout.as_fd()]
            .iter()
            .try_for_each(|fd| ioctl_fionbio(fd, true))?;
        let address = listener.local_addr()?;
        let variables = [
            ("KGP_HOST".into(), address.ip().to_string()),
            ("KGP_PORT".into(), address.port().to_string()),
        ];
        Ok((Self::Listening { listener, stdin, stdout }, variables))
    }

    /// What to wait for before the next [`Relay::advance`].
    pub fn awaited(&self) -> Vec<PollFd<'_>> {
        match self {
            Self::Listening { listener, .. } => vec![PollFd::new(listener, PollFlags::IN)],
            Self::Connected(flows) => flows.iter().flatten().map(Flow::awaited).collect(),
        }
    }

    /// Does all that can be done without waiting.
    pub fn advance(self) -> io::Result<Self> {
        let flow = |from, to| Some(Flow { from, to, held: Vec::new() });
        Ok(match self {
            Self::Listening { listener, stdin, stdout } => match listener.accept() {
                Ok((stream, _)) => {
                    stream.set_nonblocking(true)?;
                    stream.set_nodelay(true)?;
                    Self::Connected([
                        flow(stdin, stream.try_clone()?.into()),
                        flow(stream.into(), stdout),
                    ])
                }
                Err(_) => Self::Listening { listener, stdin, stdout },
            },
            Self::Connected(flows) => Self::Connected(flows.map(|flow| flow?.advance())),
        })
    }
}

impl Flow {
    fn awaited(&self) -> PollFd<'_> {
        if self.held.is_empty() {
            PollFd::new(&self.from, PollFlags::IN)
        } else {
            PollFd::new(&self.to, PollFlags::OUT)
        }
    }

    /// The flow, unless either end has closed.
    fn advance(mut self) -> Option<Self> {
        if self.held.is_empty() {
            let mut buffer = [0; 1 << 14];
            match read(&self.from, &mut buffer) {
                Ok(count @ 1..) => self.held.extend(&buffer[..count]),
                Err(Errno::AGAIN | Errno::INTR) => return Some(self),
                Ok(0) | Err(_) => return self.close(),
            }
            // A client that leaves Nagle's algorithm on would hold its next line for our ACK.
            #[cfg(target_os = "linux")]
            rustix::net::sockopt::set_tcp_quickack(&self.from, true).ok();
        }
        match write(&self.to, &self.held) {
            Ok(count) => drop(self.held.drain(..count)),
            Err(Errno::AGAIN | Errno::INTR) => {}
            Err(_) => return None,
        }
        Some(self)
    }

    fn close(self) -> Option<Self> {
        // The other flow has the socket open too. For a pipe this fails, and dropping it is enough.
        rustix::net::shutdown(&self.to, rustix::net::Shutdown::Write).ok();
        None
    }
}
