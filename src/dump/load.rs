//! From files to a snapshot.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, anyhow};

use super::header::{self, Header};
use crate::manifest::dump::{Object, for_each_object, locate};
use crate::manifest::{self, Source};
use crate::model::coverage::{Basis, Listing};
use crate::model::finding::Location;
use crate::model::key_path::KeyPath;
use crate::model::kind::Kind;
use crate::model::meta::Origin;
use crate::model::snapshot::{Provenance, Snapshot};
use crate::model::view::{Bare, decode};

#[derive(Default)]
pub struct Loaded {
    pub snapshot: Snapshot,
    pub sources: Sources,
    /// One for each file that could not be read whole.
    pub failures: Vec<String>,
    /// The kinds and namespaces of which some ordinary file has an object.
    seen: BTreeSet<(Kind, String)>,
    /// The kinds of which the unread part of a file may have more.
    doubted: BTreeSet<Kind>,
}

#[derive(Default)]
pub struct Sources(Vec<Source>);

pub fn load(paths: &[PathBuf]) -> Loaded {
    let mut loaded = Loaded::default();
    for source in manifest::sources(paths) {
        match source {
            Ok(source) => loaded.add(source),
            Err(error) => loaded.failures.push(error.to_string()),
        }
    }
    loaded.finish()
}

impl Loaded {
    pub fn add(&mut self, source: Source) {
        if let Err(error) = self.read(&source) {
            self.failures.push(format!("{error:#}"));
            self.doubted.extend(Kind::all().filter(|kind| source.text.contains(kind.names().kind)));
        }
        self.sources.0.push(source);
    }

    pub fn finish(mut self) -> Self {
        for (kind, namespace) in
            std::mem::take(&mut self.seen).into_iter().filter(|(kind, _)| !self.doubted.contains(kind))
        {
            self.snapshot.coverage.record(Listing {
                kind,
                namespace: Some(namespace),
                only: None,
                basis: Basis::Inferred,
            });
        }
        self
    }

    fn read(&mut self, source: &Source) -> Result<()> {
        let file = self.sources.0.len();
        let (mut headers, mut refusal, mut seen) = (Vec::<Header>::new(), None, BTreeSet::new());
        let walked = for_each_object(source, &mut |Object { ordinal, api_version, kind, json }| {
            if kind == header::KIND && api_version.starts_with("jobdoctor/") {
                return Header::parse(json).map_or_else(|error| refusal = Some(error), |header| headers.push(header));
            }
            let Some(kind) = Kind::of(api_version, kind).filter(|_| refusal.is_none()) else { return };
            let version = kind.known_version(api_version);
            let from = Provenance {
                kind,
                version: version.unwrap_or(kind.names().versions[0]),
                origin: Some(Origin { file, ordinal }),
            };
            let is_stub = headers.last().is_some_and(|header| is_merely_present(header, kind, json));
            let added = if version.is_none() || is_stub {
                self.snapshot.add_presence(from, json)
            } else {
                self.snapshot.add(from, json)
            };
            seen.extend(added.map(|key| (kind, key.namespace)));
        });
        if let Some(refusal) = refusal {
            return Err(anyhow!("{}: {refusal:#}", source.name));
        }
        if headers.is_empty() {
            self.seen.append(&mut seen);
        }
        for header in headers {
            let snapshot = &mut self.snapshot;
            // A snapshot that is cut short no longer holds all that it listed.
            if walked.is_ok() {
                snapshot.coverage.merge(header.coverage);
            }
            snapshot.evidence_only.extend(header.evidence_only);
            snapshot.unreadable.extend(header.unreadable);
            snapshot.taken_at = snapshot.taken_at.into_iter().chain(header.taken_at).min();
        }
        Ok(walked?)
    }
}

fn is_merely_present(header: &Header, kind: Kind, json: &str) -> bool {
    let is_named = |Bare { meta }| {
        header
            .merely_present
            .iter()
            .any(|stub| (&stub.kind, &stub.namespace, &stub.name) == (&kind.to_string(), &meta.namespace, &meta.name))
    };
    !header.merely_present.is_empty() && decode(json).is_ok_and(is_named)
}

impl Sources {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Looks up each place, with one more pass over each file that has any.
    pub fn locate(&self, places: &[(Origin, &KeyPath)]) -> Vec<Option<Location>> {
        let mut found = vec![None; places.len()];
        let mut slots: Vec<usize> = (0..places.len()).collect();
        slots.sort_by_key(|slot| places[*slot].0);
        for slots in slots.chunk_by(|a, b| places[*a].0.file == places[*b].0.file) {
            let wanted: Vec<_> = slots.iter().map(|slot| (places[*slot].0.ordinal, places[*slot].1)).collect();
            for (slot, location) in slots.iter().zip(locate(&self.0[places[slots[0]].0.file], &wanted)) {
                found[*slot] = location;
            }
        }
        found
    }
}
