//! Kubeflow's jobs, and what stands below them.

use serde_json::{Value, json};

use super::advised::plain_job;
use super::{Json, condition, eight_gpus, long_ago, object, pod};

fn status(condition: Value) -> Value {
    json!({"status": {"conditions": [condition]}})
}

/// Running, with `cleanPodPolicy: Running`.
pub fn mpi_job(name: &str, workers: u32) -> Value {
    let roles = json!({"Launcher": {"replicas": 1}, "Worker": {"replicas": workers}});
    let spec = json!({"runPolicy": {"cleanPodPolicy": "Running"}, "mpiReplicaSpecs": roles});
    object("kubeflow.org/v2beta1", "MPIJob", name).with(json!({"spec": spec})).with(status(condition(
        "Running",
        "MPIJobRunning",
        &long_ago(),
    )))
}

pub fn evicted_job(name: &str, workers: u32) -> Value {
    mpi_job(name, workers).with(status(condition("Failed", "MPIJobEvicted", &long_ago())))
}

/// A patch that finishes a job.
pub fn succeeded() -> Value {
    status(condition("Succeeded", "Succeeded", &long_ago())).with(json!({"status": {"completionTime": long_ago()}}))
}

/// A patch that sets or removes `cleanPodPolicy`.
pub fn policy(policy: Option<&str>) -> Value {
    json!({"spec": {"runPolicy": {"cleanPodPolicy": policy}}})
}

/// A Running job of training-operator v1.
pub fn v1_job(kind: &str, name: &str) -> Value {
    object("kubeflow.org/v1", kind, name).with(json!({"spec": {"runPolicy": {}}})).with(status(condition(
        "Running",
        "Running",
        &long_ago(),
    )))
}

fn replica(job: &Value, name: &str, role: &str, phase: &str) -> Value {
    let operator = match job["apiVersion"].as_str().unwrap() {
        "kubeflow.org/v2beta1" => "mpi-operator".to_owned(),
        _ => format!("{}-controller", job["kind"].as_str().unwrap().to_lowercase()),
    };
    let labels = json!({
        "training.kubeflow.org/operator-name": operator, "training.kubeflow.org/job-name": job.name(), "training.kubeflow.org/job-role": role,
    });
    pod(name, phase).with(json!({"metadata": {"labels": labels}}))
}

/// With 8 GPUs.
pub fn worker(job: &Value, index: u32, phase: &str) -> Value {
    replica(job, &format!("{}-worker-{index}", job.name()), "worker", phase).with(eight_gpus()).owned_by(job)
}

/// All running but the last, which was evicted.
pub fn workers_after_eviction(job: &Value) -> Vec<Value> {
    let last = job["spec"]["mpiReplicaSpecs"]["Worker"]["replicas"].as_u64().unwrap() as u32 - 1;
    let evicted = worker(job, last, "Failed").with(json!({"status": {"reason": "Evicted"}}));
    (0..last).map(|index| worker(job, index, "Running")).chain([evicted]).collect()
}

pub fn batch_job(name: &str, owner: &Value) -> Value {
    plain_job(name).owned_by(owner)
}

/// A patch that finishes a batch Job, a JobSet or a TrainJob with this condition.
pub fn ended(name: &str) -> Value {
    status(condition(name, "Done", &long_ago()))
}

pub fn launcher(job: &Value) -> Value {
    batch_job(&format!("{}-launcher", job.name()), job)
}

pub fn launcher_pod(job: &Value, launcher: &Value, phase: &str) -> Value {
    replica(job, &format!("{}-abcde", launcher.name()), "launcher", phase).owned_by(launcher)
}

pub fn train_job(name: &str) -> Value {
    object("trainer.kubeflow.org/v1alpha1", "TrainJob", name).with(json!({"spec": {"runtimeRef": {"name": "torch"}}}))
}

pub fn runtime(kind: &str, name: &str) -> Value {
    object("trainer.kubeflow.org/v1alpha1", kind, name).with(json!({"spec": {"mlPolicy": {"torch": {}}}}))
}

pub fn job_set(job: &Value) -> Value {
    object("jobset.x-k8s.io/v1alpha2", "JobSet", job.name()).with(json!({"spec": {}})).owned_by(job)
}

fn of_job_set(name: &str) -> Value {
    json!({"metadata": {"labels": {"jobset.sigs.k8s.io/jobset-name": name}}})
}

pub fn node_job(job_set: &Value) -> Value {
    batch_job(&format!("{}-node-0", job_set.name()), job_set).with(of_job_set(job_set.name()))
}

pub fn node_pod(job: &Value, node_job: &Value, phase: &str) -> Value {
    pod(&format!("{}-0-abcde", node_job.name()), phase).with(of_job_set(job.name())).owned_by(node_job)
}
