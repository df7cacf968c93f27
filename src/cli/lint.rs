//! Flags of `lint` and `policy`.

use std::path::PathBuf;

use clap::Args;

use super::RuleArgs;

/// Find mistakes in manifests before they are applied
#[derive(Args)]
pub struct LintArgs {
    /// Files, folders, or - for standard input
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub rules: RuleArgs,
}

/// Print a ValidatingAdmissionPolicy that rejects reserved variables
#[derive(Args)]
pub struct PolicyArgs {}
