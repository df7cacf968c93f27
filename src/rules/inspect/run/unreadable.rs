use crate::finding::{Finding, Severity};
use crate::k8s::meta::{JobId, Meta};
use crate::rules::Rule;
use crate::rules::inspect::Verdict;
use crate::snapshot::Unreadable;
use crate::snapshot::world::World;

pub const PAGE: Rule = Rule {
    id: "object-unreadable",
    severity: Severity::Error,
    summary: "An object has a field that cannot be read",
    doc: "
A field that rules read has the wrong type, or a workflow's `compressedNodes` is corrupt or expands past the limit.
In a file, a job's `apiVersion` or `kind` may also be mistyped. The object's own controller cannot read it either.
The object is not judged and nothing is written to it, but it still counts as present: its pods are not orphans. All
other objects are checked as usual.

Unknown fields, unknown phases and `null` are fine.

Look at the field that the finding names.",
    check: (),
};

pub fn check(world: &World) -> Vec<Verdict> {
    let verdicts = world.snapshot.unreadable.iter().filter_map(|Unreadable { object, cause, origin }| {
        let kind = object.kind()?;
        let present: Vec<&Meta> = world.snapshot.named(kind, &object.namespace, &object.name).collect();
        let is_job = kind.is_job() && present.iter().all(|meta| meta.is_job());
        let job = is_job.then(|| JobId::new(kind, &object.namespace, &object.name));
        if present.iter().any(|meta| meta.ignores(PAGE.id)) || job.as_ref().is_some_and(|job| !world.selects(job)) {
            return None;
        }
        let headline = format!("{object} cannot be read, so it was not checked");
        let mut finding =
            Finding::new(PAGE.id, PAGE.severity, object.clone(), headline, "correct that field".to_owned());
        finding.message.evidence.push(cause.clone());
        Some(Verdict::plain(Finding { job, ..finding }, *origin))
    });
    verdicts.collect()
}
