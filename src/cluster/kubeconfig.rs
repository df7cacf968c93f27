//! Kubeconfig files, read as leniently as kubectl reads them: only the entries in use need to make sense.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::text::printable;

/// The fields of a context, a cluster or a user. None is empty.
pub type Entry = Map<String, Value>;

pub struct Kubeconfig {
    /// The first that has a value wins.
    files: Vec<(PathBuf, Value)>,
}

impl Kubeconfig {
    /// `None` only where the user named no kubeconfig, and has none in the usual place.
    pub fn find(named: Option<&Path>) -> Result<Option<Self>> {
        let mut files = Vec::new();
        for path in paths(named)? {
            let content = read(&path).with_context(|| format!("cannot read kubeconfig {}", path.display()))?;
            tracing::debug!("Read kubeconfig {}", printable(&path.to_string_lossy()));
            files.push((path, content));
        }
        Ok(if files.is_empty() { None } else { Some(Self { files }) })
    }

    pub fn current_context(&self) -> Option<&str> {
        self.files.iter().find_map(|(_, content)| content["current-context"].as_str())
    }

    /// `what` is `context`, `cluster` or `user`. The entry's paths no longer depend on where its file is.
    pub fn entry(&self, what: &str, name: &str) -> Option<Entry> {
        self.files.iter().find_map(|(path, content)| {
            let named = content[format!("{what}s")].as_array()?.iter().find(|named| named["name"] == name)?;
            let mut entry = named[what].clone();
            anchor_paths(&mut entry, path.parent().unwrap_or(path));
            Some(entry.as_object().cloned().unwrap_or_default())
        })
    }
}

fn paths(named: Option<&Path>) -> Result<Vec<PathBuf>> {
    if let Some(named) = named.filter(|named| !named.as_os_str().is_empty()) {
        return Ok(vec![named.to_owned()]);
    }
    if let Some(list) = std::env::var_os("KUBECONFIG").filter(|list| !list.is_empty()) {
        let found: Vec<PathBuf> = std::env::split_paths(&list).filter(|path| is_there(path)).collect();
        ensure!(!found.is_empty(), "no file in KUBECONFIG exists: {}", list.display());
        return Ok(found);
    }
    Ok(std::env::home_dir().map(|home| home.join(".kube/config")).into_iter().filter(|path| is_there(path)).collect())
}

/// A file that we may not even look for counts as there, so that reading it fails.
fn is_there(path: &Path) -> bool {
    !path.as_os_str().is_empty() && path.try_exists().unwrap_or(true)
}

fn read(path: &Path) -> Result<Value> {
    match parse(&std::fs::read(path)?) {
        Ok(content) if content.is_object() || content.is_null() => Ok(content),
        Err(Some(line)) => bail!("it is not a valid kubeconfig at line {line}"),
        _ => bail!("it is not a valid kubeconfig"),
    }
}

/// The first document of JSON or YAML, without its empty fields.
/// The error is only a line's number: the parser's own message quotes the text, and a token may be in it.
pub fn parse(bytes: &[u8]) -> Result<Value, Option<u64>> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if let Ok(json) = serde_json::from_str(&text) {
        return Ok(without_empty(json));
    }
    let options = serde_saphyr::options! { duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins };
    match serde_saphyr::from_multiple_with_options(&text, options) {
        Ok(documents) => Ok(without_empty(documents.into_iter().next().unwrap_or_default())),
        Err(error) => Err(error.location().map(|at| at.line())),
    }
}

/// Go cannot tell an empty field from an absent one, so tools write either.
/// Files, flags and a credential helper's answer all pass through here.
pub fn without_empty(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(without_empty).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .filter(|(_, value)| !(value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty)))
            // An extension is somebody else's data.
            .map(|(key, value)| if key == "extension" { (key, value) } else { (key, without_empty(value)) })
            .collect(),
        other => other,
    }
}

fn anchor_paths(entry: &mut Value, folder: &Path) {
    for field in ["/certificate-authority", "/client-certificate", "/client-key", "/tokenFile", "/exec/command"] {
        let Some(Value::String(path)) = entry.pointer_mut(field) else { continue };
        let is_found_on_path = field == "/exec/command" && !path.contains(std::path::is_separator);
        if !is_found_on_path {
            *path = folder.join(&path).to_string_lossy().into_owned();
        }
    }
}

/// An error names the field and not its value, which may be a secret.
pub fn typed<T: DeserializeOwned>(value: impl Into<Value>) -> Result<T> {
    serde_path_to_error::deserialize(value.into()).map_err(|error| anyhow!("`{}` is not valid", error.path()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn empty_fields_go_but_empty_arguments_and_extensions_stay() {
        let text = "a: ''\nb:\nc: []\nd: 1\nd: 2\nexec: {args: ['', x], mode: ''}\nextension: {e: ''}\n---\nf: 1\n";
        let expected = json!({"d": 2, "exec": {"args": ["", "x"]}, "extension": {"e": ""}});
        assert_eq!(parse(text.as_bytes()), Ok(expected.clone()));
        let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(parse(&utf16), Ok(expected));
    }
}
