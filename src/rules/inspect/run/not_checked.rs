use std::collections::BTreeSet;

use crate::model::finding::{Finding, ObjectRef, Severity};
use crate::model::job::Job;
use crate::model::kind::Kind;
use crate::model::selection::{JobId, Selection};
use crate::rules::Rule;
use crate::rules::inspect::{Context, Verdict};

pub const PAGE: Rule = Rule {
    id: "not-checked",
    severity: Severity::Note,
    summary: "Evidence that a rule needs was not seen",
    doc: "
Absent is not unknown: no rule concludes from what was not seen. This note says which checks were left out, and
`summary.complete` is then false. The causes are a read that failed or was forbidden, a file that holds no object
of some kind, and a workflow whose nodes are offloaded to a database.

Events and the controllers' Deployments are optional, so a run that may not read them has no such note.

Grant the read that the note names, or add that kind to the file. `snapshot` writes a file with all of them.",
    check: (),
};

pub fn check(
    context: &Context,
    selection: &Selection,
    jobs: &[&dyn Job],
    mut unseen: BTreeSet<(Kind, String)>,
) -> Vec<Verdict> {
    let snapshot = context.snapshot;
    // Whatever the rules asked, the pods and GPUs that a job holds are unknown without its pods.
    let applied = jobs.iter().map(|job| job.meta()).filter(|job| job.kind != Kind::CronWorkflow && !job.uid.is_empty());
    unseen
        .extend(applied.filter(|job| !context.snapshot.has_pods_of(job)).map(|job| (Kind::Pod, job.namespace.clone())));

    let failed = snapshot.coverage.gaps.iter().map(|gap| {
        let help = "run again once that can be read";
        note(any(gap.kind, gap.namespace.as_deref().unwrap_or_default()), gap.message.clone(), help)
    });
    let missing = unseen.into_iter().filter(|(kind, namespace)| !snapshot.coverage.failed(*kind, namespace));
    let missing = missing.map(|(kind, namespace)| {
        let place = if namespace.is_empty() { String::new() } else { format!(" of namespace {namespace}") };
        let headline = format!("the {kind}s{place} were not seen, so nothing that rests on them was checked");
        note(any(kind, &namespace), headline, &format!("add {} to the input, or inspect the cluster", kind.resource()))
    });
    let offloaded =
        snapshot.workflows.iter().filter(|workflow| workflow.offloaded && selection.includes(snapshot, &workflow.meta));
    let offloaded =
        offloaded.filter(|workflow| !workflow.is_finished() && !workflow.meta.ignores(PAGE.id)).map(|workflow| {
            let object = workflow.meta.reference();
            let headline = format!("the nodes of {object} are offloaded to a database, so they were not checked");
            let finding = note(object, headline, "`argo get` shows them, through the Argo server").finding;
            Verdict::plain(Finding { job: Some(JobId::of(&workflow.meta)), ..finding }, workflow.meta.origin)
        });
    failed.chain(missing).chain(offloaded).collect()
}

fn any(kind: Kind, namespace: &str) -> ObjectRef {
    let api_version = kind.preferred_api_version();
    ObjectRef { api_version, kind: kind.to_string(), namespace: namespace.to_owned(), name: String::new() }
}

fn note(object: ObjectRef, headline: String, help: &str) -> Verdict {
    Verdict::plain(Finding::new(PAGE.id, PAGE.severity, object, headline, help.to_owned()), None)
}
