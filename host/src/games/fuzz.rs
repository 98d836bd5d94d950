//! Gives the same lines to every game.

use serde_json::json;

use super::generals::Generals;
use super::huaquan::Huaquan;
use super::showdown::Showdown;
use crate::fuzz::wire::{guest, referee};

pub fn commands(output: &[u8]) {
    let map = json!({"width": 3, "height": 2, "generals": [0, 5], "mountains": [], "cities": []});
    referee::<Showdown>(output, json!({}));
    referee::<Huaquan>(output, json!({"fouls_lose": false}));
    referee::<Generals>(output, json!({"map": map, "max_turns": 20, "edition": 18}));
}

pub fn events(input: &[u8]) {
    let _ = [guest::<Showdown>, guest::<Huaquan>, guest::<Generals>].map(|play| play(input));
}
