//! `builtin:copycat` as a plugin.

showdown_plugin_api::export!(
    showdown: showdown_bots::showdown::Copycat,
    huaquan: showdown_bots::huaquan::Copycat,
);
