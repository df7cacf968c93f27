//! `.jobdoctor.toml` and `--crd`.

use super::scratch::{Repository, TEMPLATE, TRAIN_JOB, findings};

#[test]
fn the_config_sets_severities_exclusions_variables_and_releases() {
    let config = "version = 1\nexclude = ['vendor', './old/*.yaml']\nreserved-env = ['SITE']\n\
                  [rules]\nreserved-env = 'note'\nargo-unknown-field = 'off'\n[releases]\nargo = '4.0'\n";
    let repository = Repository::with(&[
        (".jobdoctor.toml", config),
        ("jobs/job.yaml", &TRAIN_JOB.replace("OMPI_MCA_plm_rsh_args", "SITE")),
        ("jobs/template.yaml", &format!("{TEMPLATE}  zzz: 1\n  podPriority: 1\n")),
        ("jobs/vendor/job.yaml", TRAIN_JOB),
        ("old/job.yaml", TRAIN_JOB),
    ]);
    let expected = ["note reserved-env jobs/job.yaml:8:27", "error argo-deprecated-field jobs/template.yaml:10:3"];
    assert_eq!(repository.findings(&["."]), expected);
    assert!(repository.findings(&["old/job.yaml"]).is_empty());
    assert_eq!(repository.findings(&[".", "--rule", "argo-unknown-field"]).len(), 1);
    let from_below = repository.lint_from(&repository.path("jobs"), &[".", "-o", "json"]);
    assert_eq!(findings(&from_below), expected.map(|finding| finding.replace("jobs/", "")));
}

#[test]
fn a_mistake_in_the_config_is_named() {
    let mistakes = [
        ("\nexlude = []", ".jobdoctor.toml:2:1: unknown field `exlude`", "did you mean `exclude`?"),
        ("[rules]\nreserved-envs = 'off'", ".jobdoctor.toml:2:1", "did you mean `reserved-env`?"),
        ("[rules]\nreserved-env = 'eror'", ".jobdoctor.toml:2:16", "did you mean `error`?"),
        ("[releases]\nargo = 'latest'", ".jobdoctor.toml:2:8", "not a release"),
        ("[releases]\nargo = 3.10", ".jobdoctor.toml:2:8", "expected a string"),
        ("version = 2\nnew-key = 1", ".jobdoctor.toml", "reads version 1, not 2"),
        ("always-load = ['gone']", "gone", "No such file"),
    ];
    for (config, place, cause) in mistakes {
        let run = Repository::with(&[(".jobdoctor.toml", config)]).lint(&["."]).exits(2);
        assert!(run.stderr.contains(place) && run.stderr.contains(cause), "{run}");
    }
}

#[test]
fn a_config_saved_on_windows_is_read() {
    let repository =
        Repository::with(&[("ci.toml", "\u{feff}[rules]\r\nreserved-env = 'off'\r\n"), ("job.yaml", TRAIN_JOB)]);
    repository.lint(&["job.yaml", "--config", "ci.toml"]).exits(0);
}

const DEFINITION: &str = "
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: trainer.kubeflow.org
  names: {kind: TrainJob}
  versions:
    - name: v1alpha1
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                runtimeRef: {type: object, x-kubernetes-preserve-unknown-fields: true}
                budget: {type: integer}
";

#[test]
fn the_users_definitions_replace_ours() {
    let job = TRAIN_JOB.split("  trainer:").next().unwrap().to_owned() + "  budget: 3\n  suspend: true\n";
    let repository = Repository::with(&[("job.yaml", &job), ("crds/train.yaml", DEFINITION), ("argo.yaml", TEMPLATE)]);
    assert_eq!(repository.findings(&["job.yaml"]), ["error job-unknown-field job.yaml:6:3"]);
    assert_eq!(
        repository.findings(&["job.yaml", "argo.yaml", "--crd", "crds"]),
        ["error job-unknown-field job.yaml:7:3"]
    );
    let run = repository.lint(&["job.yaml", "--crd", "argo.yaml"]).exits(2);
    assert!(run.stderr.contains("argo.yaml: no CustomResourceDefinition"), "{run}");
}
