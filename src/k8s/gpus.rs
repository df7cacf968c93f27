//! Which resources are GPUs.

use crate::k8s::resources::{Amount, ONE, Resources};

pub fn count(resources: &Resources) -> u32 {
    let devices = resources.iter().filter(|(resource, _)| counts_gpus(resource));
    // Koordinator counts in percent of a card.
    let amounts =
        devices.map(|(resource, amount)| if resource == "koordinator.sh/gpu" { amount / 100 } else { amount });
    (amounts.fold(0, Amount::saturating_add) / ONE).try_into().unwrap_or(u32::MAX)
}

/// Whether a resource counts devices or slices, and not their memory or cores.
pub fn counts_gpus(resource: &str) -> bool {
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
    use serde_json::{Value, json};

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
        let after_sidecar = json!({"containers": [with(1, "")], "initContainers": [with(1, "Always"), with(4, "")]});
        assert_eq!(gpus(after_sidecar, "Running"), 5);
    }

    #[test]
    fn only_a_placed_unfinished_pod_holds_gpus() {
        let spec =
            |node: &str| json!({"nodeName": node, "containers": [{"resources": {"limits": {"nvidia.com/gpu": "8"}}}]});
        assert_eq!([gpus(spec(""), "Pending"), gpus(spec("a"), "Pending"), gpus(spec("a"), "Failed")], [0, 8, 0]);
    }
}
