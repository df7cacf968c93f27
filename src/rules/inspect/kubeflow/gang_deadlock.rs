use crate::k8s::key_path::KeyPath;
use crate::kinds::batch::Batch;
use crate::kinds::kubeflow::ReplicaJob;
use crate::rules::inspect::prelude::*;

pub const RULE: Rule = Rule {
    id: "mpi-gang-deadlock",
    severity: Severity::Error,
    summary: "The gang waits for the launcher, and the launcher waits for the gang",
    doc: "
Under gang scheduling no worker is placed until `minAvailable` pods exist, by default the workers and the launcher.
With `launcherCreationPolicy: WaitForWorkersReady` the launcher is created only once the workers are ready, so the job
never starts (mpi-operator#608).

It stays quiet unless the pods are in the job's own pod group and none has a node, and where
`minAvailable` is at most the number of workers.

Set `runPolicy.schedulingPolicy.minAvailable` to the number of workers, or use `AtStartup`.",
    check: on!(ReplicaJob, check),
};

pub fn check(context: &Context, job: &ReplicaJob) -> Option<Diagnosis> {
    let meta = &job.meta;
    let workers = i64::from(job.worker_count());
    let minimum = job.spec.run_policy.scheduling_policy.min_available.unwrap_or(workers + 1);
    // The operator waits for the workers under any policy but its default.
    let waits = !matches!(job.spec.launcher_creation_policy.as_str(), "" | "AtStartup");
    if !job.is_mpi_v2() || job.ending().is_some() || job.spec.run_policy.suspend || !waits || minimum <= workers {
        return None;
    }
    let pods = context.graph.pods_of(meta);
    let waits_for_gang = |pod: &&Pod| {
        // The operator names its group after the job. Volcano makes up one of its own for any other pod.
        let groups = [pod.meta.labels.get(keys::POD_GROUP), pod.meta.annotations.get(keys::VOLCANO_GROUP)];
        let is_unplaced = pod.status.phase == "Pending" && pod.spec.node_name.is_empty();
        groups.contains(&Some(&meta.name)) && job.is_worker(pod) && is_unplaced
    };
    let since = pods.iter().map(|pod| pod.started_at()).max()?;
    let has_launcher = Batch::of(context.snapshot, meta, Kind::Job, &job.launcher_name()).is_some();
    // With every pod a waiting worker there is no launcher pod, and that is what the gang lacks.
    if has_launcher || !pods.iter().all(waits_for_gang) || !context.lasted(since) || !context.knows_pods_of(job) {
        return None;
    }
    let diagnosis = Diagnosis::new(format!("{} has been deadlocked for {}", meta, context.age(since)), since)
        .evidence(format!(
            "its gang needs {minimum} pods, but the launcher is created only once the {workers} workers are ready"
        ))
        .at(KeyPath::of(&["spec", "launcherCreationPolicy"]))
        .blocks(Blame::User);
    Some(diagnosis.advice(format!(
        "set runPolicy.schedulingPolicy.minAvailable to {workers}, or launcherCreationPolicy to AtStartup"
    )))
}
