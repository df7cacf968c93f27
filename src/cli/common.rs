//! Flags that several subcommands share.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Args, ValueEnum};

use crate::model::finding::Severity;
use crate::model::text::printable;
use crate::report::Format;
use crate::rules::{self, RuleFilter};

#[derive(Args)]
pub struct GlobalArgs {
    /// Output format; sarif and github are for lint, prometheus is for inspect
    #[arg(short, long, global = true, value_enum, default_value_t = Format::Table, value_name = "FORMAT")]
    pub output: Format,
    #[command(flatten)]
    pub cluster: ClusterArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Cluster (as in kubectl)")]
pub struct ClusterArgs {
    /// The kubeconfig file to use
    #[arg(long, global = true, value_name = "FILE")]
    pub kubeconfig: Option<PathBuf>,
    /// The kubeconfig context to use
    #[arg(long, global = true, value_name = "NAME")]
    pub context: Option<String>,
    /// The namespace to read
    #[arg(short, long, global = true, value_name = "NAME")]
    pub namespace: Option<String>,
    /// Read every namespace
    #[arg(short = 'A', long, global = true)]
    pub all_namespaces: bool,
    /// Select jobs by label
    #[arg(short = 'l', long, global = true)]
    pub selector: Option<String>,
    /// The user to impersonate
    #[arg(long = "as", global = true, value_name = "USER")]
    pub as_user: Option<String>,
    /// A group to impersonate; repeatable
    #[arg(long, global = true, value_name = "GROUP")]
    pub as_group: Vec<String>,
    /// Time allowed for one request with its retries; 0 means no limit
    #[arg(long, global = true, value_name = "DURATION", default_value = "30s", value_parser = duration)]
    pub request_timeout: Duration,
}

#[derive(Args)]
pub struct RuleArgs {
    /// Run only this rule; repeatable
    #[arg(long = "rule", value_name = "ID", value_parser = RuleId, value_delimiter = ',', hide_possible_values = true)]
    pub only: Vec<&'static str>,
    /// Run all rules but this one; repeatable
    #[arg(long, value_name = "ID", value_parser = RuleId, value_delimiter = ',', hide_possible_values = true)]
    pub ignore: Vec<&'static str>,
    /// The least severity that makes lint or inspect exit with 1
    #[arg(long, value_enum, default_value_t = FailOn::Error, value_name = "SEVERITY")]
    fail_on: FailOn,
}

#[derive(Clone, Copy, ValueEnum)]
enum FailOn {
    Error,
    Warning,
    Note,
    Never,
}

impl RuleArgs {
    pub fn filter(&self) -> RuleFilter {
        RuleFilter { only: self.only.clone(), ignore: self.ignore.clone() }
    }

    pub fn fail_on(&self) -> Option<Severity> {
        match self.fail_on {
            FailOn::Error => Some(Severity::Error),
            FailOn::Warning => Some(Severity::Warning),
            FailOn::Note => Some(Severity::Note),
            FailOn::Never => None,
        }
    }
}

/// Parses a rule id, and offers the ids to completion scripts.
#[derive(Clone)]
pub struct RuleId;

impl TypedValueParser for RuleId {
    type Value = &'static str;

    fn parse_ref(
        &self,
        command: &clap::Command,
        _: Option<&clap::Arg>,
        id: &OsStr,
    ) -> Result<&'static str, clap::Error> {
        rules::find(&id.to_string_lossy()).map(|rule| rule.id).map_err(|unknown| {
            clap::Error::raw(clap::error::ErrorKind::InvalidValue, format!("{}\n", printable(&unknown.to_string())))
                .with_cmd(command)
        })
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(rules::pages().into_iter().map(|rule| PossibleValue::new(rule.id))))
    }
}

/// A Go duration or, as kubectl allows, a bare number of seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    if let Ok(seconds) = text.parse::<u32>() {
        return Ok(Duration::from_secs(seconds.into()));
    }
    let parsed = text.parse::<jiff::SignedDuration>().ok().and_then(|signed| Duration::try_from(signed).ok());
    parsed
        .filter(|duration| duration.as_secs() <= u32::MAX.into())
        .ok_or_else(|| "expected a duration such as 90s, 5m or 1h30m".to_owned())
}
