//! `builtin:predictor` as a plugin.

showdown_plugin_api::export!(huaquan: showdown_bots::huaquan::Predictor);
