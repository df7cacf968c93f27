//! `lint`.

use anyhow::{Result, bail};

use super::Exit;
use crate::cli::GlobalArgs;
use crate::cli::lint::LintArgs;

pub fn run(_: &LintArgs, _: &GlobalArgs) -> Result<Exit> {
    bail!("lint is not built yet")
}
