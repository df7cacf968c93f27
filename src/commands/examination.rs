//! The half that `inspect`, `repair` and `reap` share: read the jobs, from files or a cluster, and judge them.

use std::path::{Path, PathBuf};

use anyhow::Result;
use jiff::Timestamp;

use super::{Exit, live};
use crate::cli::GlobalArgs;
use crate::cli::jobs::JobArgs;
use crate::cluster::{Cluster, Depth};
use crate::dump;
use crate::model::finding::Location;
use crate::model::kind::Kind;
use crate::model::selection::Selection;
use crate::model::snapshot::Snapshot;
use crate::model::text::count;
use crate::report::{self, Report};
use crate::rules::inspect::{Consent, Judgement, Terms, Verdict, judge};

pub struct Examination {
    /// `None` with `-f`.
    pub cluster: Option<Cluster>,
    pub selection: Selection,
    pub snapshot: Snapshot,
    pub terms: Terms,
    pub verdicts: Vec<Verdict>,
    /// Whether everything that was asked for could be read.
    whole: bool,
    complete: bool,
    place: String,
}

/// `-f a.yaml b.yaml wf/x` names two files and a job.
pub fn split_words(args: &JobArgs) -> (Vec<PathBuf>, Vec<String>) {
    let is_type = |word: &str| word.split(['/', ',']).next().and_then(Kind::job_from_typed).is_some();
    let names_follow = args.jobs.first().is_some_and(|first| is_type(first) && !first.contains('/'));
    let is_file = |word: &String| {
        let has_extension = [".yaml", ".yml", ".json"].iter().any(|extension| word.to_lowercase().ends_with(extension));
        !args.files.is_empty()
            && (word == "-" || has_extension || (!names_follow && !is_type(word) && Path::new(word).exists()))
    };
    let (files, jobs): (Vec<String>, Vec<String>) = args.jobs.iter().cloned().partition(is_file);
    (args.files.iter().cloned().chain(files.into_iter().map(PathBuf::from)).collect(), jobs)
}

pub fn terms(args: &JobArgs, global: &GlobalArgs, consent: Consent, taken_at: Option<Timestamp>) -> Terms {
    let now = args.now.or(taken_at).unwrap_or_else(Timestamp::now);
    Terms { now, grace: args.grace, filter: args.rules.filter(), consent, suggest: live::suggest(&global.cluster) }
}

pub async fn examine(args: &JobArgs, global: &GlobalArgs, consent: Consent, depth: Depth) -> Result<Examination> {
    let (files, words) = split_words(args);
    let mut selection = live::selection(&words, &global.cluster)?;
    let (cluster, snapshot, sources, mut failures) = if files.is_empty() {
        let cluster = live::connect(&global.cluster).await?;
        selection = live::scope(selection, &global.cluster, &cluster)?;
        let snapshot = live::read(&cluster, &selection, depth).await?;
        (Some(cluster), snapshot, None, Vec::new())
    } else {
        let loaded = dump::load(&files);
        (None, loaded.snapshot, Some(loaded.sources), loaded.failures)
    };
    let terms = terms(args, global, consent, snapshot.taken_at);
    let Judgement { mut verdicts, complete } = judge(&snapshot, &selection, &terms);
    failures.extend(live::failures(&snapshot, &selection));
    failures.iter().for_each(|failure| report::complain(failure));

    let place = match (&sources, &selection.namespace) {
        (Some(sources), _) => count(sources.count(), "file"),
        (None, Some(namespace)) => format!("namespace {namespace}"),
        (None, None) => "all namespaces".to_owned(),
    };
    if let Some(sources) = sources {
        let mut placed: Vec<_> =
            verdicts.iter_mut().filter_map(|Verdict { finding, place, .. }| Some((finding, place.as_ref()?))).collect();
        let locations =
            sources.locate(&placed.iter().map(|(_, place)| (place.origin, &place.path)).collect::<Vec<_>>());
        for ((finding, place), location) in placed.iter_mut().zip(locations) {
            finding.location = location
                .map(|location| Location { excerpt: location.excerpt.filter(|_| place.shows_excerpt), ..location });
        }
    }
    let whole = failures.is_empty();
    Ok(Examination { cluster, selection, snapshot, terms, verdicts, whole, complete: complete && whole, place })
}

impl Examination {
    pub fn report(&self) -> Report {
        let snapshot = &self.snapshot;
        let jobs = snapshot.jobs().filter(|job| self.selection.includes(snapshot, job.meta())).count();
        let pods = snapshot.pods.iter().count();
        let looked_at = format!("{} and {} in {}", count(jobs, "job"), count(pods, "pod"), self.place);
        let findings = self.verdicts.iter().map(|verdict| verdict.finding.clone()).collect();
        Report::new(findings, jobs + pods + snapshot.batches.iter().count(), self.complete, looked_at)
    }

    /// The least that the run exits with.
    pub fn exit(&self) -> Exit {
        if self.whole { Exit::Clean } else { Exit::Incomplete }
    }
}
