//! A TrainingRuntime or ClusterTrainingRuntime, and what a TrainJob changes in one.

use crate::k8s::kind::Kind;
use crate::manifest::Node;
use crate::rules::lint::{Context, Object};

pub const ANCESTOR_LABEL: &str = "trainer.kubeflow.org/trainjob-ancestor-step";
pub const FRAMEWORKS: [&str; 5] = ["torch", "mpi", "jax", "xgboost", "flux"];

#[derive(Clone, Copy)]
pub struct Runtime<'a> {
    pub name: &'a str,
    pub policy: Node<'a>,
    pub job_set: Node<'a>,
}

impl<'a> Runtime<'a> {
    pub fn of(object: &Object<'a>) -> Option<Self> {
        let (name, spec) = (object.name().unwrap_or_default(), object.spec());
        let runtime = Self { name, policy: spec.get("mlPolicy"), job_set: spec.at("template.spec") };
        matches!(object.kind, Kind::TrainingRuntime | Kind::ClusterTrainingRuntime).then_some(runtime)
    }

    /// The runtime of a TrainJob, if it is in the input.
    pub fn used_by(context: &Context<'a>) -> Option<Self> {
        let reference = context.object.spec().get("runtimeRef");
        let kind = match reference.get("kind").str() {
            None | Some("ClusterTrainingRuntime") => Kind::ClusterTrainingRuntime,
            Some("TrainingRuntime") => Kind::TrainingRuntime,
            Some(_) => return None,
        };
        Self::of(context.resolve(kind, reference.get("name").str()?)?)
    }

    pub fn is_for(self, framework: &str) -> bool {
        self.policy.get(framework).exists()
    }

    pub fn jobs(self) -> Node<'a> {
        self.job_set.get("replicatedJobs")
    }
}

/// The part of a TrainJob that a replicated job receives: `trainer`, or one of the initializers.
pub fn ancestor(job: Node<'_>) -> Option<&str> {
    job.at("template.metadata.labels").get(ANCESTOR_LABEL).str()
}

pub fn pod_spec(job: Node) -> Node {
    job.at("template.spec.template.spec")
}

/// Each replicated job's name that a TrainJob patches, with the patch of its pod spec, in the form of any release.
pub fn pod_patches(spec: Node<'_>) -> Vec<(Node<'_>, Node<'_>)> {
    let patches = spec.get("runtimePatches").items();
    let jobs = patches.flat_map(|patch| patch.at("trainingRuntimeSpec.template.spec.replicatedJobs").items());
    let mut found: Vec<_> = jobs.map(|job| (job.get("name"), pod_spec(job))).collect();
    let of_2_0 = spec.get("podSpecOverrides").items().map(|item| (item, item));
    let of_2_1 = spec.get("podTemplateOverrides").items().map(|item| (item, item.get("spec")));
    for (item, pod) in of_2_0.chain(of_2_1) {
        found.extend(item.get("targetJobs").items().map(|target| (target.get("name"), pod)));
    }
    found
}
