use crate::k8s::key_path::KeyPath;
use crate::kinds::argo::Workflow;
use crate::rules::inspect::prelude::*;

pub const RULE: Rule = Rule {
    id: "argo-finalizer-stuck",
    severity: Severity::Error,
    summary: "A deleted workflow is held by its artifact-GC finalizer, and no GC pod is at work",
    doc: "
The workflow has ended and is being deleted, but `workflows.argoproj.io/artifact-gc` holds it, often with the condition
`ArtifactGCError` (argo-workflows#13499, fixed in v3.5.11; #13556, #12621, #16599).

It stays quiet while a GC pod runs, and while the workflow itself runs, since GC waits for its end.

There is no remedy here, because removing the finalizer abandons the artifacts for good. Mend the GC pod's
credentials, or accept that: `argo delete --force` removes the finalizer once, and `artifactGC.forceFinalizerRemoval`
does so whenever GC fails.",
    check: on!(Workflow, check),
};

fn check(context: &Context, workflow: &Workflow) -> Option<Diagnosis> {
    let meta = &workflow.meta;
    if !meta.is_terminating() || !meta.has_finalizer(keys::ARTIFACT_GC_FINALIZER) || !workflow.is_finished() {
        return None;
    }
    let collectors = || context.graph.claimants(meta).into_iter().filter(|pod| pod.is_argo_component("artifact-gc"));
    let since =
        meta.deletion_timestamp.max(workflow.finished_at).max(collectors().filter_map(|pod| pod.last_changed()).max());
    if collectors().any(|pod| !pod.is_finished()) || !context.lasted(since) || !context.knows_pods_of(workflow) {
        return None;
    }
    let headline = format!("{} has been held for {} by its artifact-GC finalizer", meta, context.age(since));
    let failure = workflow.conditions.first_true(&["ArtifactGCError"]);
    let diagnosis = Diagnosis::new(headline, since)
        .evidence(failure.map_or("no GC pod is at work".to_owned(), |failure| {
            format!("ArtifactGCError: {}", clipped(&failure.message))
        }))
        .evidence("one cause was fixed in Argo v3.5.11")
        .quoting_events(context, [meta])
        .at(KeyPath::of(&["metadata", "finalizers"]));
    Some(diagnosis.advice("mend artifact GC, or abandon the artifacts for good with `argo delete --force` (artifactGC.forceFinalizerRemoval always does)"))
}
