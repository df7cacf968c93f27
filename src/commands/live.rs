//! What the commands that speak to a cluster share.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::cli::ClusterArgs;
use crate::cluster::{Cluster, Depth, Options, gather};
use crate::model::ownership::Ownership;
use crate::model::selection::{JobId, Selection, parse_wanted};
use crate::model::snapshot::Snapshot;
use crate::model::suggest::Suggest;

pub async fn connect(args: &ClusterArgs) -> Result<Cluster> {
    let options = Options {
        kubeconfig: args.kubeconfig.clone(),
        context: args.context.clone(),
        as_user: args.as_user.clone(),
        as_groups: args.as_group.clone(),
        request_timeout: args.request_timeout,
    };
    Cluster::connect(&options).await
}

/// With no `-n`, the selection is of every namespace until [`scope`] narrows it.
pub fn selection(words: &[String], args: &ClusterArgs) -> Result<Selection> {
    let labels = args
        .selector
        .as_deref()
        .filter(|selector| !selector.trim().is_empty())
        .map(str::parse)
        .transpose()
        .context("-l")?;
    let namespace = args.namespace.clone().filter(|namespace| !namespace.is_empty() && !args.all_namespaces);
    let is_name = |namespace: &str| {
        crate::model::label_selector::is_label_value(namespace) && namespace == namespace.to_lowercase()
    };
    ensure!(
        namespace.as_deref().is_none_or(is_name),
        "`{}` cannot be a namespace's name",
        namespace.unwrap_or_default()
    );
    Ok(Selection { wanted: parse_wanted(words)?, labels, namespace })
}

/// In a cluster, no `-n` means the context's namespace.
pub fn scope(mut selection: Selection, args: &ClusterArgs, cluster: &Cluster) -> Result<Selection> {
    if args.all_namespaces {
        ensure!(
            selection.wanted.iter().all(|wanted| wanted.name.is_none()),
            "a job cannot be read by name across all namespaces; use -n"
        );
    } else {
        selection.namespace.get_or_insert_with(|| cluster.default_namespace.clone());
    }
    Ok(selection)
}

pub async fn read(cluster: &Cluster, selection: &Selection, depth: Depth) -> Result<Snapshot> {
    gather(cluster, selection, depth, &progress(None, "{spinner} reading {msg}: {human_pos} objects so far")).await
}

/// Drawn on standard error, and only where that is a terminal.
pub fn progress(length: Option<usize>, template: &str) -> ProgressBar {
    let bar = length.map_or_else(ProgressBar::new_spinner, |length| ProgressBar::new(length as u64));
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar
}

/// Suggested commands repeat the flags that chose the cluster and the user.
pub fn suggest(args: &ClusterArgs) -> Suggest {
    let kubeconfig = args.kubeconfig.as_ref().map(|path| path.display().to_string());
    let single = [("--kubeconfig", kubeconfig), ("--context", args.context.clone()), ("--as", args.as_user.clone())];
    let flags = single.into_iter().chain(args.as_group.iter().map(|group| ("--as-group", Some(group.clone()))));
    Suggest { cluster_flags: flags.filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten().collect() }
}

/// What was asked for and could not be read: failed reads of jobs or their pods, and names that were not found.
pub fn failures(snapshot: &Snapshot, selection: &Selection) -> Vec<String> {
    let gaps = snapshot.coverage.gaps.iter().filter(|gap| gap.essential);
    let mut failures: Vec<String> = gaps.map(|gap| gap.message.clone()).collect();
    failures.dedup();
    let ownership = Ownership::of(snapshot);
    let jobs = snapshot
        .jobs()
        .map(|job| job.meta())
        .chain(snapshot.merely_present.iter().map(|stub| &stub.meta))
        .map(JobId::of);
    // A job that is gone can still be named, for the sake of its orphans.
    let known: HashSet<JobId> = jobs.chain(snapshot.pods.iter().filter_map(|pod| ownership.claimed_job(pod))).collect();
    let namespace = selection.namespace.as_deref().unwrap_or_default();
    for (kind, name) in selection.wanted.iter().filter_map(|wanted| Some((wanted.kind, wanted.name.as_ref()?))) {
        let found = known.iter().any(|job| job.kind == kind && job.name == *name && selection.fits(job));
        if !found && !snapshot.coverage.failed(kind, namespace) {
            failures
                .push(format!("{} was not found", JobId { kind, namespace: namespace.to_owned(), name: name.clone() }));
        }
    }
    failures
}
