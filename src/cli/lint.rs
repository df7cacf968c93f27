//! Flags of `lint` and `policy`.

use std::path::PathBuf;

use clap::{ArgGroup, Args};

use super::RuleArgs;

/// Find mistakes in manifests before they are applied
#[derive(Args)]
#[command(group(ArgGroup::new("fixing").args(["fix", "diff"]).multiple(true)))]
#[command(after_help = "Examples:
  kubectl jobdoctor lint .
  helm template . | kubectl jobdoctor lint -
  kubectl jobdoctor lint --render charts/ overlays/
  kubectl jobdoctor lint --fix workflows/
  kubectl jobdoctor lint -o sarif . > jobdoctor.sarif
  kubectl jobdoctor lint --live -A --rule reserved-env")]
pub struct LintArgs {
    /// Files, folders, or - for standard input
    #[arg(value_name = "PATH", required_unless_present_any = ["filename", "live"])]
    paths: Vec<PathBuf>,
    /// The same as PATH; repeatable
    #[arg(short, long, value_name = "PATH")]
    filename: Vec<PathBuf>,
    /// Check the objects in the cluster instead of files
    #[arg(long, conflicts_with_all = ["paths", "filename", "fixing"])]
    pub live: bool,
    /// Check what helm and kubectl kustomize render from the charts and kustomizations that the paths belong to
    #[arg(long, conflicts_with_all = ["live", "fixing"])]
    pub render: bool,
    /// Check fields against the CustomResourceDefinitions in this file or folder; repeatable
    #[arg(long, value_name = "PATH")]
    pub crd: Vec<PathBuf>,
    /// The config file to use, instead of the nearest .jobdoctor.toml
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Make the safe fixes in place, and report what remains
    #[arg(long)]
    pub fix: bool,
    /// Print the fixes as a diff, and change nothing
    #[arg(long)]
    pub diff: bool,
    /// Also make fixes that guess, or that wake a setting which had no effect
    #[arg(long, requires = "fixing")]
    pub unsafe_fixes: bool,
    #[command(flatten)]
    pub rules: RuleArgs,
}

impl LintArgs {
    pub fn paths(&self) -> Vec<PathBuf> {
        [&self.paths[..], &self.filename[..]].concat()
    }
}

/// Print a ValidatingAdmissionPolicy that rejects TrainJobs with reserved variables
#[derive(Args)]
#[command(after_help = "Examples:
  kubectl jobdoctor policy --warn | kubectl apply -f -
  kubectl jobdoctor policy | kubectl apply -f -")]
pub struct PolicyArgs {
    /// Warn the client and admit the job
    #[arg(long)]
    pub warn: bool,
    /// Also reject the variables that this config file reserves
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}
