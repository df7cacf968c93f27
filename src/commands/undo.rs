//! `undo`.

use anyhow::{Context, Result, bail, ensure};

use super::{Exit, confirm, live};
use crate::apply::{self, undo};
use crate::cli::GlobalArgs;
use crate::cli::writes::{DryRun, UndoArgs};
use crate::journal::{self, Run};
use crate::model::text::count;
use crate::report::Report;

pub async fn run(args: &UndoArgs, global: &GlobalArgs) -> Result<Exit> {
    let run = find_run(args)?;
    let (id, then) = (&run.header.run, &run.header.identity);
    let cluster = live::connect(&global.cluster).await?;
    let server = &cluster.identity.server;
    ensure!(
        *server == then.server,
        "run {id} was made on another cluster: {} (context {}), not {server}",
        then.server,
        then.context
    );

    let mut reversal = undo::plan(&cluster, &run, args.force).await;
    if args.write.dry_run != DryRun::Client {
        apply::refuse_forbidden(&cluster, &mut reversal.actions).await;
    }
    let writer =
        confirm::writer_for(&cluster, &reversal.actions, &args.write, global.output, ("undo", Some(id.clone())))?;
    if let Some(writer) = &writer {
        undo::apply(writer, &mut reversal, args.force).await;
    }
    let writes = reversal.actions.len();
    let mut report = Report::new(Vec::new(), writes, true, format!("{} of run {id}", count(writes, "write")));
    report.set_actions(reversal.actions, writer.as_ref().and_then(|writer| writer.run()));
    report.print(global.output)?;
    Ok(confirm::conclude(&report.actions, args.write.dry_run != DryRun::None, writer.as_ref()))
}

fn find_run(args: &UndoArgs) -> Result<Run> {
    let folder = journal::folder(args.write.journal.folder.as_ref())?;
    let (runs, unreadable) = journal::runs(&folder)?;
    // A run that cannot be read may be the last, and then the one before it must not be taken for it.
    let could_be_it = |name: &str| match &args.run {
        Some(id) => name == id,
        None => runs
            .last()
            .is_none_or(|last| name.get(..journal::ID_TIME_LENGTH) >= last.header.run.get(..journal::ID_TIME_LENGTH)),
    };
    if let Some((_, error)) =
        unreadable.into_iter().find(|(path, _)| could_be_it(&path.file_stem().unwrap_or_default().to_string_lossy()))
    {
        return Err(error);
    }
    let Some(id) = &args.run else {
        let last = runs.into_iter().rfind(|run| run.header.undoes.is_none());
        return last.with_context(|| format!("there is no run to undo in {}", folder.display()));
    };
    match runs.into_iter().find(|run| run.header.run == *id) {
        Some(run) if run.header.undoes.is_some() => {
            bail!("run {id} is itself an undo; run repair again, which judges afresh")
        }
        found => found.with_context(|| format!("there is no run {id} in {}; `history` lists them", folder.display())),
    }
}
