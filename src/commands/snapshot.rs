//! `snapshot`.

use anyhow::Result;
use jiff::Timestamp;

use super::Exit;
use super::input::{self, Input};
use crate::cli::GlobalArgs;
use crate::cli::jobs::SnapshotArgs;
use crate::cluster::Depth;
use crate::dump;
use crate::report::{self, Format, data};

pub async fn run(args: &SnapshotArgs, global: &GlobalArgs) -> Result<Exit> {
    let Input { mut snapshot, selection, whole, .. } =
        input::read(&args.jobs, &args.files, &global.cluster, Depth::Explain).await?;
    snapshot.taken_at = args.now.or(snapshot.taken_at).or(Some(Timestamp::now()));
    let file = dump::save(&snapshot, &selection, args.drop_messages)?;
    report::emit(&if global.output == Format::Yaml { data::yaml(&file)? } else { data::json(&file)? })?;
    Ok(if whole { Exit::Clean } else { Exit::Incomplete })
}
