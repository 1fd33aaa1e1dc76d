//! The sandbox's optional layer: its own processes, `/proc` and scratch disk.
#![allow(unsafe_code, reason = "unshare, fork and this ioctl have no safe wrappers")]

use std::ffi::CString;
use std::os::fd::AsRawFd;
use std::path::Path;
use std::{fs, io};

use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::net::{AddressFamily, SocketType};
use rustix::process::{getgid, getuid};
use rustix::thread::{UnshareFlags, unshare_unsafe};

use crate::process::sandbox::{SCRATCH_BYTES, SCRATCH_FILES};

/// Moves the keeper's future children into new namespaces, and returns the id of their process 1.
/// The kernel kills every process in there when that one dies.
pub(super) fn create(scratch: &Path, loopback: bool) -> io::Result<i32> {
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
    let size = CString::new(format!("size={SCRATCH_BYTES},nr_inodes={SCRATCH_FILES},mode=700"))?;
    mount::mount(
        "scratch",
        scratch,
        "tmpfs",
        MountFlags::NOSUID | MountFlags::NODEV,
        size.as_c_str(),
    )?;

    // SAFETY: a keeper has one thread.
    match unsafe { libc::fork() } {
        -1 => Err(io::Error::last_os_error()),
        0 => be_init(),
        init => Ok(init),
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

fn be_init() -> ! {
    super::die_with_parent().ok();
    // SAFETY: nothing in this process uses a descriptor or waits for a child again.
    unsafe {
        libc::syscall(libc::SYS_close_range, 0, u32::MAX, 0);
        libc::signal(libc::SIGCHLD, libc::SIG_IGN);
    }
    loop {
        rustix::event::pause();
    }
}

/// Gives the program a `/proc` that shows only its own namespace. The keeper keeps the real one.
/// The scratch disk is its `/dev/shm` too, without which Python's `multiprocessing` cannot lock.
pub(super) fn mount_own(scratch: &Path) -> io::Result<()> {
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
