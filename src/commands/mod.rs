//! One file per subcommand: wiring only.

pub mod completions;
mod confirm;
mod examination;
mod explain;
mod history;
mod input;
mod inspect;
mod lint;
mod live;
mod policy;
mod remedy;
mod snapshot;
mod undo;
mod why;

use anyhow::{Result, bail};

use crate::cli::{Cli, Command};
use crate::cluster::block_on;
use crate::finding::Severity;
use crate::plan::Mode;
use crate::report::{Format, Report};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Clean = 0,
    /// Findings at or above `--fail-on`, or writes that were not made.
    WorkRemains = 1,
    /// The command could not do its whole job.
    Incomplete = 2,
}

impl Exit {
    fn for_findings(report: &Report, fail_on: Option<Severity>) -> Self {
        let fails = fail_on.is_some_and(|least| report.findings.iter().any(|finding| finding.severity >= least));
        if fails { Self::WorkRemains } else { Self::Clean }
    }
}

pub fn run(Cli { command, global }: Cli) -> Result<Exit> {
    match (global.output, &command) {
        (Format::Sarif | Format::Github, Command::Lint(_)) => {}
        (Format::Sarif | Format::Github, _) => bail!("-o sarif and -o github are for lint only"),
        (Format::Prometheus, Command::Inspect(_)) => {}
        (Format::Prometheus, _) => bail!("-o prometheus is for inspect only"),
        _ => {}
    }
    match command {
        Command::Lint(args) => lint::run(&args, &global),
        Command::Inspect(args) => block_on(inspect::run(&args, &global)),
        Command::Why(args) => block_on(why::run(&args, &global)),
        Command::Repair(args) => block_on(remedy::run(Mode::Repair, &args.remedy, args.wait, &global)),
        Command::Reap(args) => block_on(remedy::run(Mode::Reap, &args.remedy, None, &global)),
        Command::Undo(args) => block_on(undo::run(&args, &global)),
        Command::History(args) => history::run(&args, &global),
        Command::Snapshot(args) => block_on(snapshot::run(&args, &global)),
        Command::Explain(args) => explain::run(&args, &global),
        Command::Policy(args) => policy::run(&args, &global),
        Command::Completions(args) => completions::run(&args),
    }
}
