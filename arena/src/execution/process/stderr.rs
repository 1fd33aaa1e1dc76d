//! Moves a program's stderr into a log, so that the program never blocks on a full pipe.

use std::convert::Infallible;
use std::future::poll_fn;
use std::io::{self, PipeReader};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, ReadBuf};
use tokio::net::unix::pipe::Receiver;

use super::log::Log;

const BUFFER_BYTES: usize = 16_384;
/// So many reads empty a full pipe. A program that keeps writing cannot hold the arena for longer.
const MAX_READS: usize = 8;

pub(super) struct StderrReader {
    /// None once the program has closed it.
    pipe: Option<Receiver>,
    buffer: Vec<u8>,
}

impl StderrReader {
    pub fn new(pipe: PipeReader) -> io::Result<Self> {
        let pipe = Receiver::from_owned_fd(pipe.into())?;
        Ok(Self { pipe: Some(pipe), buffer: vec![0; BUFFER_BYTES] })
    }

    /// Is ready after each read, and once when the pipe closes. It is never ready after that.
    pub fn poll_read(&mut self, context: &mut Context<'_>, log: &mut Log) -> Poll<()> {
        let Some(pipe) = &mut self.pipe else { return Poll::Pending };
        let mut buffer = ReadBuf::new(&mut self.buffer);
        // An error leaves the buffer empty, as the end of the pipe does.
        ready!(Pin::new(pipe).poll_read(context, &mut buffer)).ok();
        match buffer.filled() {
            [] => self.pipe = None,
            bytes => log.push(bytes),
        }
        Poll::Ready(())
    }

    /// Reads until it is cancelled, which loses nothing.
    pub async fn read_forever(&mut self, log: &mut Log) -> Infallible {
        loop {
            poll_fn(|context| self.poll_read(context, log)).await;
        }
    }

    /// Reads what is in the pipe now. It never waits.
    pub fn read_waiting(&mut self, log: &mut Log) {
        let Some(pipe) = &self.pipe else { return };
        for _ in 0..MAX_READS {
            match rustix::io::read(pipe, &mut self.buffer[..]) {
                Ok(0) | Err(_) => return,
                Ok(count) => log.push(&self.buffer[..count]),
            }
        }
    }
}
