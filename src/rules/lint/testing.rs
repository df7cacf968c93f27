//! Runs the whole engine on text, so that a rule's tests can sit in its file.

use super::engine;
use super::settings::Settings;
use crate::finding::Finding;
use crate::manifest::Source;

/// The findings of all rules. Each text is a file.
pub fn lint_with(settings: &Settings, files: &[&str]) -> Vec<Finding> {
    let sources = files.iter().enumerate().map(|(n, text)| Source::new(format!("{n}.yaml"), *text));
    let sources: Vec<engine::File> = sources.map(Into::into).collect();
    engine::run(&sources, settings).into_iter().flat_map(|file| file.findings).map(|(finding, _)| finding).collect()
}

pub fn lint(yaml: &str) -> Vec<Finding> {
    lint_with(&Settings::default(), &[yaml])
}

pub fn fixed(yaml: &str, with_unsafe: bool) -> String {
    let mut files = [engine::File::from(Source::new("a", yaml))];
    super::fix::run(&mut files, &Settings::default(), with_unsafe);
    files[0].source.text.clone()
}

/// One rule's findings, each as its severity and the text that it points at: `error wrok`.
pub fn found(rule: &str, yaml: &str) -> Vec<String> {
    let findings = lint(yaml);
    assert!(rule == "yaml-syntax" || findings.iter().all(|finding| finding.rule != "yaml-syntax"), "{findings:#?}");
    findings.iter().filter(|finding| finding.rule == rule).map(brief).collect()
}

pub fn brief(finding: &Finding) -> String {
    let excerpt = finding.location.as_ref().and_then(|location| location.excerpt.as_ref()).expect("an excerpt");
    format!("{} {}", finding.severity, &excerpt.text[excerpt.marked.clone()])
}

/// A Workflow with one template. Further lines of `template` are indented by four.
pub fn workflow(template: &str) -> String {
    let spec = format!("entrypoint: main\n  templates:\n  - name: main\n    {template}");
    object("argoproj.io/v1alpha1", "Workflow", "job", &spec)
}

/// A TrainJob that uses [`runtime`]. Here and below, further lines of `spec` are indented by two.
pub fn train_job(spec: &str) -> String {
    object(TRAINER, "TrainJob", "job", &format!("runtimeRef: {{name: runtime}}\n  {spec}"))
}

/// A runtime whose first job trains. A line indented by six adds to its JobSet.
pub fn runtime(policy: &str, jobs: &[&str]) -> String {
    let mut spec = format!("mlPolicy: {{{policy}}}\n  template:\n    spec:\n      replicatedJobs:");
    for (at, job) in jobs.iter().enumerate() {
        let label = if at == 0 { "trainer.kubeflow.org/trainjob-ancestor-step: trainer" } else { "" };
        let pod = "{template: {spec: {containers: [{name: node, image: a}]}}}";
        spec += &format!("\n      - name: {job}\n        template: {{metadata: {{labels: {{{label}}}}}, spec: {pod}}}");
    }
    format!("---\n{}", object(TRAINER, "ClusterTrainingRuntime", "runtime", &spec))
}

/// An MPIJob with two workers, whose role gets the line `worker`.
pub fn mpi_job(spec: &str, worker: &str) -> String {
    let pod = |name| format!("template:\n        spec: {{containers: [{{name: {name}, image: a}}]}}");
    let roles =
        format!("Launcher:\n      {}\n    Worker:\n      replicas: 2\n      {worker}\n      {}", pod("l"), pod("w"));
    object("kubeflow.org/v2beta1", "MPIJob", "job", &format!("{spec}\n  mpiReplicaSpecs:\n    {roles}"))
}

pub fn pytorch_job(spec: &str, roles: &[&str]) -> String {
    object(
        "kubeflow.org/v1",
        "PyTorchJob",
        "job",
        &format!("{spec}\n  pytorchReplicaSpecs:{}", replicas("pytorch", roles)),
    )
}

pub fn tf_job(spec: &str, roles: &[&str]) -> String {
    object("kubeflow.org/v1", "TFJob", "job", &format!("{spec}\n  tfReplicaSpecs:{}", replicas("tensorflow", roles)))
}

/// A JobSet of one pod, with more fields in its container and in its spec, each as the inside of a flow mapping.
pub fn pod_job(container: &str, pod: &str) -> String {
    let pod = format!("{{containers: [{{name: c, image: a, {container}}}],\n    {pod}}}");
    let spec = format!("replicatedJobs: [{{name: j, template: {{spec: {{template: {{spec:\n    {pod}}}}}}}}}]");
    object("jobset.x-k8s.io/v1alpha2", "JobSet", "job", &spec)
}

const TRAINER: &str = "trainer.kubeflow.org/v1alpha1";

fn replicas(container: &str, roles: &[&str]) -> String {
    let pod = format!("{{spec: {{containers: [{{name: {container}, image: a}}]}}}}");
    roles.iter().map(|role| format!("\n    {role}: {{replicas: 1, template: {pod}}}")).collect()
}

pub fn object(api_version: &str, kind: &str, name: &str, spec: &str) -> String {
    format!("apiVersion: {api_version}\nkind: {kind}\nmetadata:\n  name: {name}\nspec:\n  {spec}\n")
}
