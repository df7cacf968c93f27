//! Arguments in, exit status out.

mod apply;
mod cli;
mod cluster;
mod commands;
mod config;
mod dump;
#[cfg(test)]
mod generated;
mod journal;
mod logging;
mod manifest;
mod model;
mod plan;
mod report;
mod rules;
#[cfg(test)]
mod testing;

use std::process::ExitCode;

use clap::Parser;

use commands::Exit;

fn main() -> ExitCode {
    let outcome = match cli::completions::words_to_complete() {
        Some(words) => commands::completions::answer_kubectl(&words),
        None => run(cli::Cli::parse()),
    };
    let exit = outcome.unwrap_or_else(|error| {
        report::complain(&format!("{error:#}"));
        Exit::Incomplete
    });
    ExitCode::from(exit as u8)
}

fn run(cli: cli::Cli) -> anyhow::Result<Exit> {
    logging::start(cli.global.cluster.verbosity);
    let warnings_are_errors = cli.global.cluster.warnings_as_errors;
    let exit = commands::run(cli)?;
    let warnings = cluster::warnings::count();
    anyhow::ensure!(
        !warnings_are_errors || warnings == 0,
        "the server sent {} (--warnings-as-errors)",
        model::text::count(warnings, "warning")
    );
    Ok(exit)
}
