//! Everything that was read, from files or a cluster. Nothing after this point knows which.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::batch::Batch;
use super::controller::Deployment;
use super::coverage::{Coverage, Gap};
use super::cron::CronWorkflow;
use super::event::Event;
use super::finding::ObjectRef;
use super::job::Job;
use super::kind::Kind;
use super::meta::{Meta, Origin};
use super::pod::Pod;
use super::replica_job::ReplicaJob;
use super::selection::JobId;
use super::store::{Key, Store};
use super::train_job::{Runtime, TrainJob};
use super::view::{Bare, View, decode};
use super::workflow::Workflow;

#[derive(Clone, Default)]
pub struct Snapshot {
    pub workflows: Store<Workflow>,
    pub crons: Store<CronWorkflow>,
    pub replica_jobs: Store<ReplicaJob>,
    pub train_jobs: Store<TrainJob>,
    pub runtimes: Store<Runtime>,
    pub batches: Store<Batch>,
    pub task_results: Store<Bare>,
    pub pods: Store<Pod>,
    pub events: Store<Event>,
    pub deployments: Store<Deployment>,
    /// Jobs that are known to exist, but cannot be judged.
    pub merely_present: Store<Bare>,
    pub unreadable: Vec<Unreadable>,
    /// The uids of objects that were read only to judge others.
    pub evidence_only: BTreeSet<String>,
    pub coverage: Coverage,
    /// By the API server's clock.
    pub taken_at: Option<Timestamp>,
    /// The memory that nodes which came compressed now take.
    expanded_bytes: usize,
}

/// Room for millions of nodes. Each value has a limit of its own, but a few small objects could still fill the memory.
const MOST_EXPANDED_GIB: usize = 1;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Unreadable {
    pub object: ObjectRef,
    pub cause: String,
    #[serde(skip)]
    pub origin: Option<Origin>,
}

/// What an object is and where it came from; a list's items do not say so themselves.
#[derive(Clone, Copy)]
pub struct Provenance {
    pub kind: Kind,
    pub version: &'static str,
    pub origin: Option<Origin>,
}

impl Provenance {
    fn adopt<T: View>(self, mut view: T) -> T {
        let meta = view.meta_mut();
        (meta.kind, meta.version, meta.origin) = (self.kind, self.version, self.origin);
        view.narrow();
        view.meta_mut().narrow();
        view
    }
}

impl Snapshot {
    /// Adds an object, in place of an earlier reading of it. One that cannot be read is recorded as such.
    pub fn add(&mut self, from: Provenance, json: &str) -> Option<Key> {
        if self.expanded_bytes > MOST_EXPANDED_GIB << 30 && json.contains("\"compressedNodes\"") {
            let message = format!(
                "compressed workflows expand past the limit of {MOST_EXPANDED_GIB} GiB for one run; select fewer"
            );
            self.coverage.record_gap(Gap { kind: from.kind, namespace: None, message, essential: true });
            return self.add_presence(from, json);
        }
        self.try_add(from, json).unwrap_or_else(|cause| self.add_unreadable(from, json, cause))
    }

    fn try_add(&mut self, from: Provenance, json: &str) -> Result<Option<Key>, String> {
        Ok(match from.kind {
            Kind::Workflow => {
                let workflow = Workflow::decode(json)?;
                if workflow.compressed_size.is_some() {
                    self.expanded_bytes += workflow.nodes.bytes();
                }
                Some(self.workflows.put(from.adopt(workflow)))
            }
            Kind::CronWorkflow => Some(self.crons.put(from.adopt(decode(json)?))),
            Kind::MpiJob | Kind::PyTorchJob | Kind::TfJob => Some(self.replica_jobs.put(from.adopt(decode(json)?))),
            Kind::TrainJob => Some(self.train_jobs.put(from.adopt(decode(json)?))),
            Kind::TrainingRuntime | Kind::ClusterTrainingRuntime => Some(self.runtimes.put(from.adopt(decode(json)?))),
            Kind::JobSet | Kind::Job => Some(self.batches.put(from.adopt(decode(json)?))),
            Kind::WorkflowTaskResult => Some(self.task_results.put(from.adopt(decode(json)?))),
            Kind::Pod => Some(self.pods.put(from.adopt(decode(json)?))),
            // Optional evidence that cannot be read is simply not quoted.
            Kind::Event => decode(json).ok().filter(Event::is_warning).map(|event| self.events.put(from.adopt(event))),
            Kind::Deployment => {
                let deployment = decode::<Deployment>(json).ok().map(|deployment| from.adopt(deployment));
                deployment
                    .filter(|deployment| deployment.derived.controller.is_some())
                    .map(|found| self.deployments.put(found))
            }
            Kind::WorkflowTemplate | Kind::ClusterWorkflowTemplate => None,
        })
    }

    /// Records that an object exists, so that nothing takes it to be absent.
    pub fn add_presence(&mut self, from: Provenance, json: &str) -> Option<Key> {
        let bare: Bare = from.adopt(decode(json).ok()?);
        match from.kind {
            Kind::Pod => Some(self.pods.put(from.adopt(Pod::with_only(bare.meta)))),
            _ => Some(self.merely_present.put(bare)),
        }
    }

    pub fn add_unreadable(&mut self, from: Provenance, json: &str, cause: String) -> Option<Key> {
        let raw: Value = serde_json::from_str(json).unwrap_or_default();
        let text = |field: &str| raw["metadata"][field].as_str().unwrap_or_default().to_owned();
        let (api_version, kind) = (from.kind.api_version(from.version), from.kind.to_string());
        let object = ObjectRef { api_version, kind, namespace: text("namespace"), name: text("name") };
        self.workflows.retain(|earlier| earlier.meta.reference() != object);
        self.replica_jobs.retain(|earlier| earlier.meta.reference() != object);
        self.crons.retain(|earlier| earlier.meta.reference() != object);
        self.train_jobs.retain(|earlier| earlier.meta.reference() != object);
        self.batches.retain(|earlier| earlier.meta.reference() != object);
        let present = self.add_presence(from, json);
        if present.is_none() || !(from.kind == Kind::Pod || Kind::JOBS.contains(&from.kind)) {
            let namespace = Some(object.namespace.clone());
            let message = format!("{object} cannot be read");
            self.coverage.record_gap(Gap { kind: from.kind, namespace, message, essential: false });
        }
        let unreadable = Unreadable { object, cause, origin: from.origin };
        if !self.unreadable.contains(&unreadable) {
            self.unreadable.push(unreadable);
        }
        present
    }

    /// The objects of this name. A cluster has one at most, but two dumps may have two.
    pub fn named<'a>(&'a self, kind: Kind, namespace: &str, name: &str) -> impl Iterator<Item = &'a Meta> + use<'a> {
        fn metas<'a, T: View>(store: &'a Store<T>, kind: Kind, namespace: &str, name: &str) -> Vec<&'a Meta> {
            store.named(kind, namespace, name).map(View::meta).collect()
        }
        let judged = match kind {
            Kind::Workflow => metas(&self.workflows, kind, namespace, name),
            Kind::CronWorkflow => metas(&self.crons, kind, namespace, name),
            Kind::MpiJob | Kind::PyTorchJob | Kind::TfJob => metas(&self.replica_jobs, kind, namespace, name),
            Kind::TrainJob => metas(&self.train_jobs, kind, namespace, name),
            Kind::TrainingRuntime | Kind::ClusterTrainingRuntime => metas(&self.runtimes, kind, namespace, name),
            Kind::JobSet | Kind::Job => metas(&self.batches, kind, namespace, name),
            Kind::WorkflowTaskResult => metas(&self.task_results, kind, namespace, name),
            Kind::Pod => metas(&self.pods, kind, namespace, name),
            _ => Vec::new(),
        };
        judged.into_iter().chain(metas(&self.merely_present, kind, namespace, name))
    }

    pub fn jobs(&self) -> impl Iterator<Item = &dyn Job> {
        fn all<T: Job>(store: &Store<T>) -> impl Iterator<Item = &dyn Job> {
            store.iter().map(|job| job as &dyn Job)
        }
        all(&self.workflows).chain(all(&self.crons)).chain(all(&self.replica_jobs)).chain(all(&self.train_jobs))
    }

    pub fn job(&self, JobId { kind, namespace, name }: &JobId) -> Option<&dyn Job> {
        fn find<'a, T: Job>(store: &'a Store<T>, kind: Kind, namespace: &str, name: &str) -> Option<&'a dyn Job> {
            store.named(kind, namespace, name).next().map(|job| job as &dyn Job)
        }
        match kind {
            Kind::Workflow => find(&self.workflows, *kind, namespace, name),
            Kind::CronWorkflow => find(&self.crons, *kind, namespace, name),
            Kind::TrainJob => find(&self.train_jobs, *kind, namespace, name),
            _ => find(&self.replica_jobs, *kind, namespace, name),
        }
    }

    /// Whether all the job's pods were seen.
    pub fn has_pods_of(&self, job: &Meta) -> bool {
        self.coverage.basis(Kind::Pod, &job.namespace, &job.name).is_some()
    }

    pub fn runtime_of(&self, job: &TrainJob) -> Option<&Runtime> {
        let reference = &job.spec.runtime_ref;
        self.runtimes.named(reference.kind()?, &job.meta.namespace, &reference.name).next()
    }

    /// The JobSet or batch Job of this name, if `owner` controls it.
    pub fn batch_of(&self, owner: &Meta, kind: Kind, name: &str) -> Option<&Batch> {
        self.batches.named(kind, &owner.namespace, name).find(|batch| batch.meta.is_controlled_by(owner))
    }

    /// The JobSet or batch Job that controls this object.
    pub fn batch_above(&self, object: &Meta) -> Option<&Batch> {
        let owner = object.controller()?;
        self.batches.named(owner.kind()?, &object.namespace, &owner.name).find(|batch| owner.is(&batch.meta))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::objects::argo::Flow;

    #[test]
    fn past_the_limit_of_a_run_only_compressed_workflows_are_refused() {
        let mut snapshot = Snapshot { expanded_bytes: MOST_EXPANDED_GIB << 30, ..Snapshot::default() };
        for workflow in [Flow::new("a").compressed(), Flow::new("b").compressed(), Flow::new("c").json()] {
            snapshot.add(Provenance { kind: Kind::Workflow, version: "v1alpha1", origin: None }, &workflow.to_string());
        }
        assert_eq!(snapshot.jobs().map(|job| job.meta().name.as_str()).collect::<Vec<_>>(), ["a", "c"]);
        assert!(matches!(&snapshot.coverage.gaps[..], [Gap { essential: true, .. }]));
    }
}
