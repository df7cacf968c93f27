//! The first item of a snapshot: what an ordinary dump cannot say about itself.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::model::coverage::Coverage;
use crate::model::finding::ObjectRef;
use crate::model::snapshot::Unreadable;

pub const API_VERSION: &str = "jobdoctor/v1";
pub const KIND: &str = "Snapshot";
pub const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Header {
    pub version: u32,
    /// The release that wrote it.
    pub jobdoctor: String,
    pub taken_at: Option<Timestamp>,
    pub coverage: Coverage,
    /// The uids of items that are there only to judge others by.
    pub evidence_only: BTreeSet<String>,
    /// Items of which only the metadata was kept.
    pub merely_present: BTreeSet<ObjectRef>,
    pub unreadable: Vec<Unreadable>,
}

impl Header {
    pub fn parse(json: &str) -> Result<Self> {
        let version = serde_json::from_str::<serde_json::Value>(json)?["version"]
            .as_u64()
            .context("the snapshot has no version")?;
        ensure!(
            version <= VERSION.into(),
            "the snapshot's format is version {version}, and this release reads up to {VERSION}"
        );
        serde_json::from_str(json).context("the snapshot's header is damaged")
    }
}
