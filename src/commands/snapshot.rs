//! `snapshot`.

use anyhow::Result;
use jiff::Timestamp;

use super::input::Input;
use super::{Exit, examination, input};
use crate::cli::GlobalArgs;
use crate::cli::jobs::SnapshotArgs;
use crate::dump::{self, Redaction};
use crate::report::data;
use crate::rules;
use crate::snapshot::search::Depth;
use crate::snapshot::world::World;

pub async fn run(args: &SnapshotArgs, global: &GlobalArgs) -> Result<Exit> {
    let Input { mut reading, selection, .. } =
        input::read(&args.jobs, &args.files, &global.cluster, Depth::Explain).await?;
    reading.snapshot.taken_at = args.now.or(reading.snapshot.taken_at).or(Some(Timestamp::now()));
    let world = World::of(&reading.snapshot, &selection);
    let exit = examination::complain_of(&reading.failures(&world));
    // A snapshot of files that gave nothing would pass for one of a namespace with no jobs.
    if exit != Exit::Clean && reading.files.is_some() && reading.snapshot.objects.iter().next().is_none() {
        return Ok(exit);
    }
    let rule_ids = rules::pages().into_iter().map(|rule| rule.id).collect();
    let redaction = Redaction { drop_messages: args.drop_messages, rule_ids };
    data::emit_list(dump::save(&world, &redaction)?, global.output)?;
    Ok(exit)
}
