//! The kinds that we read, and how the API and kubectl spell them.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Kind {
    Workflow,
    CronWorkflow,
    WorkflowTemplate,
    ClusterWorkflowTemplate,
    WorkflowTaskResult,
    #[serde(rename = "MPIJob")]
    MpiJob,
    PyTorchJob,
    #[serde(rename = "TFJob")]
    TfJob,
    TrainJob,
    TrainingRuntime,
    ClusterTrainingRuntime,
    JobSet,
    Job,
    #[default]
    Pod,
    Event,
    Deployment,
}

pub struct Names {
    pub kind: &'static str,
    pub group: &'static str,
    /// The versions that we understand, the preferred one first.
    pub versions: &'static [&'static str],
    pub plural: &'static str,
    pub short: &'static [&'static str],
}

const ARGO: &str = "argoproj.io";
const KUBEFLOW: &str = "kubeflow.org";
const TRAINER: &str = "trainer.kubeflow.org";

impl Kind {
    /// The kinds that `inspect`, `repair` and `reap` select.
    pub const JOBS: [Self; 6] =
        [Self::Workflow, Self::CronWorkflow, Self::MpiJob, Self::PyTorchJob, Self::TfJob, Self::TrainJob];

    const OTHERS: [Self; 10] = [
        Self::WorkflowTemplate,
        Self::ClusterWorkflowTemplate,
        Self::WorkflowTaskResult,
        Self::TrainingRuntime,
        Self::ClusterTrainingRuntime,
        Self::JobSet,
        Self::Job,
        Self::Pod,
        Self::Event,
        Self::Deployment,
    ];

    pub fn all() -> impl Iterator<Item = Self> {
        Self::JOBS.into_iter().chain(Self::OTHERS)
    }

    pub fn names(self) -> Names {
        let names = |kind, group, versions, plural, short| Names { kind, group, versions, plural, short };
        let (alpha, v1): (&[&str], &[&str]) = (&["v1alpha1"], &["v1"]);
        match self {
            Self::Workflow => names("Workflow", ARGO, alpha, "workflows", &["wf"]),
            Self::CronWorkflow => names("CronWorkflow", ARGO, alpha, "cronworkflows", &["cwf", "cronwf"]),
            Self::WorkflowTemplate => names("WorkflowTemplate", ARGO, alpha, "workflowtemplates", &["wftmpl"]),
            Self::ClusterWorkflowTemplate => {
                names("ClusterWorkflowTemplate", ARGO, alpha, "clusterworkflowtemplates", &["cwft"])
            }
            Self::WorkflowTaskResult => names("WorkflowTaskResult", ARGO, alpha, "workflowtaskresults", &[]),
            Self::MpiJob => names("MPIJob", KUBEFLOW, &["v2beta1", "v1"], "mpijobs", &[]),
            Self::PyTorchJob => names("PyTorchJob", KUBEFLOW, v1, "pytorchjobs", &[]),
            Self::TfJob => names("TFJob", KUBEFLOW, v1, "tfjobs", &[]),
            Self::TrainJob => names("TrainJob", TRAINER, alpha, "trainjobs", &[]),
            Self::TrainingRuntime => names("TrainingRuntime", TRAINER, alpha, "trainingruntimes", &[]),
            Self::ClusterTrainingRuntime => {
                names("ClusterTrainingRuntime", TRAINER, alpha, "clustertrainingruntimes", &[])
            }
            Self::JobSet => names("JobSet", "jobset.x-k8s.io", &["v1alpha2"], "jobsets", &[]),
            Self::Job => names("Job", "batch", v1, "jobs", &[]),
            Self::Pod => names("Pod", "", v1, "pods", &[]),
            Self::Event => names("Event", "", v1, "events", &[]),
            Self::Deployment => names("Deployment", "apps", v1, "deployments", &[]),
        }
    }

    /// Goes by group and kind, since other projects have a `Workflow` or a `Job` too.
    pub fn of(api_version: &str, kind: &str) -> Option<Self> {
        let group = api_version.split_once('/').map_or("", |(group, _)| group);
        Self::all().find(|candidate| {
            let names = candidate.names();
            names.kind == kind && names.group == group
        })
    }

    /// A job kind as kubectl lets one type it: `wf`, `Workflow`, `workflows.v1alpha1.argoproj.io`.
    pub fn job_from_typed(typed: &str) -> Option<Self> {
        let typed = typed.to_ascii_lowercase();
        let (resource, qualifier) = typed.split_once('.').unwrap_or((&typed, ""));
        Self::JOBS.into_iter().find(|kind| {
            let Names { kind, group, versions, plural, short } = kind.names();
            let named = resource == plural || resource.eq_ignore_ascii_case(kind) || short.contains(&resource);
            let in_group = group.starts_with(qualifier)
                || qualifier
                    .split_once('.')
                    .is_some_and(|(version, rest)| versions.contains(&version) && rest == group);
            named && in_group
        })
    }

    /// The spelling for suggested commands.
    pub fn typed(self) -> String {
        let names = self.names();
        names.short.first().map_or_else(|| names.kind.to_ascii_lowercase(), |short| (*short).to_owned())
    }

    /// The spelling of RBAC rules: `workflows.argoproj.io`.
    pub fn resource(self) -> String {
        let Names { plural, group, .. } = self.names();
        if group.is_empty() { plural.to_owned() } else { format!("{plural}.{group}") }
    }

    pub fn api_version(self, version: &str) -> String {
        let group = self.names().group;
        if group.is_empty() { version.to_owned() } else { format!("{group}/{version}") }
    }

    pub fn preferred_api_version(self) -> String {
        self.api_version(self.names().versions[0])
    }

    /// The version in `api_version`, if it is one that we understand.
    pub fn known_version(self, api_version: &str) -> Option<&'static str> {
        let version = api_version.rsplit('/').next()?;
        self.names().versions.iter().copied().find(|known| *known == version)
    }

    pub fn is_namespaced(self) -> bool {
        !matches!(self, Self::ClusterWorkflowTemplate | Self::ClusterTrainingRuntime)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.names().kind)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn types_are_spelled_as_for_kubectl() {
        for typed in ["wf", "WF", "Workflow", "workflows", "workflows.argoproj.io", "workflow.v1alpha1.argoproj.io"] {
            assert_eq!(Kind::job_from_typed(typed), Some(Kind::Workflow), "{typed}");
        }
        for typed in ["pods", "workflows.example.com", "", "wftmpl"] {
            assert_eq!(Kind::job_from_typed(typed), None, "{typed}");
        }
    }

    #[test]
    fn a_namesake_of_another_group_is_not_ours() {
        assert_eq!(Kind::of("batch/v1", "Job"), Some(Kind::Job));
        assert_eq!(Kind::of("batch.volcano.sh/v1alpha1", "Job"), None);
    }
}
