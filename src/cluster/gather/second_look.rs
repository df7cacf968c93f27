//! Two lists are never of one instant. Whatever seems to be missing between them is looked up again.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{Need, Query, Reader, concurrently};
use crate::model::kind::Kind;
use crate::model::meta::Meta;
use crate::model::ownership::Ownership;
use crate::model::selection::JobId;
use crate::model::snapshot::Provenance;
use crate::model::view::{Bare, decode};
use crate::model::workflow::Workflow;

/// Up to this many, or a tenth of the jobs, are read one by one. For more, one list of metadata shows which have
/// changed; the server must decode every job to make it.
const FEW: usize = 8;

impl Reader<'_> {
    pub(super) async fn second_look(&self) {
        let mut by_kind: BTreeMap<Kind, Vec<JobId>> = BTreeMap::new();
        self.suspects().into_iter().for_each(|job| by_kind.entry(job.kind).or_default().push(job));
        for (kind, mut suspects) in by_kind {
            let listed = self.seen().jobs().filter(|job| job.meta().kind == kind).count();
            if suspects.len() > FEW.max(listed / 10) {
                self.keep_changed(kind, &mut suspects).await;
            }
            concurrently(suspects, async |job| self.look_again(&job).await).await;
        }
    }

    /// Jobs that a pod or a CronWorkflow names but that were not found, and workflows whose pods were not.
    fn suspects(&self) -> BTreeSet<JobId> {
        let seen = self.seen();
        let ownership = Ownership::of(&seen);
        let lacks =
            |job: &JobId, uid: &str| !seen.named(job.kind, &job.namespace, &job.name).any(|found| found.has_uid(uid));
        let owners = seen.pods.iter().filter_map(|pod| {
            let job = ownership
                .claimed_job(pod)
                .filter(|job| job.kind != Kind::TrainJob && self.selection.includes_name(&seen, job))?;
            let owner = pod.meta.controller().filter(|owner| owner.kind() == Some(job.kind));
            lacks(&job, owner.map_or("", |owner| &owner.uid)).then_some(job)
        });
        let runs =
            self.awaited_runs().into_iter().map(|(namespace, name)| JobId { kind: Kind::Workflow, namespace, name });
        let bereft = seen
            .workflows
            .iter()
            .filter(|workflow| seen.has_pods_of(&workflow.meta) && ownership.has_lost_pod(workflow));
        owners
            .chain(runs.filter(|run| lacks(run, "")))
            .chain(bereft.map(|workflow| JobId::of(&workflow.meta)))
            .collect()
    }

    async fn keep_changed(&self, kind: Kind, suspects: &mut Vec<JobId>) {
        let mut versions: HashMap<(String, String), String> = HashMap::new();
        let query = Query::default().metadata_only();
        let listed = self.cluster.list(kind, self.namespace(), &query, |_, json| {
            versions.extend(decode(json).map(|Bare { meta }| ((meta.namespace, meta.name), meta.resource_version)));
        });
        if let Err(error) = listed.await {
            self.fail(kind, self.namespace(), &error, Need::Evidence);
            return suspects.drain(..).for_each(|job| self.update(&job, None));
        }
        let seen = self.seen();
        suspects.retain(|JobId { namespace, name, .. }| {
            let before = seen.named(kind, namespace, name).next().map(|meta| &meta.resource_version);
            before != versions.get(&(namespace.clone(), name.clone()))
        });
    }

    /// A list by name, since whoever came this far may list but need not be allowed to get.
    async fn look_again(&self, job: &JobId) {
        let mut found = None;
        // After one failure the gap is on record, and the others are not worth their wait.
        if !self.seen().coverage.failed(job.kind, &job.namespace) {
            let query = Query::named(&job.name);
            let keep = |from, json: &str| found = Some((from, json.to_owned()));
            if let Err(error) = self.cluster.list(job.kind, Some(&job.namespace), &query, keep).await {
                self.fail(job.kind, Some(&job.namespace), &error, Need::Evidence);
            }
        }
        self.update(job, found);
    }

    /// Sets aside what a later reading does not bear out. With no later reading, nothing is borne out.
    fn update(&self, job: &JobId, found: Option<(Provenance, String)>) {
        let mut snapshot = self.snapshot.borrow_mut();
        let uid = found.as_ref().and_then(|(_, json)| decode::<Bare>(json).ok()).map(|bare| bare.meta.uid);
        let is_it = |meta: &Meta| Some(&meta.uid) == uid.as_ref();
        if let Some((from, json)) =
            found.as_ref().filter(|_| !snapshot.named(job.kind, &job.namespace, &job.name).any(is_it))
        {
            snapshot.add_presence(*from, json);
        }
        let is_suspect =
            |meta: &Meta| job.kind == meta.kind && meta.name == job.name && meta.namespace == job.namespace;
        for earlier in snapshot.workflows.iter_mut().filter(|workflow| is_suspect(&workflow.meta)) {
            let later =
                found.as_ref().filter(|_| is_it(&earlier.meta)).and_then(|(_, json)| Workflow::decode(json).ok());
            earlier.nodes.forget_changed(&later.unwrap_or_default().nodes);
        }
    }
}
