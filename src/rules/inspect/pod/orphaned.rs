use crate::model::key_path::KeyPath;
use crate::model::meta::Owner;
use crate::model::ownership::has_marks;
use crate::model::remedy::{Absence, Write};
use crate::model::selection::JobId;
use crate::rules::inspect::prelude::*;

pub const RULE: Rule = Rule {
    id: "pod-orphaned",
    severity: Severity::Error,
    summary: "A job's pod has outlived its owner",
    doc: "
The pod's owner is absent from a complete list, or its name now belongs to an object with another uid. The garbage
collector should have removed the pod. A pod with a job's labels and no owner at all, as `--cascade=orphan` leaves it,
is a warning.

It stays quiet where the owner's kind was not seen, for pods that are terminating or have a second owner, for
artifact-GC pods, for pods that the job's controller did not create, and while a job of that name is being deleted.

`reap` deletes the pod once a direct GET has confirmed that the owner is gone. One with no owner may have been left
on purpose, so it needs `--include-unowned`. Where the pod's Job or JobSet has outlived the job too, the advice is to
delete that, since it would replace the pod.",
    check: Check::Pod(check),
};

fn check(context: &Context, pod: &Pod) -> Option<Diagnosis> {
    let meta = &pod.meta;
    let since = meta.creation_timestamp;
    if meta.is_terminating() || pod.is_argo_component("artifact-gc") || !context.lasted(since) {
        return None;
    }
    let job = context.ownership.claimed_job(pod)?;
    if !has_marks(pod, job.kind, &job.name) {
        return None;
    }
    if context.snapshot.job(&job).is_some_and(|job| job.meta().is_terminating() || job.foreign_manager().is_some()) {
        return None;
    }
    let Some(owner) = missing_owner(context, pod, &job) else { return below_an_orphan(context, pod) };
    let unowned = owner.uid.is_none();
    let cause = match context.snapshot.named(owner.kind, &meta.namespace, &owner.name).next() {
        _ if unowned => format!("it has no owner, and there is no {} {}", job.kind, job.name),
        Some(_) => format!("its owner is gone; {} {} is a new one, with another uid", owner.kind, owner.name),
        None => format!("its owner, {} {}, is gone", owner.kind, owner.name),
    };
    let holds =
        if pod.gpus_held() > 0 { format!(" and holds {}", count(pod.gpus_held(), "GPU")) } else { String::new() };
    let delete = Write::delete(meta, cause.clone()).part(Vec::new(), vec![owner]).undated();
    let delete = delete.withheld_if(
        unowned && !context.terms.consent.include_unowned,
        "it may have been left on purpose; --include-unowned deletes it",
    );
    let diagnosis =
        Diagnosis::new(format!("{} has outlived its job; it is {}{holds}", subject(meta), pod.state()), since)
            .severity_if(unowned, Severity::Warning)
            .evidence(cause)
            .evidence_if(
                meta.has_finalizer(keys::POD_STATUS_FINALIZER),
                "Argo's status finalizer will hold it once it is deleted",
            )
            .holding([pod])
            .at(KeyPath::of(&["metadata", "name"]))
            .remedy([delete]);
    let flags: &[&str] = if unowned { &["--include-unowned"] } else { &[] };
    Some(diagnosis.run("delete it", context.terms.suggest.ours("reap", &job, flags)))
}

/// The pod's own Job exists, and would replace it; but that Job, or its JobSet, has lost the job above it.
fn below_an_orphan(context: &Context, pod: &Pod) -> Option<Diagnosis> {
    let batch = context.snapshot.batch_above(&pod.meta).filter(|_| pod.is_live())?;
    let top = &context.snapshot.batch_above(&batch.meta).unwrap_or(batch).meta;
    let (kind, owner) = lost_job(context, pod).filter(|_| !top.is_terminating() && top.owner_references.len() == 1)?;
    let headline = format!("{} has outlived its job; it is {}", subject(&pod.meta), pod.state());
    let diagnosis = Diagnosis::new(headline, pod.meta.creation_timestamp)
        .evidence(format!("its {} {} belongs to {kind} {}, which is gone", top.kind, top.name, owner.name))
        .holding([pod]);
    Some(diagnosis.run(
        format!("delete the {}, since it would replace a deleted pod", top.kind),
        context.terms.suggest.on("delete", top),
    ))
}

/// The job at the top of the pod's chain of owners, if it is known to be gone.
pub fn lost_job<'a>(context: &Context<'a>, pod: &'a Pod) -> Option<(Kind, &'a Owner)> {
    let (namespace, owner) = (&pod.meta.namespace, context.ownership.top_owner(pod)?);
    let kind = owner.kind().filter(|kind| Kind::JOBS.contains(kind))?;
    let exists = context.snapshot.named(kind, namespace, &owner.name).any(|job| owner.is(job));
    (!exists && context.knows(kind, namespace, &owner.name)).then_some((kind, owner))
}

fn missing_owner(context: &Context, pod: &Pod, job: &JobId) -> Option<Absence> {
    let named = |kind, name: &str| context.snapshot.named(kind, &job.namespace, name);
    // JobSets serve other projects too, so a JobSet's pod is ours only while its TrainJob exists.
    if job.kind == Kind::TrainJob && named(job.kind, &job.name).next().is_none() {
        return None;
    }
    let (kind, name, uid) = match pod.meta.owner_references.as_slice() {
        [] => (job.kind, &job.name, None),
        [owner] => (owner.kind()?, &owner.name, Some(owner.uid.clone())),
        _ => return None,
    };
    let is_own_chain = kind == job.kind || (kind == Kind::Job && matches!(job.kind, Kind::MpiJob | Kind::TrainJob));
    let exists = named(kind, name).any(|found| uid.as_ref().is_none_or(|uid| found.has_uid(uid)));
    (is_own_chain && !exists && context.knows(kind, &job.namespace, &job.name)).then(|| Absence {
        kind,
        name: name.clone(),
        uid,
    })
}
