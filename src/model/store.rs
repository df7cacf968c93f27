//! Objects of one type, by name.

use std::collections::BTreeMap;

use super::kind::Kind;
use super::meta::{Meta, Origin};
use super::view::View;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    kind: Kind,
    pub namespace: String,
    pub name: String,
    identity: Identity,
}

/// The uid or, for a manifest that has none, its place in the input.
type Identity = (String, Option<Origin>);

fn identity_of(meta: &Meta) -> Identity {
    (meta.uid.clone(), meta.origin.filter(|_| meta.uid.is_empty()))
}

impl Key {
    fn new(kind: Kind, namespace: &str, name: &str, identity: Identity) -> Self {
        let namespace = if kind.is_namespaced() { namespace } else { "" };
        Self { kind, namespace: namespace.to_owned(), name: name.to_owned(), identity }
    }
}

/// Objects in a stable order: by kind, namespace and name.
#[derive(Clone)]
pub struct Store<T>(BTreeMap<Key, Box<T>>);

impl<T> Default for Store<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Store<T> {
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.values().map(|view| &**view)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.values_mut().map(|view| &mut **view)
    }

    pub fn retain(&mut self, keep: impl Fn(&T) -> bool) {
        self.0.retain(|_, view| keep(view));
    }

    pub fn named<'a>(&'a self, kind: Kind, namespace: &str, name: &str) -> impl Iterator<Item = &'a T> + use<'a, T> {
        let first = Key::new(kind, namespace, name, Identity::default());
        let same_name = self.0.range(first.clone()..).take_while(move |(key, _)| {
            (key.kind, &key.namespace, &key.name) == (first.kind, &first.namespace, &first.name)
        });
        same_name.map(|(_, view)| &**view)
    }
}

impl<T: View> Store<T> {
    pub(super) fn put(&mut self, view: T) -> Key {
        let meta = view.meta();
        let key = Key::new(meta.kind, &meta.namespace, &meta.name, identity_of(meta));
        self.0.insert(key.clone(), Box::new(view));
        key
    }
}
