//! The rules about MPIJobs, TrainJobs and training-operator's jobs.

use serde_json::{Value, json};

use super::dump::{Dump, dump, exactly, says};
use crate::objects::kubeflow::*;
use crate::objects::{Json, condition, container, deleted, long_ago, minutes_ago, warning};

const EVICTED: &str = "error mpi-evicted-unfinished";

fn with_workers(job: Value, others: impl IntoIterator<Item = Value>) -> Dump {
    dump(workers_after_eviction(&job).into_iter().chain([job]).chain(others))
}

#[test]
fn an_evicted_job_says_what_it_holds_and_what_will_remain() {
    let job = evicted_job("bert", 8);
    let dump = with_workers(job.clone(), [launcher(&job)]);
    let finding = dump.gives(&[EVICTED]);
    assert_eq!((&finding["pods"], &finding["gpus"], &finding["since"]), (&json!(7), &json!(56), &json!(long_ago())));
    assert_eq!(finding["command"], "kubectl jobdoctor repair mpijob/bert -n ml");
    assert_eq!(dump.edits(), ["stamp status.completionTime"]);
    let plan = Value::from(dump.run(&["repair"]).stdout);
    says(
        &plan,
        &[
            "bert-worker-0",
            "bert-worker-6",
            "ttlSecondsAfterFinished",
            "delete mpijob/bert",
            "delete pod/bert-worker-7",
            "delete job/bert-launcher",
        ],
    );
}

#[test]
fn reap_patches_first_and_deletes_exactly_what_the_policy_would() {
    let reap = |policy_name, flags: &[&str]| {
        let job = evicted_job("j", 2).with(policy(policy_name));
        with_workers(job.clone(), [worker(&job, 9, "Succeeded")]).plan(&[&["reap"], flags].concat())
    };
    assert_eq!(reap(Some("Running"), &[]), ["patch MPIJob/j", "delete Pod/j-worker-0"]);
    assert_eq!(reap(Some("All"), &[]), ["patch MPIJob/j", "delete Pod/j-worker-0", "delete Pod/j-worker-1"]);
    assert_eq!(reap(None, &["--include-kept"]), ["patch MPIJob/j", "delete Pod/j-worker-0"]);
    assert!(reap(None, &[]).is_empty() && reap(Some("None"), &["--include-kept"]).is_empty());
}

#[test]
fn any_sign_of_a_running_launcher_needs_the_flag_and_the_jobs_name() {
    let job = evicted_job("j", 2);
    let batch = launcher(&job);
    let conditions = json!([job["status"]["conditions"][0], condition("Running", "", &long_ago())]);
    for dump in [
        with_workers(job.clone(), [launcher_pod(&job, &batch, "Running")]),
        with_workers(job.clone().with(json!({"status": {"replicaStatuses": {"Launcher": {"active": 1}}}})), []),
        with_workers(job.clone().with(json!({"status": {"conditions": conditions}})), []),
    ] {
        says(&dump.gives(&[EVICTED])["help"], &["repair mpijob/j -n ml --even-if-running"]);
        dump.plans_nothing();
        assert_eq!(dump.plan(&["repair", "mpijob/j", "--even-if-running"]), ["patch MPIJob/j"]);
        dump.run(&["repair", "mpijob", "--even-if-running"]).exits(2);
    }
}

#[test]
fn an_evicted_job_that_recovered_or_is_suspended_is_a_warning_with_no_write() {
    let job = evicted_job("j", 2);
    let suspended = job.clone().with(json!({"spec": {"runPolicy": {"suspend": true}}}));
    for dump in [
        dump([worker(&job, 0, "Running"), worker(&job, 1, "Running"), job.clone()]),
        dump([worker(&job, 0, "Running"), worker(&job, 1, "Pending"), job]),
        dump([suspended]),
    ] {
        dump.gives(&["warning mpi-evicted-unfinished"]);
        dump.plans_nothing();
    }
}

#[test]
fn an_eviction_is_quiet_when_recent_finished_v1_elsewhere_or_ignored() {
    for patch in [
        json!({"status": {"conditions": [condition("Failed", "MPIJobEvicted", &minutes_ago(1))]}}),
        json!({"status": {"conditions": [condition("Failed", "MPIJobEvicted", &long_ago()).with(json!({"status": "False"}))]}}),
        json!({"status": {"completionTime": long_ago()}}),
        json!({"apiVersion": "kubeflow.org/v1"}),
        json!({"spec": {"runPolicy": {"managedBy": "kueue.x-k8s.io/multikueue"}}}),
        json!({}).ignoring("other, mpi-evicted-unfinished"),
        json!({}).ignoring("*"),
    ] {
        dump([evicted_job("j", 2).with(patch)]).is_quiet();
    }
}

#[test]
fn no_patch_makes_the_operator_delete_what_is_protected_or_not_ours_to_touch() {
    let job = evicted_job("j", 2);
    for patch in [
        json!({}).ignoring("pod-leaked"),
        deleted(&long_ago(), &["x/y"]),
        json!({"spec": {"runPolicy": {"managedBy": "example.com/x"}}}),
    ] {
        let dump = with_workers(job.clone().with(patch), []);
        dump.gives(&[EVICTED]);
        dump.plans_nothing();
    }
    dump([worker(&job, 0, "Running").ignoring("*"), job.clone()]).plans_nothing();
    assert!(with_workers(job, []).plan(&["repair", "--ignore", "pod-leaked"]).is_empty());
}

#[test]
fn a_launcher_job_that_outlives_its_mpijob_is_a_warning() {
    let job = mpi_job("j", 1).with(succeeded());
    let lingering = dump([
        launcher(&job),
        launcher_pod(&job, &launcher(&job), "Failed").with(json!({"metadata": {"ownerReferences": null}})),
        job.clone(),
    ]);
    assert_eq!(lingering.gives(&["warning mpi-launcher-lingering"])["command"], "kubectl delete job/j-launcher -n ml");
    lingering.plans_nothing();
    dump([launcher(&job).with(ended("Complete")), job.clone()]).is_quiet();
    dump([job]).is_quiet();
}

#[test]
fn a_failed_worker_is_a_warning_unless_the_job_is_elastic() {
    let job = mpi_job("j", 2);
    dump([worker(&job, 0, "Failed"), job.clone()]).gives(&["warning mpi-worker-dead"]);
    let killed = worker(&job, 0, "Failed").with(container(json!({"state": {"terminated": {"reason": "OOMKilled"}}})));
    dump([killed, job.clone()]).gives(&["warning pod-oom-killed", "warning mpi-worker-dead"]);
    dump([worker(&job, 0, "Succeeded"), job.clone()]).is_quiet();
    let template = json!({"spec": {"containers": [{"command": ["horovodrun", "/etc/mpi/discover_hosts.sh"]}]}});
    dump([
        worker(&job, 0, "Failed"),
        job.with(json!({"spec": {"mpiReplicaSpecs": {"Launcher": {"template": template}}}})),
    ])
    .is_quiet();
}

#[test]
fn a_job_with_no_conditions_has_not_started_and_its_event_is_quoted() {
    for job in [mpi_job("j", 1), v1_job("PyTorchJob", "j"), v1_job("TFJob", "j")] {
        let job = job.with(json!({"status": null}));
        let event = warning(&job, "ValidationError", "replicas must be 1");
        says(&dump([job.clone(), event]).gives(&["error job-not-started"])["message"], &["replicas must be 1"]);
        dump([job.clone().with(json!({"spec": {"runPolicy": {"suspend": true}}}))]).is_quiet();
        dump([job.clone().with(json!({"metadata": {"creationTimestamp": minutes_ago(1)}}))]).is_quiet();
        says(
            &dump([job.with(json!({"spec": {"runPolicy": {"managedBy": "typo"}}}))]).gives(&["error job-not-started"])
                ["message"],
            &["typo"],
        );
    }
}

#[test]
fn a_trainjob_has_not_started_only_if_jobsets_were_seen() {
    let (job, other) = (train_job("j"), train_job("other"));
    dump([job.clone(), job_set(&other), other]).gives(&["error job-not-started"]);
    dump([job.clone(), job_set(&job)]).is_quiet();
    dump([job]).is_quiet();
}

#[test]
fn a_gang_that_needs_the_launcher_deadlocks_and_is_not_also_called_unschedulable() {
    let job = mpi_job("j", 1).with(json!({"spec": {"launcherCreationPolicy": "WaitForWorkersReady"}}));
    let refused = json!({"status": {"conditions": [condition("PodScheduled", "Unschedulable", &long_ago()).with(json!({"status": "False"}))]}});
    let ganged =
        worker(&job, 0, "Pending").with(json!({"metadata": {"annotations": {"scheduling.k8s.io/group-name": "j"}}}));
    dump([ganged.clone().with(refused), job.clone()]).gives(&["error mpi-gang-deadlock"]);
    dump([worker(&job, 0, "Pending"), job.clone()]).is_quiet();
    dump([ganged.clone(), launcher(&job), job.clone()]).is_quiet();
    dump([ganged, job.with(json!({"spec": {"runPolicy": {"schedulingPolicy": {"minAvailable": 1}}}}))]).is_quiet();
}

#[test]
fn a_ttl_with_no_completion_time_is_a_warning() {
    let job = v1_job("PyTorchJob", "j").with(ended("Failed"));
    let with_ttl = job.clone().with(json!({"spec": {"runPolicy": {"ttlSecondsAfterFinished": 0}}}));
    dump([with_ttl.clone()]).gives(&["warning job-no-completion-time"]);
    dump([with_ttl.clone()]).plans_nothing();
    dump([with_ttl.with(succeeded())]).is_quiet();
    dump([job]).is_quiet();
}

#[test]
fn a_missing_runtime_points_out_its_namesake_and_is_a_warning_once_the_job_runs() {
    let (job, unrelated) = (train_job("j"), runtime("ClusterTrainingRuntime", "other"));
    let finding = dump([job.clone(), unrelated.clone(), runtime("TrainingRuntime", "torch")])
        .gives(&["error train-runtime-missing"]);
    says(&finding["help"], &["runtimeRef.kind: TrainingRuntime"]);
    dump([job.clone(), job_set(&job), unrelated]).gives(&["warning train-runtime-missing"]);
    dump([job.clone(), runtime("ClusterTrainingRuntime", "torch")]).is_quiet();
    dump([job, runtime("TrainingRuntime", "other")]).is_quiet();
}

#[test]
fn a_jobsets_outcome_is_copied_only_from_the_jobs_own() {
    let job = train_job("j");
    let stale = dump([job.clone(), job_set(&job).with(ended("Completed"))]);
    stale.gives(&["error train-status-stale"]);
    assert_eq!(stale.actions(&["repair"])[0]["parts"][0]["edits"][0]["value"]["type"], "Complete");
    dump([job_set(&job).with(ended("Completed")), job.clone().with(ended("Complete"))]).is_quiet();
    dump([job, job_set(&train_job("j")).with(ended("Completed"))]).gives(&["error job-not-started"]);
}

#[test]
fn suspension_is_stuck_only_where_the_two_disagree() {
    let (job, suspend) = (train_job("j"), || json!({"spec": {"suspend": true}}));
    dump([job_set(&job).with(suspend()), job.clone()]).gives(&["error train-suspend-stuck"]);
    dump([job_set(&job), job.clone().with(suspend())]).gives(&["error train-suspend-stuck"]);
    let just_resumed = job_set(&job).with(json!({"metadata": {"managedFields": [{"time": minutes_ago(0)}]}}));
    dump([just_resumed, job.clone().with(suspend())]).is_quiet();
    dump([job_set(&job).with(suspend()), job.with(suspend())]).is_quiet();
}

#[test]
fn inspect_names_a_reserved_variable_of_the_jobs_own_runtime() {
    let setting = |name: &str| {
        train_job("j")
            .with(json!({"spec": {"trainer": {"env": [{"name": "A", "value": "1"}, {"name": name, "value": "x"}]}}}))
    };
    says(
        &exactly([setting("OMPI_MCA_plm_rsh_args")]).gives(&["error reserved-env"])["message"],
        &["OMPI_MCA_plm_rsh_args"],
    );
    exactly([setting("OMPI_MCA_btl")]).is_quiet();
    exactly([setting("OMPI_MCA_plm_rsh_args"), runtime("ClusterTrainingRuntime", "torch")]).is_quiet();
}
