//! A whole object as untyped JSON, so that a patch changes the fields it means to and keeps all others.

use std::hash::Hasher;

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value, json};

use crate::finding::remedy::Edit;
use crate::kinds::argo::packed;

/// One field before and after. `None` is an absent field, which is not the same as `null`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub path: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    pub old: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    pub new: Option<Value>,
}

fn present<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(field).map(Some)
}

impl Change {
    pub fn reversed(&self) -> Self {
        Self { path: self.path.clone(), old: self.new.clone(), new: self.old.clone() }
    }
}

pub enum PatchBody {
    Merge(Value),
    Json(Value),
}

/// Compressed nodes appear under `status.nodes`, and go back to where they came from.
#[derive(Clone)]
pub struct Document {
    object: Value,
    is_packed: bool,
}

impl Document {
    pub fn parse(json: &str) -> Result<Self> {
        let mut object: Value = serde_json::from_str(json)?;
        let has_plain_nodes = object["status"]["nodes"].as_object().is_some_and(|nodes| !nodes.is_empty());
        let compressed =
            object["status"]["compressedNodes"].as_str().filter(|packed| !packed.is_empty() && !has_plain_nodes);
        let nodes = compressed.map(|packed| packed::unpack(packed).map_err(|cause| anyhow!(cause))).transpose()?;
        if let Some(nodes) = &nodes {
            object["status"]["nodes"] = serde_json::from_str(nodes)?;
        }
        Ok(Self { object, is_packed: nodes.is_some() })
    }

    pub fn uid(&self) -> &str {
        self.object["metadata"]["uid"].as_str().unwrap_or_default()
    }

    pub fn is_terminating(&self) -> bool {
        !self.object["metadata"]["deletionTimestamp"].is_null()
    }

    fn get(&self, path: &[String]) -> Option<&Value> {
        path.iter().try_fold(&self.object, |value, key| value.get(key))
    }

    /// What the edits would change. One that is in effect already changes nothing.
    pub fn changes<'a>(&self, edits: impl IntoIterator<Item = &'a Edit>) -> Vec<Change> {
        let mut changes: Vec<Change> = Vec::new();
        for edit in edits {
            let path = edit.path();
            let is_list = matches!(edit, Edit::Append { .. } | Edit::Remove { .. });
            let earlier = is_list
                .then(|| changes.iter().position(|change| change.path == path))
                .flatten()
                .map(|at| changes.remove(at));
            let old = self.get(path).cloned();
            let current = earlier.map_or(old.clone(), |earlier| earlier.new);
            let entries = current.iter().filter_map(Value::as_array).flatten().cloned();
            let new = match edit {
                Edit::Set { value, .. } => Some(value.clone()),
                Edit::Stamp { time, .. } => {
                    current.clone().filter(Value::is_string).or(Some(time.strftime("%FT%TZ").to_string().into()))
                }
                Edit::Unset { .. } => None,
                Edit::Append { value, .. } => {
                    Some(entries.filter(|entry| entry != value).chain([value.clone()]).collect())
                }
                Edit::Remove { entry, .. } => {
                    current.as_ref().map(|_| entries.filter(|found| found != entry && found["uid"] != *entry).collect())
                }
            };
            if new != old {
                changes.push(Change { path: path.to_vec(), old, new });
            }
        }
        changes
    }

    /// Whether each field has its new value. To Go, `null`, an empty list and an absent field are one.
    pub fn has(&self, changes: &[Change]) -> bool {
        let is_set = |value: &&Value| !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty());
        changes.iter().all(|change| self.get(&change.path).filter(is_set) == change.new.as_ref().filter(is_set))
    }

    pub fn with(&self, changes: &[Change]) -> Self {
        let mut changed = self.clone();
        changes.iter().for_each(|change| put(&mut changed.object, &change.path, change.new.clone()));
        changed
    }

    /// A digest of the job's phase, its nodes' phases and its conditions: it changes when the job moves on.
    pub fn progress(&self) -> String {
        let status = &self.object["status"];
        let nodes =
            status["nodes"].as_object().into_iter().flatten().map(|(id, node)| format!("{id}={}", node["phase"]));
        // A workflow's conditions say only whether some pod runs.
        let conditions = if status["nodes"].is_null() { status["conditions"].as_array() } else { None };
        let conditions = conditions.into_iter().flatten();
        let mut marks: Vec<String> =
            nodes.chain(conditions.map(|condition| format!("{}={}", condition["type"], condition["status"]))).collect();
        marks.sort();
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(format!("{} {}", status["phase"], marks.join(" ")).as_bytes());
        format!("{:016x}", hasher.finish())
    }

    /// A patch that makes the changes, and that the server refuses unless the object is still this one, as it is.
    pub fn patch(&self, changes: &[Change]) -> Result<PatchBody> {
        let mut fields: Vec<(Vec<String>, Option<Value>)> = Vec::new();
        for key in ["uid", "resourceVersion"] {
            let value = self.object["metadata"][key].as_str().filter(|value| !value.is_empty());
            fields.push((
                vec!["metadata".into(), key.into()],
                Some(value.with_context(|| format!("the object has no {key}"))?.into()),
            ));
        }
        let (in_packed, plain): (Vec<_>, Vec<_>) = changes
            .iter()
            .partition(|change| self.is_packed && change.path.starts_with(&["status".into(), "nodes".into()]));
        fields.extend(plain.into_iter().map(|change| (change.path.clone(), change.new.clone())));
        if !in_packed.is_empty() {
            let nodes = self.with(changes).object["status"]["nodes"].to_string();
            fields.push((vec!["status".into(), "compressedNodes".into()], Some(packed::pack(&nodes)?.into())));
        }
        // A merge patch cannot write a null, and an undo may have one to restore.
        if fields.iter().any(|(_, value)| *value == Some(Value::Null)) {
            return Ok(PatchBody::Json(fields.into_iter().map(|(path, value)| operation(&path, value)).collect()));
        }
        let mut merge = Value::Null;
        fields.into_iter().for_each(|(path, value)| put(&mut merge, &path, Some(value.unwrap_or_default())));
        Ok(PatchBody::Merge(merge))
    }
}

fn operation(path: &[String], value: Option<Value>) -> Value {
    let pointer: String = path.iter().map(|key| format!("/{}", key.replace('~', "~0").replace('/', "~1"))).collect();
    match value {
        Some(value) => json!({"op": "add", "path": pointer, "value": value}),
        None => json!({"op": "remove", "path": pointer}),
    }
}

fn put(root: &mut Value, path: &[String], value: Option<Value>) {
    let Some((key, rest)) = path.split_first() else { return };
    if !root.is_object() {
        *root = Map::new().into();
    }
    let Value::Object(fields) = root else { return };
    match (rest, value) {
        ([], Some(value)) => _ = fields.insert(key.clone(), value),
        ([], None) => _ = fields.shift_remove(key),
        (rest, value) => put(fields.entry(key).or_insert(Value::Null), rest, value),
    }
}
