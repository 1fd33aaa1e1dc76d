//! Passes open files to another process, over a Unix socket.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, recvmsg};
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};

/// Room for the most that one message holds: stdin, stdout and stderr.
const SPACE: usize = rustix::cmsg_space!(ScmRights(3));

/// Sends up to three files in one message, and closes them here.
pub(super) fn send<const N: usize>(socket: impl AsFd, files: [OwnedFd; N]) -> io::Result<()> {
    let files = files.each_ref().map(AsFd::as_fd);
    let mut space = [MaybeUninit::uninit(); SPACE];
    let mut ancillary = SendAncillaryBuffer::new(&mut space);
    ancillary.push(SendAncillaryMessage::ScmRights(&files));
    // Files travel only with at least one byte of data.
    let data = [IoSlice::new(b"!")];
    retry_on_intr(|| sendmsg(&socket, &data, &mut ancillary, SendFlags::empty()))?;
    Ok(())
}

/// The files of the next message, or none if the sender has closed the socket.
pub(super) fn receive<const N: usize>(socket: impl AsFd) -> io::Result<Option<[OwnedFd; N]>> {
    let mut space = [MaybeUninit::uninit(); SPACE];
    let mut ancillary = RecvAncillaryBuffer::new(&mut space);
    let message = retry_on_intr(|| {
        recvmsg(&socket, &mut [IoSliceMut::new(&mut [0])], &mut ancillary, RecvFlags::empty())
    })?;
    if message.bytes == 0 {
        return Ok(None);
    }
    let files: Vec<OwnedFd> = match ancillary.drain().next() {
        Some(RecvAncillaryMessage::ScmRights(files)) => files.collect(),
        _ => Vec::new(),
    };
    for file in &files {
        fcntl_setfd(file, FdFlags::CLOEXEC)?;
    }
    // The kernel drops the files for which this process has no free descriptor.
    files.try_into().map(Some).map_err(|_| io::Error::other("too many open files"))
}
