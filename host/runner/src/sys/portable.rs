//! Stand-ins for the calls that only Linux has. With them a clock is a plain wall clock, and no bot
//! can be confined. A child that leaves its bot's process group is not found, and nor are the bots of
//! a worker that was killed.

use std::fs::File;
use std::io;
use std::net::SocketAddr;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd, RawFd};
use std::path::{Path, PathBuf};
use std::time::Duration;

use showdown_core::clock::Load;

use super::{Pid, Usage};

pub fn adopt_orphans() -> io::Result<()> {
    Ok(())
}

pub fn own_program() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn name_process() {}

pub fn memory_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub fn unbuffer_c_stdout() {}

pub fn own_children() -> Vec<Pid> {
    Vec::new()
}

pub fn main_thread_load(_: Pid) -> Load {
    Load::default()
}

pub fn tree_load(_: Pid) -> Load {
    Load::default()
}

pub fn is_asleep_while(_: Pid, _: impl FnOnce() -> bool) -> bool {
    false
}

pub fn has_timer_within(_: Pid, _: Duration) -> bool {
    false
}

pub fn acknowledge_now(_: impl AsFd) {}

pub fn queued_bytes(_: SocketAddr, _: SocketAddr) -> u64 {
    0
}

pub fn confine(_: &[PathBuf], _: &[&Path]) -> anyhow::Result<Option<OwnedFd>> {
    try_confinement().map(|()| None)
}

pub fn start_broker(_: PathBuf, _: u64) -> io::Result<OwnedFd> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn send_to_broker(_: RawFd, _: OwnedFd) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn send_descriptors<const N: usize>(
    _: impl AsFd,
    _: &[u8],
    _: [BorrowedFd; N],
) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn receive_descriptors<const N: usize>(_: impl AsFd, _: &mut [u8]) -> Option<[OwnedFd; N]> {
    None
}

pub fn try_confinement() -> anyhow::Result<()> {
    anyhow::bail!("it is not Linux")
}

pub fn close_inherited_files() -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn process_tree(root: Pid) -> Vec<Pid> {
    vec![root]
}

pub fn zombie_children(_: Pid) -> usize {
    0
}

pub fn usage(_: Pid) -> Option<Usage> {
    None
}

pub fn peak_resident(_: Pid) -> Option<u64> {
    None
}

pub fn reset_peak_resident(_: Pid) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn page_faults(_: Pid) -> Option<u64> {
    None
}

pub fn proportional_memory(_: Pid) -> Option<(u64, u64)> {
    None
}

pub fn shared_memory_without_files(_: Pid) -> Option<u64> {
    None
}

pub fn prepare_for_memory_limit() {}

pub fn is_noexec(_: &Path) -> bool {
    false
}

pub fn open_files() -> Vec<PathBuf> {
    Vec::new()
}

pub fn try_lock_byte(_: &File, _: i64) -> io::Result<bool> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn is_byte_locked(_: &File, _: i64) -> io::Result<bool> {
    Err(io::ErrorKind::Unsupported.into())
}
