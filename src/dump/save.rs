//! From a snapshot to a file that can go into a public bug report.
//!
//! The allow-list is the model itself: a view has only the fields that rules read, so nothing else can be written.

use std::collections::HashSet;

use anyhow::Result;
use serde_json::{Value, json};

use super::header::{self, Header};
use super::{redact, select};
use crate::model::finding::ObjectRef;
use crate::model::kind::Kind;
use crate::model::meta::Meta;
use crate::model::selection::Selection;
use crate::model::snapshot::Snapshot;
use crate::model::store::Store;
use crate::model::view::{View, prune};

pub fn save(snapshot: &Snapshot, selection: &Selection, drop_messages: bool) -> Result<Value> {
    let needed = select::needed(snapshot, selection);
    let header = serde_json::to_value(header_of(snapshot, selection, &needed))?;
    let mut list = List { needed, drop_messages, items: vec![typed(header::API_VERSION, header::KIND, header)] };
    list.add(&snapshot.workflows)?;
    list.add(&snapshot.crons)?;
    list.add(&snapshot.replica_jobs)?;
    list.add(&snapshot.train_jobs)?;
    list.add(&snapshot.merely_present)?;
    list.add(&snapshot.runtimes)?;
    list.add(&snapshot.batches)?;
    list.add(&snapshot.task_results)?;
    list.add(&snapshot.pods)?;
    list.add(&snapshot.events)?;
    list.add(&snapshot.deployments)?;
    Ok(json!({"apiVersion": "v1", "kind": "List", "items": list.items}))
}

fn header_of(snapshot: &Snapshot, selection: &Selection, needed: &HashSet<ObjectRef>) -> Header {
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
    Header {
        version: header::VERSION,
        jobdoctor: env!("CARGO_PKG_VERSION").to_owned(),
        taken_at: snapshot.taken_at,
        coverage,
        evidence_only: jobs.filter(|job| !selection.includes(snapshot, job)).map(|job| job.uid.clone()).collect(),
        merely_present: stubs().map(Meta::reference).filter(|stub| needed.contains(stub)).collect(),
        unreadable: snapshot.unreadable.iter().filter(|unreadable| is_kept(&unreadable.object)).cloned().collect(),
    }
}

struct List {
    needed: HashSet<ObjectRef>,
    drop_messages: bool,
    items: Vec<Value>,
}

impl List {
    fn add<T: View + Clone>(&mut self, views: &Store<T>) -> Result<()> {
        for mut view in views.iter().filter(|view| self.needed.contains(&view.meta().reference())).cloned() {
            view.meta_mut().keep_known_labels();
            let mut fields = serde_json::to_value(&view)?;
            if view.meta().kind == Kind::Workflow {
                redact::node_names(&mut fields["status"]["nodes"]);
            }
            redact::messages(&mut fields, self.drop_messages);
            prune(&mut fields, &|value| value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty));
            let object = view.meta().reference();
            self.items.push(typed(&object.api_version, &object.kind, fields));
        }
        Ok(())
    }
}

fn typed(api_version: &str, kind: &str, fields: Value) -> Value {
    let head = [("apiVersion".to_owned(), api_version.into()), ("kind".to_owned(), kind.into())];
    let rest = if let Value::Object(fields) = fields { fields } else { serde_json::Map::new() };
    Value::Object(head.into_iter().chain(rest).collect())
}
