use super::leaked;
use crate::model::job::Fate;
use crate::model::meta::Meta;
use crate::model::ownership::Tie;
use crate::model::remedy::Write;
use crate::rules::inspect::prelude::*;

pub const RULE: Rule = Rule {
    id: "job-pods-kept",
    severity: Severity::Warning,
    summary: "A finished job's pods run on, because its cleanPodPolicy keeps them",
    doc: "
An unset `cleanPodPolicy` means `None`. Workers and parameter servers never exit by themselves, so they keep their
GPUs after the job's end, while a queue takes them to be free (kueue#1574, trainer#774). Where `None` is explicit,
this is a note.

It stays quiet where only dead pods remain.

Set `runPolicy.cleanPodPolicy: Running`, and the operator cleans up. `reap --include-kept` deletes the pods that an
unset policy keeps, and never those of an explicit `None`.",
    check: Check::AnyJob(check),
};

fn check(context: &Context, job: &dyn Job) -> Option<Diagnosis> {
    let meta = job.meta();
    let since = job.stage().since;
    let mut pods = context.pods_for(RULE.id, meta);
    pods.retain(|pod| matches!(job.fate(pod), Fate::Kept { .. }) && context.ownership.tie(meta, pod) == Tie::Owned);
    let explicitly = job.fate(pods.first().filter(|_| context.lasted(since))?) == Fate::Kept { explicitly: true };

    let headline = format!(
        "{} ended {} ago, and still has {}",
        subject(meta),
        context.age(since),
        held_by(pods.iter().copied(), "pod")
    );
    let diagnosis = Diagnosis::new(headline, since)
        .severity_if(explicitly, Severity::Note)
        .evidence(if explicitly {
            "its cleanPodPolicy is None"
        } else {
            "it sets no cleanPodPolicy, and the default is None"
        })
        .items(pods.iter().map(|pod| pod_item(pod, pod.state())))
        .holding(pods.iter().copied());
    if explicitly {
        return Some(
            diagnosis.run("delete the job when you are done with its pods", context.terms.suggest.on("delete", meta)),
        );
    }
    let deletes = pods.iter().filter(|pod| !is_spared(meta) && !is_spared(&pod.meta)).map(|pod| delete(context, pod));
    let advice = "set runPolicy.cleanPodPolicy: Running in future jobs; to free these now";
    Some(diagnosis.remedy(deletes).run(advice, context.command("reap", meta, &["--include-kept"])))
}

/// Whoever asked that pods not be reaped as leaked did not mean them to be reaped as kept.
pub fn is_spared(object: &Meta) -> bool {
    object.ignores(RULE.id) || object.ignores(leaked::RULE.id)
}

pub fn delete(context: &Context, pod: &Pod) -> Write {
    let delete = Write::delete(&pod.meta, "kept only because the finished job sets no cleanPodPolicy");
    delete
        .withheld_if(!context.terms.consent.include_kept, "an unset cleanPodPolicy keeps it; --include-kept deletes it")
}
