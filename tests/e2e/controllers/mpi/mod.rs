//! mpi-operator, with Kubernetes' own Job controller for the launcher.

mod soak;

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::healthy::{LONGER_THAN_GRACE, assert_left_alone};
use super::{Controller, apply, assert_nothing_to_do, condition, jobdoctor, kubelet, name};
use crate::support::{Cluster, Crds, eventually};

const WORKERS: usize = 8;
const EVICTED: &str = "bert-worker-3";

struct Mpi {
    operator: Controller,
    _job_controller: Controller,
    cluster: Cluster,
    starts_launchers: bool,
}

impl Mpi {
    fn start() -> Self {
        let operator = Controller::program("JOBDOCTOR_MPI_OPERATOR");
        let manager = Controller::program("JOBDOCTOR_KUBE_CONTROLLER_MANAGER");
        // The Job controller acts on every namespace, so it must not meet other tests' Jobs.
        let cluster = Cluster::private(Crds::All);

        let job_controller = Controller::for_jobs(&manager, &cluster);

        let mut operator = Controller::new(&operator, &cluster);
        operator.command.args(["--lock-namespace", &cluster.namespace, "--monitoring-port=0", "--kube-api-qps=100"]);
        operator.start();
        Self { operator, _job_controller: job_controller, cluster, starts_launchers: true }
    }

    fn restart_operator(&mut self) {
        self.operator.stop();
        self.cluster.request("DELETE", &self.cluster.path("Lease", "mpi-operator"), None);
        self.operator.start();
    }

    fn submit(&self, job: &str, run_policy: Value) {
        let role = |replicas: usize, resources: Value| {
            let container = json!({"name": "main", "image": "mpi", "command": ["work"], "resources": resources});
            json!({"replicas": replicas, "template": {"spec": {"containers": [container]}}})
        };
        let worker = role(WORKERS, json!({"limits": {"nvidia.com/gpu": 8}}));
        let spec =
            json!({"runPolicy": run_policy, "mpiReplicaSpecs": {"Launcher": role(1, json!({})), "Worker": worker}});
        self.cluster.create(json!({"kind": "MPIJob", "metadata": {"name": job}, "spec": spec}));
    }

    /// Plays the kubelet until `holds`.
    #[track_caller]
    fn run_until(&self, what: &str, mut holds: impl FnMut() -> bool) {
        eventually(what, || {
            for pod in self.cluster.list("Pod") {
                if kubelet::is_terminating(&pod) {
                    kubelet::remove(&self.cluster, &pod);
                } else if kubelet::phase(&pod) == "Pending" && (self.starts_launchers || !is_launcher(&pod)) {
                    kubelet::start(&self.cluster, &pod);
                }
            }
            holds()
        });
    }

    fn run_for(&self, time: Duration) {
        let start = Instant::now();
        self.run_until("the time is up", || start.elapsed() > time);
    }

    /// Gives the operator every chance to act: it has worked through its queue once it has seen a later job.
    fn settle(&self) {
        let canary = format!("canary-{}", jiff::Timestamp::now().as_millisecond());
        self.submit(&canary, json!({"suspend": true}));
        self.run_until("the operator sees a new job", || self.has(&canary, "Suspended"));
        self.cluster.delete("MPIJob", &canary);
        self.run_for(Duration::from_secs(3));
    }

    fn has(&self, job: &str, kind: &str) -> bool {
        condition(&self.cluster.get("MPIJob", job), kind).is_some()
    }

    fn pods(&self, job: &str) -> impl Iterator<Item = Value> {
        let of_job = move |pod: &Value| pod["metadata"]["labels"]["training.kubeflow.org/job-name"] == job;
        self.cluster.list("Pod").into_iter().filter(of_job)
    }

    fn workers(&self, job: &str) -> Vec<String> {
        self.pods(job).filter(|pod| !is_launcher(pod)).map(|pod| name(&pod).to_owned()).collect()
    }

    fn running_workers(&self, job: &str) -> usize {
        self.pods(job).filter(|pod| !is_launcher(pod) && kubelet::phase(pod) == "Running").count()
    }

    fn await_running(&self, job: &str) {
        self.run_until("the job runs", || {
            let launched = self.pods(job).any(|pod| is_launcher(&pod));
            launched && self.running_workers(job) == WORKERS && (!self.starts_launchers || self.has(job, "Running"))
        });
    }

    fn succeed(&self, job: &str) {
        kubelet::exit(&self.cluster, &self.pods(job).find(is_launcher).unwrap(), 0);
        self.run_until("the job succeeds", || self.has(job, "Succeeded"));
    }

    fn lose_a_worker_to_eviction(&self, run_policy: Value) {
        self.submit("bert", run_policy);
        self.await_running("bert");
        kubelet::evict(&self.cluster, &self.cluster.get("Pod", EVICTED));
        self.run_until("the job fails", || self.has("bert", "Failed"));
        let job = self.cluster.get("MPIJob", "bert");
        assert_eq!(condition(&job, "Failed").unwrap()["reason"], "MPIJobEvicted");
        assert!(job["status"]["completionTime"].is_null(), "{job}");
    }

    #[track_caller]
    fn assert_workers_stay(&self, expected: &[&str]) {
        self.run_until("the other workers are gone", || self.workers("bert") == expected);
        self.settle();
        assert_eq!(self.workers("bert"), expected);
    }
}

fn is_launcher(pod: &Value) -> bool {
    pod["metadata"]["labels"]["training.kubeflow.org/job-role"] == "launcher"
}

#[test]
#[ignore = "needs the real controller; see docs/proof.md"]
fn an_evicted_job_keeps_its_workers_until_it_is_repaired() {
    let mpi = Mpi::start();
    mpi.lose_a_worker_to_eviction(json!({"cleanPodPolicy": "Running"}));
    mpi.settle();
    assert_eq!(mpi.running_workers("bert"), WORKERS - 1);

    let uid = |pod: Value| pod["metadata"]["uid"].clone();
    let deleted = uid(mpi.cluster.get("Pod", "bert-worker-0"));
    mpi.cluster.delete("Pod", "bert-worker-0");
    mpi.run_until("the deleted worker is back", || {
        mpi.cluster
            .find("Pod", "bert-worker-0")
            .is_some_and(|pod| kubelet::phase(&pod) == "Running" && uid(pod) != deleted)
    });

    let inspection = jobdoctor(&mpi.cluster, &["inspect"]).exits(1);
    assert_eq!(inspection.rules()[0], "mpi-evicted-unfinished", "{inspection}");
    assert_eq!(inspection.json()["findings"][0]["gpus"], 56, "{inspection}");
    assert_nothing_to_do(&mpi.cluster, &["repair", "mpijob/bert"]);

    let run = apply(&mpi.cluster, "mpi-evicted-unfinished", &["repair", "mpijob/bert", "--even-if-running"]);
    assert_eq!(run.actions(), ["applied patch MPIJob/bert"]);
    mpi.assert_workers_stay(&[EVICTED]);
}

#[test]
#[ignore = "needs the real controller; see docs/proof.md"]
fn repair_waits_for_the_operator_to_remove_the_workers() {
    let mut mpi = Mpi::start();
    mpi.starts_launchers = false;
    mpi.lose_a_worker_to_eviction(json!({"cleanPodPolicy": "All"}));

    jobdoctor(&mpi.cluster, &["repair", "--yes", "--wait=60s"]).exits(0);
    assert!(mpi.pods("bert").all(|pod| is_launcher(&pod) || kubelet::is_terminating(&pod)));
    mpi.assert_workers_stay(&[]);
}

#[test]
#[ignore = "needs the real controller; see docs/proof.md"]
fn workers_reaped_under_a_live_operator_do_not_come_back() {
    let mut mpi = Mpi::start();
    mpi.starts_launchers = false;
    mpi.lose_a_worker_to_eviction(json!({"cleanPodPolicy": "Running"}));

    apply(&mpi.cluster, "mpi-evicted-unfinished", &["reap"]);
    mpi.assert_workers_stay(&[EVICTED]);
}

#[test]
#[ignore = "needs the real controller; see docs/proof.md"]
fn workers_that_a_stopped_operator_leaked_do_not_come_back() {
    let mut mpi = Mpi::start();
    mpi.starts_launchers = false;
    mpi.lose_a_worker_to_eviction(json!({"cleanPodPolicy": "Running"}));
    mpi.operator.stop();

    jobdoctor(&mpi.cluster, &["repair", "--yes", "--wait=2s"]).exits(1);
    assert_eq!(mpi.running_workers("bert"), WORKERS - 1);
    apply(&mpi.cluster, "pod-leaked", &["reap"]);
    mpi.run_until("the workers are gone", || mpi.workers("bert") == [EVICTED]);

    mpi.restart_operator();
    mpi.assert_workers_stay(&[EVICTED]);
}

#[test]
#[ignore = "needs the real controller; see docs/proof.md"]
fn workers_that_an_unset_policy_kept_do_not_come_back() {
    let mpi = Mpi::start();
    mpi.submit("bert", json!({}));
    mpi.await_running("bert");
    mpi.succeed("bert");
    mpi.settle();
    assert_eq!(mpi.running_workers("bert"), WORKERS);

    assert_nothing_to_do(&mpi.cluster, &["reap"]);
    apply(&mpi.cluster, "job-pods-kept", &["reap", "--include-kept"]);
    mpi.assert_workers_stay(&[]);
}

/// No garbage collector runs here, as on a cluster where it is broken or behind.
#[test]
#[ignore = "needs the real controller; see docs/proof.md"]
fn a_namesake_starts_once_its_predecessors_orphans_are_reaped() {
    let mut mpi = Mpi::start();
    mpi.submit("bert", json!({}));
    mpi.await_running("bert");
    mpi.cluster.delete("MPIJob", "bert");
    let helpers = [("Job", "bert-launcher"), ("Service", "bert"), ("ConfigMap", "bert-config"), ("Secret", "bert-ssh")];
    for (kind, name) in helpers {
        mpi.cluster.delete(kind, name);
    }
    mpi.submit("bert", json!({}));
    mpi.settle();
    assert!(!mpi.has("bert", "Running"));

    let run = apply(&mpi.cluster, "pod-orphaned", &["reap"]);
    assert_eq!(run.actions().iter().filter(|action| action.contains("Pod/bert-worker-")).count(), WORKERS, "{run}");
    mpi.run_for(Duration::from_secs(1));
    // The taken names made the operator back off from this job, for up to 1000 seconds.
    mpi.restart_operator();
    mpi.await_running("bert");
    assert_nothing_to_do(&mpi.cluster, &["reap"]);
}

#[test]
#[ignore = "needs the real controller; see docs/proof.md"]
fn healthy_jobs_are_left_alone() {
    let mpi = Mpi::start();
    mpi.settle();
    assert_left_alone(&mpi.cluster, || {
        let jobs = [("running", "Running"), ("all", "All"), ("none", "None"), ("queued", "Running")];
        for (job, policy) in jobs {
            mpi.submit(job, json!({"cleanPodPolicy": policy, "suspend": job == "queued"}));
            // All at once, they could keep the operator busy for longer than the grace.
            mpi.run_until("the job is picked up", || mpi.has(job, "Created"));
        }
        mpi.run_for(LONGER_THAN_GRACE);
        mpi.cluster.patch("MPIJob", "queued", json!({"spec": {"runPolicy": {"suspend": false}}}));
        // A drained worker is replaced.
        mpi.cluster.delete("Pod", "running-worker-1");
        mpi.run_for(LONGER_THAN_GRACE);
        for (job, _) in jobs {
            mpi.await_running(job);
            mpi.succeed(job);
        }
        mpi.run_for(LONGER_THAN_GRACE);
    });
    assert_eq!(mpi.running_workers("none"), WORKERS);
}
