//! Runs the real binary, with nothing from the developer's environment.

use std::fmt;
use std::io::{Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

use super::scratch_dir;

/// The binary with an empty environment, no cluster and no input, started in the repository's root.
/// `home` takes whatever it stores.
pub fn command(home: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kubectl-jobdoctor"));
    command
        .env_clear()
        .env("HOME", home)
        .env("XDG_STATE_HOME", home.join("state"))
        .env("KUBECONFIG", "/dev/null")
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .stdin(Stdio::null());
    command
}

/// Runs it with no cluster.
pub fn run(args: &[&str]) -> Run {
    Run::of(command(scratch_dir().path()).args(args))
}

/// Runs it with no cluster, and `input` on standard input.
pub fn run_with_stdin(args: &[&str], input: impl AsRef<[u8]>) -> Run {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_ref()).unwrap();
    file.rewind().unwrap();
    Run::of(command(scratch_dir().path()).args(args).stdin(file))
}

/// What a finished run left. `{run}` prints all of it, for the message of an assertion.
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
    command_line: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().expect("the program starts");
        let command_line = format!("{:?}", command.get_args().collect::<Vec<_>>());
        Self {
            code: output.status.code().unwrap_or_else(|| panic!("{command_line} ended with {}", output.status)),
            stdout: String::from_utf8(output.stdout).expect("standard output is UTF-8"),
            stderr: String::from_utf8(output.stderr).expect("standard error is UTF-8"),
            command_line,
        }
    }

    /// Asserts the exit status.
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("the output is not JSON: {error}\n{self}"))
    }

    /// The rule of each finding of an `-o json` run, in order, less the note that every failed job has.
    #[track_caller]
    pub fn rules(&self) -> Vec<String> {
        let findings = self.each("findings");
        findings.iter().map(|finding| text(&finding["rule"]).to_owned()).filter(|rule| rule != "job-failed").collect()
    }

    /// Each action of an `-o json` run, in order, as in `applied patch MPIJob/bert`.
    #[track_caller]
    pub fn actions(&self) -> Vec<String> {
        let describe = |action: &Value| {
            let (kind, name) = (text(&action["object"]["kind"]), text(&action["object"]["name"]));
            format!("{} {} {kind}/{name}", text(&action["outcome"]), text(&action["verb"]))
        };
        self.each("actions").iter().map(describe).collect()
    }

    #[track_caller]
    fn each(&self, key: &str) -> Vec<Value> {
        self.json()[key].as_array().unwrap_or_else(|| panic!("the output has no {key}\n{self}")).clone()
    }
}

fn text(value: &Value) -> &str {
    value.as_str().expect("the field is a string")
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { code, stdout, stderr, command_line } = self;
        write!(f, "{command_line} exited with {code}\n--- stdout\n{stdout}\n--- stderr\n{stderr}")
    }
}
