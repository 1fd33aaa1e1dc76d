//! Passes open files to another process, over a Unix socket.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, recvmsg};
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};

/// Room for the most that one message holds: stdin, stdout and stderr.
const SPACE: usize = rustix::cmsg_space!(ScmRights(3));

pub(super) fn send<const N: usize>(socket: impl AsFd, files: [OwnedFd; N]) -> io::Result<()> {
    let (files, mut space) = (files.each_ref().map(AsFd::as_fd), [MaybeUninit::uninit(); SPACE]);
    let mut ancillary = SendAncillaryBuffer::new(&mut space);
    ancillary.push(SendAncillaryMessage::ScmRights(&files));
    retry_on_intr(|| sendmsg(&socket, &[IoSlice::new(b"!")], &mut ancillary, SendFlags::empty()))?;
    Ok(())
}

/// The files of the next message, unless the sender has hung up.
pub(super) fn receive<const N: usize>(socket: impl AsFd) -> io::Result<Option<[OwnedFd; N]>> {
    let mut space = [MaybeUninit::uninit(); SPACE];
    let mut ancillary = RecvAncillaryBuffer::new(&mut space);
    let message = retry_on_intr(|| {
        recvmsg(&socket, &mut [IoSliceMut::new(&mut [0])], &mut ancillary, RecvFlags::empty())
    })?;
    let files: Vec<OwnedFd> = match ancillary.drain().next() {
        _ if message.bytes == 0 => return Ok(None),
        Some(RecvAncillaryMessage::ScmRights(files)) => files.collect(),
        _ => Vec::new(),
    };
    files.iter().try_for_each(|file| fcntl_setfd(file, FdFlags::CLOEXEC))?;
    files.try_into().map(Some).map_err(|_| io::Error::other("too many open files"))
}
