//! Objects of every kind, in a stable order: by kind, namespace and name.

use std::any::Any;
use std::collections::BTreeMap;

use super::job::Job;
use crate::k8s::kind::Kind;
use crate::k8s::meta::{Meta, Origin};
use crate::k8s::view::{Bare, View};

pub enum Object {
    /// Of a kind that can be a job. It may still be a part of another.
    Job(Box<dyn Job>),
    Evidence(Box<dyn View>),
    /// Known to exist, but not to be judged.
    Present(Box<Bare>),
}

impl Object {
    pub fn view(&self) -> &dyn View {
        match self {
            Self::Job(job) => &**job,
            Self::Evidence(view) => &**view,
            Self::Present(bare) => &**bare,
        }
    }

    pub fn view_mut(&mut self) -> &mut dyn View {
        match self {
            Self::Job(job) => &mut **job,
            Self::Evidence(view) => &mut **view,
            Self::Present(bare) => &mut **bare,
        }
    }

    pub fn meta(&self) -> &Meta {
        self.view().meta()
    }

    pub fn as_job(&self) -> Option<&dyn Job> {
        if let Self::Job(job) = self { Some(&**job) } else { None }
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    kind: Kind,
    pub namespace: String,
    name: String,
    uid: String,
    /// Tells manifests with no uid apart.
    origin: Option<Origin>,
}

impl Key {
    /// The least key of this name.
    fn first(kind: Kind, namespace: &str, name: &str) -> Self {
        let namespace = if kind.is_namespaced() { namespace } else { "" };
        Self { kind, namespace: namespace.to_owned(), name: name.to_owned(), uid: String::new(), origin: None }
    }

    fn has_name_of(&self, other: &Self) -> bool {
        (self.kind, &self.namespace, &self.name) == (other.kind, &other.namespace, &other.name)
    }
}

#[derive(Default)]
pub struct Store(BTreeMap<Key, Object>);

impl Store {
    /// Replaces an earlier reading of the object.
    pub fn put(&mut self, object: Object) -> Key {
        let meta = object.meta();
        let origin = if meta.uid.is_empty() { meta.origin } else { None };
        let key = Key { uid: meta.uid.clone(), origin, ..Key::first(meta.kind, &meta.namespace, &meta.name) };
        self.0.insert(key.clone(), object);
        key
    }

    pub fn iter(&self) -> impl Iterator<Item = &Object> {
        self.0.values()
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Object> {
        let from_first = self.0.range(Key::first(kind, "", "")..);
        from_first.take_while(move |(key, _)| key.kind == kind).map(|(_, object)| object)
    }

    pub fn in_namespace<'a>(&'a self, kind: Kind, namespace: &'a str) -> impl Iterator<Item = &'a Object> {
        let from_first = self.0.range(Key::first(kind, namespace, "")..);
        from_first.take_while(move |(key, _)| key.kind == kind && key.namespace == namespace).map(|(_, object)| object)
    }

    pub fn named<'a>(&'a self, kind: Kind, namespace: &str, name: &str) -> impl Iterator<Item = &'a Object> + use<'a> {
        let first = Key::first(kind, namespace, name);
        self.0.range(first.clone()..).take_while(move |(key, _)| key.has_name_of(&first)).map(|(_, object)| object)
    }

    pub fn find_mut<'a, T: View>(
        &'a mut self,
        kind: Kind,
        namespace: &str,
        name: &str,
    ) -> impl Iterator<Item = &'a mut T> + use<'a, T> {
        let first = Key::first(kind, namespace, name);
        let named = self.0.range_mut(first.clone()..).take_while(move |(key, _)| key.has_name_of(&first));
        named.filter_map(|(_, object)| (object.view_mut() as &mut dyn Any).downcast_mut())
    }

    pub fn retain(&mut self, keep: impl Fn(&Object) -> bool) {
        self.0.retain(|_, object| keep(object));
    }
}
