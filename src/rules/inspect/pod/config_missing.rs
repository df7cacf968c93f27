use super::trouble::{self, Trouble};
use crate::k8s::phrase::Phrase;
use crate::rules::inspect::prelude::*;

pub const RULE: Rule = Rule {
    id: "pod-config-missing",
    severity: Severity::Warning,
    summary: "A job's pods wait for a Secret or a ConfigMap",
    doc: "
A variable from a missing Secret, ConfigMap or key shows as `CreateContainerConfigError`. A missing volume shows only
in a `FailedMount` event, so that is found only where events may be read.

It stays quiet for an old event on a pod that has started since.

Create what the message names, in the job's namespace. The kubelet then starts the pod by itself.",
    check: Check::job(check).blocking(Blame::User),
};

fn check(context: &Context, job: &dyn Job) -> Option<Diagnosis> {
    let (diagnosis, pod) = trouble::fold(context, RULE.id, job, "whose configuration cannot be put together", |pod| {
        let for_variable = trouble::waiting(pod, &["CreateContainerConfigError"]).map(|(_, trouble)| trouble);
        for_variable.or_else(|| for_volume(context, pod))
    })?;
    let lacks_token = pod.is_argo_component("agent") && diagnosis.items[0].detail.contains("service-account-token");
    let tip = "the agent needs a Secret of type kubernetes.io/service-account-token for its service account";
    Some(
        diagnosis.evidence_if(lacks_token, tip).advice(
            "create the Secret, ConfigMap or key that it names, in this namespace; the pod then starts by itself",
        ),
    )
}

pub fn for_volume(context: &Context, pod: &Pod) -> Option<Trouble> {
    // Volumes are mounted before any image is pulled or any container starts.
    let is_past_mounting = pod
        .containers()
        .any(|container| !matches!(container.state.reason(), Some("ContainerCreating" | "PodInitializing")));
    if !pod.is_live() || pod.status.phase != "Pending" || is_past_mounting {
        return None;
    }
    let events = context.graph.events_about(&pod.meta);
    let failure =
        events.iter().find(|event| event.reason == "FailedMount" && Phrase::NotFound.is_in(&event.message))?;
    Some(Trouble { detail: format!("FailedMount {}", clipped(&failure.message)), since: pod.started_at() })
}
