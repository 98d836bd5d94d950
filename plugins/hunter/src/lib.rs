//! `builtin:hunter` as a plugin.

showdown_plugin_api::export!(showdown: showdown_bots::showdown::Hunter);
