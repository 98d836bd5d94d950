//! Refuses a program that was built for another machine.
//!
//! The launcher always starts, so a successful spawn says nothing about the bot. And `execvp` hands
//! a file that the kernel rejects to a shell, whose error would count as the bot's fault.

use std::path::Path;

use elf::abi::ELFMAGIC;
use showdown_core::error::UsageError;
use showdown_core::{limited, text};

use crate::spec::{BotSpec, Transport};
use crate::sys;

/// This many bytes of an ELF header identify the machine.
const HEAD: u64 = 20;

pub fn check_native(spec: &BotSpec) -> Result<(), UsageError> {
    let Transport::Process(program) = &spec.transport else { return Ok(()) };
    let head = |path: &Path| limited::head_of_file(path, HEAD);
    // A program may be runnable and not readable. Starting it will tell.
    let (Ok(head), Ok(own)) = (head(&program.path), sys::own_program().and_then(|p| head(&p)))
    else {
        return Ok(());
    };
    if head.starts_with(b"#!") || !own.starts_with(&ELFMAGIC) || machine(&head) == machine(&own) {
        return Ok(());
    }
    Err(UsageError::new(
        format!("{} is not a program for this kind of machine", text::quote(&spec.label)),
        "build it here from its source",
    ))
}

/// Of an ELF header: the magic number with the word size and byte order, and the processor.
fn machine(head: &[u8]) -> Option<[&[u8]; 2]> {
    Some([head.get(..6)?, head.get(18..20)?])
}
