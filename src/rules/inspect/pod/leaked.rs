use crate::model::job::Fate;
use crate::model::ownership::Tie;
use crate::model::remedy::Write;
use crate::rules::inspect::prelude::*;

pub const RULE: Rule = Rule {
    id: "pod-leaked",
    severity: Severity::Error,
    summary: "A job has ended, and pods that should have gone with it remain",
    doc: "
For a Workflow, these are live pods of a finished workflow or node, such as a daemon or an agent that missed its
signal. For an MPIJob, PyTorchJob or TFJob, they are the pods that `cleanPodPolicy` should have removed. For a
TrainJob, they are its live pods. A pod counts only if a chain of controller references ties it to the job, and it has
the labels that the job's controller gives its own pods.

It stays quiet for finished pods that are kept for their logs, pods that are already terminating, artifact-GC pods,
an MPIJob's launcher, pods that a `resource` template made, and pods that the policy keeps (see `job-pods-kept`). Argo
stops a pod by signal, so a workflow's pod first gets its whole `terminationGracePeriodSeconds`.

`reap` deletes them, with their normal grace period. It leaves the pods of a batch Job that is still active, since the
Job would replace them.",
    check: Check::AnyJob(check),
};

fn check(context: &Context, job: &dyn Job) -> Option<Diagnosis> {
    let meta = job.meta();
    let owned =
        context.pods_for(RULE.id, meta).into_iter().filter(|pod| context.ownership.tie(meta, pod) == Tie::Owned);
    let leaked: Vec<_> = owned
        .filter_map(|pod| match job.fate(pod) {
            Fate::Leaked { since } if context.lasted(since) => Some((pod, since)),
            _ => None,
        })
        .collect();
    let since = leaked.iter().map(|(_, since)| *since).min()?;
    let pods = || leaked.iter().map(|(pod, _)| *pod);

    let left = if pods().all(Pod::is_unfinished) { held_by(pods(), "pod") } else { count(leaked.len(), "pod") };
    let headline = format!("{} has {left} that should have gone {} ago", subject(meta), context.age(since));
    let diagnosis = Diagnosis::new(headline, since).items(pods().map(|pod| pod_item(pod, pod.state()))).holding(pods());
    let active_job = |pod: &Pod| context.snapshot.batch_above(&pod.meta).filter(|batch| batch.ending().is_none());
    let deletes = pods().map(|pod| {
        delete(job, pod).withheld_if(active_job(pod).is_some(), "its Job is still active, and would replace it")
    });
    let diagnosis = diagnosis.remedy(deletes);
    Some(match pods().map(active_job).collect::<Option<Vec<_>>>().and_then(|jobs| jobs.first().copied()) {
        Some(active) => diagnosis.run(
            "check the JobSet controller; a Job replaces a deleted pod, so delete the Job",
            context.terms.suggest.on("delete", &active.meta),
        ),
        None => diagnosis.run("delete them", context.command("reap", meta, &[])),
    })
}

pub fn delete(job: &dyn Job, pod: &Pod) -> Write {
    let stage = job.stage();
    let ended = if stage.finished { format!("the job is {}", stage.name) } else { "its node has ended".to_owned() };
    let gpus = if pod.gpus_held() > 0 { format!("; frees {}", count(pod.gpus_held(), "GPU")) } else { String::new() };
    Write::delete(&pod.meta, format!("{}, though {ended}{gpus}", pod.status.phase))
}
