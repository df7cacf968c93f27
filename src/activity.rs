//! Whether a job is at work, as far as its objects show.

use jiff::{SignedDuration, Timestamp};

use crate::k8s::pod::Pod;
use crate::k8s::view::downcast;
use crate::kinds::argo::Workflow;
use crate::snapshot::graph::Graph;
use crate::snapshot::job::Job;

const START_UP: SignedDuration = SignedDuration::from_mins(5);

/// The pods that run its work now. A workflow's daemons and agents only serve that.
pub fn working_pods<'a>(job: &dyn Job, graph: &Graph<'a>) -> Vec<&'a Pod> {
    let mut pods = graph.pods_of(job.meta());
    pods.retain(|pod| pod.is_at_work());
    if let Some(workflow) = downcast::<Workflow>(job) {
        let serves =
            |pod: &Pod| pod.is_argo_component("agent") || workflow.node_of(pod).is_some_and(|node| node.daemoned);
        pods.retain(|pod| !serves(pod));
    }
    pods
}

/// Whether any of its work has ever run.
pub fn has_begun(job: &dyn Job, graph: &Graph) -> bool {
    job.records_work() || graph.pods_of(job.meta()).into_iter().any(Pod::has_begun)
}

/// The pod whose container failed and was restarted last while a peer ran on, and when it failed.
pub fn restarted_alone<'a>(working: &[&'a Pod]) -> Option<(&'a Pod, Timestamp)> {
    let starts = working.iter().flat_map(|pod| pod.workers()).filter_map(|it| it.state.running.as_ref()?.started_at);
    let longest_running = starts.min()?;
    let failures = working.iter().filter_map(|pod| {
        let ends = pod.workers().filter_map(|container| container.last_state.terminated.as_deref());
        Some((*pod, ends.filter(|end| end.exit_code != 0).filter_map(|end| end.finished_at).max()?))
    });
    // Pods often crash once or twice while their peers come up.
    let is_under_way = |failed: &Timestamp| failed.duration_since(longest_running) > START_UP;
    failures.filter(|(_, failed)| is_under_way(failed)).max_by_key(|(_, failed)| *failed)
}
