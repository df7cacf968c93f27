//! `history`.

use anyhow::Result;
use serde_json::json;

use super::Exit;
use crate::cli::GlobalArgs;
use crate::cli::writes::HistoryArgs;
use crate::journal;
use crate::model::text::printable;
use crate::report::{self, Format, data, history};

pub fn run(args: &HistoryArgs, global: &GlobalArgs) -> Result<Exit> {
    let folder = journal::folder(args.journal.folder.as_ref())?;
    let (runs, unreadable) = journal::runs(&folder)?;
    report::emit(&match global.output {
        Format::Json => data::json(&json!({"version": 1, "runs": runs}))?,
        Format::Yaml => data::yaml(&json!({"version": 1, "runs": runs}))?,
        _ if runs.is_empty() => format!("No runs in {}.\n", printable(&folder.display().to_string())),
        Format::Wide => history::writes(&runs),
        _ => history::runs(&runs),
    })?;
    unreadable.iter().for_each(|(_, error)| report::complain(&format!("{error:#}")));
    Ok(if unreadable.is_empty() { Exit::Clean } else { Exit::Incomplete })
}
