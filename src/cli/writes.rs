//! Flags of writing, and of the commands that read the journal.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

#[derive(Args)]
pub struct WriteArgs {
    /// Apply without asking
    #[arg(short, long)]
    pub yes: bool,
    /// Only print the plan; with `server`, the API server also checks each write
    #[arg(long, value_enum, default_value_t = DryRun::None, num_args = 0..=1, require_equals = true, default_missing_value = "client", value_name = "WHERE")]
    pub dry_run: DryRun,
    #[command(flatten)]
    pub journal: JournalArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum DryRun {
    None,
    Client,
    Server,
}

#[derive(Args)]
pub struct JournalArgs {
    /// Where runs are recorded [default: kubectl-jobdoctor under XDG_STATE_HOME]
    #[arg(long = "journal", value_name = "DIR")]
    pub folder: Option<PathBuf>,
}

/// Revert a run's patches, where the object has not moved on
#[derive(Args)]
#[command(after_help = "Examples:
  kubectl jobdoctor undo                           the last repair or reap
  kubectl jobdoctor undo 20260302-120000-4f1a2b    a run that history lists")]
pub struct UndoArgs {
    /// The whole id of the run; default the last repair or reap in the journal
    pub run: Option<String>,
    /// Also undo what is not neutral: clearing an MPIJob's completionTime restarts its workers
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub write: WriteArgs,
}

/// List the runs in the journal
#[derive(Args)]
#[command(after_help = "Examples:
  kubectl jobdoctor history
  kubectl jobdoctor history -o wide    every write")]
pub struct HistoryArgs {
    #[command(flatten)]
    pub journal: JournalArgs,
}
