//! The sandbox's optional layer: its own processes, `/proc` and scratch disk.
#![allow(unsafe_code, reason = "unshare and fork have no safe wrappers")]

use std::ffi::CString;
use std::path::Path;
use std::{fs, io};

use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::process::{getgid, getuid};
use rustix::thread::{UnshareFlags, unshare_unsafe};

use crate::process::sandbox::{SCRATCH_BYTES, SCRATCH_FILES};

/// Moves the keeper's future children into new namespaces, and returns the id of their process 1.
/// The kernel kills every process in there when that one dies.
pub(super) fn create(scratch: &Path) -> io::Result<i32> {
    let (user, group) = (getuid().as_raw(), getgid().as_raw());
    let spaces = UnshareFlags::NEWUSER | UnshareFlags::NEWPID | UnshareFlags::NEWNS;
    // SAFETY: the table of descriptors, which is what makes unshare unsafe, is not among them.
    unsafe { unshare_unsafe(spaces) }?;
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
    fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;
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
pub(super) fn mount_proc() -> io::Result<()> {
    // SAFETY: as in `create`.
    unsafe { unshare_unsafe(UnshareFlags::NEWNS) }?;
    mount::mount_change("/proc", MountPropagationFlags::PRIVATE)?;
    let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC | MountFlags::RDONLY;
    Ok(mount::mount("proc", "/proc", "proc", flags, None)?)
}

/// Takes away the scratch disk, if there is one.
pub fn unmount(scratch: &Path) {
    mount::unmount(scratch, UnmountFlags::DETACH | UnmountFlags::NOFOLLOW).ok();
}
