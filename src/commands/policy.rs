//! `policy`.

use anyhow::Result;
use serde_json::json;

use super::Exit;
use crate::cli::GlobalArgs;
use crate::cli::lint::PolicyArgs;
use crate::config::Config;
use crate::report::{self, Format, data};

pub fn run(args: &PolicyArgs, global: &GlobalArgs) -> Result<Exit> {
    let config = args.config.as_deref().map(Config::read).transpose()?.unwrap_or_default();
    let objects = report::policy::objects(&config.reserved_env, args.warn);
    report::emit(&match global.output {
        Format::Json => data::json(&json!({"apiVersion": "v1", "kind": "List", "items": objects}))?,
        _ => objects.iter().map(data::yaml).collect::<Result<Vec<_>>>()?.join("---\n"),
    })?;
    Ok(Exit::Clean)
}
