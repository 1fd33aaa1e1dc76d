//! The sandbox's optional layer: its own processes, `/proc` and scratch disk.
#![allow(unsafe_code, reason = "unshare, fork and this ioctl have no safe wrappers")]

use std::ffi::CString;
use std::fs::{self, File};
use std::io::{self, PipeWriter, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::path::{Path, PathBuf};

use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::net::{AddressFamily, SocketType};
use rustix::process::{Pid, getgid, getuid};
use rustix::thread::{LinkNameSpaceType, UnshareFlags, move_into_link_name_space, unshare_unsafe};

use crate::execution::process::scratch;

pub(super) struct Namespaces {
    /// Their process 1. The kernel kills every process in there when this one dies.
    pub init: Pid,
    mounts: File,
}

impl Namespaces {
    /// Moves the keeper's future children into new namespaces.
    pub fn create(scratch: &Path, loopback: bool) -> io::Result<Self> {
        let (user, group) = (getuid().as_raw(), getgid().as_raw());
        let spaces = UnshareFlags::NEWUSER | UnshareFlags::NEWPID | UnshareFlags::NEWNS;
        // SAFETY: the table of descriptors, which is what makes unshare unsafe, is not among them.
        unsafe { unshare_unsafe(spaces) }?;
        fs::write("/proc/self/setgroups", "deny")?;
        fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
        fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;
        if loopback {
            create_network()?;
        }
        // The folder itself takes an inode.
        let (bytes, inodes) = (scratch::MAX_BYTES, scratch::MAX_FILES + 1);
        let size = CString::new(format!("size={bytes},nr_inodes={inodes},mode=700"))?;
        let flags = MountFlags::NOSUID | MountFlags::NODEV;
        mount::mount("scratch", scratch, "tmpfs", flags, size.as_c_str())?;

        let (complaints, complain) = io::pipe()?;
        // SAFETY: a keeper has one thread.
        let init = match unsafe { libc::fork() } {
            -1 => return Err(io::Error::last_os_error()),
            child => Pid::from_raw(child).unwrap_or_else(|| be_init(scratch, &complain)),
        };
        drop(complain);
        match io::read_to_string(complaints)?.as_str() {
            "" => Ok(Self { init, mounts: File::open(format!("/proc/{init}/ns/mnt"))? }),
            complaint => Err(io::Error::other(complaint)),
        }
    }

    /// The way to their `/proc` from outside.
    pub fn own_proc(&self) -> PathBuf {
        format!("/proc/{}/root/proc", self.init).into()
    }

    /// Gives a child of the keeper the mounts of process 1.
    pub fn enter(&self) -> io::Result<()> {
        Ok(move_into_link_name_space(self.mounts.as_fd(), Some(LinkNameSpaceType::Mount))?)
    }
}

/// Moves the keeper to a network that has nothing but a loopback device.
fn create_network() -> io::Result<()> {
    // SAFETY: as in `create`.
    unsafe { unshare_unsafe(UnshareFlags::NEWNET) }?;
    let socket = rustix::net::socket(AddressFamily::INET, SocketType::DGRAM, None)?;
    // SAFETY: zeros are a valid `ifreq`, and the call only reads it.
    let status = unsafe {
        let mut request: libc::ifreq = std::mem::zeroed();
        request.ifr_name[..2].copy_from_slice(&b"lo".map(|letter| letter as _));
        request.ifr_ifru.ifru_flags = libc::IFF_UP as _;
        libc::ioctl(socket.as_raw_fd(), libc::SIOCSIFFLAGS as _, &request)
    };
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// Closing `complain` tells the keeper that the mounts are made.
fn be_init(scratch: &Path, mut complain: &PipeWriter) -> ! {
    if let Err(error) = super::die_with_parent().and_then(|()| mount_own(scratch)) {
        write!(complain, "{error}").ok();
    }
    // SAFETY: nothing in this process uses a descriptor or waits for a child again.
    unsafe {
        libc::signal(libc::SIGCHLD, libc::SIG_IGN);
        if libc::syscall(libc::SYS_close_range, 0, u32::MAX, 0) != 0 {
            write!(complain, "close_range: {}", io::Error::last_os_error()).ok();
            libc::_exit(1);
        }
    }
    loop {
        rustix::event::pause();
    }
}

/// Makes mounts in which `/proc` shows only the new namespace. The keeper keeps the real one.
/// The scratch disk is their `/dev/shm` too, without which Python's `multiprocessing` cannot lock.
fn mount_own(scratch: &Path) -> io::Result<()> {
    // SAFETY: as in `create`.
    unsafe { unshare_unsafe(UnshareFlags::NEWNS) }?;
    mount::mount_change("/proc", MountPropagationFlags::PRIVATE)?;
    if Path::new("/dev/shm").is_dir() && !scratch.starts_with("/dev/shm") {
        mount::mount_bind(scratch, "/dev/shm")?;
    }
    let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC | MountFlags::RDONLY;
    Ok(mount::mount("proc", "/proc", "proc", flags, None)?)
}

/// Takes away the scratch disk, if there is one.
pub fn unmount(scratch: &Path) {
    mount::unmount(scratch, UnmountFlags::DETACH | UnmountFlags::NOFOLLOW).ok();
}
