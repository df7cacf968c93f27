//! From a snapshot to a file that can go into a public bug report.
//!
//! The allow-list is the model itself: a view has only the fields that rules read, so nothing else can be written.

use std::collections::HashSet;

use anyhow::Result;
use serde_json::Value;

use super::header::{self, Header};
use super::redact::{self, Redaction};
use super::select;
use crate::model::finding::ObjectRef;
use crate::model::kind::Kind;
use crate::model::meta::Meta;
use crate::model::selection::Selection;
use crate::model::snapshot::{Snapshot, Unreadable};
use crate::model::store::Store;
use crate::model::view::{View, prune};

/// The items of the file, the header first. Each is made when its turn comes, since JSON values are large.
pub fn save<'a>(
    snapshot: &'a Snapshot,
    selection: &Selection,
    redaction: &'a Redaction,
) -> Result<impl Iterator<Item = Result<Value>> + use<'a>> {
    let needed = select::needed(snapshot, selection);
    let items = [
        among(&snapshot.workflows, &needed),
        among(&snapshot.crons, &needed),
        among(&snapshot.replica_jobs, &needed),
        among(&snapshot.train_jobs, &needed),
        among(&snapshot.merely_present, &needed),
        among(&snapshot.runtimes, &needed),
        among(&snapshot.batches, &needed),
        among(&snapshot.task_results, &needed),
        among(&snapshot.pods, &needed),
        among(&snapshot.events, &needed),
        among(&snapshot.deployments, &needed),
    ]
    .concat();
    let header = serde_json::to_value(header_of(snapshot, selection, &needed, items.len()))?;
    let header = typed(header::API_VERSION, header::KIND, header);
    Ok(std::iter::once(Ok(header)).chain(items.into_iter().map(|item| item.redacted(redaction))))
}

fn among<'a, T: View + Clone>(views: &'a Store<T>, needed: &HashSet<ObjectRef>) -> Vec<&'a dyn Item> {
    views.iter().filter(|view| needed.contains(&view.meta().reference())).map(|view| view as &dyn Item).collect()
}

fn header_of(snapshot: &Snapshot, selection: &Selection, needed: &HashSet<ObjectRef>, objects: usize) -> Header {
    let stubs = || snapshot.merely_present.iter().map(View::meta);
    let jobs = snapshot.jobs().map(|job| job.meta()).chain(stubs()).filter(|job| needed.contains(&job.reference()));
    let mut coverage = snapshot.coverage.clone();
    let namespaces: HashSet<&str> = needed.iter().map(|object| object.namespace.as_str()).collect();
    coverage.forget_inferred_outside(&namespaces);
    for gap in &mut coverage.gaps {
        // The server's own words name it and the user.
        (gap.message, gap.essential) = (format!("{} could not be read", gap.kind.resource()), false);
    }
    let is_kept = |object: &ObjectRef| {
        needed.contains(object) || (selection.wanted.is_empty() && namespaces.contains(object.namespace.as_str()))
    };
    let unreadable = snapshot.unreadable.iter().filter(|unreadable| is_kept(&unreadable.object));
    Header {
        version: header::VERSION,
        jobdoctor: env!("CARGO_PKG_VERSION").to_owned(),
        taken_at: snapshot.taken_at,
        objects,
        coverage,
        evidence_only: jobs.filter(|job| !selection.includes(snapshot, job)).map(|job| job.uid.clone()).collect(),
        merely_present: stubs().map(Meta::reference).filter(|stub| needed.contains(stub)).collect(),
        unreadable: unreadable.map(|kept| Unreadable { cause: redact::cause(&kept.cause), ..kept.clone() }).collect(),
    }
}

trait Item {
    fn redacted(&self, redaction: &Redaction) -> Result<Value>;
}

impl<T: View + Clone> Item for T {
    fn redacted(&self, redaction: &Redaction) -> Result<Value> {
        let mut view = self.clone();
        view.meta_mut().keep_known_labels();
        let mut fields = serde_json::to_value(view)?;
        if self.meta().kind == Kind::Workflow {
            redact::node_names(&mut fields["status"]["nodes"]);
        }
        redaction.free_text(&mut fields);
        prune(&mut fields, &|value| value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty));
        let object = self.meta().reference();
        Ok(typed(&object.api_version, &object.kind, fields))
    }
}

fn typed(api_version: &str, kind: &str, fields: Value) -> Value {
    let head = [("apiVersion".to_owned(), api_version.into()), ("kind".to_owned(), kind.into())];
    let rest = if let Value::Object(fields) = fields { fields } else { serde_json::Map::new() };
    Value::Object(head.into_iter().chain(rest).collect())
}
