//! The file after `--map`.

use std::io::Read;
use std::path::Path;

use super::Map;
use crate::text;

const FILE_LIMIT: u64 = 16 << 20;

impl Map {
    pub fn load(path: &Path) -> Result<Self, String> {
        let mut bytes = Vec::new();
        let read = std::fs::File::open(path)
            .and_then(|file| file.take(FILE_LIMIT + 1).read_to_end(&mut bytes));
        if read.map_err(|error| format!("cannot read it: {error}"))? as u64 > FILE_LIMIT {
            return Err(format!("it is over {} MiB", FILE_LIMIT >> 20));
        }
        text::decode(&bytes).parse()
    }
}
