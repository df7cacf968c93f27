use super::trouble::{self, Trouble};
use crate::k8s::pod::ContainerStatus;
use crate::kinds::batch::Batch;
use crate::rules::inspect::prelude::*;

pub const RULE: Rule = Rule {
    id: "pod-sidecar-running",
    severity: Severity::Warning,
    summary: "A pod's work has ended, and a sidecar keeps the pod running",
    doc: "
A pod ends only when all its containers have. A proxy or an agent that a webhook injected never does, so the job never
ends either, and the pod keeps its GPUs (kubernetes#73118, argo-workflows#5337). Argo signals such a container, but
only if the controller may use `pods/exec` and the container has a `kill` command.

It stays quiet for a native sidecar (an init container with `restartPolicy: Always`), which the kubelet stops, and
while another container of the job's own template is at work.

Make it a native sidecar, or turn its injection off. For Istio that is the label `sidecar.istio.io/inject: \"false\"` on
the pod template; on the job itself it does nothing.",
    check: Check::job(check).blocking(Blame::Platform),
};

/// The containers that the Kubeflow operators take for the work.
const TRAINERS: &[&str] = &["pytorch", "tensorflow"];

fn check(context: &Context, job: &dyn Job) -> Option<Diagnosis> {
    let (diagnosis, _) =
        trouble::fold(context, RULE.id, job, "that only a sidecar keeps running", |pod| outlived(context, pod))?;
    let mut idle = context.graph.pods_of(job.meta());
    idle.retain(|pod| outlived(context, pod).is_some());
    let advice =
        "stop that container; for later jobs make it a native sidecar, or turn its injection off in the pod template";
    Some(diagnosis.holding(idle).advice(advice))
}

fn outlived(context: &Context, pod: &Pod) -> Option<Trouble> {
    let (ended, running): (Vec<&ContainerStatus>, Vec<&ContainerStatus>) =
        pod.regular_containers().iter().partition(|container| container.state.terminated.is_some());
    if !pod.is_running() || ended.is_empty() || running.is_empty() {
        return None;
    }
    let template = context.snapshot.owner_of(&pod.meta).and_then(|owner| downcast::<Batch>(owner.view()));
    let own = template.map_or(&[][..], |job| &job.derived.containers);
    let is_sidecar = |it: &&ContainerStatus| pod.is_helper(it) || (!own.is_empty() && !own.contains(&it.name));
    let has = |containers: &[&ContainerStatus], names: &[&str]| containers.iter().any(|it| names.contains(&&*it.name));
    // Argo's own container ends once all the work has, and its outputs are saved.
    let is_over = has(&ended, &["wait"])
        || has(&ended, TRAINERS)
        || (running.iter().all(is_sidecar) && !has(&running, &["wait", "supervisor"]));
    let names = |containers: &[&ContainerStatus]| some_of(containers.iter().map(|container| &container.name), 3);
    let since = ended.iter().filter_map(|container| container.state.terminated.as_ref()?.finished_at).max();
    is_over.then(|| Trouble { detail: format!("{} ended, and {} runs on", names(&ended), names(&running)), since })
}
