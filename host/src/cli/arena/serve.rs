//! `showdown arena serve`

use std::process::ExitCode;

use anyhow::Result;
use showdown_arena::admission::Checked;
use showdown_arena::{Address, ServerConfig};
use showdown_core::text;
use showdown_runner::config::MatchConfig;
use showdown_runner::context::RunEnd;

use super::common::{Common, DEFAULT_ADDRESS, game_of};
use crate::app::App;
use crate::cli::check::cases;
use crate::cli::options::{Jobs, listen_on};
use crate::cli::settings::Settings;
use crate::report;

/// Serve an arena's website, take uploads and play the matches
#[derive(clap::Args)]
#[command(mut_arg("jobs", |it| it.help("How many matches at once [default: half the cores]")))]
pub struct Args {
    #[command(flatten)]
    pub common: Common,
    /// The address and port to listen on; port 0 takes any that is free
    #[arg(long, value_name = "ADDR", default_value = DEFAULT_ADDRESS)]
    listen: String,
    /// Where people reach the site, if through a proxy, such as https://arena.example.org
    #[arg(long)]
    url: Option<Address>,
    #[command(flatten)]
    jobs: Jobs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let arena = args.common.open()?;
    let (game, _only_server) = (game_of(&arena)?, arena.lock_for_serving()?);
    let listener = listen_on(&args.listen)?;
    let local = listener.local_addr()?;
    let url = args.url.as_ref().map_or(format!("http://{local}"), Address::to_string);
    let has_organiser = arena.write(|db| {
        db.change_settings(|settings| settings.url = Some(url.clone()))?;
        Ok(db.people()?.iter().any(|person| person.is_organiser && !person.is_revoked))
    })?;

    let (app, settings) = (App::start()?, Settings::of_terms(arena.terms())?);
    let listening = serde_json::json!({ "url": format!("http://{local}") });
    report::print_either(
        args.common.output.json,
        &listening,
        &format!("Listening on http://{local}\n"),
    )?;
    if !local.ip().is_loopback() && !url.starts_with("https:") {
        report::warn(
            "without a TLS proxy, others on the network can read tokens and code on their way",
        );
    }
    if let Some(why) = arena.why_uploads_cannot_be_confined() {
        report::warn(&format!("uploads will be refused: {why}"));
    }
    if !has_organiser {
        let dir = args.common.for_shell();
        report::print_stderr(&format!(
            "To manage it there: showdown arena invite {dir} NAME --organiser\n"
        ));
    }
    let config = ServerConfig {
        game: game.info,
        match_page: game.page,
        check: &|config| check(&app, &settings, config),
        url,
        is_url_given: args.url.is_some(),
        jobs: args.jobs.choose(2),
    };
    showdown_arena::serve(&arena, listener, config, &app.context)?;
    Ok(app.exit_code(RunEnd::Cancelled))
}

fn check(app: &App, settings: &Settings, mut config: MatchConfig) -> Result<Option<Checked>> {
    config.bots.push(cases::opponent(settings.game()?)?);
    config.is_check = true;
    let mut lines = String::new();
    let verdict = cases::run(app, settings, &config, |more| {
        lines += more;
        Ok(())
    })?;
    Ok(verdict.map(|verdict| Checked {
        is_ok: verdict.ok,
        report: text::unstyled(&(lines + &verdict.closing_lines())),
    }))
}
