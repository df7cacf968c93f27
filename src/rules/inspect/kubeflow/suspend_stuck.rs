use crate::k8s::key_path::KeyPath;
use crate::kinds::batch::Batch;
use crate::kinds::trainer::TrainJob;
use crate::rules::inspect::prelude::*;

pub const RULE: Rule = Rule {
    id: "train-suspend-stuck",
    severity: Severity::Error,
    summary: "A TrainJob and its JobSet disagree about being suspended",
    doc: "
Trainer passes `spec.suspend` on to the JobSet. If that update is refused, a resumed job never starts, or a suspended
one keeps GPUs that its queue has given to another (trainer#3008).

It stays quiet where both are suspended, which is a queue and not a hang, and once either has finished.

Read the job's events and the controller's log for the refusal.",
    check: on!(TrainJob, check).blocking(Blame::Platform),
};

fn check(context: &Context, job: &TrainJob) -> Option<Diagnosis> {
    let meta = &job.meta;
    let job_set = Batch::of(context.snapshot, meta, Kind::JobSet, &meta.name)?;
    // The JobSet is read after the job, so it may already show a change that the job does not.
    let since = job.stage().since.max(meta.last_written()).max(job_set.meta.last_written());
    if job_set.spec.suspend == job.spec.suspend
        || job.stage().is_finished()
        || job_set.ending().is_some()
        || !context.lasted(since)
    {
        return None;
    }
    let gap =
        if job.spec.suspend { "is suspended, but its JobSet is not" } else { "is not suspended, but its JobSet is" };
    let diagnosis = Diagnosis::new(format!("{} {gap}", meta), since)
        .holding(context.graph.pods_of(meta))
        .quoting_events(context, [meta, &job_set.meta])
        .at(KeyPath::of(&["spec", "suspend"]));
    Some(diagnosis.run(
        "find why the JobSet's update is refused, here or in Trainer's log",
        context.options.suggest.on("describe", meta),
    ))
}
