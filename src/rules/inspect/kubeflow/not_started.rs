use jiff::Timestamp;

use super::runtime_missing;
use crate::k8s::meta::Meta;
use crate::kinds::batch::Batch;
use crate::kinds::kubeflow::ReplicaJob;
use crate::kinds::trainer::TrainJob;
use crate::rules::inspect::prelude::*;

pub const RULE: Rule = Rule {
    id: "job-not-started",
    severity: Severity::Error,
    summary: "A training job's operator has not started it",
    doc: "
An MPIJob, PyTorchJob or TFJob has no conditions at all, or a TrainJob has no JobSet. The operators report an invalid
spec, a name that is taken or too long, and a refused create only as events, which the finding quotes while they last
(mpi-operator#604, trainer#3671). A mistyped `managedBy` gives not even an event.

It stays quiet for a job that is young, suspended, run by MultiKueue, or was never applied.

Read the events, run `lint --live` on the job, and check that its operator is up.",
    check: Check::job(check),
};

fn check(context: &Context, job: &dyn Job) -> Option<Diagnosis> {
    match downcast(job) {
        Some(replica_job) => check_replica_job(context, replica_job),
        None => check_train_job(context, downcast(job)?),
    }
}

fn check_replica_job(context: &Context, job: &ReplicaJob) -> Option<Diagnosis> {
    let since = job.meta.stored_at();
    let silent = job.status.conditions.0.is_empty() && !job.spec.run_policy.suspend;
    (silent && is_overdue(context, &job.meta, since)).then(|| diagnose(context, job, since, "has no conditions"))
}

fn check_train_job(context: &Context, job: &TrainJob) -> Option<Diagnosis> {
    let meta = &job.meta;
    let stage = job.stage();
    let since = meta.stored_at().and(stage.since);
    let lacks_job_set = || {
        Batch::of(context.snapshot, meta, Kind::JobSet, &meta.name).is_none()
            && context.knows(Kind::JobSet, &meta.namespace, &meta.name)
    };
    if stage.is_finished() || job.spec.suspend || !is_overdue(context, meta, since) || !lacks_job_set() {
        return None;
    }
    let taken = context.snapshot.named(Kind::JobSet, &meta.namespace, &meta.name).next().is_some();
    let diagnosis = diagnose(context, job, since, "has no JobSet")
        .evidence_if(taken, "a JobSet of its name belongs to something else");
    Some(match runtime_missing::check(context, job) {
        Some(cause) => {
            Diagnosis { command: None, ..diagnosis.caused_by(runtime_missing::RULE.id, meta).advice(cause.advice) }
        }
        None => diagnosis,
    })
}

fn is_overdue(context: &Context, job: &Meta, since: Option<Timestamp>) -> bool {
    context.lasted(since) && !job.is_terminating()
}

fn diagnose(context: &Context, job: &dyn Job, since: Option<Timestamp>, lack: &str) -> Diagnosis {
    let meta = job.meta();
    let headline = format!("{} has not started: after {} it {lack}", meta, context.age(since));
    let diagnosis = Diagnosis::new(headline, since).quoting_events(context, [meta]);
    match job.foreign_manager() {
        Some(manager) => diagnosis
            .evidence(format!("its managedBy is {manager}, so its usual operator passes it over"))
            .advice("check that such a controller runs; managedBy cannot be changed, so a typo needs a new job"),
        None => diagnosis.run(
            "check that its operator is up, and that it accepts the spec",
            context.options.suggest.on("describe", meta),
        ),
    }
}
