//! The objects of a document: itself, or the items of a `List`.

use super::Node;

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub root: Node<'a>,
    pub api_version: &'a str,
    /// Empty for what is not a Kubernetes object.
    pub kind: &'a str,
}

impl<'a> Entry<'a> {
    pub(super) fn of(root: Node<'a>) -> Self {
        let field = |name| root.get(name).str().unwrap_or_default();
        Self { root, api_version: field("apiVersion"), kind: field("kind") }
    }

    pub(super) fn is_list(self) -> bool {
        let items = self.root.get("items");
        items.is_list() || (self.kind.ends_with("List") && !items.exists())
    }

    /// The API's own lists, such as a `PodList`, leave the type out of their items.
    pub(super) fn within(self, api_version: &'a str, list_kind: &'a str) -> Self {
        match list_kind.strip_suffix("List") {
            Some(kind) if self.kind.is_empty() && self.root.is_map() => Self { api_version, kind, ..self },
            _ => self,
        }
    }
}

pub fn entries(document: Node<'_>) -> Vec<Entry<'_>> {
    let mut found = Vec::new();
    collect(Entry::of(document), &mut found);
    found
}

pub(super) fn collect<'a>(entry: Entry<'a>, found: &mut Vec<Entry<'a>>) {
    if entry.is_list() {
        for item in entry.root.get("items").items() {
            collect(Entry::of(item).within(entry.api_version, entry.kind), found);
        }
    } else if entry.root.exists() {
        found.push(entry);
    }
}
