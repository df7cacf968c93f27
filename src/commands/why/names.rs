//! Tickets come with a bare name or a pod's. This finds the jobs that those mean.

use anyhow::{Result, bail, ensure};

use crate::cluster::Cluster;
use crate::k8s::kind::Kind;
use crate::k8s::meta::JobId;
use crate::snapshot::Snapshot;
use crate::snapshot::graph::Graph;
use crate::snapshot::selection::{Selection, Wanted};

/// A name with no kind of job.
pub struct Loose {
    name: String,
    is_pod: bool,
}

/// Takes the loose names out, and leaves the words that `inspect` would take too.
pub fn split(words: Vec<String>) -> Result<(Vec<Loose>, Vec<String>)> {
    let is_pod = |word: &str| ["pod", "pods", "po"].contains(&word.to_lowercase().as_str());
    let is_type = |word: &str| word.split(',').all(|typed| Kind::job_from_typed(typed).is_some());
    let names_follow = !words.iter().any(|word| word.contains('/'));
    let (mut loose, mut typed) = (Vec::new(), Vec::new());
    match &words[..] {
        [first, ..] if names_follow && is_type(first) => typed = words,
        [first, names @ ..] if names_follow && is_pod(first) && !names.is_empty() => {
            loose.extend(names.iter().map(|name| Loose { name: name.clone(), is_pod: true }));
        }
        _ => {
            for word in words {
                match word.split_once('/') {
                    Some((kind, name)) if is_pod(kind) => loose.push(Loose { name: name.to_owned(), is_pod: true }),
                    None if !is_type(&word) => loose.push(Loose { name: word, is_pod: false }),
                    _ => typed.push(word),
                }
            }
        }
    }
    ensure!(loose.iter().all(|loose| !loose.name.is_empty()), "a name cannot be empty");
    Ok((loose, typed))
}

impl Loose {
    /// A bare name is a pod's only if no job has it.
    fn kinds(&self) -> Vec<Vec<Kind>> {
        if self.is_pod { vec![vec![Kind::Pod]] } else { vec![Kind::jobs().collect(), vec![Kind::Pod]] }
    }

    pub fn jobs_in_files(&self, snapshot: &Snapshot, selection: &Selection) -> Result<Vec<JobId>> {
        let mut found = self.kinds().into_iter().map(|kinds| self.jobs_among(snapshot, &kinds, selection));
        found.find(|jobs| !jobs.is_empty()).map_or_else(|| self.not_found(selection), Ok)
    }

    pub async fn jobs_in_cluster(&self, cluster: &Cluster, selection: &Selection) -> Result<Vec<JobId>> {
        let mut first_failure = None;
        for kinds in self.kinds() {
            let (snapshot, failure) = cluster.namesakes(&kinds, selection.namespace.as_deref(), &self.name).await;
            let jobs = self.jobs_among(&snapshot, &kinds, selection);
            if !jobs.is_empty() {
                return Ok(jobs);
            }
            first_failure = first_failure.or(failure);
        }
        match first_failure {
            Some(failure) => bail!("`{}` was not found among what could be read; {failure}", self.name),
            None => self.not_found(selection),
        }
    }

    fn jobs_among(&self, snapshot: &Snapshot, kinds: &[Kind], selection: &Selection) -> Vec<JobId> {
        let mut jobs: Vec<JobId> = if kinds == [Kind::Pod] {
            let graph = Graph::of(snapshot);
            graph
                .claims()
                .iter()
                .filter(|claim| claim.pod.meta.name == self.name)
                .map(|claim| claim.job.clone())
                .collect()
        } else {
            let objects = kinds.iter().flat_map(|kind| snapshot.objects.of_kind(*kind)).map(|object| object.meta());
            objects.filter(|meta| meta.name == self.name).map(|meta| JobId::of(snapshot.top(meta))).collect()
        };
        jobs.retain(|job| {
            job.namespace.is_empty() || selection.namespace.as_ref().is_none_or(|own| *own == job.namespace)
        });
        jobs
    }

    fn not_found(&self, selection: &Selection) -> Result<Vec<JobId>> {
        let place =
            selection.namespace.as_ref().map(|namespace| format!(" in namespace {namespace}")).unwrap_or_default();
        bail!("no {}pod of a job is called `{}`{place}", if self.is_pod { "" } else { "job or " }, self.name)
    }
}

/// Adds the jobs to the selection, and gives the complaints about names that were not found. If that leaves nothing to
/// answer for, it is an error. Where all are in one namespace, only that is read.
pub fn select(selection: &mut Selection, outcomes: Vec<Result<Vec<JobId>>>) -> Result<Vec<String>> {
    let (mut jobs, mut unfound) = (Vec::new(), Vec::new());
    for outcome in outcomes {
        match outcome {
            Ok(found) => jobs.extend(found),
            Err(error) => unfound.push(error.to_string()),
        }
    }
    ensure!(unfound.is_empty() || !jobs.is_empty() || !selection.wanted.is_empty(), "{}", unfound.join("; "));
    if let [first, others @ ..] = &jobs[..]
        && selection.wanted.is_empty()
        && !first.namespace.is_empty()
        && others.iter().all(|other| other.namespace == first.namespace)
    {
        selection.namespace = Some(first.namespace.clone());
    }
    for JobId { kind, name, .. } in jobs {
        let wanted = Wanted { kind, name: Some(name) };
        if !selection.wanted.contains(&wanted) {
            selection.wanted.push(wanted);
        }
    }
    Ok(unfound)
}
