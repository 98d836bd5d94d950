//! `builtin:nash` as a plugin.

showdown_plugin_api::export!(showdown: showdown_bots::showdown::Nash);
