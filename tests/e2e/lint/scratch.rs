//! A repository of manifests for one test.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::support::{self, Run};

/// Has one error, `reserved-env` at 8:27.
pub const TRAIN_JOB: &str = "\
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: resnet, annotations: {owner: Zoë}}
spec:
  runtimeRef: {name: mpi}
  trainer:
    env:
      - {value: é𝄞, name: OMPI_MCA_plm_rsh_args}
";

pub const TEMPLATE: &str = "\
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata: {name: library}
spec:
  templates:
    - name: greet
      container:
        image: alpine
";

pub const CALLER: &str = "\
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {name: caller}
spec:
  entrypoint: main
  templates:
    - name: main
      steps:
        - - name: one
            templateRef: {name: library, template: greet}
";

pub struct Repository(TempDir);

impl Repository {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let repository = Self(support::scratch_dir());
        fs::create_dir(repository.path(".git")).unwrap();
        files.iter().for_each(|(name, text)| repository.write(name, text));
        repository
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn lint(&self, args: &[&str]) -> Run {
        self.lint_from(self.0.path(), args)
    }

    pub fn lint_from(&self, folder: &Path, args: &[&str]) -> Run {
        Run::of(support::command(self.0.path()).current_dir(folder).arg("lint").args(args))
    }

    pub fn findings(&self, args: &[&str]) -> Vec<String> {
        findings(&self.lint(&[args, &["-o", "json"]].concat()))
    }
}

/// Each as `error reserved-env job.yaml:8:27`.
pub fn findings(run: &Run) -> Vec<String> {
    let report = run.json();
    let brief = |finding: &serde_json::Value| {
        let at = &finding["location"];
        format!("{} {} {}:{}:{}", finding["severity"], finding["rule"], at["file"], at["line"], at["column"])
            .replace('"', "")
    };
    report["findings"].as_array().unwrap().iter().map(brief).collect()
}
