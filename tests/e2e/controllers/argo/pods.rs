//! `pod-leaked`, `pod-orphaned` and `argo-pod-finalizer-stuck`. No garbage collector runs here.

use serde_json::json;

use super::{Argo, Work, dag, with};
use crate::controllers::{apply, assert_nothing_to_do, jobdoctor, kubelet, name};

prove!(a_leaked_daemon_does_not_come_back on v2_8, v3_5, v3_7, v4_1);
fn a_leaked_daemon_does_not_come_back(mut argo: Argo) {
    argo.controller.start();
    // Held, it never gets the controller's signal.
    let daemon = with(
        Work::Held.template("db"),
        json!({"daemon": true, "podSpecPatch": r#"{"terminationGracePeriodSeconds":1}"#}),
    );
    let tasks = json!([{"name": "db", "template": "db"}, {"name": "use", "template": "use", "dependencies": ["db"]}]);
    argo.submit("train", json!([dag(tasks), daemon, Work::Succeeds.template("use")]));
    argo.await_node("train.db", "Running");
    super::workload::report_result(&argo.cluster, &argo.pod("train.db").unwrap());
    argo.assert_ends("train", "Succeeded");
    argo.settle();
    let leaked = argo.pod("train.db").unwrap();
    assert_eq!(kubelet::phase(&leaked), "Running");

    let run = apply(&argo.cluster, "pod-leaked", &["reap"]);
    assert_eq!(run.actions(), [format!("applied delete Pod/{}", name(&leaked))]);
    assert_stays_away(&argo, "train.db");
    assert_eq!(argo.phase("train"), "Succeeded");
}

prove!(an_orphan_does_not_come_back on v2_8, v3_5, v3_7, v4_1);
fn an_orphan_does_not_come_back(mut argo: Argo) {
    argo.controller.start();
    for workflow in ["deleted", "neighbour"] {
        argo.submit(workflow, json!([Work::Held.template("main")]));
        argo.await_node(workflow, "Running");
    }
    argo.cluster.delete("Workflow", "deleted");
    argo.settle();

    let run = apply(&argo.cluster, "pod-orphaned", &["reap"]);
    assert_eq!(run.actions(), ["applied delete Pod/deleted"]);
    assert_stays_away(&argo, "deleted");
    argo.release("neighbour");
    argo.assert_ends("neighbour", "Succeeded");
}

fn assert_stays_away(argo: &Argo, node: &str) {
    let pod = argo.pod(node).unwrap();
    assert!(kubelet::is_terminating(&pod));
    kubelet::remove(&argo.cluster, &pod);
    argo.settle();
    assert_eq!(argo.pod(node), None);
}

prove!(a_pod_is_freed_of_a_forgotten_finalizer on v3_7, v4_1);
fn a_pod_is_freed_of_a_forgotten_finalizer(mut argo: Argo) {
    const RULE: &str = "argo-pod-finalizer-stuck";
    const SWITCH: &str = "ARGO_POD_STATUS_CAPTURE_FINALIZER";
    argo.controller.command.env(SWITCH, "true");
    argo.controller.start();
    argo.submit("train", json!([Work::Held.template("main")]));
    argo.await_node("train", "Running");
    argo.controller.stop();
    argo.controller.command.env_remove(SWITCH);
    argo.controller.start();
    argo.release("train");
    argo.assert_ends("train", "Succeeded");
    argo.cluster.delete("Pod", "train");

    // The controller allows itself two minutes to remove the finalizer.
    for _ in 0..2 {
        argo.run_for(std::time::Duration::from_secs(65));
    }
    assert!(jobdoctor(&argo.cluster, &["inspect"]).rules().contains(&RULE.to_owned()));
    assert_nothing_to_do(&argo.cluster, &["repair"]);
    assert_nothing_to_do(&argo.cluster, &["reap"]);

    apply(&argo.cluster, RULE, &["repair", "--rule", RULE]);
    assert_eq!(argo.pod("train"), None);
    assert_eq!(argo.phase("train"), "Succeeded");
}
