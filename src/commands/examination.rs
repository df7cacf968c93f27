//! The half that `inspect`, `repair` and `reap` share: read the jobs, from files or a cluster, and judge them.

use std::path::PathBuf;

use anyhow::Result;
use jiff::Timestamp;

use super::input::{self, Input};
use super::{Exit, live};
use crate::cli::jobs::JobArgs;
use crate::cli::{ClusterArgs, GlobalArgs};
use crate::cluster::{Cluster, Depth};
use crate::model::finding::Location;
use crate::model::kind::Kind;
use crate::model::selection::Selection;
use crate::model::snapshot::Snapshot;
use crate::model::text::{count, printable};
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

pub fn terms(args: &JobArgs, global: &GlobalArgs, consent: Consent, taken_at: Option<Timestamp>) -> Terms {
    let now = args.now.or(taken_at).unwrap_or_else(Timestamp::now);
    Terms { now, grace: args.grace, filter: args.rules.filter(), consent, suggest: live::suggest(&global.cluster) }
}

/// Reads the input, and says where it cannot be taken as the user would take it.
pub async fn read(words: &[String], files: &[PathBuf], args: &ClusterArgs, depth: Depth) -> Result<Input> {
    let input = input::read(words, files, args, depth).await?;
    if let Some(sources) = &input.sources {
        if let Some(selector) = &input.selection.labels {
            sources.check_selector(selector)?;
        }
        for file in &sources.templates {
            report::tell(&format!("Passed over {} as a template; render it first.\n", printable(file)));
        }
        for file in sources.empty_lists() {
            report::tell(&format!("{} is an empty List: there is nothing to check in it.\n", printable(file)));
        }
    } else if input.selection.wanted.is_empty() {
        suggest_readable_kinds(&input.snapshot);
    }
    Ok(input)
}

/// Many users have rights to one operator's jobs only, and would otherwise get exit status 2 from every run.
fn suggest_readable_kinds(snapshot: &Snapshot) {
    let coverage = &snapshot.coverage;
    let has_failed = |kind: &Kind| coverage.gaps.iter().any(|gap| gap.essential && gap.kind == *kind);
    let (unread, read): (Vec<Kind>, Vec<Kind>) =
        Kind::JOBS.into_iter().filter(|kind| !coverage.not_installed.contains(kind)).partition(has_failed);
    if !unread.is_empty() && !read.is_empty() && !has_failed(&Kind::Pod) {
        let types = read.into_iter().map(Kind::typed).collect::<Vec<_>>().join(",");
        report::tell(&format!(
            "The exit status will be 2, since some kinds of job could not be read. \
             To leave those out, add the others as TYPE: {types}\n"
        ));
    }
}

pub async fn examine(args: &JobArgs, global: &GlobalArgs, consent: Consent, depth: Depth) -> Result<Examination> {
    let Input { cluster, selection, snapshot, sources, whole } =
        read(&args.jobs, &args.files, &global.cluster, depth).await?;
    let terms = terms(args, global, consent, snapshot.taken_at);
    let Judgement { mut verdicts, complete } = judge(&snapshot, &selection, &terms);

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
