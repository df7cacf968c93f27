//! The kinds that get advice only: batch Jobs, JobSets, RayJobs and Volcano's Jobs.

use serde_json::{Value, json};

use super::kubeflow::{ended, node_job};
use super::{Json, eight_gpus, long_ago, object, pod};

/// A job, what stands between it and its pod, and the pod, which runs with 8 GPUs.
#[derive(Clone)]
pub struct Family {
    pub job: Value,
    pub parts: Vec<Value>,
    pub pod: Value,
    /// A patch that finishes the job.
    pub ending: Value,
}

/// Stores an object, and returns it with the uid that it got.
pub type Store<'a> = &'a dyn Fn(Value) -> Value;

impl Family {
    pub fn of_each_kind(store: Store) -> [Self; 4] {
        [Self::batch("etl", store), Self::job_set("set", store), Self::ray("tune", store), Self::volcano("gang", store)]
    }

    pub fn batch(name: &str, store: Store) -> Self {
        let job = store(plain_job(name));
        Self { pod: pod_of_job(&job), job, parts: Vec::new(), ending: ended("Complete") }
    }

    pub fn job_set(name: &str, store: Store) -> Self {
        let job = store(object("jobset.x-k8s.io/v1alpha2", "JobSet", name).with(json!({"spec": {}})));
        let part = store(node_job(&job));
        let pod = pod_of_job(&part).with(labels(json!({"jobset.sigs.k8s.io/jobset-name": name})));
        Self { job, parts: vec![part], pod, ending: ended("Completed") }
    }

    pub fn ray(name: &str, store: Store) -> Self {
        let cluster = format!("{name}-abcde");
        let status = json!({"jobDeploymentStatus": "Running", "rayClusterName": cluster, "startTime": long_ago()});
        let fields = json!({"spec": {"shutdownAfterJobFinishes": true}, "status": status});
        let job = store(object("ray.io/v1", "RayJob", name).with(fields));
        let origin = labels(json!({"ray.io/originated-from-cr-name": name, "ray.io/originated-from-crd": "RayJob"}));
        let part = store(object("ray.io/v1", "RayCluster", &cluster).with(origin.clone()).owned_by(&job));
        let submitter = store(plain_job(name).with(origin).owned_by(&job));
        let pod = gpu_pod(&part, json!({"ray.io/cluster": cluster, "ray.io/node-type": "worker"}));
        let ending = json!({"status": {"jobDeploymentStatus": "Complete", "endTime": long_ago()}});
        Self { job, parts: vec![part, submitter], pod, ending }
    }

    pub fn volcano(name: &str, store: Store) -> Self {
        let state = |phase| json!({"status": {"state": {"phase": phase, "lastTransitionTime": long_ago()}}});
        let job = store(object("batch.volcano.sh/v1alpha1", "Job", name).with(state("Running")));
        let pod = gpu_pod(&job, json!({"volcano.sh/job-name": name, "volcano.sh/task-spec": "worker"}));
        Self { job, parts: Vec::new(), pod, ending: state("Completed") }
    }

    pub fn objects(&self) -> Vec<Value> {
        [&self.job, &self.pod].into_iter().chain(&self.parts).cloned().collect()
    }

    pub fn with_job(&self, patch: Value) -> Self {
        Self { job: self.job.clone().with(patch), ..self.clone() }
    }

    pub fn with_pod(&self, patch: Value) -> Self {
        Self { pod: self.pod.clone().with(patch), ..self.clone() }
    }

    pub fn finished(&self) -> Self {
        self.with_job(self.ending.clone())
    }
}

pub fn plain_job(name: &str) -> Value {
    let template = json!({"spec": {"restartPolicy": "Never", "containers": [{"name": "main", "image": "example"}]}});
    object("batch/v1", "Job", name).with(json!({"spec": {"template": template}}))
}

pub fn pod_of_job(job: &Value) -> Value {
    gpu_pod(job, json!({"job-name": job.name(), "controller-uid": job["metadata"]["uid"]}))
}

fn labels(labels: Value) -> Value {
    json!({"metadata": {"labels": labels}})
}

fn gpu_pod(owner: &Value, marks: Value) -> Value {
    pod(&format!("{}-0", owner.name()), "Running").with(eight_gpus()).with(labels(marks)).owned_by(owner)
}
