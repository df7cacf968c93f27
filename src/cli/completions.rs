//! Flags of `completions`, and the request that kubectl makes for its own completion.

use clap::Args;
use clap_complete::Shell;

/// Print a shell's completion script for `kubectl-jobdoctor`
///
/// `kubectl jobdoctor`, with a space, needs no script. kubectl completes it, live job names included, if
/// `kubectl_complete-jobdoctor` is on the PATH.
#[derive(Args)]
#[command(after_help = "Examples:
  source <(kubectl jobdoctor completions bash)
  kubectl jobdoctor completions fish > ~/.config/fish/completions/kubectl-jobdoctor.fish")]
pub struct CompletionsArgs {
    /// The shell
    pub shell: Shell,
}

/// The words that `kubectl_complete-jobdoctor` passes on. It is no subcommand, since scripts offer even hidden ones.
pub fn words_to_complete() -> Option<Vec<String>> {
    let mut args = std::env::args_os().skip(1);
    (args.next()? == "__complete").then(|| args.map(|word| word.to_string_lossy().into_owned()).collect())
}
