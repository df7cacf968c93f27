//! `history`.

use anyhow::Result;
use serde_json::json;

use super::Exit;
use crate::cli::GlobalArgs;
use crate::cli::writes::HistoryArgs;
use crate::journal::{self, History};
use crate::report::{self, Format, data, history};
use crate::text::printable;

pub fn run(args: &HistoryArgs, global: &GlobalArgs) -> Result<Exit> {
    let folder = journal::folder(args.journal.folder.as_ref())?;
    let history = History::read(&folder)?;
    let History { runs, damaged } = &history;
    let document = || json!({"version": 1, "runs": runs, "damaged": damaged});
    report::emit(&match global.output {
        Format::Json => data::json(&document())?,
        Format::Yaml => data::yaml(&document())?,
        _ if runs.is_empty() && damaged.is_empty() => {
            format!("No runs in {}.\n", printable(&folder.display().to_string()))
        }
        Format::Wide => history::writes(&history),
        _ => history::runs(&history),
    })?;
    damaged.iter().for_each(|damaged| report::complain(&damaged.to_string()));
    Ok(if damaged.is_empty() { Exit::Clean } else { Exit::Incomplete })
}
