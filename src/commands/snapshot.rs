//! `snapshot`.

use anyhow::Result;
use jiff::Timestamp;

use super::input::Input;
use super::{Exit, examination};
use crate::cli::GlobalArgs;
use crate::cli::jobs::SnapshotArgs;
use crate::cluster::Depth;
use crate::dump::{self, Redaction};
use crate::report::data;
use crate::rules;

pub async fn run(args: &SnapshotArgs, global: &GlobalArgs) -> Result<Exit> {
    let Input { mut snapshot, selection, whole, .. } =
        examination::read(&args.jobs, &args.files, &global.cluster, Depth::Explain).await?;
    // A snapshot of files that gave nothing would pass for one of a namespace with no jobs.
    if !whole && !args.files.is_empty() && snapshot.jobs().next().is_none() && snapshot.pods.iter().next().is_none() {
        return Ok(Exit::Incomplete);
    }
    snapshot.taken_at = args.now.or(snapshot.taken_at).or(Some(Timestamp::now()));
    let rule_ids = rules::pages().into_iter().map(|rule| rule.id).collect();
    let redaction = Redaction { drop_messages: args.drop_messages, rule_ids };
    data::emit_list(dump::save(&snapshot, &selection, &redaction)?, global.output)?;
    Ok(if whole { Exit::Clean } else { Exit::Incomplete })
}
