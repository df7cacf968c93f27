//! From a command line to the jobs that it selects, read from files or a cluster.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::live;
use crate::cli::ClusterArgs;
use crate::cluster::{Cluster, Depth, gather};
use crate::dump::{self, Sources};
use crate::model::kind::Kind;
use crate::model::label_selector::is_label_value;
use crate::model::ownership::Ownership;
use crate::model::selection::{JobId, Selection, parse_wanted};
use crate::model::snapshot::Snapshot;
use crate::report;

pub struct Input {
    /// `None` with `-f`.
    pub cluster: Option<Cluster>,
    pub sources: Option<Sources>,
    pub selection: Selection,
    pub snapshot: Snapshot,
    /// Whether all that was asked for could be read. What could not has been reported.
    pub whole: bool,
}

pub async fn read(words: &[String], files: &[PathBuf], args: &ClusterArgs, depth: Depth) -> Result<Input> {
    let mut selection = selection(words, files, args)?;
    let (cluster, snapshot, sources, mut unread) = if files.is_empty() {
        let cluster = live::connect(args).await?;
        selection = scope(selection, args, &cluster)?;
        let progress = live::progress(None, "{spinner} reading {msg}: {human_pos} objects so far");
        let snapshot = gather(&cluster, &selection, depth, &progress).await?;
        drop(progress);
        live::note_if_none_is_installed(&cluster, &Kind::JOBS);
        (Some(cluster), snapshot, None, Vec::new())
    } else {
        let loaded = dump::load(&split_words(words, files).0);
        (None, loaded.snapshot, Some(loaded.sources), loaded.failures)
    };
    unread.extend(failures(&snapshot, &selection));
    unread.iter().for_each(|failure| report::complain(failure));
    Ok(Input { cluster, sources, selection, snapshot, whole: unread.is_empty() })
}

/// `-f a.yaml b.yaml wf/x` names two files and a job.
fn split_words(words: &[String], named: &[PathBuf]) -> (Vec<PathBuf>, Vec<String>) {
    let is_type = |word: &str| word.split(['/', ',']).next().and_then(Kind::job_from_typed).is_some();
    let names_follow = words.first().is_some_and(|first| is_type(first) && !first.contains('/'));
    let is_file = |word: &String| {
        let has_extension = [".yaml", ".yml", ".json"].iter().any(|extension| word.to_lowercase().ends_with(extension));
        !named.is_empty()
            && (word == "-" || has_extension || (!names_follow && !is_type(word) && Path::new(word).exists()))
    };
    let (files, jobs): (Vec<String>, Vec<String>) = words.iter().cloned().partition(is_file);
    (named.iter().cloned().chain(files.into_iter().map(PathBuf::from)).collect(), jobs)
}

/// With no `-n`, the selection is of every namespace until [`scope`] narrows it.
pub fn selection(words: &[String], files: &[PathBuf], args: &ClusterArgs) -> Result<Selection> {
    let labels = args
        .selector
        .as_deref()
        .filter(|selector| !selector.trim().is_empty())
        .map(str::parse)
        .transpose()
        .context("-l")?;
    let namespace = args.namespace.clone().filter(|namespace| !namespace.is_empty() && !args.all_namespaces);
    let is_name = |namespace: &str| is_label_value(namespace) && namespace == namespace.to_lowercase();
    ensure!(
        namespace.as_deref().is_none_or(is_name),
        "`{}` cannot be a namespace's name",
        namespace.unwrap_or_default()
    );
    Ok(Selection { wanted: parse_wanted(&split_words(words, files).1)?, labels, namespace })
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

/// What was asked for and could not be read: failed reads of jobs or their pods, and names that were not found.
fn failures(snapshot: &Snapshot, selection: &Selection) -> Vec<String> {
    let gaps = snapshot.coverage.gaps.iter().filter(|gap| gap.essential);
    let mut failures: Vec<String> = gaps.map(|gap| gap.message.clone()).collect();
    failures.dedup();
    // Only a run that names a job needs this, and it goes through every pod.
    let known = LazyCell::new(|| named_jobs(snapshot));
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

fn named_jobs(snapshot: &Snapshot) -> HashSet<JobId> {
    let ownership = Ownership::of(snapshot);
    let jobs = snapshot
        .jobs()
        .map(|job| job.meta())
        .chain(snapshot.merely_present.iter().map(|stub| &stub.meta))
        .map(JobId::of);
    // A job that is gone can still be named, for the sake of its orphans.
    jobs.chain(snapshot.pods.iter().filter_map(|pod| ownership.claimed_job(pod))).collect()
}
