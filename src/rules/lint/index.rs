//! All objects of the input, by kind and name.

use std::collections::HashMap;
use std::path::Path;

use super::Object;
use crate::k8s::kind::Kind;

pub struct Index<'a> {
    by_name: HashMap<&'a str, Vec<&'a Object<'a>>>,
}

impl<'a> Index<'a> {
    pub fn new(objects: impl Iterator<Item = &'a Object<'a>>) -> Self {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for object in objects {
            if let Some(name) = object.name() {
                by_name.entry(name).or_default().push(object);
            }
        }
        Self { by_name }
    }

    /// Everything that `from` could mean by a name. A namespace that is left out matches any.
    pub fn candidates(&self, from: &Object, kind: Kind, name: &str) -> Vec<&'a Object<'a>> {
        let reachable = |other: &Object| {
            let (here, there) = (from.namespace(), other.namespace());
            !kind.is_namespaced() || here == there || here.is_empty() || there.is_empty()
        };
        let named = self.by_name.get(name).into_iter().flatten().copied();
        named.filter(|other| other.kind == kind && reachable(other)).collect()
    }

    /// Of several candidates, the only one in the same file, or else in the same folder.
    /// An object that a patch changes is unknown.
    pub fn resolve(&self, from: &Object, kind: Kind, name: &str) -> Option<&'a Object<'a>> {
        fn folder<'o>(object: &Object<'o>) -> Option<&'o Path> {
            object.source.path.as_deref().and_then(Path::parent)
        }
        let candidates = self.candidates(from, kind, name);
        if candidates.iter().any(|candidate| candidate.is_patch) {
            return None;
        }
        let distance = |other: &Object| (!std::ptr::eq(other.source, from.source), folder(other) != folder(from));
        let least = candidates.iter().map(|other| distance(other)).min()?;
        let mut nearest = candidates.into_iter().filter(|other| distance(other) == least);
        nearest.next().filter(|_| nearest.next().is_none())
    }
}
