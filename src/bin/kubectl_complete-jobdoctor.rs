//! kubectl runs a program of this name to complete `kubectl jobdoctor …`. The binary beside it has the answers.

use std::env::{args_os, consts::EXE_SUFFIX, current_exe};
use std::process::{Command, ExitCode, Stdio};

fn main() -> ExitCode {
    let answered = current_exe().and_then(|own| {
        Command::new(own.canonicalize()?.with_file_name(format!("kubectl-jobdoctor{EXE_SUFFIX}")))
            .arg("__complete")
            .args(args_os().skip(1))
            // A credential helper must neither ask nor complain in the middle of a command line.
            .stdin(Stdio::null())
            .stderr(Stdio::null())
            .status()
    });
    if answered.is_ok_and(|status| status.success()) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
