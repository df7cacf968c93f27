use super::leaked;
use crate::finding::remedy::Write;
use crate::k8s::meta::{JobId, Meta};
use crate::rules::inspect::prelude::*;
use crate::snapshot::job::Cleanup;

pub const RULE: Rule = Rule {
    id: "job-pods-kept",
    severity: Severity::Warning,
    summary: "A finished job's pods run on, because its settings keep them",
    doc: "
An unset `cleanPodPolicy` means `None`. Workers and parameter servers never exit by themselves, so they keep their
GPUs after the job's end, while a queue takes them to be free (kueue#1574, trainer#774). Where `None` is explicit,
this is a note. A RayJob likewise keeps its RayCluster unless `shutdownAfterJobFinishes` is true.

It stays quiet where only dead pods remain.

Set `runPolicy.cleanPodPolicy: Running`, and the operator cleans up. `reap --include-kept` deletes the pods that an
unset policy keeps, and never those of an explicit `None`.",
    check: Check::job(check),
};

fn check(context: &Context, job: &dyn Job) -> Option<Diagnosis> {
    let meta = job.meta();
    let since = job.stage().since;
    let mut pods = context.pods_for(RULE.id, meta);
    pods.retain(|pod| matches!(job.cleanup(pod), Cleanup::Kept(_)) && context.graph.owns(meta, pod));
    let Cleanup::Kept(keeping) = job.cleanup(pods.first()?) else { return None };
    if !context.lasted(since) {
        return None;
    }
    let headline =
        format!("{} ended {} ago, and still has {}", meta, context.age(since), held_by(pods.iter().copied(), "pod"));
    let diagnosis = Diagnosis::new(headline, since)
        .severity_if(keeping.instead.is_none(), Severity::Note)
        .evidence(keeping.why)
        .evidence_if(job.stage().is_failed(), leaked::LOGS_GO_TOO)
        .items(pods.iter().map(|pod| pod_item(pod, pod.state())))
        .holding(pods.iter().copied());
    let suggest = &context.options.suggest;
    let Some(setting) = keeping.instead else {
        return Some(diagnosis.run("delete the job when you are done with its pods", suggest.on("delete", meta)));
    };
    let command = match leaked::replacer(context, pods[0]) {
        Some(part) => suggest.on("delete", part),
        None => context.command_to_delete(&JobId::of(meta), &pods, &["--include-kept"]),
    };
    let deletes = pods.iter().filter(|pod| !is_spared(meta) && !is_spared(&pod.meta)).map(|pod| delete(context, pod));
    Some(diagnosis.remedy(deletes).run(format!("set {setting} in future jobs; to free these now"), command))
}

/// Whoever asked that pods not be reaped as leaked did not mean them to be reaped as kept.
pub fn is_spared(object: &Meta) -> bool {
    object.ignores(RULE.id) || object.ignores(leaked::RULE.id)
}

pub fn delete(context: &Context, pod: &Pod) -> Write {
    let delete = Write::delete(&pod.meta, "kept only because the finished job sets no cleanPodPolicy");
    delete.withheld_if(
        !context.options.consent.include_kept,
        "an unset cleanPodPolicy keeps it; --include-kept deletes it",
    )
}
