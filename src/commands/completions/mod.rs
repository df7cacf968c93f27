//! `completions`, and the answers to kubectl's own completion.

mod candidates;
mod job_names;
mod line;

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use super::Exit;
use crate::cli::Cli;
use crate::cli::completions::CompletionsArgs;
use crate::report;

pub fn run(args: &CompletionsArgs) -> Result<Exit> {
    report::emit(&script(args.shell))?;
    Ok(Exit::Clean)
}

pub fn script(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
    // For bash, clap_complete spells a name with a hyphen in two ways, and then no subcommand's case ever matches.
    String::from_utf8_lossy(&script).replace("kubectl__subcmd__jobdoctor", "kubectl__jobdoctor")
}

/// Prints the candidates for the last of `words`, one a line, and then kubectl's directive for the shell.
pub fn answer_kubectl(words: &[String]) -> Result<Exit> {
    let (typed, before) = words.split_last().map_or(("", words), |(last, before)| (last, before));
    let mut root = Cli::command();
    root.build();
    let (candidates, directive) = candidates::of(&line::Line::read(&root, before), typed);
    let lines: String = candidates.iter().map(|candidate| format!("{candidate}\n")).collect();
    report::emit(&format!("{lines}:{}\n", directive as u8))?;
    Ok(Exit::Clean)
}
