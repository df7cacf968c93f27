use super::orphaned;
use crate::kinds::argo::Workflow;
use crate::rules::inspect::prelude::*;

pub const RULE: Rule = Rule {
    id: "pod-terminating",
    severity: Severity::Warning,
    summary: "A pod is long past the time by which it should have been deleted",
    doc: "
A finalizer holds the pod, or its machine is unreachable and no kubelet confirms that it stopped. It keeps its GPUs
and its name, so a worker of that name cannot be replaced (kueue#1339, #6149).

It stays quiet inside the pod's own grace period, and for the pods that Argo's own rules cover.

Check the finalizer's controller, or the machine. The pod is never forced, since its process may still be running.",
    check: Check { job: Some(check), pod: Some(check_without_a_job) },
};

const ADVICE: &str =
    "check the finalizer's controller, or the machine; force nothing until the process is known to have stopped";

/// `deletionTimestamp` already includes the pod's grace period.
pub fn overdue(context: &Context, pod: &Pod) -> bool {
    context.lasted(pod.meta.deletion_timestamp)
}

pub fn describe(pod: &Pod) -> String {
    let machine =
        if pod.spec.node_name.is_empty() { String::new() } else { format!(" on node {}", pod.spec.node_name) };
    let finalizers = &pod.meta.finalizers;
    let held = if finalizers.is_empty() {
        "with no finalizer".to_owned()
    } else {
        format!("held by {}", some_of(finalizers, 5))
    };
    format!("terminating{machine}, {held}")
}

fn check(context: &Context, job: &dyn Job) -> Option<Diagnosis> {
    let meta = job.meta();
    let workflow = downcast::<Workflow>(job);
    let is_argos = |pod: &Pod| {
        pod.meta.has_finalizer(keys::POD_STATUS_FINALIZER)
            || workflow.is_some_and(|workflow| workflow.open_node_of(pod).is_some())
    };
    let mut pods = context.pods_for(RULE.id, meta);
    pods.retain(|pod| overdue(context, pod) && !is_argos(pod));
    let since = pods.iter().map(|pod| pod.meta.deletion_timestamp).min()?;
    let headline = format!(
        "{} has {} that should have stopped {} ago",
        meta,
        count(pods.len(), "terminating pod"),
        context.age(since)
    );
    let diagnosis = Diagnosis::new(headline, since)
        .items(pods.iter().map(|pod| pod_item(pod, describe(pod))))
        .holding(pods.iter().copied())
        .quoting_events(context, pods.iter().map(|pod| &pod.meta));
    Some(diagnosis.advice(ADVICE))
}

fn check_without_a_job(context: &Context, claim: &Claim) -> Option<Diagnosis> {
    let pod = claim.pod;
    let (meta, since) = (&pod.meta, pod.meta.deletion_timestamp);
    if !overdue(context, pod) || meta.has_finalizer(keys::POD_STATUS_FINALIZER) {
        return None;
    }
    let (kind, job) = orphaned::lost_job(context, claim)?;
    let diagnosis = Diagnosis::new(format!("{} should have stopped {} ago", meta, context.age(since)), since)
        .evidence(format!("its {kind} {} is gone, and it is {}", job.name, describe(pod)))
        .holding([pod])
        .quoting_events(context, [meta]);
    Some(diagnosis.advice(ADVICE))
}
