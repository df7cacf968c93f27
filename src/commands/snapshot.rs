//! `snapshot`.

use anyhow::Result;

use super::{Exit, live};
use crate::cli::jobs::SnapshotArgs;
use crate::cli::{Format, GlobalArgs};
use crate::cluster::Depth;
use crate::dump;
use crate::report::{self, data};

pub async fn run(args: &SnapshotArgs, global: &GlobalArgs) -> Result<Exit> {
    let selection = live::selection(&args.jobs, &global.cluster)?;
    let cluster = live::connect(&global.cluster).await?;
    let selection = live::scope(selection, &global.cluster, &cluster)?;
    let snapshot = live::read(&cluster, &selection, Depth::Explain).await?;
    let file = dump::save(&snapshot, &selection, args.drop_messages)?;
    report::emit(&if global.output == Format::Yaml { data::yaml(&file)? } else { data::json(&file)? })?;
    let failures = live::failures(&snapshot, &selection);
    failures.iter().for_each(|failure| report::complain(failure));
    Ok(if failures.is_empty() { Exit::Clean } else { Exit::Incomplete })
}
