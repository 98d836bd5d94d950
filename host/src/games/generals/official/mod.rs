//! The replays of the official server: `.gior`, and `.gioreplay`, which is the same as plain JSON.

mod export;
mod import;
pub(super) mod lz;
mod rows;
mod script;
mod slots;

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use anyhow::{Error, Result, bail, ensure};

use self::script::Script;
use self::slots::Slots;
use super::map::Map;
use crate::games::ReplayFormat;
use crate::record::Record;
use crate::{limited, text};

const PACKED: &str = "gior";
const PLAIN: &str = "gioreplay";
/// The longest match of eight players fits this limit and the next.
pub const FILE_LIMIT: u64 = 64 << 20;
const UNPACKED_LIMIT: usize = 32 << 20;

pub struct Official;

impl ReplayFormat for Official {
    fn recognises(&self, path: &Path, head: &[u8]) -> bool {
        let json = String::from_utf8_lossy(head);
        let has_key = |key| json.split(key).skip(1).any(|rest| rest.trim_start().starts_with(':'));
        let has_extension = [PACKED, PLAIN].iter().any(|name| has_extension(path, name));
        lz::is_packed(head)
            || text::trim(&json).starts_with('[')
            || has_key("\"mapWidth\"")
            || has_extension && !has_key("\"game\"")
    }

    fn import(&self, file: &mut dyn Read) -> Result<Record> {
        import::to_record(&with_slots(&limited::whole(file, FILE_LIMIT)?, Script::read)?)
    }

    fn export(&self, record: &Record, path: &Path) -> Result<Vec<u8>> {
        let is_packed = has_extension(path, PACKED);
        if !is_packed && !has_extension(path, PLAIN) {
            bail!("its name ends in neither .{PACKED} nor .{PLAIN}");
        }
        let (script, trades) = export::to_script(record)?;
        let id = format!("local-{}-{}", record.result.seed, record.result.index);
        Ok(if is_packed {
            lz::pack(&script.to_array(&id, &trades).to_string())
        } else {
            format!("{}\n", script.to_object(&id, &trades)).into()
        })
    }
}

/// The map of a replay, for the players that had a general in it.
pub fn read_map(bytes: &[u8]) -> Result<Map> {
    let (_, mut map) = with_slots(bytes, script::read_setting)?;
    map.generals.retain(Option::is_some);
    map.check().map_err(Error::msg)?;
    Ok(map)
}

fn with_slots<T>(bytes: &[u8], read: impl Fn(&Slots) -> Result<T>) -> Result<T> {
    let json: Cow<str> = if lz::is_packed(bytes) {
        lz::unpack(bytes, UNPACKED_LIMIT)?.into()
    } else {
        text::decode(bytes)
    };
    let json = text::trim(&json);
    ensure!(json.starts_with(['[', '{']), "it is neither a .{PACKED} nor JSON in UTF-8");
    read(&Slots::parse(json)?)
}

fn has_extension(path: &Path, name: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests;
