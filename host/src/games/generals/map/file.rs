//! The file after `--map`.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Error, Result};

use super::Map;
use crate::games::ReplayFormat;
use crate::games::generals::official::{self, Official};
use crate::{error, limited, text};

impl Map {
    pub fn load(path: &Path) -> Result<Self, String> {
        read(path).map_err(|error| error::in_brief(&error))
    }
}

fn read(path: &Path) -> Result<Map> {
    let bytes = limited::whole(File::open(path).context("cannot read it")?, official::FILE_LIMIT)?;
    if Official.recognises(path, &bytes) {
        official::read_map(&bytes)
    } else {
        text::decode(&bytes).parse().map_err(Error::msg)
    }
}
