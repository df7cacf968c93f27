//! The kinds that get advice only, on a cluster.

use serde_json::{Value, json};

use super::stage::args;
use crate::objects::advised::{Family, plain_job, pod_of_job};
use crate::objects::kubeflow::ended;
use crate::objects::{Json, container, long_ago};
use crate::support::{Cluster, Proxy, run_with_stdin};

/// One job of each kind, which has ended and left its pod running.
fn leak_each_kind(cluster: &Cluster) {
    for family in Family::of_each_kind(&|object| cluster.create(object)) {
        cluster.create(family.pod);
        let (kind, status) = match family.job.name() {
            "etl" => ("Job", failed_job()),
            "set" => ("JobSet", family.ending["status"].clone()),
            "tune" => ("RayJob", family.ending["status"].clone()),
            _ => ("VolcanoJob", family.ending["status"].clone()),
        };
        cluster.patch_status(kind, family.job.name(), status);
    }
}

/// The API server takes no ending without the condition that comes before it.
fn failed_job() -> Value {
    let conditions = ["FailureTarget", "Failed"].map(|name| ended(name)["status"]["conditions"][0].clone());
    json!({"conditions": conditions, "startTime": long_ago()})
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn each_kind_is_read_whole_by_name_and_into_a_snapshot_and_never_written_to() {
    let cluster = Cluster::shared();
    leak_each_kind(&cluster);
    let report = cluster.run(&args(&["inspect"])).exits(1);
    assert_eq!(report.rules(), ["pod-leaked"; 4]);
    assert_eq!(report.json()["namespaces"][0]["wastedGpus"], 32, "{report}");
    let saved = cluster.run(&["snapshot"]).exits(0).stdout;
    assert_eq!(run_with_stdin(&args(&["inspect", "-f", "-"]), saved).exits(1).rules(), report.rules());

    let proxy = Proxy::recording(&cluster);
    for job in ["job/etl", "jobset/set", "rayjob/tune", "vcjob/gang"] {
        assert_eq!(proxy.run(&args(&["inspect", job])).exits(1).rules(), ["pod-leaked"], "{job}");
        let saved = proxy.run(&["snapshot", job]).exits(0).stdout;
        assert_eq!(run_with_stdin(&args(&["inspect", "-f", "-"]), saved).exits(1).rules(), ["pod-leaked"], "{job}");
        proxy.run(&args(&["reap", job, "--yes", "--include-kept", "--include-unowned"])).exits(0);
    }
    for command in ["repair", "reap"] {
        assert_eq!(proxy.run(&args(&[command, "--yes"])).exits(0).actions(), [""; 0]);
    }
    assert!(proxy.requests().iter().all(|request| !request.is_write()));
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn the_roles_of_the_first_release_still_do() {
    let cluster = Cluster::shared();
    cluster.evict("bert", 2);
    Family::of_each_kind(&|object| cluster.create(object))
        .into_iter()
        .for_each(|family| _ = cluster.create(family.pod));
    let roles: Value = serde_json::from_str(include_str!("../../formats/roles-v1.json")).unwrap();
    let [inspect, remedy] = ["inspect", "remedy"].map(|name| cluster.kubeconfig_for(roles[name].clone()));

    let report = cluster.run_with(&inspect, &args(&["inspect"])).exits(1);
    assert_eq!(report.rules(), ["mpi-evicted-unfinished", "not-checked"], "{report}");
    assert_eq!(report.json()["summary"]["complete"], true);
    cluster.run_with(&inspect, &args(&["inspect", "--fail-on=never"])).exits(0);
    cluster.run_with(&inspect, &["snapshot"]).exits(0);
    cluster.run_with(&inspect, &["inspect", "rayjob"]).exits(2);
    for command in ["repair", "reap"] {
        assert_eq!(cluster.run_with(&remedy, &args(&[command, "--yes"])).exits(0).stderr, "");
    }
    cluster.run_with(&inspect, &args(&["inspect", "--ignore=pod-leaked", "--fail-on=warning"])).exits(0);
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn finished_jobs_cost_their_list_and_no_more() {
    let cluster = Cluster::shared();
    let stuck = container(json!({"state": {"waiting": {"reason": "ImagePullBackOff"}}}));
    cluster.create(pod_of_job(&cluster.create(plain_job("stuck"))).with(stuck));
    let requests = || {
        let proxy = Proxy::start(&cluster, |request| {
            let answer = request.forward();
            assert!(!String::from_utf8_lossy(&answer.body).contains("done-0-0"), "a succeeded pod was read");
            crate::support::Reply::Answer(answer)
        });
        assert_eq!(proxy.run(&args(&["inspect"])).exits(0).rules(), ["pod-image-pull"]);
        proxy.requests().len()
    };
    let before = requests();
    for index in 0..20 {
        let job = cluster.create(plain_job(&format!("done-{index}")));
        cluster.create(pod_of_job(&job).with(json!({"status": {"phase": "Succeeded"}})));
        cluster.patch_status("Job", job.name(), failed_job());
    }
    assert_eq!(requests(), before);
}
