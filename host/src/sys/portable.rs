//! Stand-ins for the calls that only Linux has. With them a clock is a plain wall clock, and a
//! child that leaves its process group is not found.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use super::{Load, Pid};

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

pub fn process_load(_: Pid) -> Load {
    Load::default()
}

pub fn tree_load(_: Pid) -> Load {
    Load::default()
}
