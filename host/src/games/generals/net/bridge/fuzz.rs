//! The bridge without its socket and its bot.

use super::journal::Journal;
use super::packet::Packet;
use super::relay::Relay;
use crate::fuzz::assert_harmless;

/// The lines that a bot gets for these frames.
pub fn relay(frames: &str) -> String {
    let mut relay = Relay::new(Journal::new(true), "secret".into());
    for packet in frames.lines().filter_map(Packet::read) {
        if let Err(error) = relay.hear_packet(packet) {
            assert_harmless(&format!("{error:#}"));
            break;
        }
    }
    relay.lines
}
