//! Where each kind has pod specs, and what its controller adds to them.

use crate::k8s::kind::Kind;
use crate::manifest::Node;
use crate::rules::lint::kubeflow::roles;
use crate::rules::lint::kubeflow::runtime::{self, Runtime};
use crate::rules::lint::{Context, Object, argo};

pub struct Pod<'a> {
    pub metadata: Node<'a>,
    /// Argo's templates have a pod's fields among their own.
    pub spec: Node<'a>,
    pub containers: Vec<Node<'a>>,
    pub init_containers: Vec<Node<'a>>,
    /// `None` where this is only part of a pod, which may get any volume from elsewhere.
    pub added_volumes: Option<Vec<&'a str>>,
    /// Why any of it may be different in the pod that is created.
    pub may_change: Option<&'static str>,
    /// Why what it lacks may be there in the pod that is created.
    pub may_grow: Option<&'static str>,
}

impl<'a> Pod<'a> {
    fn part(metadata: Node<'a>, spec: Node<'a>) -> Self {
        let [containers, init_containers] = ["containers", "initContainers"].map(|key| spec.get(key).items().collect());
        Self { metadata, spec, containers, init_containers, added_volumes: None, may_change: None, may_grow: None }
    }

    fn of(template: Node<'a>, added_volumes: &[&'a str]) -> Self {
        let pod = Self::part(template.get("metadata"), template.get("spec"));
        Self { added_volumes: Some(added_volumes.to_vec()), ..pod }
    }

    /// A patch within a string, such as Argo's `podSpecPatch`.
    pub fn patch(spec: Node<'a>) -> Self {
        let may_change = Some("another patch may still change it");
        Self { may_change, ..Self::part(spec.get("metadata"), spec) }
    }

    pub fn all_containers(&self) -> impl Iterator<Item = Node<'a>> {
        self.containers.iter().chain(&self.init_containers).copied()
    }
}

pub fn pods<'a>(object: &Object<'a>) -> Vec<Pod<'a>> {
    let (kind, spec) = (object.kind, object.spec());
    if object.is_argo() {
        of_workflow(object)
    } else if let Some(runtime) = Runtime::of(object) {
        of_runtime(runtime)
    } else if kind == Kind::TrainJob {
        of_train_job(spec)
    } else if kind == Kind::Job {
        vec![Pod::of(spec.get("template"), &[])]
    } else if kind == Kind::JobSet {
        of_job_set(spec, &[])
    } else if kind == Kind::RayJob {
        of_ray_job(spec)
    } else if kind == Kind::VolcanoJob {
        of_volcano_job(spec)
    } else {
        let added: &[&str] =
            if kind == Kind::MpiJob { &["mpi-job-config", "mpi-job-kubectl", "ssh-auth"] } else { &[] };
        roles::of(object).entries().map(|(_, role)| Pod::of(role.get("template"), added)).collect()
    }
}

fn of_runtime(runtime: Runtime<'_>) -> Vec<Pod<'_>> {
    let added = ["mpi-ssh-auth", "mpi-hostfile", "flux-install", "flux-curve", "shared-memory", "spack-install"];
    let pods = of_job_set(runtime.job_set, &added).into_iter();
    pods.map(|pod| Pod { may_grow: Some("a TrainJob may add what is missing"), ..pod }).collect()
}

fn of_train_job(spec: Node<'_>) -> Vec<Pod<'_>> {
    let patches = runtime::pod_patches(spec).into_iter().map(|(_, pod)| Pod::part(pod.get("metadata"), pod));
    // `trainer` has a container's `image` and `env`.
    let (trainer, nothing) = (spec.get("trainer"), spec.get(""));
    patches.chain([Pod { containers: vec![trainer], ..Pod::part(nothing, nothing) }]).collect()
}

fn of_ray_job(spec: Node<'_>) -> Vec<Pod<'_>> {
    let added = ["shared-mem", "ray-logs", "ray-tls", "ray-token", "gcs-storage"];
    let cluster = spec.get("rayClusterSpec");
    let groups = cluster.get("workerGroupSpecs").items().chain([cluster.get("headGroupSpec")]);
    let templates = groups.map(|group| group.get("template")).chain([spec.get("submitterPodTemplate")]);
    templates.map(|template| Pod::of(template, &added)).collect()
}

fn of_volcano_job<'a>(spec: Node<'a>) -> Vec<Pod<'a>> {
    let claims = names(spec.get("volumes").items(), "volumeClaimName");
    let pod = |task: Node<'a>| {
        let pod = Pod::of(task.get("template"), &[]);
        // A plugin calls its volume JOB-ssh or JOB-svc.
        let mut added = names(pod.all_containers().flat_map(|container| container.get("volumeMounts").items()), "name");
        added.retain(|name| name.rsplit_once('-').is_some_and(|(_, plugin)| spec.get("plugins").get(plugin).exists()));
        Pod { added_volumes: Some([&added[..], &claims].concat()), ..pod }
    };
    spec.get("tasks").items().map(pod).collect()
}

/// The first hundred, since each pod gets a copy.
fn names<'a>(items: impl Iterator<Item = Node<'a>>, path: &str) -> Vec<&'a str> {
    items.filter_map(|item| item.at(path).str()).take(100).collect()
}

fn of_job_set<'a>(spec: Node<'a>, added: &[&'a str]) -> Vec<Pod<'a>> {
    let claims = spec.get("volumeClaimPolicies").items().flat_map(|policy| policy.get("templates").items());
    let added = [added, &names(claims, "metadata.name")].concat();
    spec.get("replicatedJobs").items().map(|job| Pod::of(job.at("template.spec.template"), &added)).collect()
}

fn of_workflow<'a>(object: &Object<'a>) -> Vec<Pod<'a>> {
    let spec = argo::workflow_spec(object);
    let defaults = spec.get("templateDefaults");
    let is_all_patched = spec.get("podSpecPatch").exists() || defaults.get("podSpecPatch").exists();
    let has_default_resources = ["container.resources", "script.resources"].iter().any(|it| defaults.at(it).exists());
    let pod = |template: Node<'a>| {
        let mut pod = Pod::part(template.get("metadata"), template);
        for (key, value) in template.entries() {
            match key {
                "container" | "script" => pod.containers.push(value),
                "containerSet" => pod.containers.extend(value.get("containers").items()),
                "sidecars" => pod.containers.extend(value.items()),
                _ => {}
            }
        }
        if is_all_patched || template.get("podSpecPatch").exists() {
            pod.may_change = Some("a `podSpecPatch` may still change it");
        } else if pod.containers.is_empty() {
            pod.may_change = Some("it counts only for a pod whose own template does not say otherwise");
        }
        Pod { may_grow: has_default_resources.then_some("`templateDefaults` may add what is missing"), ..pod }
    };
    let shared = Pod { metadata: spec.get("podMetadata"), ..pod(spec) };
    argo::templates(spec).into_iter().map(pod).chain([shared]).collect()
}

/// The container of a TrainJob's runtime to which `spec.trainer` applies, and its pod.
pub fn trainer_of<'a>(context: &Context<'a>) -> Option<(Node<'a>, Node<'a>)> {
    let job = Runtime::used_by(context)?.jobs().items().find(|job| runtime::ancestor(*job) == Some("trainer"))?;
    let pod = runtime::pod_spec(job);
    Some((pod.get("containers").items().find(|container| container.get("name").str() == Some("node"))?, pod))
}
