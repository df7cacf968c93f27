use crate::model::finding::{Finding, Severity};
use crate::model::kind::Kind;
use crate::model::selection::{JobId, Selection};
use crate::model::snapshot::Unreadable;
use crate::rules::Rule;
use crate::rules::inspect::{Context, Verdict};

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

pub fn check<'a>(context: &'a Context, selection: &'a Selection) -> impl Iterator<Item = Verdict> + 'a {
    context.snapshot.unreadable.iter().filter_map(|Unreadable { object, cause, origin }| {
        let kind = Kind::of(&object.api_version, &object.kind)?;
        let job = Kind::JOBS.contains(&kind).then(|| JobId {
            kind,
            namespace: object.namespace.clone(),
            name: object.name.clone(),
        });
        let silenced = context.snapshot.named(kind, &object.namespace, &object.name).any(|meta| meta.ignores(PAGE.id));
        if silenced || job.as_ref().is_some_and(|job| !selection.includes_name(context.snapshot, job)) {
            return None;
        }
        let headline = format!("{object} cannot be read, so it was not checked");
        let mut finding =
            Finding::new(PAGE.id, PAGE.severity, object.clone(), headline, "correct that field".to_owned());
        finding.message.evidence.push(cause.clone());
        Some(Verdict::plain(Finding { job, ..finding }, *origin))
    })
}
