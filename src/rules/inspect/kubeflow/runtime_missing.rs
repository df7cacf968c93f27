use crate::k8s::key_path::KeyPath;
use crate::kinds::batch::Batch;
use crate::kinds::trainer::{TrainJob, other_runtime};
use crate::rules::inspect::prelude::*;

pub const RULE: Rule = Rule {
    id: "train-runtime-missing",
    severity: Severity::Error,
    summary: "An unfinished TrainJob refers to a runtime that does not exist",
    doc: "
Without its runtime a TrainJob gets no JobSet. One that has started runs on, which is a warning: the webhook refuses
every update to it, so it cannot be suspended or resumed. `runtimeRef.kind` defaults to `ClusterTrainingRuntime`, so a
namespaced runtime of that name is not found unless the kind is given.

It stays quiet where runtimes of that kind were not seen.

Create the runtime. `runtimeRef` cannot be changed, so a wrong one needs a new job.",
    check: on!(TrainJob, check).blocking(Blame::User),
};

pub fn check(context: &Context, job: &TrainJob) -> Option<Diagnosis> {
    let (meta, reference) = (&job.meta, &job.spec.runtime_ref);
    let kind = reference.kind()?;
    let since = meta.stored_at();
    let exists = |kind| context.snapshot.named(kind, &meta.namespace, &reference.name).next().is_some();
    if job.stage().is_finished()
        || !context.lasted(since)
        || exists(kind)
        || !context.knows(kind, &meta.namespace, &reference.name)
    {
        return None;
    }
    let started = Batch::of(context.snapshot, meta, Kind::JobSet, &meta.name).is_some();
    let other = other_runtime(kind);
    let diagnosis =
        Diagnosis::new(format!("{} refers to {kind} {}, which does not exist", meta, reference.name), since)
            .severity_if(started, Severity::Warning)
            .evidence_if(started, "it runs on, but the webhook refuses every update, such as a suspend")
            .evidence_if(exists(other), format!("there is a {other} of that name"))
            .at(KeyPath::of(&["spec", "runtimeRef", "name"]));
    Some(diagnosis.advice(if exists(other) {
        format!("create the job again with runtimeRef.kind: {other}")
    } else {
        format!("create that {kind}")
    }))
}
