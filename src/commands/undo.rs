//! `undo`.

use anyhow::{Context, Result, bail, ensure};

use super::{Exit, confirm, live};
use crate::apply::{self, undo};
use crate::cli::writes::{DryRun, UndoArgs};
use crate::cli::{ClusterArgs, GlobalArgs};
use crate::journal::{self, Header, History, Run};
use crate::k8s::identity::Identity;
use crate::report::{self, Report};
use crate::text::{count, printable};

pub async fn run(args: &UndoArgs, global: &GlobalArgs) -> Result<Exit> {
    let folder = journal::folder(args.write.journal.folder.as_ref())?;
    let history = History::read(&folder)?;
    let run = args.run.as_ref().map_or_else(|| history.last(), |id| history.named(id));
    let run = run.with_context(|| format!("journal {}", folder.display()))?;
    check_scope(run, &global.cluster)?;
    let cluster = live::connect(&global.cluster).await?;
    check_cluster(&run.header, &cluster.identity, args.run.is_some())?;
    introduce(run);

    let id = &run.header.run;
    let mut reversal = undo::plan(&cluster, run, args.force).await;
    if args.write.dry_run != DryRun::Client {
        apply::refuse_forbidden(&cluster, &mut reversal.actions).await;
    }
    let writer =
        confirm::writer_for(&cluster, &reversal.actions, &args.write, global.output, ("undo", Some(id.clone())))?;
    if let Some(writer) = &writer {
        confirm::until_interrupted(writer, undo::apply(writer, &mut reversal, args.force)).await;
        writer.finish(&mut reversal.actions);
    }
    let writes = reversal.actions.len();
    let mut report = Report::new(Vec::new(), writes, !run.cut_short, format!("{} of run {id}", count(writes, "write")));
    report.set_actions(reversal.actions, writer.as_ref().and_then(|writer| writer.run()));
    report.print(global.output)?;
    Ok(confirm::conclude(&report.actions, args.write.dry_run != DryRun::None, writer.as_ref()))
}

/// A run is undone whole, so a flag that asks for less must not go unheeded.
fn check_scope(run: &Run, args: &ClusterArgs) -> Result<()> {
    let id = &run.header.run;
    ensure!(args.selector.as_deref().is_none_or(str::is_empty), "undo takes a whole run, so it cannot go with -l");
    if let Some(asked) = args.namespace.as_ref().filter(|asked| !asked.is_empty() && !args.all_namespaces)
        && let Some(other) = run.writes.iter().map(|entry| &entry.intent.job.namespace).find(|own| *own != asked)
    {
        bail!("run {id} wrote in namespace {other}, and undo takes a whole run; leave out -n, or name another run");
    }
    Ok(())
}

fn check_cluster(Header { run, identity: then, .. }: &Header, now: &Identity, is_named: bool) -> Result<()> {
    ensure!(
        now.server == then.server,
        "run {run} was made on another cluster: {} (context {}), not {}",
        then.server,
        then.context,
        now.server
    );
    // Contexts on one server stand for other teams or users, and tunnels give several clusters one address.
    ensure!(
        is_named || now.context == then.context,
        "the last run was made in context {}, not {}; `undo {run}` reverts it all the same",
        then.context,
        now.context
    );
    Ok(())
}

/// A run that had nothing to write left no journal, so the last one in it may be older than the user thinks.
fn introduce(run: &Run) {
    let Header { run: id, command, started, identity, .. } = &run.header;
    let caveat = if run.cut_short { " Its journal is cut short, so it may have made more writes." } else { "" };
    let line = format!("Run {id} is the {command} of {started:.0}, by {}.{caveat}", identity.user);
    report::tell(&format!("{}\n", printable(&line)));
}
