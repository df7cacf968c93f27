//! What is read for jobs that wait, with all rights and with few.

use serde_json::{Value, json};

use super::stage::args;
use crate::objects::advised::{plain_job, pod_of_job};
use crate::objects::queues::*;
use crate::objects::{Json, deployment, object, warning};
use crate::support::{Cluster, Crds, Proxy, Run, run_with_stdin};

impl Cluster {
    /// Jobs that wait for Kueue, for Volcano, for a gang, for a claim and for a node. `elsewhere` holds what they need.
    pub fn add_waiting_jobs(&self, elsewhere: &Cluster) {
        let in_cohort = json!({"spec": {"cohortName": "all"}});
        self.create(flavor("a100", json!({})));
        self.create(object(KUEUE, "Cohort", "all").with(gpu_quotas(&[("a100", json!({"nominalQuota": 8}))])));
        self.create(cluster_queue("pool", 8).with(in_cohort));
        [self, elsewhere].iter().for_each(|cluster| _ = cluster.create(local_queue("pool")));
        elsewhere.create(holder("borrower", "pool", 12));
        self.create(workload(&self.create(queued_job("queued", "pool")), 3, gpus(4)).with(refused(IN_USE)));

        self.create(volcano_queue("physics", 8).with(json!({"status": {"allocated": {GPU: 8}}})));
        elsewhere.create(volcano_group(&pending_volcano_job("plasma"), "physics", 8, "Running"));
        let group = self.create(volcano_group(&self.create(pending_volcano_job("lattice")), "physics", 8, "Pending"));
        self.create(warning(&group, "Unschedulable", "the queue is full").with(json!({"type": "Normal"})));

        let refuse = |name: &str, patch: Value, message: &str| {
            self.create(unschedulable(pod_of_job(&self.create(plain_job(name))), gpus(8), message).with(patch));
        };
        self.create_node(node("gpu-1", 8));
        elsewhere.create(tenant(&plain_job("tenant"), "gpu-1", gpus(8)));
        refuse("crowded", json!({}), NO_ROOM);
        self.create(coscheduling_group("ring", 2));
        refuse(
            "short",
            json!({"metadata": {"labels": {"scheduling.x-k8s.io/pod-group": "ring"}}}),
            "cannot find enough sibling pods",
        );
        let spec = json!({"accessModes": ["ReadWriteMany"], "resources": {"requests": {"storage": "1Gi"}}});
        let claim = self.create(object("v1", "PersistentVolumeClaim", "corpus").with(json!({"spec": spec})));
        self.create(warning(&claim, "ProvisioningFailed", "no such mode"));
        let volumes = json!([{"name": "data", "persistentVolumeClaim": {"claimName": "corpus"}}]);
        refuse("mounting", json!({"spec": {"volumes": volumes}}), "pod has unbound immediate PersistentVolumeClaims");
    }
}

fn messages(run: &Run) -> Vec<Value> {
    run.json()["findings"].as_array().unwrap().iter().map(|finding| finding["message"].clone()).collect()
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_wait_is_traced_into_other_namespaces_as_far_as_rights_allow_and_a_snapshot_says_the_same() {
    let cluster = Cluster::private(Crds::All);
    let elsewhere = cluster.neighbour();
    cluster.add_waiting_jobs(&elsewhere);
    let named = |job: &str| format!("Job {}/{job}", elsewhere.namespace);
    let expected = [
        ("job/queued", named("borrower")),
        ("vcjob/lattice", named("plasma")),
        ("vcjob/lattice", "the queue is full".to_owned()),
        ("job/crowded", named("tenant")),
        ("job/short", "ring needs 2 pods".to_owned()),
        ("job/mounting", "no such mode".to_owned()),
    ];
    let inspect_and_replay = |kubeconfig, selection: &[&str]| {
        let snapshot = cluster.run_with(kubeconfig, &[&["snapshot"], selection].concat()).exits(0);
        let taken_at = snapshot.json()["items"][0]["takenAt"].as_str().unwrap().to_owned();
        let live =
            cluster.run_with(kubeconfig, &args(&[&["inspect", "--now", &taken_at], selection].concat())).exits(0);
        assert_eq!(messages(&run_with_stdin(&args(&["inspect", "-f", "-"]), &snapshot.stdout)), messages(&live));
        assert_eq!(live.json()["summary"]["complete"], true, "{live}");
        live
    };
    let all = inspect_and_replay(&cluster.kubeconfig, &[]);
    for (job, words) in &expected {
        let alone = inspect_and_replay(&cluster.kubeconfig, &[job]);
        assert!(alone.stdout.contains(words) && all.stdout.contains(words), "no {words} in {alone} or {all}");
    }

    let viewer = cluster.kubeconfig_for(json!([{"apiGroups": ["*"], "resources": ["*"], "verbs": ["list"]}]));
    let limited = inspect_and_replay(&viewer, &[]);
    for words in ["ClusterQueues were not all seen", "Queue was not seen", "Nodes were not seen"] {
        assert!(limited.stdout.contains(words), "{limited}");
    }
    assert!(!limited.stdout.contains("by itself") && !limited.rules().contains(&"not-checked".to_owned()), "{limited}");

    let old_rights = json!([{"apiGroups": ["", "batch"], "resources": ["pods", "jobs"], "verbs": ["list", "get"]}]);
    let blind = cluster.run_with(&cluster.kubeconfig_for(old_rights), &args(&["inspect", "job/queued"])).exits(0);
    assert!(blind.rules() == ["queue-waiting"] && blind.stdout.contains("Workloads were not seen"), "{blind}");

    elsewhere.create(deployment("kueue-controller-manager", "kueue:v0.19.2", 0));
    assert_eq!(cluster.run(&args(&["inspect", "job/queued"])).rules(), ["controller-down", "queue-waiting"]);
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn with_nothing_waiting_no_queue_and_no_node_is_read() {
    let cluster = Cluster::shared();
    cluster.add_healthy_neighbours();
    let admitted = cluster.create(plain_job("admitted").with(in_queue("pool")));
    cluster.create(pod_of_job(&admitted));
    let proxy = Proxy::recording(&cluster);
    let is_new =
        |path: &str| ["kueue", "/scheduling.", "/nodes", "nodeName", "reason"].iter().any(|word| path.contains(word));
    proxy.run(&args(&["inspect"])).exits(0);
    assert!(!proxy.requests().iter().any(|request| is_new(&request.path)), "{:#?}", proxy.requests());

    cluster.create(queued_job("queued", "pool"));
    assert_eq!(proxy.run(&args(&["repair"])).exits(0).rules(), [""; 0]);
    assert!(!proxy.requests().iter().any(|request| is_new(&request.path)), "{:#?}", proxy.requests());
    proxy.run(&args(&["inspect"]));
    assert!(proxy.requests().iter().any(|request| is_new(&request.path)));
}
