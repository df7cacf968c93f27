//! What a mistyped `apiVersion` or `kind` was meant to be.

use std::fmt;

use crate::k8s::kind::Kind;

/// The kinds that people write by hand.
pub const KINDS: [Kind; 10] = [
    Kind::Workflow,
    Kind::WorkflowTemplate,
    Kind::ClusterWorkflowTemplate,
    Kind::CronWorkflow,
    Kind::MpiJob,
    Kind::PyTorchJob,
    Kind::TfJob,
    Kind::TrainJob,
    Kind::TrainingRuntime,
    Kind::ClusterTrainingRuntime,
];

#[derive(Debug, PartialEq, Eq)]
pub struct Suggestion {
    pub api_version: String,
    pub kind: Kind,
}

/// Reads well after "did you mean".
impl fmt::Display for Suggestion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`apiVersion: {}` with `kind: {}`", self.api_version, self.kind)
    }
}

/// The type that was probably meant. `None` where the group and kind are right, whatever the version, and for other
/// projects' types. An `apiVersion` that is missing is the empty string.
pub fn suggest(api_version: &str, kind: &str) -> Option<Suggestion> {
    if Kind::of(api_version, kind).is_some() {
        return None;
    }
    let (group, version) = split(api_version.trim());
    let group = group.to_ascii_lowercase();
    let meant = match KINDS.into_iter().find(|known| known.info().kind == kind) {
        Some(known) if group.is_empty() || is_near_one_of_ours(&group) => known,
        None if is_near_one_of_ours(&group) => nearest_kind(kind.trim())?,
        _ => return None,
    };
    let version = meant.known_version(version).unwrap_or(meant.info().versions[0]);
    Some(Suggestion { api_version: meant.api_version(version), kind: meant })
}

/// The group and the version, either of which may have been left out.
fn split(api_version: &str) -> (&str, &str) {
    let is_version = || matches!(api_version.as_bytes(), [b'v', b'0'..=b'9', ..]) && !api_version.contains('.');
    match api_version.split_once('/') {
        Some(parts) => parts,
        None if is_version() => ("", api_version),
        None => (api_version, ""),
    }
}

/// A project's own domain, a subdomain of it, or a misspelling. `numaproj.io`, a real one, is four edits away.
fn is_near_one_of_ours(group: &str) -> bool {
    const MOST_EDITS: usize = 3;
    [Kind::Workflow, Kind::MpiJob, Kind::TrainJob].into_iter().map(|kind| kind.info().group).any(|ours| {
        group.strip_suffix(ours).is_some_and(|prefix| prefix.is_empty() || prefix.ends_with('.'))
            || edits(group, ours, MOST_EDITS).is_some()
    })
}

fn nearest_kind(written: &str) -> Option<Kind> {
    let written = written.to_ascii_lowercase();
    let near = KINDS.into_iter().filter_map(|kind| {
        let name = kind.info().kind.to_ascii_lowercase();
        // Two edits turn a short name into a real neighbour: MPIJob into MXJob.
        let most = if name.len() > "MPIJob".len() { 2 } else { 1 };
        Some((edits(&written, &name, most)?, kind))
    });
    near.min().map(|(_, kind)| kind)
}

fn edits(a: &str, b: &str, most: usize) -> Option<usize> {
    if a.len().abs_diff(b.len()) > most {
        return None;
    }
    Some(strsim::osa_distance(a, b)).filter(|edits| *edits <= most)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn meant(api_version: &str, kind: &str) -> Option<String> {
        suggest(api_version, kind).map(|meant| format!("{} {}", meant.api_version, meant.kind))
    }

    #[test]
    fn a_slip_in_the_group_is_named() {
        let misspelt = ["argoproj.oi/v1alpha1", "argoproject.io/v1alpha1", "Argoproj.io/v1alpha1", "argoproj/v1"];
        let partial = ["argoproj.io", "v1alpha1", "v1", "", "workflows.argoproj.io/v1alpha1"];
        for written in misspelt.into_iter().chain(partial) {
            assert_eq!(meant(written, "Workflow").as_deref(), Some("argoproj.io/v1alpha1 Workflow"), "{written}");
        }
        for written in ["kubeflow.org/v1", "kubeflow.org/v2alpha1", "training.kubeflow.org/v1alpha1"] {
            assert_eq!(meant(written, "TrainJob").unwrap(), "trainer.kubeflow.org/v1alpha1 TrainJob");
        }
        assert_eq!(meant("trainer.kubeflow.org/v1alpha1", "MPIJob").unwrap(), "kubeflow.org/v2beta1 MPIJob");
        assert_eq!(meant("kubeflow.com/v1", "MPIJob").unwrap(), "kubeflow.org/v1 MPIJob");
    }

    #[test]
    fn a_slip_in_the_kind_is_named() {
        for written in ["Wrkflw", "workflow", "Workflows", "WorkFlow "] {
            assert_eq!(meant("argoproj.io/v1alpha1", written).unwrap(), "argoproj.io/v1alpha1 Workflow");
        }
        for written in ["MPIJobs", "MIPJob", "mpijob"] {
            assert_eq!(meant("kubeflow.org/v2beta1", written).unwrap(), "kubeflow.org/v2beta1 MPIJob");
        }
        let both = suggest("kubeflow.io/v1", "TFJobs").unwrap();
        assert_eq!(both.to_string(), "`apiVersion: kubeflow.org/v1` with `kind: TFJob`");
    }

    #[test]
    fn right_types_and_other_projects_have_no_suggestion() {
        for kind in Kind::all() {
            assert_eq!(meant(&kind.preferred_api_version(), kind.info().kind), None);
        }
        let argo = "Application ApplicationSet AppProject ArgoCD Rollout Experiment AnalysisTemplate AnalysisRun \
            ClusterAnalysisTemplate EventSource EventBus Sensor WorkflowEventBinding WorkflowTaskSet WorkflowList \
            WorkflowArtifactGCTask WorkflowTemplateList";
        let kubeflow = "Experiment Trial Suggestion Notebook Profile PodDefault ScheduledWorkflow Viewer MXJob JAXJob \
            XGBoostJob PaddleJob XDLJob StudyJob TrainingJob MPIJobList Job";
        let others = [
            ("argoproj.io/v1alpha1", argo),
            ("kubeflow.org/v1", kubeflow),
            ("pipelines.kubeflow.org/v2beta1", "Pipeline PipelineVersion"),
            ("training.kubedl.io/v1alpha1", "TFJob MPIJob PyTorchJob"),
            ("chaos-mesh.org/v1alpha1", "Workflow"),
            ("tinkerbell.org/v1alpha1", "Workflow"),
            ("core.oam.dev/v1alpha1", "Workflow"),
            ("numaproj.io/v1alpha1", "Workflow"),
            ("batch/v1", "CronJob TrainJobs"),
            ("v1", "ConfigMap Workflows"),
        ];
        for (api_version, kinds) in others {
            for kind in kinds.split(' ') {
                assert_eq!(meant(api_version, kind), None, "{api_version} {kind}");
            }
        }
    }
}
