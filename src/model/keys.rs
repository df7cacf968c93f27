//! The labels, annotations and finalizers that controllers use.

use super::finding::IGNORE_ANNOTATION;

pub const WORKFLOW: &str = "workflows.argoproj.io/workflow";
pub const COMPLETED: &str = "workflows.argoproj.io/completed";
pub const COMPONENT: &str = "workflows.argoproj.io/component";
pub const INSTANCE_ID: &str = "workflows.argoproj.io/controller-instanceid";
pub const OUTPUTS_REPORTED: &str = "workflows.argoproj.io/report-outputs-completed";
pub const NODE_ID: &str = "workflows.argoproj.io/node-id";
pub const NODE_NAME: &str = "workflows.argoproj.io/node-name";
pub const ARTIFACT_GC_FINALIZER: &str = "workflows.argoproj.io/artifact-gc";
pub const POD_STATUS_FINALIZER: &str = "workflows.argoproj.io/status";

pub const OPERATOR_NAME: &str = "training.kubeflow.org/operator-name";
pub const JOB_NAME: &str = "training.kubeflow.org/job-name";
pub const JOB_ROLE: &str = "training.kubeflow.org/job-role";
pub const REPLICA_TYPE: &str = "training.kubeflow.org/replica-type";

pub const JOBSET_NAME: &str = "jobset.sigs.k8s.io/jobset-name";
pub const REPLICATED_JOB: &str = "jobset.sigs.k8s.io/replicatedjob-name";

pub const POD_GROUP: &str = "scheduling.x-k8s.io/pod-group";
pub const VOLCANO_GROUP: &str = "scheduling.k8s.io/group-name";

/// All that is kept in memory, and so all that a snapshot can hold.
pub const LABELS: &[&str] = &[
    WORKFLOW,
    COMPLETED,
    COMPONENT,
    INSTANCE_ID,
    OUTPUTS_REPORTED,
    OPERATOR_NAME,
    JOB_NAME,
    JOB_ROLE,
    REPLICA_TYPE,
    JOBSET_NAME,
    REPLICATED_JOB,
    POD_GROUP,
];
pub const ANNOTATIONS: &[&str] = &[IGNORE_ANNOTATION, NODE_ID, OUTPUTS_REPORTED, VOLCANO_GROUP];
