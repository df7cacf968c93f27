//! `lint` beside a real API server's dry run, on pod specs that are drawn with a fixed seed.

use serde_json::{Value, json};

use super::scratch::Repository;
use crate::support::Cluster;

const RANDOM_PODS: usize = 1200;

/// Each is a place in a pod template, then values for it, right and wrong. The server says which are which.
const VARIATIONS: &str = r#"
C/name: [worker, Worker, a_b, a-, "0", setup]
C/image: [a, "a ", "", "a\n", "A B"]
C/resources: [{}, {requests: {nvidia.com/gpu: 1}}, {requests: {nvidia.com/gpu: 0}}, {requests: {cpu: 4}}]
C/resources/limits/nvidia.com~1gpu: [2, "2", 2000m, 1, 4, "0.5", 1500m, -1, "2e0"]
C/resources/requests/nvidia.com~1gpu: [2, "2.0", 1, 3, 0]
C/resources/requests/memory: [1Gi, 2Gi, 2048Mi, 2147483649, 2G, 3G, 512m, -1Mi]
C/resources/requests/cpu: [1, 1000m, 1001m, "0.1", "1.0001", 2, 0]
C/resources/limits: [{gpu: 2}, {nvidia.com/gpus: 2}, {nvidia.com/gpu: 2, Memory: 1Gi}, {nvidia.com/gpu: 2, storage: 1Gi},
  {nvidia.com/gpu: 2, a/b/c: 1}, {nvidia.com/gpu: 2, NVIDIA.com/gpu: 1}, {nvidia.com/gpu: 2, rdma/hca: 1},
  {nvidia.com/gpu: 2, requests.a.io/b: 1}, {nvidia.com/gpu: 2, a.kubernetes.io/b: "0.5"},
  {nvidia.com/gpu: 2, hugepages-2Mi: 4Mi}, {nvidia.com/gpu: 2, ephemeral-storage: 1Gi}]
C/resources/requests/hugepages-2Mi: [4Mi]
C/volumeMounts/0/name: [data, dta, Data]
C/volumeMounts/0/subPath: [a/b, /a, ../a, a/../b, a..b, ""]
C/volumeMounts/0/mountPropagation: [None, HostToContainer, Shared]
C/volumeMounts/1: [{name: data, mountPath: /data}, {name: data, mountPath: /other}]
C/env/0/name: [A, a.b-c, 1A, A B, A=1, É]
C/env/0/valueFrom: [{}, {fieldRef: {fieldPath: metadata.name}}]
C/env/1: [{name: A}, {name: B, valueFrom: {fieldRef: {fieldPath: status.podIP}}},
  {name: B, valueFrom: {fieldRef: {fieldPath: status.podIp}}}, {name: B, valueFrom: {fieldRef: {fieldPath: metadata.labels}}},
  {name: B, valueFrom: {fieldRef: {fieldPath: "metadata.labels['a']"}}}, {name: B, value: "", valueFrom: {secretKeyRef: {name: s, key: k}}},
  {name: B, valueFrom: {secretKeyRef: {name: S_1, key: k}}}, {name: B, valueFrom: {}},
  {name: B, valueFrom: {secretKeyRef: {name: s, key: k}, configMapKeyRef: {name: s, key: k}}}]
C/envFrom: [[{secretRef: {name: s}}], [{prefix: A}], [{secretRef: {name: s}, configMapRef: {name: s}}]]
C/ports/0/name: [http, pytorchjob-port, pytorch-job-port, HTTP, "80", a--b]
C/ports/0/containerPort: [1, 0, 65535, 65536]
C/ports/0/protocol: [TCP, UDP, tcp, HTTP]
C/ports/0/hostPort: [0, 80, 81, 70000]
C/ports/1: [{name: web, containerPort: 81}, {name: other, containerPort: 81}]
C/livenessProbe: [{exec: {command: [a]}}, {periodSeconds: 5}, {tcpSocket: {port: web}}, {tcpSocket: {port: "80"}},
  {httpGet: {port: 0}}, {httpGet: {port: 80}, exec: {command: [a]}}, {httpGet: {port: 80}, successThreshold: 2}]
C/readinessProbe: [{httpGet: {port: 80}, successThreshold: 2}]
C/securityContext: [{runAsUser: 0}, {runAsUser: -1}, {privileged: false, allowPrivilegeEscalation: false},
  {privileged: true, allowPrivilegeEscalation: false}]
/spec/initContainers/0/name: [setup, pytorch, Setup]
/spec/initContainers/0/restartPolicy: [Always]
/spec/initContainers/0/startupProbe: [{exec: {command: [a]}}]
/spec/initContainers/0/resources: [{limits: {nvidia.com/gpu: 1}}, {requests: {nvidia.com/gpu: 1}}]
/spec/volumes/1: [{name: data}, {name: b}, {name: B}, {name: b.c}, {name: b, emptyDir: {}, hostPath: {path: /a}},
  {name: b, hostPath: {path: /a, type: Directory}}, {name: b, hostPath: {path: /a, type: directory}},
  {name: b, configMap: {name: c, defaultMode: 493}}, {name: b, configMap: {name: c, defaultMode: 755}},
  {name: b, secret: {}}, {name: b, emptyDir: {medium: memory}}]
/spec/hostNetwork: [true, false]
/spec/dnsPolicy: [ClusterFirstWithHostNet, ClusterFirstWithHostnet, Default]
/spec/serviceAccountName: [a.b, A, a_b]
/spec/securityContext: [{fsGroup: 1000}, {fsGroup: 4294967294}]
/spec/nodeSelector: [{a.io/b: C-1.d}, {a: b c}, {a/b/c: d}, {a: ""}]
/spec/tolerations: [[{operator: Exists}], [{key: a, operator: Exists, value: b}], [{key: a, operator: exists}],
  [{effect: NoSchedule}], [{key: a, value: b, effect: NoSchedule}], [{key: a, effect: NoScheduled}], [{key: a, value: b c}],
  [{key: a, effect: NoExecute, tolerationSeconds: 1}], [{key: a, effect: NoSchedule, tolerationSeconds: 1}]]
A/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms: [[], [{matchExpressions: [{key: a, operator: In}]}],
  [{matchExpressions: [{key: a, operator: In, values: [b]}]}], [{matchExpressions: [{key: a, operator: Equal, values: [b]}]}],
  [{matchExpressions: [{key: a, operator: Exists, values: [b]}]}], [{matchExpressions: [{key: a, operator: Gt, values: ["1"]}]}]]
A/preferredDuringSchedulingIgnoredDuringExecution: [[{weight: 100, preference: {}}], [{weight: 101, preference: {}}]]
/metadata/labels: [{a: b}, {a: b/c}, {a b: c}, {a: -b}, {A.io/b: c}]
/metadata/annotations: [{A.io/b: c d}, {a b: c}]
"#;

type Change = (String, Value);

fn changes() -> Vec<Change> {
    let places: serde_json::Map<String, Value> = serde_saphyr::from_str(VARIATIONS).unwrap();
    let of_place = |(place, values): (String, Value)| {
        let place = match place.split_at(1) {
            ("C", rest) => format!("/spec/containers/0{rest}"),
            ("A", rest) => format!("/spec/affinity/nodeAffinity{rest}"),
            _ => place,
        };
        values.as_array().unwrap().clone().into_iter().map(move |value| (place.clone(), value))
    };
    places.into_iter().flat_map(of_place).collect()
}

fn template(changes: &[&Change]) -> Value {
    let container = json!({
        "name": "pytorch", "image": "a", "env": [{"name": "A", "value": "1"}],
        "resources": {"limits": {"cpu": 1, "memory": "2Gi", "nvidia.com/gpu": 2}, "requests": {"cpu": 1}},
        "ports": [{"name": "web", "containerPort": 80}],
        "volumeMounts": [{"name": "data", "mountPath": "/data"}],
    });
    let mut template = json!({"metadata": {}, "spec": {
        "restartPolicy": "Never", "containers": [container], "initContainers": [{"name": "setup", "image": "a"}],
        "volumes": [{"name": "data", "emptyDir": {}}],
    }});
    for (place, value) in changes {
        let slot = place.split('/').skip(1).fold(&mut template, |node, key| match node {
            Value::Array(items) => {
                let at: usize = key.parse().unwrap();
                items.resize(items.len().max(at + 1), Value::Null);
                &mut items[at]
            }
            other => &mut other[key.replace("~1", "/")],
        });
        *slot = value.clone();
    }
    template
}

/// The kinds take turns. Each passes its template on as it is.
fn job(number: usize, template: &Value) -> Value {
    let (api_version, kind, spec) = match number % 4 {
        0 => ("batch/v1", "Job", json!({"template": template})),
        1 => {
            let jobs = json!([{"name": "a", "template": {"spec": {"template": template}}}]);
            ("jobset.x-k8s.io/v1alpha2", "JobSet", json!({"replicatedJobs": jobs}))
        }
        2 => ("ray.io/v1", "RayJob", json!({"rayClusterSpec": {"headGroupSpec": {"template": template}}})),
        _ => ("batch.volcano.sh/v1alpha1", "Job", json!({"tasks": [{"template": template}]})),
    };
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": number.to_string()}, "spec": spec})
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn an_error_in_a_pod_spec_is_what_the_api_server_refuses() {
    let (cluster, changes, mut random) = (Cluster::shared(), changes(), fastrand::Rng::with_seed(13));
    let refusal = |changes: &[&Change]| {
        let mut pod = template(changes);
        pod["metadata"]["name"] = "dry".into();
        let path = format!("/api/v1/namespaces/{}/pods?dryRun=All", cluster.namespace);
        let response = cluster.request("POST", &path, Some(&pod));
        let body: Value = serde_json::from_slice(&response.body).unwrap();
        assert!(matches!(response.status, 201 | 422), "{body}");
        (response.status == 422).then(|| body["message"].to_string())
    };
    let mut drawn: Vec<_> = changes.iter().map(|change| (vec![change], refusal(&[change]))).collect();
    let accepted: Vec<&Change> = drawn.iter().filter(|(_, refusal)| refusal.is_none()).map(|(one, _)| one[0]).collect();
    // Changes that are right alone can be wrong together. One of any kind is added to half of the pods.
    for _ in 0..RANDOM_PODS {
        let mut several: Vec<&Change> = (0..4).map(|_| accepted[random.usize(..accepted.len())]).collect();
        several.extend(random.bool().then(|| &changes[random.usize(..changes.len())]));
        let refusal = refusal(&several);
        drawn.push((several, refusal));
    }

    let jobs: Vec<_> = drawn.iter().enumerate().map(|(number, (changes, _))| job(number, &template(changes))).collect();
    let list = json!({"apiVersion": "v1", "kind": "List", "items": jobs}).to_string();
    let report = Repository::with(&[("jobs.json", &list)]).lint(&["jobs.json", "-o", "json"]).json();
    let mut errors = vec![None; drawn.len()];
    for finding in report["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] == "error") {
        errors[finding["object"]["name"].as_str().unwrap().parse::<usize>().unwrap()] = Some(&finding["message"]);
    }
    let (mut refused, mut missed, mut false_errors) = (0, 0, 0);
    for ((changes, refusal), error) in drawn.iter().zip(errors) {
        refused += usize::from(refusal.is_some());
        missed += usize::from(refusal.is_some() && error.is_none());
        false_errors += usize::from(refusal.is_none() && error.is_some());
        if refusal.is_some() != error.is_some() {
            println!("{}\n  server: {refusal:?}\n  lint: {error:?}", json!(changes));
        }
    }
    println!("{} pods, {refused} refused, {missed} of those missed, {false_errors} false errors", drawn.len());
    assert!(refused > drawn.len() / 5 && refused < drawn.len() * 4 / 5);
    assert!(false_errors == 0 && missed * 100 <= refused);
}
