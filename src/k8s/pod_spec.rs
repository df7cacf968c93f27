//! What rules read of a pod's spec. Most of it is read only to derive a few facts, since pods are many.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use crate::k8s::gpus::{self, Container};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct PodSpec {
    pub node_name: String,
    /// What its peers call it, where that is not its name.
    pub hostname: CompactString,
    pub termination_grace_period_seconds: Option<u32>,
    #[serde(skip_serializing)]
    containers: Vec<Container>,
    #[serde(skip_serializing)]
    init_containers: Vec<Container>,
    #[serde(skip_serializing)]
    volumes: Vec<Volume>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Volume {
    name: CompactString,
    persistent_volume_claim: Option<ClaimSource>,
    ephemeral: Option<serde::de::IgnoredAny>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct ClaimSource {
    claim_name: String,
}

/// What a snapshot stores in place of the containers and volumes.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct SpecFacts {
    pub gpus: u32,
    /// The init containers that run beside the others.
    pub sidecars: Box<[CompactString]>,
    /// Its PersistentVolumeClaims, while it is Pending.
    pub claims: Box<[String]>,
    /// By container, for those that ran out of memory.
    pub memory_limits: Box<[(CompactString, CompactString)]>,
}

impl PodSpec {
    /// Adds to the facts, which a snapshot's pod has already.
    pub fn derive(&mut self, facts: &mut SpecFacts, pod: &str, is_pending: bool, out_of_memory: &[&str]) {
        let (containers, inits) = (std::mem::take(&mut self.containers), std::mem::take(&mut self.init_containers));
        let volumes = std::mem::take(&mut self.volumes);
        if containers.is_empty() {
            return;
        }
        facts.gpus = gpus::requested(&containers, &inits);
        facts.sidecars = inits.iter().filter(|init| init.is_sidecar()).map(|init| init.name.clone()).collect();
        let killed = containers.iter().chain(&inits).filter(|container| out_of_memory.contains(&&*container.name));
        facts.memory_limits =
            killed.filter_map(|container| Some((container.name.clone(), container.memory_limit()?))).collect();
        if is_pending {
            facts.claims = volumes.into_iter().filter_map(|volume| volume.claim(pod)).collect();
        }
    }
}

impl Volume {
    fn claim(self, pod: &str) -> Option<String> {
        if self.ephemeral.is_some() {
            return Some(format!("{pod}-{}", self.name));
        }
        Some(self.persistent_volume_claim?.claim_name)
    }
}
