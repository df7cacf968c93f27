//! Environment variables that Kubeflow Trainer's runtimes set, and a TrainJob must not.

pub struct Framework {
    /// The key under a runtime's `spec.mlPolicy`.
    pub policy_key: &'static str,
    pub title: &'static str,
    pub variables: &'static [&'static str],
    /// What follows when `spec.trainer.env` sets one of them.
    pub consequence: &'static str,
    pub help: &'static str,
}

const REJECTED: &str = "Trainer's webhook rejects the job";

impl Framework {
    /// For a job that is stored, which no webhook has rejected.
    pub fn consequence_once_admitted(&self) -> &'static str {
        if self.consequence == REJECTED {
            "the runtime sets it too, and if the two differ the processes may not find each other"
        } else {
            self.consequence
        }
    }
}

pub const OPEN_MPI_VARIABLES: &[&str] = &[
    "OMPI_MCA_orte_default_hostfile",
    "OMPI_MCA_orte_keep_fqdn_hostnames",
    "OMPI_MCA_orte_set_default_slots",
    "OMPI_MCA_plm_rsh_args",
];

pub const FRAMEWORKS: &[Framework] = &[
    Framework {
        policy_key: "mpi",
        title: "MPI",
        variables: OPEN_MPI_VARIABLES,
        consequence: "the launcher would not find its workers",
        help: "remove it; Trainer 2.3 and later reject such a job",
    },
    Framework {
        policy_key: "torch",
        title: "Torch",
        variables: &["PET_NNODES", "PET_NPROC_PER_NODE", "PET_NODE_RANK", "PET_MASTER_ADDR", "PET_MASTER_PORT"],
        consequence: REJECTED,
        help: "remove it; numNodes and numProcPerNode set the job's size",
    },
    Framework {
        policy_key: "xgboost",
        title: "XGBoost",
        variables: &["DMLC_TRACKER_URI", "DMLC_TRACKER_PORT", "DMLC_TASK_ID", "DMLC_NUM_WORKER"],
        consequence: REJECTED,
        help: "remove it; the runtime derives it from the job",
    },
    Framework {
        policy_key: "jax",
        title: "JAX",
        variables: &["JAX_NUM_PROCESSES", "JAX_PROCESS_ID", "JAX_COORDINATOR_ADDRESS"],
        consequence: "this value wins, and the processes would not find each other",
        help: "remove it; the runtime derives it from the job",
    },
];

pub fn framework_that_owns(variable: &str) -> Option<&'static Framework> {
    FRAMEWORKS.iter().find(|framework| framework.variables.contains(&variable))
}
