//! Puts stuck and healthy jobs into a cluster, and runs commands on them.

use std::process::{Command, Output, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::Value;

use crate::objects::Json;
use crate::objects::argo::{Flow, nodes_of};
use crate::objects::kubeflow::*;
use crate::support::{Cluster, Proxy, Reply, Request};

/// The server dates each object now, so nothing could outlast a grace period.
pub fn args<'a>(words: &[&'a str]) -> Vec<&'a str> {
    [words, &["--grace", "0s", "-o", "json"]].concat()
}

impl Cluster {
    pub fn create_flow(&self, flow: &Flow) -> Flow {
        Flow(self.create(flow.json()))
    }

    pub fn evict(&self, name: &str, workers: u32) -> Value {
        let job = self.create(evicted_job(name, workers));
        workers_after_eviction(&job).into_iter().for_each(|pod| _ = self.create(pod));
        job
    }

    pub fn leak(&self, name: &str, workers: u32) -> Value {
        let job = self.create(mpi_job(name, workers).with(succeeded()));
        (0..workers).for_each(|index| _ = self.create(worker(&job, index, "Running")));
        job
    }

    /// Returns the workflow and its stale attempt.
    pub fn supersede(&self, name: &str, tasks: usize) -> (Flow, String) {
        let (flow, stale) = Flow::superseded(name, tasks);
        (self.create_flow(&flow), stale)
    }

    /// A running MPIJob and a running workflow, with their pods.
    pub fn add_healthy_neighbours(&self) {
        let job = self.create(mpi_job("well-mpi", 1));
        let batch = self.create(launcher(&job));
        let (mut flow, task) = Flow::running("well-flow");
        flow.task("queued", "Pending");
        let flow = self.create_flow(&flow);
        for pod in [worker(&job, 0, "Running"), launcher_pod(&job, &batch, "Running"), flow.pod(&task, "Running")] {
            self.create(pod);
        }
    }

    /// The resourceVersion of each job and pod whose name starts so.
    pub fn versions(&self, prefix: &str) -> Vec<String> {
        let objects = ["Workflow", "MPIJob", "Job", "Pod"].into_iter().flat_map(|kind| self.list(kind));
        let versions = objects
            .filter(|object| object.name().starts_with(prefix))
            .map(|object| format!("{}@{}", object.name(), object["metadata"]["resourceVersion"]));
        versions.collect()
    }

    pub fn node(&self, workflow: &str, id: &str) -> Value {
        nodes_of(&self.get("Workflow", workflow))[id].clone()
    }

    pub fn is_completed(&self, mpi_job: &str) -> bool {
        self.get("MPIJob", mpi_job)["status"]["completionTime"].is_string()
    }

    /// A proxy that lets `change` happen just before the first request that `when` picks.
    pub fn changing(&self, when: fn(&Request) -> bool, change: impl FnOnce(&Cluster) + Send + 'static) -> Proxy {
        let (cluster, change) = (self.clone(), Mutex::new(Some(change)));
        Proxy::start(self, move |request| {
            if let Some(change) = change.lock().unwrap().take_if(|_| when(request)) {
                change(&cluster);
            }
            Reply::Pass
        })
    }

    /// A proxy that answers the first `times` requests that `when` picks with `fault`.
    pub fn failing(
        &self,
        times: usize,
        when: fn(&Request) -> bool,
        fault: impl Fn(&Request) -> Reply + Send + Sync + 'static,
    ) -> Proxy {
        let met = AtomicUsize::new(0);
        Proxy::start(self, move |request| {
            if when(request) && met.fetch_add(1, Ordering::SeqCst) < times { fault(request) } else { Reply::Pass }
        })
    }

    /// A proxy by whose `Date` header the server's clock is this far ahead of ours.
    pub fn with_clock_ahead(&self, seconds: i64) -> Proxy {
        Proxy::start(self, move |request| {
            let date = jiff::Timestamp::now() + jiff::SignedDuration::from_secs(seconds);
            Reply::Answer(request.forward().with_header("date", &date.strftime("%a, %d %b %Y %T GMT").to_string()))
        })
    }

    /// Runs the binary, and sends it a signal while the first request that `when` picks is under way.
    /// `then` decides that request.
    #[cfg(unix)]
    pub fn signalled(
        &self,
        signal: &'static str,
        when: fn(&Request) -> bool,
        then: fn(&Request) -> Reply,
        args: &[&str],
    ) -> Output {
        let (pid_sender, pid) = std::sync::mpsc::channel::<u32>();
        let pid = Mutex::new(pid);
        let proxy = self.failing(1, when, move |request| {
            let kill = format!("kill -{signal} {}", pid.lock().unwrap().recv().unwrap());
            assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
            then(request)
        });
        let mut command = self.command();
        let child = command
            .env("KUBECONFIG", &proxy.kubeconfig)
            .args(args)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        pid_sender.send(child.id()).unwrap();
        child.wait_with_output().unwrap()
    }
}

pub const ALWAYS: usize = usize::MAX;

/// Rights are checked after the plan is made and before it is confirmed.
pub fn at_the_prompt(request: &Request) -> bool {
    request.path.ends_with("reviews")
}

pub fn is_patch(request: &Request) -> bool {
    request.method == "PATCH"
}

pub fn is_delete(request: &Request) -> bool {
    request.method == "DELETE"
}

pub fn lists_pods(request: &Request) -> bool {
    request.path.contains("/pods?")
}

impl Proxy {
    pub fn count(&self, which: fn(&Request) -> bool) -> usize {
        self.requests().iter().filter(|request| which(request)).count()
    }
}
