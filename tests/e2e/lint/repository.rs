//! What else a real repository holds.

use super::scratch::{CALLER, Repository, TEMPLATE, TRAIN_JOB, findings};

#[test]
fn a_walk_honours_gitignore_and_a_named_file_is_always_read() {
    let names = [".argo/a.yaml", "build/b.yaml", "jobs/c.yaml", "jobs/d.txt", ".git/e.yaml"];
    let repository = Repository::with(&names.map(|name| (name, TRAIN_JOB)));
    repository.write(".gitignore", "build/\n");
    let expected =
        |names: &[&str]| names.iter().map(|name| format!("error reserved-env {name}:8:27")).collect::<Vec<_>>();
    assert_eq!(repository.findings(&["."]), expected(&[".argo/a.yaml", "jobs/c.yaml"]));
    assert_eq!(repository.findings(&["build/b.yaml", "jobs/d.txt"]), expected(&["build/b.yaml", "jobs/d.txt"]));
}

#[test]
fn other_tools_files_are_passed_over_and_counted() {
    let with_variables = CALLER.replace("caller", "${NAME}") + "  parallelism: ${N}\n";
    let files = [
        ("chart/Chart.yaml", "apiVersion: v2\nname: chart\n"),
        ("chart/templates/jobs/job.yaml", "{{- if .Values.on }}\nkind: TrainJob\n{{- end }}\n"),
        ("chart/templates/valid.yaml", TRAIN_JOB),
        ("jinja.yaml", &TEMPLATE.replace("alpine", "{{ image }}")),
        ("playbook.yaml", "- hosts: all\n  vars: !vault x\n"),
        ("tsconfig.json", "{\n  // a comment: here\n  \"a\": 1\n}\n"),
        ("other.yaml", "apiVersion: example.com/v1\nkind: Workflow\nspec: {zzz: 1}\n"),
        ("envsubst.yaml", &with_variables),
    ];
    let repository = Repository::with(&files);
    for paths in [vec!["."], files.iter().map(|(name, _)| *name).collect()] {
        let run = repository.lint(&[&paths[..], &["-o", "json", "--fail-on", "note"]].concat()).exits(0);
        let summary = &run.json()["summary"];
        assert_eq!((&summary["objects"], &summary["passedOver"]), (&1.into(), &7.into()), "{run}");
        let templates = ["chart/templates/jobs/job.yaml", "chart/templates/valid.yaml", "jinja.yaml"];
        assert_eq!(summary["templates"], serde_json::json!(templates));
    }
}

#[test]
fn a_broken_manifest_is_no_template_for_having_a_tag_somewhere() {
    let repository = Repository::with(&[
        ("comment.yaml", &format!("# from {{{{ .Values.job }}}}\n{TEMPLATE}       bad: [\n")),
        ("script.yaml", &format!("{TEMPLATE}        workingDir: |\n          {{{{.Id}}}} x\n       bad: 1\n")),
        ("tag.yaml", &TEMPLATE.replace("alpine", "{{input.parameters.image}}")),
    ]);
    for file in ["comment.yaml", "script.yaml", "tag.yaml"] {
        let run = repository.lint(&[file, "-o", "json"]).exits(1);
        assert!(run.rules().contains(&"yaml-syntax".to_owned()), "{run}");
        assert!(run.json()["summary"]["templates"].is_null(), "{run}");
    }
}

#[test]
fn a_kustomize_patch_is_checked_only_for_reserved_variables() {
    let patch = TRAIN_JOB.replace("runtimeRef: {name: mpi}", "$patch: merge");
    let repository = Repository::with(&[
        ("prod/kustomization.yaml", "patches:\n- path: patches/a.yaml\npatchesStrategicMerge: [b.yaml]\n"),
        ("prod/patches/a.yaml", &patch),
        ("prod/b.yaml", &CALLER.replace("entrypoint: main", "entrypoint: of-the-base")),
        ("prod/unlisted.yaml", &TRAIN_JOB.replace("runtimeRef: {name: mpi}", "")),
    ]);
    assert_eq!(
        repository.findings(&["prod/patches/a.yaml", "prod/b.yaml"]),
        ["error reserved-env prod/patches/a.yaml:8:27"]
    );
    assert_eq!(repository.findings(&["prod/unlisted.yaml"]).len(), 2);
}

#[test]
fn references_resolve_across_files_and_to_the_nearest_namesake() {
    let runtime = |framework| {
        let head = "apiVersion: trainer.kubeflow.org/v1alpha1\nkind: ClusterTrainingRuntime\nmetadata: {name: mpi}";
        format!("{head}\nspec: {{mlPolicy: {{{framework}: {{}}}}}}\n")
    };
    let repository = Repository::with(&[
        ("dev/job.yaml", TRAIN_JOB),
        ("dev/runtime.yaml", &runtime("torch")),
        ("prod/job.yaml", TRAIN_JOB),
        ("prod/runtime.yaml", &runtime("mpi")),
        ("unsure/job.yaml", TRAIN_JOB),
    ]);
    assert_eq!(
        repository.findings(&["."]),
        ["prod", "unsure"].map(|at| format!("error reserved-env {at}/job.yaml:8:27"))
    );
}

#[test]
fn a_loaded_file_shows_only_what_the_named_ones_cause_in_it() {
    let repository = Repository::with(&[
        (".jobdoctor.toml", "always-load = ['argo']"),
        ("argo/caller.yaml", &format!("{CALLER}  zzz: 1\n")),
        ("argo/library.yaml", &TEMPLATE.replace("greet", "hello")),
        ("new.yaml", &CALLER.replace("caller", "new")),
    ]);
    let run = repository.lint(&["argo/library.yaml", "-o", "json"]).exits(1);
    assert_eq!(findings(&run), ["error argo-template-ref argo/caller.yaml:10:52"]);
    assert_eq!(run.json()["summary"]["objects"], 1);
    assert_eq!(repository.findings(&["new.yaml"]), ["error argo-template-ref new.yaml:10:52"]);
}
