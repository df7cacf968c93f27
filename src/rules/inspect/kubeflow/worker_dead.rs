use crate::kinds::kubeflow::ReplicaJob;
use crate::rules::inspect::pod::oom_killed;
use crate::rules::inspect::prelude::*;

pub const RULE: Rule = Rule {
    id: "mpi-worker-dead",
    severity: Severity::Warning,
    summary: "An unfinished MPIJob has a failed worker that nothing will replace",
    doc: "
mpi-operator only counts a worker that failed for any reason but eviction. It neither fails the job nor replaces the
pod while that exists, so the launcher usually waits for ever (mpi-operator#90, #152).

It stays quiet for workers that succeeded, and for jobs that are seen to be elastic.

Run `why` while the worker's log exists. Then delete the pod to get a new one, or delete the job.",
    check: on!(ReplicaJob, check).blocking(Blame::Unknown),
};

fn check(context: &Context, job: &ReplicaJob) -> Option<Diagnosis> {
    if !job.is_mpi_v2() || job.ending().is_some() || job.derived.elastic || job.spec.run_policy.suspend {
        return None;
    }
    let pods = context.pods_for(RULE.id, &job.meta);
    let failed =
        pods.iter().copied().filter(|pod| job.is_worker(pod) && pod.status.phase == "Failed" && !pod.is_evicted());
    let dead: Vec<&Pod> =
        failed.filter(|pod| !pod.meta.is_terminating() && context.lasted(pod.last_changed())).collect();
    let first = dead.first()?;
    let since = dead.iter().filter_map(|pod| pod.last_changed()).min();
    let headline = format!(
        "{} lost {} {} ago, which the operator does not replace",
        job.meta,
        count(dead.len(), "worker"),
        context.age(since)
    );
    let mut diagnosis = Diagnosis::new(headline, since)
        .items(
            dead.iter()
                .map(|pod| pod_item(pod, format!("{} {}", pod.state(), clipped(&pod.status.message)).trim_end())),
        )
        .evidence(format!("that leaves {}", held_by(pods.iter().copied(), "pod")))
        .holding(pods.iter().copied())
        .quoting_events(context, dead.iter().map(|pod| &pod.meta));
    if oom_killed::killed_container(first).is_some() {
        diagnosis = diagnosis.caused_by(oom_killed::RULE.id, &job.meta);
    }
    let advice = format!("find what it died of, and only then delete pod {} to get a new one", first.meta.name);
    Some(diagnosis.began_in(first).run(advice, context.command("why", &job.meta, &[])))
}
