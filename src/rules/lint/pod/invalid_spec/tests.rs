//! What depends on the kind. The end-to-end tests hold the checks themselves to a real API server.

use super::RULE;
use crate::rules::lint::testing::{self, fixed, lint, mpi_job, object, pod_job, runtime, train_job, workflow};

const NO_LIMIT: &str = "resources: {requests: {nvidia.com/gpu: 1}}";

fn found(yaml: &str) -> Vec<String> {
    testing::found(RULE.id, yaml)
}

fn mounting(name: &str) -> String {
    format!("volumeMounts: [{{name: {name}, mountPath: /a}}]")
}

#[test]
fn every_kind_has_its_pods_checked() {
    let pod = "{spec: {restartPolicy: Never, containers: [{name: c, image: a}]}}";
    let ray = |spec: String| object("ray.io/v1", "RayJob", "job", &format!("entrypoint: e\n  {spec}"));
    let healthy = [
        object("batch/v1", "Job", "job", &format!("template: {pod}")),
        object("batch.volcano.sh/v1alpha1", "Job", "job", &format!("tasks: [{{replicas: 1, template: {pod}}}]")),
        ray(format!("rayClusterSpec: {{headGroupSpec: {{template: {pod}}}}}")),
        ray(format!("rayClusterSpec: {{workerGroupSpecs: [{{groupName: g, template: {pod}}}]}}")),
        ray(format!("submitterPodTemplate: {pod}")),
        pod_job("", ""),
        testing::pytorch_job("runPolicy: {cleanPodPolicy: All}", &["Worker"]),
        testing::tf_job("runPolicy: {cleanPodPolicy: All}", &["Worker"]),
        workflow("script: {image: a, source: s}"),
        workflow("steps: [[{name: s, inline: {container: {image: b}, sidecars: [{name: s, image: a}]}}]]"),
    ];
    for yaml in healthy {
        assert_eq!(lint(&yaml), [], "{yaml}");
        assert_eq!(
            found(&yaml.replace("image: a", &format!("{NO_LIMIT}, image: a"))),
            ["error nvidia.com/gpu"],
            "{yaml}"
        );
    }
}

#[test]
fn half_a_gpu_is_one_finding_and_is_not_put_in_quotes() {
    for amount in ["0.5", "'0.5'", "500m"] {
        let yaml = pod_job(&format!("resources: {{limits: {{nvidia.com/gpu: {amount}}}}}"), "");
        let headlines: Vec<_> = lint(&yaml).into_iter().map(|finding| finding.message.headline).collect();
        assert_eq!(headlines, ["`nvidia.com/gpu` comes only in whole numbers"]);
        assert_eq!(fixed(&yaml, true), yaml);
    }
}

#[test]
fn a_volume_may_come_from_the_controller_or_a_webhook() {
    let mpi = |name| mpi_job("", "").replace("name: w,", &format!("name: w, {},", mounting(name)));
    assert_eq!((found(&mpi("ssh-auth")), found(&mpi("ssh"))), (vec![], vec!["error ssh".to_owned()]));
    let job_set = pod_job(&mounting("data"), "");
    assert!(
        found(&format!("{job_set}  volumeClaimPolicies: [{{templates: [{{metadata: {{name: data}}}}]}}]")).is_empty()
    );
    let annotated = job_set.replace("{spec:\n", "{metadata: {annotations: {a.io/agent-inject: 'true'}}, spec:\n");
    assert_eq!(found(&annotated), ["warning data"]);
    assert_eq!(found(&runtime("", &["node"]).replace("image: a", &mounting("data"))), ["warning data"]);
    assert!(found(&pod_job(&mounting("data"), "volumes: [{name: '${VOLUME}'}]")).is_empty());
}

#[test]
fn a_train_jobs_resources_are_laid_over_its_runtimes() {
    let job = train_job(&format!("trainer: {{{}}}", NO_LIMIT.replace("resources", "resourcesPerNode")));
    let with = |fields: &str| found(&format!("{job}{}", runtime("", &["node"]).replace("image: a", fields)));
    assert_eq!(found(&job), ["warning nvidia.com/gpu"]);
    assert_eq!(with("image: a"), ["error nvidia.com/gpu"]);
    assert_eq!(with("resources: {limits: {nvidia.com/gpu: 2}}"), ["error 1"]);
    assert!(with("resources: {limits: {nvidia.com/gpu: 1}}").is_empty());
}

#[test]
fn a_workflows_patch_may_mend_its_container() {
    let container = format!("container: {{name: Ignored_Name, image: a, {NO_LIMIT}}}");
    assert_eq!(found(&workflow(&container)), ["error nvidia.com/gpu"]);
    assert_eq!(found(&workflow(&format!("{container}\n    podSpecPatch: '{{}}'"))), ["warning nvidia.com/gpu"]);
}

#[test]
fn a_job_is_read_with_gos_types_and_needs_a_restart_policy() {
    let container = "{name: c, image: a, resources: {limits: {cpu: 0.5}}, env: [{name: A}, {name: A}]}";
    let job = |policy: &str| {
        object("batch/v1", "Job", "job", &format!("template: {{spec: {{containers: [{container}], {policy}}}}}"))
    };
    assert_eq!(lint(&job("restartPolicy: OnFailure")), []);
    assert_eq!(
        (found(&job("")), found(&job("restartPolicy: Always"))),
        (vec!["error spec".to_owned()], vec!["error Always".to_owned()])
    );
}
