//! The arithmetic of quotas, against the real Kueue.

use std::collections::BTreeMap;
use std::time::Duration;

use fastrand::Rng;
use serde_json::{Value, json};

use super::agreement::{Forecast, Outcome, assert_agreement, in_parallel, said_of, seeds, settled};
use super::{Controller, condition, jobdoctor, name};
use crate::objects::queues::*;
use crate::objects::{Json, object};
use crate::support::{Cluster, Crds, eventually, free_port};

const SET_UPS: u64 = 270;

fn start_kueue(cluster: &Cluster) -> Controller {
    cluster.create(json!({"kind": "Namespace", "metadata": {"name": "kueue-system"}}));
    let secret = json!({"metadata": {"name": "kueue-webhook-server-cert"}});
    assert_eq!(cluster.request("POST", "/api/v1/namespaces/kueue-system/secrets", Some(&secret)).status, 201);
    for ending in ["crt", "key"] {
        let source = cluster.serving_certificate().with_extension(ending);
        std::fs::copy(source, cluster.dir().join("tls").with_extension(ending)).unwrap();
    }
    let config = json!({
        "apiVersion": "config.kueue.x-k8s.io/v1beta2", "kind": "Configuration", "namespace": "kueue-system",
        "health": {"healthProbeBindAddress": "0"}, "metrics": {"bindAddress": "0"},
        "webhook": {"host": "127.0.0.1", "port": free_port(), "certDir": cluster.dir()},
        "leaderElection": {"leaderElect": false}, "featureGates": {"VisibilityOnDemand": false},
        "clientConnection": {"qps": 1000, "burst": 1000},
        "integrations": {"frameworks": ["batch/job", "kubeflow.org/mpijob"]},
    });
    std::fs::write(cluster.dir().join("kueue.json"), config.to_string()).unwrap();
    let mut kueue = Controller::new(&Controller::program("JOBDOCTOR_KUEUE"), cluster);
    kueue.command.args(["--config=kueue.json", "--zap-log-level=error"]);
    kueue.start();
    kueue
}

/// Queues that share quota, and their jobs. The first queue is in the namespace that is inspected, and no other is.
struct SetUp {
    cohorts: Vec<Value>,
    queues: Vec<Value>,
    /// They come first, and are admitted if they fit.
    earlier: Vec<Value>,
    /// The queue that is stopped after that.
    stopped: Option<String>,
    job: Value,
    later: Option<Value>,
}

fn quotas(rng: &mut Rng, flavors: &[&str], has_parent: bool, most_gpus: u32) -> Value {
    let mut quota = |resource: &str, most: u32| {
        let nominal = rng.u32(most / 4..=most);
        let borrowing = (has_parent && rng.u8(..3) == 0).then(|| rng.u32(..=most / 2));
        let lending = (has_parent && rng.u8(..3) == 0).then(|| rng.u32(..=nominal));
        json!({"name": resource})
            .with(json!({"nominalQuota": nominal, "borrowingLimit": borrowing, "lendingLimit": lending}))
    };
    let of_flavor =
        |name: &&str| json!({"name": name, "resources": [quota(GPU, most_gpus), quota("cpu", 4 * most_gpus)]});
    let flavors: Vec<Value> = flavors.iter().map(of_flavor).collect();
    json!({"resourceGroups": [{"coveredResources": [GPU, "cpu"], "flavors": flavors}]})
}

/// A batch Job or, for two pod sets, an MPIJob.
fn job(rng: &mut Rng, name: &str, queue: &str, most_pods: u32) -> Value {
    let mut pod = asking(json!({GPU: rng.u32(2..=4), "cpu": format!("{}m", rng.u32(1..=12) * 500)}));
    match rng.u8(..24) {
        0..6 => pod["tolerations"] = json!([{"key": "spot", "operator": "Exists"}]),
        6..8 => pod["nodeSelector"] = json!({"model": "a100", "zone": "any"}),
        8 => pod["containers"][0]["resources"]["limits"]["memory"] = json!("1Gi"),
        9..12 => pod["initContainers"] = gpus(rng.u32(1..=6))["containers"].take(),
        _ => {}
    }
    if let Some(init) = pod.pointer_mut("/initContainers/0") {
        init["name"] = json!("init");
    }
    let count = rng.u32(1..=most_pods);
    let job = if rng.u8(..4) == 0 {
        let launcher = asking(json!({"cpu": rng.u32(1..=4)}));
        let roles = json!({
            "Launcher": {"replicas": 1, "template": {"spec": launcher}},
            "Worker": {"replicas": count, "template": {"spec": pod}},
        });
        let spec = json!({"runPolicy": {"suspend": true}, "mpiReplicaSpecs": roles});
        object("kubeflow.org/v2beta1", "MPIJob", name).with(json!({"spec": spec})).with(in_queue(queue))
    } else {
        let least = (count > 1 && rng.u8(..5) == 0).then(|| (count - 1).to_string());
        let metadata = json!({"annotations": {"kueue.x-k8s.io/job-min-parallelism": least}});
        queued_job(name, queue)
            .with(json!({"metadata": metadata, "spec": {"parallelism": count, "template": {"spec": pod}}}))
    };
    job.with(json!({"metadata": {"labels": {"kueue.x-k8s.io/priority-class": (rng.u8(..6) == 0).then_some("high")}}}))
}

impl SetUp {
    fn new((number, mut rng): (u64, Rng)) -> Self {
        let rng = &mut rng;
        let named = |word: &str| format!("s{number:03}-{word}");
        let flavors =
            rng.choice([&["a100"][..], &["a100"], &["a100"], &["h100"], &["h100", "a100"], &["spot", "a100"]]).unwrap();
        let [inner, outer] = ["inner", "outer"].map(named);
        let (members, is_nested) = (rng.usize(1..=3), rng.u8(..3) == 0);
        let mut cohorts = Vec::new();
        if members > 1 && is_nested {
            let spec = quotas(rng, flavors, true, 2).with(json!({"parentName": outer}));
            cohorts.push(object(KUEUE, "Cohort", &inner).with(json!({"spec": spec})));
            cohorts.push(object(KUEUE, "Cohort", &outer).with(json!({"spec": quotas(rng, flavors, false, 2)})));
        }
        let mut queue = |member: usize| {
            let cohort = (members > 1).then_some(if is_nested && member == members - 1 { &outer } else { &inner });
            let spec = quotas(rng, flavors, members > 1, if members > 1 { 7 } else { 12 }).with(json!({
                "cohortName": cohort, "namespaceSelector": (rng.u8(..40) > 0).then(|| json!({})),
                "queueingStrategy": if rng.u8(..3) == 0 { "StrictFIFO" } else { "BestEffortFIFO" },
                "preemption": {"withinClusterQueue": if rng.u8(..8) == 0 { "LowerPriority" } else { "Never" }},
                "flavorFungibility": {"whenCanBorrow": (rng.u8(..4) == 0).then_some("TryNextFlavor")},
            }));
            object(KUEUE, "ClusterQueue", &named(&format!("q{member}"))).with(json!({"spec": spec}))
        };
        let queues: Vec<Value> = (0..members).map(&mut queue).collect();
        let own = queues[0].name();
        // No more than a finding names: three in its own queue, and three in the others.
        let homes = [0; 3].into_iter().skip(rng.usize(..2)).chain([1, 2, 1].into_iter().filter(|home| *home < members));
        let earlier =
            homes.enumerate().map(|(n, home)| job(rng, &named(&format!("earlier{n}")), queues[home].name(), 2));
        Self {
            earlier: earlier.collect(),
            stopped: (rng.u8(..10) == 0).then(|| queues[rng.usize(..members)].name().to_owned()),
            job: job(rng, &named("job"), own, 3),
            later: (rng.u8(..4) == 0).then(|| job(rng, &named("later"), own, 1)),
            cohorts,
            queues,
        }
    }

    fn others(&self) -> impl Iterator<Item = &Value> {
        self.earlier.iter().chain(&self.later)
    }
}

struct Stage {
    own: Cluster,
    elsewhere: Cluster,
}

/// By job: its Workload's name, whether it has quota, and whether Kueue has tried it.
type Workloads = BTreeMap<String, (String, bool, bool)>;

impl Stage {
    fn home(&self, queue: &str) -> &Cluster {
        if queue.ends_with("q0") { &self.own } else { &self.elsewhere }
    }

    fn home_of(&self, job: &Value) -> &Cluster {
        self.home(job["metadata"]["labels"]["kueue.x-k8s.io/queue-name"].as_str().unwrap())
    }

    fn workloads(&self) -> Workloads {
        let state = |workload: Value| {
            let job = workload["metadata"]["ownerReferences"][0]["name"].as_str().unwrap().to_owned();
            let is_tried = workload["status"]["resourceRequests"].is_array();
            (job, (name(&workload).to_owned(), condition(&workload, "QuotaReserved").is_some(), is_tried))
        };
        [&self.own, &self.elsewhere].into_iter().flat_map(|cluster| cluster.list("Workload")).map(state).collect()
    }

    fn submit(&self, jobs: Vec<&Value>) -> Workloads {
        in_parallel(&jobs, |job| _ = self.home_of(job).create((*job).clone()));
        loop {
            let workloads = settled(|| self.workloads());
            if jobs.iter().all(|job| workloads.contains_key(job.name())) {
                return workloads;
            }
        }
    }

    /// There is no garbage collector to take the Workload.
    fn end(&self, jobs: &[&Value], workloads: &Workloads) {
        in_parallel(jobs, |job| {
            let home = self.home_of(job);
            home.delete(job["kind"].as_str().unwrap(), job.name());
            home.request("DELETE", &home.path("Workload", &workloads[job.name()].0), None);
        });
    }

    fn set_stop_policy(&self, queues: &[&str], policy: &str) {
        in_parallel(queues, |queue| _ = self.own.patch("ClusterQueue", queue, json!({"spec": {"stopPolicy": policy}})));
        eventually("Kueue has seen the stop policies", || {
            let all = self.own.list("ClusterQueue");
            let mut chosen = all.iter().filter(|queue| queues.contains(&name(queue)));
            chosen.all(|queue| condition(queue, "Active").is_some() == (policy == "None"))
        });
    }
}

fn forecast(said: &str) -> Forecast {
    match said {
        "" => Forecast::Started,
        _ if said.contains("will start by itself") => Forecast::Waits,
        _ if said.starts_with("\"queue-waiting\"") => Forecast::Unknown,
        _ => Forecast::Blocked,
    }
}

#[test]
#[ignore = "needs Kueue; see docs/proof.md"]
fn what_waits_is_admitted_once_the_named_work_ends_and_what_is_blocked_never_is() {
    let own = Cluster::private(Crds::Kueue);
    let _kueue = start_kueue(&own);
    own.create(flavor("a100", json!({"nodeLabels": {"model": "a100"}})));
    own.create(flavor("h100", json!({"nodeLabels": {"model": "h100"}})));
    own.create(flavor("spot", json!({"nodeTaints": [{"key": "spot", "effect": "NoSchedule"}]})));
    own.create(object(KUEUE, "WorkloadPriorityClass", "high").with(json!({"value": 100})));
    let stage = Stage { elsewhere: own.neighbour(), own };
    let set_ups: Vec<SetUp> = seeds(SET_UPS).map(SetUp::new).collect();
    in_parallel(&set_ups, |SetUp { cohorts, queues, .. }| {
        cohorts.iter().chain(queues).for_each(|object| _ = stage.own.create(object.clone()));
        queues.iter().for_each(|queue| _ = stage.home(queue.name()).create(local_queue(queue.name())));
    });
    eventually("the queues are active", || {
        stage.own.list("LocalQueue").iter().all(|queue| condition(queue, "Active").is_some())
    });
    stage.submit(set_ups.iter().flat_map(|set_up| &set_up.earlier).collect());
    stage.set_stop_policy(&set_ups.iter().filter_map(|set_up| set_up.stopped.as_deref()).collect::<Vec<_>>(), "Hold");
    let before = stage.submit(set_ups.iter().flat_map(|set_up| set_up.later.iter().chain([&set_up.job])).collect());

    let report = jobdoctor(&stage.own, &["inspect"]).json();
    let said: Vec<String> = set_ups.iter().map(|set_up| said_of(&report, set_up.job.name(), "queue-")).collect();
    let with = |wanted| set_ups.iter().zip(&said).filter(move |(_, said)| forecast(said) == wanted);

    // The named work ends while the queue is held, and so at one instant: between two ends a smaller job could pass.
    let held: Vec<&str> = with(Forecast::Waits).map(|(set_up, _)| set_up.queues[0].name()).collect();
    stage.set_stop_policy(&held, "Hold");
    let named =
        with(Forecast::Waits).flat_map(|(set_up, said)| set_up.others().filter(|other| said.contains(other.name())));
    let named: Vec<&Value> = named.collect();
    stage.end(&named, &before);
    eventually("the named work has gone", || {
        std::thread::sleep(Duration::from_secs(3));
        let left = stage.workloads();
        named.iter().all(|job| !left.contains_key(job.name()))
    });
    stage.set_stop_policy(&held, "None");

    let after = loop {
        let workloads = settled(|| stage.workloads());
        let others = with(Forecast::Blocked).chain(with(Forecast::Unknown)).flat_map(|(set_up, _)| set_up.others());
        let running: Vec<&Value> =
            others.filter(|other| workloads.get(other.name()).is_some_and(|state| state.1)).collect();
        if running.is_empty() {
            break workloads;
        }
        stage.end(&running, &workloads);
    };
    let outcome = |(set_up, said): (&SetUp, &String)| {
        let job = set_up.job.name();
        Outcome { forecast: forecast(said), had_started: before[job].1, has_started: after[job].1, said: said.clone() }
    };
    assert_agreement(&set_ups.iter().zip(&said).map(outcome).collect::<Vec<_>>());
}
