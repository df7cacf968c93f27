//! The promise: no job that is stalled is silent, in `inspect` or in `why`, and none that moves is flagged.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::objects::advised::Family;
use crate::objects::argo::Flow;
use crate::objects::gang::{exit, gang, on, unready};
use crate::objects::kubeflow::*;
use crate::objects::{Json, container, deleted, minutes_ago, warning};
use crate::offline::dump::dump;

const JOBS: usize = 600;

/// A job of some kind, its parts, and its one pod.
fn any_job(name: &str, random: &mut Rng) -> (Vec<Value>, Value) {
    let of_family = |family: Family| ([family.job].into_iter().chain(family.parts).collect(), family.pod);
    match random.u8(..8) {
        0 => of_family(Family::batch(name, &|object| object)),
        1 => of_family(Family::job_set(name, &|object| object)),
        2 => of_family(Family::volcano(name, &|object| object)),
        3 => of_family(Family::ray(name, &|object| object)),
        4 => {
            let (job, mut pods) = gang(name, 1, |job| job);
            (vec![job], pods.remove(0))
        }
        5 => {
            let job = mpi_job(name, 0);
            let batch = launcher(&job);
            (vec![job.clone(), batch.clone()], launcher_pod(&job, &batch, "Running"))
        }
        6 => {
            let job = train_job(name);
            let set = job_set(&job);
            let batch = node_job(&set);
            (vec![job.clone(), set, batch.clone()], node_pod(&job, &batch, "Running"))
        }
        _ => {
            let (flow, task) = Flow::running(name);
            (vec![flow.json()], flow.pod(&task, "Running"))
        }
    }
}

/// The pod in a state in which it has done no work for this long. Some are of kinds that no rule knows.
fn at_a_standstill(pod: Value, minutes: i64, random: &mut Rng) -> Value {
    let since = minutes_ago(minutes);
    let phase = |phase: &str| json!({"status": {"phase": phase, "startTime": since}});
    let unscheduled = |reason: Option<&str>| {
        let refusal = |reason| json!([{"type": "PodScheduled", "status": "False", "reason": reason, "lastTransitionTime": since}]);
        let status = json!({"phase": "Pending", "startTime": null, "conditions": reason.map(refusal), "containerStatuses": null});
        json!({"spec": {"nodeName": null}, "status": status})
    };
    let reasons =
        ["ContainerCreating", "ImagePullBackOff", "CreateContainerConfigError", "RunContainerError", "Brewing", ""];
    let waiting = container(json!({"state": {"waiting": {"reason": random.choice(reasons)}}}));
    let ended = |code, reason| container(json!({"state": exit(code, reason, minutes)}));
    let state = match random.u8(..9) {
        0 => unscheduled(random.choice(["Unschedulable", "SchedulingGated", "SchedulerError"])),
        1 => unscheduled(None),
        2 | 3 => phase("Pending").with(waiting),
        4 => phase("Running").with(waiting),
        5 => phase("Failed").with(ended(1, random.choice(["Error", "OOMKilled"]).unwrap())),
        6 => phase("Succeeded").with(ended(0, "Completed")),
        7 => phase("Running").with(ended(0, "Completed")),
        _ => phase("Running").with(unready(minutes)).with(deleted(&since, &[])),
    };
    pod.with(on("gpu-0")).with(json!({"metadata": {"creationTimestamp": since}})).with(state)
}

#[test]
fn every_stalled_job_gets_a_reason_and_no_moving_one_is_flagged() {
    let mut random = Rng::with_seed(1);
    let (mut objects, mut stalled) = (Vec::new(), Vec::new());
    for number in 0..JOBS {
        let name = format!("j{number}");
        let (mut family, mut pod) = any_job(&name, &mut random);
        let minutes = match random.u8(..4) {
            0 => None,
            1 => Some(random.i64(0..4)),
            _ => Some(random.i64(10..170)),
        };
        if let Some(minutes) = minutes {
            pod = at_a_standstill(pod, minutes, &mut random);
            if family[0]["kind"] == "RayJob" {
                family[0]["status"]["jobDeploymentStatus"] = "Initializing".into();
            }
        }
        if random.bool() {
            objects.push(warning(&family[0], "Hiccup", "a passing error"));
        }
        stalled.push((name, minutes.is_some_and(|minutes| minutes > 5), pod.clone()));
        objects.extend(family.into_iter().chain([pod]));
    }
    let dump = dump(objects);
    let findings = dump.run(&["inspect", "-o", "json"]).json()["findings"].take();
    let answers = dump.run(&["why", "-o", "json"]).exits(0).json()["answers"].take();
    for (name, is_stalled, pod) in stalled {
        let about = |list: &Value| -> Vec<Value> {
            list.as_array().unwrap().iter().filter(|it| it["object"]["name"] == *name).cloned().collect()
        };
        let (findings, answers) = (about(&findings), about(&answers));
        assert_eq!(
            (!findings.is_empty(), !answers.is_empty()),
            (is_stalled, is_stalled),
            "{pod}\n{findings:#?}\n{answers:#?}"
        );
        assert!(
            answers.iter().all(|answer| answer["state"] == "waiting" || answer["state"] == "hung"),
            "{pod}\n{answers:#?}"
        );
    }
}
