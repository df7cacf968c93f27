//! The arithmetic of nodes, against the real kube-scheduler.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

use super::agreement::{Forecast, Outcome, assert_agreement, in_parallel, said_of, seeds, settled};
use super::{Controller, jobdoctor, name};
use crate::objects::advised::{plain_job, pod_of_job};
use crate::objects::kubeflow::{v1_job, worker};
use crate::objects::queues::{GPU, asking, node, pending, tenant};
use crate::objects::{Json, object};
use crate::support::{Cluster, Crds, eventually};

const SET_UPS: u64 = 300;

/// A pool of nodes, the pods on them, and a job that selects the pool.
struct SetUp {
    nodes: Vec<Value>,
    /// Each with the name of its job, which a DaemonSet's pod lacks.
    tenants: Vec<(Option<String>, Value)>,
    job: Value,
    /// The spec of each of the job's pods.
    pods: Vec<Value>,
}

impl SetUp {
    fn new((number, mut rng): (u64, Rng)) -> Self {
        let pool = format!("p{number:03}");
        let (mut nodes, mut tenants) = (Vec::new(), Vec::new());
        for index in 0..rng.u32(1..=3) {
            let (name, size) = (format!("{pool}-node{index}"), rng.choice([4, 8, 8]).unwrap());
            let effect = rng.choice(["NoSchedule", "NoExecute", "PreferNoSchedule"]);
            let taints = (rng.u8(..5) == 0).then(|| json!([{"key": "team", "value": "a", "effect": effect}]));
            nodes.push(node(&name, size).with(json!({
                "metadata": {"labels": {"pool": pool, "generation": rng.u8(1..5).to_string()}},
                "spec": {"taints": taints, "unschedulable": rng.u8(..12) == 0},
                "status": {"allocatable": {"memory": "120Gi", "pods": rng.choice([3, 110, 110, 110])}},
            })));
            if rng.bool() {
                let daemon =
                    tenant(&plain_job(&format!("{name}-agent")), &name, asking(json!({"cpu": rng.u32(1..=6)})));
                let daemon = daemon.with(json!({"metadata": {"labels": null}})).owned_by(&object(
                    "apps/v1",
                    "DaemonSet",
                    "agent",
                ));
                tenants.push((None, daemon));
            }
            let mut left = size;
            while left > rng.u32(..3) {
                // A job may have pods on several nodes.
                let (job, taken) = (format!("{pool}-work{}", rng.u8(..5)), rng.u32(1..=left));
                let resources = json!({GPU: taken, "cpu": format!("{}m", taken * rng.u32(500..3000)), "memory": format!("{}G", taken * 14)});
                let pod = tenant(&plain_job(&job), &name, asking(resources));
                tenants.push((Some(job), pod.with(json!({"metadata": {"name": format!("{name}-{left}")}}))));
                left -= taken;
            }
        }
        let name = format!("{pool}-job");
        let pod = Self::pod(&mut rng, &pool);
        let (job, count) =
            if rng.u8(..3) == 0 { (v1_job("PyTorchJob", &name), rng.usize(2..=3)) } else { (plain_job(&name), 1) };
        Self { nodes, tenants, job, pods: vec![pod; count] }
    }

    fn pod(rng: &mut Rng, pool: &str) -> Value {
        let (gpus, cpu) = (rng.choice([1, 2, 2, 4, 4, 4, 8, 8, 9]), rng.choice(["500m", "4", "4", "12", "29"]));
        let memory = rng.choice(["8Gi", "8Gi", "8Gi", "40Gi", "64G", "64G", "120Gi", "129G"]);
        let mut pod =
            asking(json!({GPU: gpus, "cpu": cpu, "memory": memory})).with(json!({"nodeSelector": {"pool": pool}}));
        let tolerations =
            [json!({"key": "team", "value": "a"}), json!({"key": "team", "value": "b"}), json!({"operator": "Exists"})];
        if rng.bool() {
            pod["tolerations"] = json!([rng.choice(tolerations)]);
        }
        if rng.u8(..4) == 0 {
            let term = |rng: &mut Rng| {
                let (operator, value) = (rng.choice(["In", "NotIn", "Gt", "Lt"]), rng.u8(1..5).to_string());
                json!({"matchExpressions": [{"key": "generation", "operator": operator, "values": [value]}]})
            };
            let terms: Vec<Value> = (0..rng.u8(1..=2)).map(|_| term(rng)).collect();
            let required = json!({"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}});
            pod["affinity"] = json!({"nodeAffinity": required});
        }
        if rng.u8(..4) == 0 {
            let mut init = |name: &str| {
                let (policy, cpu) = (rng.bool().then_some("Always"), rng.u32(1..18));
                asking(json!({"cpu": cpu}))["containers"][0].take().with(json!({"name": name, "restartPolicy": policy}))
            };
            pod["initContainers"] = json!([init("first"), init("second")]);
        }
        pod
    }

    fn submit(&self, cluster: &Cluster) {
        let job = cluster.create(self.job.clone());
        for (index, spec) in (0..).zip(&self.pods) {
            let pod = if job["kind"] == "Job" { pod_of_job(&job) } else { worker(&job, index, "Pending") };
            cluster.create(pending(pod, spec.clone()).with(json!({"status": null})));
        }
    }
}

fn forecast(said: &str) -> Forecast {
    match said {
        "" => Forecast::Started,
        _ if said.contains("are full until") => Forecast::Waits,
        _ if said.contains("no autoscaler was seen") => Forecast::Blocked,
        _ => Forecast::Unknown,
    }
}

#[test]
#[ignore = "needs kube-scheduler; see docs/proof.md"]
fn what_waits_is_placed_once_the_named_work_ends_and_what_is_blocked_never_is() {
    let own = Cluster::private(Crds::All);
    let elsewhere = own.neighbour();
    let set_ups: Vec<SetUp> = seeds(SET_UPS).map(SetUp::new).collect();
    in_parallel(&set_ups, |set_up| {
        set_up.nodes.iter().for_each(|node| own.create_node(node.clone()));
        set_up.tenants.iter().for_each(|(_, pod)| _ = elsewhere.create(pod.clone()));
        set_up.submit(&own);
    });
    let mut scheduler = Controller::new(&Controller::program("JOBDOCTOR_KUBE_SCHEDULER"), &own);
    scheduler.command.args(["--leader-elect=false", "--secure-port=0", "--kube-api-qps=500", "--kubeconfig"]);
    scheduler.command.arg(&own.kubeconfig);
    scheduler.start();
    eventually("every pod has had an answer", || {
        own.list("Pod").iter().all(|pod| pod["status"]["conditions"].is_array())
    });
    let placed = || -> BTreeMap<String, bool> {
        own.list("Pod").iter().map(|pod| (name(pod).to_owned(), pod["spec"]["nodeName"].is_string())).collect()
    };
    let has_started = |pods: &BTreeMap<String, bool>, job: &Value| {
        pods.iter().filter(|(pod, _)| pod.starts_with(job.name())).all(|(_, is_placed)| *is_placed)
    };
    let before = settled(placed);

    let report = jobdoctor(&own, &["inspect"]).json();
    let said: Vec<(&SetUp, String)> =
        set_ups.iter().map(|set_up| (set_up, said_of(&report, set_up.job.name(), "pod-unschedulable"))).collect();
    in_parallel(&said, |(set_up, said)| {
        let ends = |job: &String| forecast(said) != Forecast::Waits || said.contains(job);
        let ending = set_up.tenants.iter().filter(|(job, _)| job.as_ref().is_some_and(ends));
        ending.for_each(|(_, pod)| elsewhere.delete_now("Pod", pod.name()));
    });
    let after = settled(placed);
    let outcome = |(set_up, said): (&SetUp, String)| Outcome {
        forecast: forecast(&said),
        had_started: has_started(&before, &set_up.job),
        has_started: has_started(&after, &set_up.job),
        said,
    };
    assert_agreement(&said.into_iter().map(outcome).collect::<Vec<_>>());
}
