//! Kubeflow Trainer's controller. The test plays JobSet's controller.

use std::time::Duration;

use serde_json::{Value, json};

use super::healthy::{LONGER_THAN_GRACE, assert_left_alone};
use super::{Controller, apply, condition};
use crate::support::{Cluster, Crds, ago, eventually, free_port};

struct Trainer {
    controller: Controller,
    cluster: Cluster,
}

impl Trainer {
    fn start() -> Self {
        let program = Controller::program("JOBDOCTOR_TRAINER");
        // It acts on every namespace.
        let cluster = Cluster::private(Crds::All);
        let config = json!({
            "apiVersion": "config.trainer.kubeflow.org/v1alpha1",
            "kind": "Configuration",
            "health": {"healthProbeBindAddress": "0"},
            "metrics": {"bindAddress": "0", "secureServing": false},
            "webhook": {"host": "127.0.0.1", "port": free_port()},
            "certManagement": {"enable": false},
        });
        std::fs::write(cluster.dir().join("config.json"), config.to_string()).unwrap();
        // Nothing calls its webhooks, but it does not start without a certificate for them.
        let certificates = cluster.dir().join("k8s-webhook-server/serving-certs");
        std::fs::create_dir_all(&certificates).unwrap();
        for extension in ["crt", "key"] {
            let from = cluster.serving_certificate().with_extension(extension);
            std::fs::copy(from, certificates.join("tls").with_extension(extension)).unwrap();
        }

        let job = json!({
            "metadata": {"labels": {"trainer.kubeflow.org/trainjob-ancestor-step": "trainer"}},
            "spec": {"template": {"spec": {"containers": [{"name": "node", "image": "torch"}]}}},
        });
        let template = json!({"spec": {"replicatedJobs": [{"name": "node", "replicas": 1, "template": job}]}});
        let spec = json!({"mlPolicy": {"numNodes": 2, "torch": {}}, "template": template});
        cluster.create(json!({"kind": "ClusterTrainingRuntime", "metadata": {"name": "torch"}, "spec": spec}));

        let mut controller = Controller::new(&program, &cluster);
        controller.command.arg("--config=config.json");
        controller.start();
        Self { controller, cluster }
    }

    fn submit(&self, job: &str, suspend: bool) {
        let runtime = json!({"apiGroup": "trainer.kubeflow.org", "kind": "ClusterTrainingRuntime", "name": "torch"});
        let spec = json!({"runtimeRef": runtime, "suspend": suspend, "trainer": {"numNodes": 2}});
        self.cluster.create(json!({"kind": "TrainJob", "metadata": {"name": job}, "spec": spec}));
        eventually("the JobSet exists", || self.cluster.find("JobSet", job).is_some());
    }

    fn end_job_set(&self, job: &str, kind: &str, time: &str) {
        let reason = if kind == "Completed" { "AllJobsCompleted" } else { "FailedJobs" };
        let ended =
            json!({"type": kind, "status": "True", "reason": reason, "message": "m", "lastTransitionTime": time});
        self.cluster.patch_status("JobSet", job, json!({"terminalState": kind, "conditions": [ended]}));
    }

    fn condition(&self, job: &str, kind: &str) -> Option<Value> {
        condition(&self.cluster.get("TrainJob", job), kind)
    }
}

fn the_copied_condition_is_the_controllers_own(on_job_set: &str, on_train_job: &str) {
    let mut trainer = Trainer::start();
    trainer.submit("repaired", false);
    trainer.submit("control", false);
    trainer.controller.stop();
    let time = ago(1);
    for job in ["repaired", "control"] {
        trainer.end_job_set(job, on_job_set, &time);
    }
    let job_set = trainer.cluster.get("JobSet", "repaired");

    apply(&trainer.cluster, "train-status-stale", &["repair", "trainjob/repaired"]);
    let written = trainer.condition("repaired", on_train_job);
    assert_eq!(trainer.condition("control", on_train_job), None);

    trainer.controller.start();
    eventually("the controller catches up", || trainer.condition("control", on_train_job).is_some());
    std::thread::sleep(Duration::from_secs(3));
    assert_eq!(written, trainer.condition("control", on_train_job));
    assert_eq!(written, trainer.condition("repaired", on_train_job));
    assert_eq!(trainer.cluster.get("JobSet", "repaired"), job_set, "the job must not run again");
}

#[test]
#[ignore = "needs the real controller; see docs/proof.md"]
fn a_stale_job_is_completed() {
    the_copied_condition_is_the_controllers_own("Completed", "Complete");
}

#[test]
#[ignore = "needs the real controller; see docs/proof.md"]
fn a_stale_job_is_failed() {
    the_copied_condition_is_the_controllers_own("Failed", "Failed");
}

#[test]
#[ignore = "needs the real controller; see docs/proof.md"]
fn healthy_jobs_are_left_alone() {
    let trainer = Trainer::start();
    trainer.submit("plain", false);
    assert_left_alone(&trainer.cluster, || {
        trainer.submit("queued", true);
        std::thread::sleep(LONGER_THAN_GRACE);
        trainer.cluster.patch("TrainJob", "queued", json!({"spec": {"suspend": false}}));
        std::thread::sleep(LONGER_THAN_GRACE);
        for job in ["plain", "queued"] {
            trainer.end_job_set(job, "Completed", &ago(0));
            eventually("the job completes", || trainer.condition(job, "Complete").is_some());
        }
        std::thread::sleep(LONGER_THAN_GRACE);
    });
}
