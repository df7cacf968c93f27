//! `policy`.

use anyhow::{Result, bail};

use super::Exit;
use crate::cli::GlobalArgs;
use crate::cli::lint::PolicyArgs;

pub fn run(_: &PolicyArgs, _: &GlobalArgs) -> Result<Exit> {
    bail!("policy is not built yet")
}
