//! `--plan`: a dry run's JSON, read back as the most that may be written.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::{Action, Mode, by_job};
use crate::finding::remedy::Verb;

#[derive(Deserialize)]
struct Saved {
    version: u32,
    actions: Vec<Action>,
}

/// The planned actions that `mode` may make. The file is only a limit: each is judged again before it is written.
pub fn from_saved(json: &str, mode: Mode) -> Result<Vec<Action>> {
    let Saved { version, mut actions } =
        serde_json::from_str(json).context("it is not the `-o json` output of a dry run")?;
    ensure!(version == 1, "its version is {version}, and this release reads version 1");
    actions.retain(Action::is_planned);
    let is_of_mode =
        by_job(&mut actions).all(|job| job.iter().any(|action| action.verb == Verb::Delete) == (mode == Mode::Reap));
    ensure!(is_of_mode, "it is not a plan of `{}`", mode.name());
    Ok(actions)
}
