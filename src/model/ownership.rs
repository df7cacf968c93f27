//! What belongs to what: pods, batch Jobs and events to jobs, and workflows to controllers.

use std::collections::{BTreeSet, HashMap};

use super::batch::Batch;
use super::event::Event;
use super::keys;
use super::kind::Kind;
use super::meta::{Meta, Owner};
use super::pod::Pod;
use super::selection::JobId;
use super::snapshot::Snapshot;
use super::workflow::{Node, Workflow};

/// How firmly a pod that names a job belongs to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tie {
    /// An unbroken chain of owner uids, and the controller's marks. Only such a pod is ever deleted for its job.
    Owned,
    /// By only one of those, or by a chain that passes through something that was not seen.
    Labelled,
    /// It belongs to an earlier job of the same name, or to something else altogether.
    Other,
}

type Name<'a> = (Kind, &'a str, &'a str);

pub struct Ownership<'a> {
    snapshot: &'a Snapshot,
    claimants: HashMap<Name<'a>, Vec<&'a Pod>>,
    by_node: HashMap<(&'a str, &'a str), Vec<&'a Pod>>,
    batches: HashMap<Name<'a>, Vec<&'a Batch>>,
    instances: HashMap<&'a str, BTreeSet<&'a str>>,
    events: HashMap<(&'a str, &'a str, &'a str), Vec<&'a Event>>,
}

impl<'a> Ownership<'a> {
    pub fn of(snapshot: &'a Snapshot) -> Self {
        let mut index = Self {
            snapshot,
            claimants: HashMap::new(),
            by_node: HashMap::new(),
            batches: HashMap::new(),
            instances: HashMap::new(),
            events: HashMap::new(),
        };
        for pod in snapshot.pods.iter() {
            let namespace = pod.meta.namespace.as_str();
            if let Some((kind, name)) = index.claim(pod) {
                index.claimants.entry((kind, namespace, name)).or_default().push(pod);
            }
            if let Some(id) = pod.node_id() {
                index.by_node.entry((namespace, id)).or_default().push(pod);
            }
        }
        for batch in snapshot.batches.iter() {
            if let Some((kind, owner)) = batch.meta.controller().and_then(|owner| Some((owner.kind()?, owner))) {
                index.batches.entry((kind, &batch.meta.namespace, &owner.name)).or_default().push(batch);
            }
        }
        for started in snapshot.workflows.iter().filter(|workflow| !workflow.phase.is_empty()) {
            index.instances.entry(&started.meta.namespace).or_default().insert(started.instance_id());
        }
        for event in snapshot.events.iter() {
            let about = &event.involved_object;
            index.events.entry((&event.meta.namespace, &about.kind, &about.name)).or_default().push(event);
        }
        index.claimants.values_mut().for_each(|pods| pods.sort_by_key(|pod| (pod.meta.name.len(), &pod.meta.name)));
        index
    }

    /// The last owner that can be reached from the pod, through its Job and JobSet.
    pub fn top_owner(&self, pod: &'a Pod) -> Option<&'a Owner> {
        let mut object = &pod.meta;
        for _ in [Kind::Job, Kind::JobSet] {
            object = self.snapshot.batch_above(object).map_or(object, |batch| &batch.meta);
        }
        // A workflow can own a Job that it created, but that Job's pods are not the workflow's.
        let through_batch = object.controller().filter(|owner| owner.kind() != Some(Kind::Workflow));
        through_batch.or(pod.meta.controller().filter(|_| object.controller().is_some()))
    }

    /// The kind and name of the job that a pod says it is from.
    fn claim(&self, pod: &'a Pod) -> Option<(Kind, &'a str)> {
        let owner = self.top_owner(pod).and_then(|owner| Some((owner.kind()?, owner.name.as_str())));
        let labels = &pod.meta.labels;
        owner
            .filter(|(kind, _)| Kind::JOBS.contains(kind))
            .or(operated_kind(pod).zip(labels.get(keys::JOB_NAME)))
            .or(labels.get(keys::JOBSET_NAME).map(|name| (Kind::TrainJob, name)))
            .or(labels.get(keys::WORKFLOW).map(|name| (Kind::Workflow, name)))
    }

    pub fn claimed_job(&self, pod: &'a Pod) -> Option<JobId> {
        let (kind, name) = self.claim(pod)?;
        Some(JobId { kind, namespace: pod.meta.namespace.clone(), name: name.to_owned() })
    }

    pub fn tie(&self, job: &Meta, pod: &'a Pod) -> Tie {
        match self.top_owner(pod) {
            None if pod.meta.owner_references.is_empty() => Tie::Labelled,
            // A resource template can give a pod the workflow's owner reference and label, but Argo never stops it.
            _ if job.kind == Kind::Workflow && !has_marks(pod, job.kind, &job.name) => Tie::Other,
            Some(owner) if owner.is(job) && has_marks(pod, job.kind, &job.name) => Tie::Owned,
            Some(owner) if owner.is(job) => Tie::Labelled,
            Some(owner) if job.kind != Kind::Workflow && matches!(owner.kind(), Some(Kind::Job | Kind::JobSet)) => {
                Tie::Labelled
            }
            _ => Tie::Other,
        }
    }

    /// Every pod that names the job, however it is tied to it.
    pub fn claimants(&self, job: &'a Meta) -> &[&'a Pod] {
        self.claimants.get(&(job.kind, job.namespace.as_str(), job.name.as_str())).map_or(&[], Vec::as_slice)
    }

    pub fn pods_of(&self, job: &'a Meta) -> Vec<&'a Pod> {
        self.claimants(job).iter().copied().filter(|pod| self.tie(job, pod) != Tie::Other).collect()
    }

    /// The job's JobSet and batch Jobs.
    pub fn batches_of(&self, job: &'a Meta) -> Vec<&'a Batch> {
        let below = |owner: &'a Meta| {
            let named = self.batches.get(&(owner.kind, owner.namespace.as_str(), owner.name.as_str()));
            named.into_iter().flatten().copied().filter(move |batch| batch.meta.is_controlled_by(owner))
        };
        below(job).flat_map(|batch| [batch].into_iter().chain(below(&batch.meta))).collect()
    }

    /// The pod that the controller would take for this node's, which may be an earlier namesake's.
    pub fn pod_for(&self, workflow: &'a Workflow, node: &'a Node) -> Option<&'a Pod> {
        let by_name = |name: &String| self.snapshot.pods.named(Kind::Pod, &workflow.meta.namespace, name).next();
        self.pod_with_id(workflow, &node.id).or_else(|| workflow.pod_names(node).iter().find_map(by_name))
    }

    /// Whether some node that should have a pod has none.
    pub fn has_lost_pod(&self, workflow: &'a Workflow) -> bool {
        let mut expecting =
            workflow.nodes.iter().filter(|node| workflow.is_in_progress() && workflow.nodes.expects_pod(node));
        expecting.any(|node| self.pod_for(workflow, node).is_none())
    }

    pub fn pod_with_id(&self, workflow: &'a Workflow, id: &'a str) -> Option<&'a Pod> {
        let annotated = self.by_node.get(&(workflow.meta.namespace.as_str(), id))?.iter().copied();
        annotated.max_by_key(|pod| (self.tie(&workflow.meta, pod) != Tie::Other, pod.is_unfinished()))
    }

    /// The instance ids of the Argo controllers that have started a workflow here.
    pub fn instances_at_work(&self, namespace: &str) -> Vec<&'a str> {
        self.instances.get(namespace).into_iter().flatten().copied().collect()
    }

    /// The object's Warning events, the latest first.
    pub fn events_about(&self, object: &'a Meta) -> Vec<&'a Event> {
        let key = (object.namespace.as_str(), object.kind.names().kind, object.name.as_str());
        let named = self.events.get(&key).into_iter().flatten().copied();
        let mut events: Vec<_> = named.filter(|event| object.has_uid(&event.involved_object.uid)).collect();
        events.sort_by_key(|event| std::cmp::Reverse(event.last_seen()));
        events
    }
}

fn operated_kind(pod: &Pod) -> Option<Kind> {
    match pod.meta.labels.get(keys::OPERATOR_NAME)? {
        "mpi-operator" | "mpijob-controller" => Some(Kind::MpiJob),
        "pytorchjob-controller" => Some(Kind::PyTorchJob),
        "tfjob-controller" => Some(Kind::TfJob),
        _ => None,
    }
}

/// Whether the pod has all that the job's controller knows its own pods by.
pub fn has_marks(pod: &Pod, kind: Kind, job: &str) -> bool {
    let names_job = |label| pod.meta.labels.get(label) == Some(job);
    match kind {
        Kind::Workflow => {
            names_job(keys::WORKFLOW) && (pod.node_id().is_some() || pod.meta.labels.get(keys::COMPONENT).is_some())
        }
        Kind::TrainJob => names_job(keys::JOBSET_NAME),
        _ => names_job(keys::JOB_NAME) && operated_kind(pod) == Some(kind),
    }
}
