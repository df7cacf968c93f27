//! From a snapshot to a file that can go into a public bug report.
//!
//! The allow-list is the model itself: a view has only the fields that rules read, so nothing else can be written.

use anyhow::Result;
use serde_json::{Value, json};

use super::header::{self, Header};
use super::redact;
use crate::model::kind::Kind;
use crate::model::ownership::Ownership;
use crate::model::selection::Selection;
use crate::model::snapshot::Snapshot;
use crate::model::view::{View, prune};

pub fn save(snapshot: &Snapshot, selection: &Selection, drop_messages: bool) -> Result<Value> {
    let ownership = Ownership::of(snapshot);
    // The pods of a job that was not read would look like orphans.
    let pods = snapshot.pods.iter().filter(|pod| {
        ownership.claimed_job(pod).is_some_and(|job| {
            selection.includes_name(snapshot, &job)
                || snapshot.named(job.kind, &job.namespace, &job.name).next().is_some()
        })
    });
    let all_jobs = snapshot.jobs().map(|job| job.meta()).chain(snapshot.merely_present.iter().map(View::meta));
    let mut coverage = snapshot.coverage.clone();
    for gap in &mut coverage.gaps {
        // The server's own words name it and the user.
        (gap.message, gap.essential) = (format!("{} could not be read", gap.kind.resource()), false);
    }
    let header = Header {
        version: header::VERSION,
        jobdoctor: env!("CARGO_PKG_VERSION").to_owned(),
        taken_at: snapshot.taken_at,
        coverage,
        evidence_only: all_jobs.filter(|job| !selection.includes(snapshot, job)).map(|job| job.uid.clone()).collect(),
        merely_present: snapshot.merely_present.iter().map(|stub| stub.meta.reference()).collect(),
        unreadable: snapshot.unreadable.clone(),
    };

    let mut items = vec![typed(header::API_VERSION, header::KIND, serde_json::to_value(header)?)];
    let mut add = |objects: Result<Vec<Value>>| objects.map(|objects| items.extend(objects));
    add(items_of(snapshot.workflows.iter(), drop_messages))?;
    add(items_of(snapshot.crons.iter(), drop_messages))?;
    add(items_of(snapshot.replica_jobs.iter(), drop_messages))?;
    add(items_of(snapshot.train_jobs.iter(), drop_messages))?;
    add(items_of(snapshot.merely_present.iter(), drop_messages))?;
    add(items_of(snapshot.runtimes.iter(), drop_messages))?;
    add(items_of(snapshot.batches.iter().filter(|batch| ownership.serves_a_job(batch)), drop_messages))?;
    add(items_of(snapshot.task_results.iter(), drop_messages))?;
    add(items_of(pods, drop_messages))?;
    add(items_of(snapshot.events.iter(), drop_messages))?;
    add(items_of(snapshot.deployments.iter(), drop_messages))?;
    Ok(json!({"apiVersion": "v1", "kind": "List", "items": items}))
}

fn items_of<'a, T: View + Clone + 'a>(views: impl Iterator<Item = &'a T>, drop_messages: bool) -> Result<Vec<Value>> {
    let item = |view: &T| {
        let mut view = view.clone();
        view.meta_mut().keep_known_labels();
        let mut fields = serde_json::to_value(&view)?;
        if view.meta().kind == Kind::Workflow {
            redact::node_names(&mut fields["status"]["nodes"]);
        }
        redact::messages(&mut fields, drop_messages);
        prune(&mut fields, &|value| value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty));
        let object = view.meta().reference();
        Ok(typed(&object.api_version, &object.kind, fields))
    };
    views.map(item).collect()
}

fn typed(api_version: &str, kind: &str, fields: Value) -> Value {
    let head = [("apiVersion".to_owned(), api_version.into()), ("kind".to_owned(), kind.into())];
    let rest = if let Value::Object(fields) = fields { fields } else { serde_json::Map::new() };
    Value::Object(head.into_iter().chain(rest).collect())
}
