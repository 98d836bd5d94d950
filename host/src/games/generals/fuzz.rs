//! The parsers that only generals has.

use super::engine::Edition;
use super::map::Map;
use super::net::{bridge, server};
use super::official::lz;
use super::{Generals, Options};
use crate::fuzz::{assert_harmless, save, wire};
use crate::text;

/// What is unpacked must be what the `lz-str` crate unpacks.
pub fn lz(packed: &[u8]) {
    if lz::is_packed(packed)
        && let Ok(ours) = lz::unpack(packed, 1 << 16)
    {
        // The crate reads 16 bits at a time.
        let theirs =
            lz_str::decompress_from_uint8_array(&[packed, &[0; 2][packed.len() % 2..]].concat());
        assert_eq!(Some(ours), theirs.map(|units| String::from_utf16_lossy(&units)));
    }
}

/// The engine must take any map that is read.
pub fn map(bytes: &[u8]) {
    match Map::load(&save("map", bytes)) {
        Ok(map) => {
            let seats = map.generals.len();
            Options::on(map, Vec::new(), Edition::CURRENT).board(seats, 0);
        }
        Err(cause) => assert_harmless(&cause),
    }
}

/// A frame on each line, for the server and for the bridge. A bot must be able to read whatever
/// the bridge passes on.
pub fn frames(bytes: &[u8]) {
    let frames = text::decode(bytes);
    for json in frames.lines().filter_map(|frame| frame.strip_prefix("42")) {
        server::request::Request::read(json);
    }
    let lines = bridge::fuzz::relay(&frames);
    wire::guest::<Generals>(lines.as_bytes()).expect("the bridge speaks the protocol");
}
