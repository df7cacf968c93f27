//! What holds for every kind of job, shown on those that have no rules of their own.

use serde_json::{Value, json};

use super::dump::{Dump, dump, exactly};
use crate::objects::advised::{Family, plain_job, pod_of_job};
use crate::objects::argo::Flow;
use crate::objects::kubeflow::{self, ended};
use crate::objects::{Json, container, deleted, dumped, long_ago, minutes_ago, object};
use crate::support::{run_with_stdin, scratch_dir};

fn families() -> [Family; 4] {
    Family::of_each_kind(&|object| object)
}

/// Each job in the report, as "kind/name state pods gpus".
fn rows(dump: &Dump) -> Vec<String> {
    let report = dump.run(&["inspect", "-o", "json"]).json();
    let row = |job: &Value| {
        format!("{}/{} {} {} {}", job["kind"], job["name"], job["state"], job["pods"], job["gpus"]).replace('"', "")
    };
    let mut rows: Vec<String> = report["jobs"].as_array().unwrap().iter().map(row).collect();
    rows.sort();
    rows
}

fn waiting(reason: &str) -> Value {
    container(json!({"state": {"waiting": {"reason": reason}}})).with(json!({"status": {"phase": "Pending"}}))
}

#[test]
fn each_kind_is_one_job_with_its_state_pods_and_gpus() {
    let all = dump(families().iter().flat_map(Family::objects));
    all.is_quiet();
    assert_eq!(
        rows(&all),
        ["Job/etl Active 1 8", "Job/gang Running 1 8", "JobSet/set Active 1 8", "RayJob/tune Running 1 8"]
    );
}

/// The dumps are what the controllers of Kubernetes 1.34, JobSet (08dfbdfd), KubeRay (feeaf72fa) and Volcano
/// (ed72c7c81) wrote under their own CRDs, less the containers' commands, probes and volumes.
#[test]
fn what_the_real_controllers_wrote_is_understood() {
    let recorded = |text: &str| {
        let args = ["inspect", "-f", "-", "-o", "json", "--now", "2026-12-26T00:00:00Z"];
        (rows(&Dump(text.to_owned())), run_with_stdin(&args, text).exits(0).rules())
    };
    let (jobs, rules) = recorded(include_str!("recorded/no-image.json"));
    assert_eq!(
        jobs,
        ["Job/etl Active 1 1", "Job/gang Pending 2 8", "JobSet/set Active 2 4", "RayJob/tune Initializing 3 16"]
    );
    assert_eq!(rules, ["pod-image-pull"; 4]);

    let (jobs, rules) = recorded(include_str!("recorded/ended.json"));
    assert_eq!(
        jobs,
        ["Job/etl Complete 0 0", "Job/gang Completed 0 0", "JobSet/set Completed 0 0", "RayJob/tune Failed 3 16"]
    );
    assert_eq!(rules, ["job-pods-kept"]);
}

#[test]
fn every_pod_rule_holds_for_each_kind_and_none_plans_a_write() {
    let killed = json!({"reason": "OOMKilled", "exitCode": 137, "finishedAt": long_ago()});
    let crashed = json!({"exitCode": 1, "startedAt": minutes_ago(2), "finishedAt": minutes_ago(1)});
    let looping = json!({"restartCount": 40, "state": {"waiting": {"reason": "CrashLoopBackOff"}}});
    let unplaced =
        json!({"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "lastTransitionTime": long_ago()});
    let troubles = [
        ("pod-image-pull", waiting("ImagePullBackOff")),
        ("pod-config-missing", waiting("CreateContainerConfigError")),
        ("pod-crash-loop", container(looping.with(json!({"lastState": {"terminated": crashed}})))),
        (
            "pod-oom-killed",
            container(json!({"state": {"terminated": killed}})).with(json!({"status": {"phase": "Failed"}})),
        ),
        ("pod-unschedulable", json!({"status": {"phase": "Pending", "conditions": [unplaced]}})),
        ("pod-disrupted", json!({"status": {"phase": "Failed", "reason": "Evicted"}})),
        ("pod-terminating", deleted(&long_ago(), &[])),
    ];
    for family in families() {
        let mut states = Vec::from(troubles.clone().map(|(rule, trouble)| (rule, family.with_pod(trouble))));
        states.push(("pod-leaked", family.finished()));
        for (rule, state) in states {
            let dump = dump(state.objects());
            let mut findings = dump.findings();
            // A pod that was taken away and not replaced also leaves its job standing still.
            findings.retain(|finding| rule != "pod-disrupted" || finding["rule"] != "job-stalled");
            let found: Vec<Value> = findings.iter().map(|f| json!([f["rule"], f["object"]["name"]])).collect();
            assert_eq!(found, [json!([rule, family.job.name()])]);
            assert!(dump.actions(&["repair"]).is_empty() && dump.actions(&["reap", "--include-kept"]).is_empty());
        }
    }
}

#[test]
fn a_leak_is_left_to_kubectl_even_where_the_job_is_named() {
    for (family, typed) in families().iter().zip(["job/etl", "jobset/set", "rayjob/tune", "vcjob/gang"]) {
        let dump = dump(family.finished().objects());
        let report = dump.run(&["inspect", typed]).exits(1);
        assert!(report.stdout.contains("kubectl delete ") && !report.stdout.contains("reap"), "{report}");
        assert_eq!(dump.plan(&["reap", typed, "--include-kept", "--include-unowned"]), [""; 0]);
    }
}

#[test]
fn a_job_that_ended_with_its_pods_is_well() {
    for family in families() {
        dump(family.finished().with_pod(json!({"status": {"phase": "Succeeded"}})).objects()).is_quiet();
        dump(family.finished().with_pod(deleted(&minutes_ago(0), &[])).objects()).is_quiet();
    }
}

#[test]
fn a_ray_cluster_may_outlive_its_job() {
    let done = Family::ray("tune", &|object| object).finished();
    let with_spec = |spec: Value| dump(done.with_job(json!({"spec": spec})).objects());
    with_spec(json!({"ttlSecondsAfterFinished": 86400})).is_quiet();
    with_spec(json!({"deletionStrategy": {"onSuccess": {"policy": "DeleteNone"}}})).is_quiet();
    with_spec(json!({"shutdownAfterJobFinishes": false})).gives(&["warning job-pods-kept"]);

    let shared = done.with_job(json!({"spec": {"clusterSelector": {"ray.io/cluster": "tune-abcde"}}}));
    let cluster = shared.parts[0].clone().with(json!({"metadata": {"ownerReferences": null, "labels": null}}));
    dump([shared.job, cluster, shared.pod]).is_quiet();
}

#[test]
fn a_part_is_no_job_and_its_gpus_count_once() {
    let (mpi, train) = (kubeflow::mpi_job("bert", 1), kubeflow::train_job("llama"));
    let (launcher, set) = (kubeflow::launcher(&mpi), kubeflow::job_set(&train));
    let node = kubeflow::node_job(&set);
    let of_node = pod_of_job(&node).with(json!({"metadata": {"labels": {"jobset.sigs.k8s.io/jobset-name": "llama"}}}));
    let pods = [pod_of_job(&launcher), kubeflow::worker(&mpi, 0, "Running"), of_node];
    let all = dump([mpi, launcher, train, set, node].into_iter().chain(pods));
    assert_eq!(rows(&all), ["MPIJob/bert Running 2 16", "TrainJob/llama Active 1 8"]);
    let named = all.run(&["inspect", "job/bert-launcher"]).exits(2);
    assert!(named.stderr.contains("mpijob/bert"), "{named}");
}

#[test]
fn a_job_that_a_cron_job_or_a_workflow_made_is_a_job() {
    let flow = Flow::new("pipeline").json();
    for maker in [object("batch/v1", "CronJob", "nightly"), flow] {
        let job = plain_job("made").owned_by(&maker);
        let dump = dump([pod_of_job(&job).with(waiting("ImagePullBackOff")), job]);
        assert_eq!(dump.gives(&["warning pod-image-pull"])["object"]["name"], "made");
    }
}

#[test]
fn a_failed_pod_that_its_job_has_got_over_is_no_trouble() {
    let etl = Family::batch("etl", &|object| object);
    let evicted = etl.with_pod(json!({"status": {"phase": "Failed", "reason": "Evicted"}}));
    let next =
        etl.pod.clone().with(json!({"metadata": {"name": "etl-1", "uid": "next", "creationTimestamp": long_ago()}}));
    dump(evicted.objects().into_iter().chain([next])).is_quiet();
    dump(evicted.with_job(ended("Failed")).objects()).is_quiet();
}

#[test]
fn the_pod_of_a_plain_job_set_is_no_sign_of_a_train_job() {
    let set = Family::job_set("plain", &|object| object);
    exactly([set.pod]).run(&["inspect", "trainjob/plain"]).exits(2);
}

#[test]
fn a_snapshot_of_one_job_does_not_vouch_for_the_pods_of_another() {
    let (flow, task) = Flow::running("well");
    let whole = dump([kubeflow::v1_job("PyTorchJob", "ddp"), flow.json(), flow.pod(&task, "Running")]);
    let folder = scratch_dir();
    let cut = folder.path().join("ddp.json");
    std::fs::write(&cut, whole.run(&["snapshot", "pytorchjob/ddp"]).exits(0).stdout).unwrap();
    let both = Dump(dumped(&flow.json()).to_string()).run(&["inspect", "-f", cut.to_str().unwrap(), "-o", "json"]);
    assert_eq!(both.exits(0).rules(), ["not-checked", "job-stalled"]);
}
