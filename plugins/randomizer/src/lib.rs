//! `builtin:randomizer` as a plugin.

showdown_plugin_api::export!(
    showdown: showdown_bots::showdown::Randomizer,
    huaquan: showdown_bots::huaquan::Randomizer,
    generals: showdown_bots::generals::Randomizer,
);
