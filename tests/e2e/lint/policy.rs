//! The admission policy, on a real API server.

use std::process::Command;

use serde_json::{Value, json};

use super::scratch::Repository;
use crate::support::{self, Cluster, Crds, Run, eventually};

fn job(name: &str, variable: &str, ignored: Option<&str>) -> Value {
    let mut job = json!({
        "apiVersion": "trainer.kubeflow.org/v1alpha1",
        "kind": "TrainJob",
        "metadata": {"name": name},
        "spec": {"runtimeRef": {"name": "mpi"}, "trainer": {"env": [{"name": "MINE"}, {"name": variable, "value": "1"}]}},
    });
    if let Some(ids) = ignored {
        job["metadata"]["annotations"] = json!({"jobdoctor/ignore": ids});
    }
    job
}

fn kubectl(cluster: &Cluster, args: &[&str], manifest: &str) -> Run {
    let file = cluster.dir().join("manifest.yaml");
    std::fs::write(&file, manifest).unwrap();
    let mut command = Command::new(support::asset("kubectl"));
    Run::of(command.env("HOME", cluster.dir()).env("KUBECONFIG", &cluster.kubeconfig).args(args).arg("-f").arg(file))
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn the_policy_refuses_exactly_what_lint_calls_an_error() {
    let cluster = Cluster::private(Crds::All);
    let create = |job: &Value| kubectl(&cluster, &["create", "--dry-run=server"], &job.to_string());
    let reserved = job("new", "OMPI_MCA_plm_rsh_args", None);
    cluster.create(job("old", "PET_NNODES", None));

    let repository = Repository::with(&[(".jobdoctor.toml", r#"reserved-env = ["SITE", "IT'S \"ODD\""]"#)]);
    let config = repository.path(".jobdoctor.toml");
    kubectl(&cluster, &["apply"], &support::run(&["policy", "--config", config.to_str().unwrap()]).exits(0).stdout)
        .exits(0);
    eventually("the policy is in force", || create(&reserved).code != 0);
    let refusal = create(&reserved);
    assert!(refusal.stderr.contains("sets OMPI_MCA_plm_rsh_args, which the runtime owns"), "{refusal}");

    let mut without_trainer = job("new", "", None);
    without_trainer["spec"]["trainer"].take();
    let mut jobs = vec![(without_trainer, false)];
    let refused = ["PET_MASTER_ADDR", "DMLC_TASK_ID", "JAX_PROCESS_ID", "SITE", "IT'S \"ODD\""];
    jobs.extend(refused.map(|variable| (job("new", variable, None), true)));
    let admitted = ["OMPI_MCA_btl", "KUBEFLOW_TRAINER_SERVER_URL", "pet_nnodes"];
    jobs.extend(admitted.map(|variable| (job("new", variable, None), false)));
    let annotations =
        [("reserved-env", false), ("pod-leaked, Reserved-Env", false), ("*", false), ("reserved-envs", true)];
    jobs.extend(annotations.map(|(ids, is_refused)| (job("new", "PET_NNODES", Some(ids)), is_refused)));
    for (job, is_refused) in jobs {
        repository.write("job.json", job.to_string());
        let codes = (create(&job).code, repository.lint(&["job.json"]).code);
        assert_eq!(codes, (is_refused.into(), is_refused.into()), "{job}");
    }
    assert_eq!(cluster.patch("TrainJob", "old", json!({"spec": {"suspend": true}}))["spec"]["suspend"], true);

    kubectl(&cluster, &["apply"], &support::run(&["policy", "--warn", "-o", "json"]).exits(0).stdout).exits(0);
    eventually("the policy only warns", || create(&reserved).code == 0);
    let warning = create(&reserved);
    assert!(warning.stderr.starts_with("Warning") && warning.stderr.contains("OMPI_MCA_plm_rsh_args"), "{warning}");
}
