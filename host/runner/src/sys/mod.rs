//! What the referee needs from the operating system. Calls that only Linux has are in `linux`,
//! and `portable` has a plain stand-in for each.

mod fatal_signals;
mod isolation;
#[cfg(target_os = "linux")]
mod linux;
mod memory_faults;
#[cfg(not(all(
    target_os = "linux",
    target_env = "gnu",
    any(target_arch = "x86_64", target_arch = "aarch64")
)))]
mod no_namespace;
mod parent;
#[cfg(not(target_os = "linux"))]
mod portable;
mod signals;
mod stack;
mod stack_end;
mod tool;

use std::io;
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

pub use fatal_signals::save_stack_at_fatal_signal;
pub use isolation::IsolationReason;
#[cfg(target_os = "linux")]
pub use linux::*;
pub use memory_faults::make_memory_faults_fatal;
#[cfg(not(all(
    target_os = "linux",
    target_env = "gnu",
    any(target_arch = "x86_64", target_arch = "aarch64")
)))]
pub use no_namespace::Namespace;
pub use parent::{exit_with_descendants, unless_exiting, when_closed};
#[cfg(not(target_os = "linux"))]
pub use portable::*;
pub use rustix::process::Pid;
use rustix::process::{Signal, WaitOptions};
use showdown_core::fault::FaultDetail;
pub(crate) use signals::fork_with;
pub use signals::{reset_own_signals, stop_ignoring_signals};
pub use stack::{MOST_FRAMES, write_stack};
pub use stack_end::at_stack_end;
pub use tool::{Tool, is_preloaded};

/// What one process holds. Memory is in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    pub pid: Pid,
    pub threads: u64,
    /// Anonymous memory, with what is swapped out.
    pub private: u64,
    /// Shared memory, with mapped files on a tmpfs.
    pub shared: u64,
    /// All that is in RAM, with mapped files.
    pub resident: u64,
    pub peak_resident: u64,
    /// The minor ones, as they stood just before the rest was read.
    pub page_faults: u64,
}

/// Gives a plugin nothing to read, and sends what it prints where its stderr goes.
pub(crate) fn divert_stdio() -> io::Result<()> {
    rustix::stdio::dup2_stdin(std::fs::File::open("/dev/null")?)?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    unbuffer_c_stdout();
    Ok(())
}

/// The id of a child that has not been waited for.
pub(crate) fn pid_of(child: &tokio::process::Child) -> io::Result<Pid> {
    let pid = child.id().and_then(|id| Pid::from_raw(id.cast_signed()));
    pid.ok_or_else(|| io::Error::other("the child process has no id"))
}

/// Whether there was a moment during this call when a process and all its descendants slept.
pub fn is_asleep(root: Pid) -> bool {
    is_asleep_while(root, || true)
}

/// Kills the process group that `leader` began.
pub(crate) fn kill_group(leader: Pid) {
    // It may have ended already.
    let _ = rustix::process::kill_process_group(leader, Signal::KILL);
}

/// Kills and reaps every child that is not spared. After [`adopt_orphans`] that is every
/// descendant, because each death hands the next generation to this process.
pub fn kill_children(spared: &[Pid]) {
    loop {
        let mut children = own_children();
        children.retain(|child| !spared.contains(child));
        // One that has changed its user cannot be killed, and so must not be waited for.
        children.retain(|&child| rustix::process::kill_process(child, Signal::KILL).is_ok());
        if children.is_empty() {
            return;
        }
        for child in children {
            kill_group(child);
            let _ = rustix::process::waitpid(Some(child), WaitOptions::empty());
        }
    }
}

/// Reads what a non-blocking pipe holds now, even if tokio has not noticed it yet. Gives `None`
/// if nothing is there, and an empty slice at the end of the pipe.
pub fn read_now(pipe: impl AsFd, buffer: &mut [u8]) -> Option<&[u8]> {
    match rustix::io::retry_on_intr(|| rustix::io::read(&pipe, &mut *buffer)) {
        Ok(length) => Some(&buffer[..length]),
        Err(rustix::io::Errno::AGAIN) => None,
        Err(_) => Some(&[]),
    }
}

/// Says how a process ended, as in `exit status 3` or `signal 11 (SIGSEGV)`.
pub fn describe_exit(status: ExitStatus) -> String {
    let Some(signal) = status.signal() else {
        return format!("exit status {}", status.code().unwrap_or_default());
    };
    match signal_hook::low_level::signal_name(signal) {
        Some(name) => format!("signal {signal} ({name})"),
        None => format!("signal {signal}"),
    }
}

/// The same, with a hint where the cause is a usual one.
pub fn exit_detail(status: ExitStatus) -> FaultDetail {
    let detail = FaultDetail::new(describe_exit(status));
    match status.signal() {
        Some(libc::SIGSEGV | libc::SIGBUS) => {
            detail.help("look for a bad pointer, an index out of range or endless recursion")
        }
        Some(libc::SIGKILL) => detail.help("it may have run out of memory"),
        _ => detail,
    }
}

/// Makes a write past `ulimit -f` an error that can be explained, not a silent death.
pub fn survive_file_size_limit() -> io::Result<()> {
    // A handler, unlike an ignored signal, is not handed down to the bots.
    signal_hook::flag::register(libc::SIGXFSZ, std::sync::Arc::default()).map(drop)
}

/// How many files this process may have open.
pub fn descriptor_limit() -> u64 {
    let limit = rustix::process::getrlimit(rustix::process::Resource::Nofile);
    limit.current.unwrap_or(u64::MAX)
}

/// How many cores this process may use.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
