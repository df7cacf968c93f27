//! Kubernetes' own Job controller. Nothing is ever written for a Job, so this shows only that its pods are found.

use serde_json::{Value, json};

use super::{Controller, jobdoctor, kubelet, name};
use crate::objects::advised::plain_job;
use crate::objects::{Json, container};
use crate::support::{Cluster, Crds, asset, eventually};

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_jobs_pods_are_found_whatever_its_selector_and_a_retry_is_no_trouble() {
    let cluster = Cluster::private(Crds::None);
    let _manager = Controller::for_jobs(&asset("kube-controller-manager"), &cluster);

    let own = json!({"team": "nlp"});
    let manual =
        json!({"manualSelector": true, "selector": {"matchLabels": own}, "template": {"metadata": {"labels": own}}});
    cluster.create(plain_job("usual"));
    cluster.create(plain_job("manual").with(json!({"spec": manual})));
    let pods_in = |phase: &str| -> Vec<Value> {
        cluster.list("Pod").into_iter().filter(|pod| kubelet::phase(pod) == phase).collect()
    };
    let await_new_pods = || eventually("each Job has a new pod", || pods_in("Pending").len() == 2);

    await_new_pods();
    let no_image = container(json!({"state": {"waiting": {"reason": "ImagePullBackOff"}}}));
    pods_in("Pending").iter().for_each(|pod| _ = cluster.patch_status("Pod", name(pod), no_image["status"].clone()));
    assert_eq!(jobdoctor(&cluster, &["inspect"]).exits(0).rules(), ["pod-image-pull"; 2]);
    for job in ["job/usual", "job/manual"] {
        assert_eq!(jobdoctor(&cluster, &["inspect", job]).exits(0).rules(), ["pod-image-pull"]);
    }

    pods_in("Pending").iter().for_each(|pod| kubelet::start(&cluster, pod));
    pods_in("Running").iter().for_each(|pod| kubelet::evict(&cluster, pod));
    await_new_pods();
    pods_in("Pending").iter().for_each(|pod| kubelet::start(&cluster, pod));
    assert_eq!(jobdoctor(&cluster, &["inspect"]).exits(0).rules(), [""; 0]);

    pods_in("Running").iter().for_each(|pod| kubelet::exit(&cluster, pod, 0));
    eventually("both are complete", || {
        cluster.list("Job").iter().all(|job| job["status"]["completionTime"].is_string())
    });
    let report = jobdoctor(&cluster, &["inspect", "job/usual"]).exits(0);
    assert!(report.rules().is_empty() && report.json()["jobs"][0]["state"] == "Complete", "{report}");
}
