//! Stalls that show in the pods of any kind of job.

use serde_json::{Value, json};

use crate::objects::advised::{Family, plain_job, pod_of_job};
use crate::objects::gang::*;
use crate::objects::kubeflow::*;
use crate::objects::{Json, container, deleted, long_ago, minutes_ago, warning};
use crate::offline::dump::{Dump, dump, says};

/// A gang of two, the second pod after this patch, and what `more` makes of that pod.
fn two(second: Value, more: impl Fn(&Value) -> Vec<Value>) -> Dump {
    let (job, pods) = gang("j", 2, |job| job);
    let second = pods[1].clone().with(second);
    dump(more(&second).into_iter().chain([job, pods[0].clone(), second]))
}

fn nothing(_: &Value) -> Vec<Value> {
    Vec::new()
}

fn pending(reason: &str, minutes: i64) -> Value {
    let status = json!({"status": {"phase": "Pending", "startTime": minutes_ago(minutes)}});
    container(json!({"state": {"waiting": {"reason": reason}}})).with(status)
}

fn statuses(containers: &[(&str, Value)]) -> Value {
    let statuses: Vec<Value> = containers.iter().map(|(name, state)| json!({"name": name, "state": state})).collect();
    json!({"status": {"containerStatuses": statuses}})
}

#[test]
fn a_pod_that_stays_in_container_creating_quotes_the_kubelet_once() {
    let hung_mount = |pod: &Value| vec![warning(pod, "FailedMount", "mount.nfs: Connection timed out")];
    let finding = two(pending("ContainerCreating", 20), hung_mount).gives_only(&["warning pod-not-starting"]);
    assert_eq!(finding["message"].as_str().unwrap().matches("Connection timed out").count(), 1, "{finding}");
    two(pending("CreateContainerError", 20), nothing).gives_only(&["warning pod-not-starting"]);
    two(pending("ContainerCreating", 200), nothing).gives_only(&["warning pod-not-starting"]);

    two(pending("ContainerCreating", 20), nothing).gives_only(&["note pod-not-starting"]);
    two(pending("ContainerCreating", 2), hung_mount).gives_only(&[]);
}

#[test]
fn an_init_container_that_does_not_end_is_named_and_follows_from_a_missing_peer() {
    let init = json!([{"name": "wait-for-master", "state": {"running": {"startedAt": long_ago()}}}]);
    let waits = pending("PodInitializing", 200).with(json!({"status": {"initContainerStatuses": init}}));
    says(&two(waits.clone(), nothing).gives_only(&["warning pod-not-starting"])["command"], &["-c wait-for-master"]);

    let (job, pods) = gang("j", 2, |job| job);
    let refusal = warning(&job, "FailedCreatePod", "admission webhook denied the request");
    let findings = dump([job, refusal, pods[1].clone().with(waits)]).findings();
    says(&findings[0]["message"], &["only 1 of its 2 pods", "admission webhook denied"]);
    assert_eq!(findings[1]["causedBy"]["rule"], "job-pods-missing");
}

#[test]
fn too_few_pods_are_counted_unless_the_controller_counts_them_all() {
    let (job, pods) = gang("j", 4, |job| job);
    let with = |job: Value| dump([job, pods[0].clone(), pods[1].clone()]);
    let finding = with(job.clone()).gives_only(&["warning job-pods-missing"]);
    says(&finding["message"], &["only 2 of its 4 pods"]);
    assert_eq!(finding["gpus"], 16);
    with(job.with(json!({"status": {"replicaStatuses": {"Worker": {"active": 4}}}}))).gives_only(&[]);

    let wide = plain_job("j").with(json!({"spec": {"parallelism": 4, "completions": 5}, "status": {"succeeded": 4}}));
    dump([pod_of_job(&wide), wide.clone(), warning(&wide, "FailedCreate", "pods are forbidden")]).gives_only(&[]);
}

#[test]
fn a_job_of_any_kind_whose_pods_are_refused_has_not_started() {
    let (train, batch) = (train_job("j"), plain_job("j"));
    let set = job_set(&train);
    for (refused, others) in [(&batch, vec![]), (&set, vec![train])] {
        let refusal = warning(refused, "FailedCreate", "volumeMounts[0].name: Not found");
        let finding = dump(others.into_iter().chain([refused.clone(), refusal])).gives_only(&["error job-not-started"]);
        says(&finding["message"], &["volumeMounts[0].name"]);
    }
    let later = pod_of_job(&batch).with(json!({"metadata": {"creationTimestamp": minutes_ago(1)}}));
    dump([warning(&batch, "FailedCreate", "no service account yet"), later, batch]).gives_only(&[]);
}

#[test]
fn a_dead_peer_idles_a_gang_but_not_an_elastic_job_or_a_plain_one() {
    let finding = two(died(1, "Error", 60), nothing).gives_only(&["warning job-peer-dead"]);
    assert_eq!(
        (&finding["gpus"], &finding["command"]),
        (&json!(8), &json!("kubectl jobdoctor why pytorchjob/j -n ml"))
    );
    two(died(1, "Error", 1), nothing).gives_only(&[]);

    let (job, pods) = gang("j", 2, |job| job.with(json!({"spec": {"elasticPolicy": {}}})));
    dump([job, pods[0].clone(), pods[1].clone().with(died(1, "Error", 60))]).gives_only(&[]);
    let plain = Family::batch("j", &|object| object);
    let failed = plain.pod.clone().with(json!({"metadata": {"name": "j-1"}})).with(died(1, "Error", 60));
    dump(plain.objects().into_iter().chain([failed])).gives_only(&[]);
}

#[test]
fn a_pod_on_a_node_that_is_not_ready_leads_to_that_node() {
    let node = |status: &'static str| {
        move |_: &Value| vec![node_with("gpu-1", "Ready", status, "Kubelet stopped posting", 60)]
    };
    let finding = two(unready(60), node("Unknown")).gives_only(&["warning pod-node-lost"]);
    says(&finding["message"], &["gpu-1", "Kubelet stopped posting"]);
    two(unready(60), |pod| vec![warning(pod, "NodeNotReady", "Node is not ready")])
        .gives_only(&["warning pod-node-lost"]);
    let terminating = two(unready(60).with(deleted(&minutes_ago(50), &[])), node("Unknown"));
    says(&terminating.gives_only(&["warning pod-terminating"])["message"], &["Kubelet stopped posting"]);

    two(unready(60), node("True")).gives_only(&[]);
}

#[test]
fn restarts_that_come_again_and_again_are_seen_between_two_back_offs() {
    says(&two(restarted(23, 1), nothing).gives_only(&["warning job-restarting"])["message"], &["23 restarts"]);
    two(restarted(23, 100), nothing).gives_only(&["note pod-restarted-alone"]);
    two(restarted(2, 298), nothing).gives_only(&[]);

    let set = |restarts, minutes| {
        let family = Family::job_set("j", &|object| object).with_job(json!({"status": {"restarts": restarts}}));
        dump(family.with_pod(json!({"metadata": {"creationTimestamp": minutes_ago(minutes)}})).objects())
    };
    says(&set(14, 6).gives_only(&["warning job-restarting"])["message"], &["14 times"]);
    set(14, 120).gives_only(&[]);
    set(2, 6).gives_only(&[]);
}

#[test]
fn a_sidecar_that_outlives_the_work_is_named_and_a_second_worker_is_not() {
    let (done, running) = (exit(0, "Completed", 60), json!({"running": {}}));
    let with = |containers: &[(&str, Value)]| {
        dump(Family::batch("j", &|object| object).with_pod(statuses(containers)).objects())
    };
    let finding =
        with(&[("main", done.clone()), ("mesh", running.clone())]).gives_only(&["warning pod-sidecar-running"]);
    says(&finding["message"], &["main ended, and mesh runs on"]);
    assert_eq!(finding["gpus"], 8);
    with(&[("main", running.clone()), ("mesh", done.clone())]).gives_only(&[]);
    two(statuses(&[("fetch", done), ("main", running)]), nothing).gives_only(&[]);
}

#[test]
fn a_server_that_outlives_the_workers_is_found_and_a_later_stage_is_not() {
    let with_server = |started: i64, ended: i64| {
        let (job, pods) = gang("j", 2, |job| job);
        let server = json!({"metadata": {"labels": {"training.kubeflow.org/job-role": "ps"}}, "status": {"startTime": minutes_ago(started)}});
        let done =
            container(json!({"state": exit(0, "Completed", ended)})).with(json!({"status": {"phase": "Succeeded"}}));
        dump([job, pods[0].clone().with(done), pods[1].clone().with(server)])
    };
    assert_eq!(with_server(300, 120).gives_only(&["warning job-outlives-work"])["gpus"], 8);
    with_server(300, 20).gives_only(&[]);
    with_server(100, 120).gives_only(&[]);
}

#[test]
fn a_pod_that_is_never_ready_matters_only_where_the_job_waits_for_it() {
    let ray = Family::ray("j", &|object| object).with_pod(unready(60));
    let initializing = ray.with_job(json!({"status": {"jobDeploymentStatus": "Initializing"}}));
    let probe = warning(&ray.pod, "Unhealthy", "Readiness probe failed");
    let finding =
        dump([initializing.job, ray.parts[0].clone(), ray.pod.clone(), probe]).gives_only(&["warning pod-not-ready"]);
    says(&finding["message"], &["Readiness probe failed"]);
    dump(ray.objects()).gives_only(&[]);
}

#[test]
fn a_train_job_that_stopped_reporting_its_progress_is_found() {
    let reported = |minutes| {
        let status = json!({"trainerStatus": {"progressPercentage": 41, "lastUpdatedTime": minutes_ago(minutes)}});
        let job = train_job("j").with(json!({"status": status}));
        let set = job_set(&job);
        let batch = node_job(&set);
        dump([node_pod(&job, &batch, "Running"), job, set, batch])
    };
    says(&reported(300).gives_only(&["warning train-progress-stale"])["message"], &["41%"]);
    reported(90).gives_only(&["note train-progress-stale"]);
    reported(10).gives_only(&[]);
}

#[test]
fn a_stall_that_no_rule_knows_quotes_what_there_is_or_says_what_was_looked_at() {
    let job = plain_job("j");
    says(&dump([job.clone()]).gives_only(&["warning job-stalled"])["message"], &["no reason is known", "looked at"]);
    let odd = dump([warning(&job, "Brewing", "the kettle is cold"), job.clone()]);
    says(&odd.gives_only(&["warning job-stalled"])["message"], &["the kettle is cold"]);

    dump([job.clone().with(json!({"spec": {"suspend": true}}))]).gives_only(&["note job-suspended"]);
    dump([job.clone().with(json!({"spec": {"parallelism": 0}}))]).gives_only(&["note job-suspended"]);
    Dump(job.clone().with(json!({"metadata": {"namespace": "ml"}})).to_string()).gives_only(&["note job-stalled"]);
    dump([pod_of_job(&job).with(died(1, "Error", 6)), job]).gives_only(&[]);
}

#[test]
fn a_rule_that_is_silenced_does_not_come_back_as_a_stall() {
    let family = Family::batch("j", &|object| object).with_pod(pending("ImagePullBackOff", 60));
    dump(family.objects()).gives_only(&["warning pod-image-pull"]);
    assert!(dump(family.objects()).run(&["inspect", "--ignore", "pod-image-pull", "-o", "json"]).rules().is_empty());
    dump([family.job.clone().ignoring("pod-image-pull"), family.pod.clone()]).gives_only(&[]);
    dump([family.job, family.pod.ignoring("pod-image-pull")]).gives_only(&[]);
}
