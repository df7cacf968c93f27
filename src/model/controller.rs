//! The controllers' own Deployments.

use serde::{Deserialize, Serialize};

use super::kind::Kind;
use super::meta::{Conditions, Meta};
use super::view::view;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Controller {
    Argo,
    MpiOperator,
    TrainingOperator,
    Trainer,
    Jobset,
}

impl Controller {
    const ALL: [Self; 5] = [Self::Argo, Self::MpiOperator, Self::TrainingOperator, Self::Trainer, Self::Jobset];

    /// The controllers that this job needs.
    pub fn of(job: &Meta) -> &'static [Self] {
        match (job.kind, job.version) {
            (Kind::Workflow | Kind::CronWorkflow, _) => &[Self::Argo],
            (Kind::MpiJob, "v2beta1") => &[Self::MpiOperator],
            (Kind::TrainJob, _) => &[Self::Trainer, Self::Jobset],
            _ => &[Self::TrainingOperator],
        }
    }

    /// The last part of its image's name.
    pub fn image(self) -> &'static str {
        match self {
            Self::Argo => "workflow-controller",
            Self::MpiOperator => "mpi-operator",
            Self::TrainingOperator => "training-operator",
            Self::Trainer => "trainer-controller-manager",
            Self::Jobset => "jobset",
        }
    }

    /// Its Deployment's name in upstream's manifests, and a label that charts give it.
    pub fn usual_name_and_label(self) -> (&'static str, &'static str) {
        match self {
            Self::Argo => ("workflow-controller", "app.kubernetes.io/component=workflow-controller"),
            Self::MpiOperator => ("mpi-operator", "app.kubernetes.io/name=mpi-operator"),
            Self::TrainingOperator => ("training-operator", "control-plane=kubeflow-training-operator"),
            Self::Trainer => {
                ("kubeflow-trainer-controller-manager", "app.kubernetes.io/name in (trainer,kubeflow-trainer)")
            }
            Self::Jobset => ("jobset-controller-manager", "app.kubernetes.io/name=jobset"),
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Deployment {
    #[serde(rename = "metadata")]
    pub meta: Meta,
    pub spec: Spec,
    pub status: Status,
    pub derived: Derived,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Spec {
    pub replicas: Option<u32>,
    #[serde(skip_serializing)]
    template: Template,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Template {
    spec: PodSpec,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct PodSpec {
    containers: Vec<Container>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Container {
    image: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Status {
    ready_replicas: u32,
    available_replicas: u32,
    pub conditions: Conditions,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Derived {
    pub controller: Option<Controller>,
    /// The image's tag.
    pub version: Option<String>,
}

view!(Deployment, derive_facts);

impl Deployment {
    pub fn is_up(&self) -> bool {
        self.status.ready_replicas > 0 || self.status.available_replicas > 0
    }

    fn derive_facts(&mut self) {
        let containers = std::mem::take(&mut self.spec.template.spec.containers);
        let images: Vec<_> = containers.iter().map(|container| name_and_tag(&container.image)).collect();
        let by_image = images.iter().find_map(|(name, tag)| {
            Controller::ALL.into_iter().find(|controller| name.ends_with(controller.image())).map(|found| (found, *tag))
        });
        let by_name =
            Controller::ALL.into_iter().find(|controller| controller.usual_name_and_label().0 == self.meta.name);
        if let Some((controller, tag)) = by_image.or(by_name.zip(images.first().map(|(_, tag)| *tag))) {
            self.derived = Derived { controller: Some(controller), version: tag.map(str::to_owned) };
        }
    }
}

fn name_and_tag(image: &str) -> (&str, Option<&str>) {
    let without_digest = image.split('@').next().unwrap_or(image);
    let last = without_digest.rsplit('/').next().unwrap_or(without_digest);
    last.split_once(':').map_or((last, None), |(name, tag)| (name, Some(tag)))
}
