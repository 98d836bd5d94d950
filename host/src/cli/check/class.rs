//! `showdown check` of a folder or an archive of submissions.

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};
use showdown_contest::intake::{Class, Details};
use showdown_contest::tournament::roster::{Roster, Skipped};
use showdown_contest::tournament::{Absence, LeftOut, Received};
use showdown_core::error::seat_to_blame;
use showdown_core::style::{DIM, HELP, STRONG};
use showdown_core::text;
use showdown_runner::context::RunEnd;
use showdown_runner::spec::BotSpec;
use showdown_runner::sys;

use super::cases::{self, Verdict, heading, indent};
use crate::app::{App, working_folder};
use crate::cli::settings::Settings;
use crate::cli::{bots, builds};
use crate::report::{self, submissions};

/// The kind of finding for a submission that could not even be started.
const LEFT_OUT: &str = "left_out";

#[derive(Serialize)]
struct Checked<'a> {
    bot: String,
    files: &'a [String],
    #[serde(flatten)]
    details: &'a Details,
    ok: bool,
    findings: Vec<Value>,
    advice: Vec<String>,
}

#[derive(Serialize)]
struct Json<'a> {
    ok: bool,
    /// Those of all submissions, each with its `bot`.
    findings: Vec<&'a Value>,
    submissions: &'a [Checked<'a>],
    left_out: &'a [LeftOut],
    skipped: &'a [Skipped],
}

pub fn run(settings: &Settings, path: &Path) -> Result<ExitCode> {
    let app = App::start()?;
    let Some(roster) = roster(&app, settings, path)? else {
        return Ok(app.exit_code(RunEnd::Cancelled));
    };
    let skipped = roster.skipped();
    skipped.iter().for_each(|it| report::print_stderr(&submissions::skipped(it)));
    let (mut all, mut left_out, mut entries) = (Vec::new(), Vec::new(), roster.entries.iter());
    for received in &roster.received {
        let mut lines = String::new();
        let result = match &received.absence {
            Some(Absence::Skipped(_)) => continue,
            Some(Absence::LeftOut(reason)) => Err(reason.clone()),
            None => {
                let spec = &entries.next().expect("each that is not absent has an entry").spec;
                match check(&app, settings, path, spec, &mut lines) {
                    Ok(Some(verdict)) => Ok(verdict),
                    Ok(None) => return Ok(app.exit_code(RunEnd::Cancelled)),
                    Err(error) => Err(blame(error)?),
                }
            }
        };
        if let Err(reason) = &result {
            left_out.push(LeftOut { bot: text::printable(&received.id), reason: reason.clone() });
            lines.clone_from(reason);
        }
        let checked = Checked::of(received, result)?;
        if !settings.output.json {
            report::print(&checked.text(&lines))?;
        }
        all.push(checked);
    }

    let passed = all.iter().filter(|checked| checked.ok).count();
    let ok = passed == all.len();
    if settings.output.json {
        let findings = all.iter().flat_map(|checked| &checked.findings).collect();
        report::print_json(&Json {
            ok,
            findings,
            submissions: &all,
            left_out: &left_out,
            skipped: &skipped,
        })?;
    } else {
        let all = text::count(all.len() as u64, "submission");
        report::print(&format!("\n{STRONG}{passed} of {all} passed.{STRONG:#}\n"))?;
    }
    Ok(if ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn roster(app: &App, settings: &Settings, path: &Path) -> Result<Option<Roster>> {
    // A wrong option is refused before anything is built.
    settings.terms()?;
    let mut builds = settings.builds(&settings.files())?;
    builds::confine_submissions(&mut builds.policy, path);
    builds.roster(
        &app.context,
        settings.game()?.choice(),
        (sys::cores(), true),
        |roster, finder| {
            let class =
                Class::may_be(path).then(|| Class::open(path, finder.outputs)).transpose()?;
            if let Some(class) = class.filter(|class| !class.is_one_bot()) {
                roster.add_class(&class, &working_folder()?, finder)?;
            }
            // With nothing but skipped files it may be one student's, who needs to hear why.
            if roster.skipped().len() == roster.received.len() {
                *roster = Roster::default();
                roster.add_upload(path, finder)?;
            }
            Ok(())
        },
    )
}

/// Adds to `lines` the first case that shows each fault.
fn check(
    app: &App,
    settings: &Settings,
    source: &Path,
    spec: &BotSpec,
    lines: &mut String,
) -> Result<Option<Verdict>> {
    bots::warn_about(spec);
    let mut config = cases::config(settings, spec.clone())?;
    builds::confine_submissions(&mut config.policy, source);
    cases::run(app, settings, &config, |case| {
        let described = case.lines().skip(1).filter(|line| !line.contains(cases::AS_ABOVE));
        lines.extend(
            described.map(|line| format!("{}\n", line.strip_prefix(cases::INDENT).unwrap_or(line))),
        );
        Ok(())
    })
}

/// The reason, if the error is that one bot's.
fn blame(error: anyhow::Error) -> Result<String> {
    match seat_to_blame(&error) {
        Some(0) => Ok(text::printable_lines(&error.to_string())),
        _ => Err(error),
    }
}

impl<'a> Checked<'a> {
    fn of(received: &'a Received, result: Result<Verdict, String>) -> Result<Self> {
        let bot = text::printable(&received.id);
        let (mut findings, advice): (Vec<Value>, _) = match result {
            Ok(verdict) => (serde_json::from_value(json!(verdict.findings))?, verdict.advice),
            Err(reason) => (vec![json!({"kind": LEFT_OUT, "detail": reason})], Vec::new()),
        };
        findings.iter_mut().for_each(|finding| finding["bot"] = bot.as_str().into());
        let (files, details) = (&received.files, &received.details);
        Ok(Self { bot, files, details, ok: findings.is_empty(), findings, advice })
    }

    fn text(&self, faults: &str) -> String {
        let Details { taken_as, notes, .. } = self.details;
        let title = format!("{}  {DIM}{taken_as}{DIM:#}", self.bot);
        let notes: String = notes.iter().map(|note| format!("{DIM}{note}{DIM:#}\n")).collect();
        let advice: String =
            self.advice.iter().map(|it| format!("{HELP}note:{HELP:#} {it}\n")).collect();
        let title = if taken_as.is_empty() { &self.bot } else { &title };
        heading(self.ok, title) + &indent(&notes) + &indent(faults) + &indent(&advice)
    }
}
