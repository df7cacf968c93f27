//! The step between a plan and its writes, and the exit status after them.

use std::collections::BTreeSet;
use std::io::{IsTerminal, stderr, stdin};
use std::time::Duration;

use anyhow::Result;

use super::{Exit, live};
use crate::apply::Writer;
use crate::cli::writes::{DryRun, WriteArgs};
use crate::cluster::Cluster;
use crate::journal::{self, Journal};
use crate::plan::{Action, Caps, Outcome};
use crate::report::{self, Format};
use crate::text::{count, printable, some_of};

/// How long requests that are under way may take after Ctrl-C. A server that is well needs far less.
const TIME_TO_FINISH: Duration = Duration::from_secs(3);

/// A writer, if the plan is to be sent: for real once confirmed, or as a server-side dry run.
pub fn writer_for<'a>(
    cluster: &'a Cluster,
    actions: &[Action],
    args: &WriteArgs,
    format: Format,
    (command, undoes): (&str, Option<String>),
) -> Result<Option<Writer<'a>>> {
    let planned = actions.iter().filter(|action| action.is_planned()).count();
    let journal = match args.dry_run {
        _ if planned == 0 => return Ok(None),
        DryRun::Client => return Ok(None),
        DryRun::Server => None,
        DryRun::None => {
            let folder = journal::folder(args.journal.folder.as_ref())?;
            if !args.yes && !ask(cluster, actions, format)? {
                return Ok(None);
            }
            Some(Journal::new(folder, command, cluster.identity.clone(), undoes))
        }
    };
    Writer::new(cluster, journal, live::progress(Some(planned), "writing {bar:30} {pos}/{len}")).map(Some)
}

/// Everything goes to standard error, so that standard output has one document.
fn ask(cluster: &Cluster, actions: &[Action], format: Format) -> Result<bool> {
    if !stdin().is_terminal() || !stderr().is_terminal() {
        report::tell("Nothing was written: there is no terminal to ask on. --yes applies the plan.\n");
        return Ok(false);
    }
    let namespaces: BTreeSet<&str> =
        actions.iter().filter(|action| action.is_planned()).map(|action| action.job.namespace.as_str()).collect();
    let (Caps { deletes, patches }, identity) = (Caps::used_by(actions), &cluster.identity);
    let question = format!(
        "In context {} ({}), namespace {}: patch {} and have {} deleted? [y/N] ",
        identity.context,
        identity.server,
        some_of(namespaces, usize::MAX),
        count(patches, "object"),
        count(deletes, "pod"),
    );
    report::tell(&format!("{}\n{}", report::actions::render(actions, format == Format::Wide), printable(&question)));
    let mut answer = String::new();
    stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

/// Runs the work, which stops by itself after Ctrl-C. `None` if a request stalled then, and was given up.
pub async fn until_interrupted<T>(writer: &Writer<'_>, work: impl Future<Output = T>) -> Option<T> {
    let was_told = writer.is_interrupted();
    let time_is_up = async {
        writer.interruption().await;
        if !was_told {
            report::tell(&format!(
                "Stopping within {TIME_TO_FINISH:?}; no more writes are started. \
                 A second Ctrl-C stops at once, with no report.\n"
            ));
        }
        tokio::time::sleep(TIME_TO_FINISH).await;
    };
    tokio::select! {
        done = work => Some(done),
        () = time_is_up => None,
    }
}

/// Says what failed, and gives the exit status for the actions.
pub fn conclude(actions: &[Action], is_dry: bool, writer: Option<&Writer>) -> Exit {
    let failed = actions.iter().filter(|action| action.outcome == Outcome::Failed).map(|action| action.reason.clone());
    let stopped = writer
        .and_then(Writer::reason_to_stop)
        .filter(|_| actions.iter().any(|action| action.outcome != Outcome::Applied && !action.excused));
    let causes: BTreeSet<String> = failed.chain(stopped).collect();
    causes.iter().take(5).for_each(|cause| report::complain(cause));
    let remains =
        actions.iter().any(|action| matches!(action.outcome, Outcome::Planned | Outcome::Skipped) && !action.excused);
    match (causes.is_empty(), remains && !is_dry) {
        (false, _) => Exit::Incomplete,
        (true, true) => Exit::WorkRemains,
        (true, false) => Exit::Clean,
    }
}
