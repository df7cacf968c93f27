//! Arguments in, exit status out.

mod cli;
mod commands;
mod config;
mod manifest;
mod model;
mod report;
mod rules;

use std::process::ExitCode;

use clap::Parser;

use commands::Exit;

fn main() -> ExitCode {
    let exit = commands::run(cli::Cli::parse()).unwrap_or_else(|error| {
        report::complain(&format!("{error:#}"));
        Exit::Incomplete
    });
    ExitCode::from(exit as u8)
}
