//! The labels, annotations and finalizers that code reads. Those that only tie a pod to its job are in the table.

use std::sync::LazyLock;

use super::kind::Kind;

/// The annotation that silences rules for a job or a pod.
pub const IGNORE: &str = "jobdoctor/ignore";

pub const WORKFLOW: &str = "workflows.argoproj.io/workflow";
pub const COMPLETED: &str = "workflows.argoproj.io/completed";
pub const COMPONENT: &str = "workflows.argoproj.io/component";
pub const INSTANCE_ID: &str = "workflows.argoproj.io/controller-instanceid";
pub const OUTPUTS_REPORTED: &str = "workflows.argoproj.io/report-outputs-completed";
pub const NODE_ID: &str = "workflows.argoproj.io/node-id";
pub const NODE_NAME: &str = "workflows.argoproj.io/node-name";
pub const ARTIFACT_GC_FINALIZER: &str = "workflows.argoproj.io/artifact-gc";
pub const POD_STATUS_FINALIZER: &str = "workflows.argoproj.io/status";

pub const JOBSET_NAME: &str = "jobset.sigs.k8s.io/jobset-name";
pub const RESTART_ATTEMPT: &str = "jobset.sigs.k8s.io/restart-attempt";
pub const POD_GROUP: &str = "scheduling.x-k8s.io/pod-group";
pub const VOLCANO_GROUP: &str = "scheduling.k8s.io/group-name";

pub const QUEUE_NAME: &str = "kueue.x-k8s.io/queue-name";
pub const KUEUE_GATE: &str = "kueue.x-k8s.io/admission";
pub const KUEUE_PRIORITY_CLASS: &str = "kueue.x-k8s.io/priority-class";
pub const KUEUE_GROUP: &str = "kueue.x-k8s.io/pod-group-name";
pub const KUEUE_GROUP_SIZE: &str = "kueue.x-k8s.io/pod-group-total-count";
pub const ADMISSION_GATED_BY: &str = "kueue.x-k8s.io/admission-gated-by";

/// All that is kept in memory, and so all that a snapshot can hold.
pub static LABELS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let mut labels = vec![COMPLETED, INSTANCE_ID, OUTPUTS_REPORTED, RESTART_ATTEMPT, POD_GROUP];
    labels.extend([QUEUE_NAME, KUEUE_PRIORITY_CLASS, KUEUE_GROUP]);
    for pods in Kind::all().filter_map(|kind| kind.info().pods.as_ref()) {
        labels.push(pods.owner);
        labels.extend(pods.marks.iter().map(|(key, _)| key).chain(pods.roles));
    }
    labels
});
pub const ANNOTATIONS: &[&str] =
    &[IGNORE, NODE_ID, OUTPUTS_REPORTED, VOLCANO_GROUP, KUEUE_GROUP, KUEUE_GROUP_SIZE, ADMISSION_GATED_BY];
