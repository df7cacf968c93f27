//! How many GPUs a pod asks for.

use std::collections::BTreeMap;

use compact_str::CompactString;
use serde::Deserialize;
use serde_json::Value;

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Container {
    pub name: CompactString,
    resources: Resources,
    restart_policy: CompactString,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Resources {
    limits: BTreeMap<CompactString, Value>,
    requests: BTreeMap<CompactString, Value>,
}

/// As the scheduler counts: init containers run one at a time, but sidecars stay.
pub fn requested(containers: &[Container], inits: &[Container]) -> u32 {
    let sidecars = inits.iter().filter(|init| init.is_sidecar());
    let together = containers.iter().chain(sidecars).map(Container::gpus).fold(0, u32::saturating_add);
    inits.iter().map(Container::gpus).fold(together, u32::max)
}

impl Container {
    pub fn is_sidecar(&self) -> bool {
        self.restart_policy == "Always"
    }

    pub fn memory_limit(&self) -> Option<CompactString> {
        let limit = self.resources.limits.get("memory")?;
        Some(limit.as_str().map_or_else(|| limit.to_string().into(), CompactString::from))
    }

    fn gpus(&self) -> u32 {
        let Resources { limits, requests } = &self.resources;
        let asked = limits.iter().chain(requests.iter().filter(|(name, _)| !limits.contains_key(*name)));
        let amounts = asked.filter(|(name, _)| counts_gpus(name)).filter_map(|(_, amount)| match amount {
            Value::String(text) => text.parse().ok(),
            number => number.as_f64(),
        });
        amounts.sum::<f64>() as u32
    }
}

/// Whether a resource counts devices or slices, and not their memory or cores.
fn counts_gpus(resource: &str) -> bool {
    match resource.split_once('/') {
        Some(("gpu.intel.com", name)) => matches!(name, "i915" | "xe"),
        Some((_, name)) => {
            matches!(name, "gpu" | "vgpu" | "pgpu" | "nvidia-gpu" | "gpu-count" | "vgpu-number" | "gaudi")
                || name.starts_with("mig-")
                || name.starts_with("gpu.shared")
        }
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::k8s::pod::Pod;
    use crate::k8s::view::View;

    fn gpus(spec: Value, phase: &str) -> u64 {
        let mut pod: Pod = serde_json::from_value(json!({"spec": spec, "status": {"phase": phase}})).unwrap();
        pod.narrow();
        pod.gpus_held()
    }

    #[test]
    fn gpus_of_any_vendor_count_but_their_memory_does_not() {
        let limits = json!({"amd.com/gpu": 1, "nvidia.com/mig-1g.5gb": "2", "gpu.intel.com/i915": "4", "nvidia.com/gpumem": "3000", "cpu": 9});
        let spec = json!({"containers": [{"resources": {"limits": limits, "requests": {"amd.com/gpu": 1}}}]});
        assert_eq!(gpus(spec, "Running"), 7);
    }

    #[test]
    fn an_init_container_shares_its_gpus_and_a_sidecar_adds_its_own() {
        let with = |count: u32, policy: &str| json!({"restartPolicy": policy, "resources": {"limits": {"nvidia.com/gpu": count}}});
        assert_eq!(gpus(json!({"containers": [with(2, "")], "initContainers": [with(2, "")]}), "Running"), 2);
        assert_eq!(gpus(json!({"containers": [with(2, "")], "initContainers": [with(1, "Always")]}), "Running"), 3);
    }

    #[test]
    fn only_a_placed_unfinished_pod_holds_gpus() {
        let spec =
            |node: &str| json!({"nodeName": node, "containers": [{"resources": {"limits": {"nvidia.com/gpu": "8"}}}]});
        assert_eq!([gpus(spec(""), "Pending"), gpus(spec("a"), "Pending"), gpus(spec("a"), "Failed")], [0, 8, 0]);
    }
}
