//! What people and clusters do to MPIJobs.

use fastrand::Rng;
use serde_json::{Value, json};

use super::{Mpi, is_launcher};
use crate::controllers::soak::{Clocks, RESTART, Scene, soak};
use crate::controllers::{kubelet, name};
use crate::support::Cluster;

#[test]
#[ignore = "needs the real controller; see docs/proof.md"]
fn no_write_hits_an_mpijob_that_ends_by_itself() {
    soak(&mut Mpi::start());
}

fn is_elastic(job: &Value) -> bool {
    job["spec"].to_string().contains("discover_hosts.sh")
}

impl Mpi {
    fn suspend(&self, job: &Value, suspend: bool) {
        self.cluster.patch("MPIJob", name(job), json!({"spec": {"runPolicy": {"suspend": suspend}}}));
    }
}

impl Scene for Mpi {
    const KIND: &str = "MPIJob";

    fn cluster(&self) -> &Cluster {
        &self.cluster
    }

    fn submit(&mut self, job: &str, rng: &mut Rng) {
        let role = |replicas: u8, command: &str| {
            let container = json!({"name": "main", "image": "mpi", "command": [command]});
            json!({"replicas": replicas, "restartPolicy": "Never", "template": {"spec": {"containers": [container]}}})
        };
        let launch = if rng.bool() { "/etc/mpi/discover_hosts.sh" } else { "mpirun" };
        let roles = json!({"Launcher": role(1, launch), "Worker": role(3, "sshd")});
        let policy = json!({"cleanPodPolicy": rng.choice(["Running", "All", "None"]), "backoffLimit": 2});
        let spec = json!({"runPolicy": policy, "mpiReplicaSpecs": roles});
        self.cluster.create(json!({"kind": "MPIJob", "metadata": {"name": job}, "spec": spec}));
    }

    fn meddle(&mut self, job: &Value, rng: &mut Rng) -> Option<&'static str> {
        if Self::has_ended(job) {
            return None;
        }
        let pods: Vec<Value> = self.pods(name(job)).collect();
        let is_suspended = job["spec"]["runPolicy"]["suspend"] == true;
        let pod = rng.choice(&pods).filter(|pod| !kubelet::is_terminating(pod));
        match (rng.u8(..10), pod.map(|pod| (pod, kubelet::phase(pod)))) {
            (0..4, _) if is_suspended => {
                self.suspend(job, false);
                Some("resume")
            }
            (0, _) => {
                self.suspend(job, true);
                Some("suspend")
            }
            (1..3, Some((pod, "Running"))) => kubelet::drain(&self.cluster, pod).then_some("drain"),
            // Only an elastic job is healthy after an eviction.
            (4.., Some((pod, "Running"))) if is_elastic(job) && !is_launcher(pod) => {
                kubelet::evict(&self.cluster, pod);
                Some("evict")
            }
            (4..8, Some((pod, "Failed"))) => kubelet::drain(&self.cluster, pod).then_some("delete a dead pod"),
            _ => None,
        }
    }

    fn restart_controller(&mut self) {
        self.operator.stop();
        std::thread::sleep(RESTART);
        self.restart_operator();
    }

    fn resume(&mut self, job: &Value) {
        self.suspend(job, false);
    }

    fn run_pods(&mut self, clocks: &mut Clocks) {
        let cluster = &self.cluster;
        for pod in &cluster.list("Pod") {
            match kubelet::phase(pod) {
                "Running" | "Pending" if kubelet::is_terminating(pod) && !clocks.is_over(pod, "shutdown") => {}
                "Running" | "Pending" if kubelet::is_terminating(pod) => kubelet::exit(cluster, pod, 143),
                _ if kubelet::is_terminating(pod) => kubelet::remove(cluster, pod),
                "Pending" if clocks.has_pulled(cluster, pod) => kubelet::start(cluster, pod),
                "Running"
                    if is_launcher(pod) && ["load", "train", "save"].iter().all(|step| clocks.is_over(pod, step)) =>
                {
                    kubelet::exit(cluster, pod, i32::from(clocks.one_in(3)));
                }
                _ => {}
            }
        }
    }

    fn has_ended(job: &Value) -> bool {
        job["status"]["completionTime"].is_string()
    }
}
