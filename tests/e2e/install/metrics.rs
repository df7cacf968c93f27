//! `inspect -o prometheus`.

use serde_json::{Value, json};

use crate::objects::kubeflow::{mpi_job, succeeded, worker};
use crate::objects::{Json, NOW, dumped};
use crate::support::{Run, run_with_stdin};

fn metrics(objects: &[Value]) -> Run {
    let list = json!({"apiVersion": "v1", "kind": "List", "items": objects.iter().map(dumped).collect::<Vec<_>>()});
    run_with_stdin(&["inspect", "-f", "-", "-o", "prometheus", "--now", &NOW.to_string()], list.to_string())
}

fn samples(run: &Run) -> Vec<&str> {
    run.stdout.lines().filter(|line| !line.starts_with('#')).collect()
}

fn with_worker(job: Value, namespace: &str) -> [Value; 2] {
    [worker(&job, 0, "Running"), job].map(|object| object.with(json!({"metadata": {"namespace": namespace}})))
}

#[test]
fn findings_and_gpus_are_added_up_and_no_job_is_named() {
    let leaking = |name| with_worker(mpi_job(name, 1).with(succeeded()), "ml");
    let healthy = |namespace| with_worker(mpi_job("healthy", 1), namespace);
    let run = metrics(&[leaking("a"), leaking("b"), healthy("ml"), healthy("lab")].concat()).exits(1);
    let expected = [
        r#"jobdoctor_findings{namespace="ml",rule="pod-leaked",severity="error"} 2"#,
        r#"jobdoctor_held_pods{namespace="lab"} 1"#,
        r#"jobdoctor_held_pods{namespace="ml"} 3"#,
        r#"jobdoctor_held_gpus{namespace="lab"} 8"#,
        r#"jobdoctor_held_gpus{namespace="ml"} 24"#,
        r#"jobdoctor_wasted_gpus{namespace="lab"} 0"#,
        r#"jobdoctor_wasted_gpus{namespace="ml"} 16"#,
        "jobdoctor_run_objects 8",
        "jobdoctor_run_complete 1",
        &format!("jobdoctor_run_timestamp_seconds {}", NOW.as_second()),
    ];
    assert_eq!(samples(&run), expected);

    let alerts = include_str!("../../../deploy/pushgateway/alerts.yaml");
    for name in alerts.split([' ', '(', ')', '{', '\n']).filter(|word| word.starts_with("jobdoctor_")) {
        assert!(run.stdout.contains(&format!("# TYPE {name} gauge\n")), "an alert uses {name}");
    }
}

#[test]
fn a_run_that_saw_no_pods_is_not_complete() {
    assert!(samples(&metrics(&[mpi_job("alone", 1)])).contains(&"jobdoctor_run_complete 0"));
}

#[test]
fn a_namespace_from_a_file_cannot_add_a_series() {
    let run = metrics(&with_worker(mpi_job("bert", 1), "a\"} 1\nforged{b=\"\\"));
    assert!(samples(&run).contains(&r#"jobdoctor_held_gpus{namespace="a\"} 1\\nforged{b=\"\\"} 8"#), "{run}");
}
