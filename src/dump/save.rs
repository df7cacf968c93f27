//! From a snapshot to a file that can go into a public bug report.
//!
//! The allow-list is the views themselves: a view has only the fields that rules read, so nothing else can be written.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use serde_json::Value;

use super::cut::{Cut, cut};
use super::header::{self, Header};
use super::redact::{self, Redaction};
use crate::k8s::keys;
use crate::k8s::kind::Kind;
use crate::k8s::meta::ObjectRef;
use crate::k8s::view::prune;
use crate::kinds::waiting::Waits;
use crate::snapshot::Unreadable;
use crate::snapshot::store::Object;
use crate::snapshot::world::World;

/// The items of the file, the header first. Each is made when its turn comes, since JSON values are large.
pub fn save<'a>(world: &World<'a>, redaction: &'a Redaction) -> Result<impl Iterator<Item = Result<Value>> + use<'a>> {
    let waits = Waits::of(world);
    let cut = cut(world, &waits);
    let of_nodes = OfNodes { labels: waits.node_labels(), occupancy: waits.contested_nodes(world.snapshot) };
    let header = typed(header::API_VERSION, header::KIND, serde_json::to_value(header_of(world, &cut))?);
    Ok(std::iter::once(Ok(header))
        .chain(cut.objects.into_iter().map(move |object| redacted(object, redaction, &of_nodes))))
}

/// What unschedulable pods need to know of Nodes.
struct OfNodes<'a> {
    /// The keys that those pods select by.
    labels: HashSet<&'a str>,
    /// The Nodes that they could run on.
    occupancy: BTreeSet<String>,
}

fn header_of(World { snapshot, selection, .. }: &World, Cut { objects, kept, coverage }: &Cut) -> Header {
    let mut coverage = coverage.clone();
    for gap in &mut coverage.gaps {
        // The server's own words name it and the user.
        (gap.message, gap.essential) = (format!("{} could not be read", gap.kind.resource()), false);
    }
    let namespaces: HashSet<&str> = kept.iter().map(|object| object.namespace.as_str()).collect();
    let is_kept = |object: &ObjectRef| {
        kept.contains(object) || (selection.wanted.is_empty() && namespaces.contains(object.namespace.as_str()))
    };
    let unreadable = snapshot.unreadable.iter().filter(|unreadable| is_kept(&unreadable.object));
    let jobs = objects.iter().map(|object| object.meta()).filter(|meta| meta.is_job());
    let stubs = objects.iter().filter(|object| matches!(object, Object::Present(_)));
    Header {
        version: header::VERSION,
        jobdoctor: env!("CARGO_PKG_VERSION").to_owned(),
        taken_at: snapshot.taken_at,
        objects: objects.len(),
        coverage,
        evidence_only: jobs.filter(|job| !selection.includes(snapshot, job)).map(|job| job.uid.clone()).collect(),
        merely_present: stubs.map(|stub| stub.meta().reference()).collect(),
        unreadable: unreadable.map(|kept| Unreadable { cause: redact::cause(&kept.cause), ..kept.clone() }).collect(),
        listed_in_version_1: Vec::new(),
    }
}

fn redacted(object: &Object, redaction: &Redaction, of_nodes: &OfNodes) -> Result<Value> {
    let (mut fields, kind) = (object.view().to_json()?, object.meta().kind);
    if let Some(labels) = fields["metadata"]["labels"].as_object_mut() {
        let is_node = kind == Kind::Node;
        labels.retain(|key, _| if is_node { of_nodes.labels.contains(&**key) } else { keys::LABELS.contains(&&**key) });
    }
    if kind == Kind::Node && !of_nodes.occupancy.contains(&object.meta().name) {
        fields["occupancy"] = Value::Null;
    }
    if kind == Kind::Workflow
        && let Some(nodes) = fields.pointer_mut("/status/nodes")
    {
        redact::node_names(nodes);
    }
    redaction.free_text(&mut fields);
    // A Node's label may be empty, and still be selected by.
    let labels = if kind == Kind::Node { "/metadata/labels" } else { "/spec/nodeLabels" };
    let whole = fields.pointer(labels).cloned();
    prune(&mut fields, &|value| value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty));
    if let Some((pruned, whole)) = fields.pointer_mut(labels).zip(whole) {
        *pruned = whole;
    }
    let reference = object.meta().reference();
    Ok(typed(&reference.api_version, &reference.kind, fields))
}

fn typed(api_version: &str, kind: &str, fields: Value) -> Value {
    let head = [("apiVersion".to_owned(), api_version.into()), ("kind".to_owned(), kind.into())];
    let rest = if let Value::Object(fields) = fields { fields } else { serde_json::Map::new() };
    Value::Object(head.into_iter().chain(rest).collect())
}
