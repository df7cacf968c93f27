//! Kueue's and Volcano's objects, Nodes, and jobs that wait for them.

use serde_json::{Value, json};

use super::advised::{plain_job, pod_of_job};
use super::{Json, condition, long_ago, object};

pub const KUEUE: &str = "kueue.x-k8s.io/v1beta2";
pub const GPU: &str = "nvidia.com/gpu";

/// A pod's spec that asks for these.
pub fn asking(resources: Value) -> Value {
    let container = json!({"name": "main", "image": "example", "resources": {"limits": resources}});
    json!({"restartPolicy": "Never", "containers": [container]})
}

pub fn gpus(count: u32) -> Value {
    asking(json!({GPU: count}))
}

pub fn untrue(name: &str, reason: &str, message: &str) -> Value {
    condition(name, reason, &long_ago()).with(json!({"status": "False", "message": message}))
}

pub fn conditions(conditions: &[Value]) -> Value {
    json!({"status": {"conditions": conditions}})
}

pub fn flavor(name: &str, spec: Value) -> Value {
    object(KUEUE, "ResourceFlavor", name).with(json!({"spec": spec}))
}

/// A patch that gives a ClusterQueue or a Cohort these quotas of GPUs, by flavor.
pub fn gpu_quotas(quotas: &[(&str, Value)]) -> Value {
    let flavor =
        |(name, quota): &(&str, Value)| json!({"name": name, "resources": [json!({"name": GPU}).with(quota.clone())]});
    let flavors: Vec<Value> = quotas.iter().map(flavor).collect();
    json!({"spec": {"resourceGroups": [{"coveredResources": [GPU], "flavors": flavors}]}})
}

/// With this many GPUs of flavor `a100`, for every namespace.
pub fn cluster_queue(name: &str, nominal: u32) -> Value {
    let queue = object(KUEUE, "ClusterQueue", name).with(json!({"spec": {"namespaceSelector": {}}}));
    queue.with(gpu_quotas(&[("a100", json!({"nominalQuota": nominal}))]))
}

/// It leads to the ClusterQueue of the same name.
pub fn local_queue(name: &str) -> Value {
    object(KUEUE, "LocalQueue", name).with(json!({"spec": {"clusterQueue": name}}))
}

/// A patch that names a LocalQueue.
pub fn in_queue(queue: &str) -> Value {
    json!({"metadata": {"labels": {"kueue.x-k8s.io/queue-name": queue}}})
}

pub fn queued_job(name: &str, queue: &str) -> Value {
    plain_job(name).with(in_queue(queue)).with(json!({"spec": {"suspend": true}}))
}

/// The Workload of a queued job or pod, which Kueue has not tried.
pub fn workload(owner: &Value, count: u32, pod: Value) -> Value {
    let queue = &owner["metadata"]["labels"]["kueue.x-k8s.io/queue-name"];
    let spec = json!({"queueName": queue, "podSets": [{"name": "main", "count": count, "template": {"spec": pod}}]});
    object(KUEUE, "Workload", &format!("of-{}", owner.name())).with(json!({"spec": spec})).owned_by(owner)
}

/// A patch for a Workload that Kueue has tried.
pub fn refused(message: &str) -> Value {
    conditions(&[untrue("QuotaReserved", "Pending", message)])
}

pub const IN_USE: &str = "insufficient unused quota for nvidia.com/gpu in flavor a100, 1 more needed";

/// A patch that admits a Workload with this many GPUs, and gives it more conditions.
pub fn admitted(queue: &str, gpus: u32, more: &[Value]) -> Value {
    let assignment = json!({"name": "main", "flavors": {GPU: "a100"}, "resourceUsage": {GPU: gpus}});
    let usual = ["QuotaReserved", "Admitted"].map(|name| condition(name, name, &long_ago()));
    let admission = json!({"clusterQueue": queue, "podSetAssignments": [assignment]});
    conditions(&[&usual, more].concat()).with(json!({"status": {"admission": admission}}))
}

/// The Workload of a running job, which itself is left out.
pub fn holder(name: &str, queue: &str, count: u32) -> Value {
    workload(&queued_job(name, queue), 1, gpus(count)).with(admitted(queue, count, &[]))
}

pub fn node(name: &str, gpus: u32) -> Value {
    let resources = json!({"cpu": 32, "memory": "128Gi", "pods": 110, GPU: gpus});
    let ready = condition("Ready", "KubeletReady", &long_ago());
    let status = json!({"capacity": resources, "allocatable": resources, "conditions": [ready]});
    object("v1", "Node", name).with(json!({"status": status}))
}

/// The pod with this spec, as it is before any kubelet has seen it.
pub fn pending(pod: Value, spec: Value) -> Value {
    pod.with(json!({"spec": spec, "status": {"phase": "Pending", "startTime": null}}))
}

pub fn unschedulable(pod: Value, spec: Value, message: &str) -> Value {
    pending(pod, spec).with(conditions(&[untrue("PodScheduled", "Unschedulable", message)]))
}

pub const NO_ROOM: &str = "0/1 nodes are available: 1 Insufficient nvidia.com/gpu. preemption: not helpful.";

/// The running pod of a Job.
pub fn tenant(job: &Value, node: &str, spec: Value) -> Value {
    pod_of_job(job).with(json!({"spec": spec})).with(json!({"spec": {"nodeName": node}}))
}

pub fn volcano_queue(name: &str, gpus: u32) -> Value {
    let fields = json!({"spec": {"capability": {GPU: gpus}}, "status": {"state": "Open"}});
    object("scheduling.volcano.sh/v1beta1", "Queue", name).with(fields)
}

pub fn volcano_group(owner: &Value, queue: &str, gpus: u32, phase: &str) -> Value {
    let spec = json!({"queue": queue, "minMember": 1, "minResources": {GPU: gpus, "requests.nvidia.com/gpu": gpus}});
    let group = object("scheduling.volcano.sh/v1beta1", "PodGroup", owner.name());
    group.with(json!({"spec": spec, "status": {"phase": phase}})).owned_by(owner)
}

/// It has no pod until its PodGroup is let in.
pub fn pending_volcano_job(name: &str) -> Value {
    object("batch.volcano.sh/v1alpha1", "Job", name).with(json!({"status": {"state": {"phase": "Pending"}}}))
}

pub fn coscheduling_group(name: &str, members: u32) -> Value {
    let fields = json!({"spec": {"minMember": members}, "status": {"phase": "Pending"}});
    object("scheduling.x-k8s.io/v1alpha1", "PodGroup", name).with(fields)
}
