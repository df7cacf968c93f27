//! An `apiVersion` or `kind` that is missing, mistyped, or of a version that the schema does not have.

use super::{Walk, deprecated};
use crate::k8s::near_miss;
use crate::manifest::edit;

impl Walk<'_, '_, '_> {
    /// Returns whether the object's type is certain enough to judge the rest by.
    pub(super) fn check_type(&mut self) -> bool {
        let object = self.object();
        let (api_version, kind) = (object.root.get("apiVersion"), object.root.get("kind"));
        if object.written_kind.is_empty() {
            self.missing_kind();
            return false;
        }
        let Some(meant) = near_miss::suggest(object.api_version, object.written_kind) else { return true };
        let name = meant.kind.info().kind;
        if object.written_kind != name {
            let (headline, help) =
                (format!("unknown kind `{}`", object.written_kind), format!("did you mean `{name}`?"));
            self.findings.report_as(self.rule, kind, headline, help).unsafe_fix(edit::replace(kind, name));
        }
        if object.api_version.split_once('/').is_some_and(|(group, _)| group == meant.kind.info().group) {
            return true;
        }
        if object.api_version.is_empty() {
            let help = format!("add `apiVersion: {}`", meant.api_version);
            self.findings.report_as(self.rule, kind, "the object has no `apiVersion`", help);
        } else if !api_version.is_templated() {
            let headline = format!("there is no {name} in `{}`", object.api_version);
            let help = format!("did you mean `{}`? Nothing else in this object was checked", meant.api_version);
            let fix = edit::replace(api_version, &meant.api_version);
            self.findings.report_as(self.rule, api_version, headline, help).unsafe_fix(fix);
        }
        false
    }

    fn missing_kind(&mut self) {
        let object = self.object();
        let key = object.kind_key();
        let at = key.unwrap_or(object.root.get("apiVersion"));
        let help = format!("did you mean `kind: {}`? Nothing else in this object was checked", object.kind);
        let fix = key.and_then(|key| edit::replace(key, "kind"));
        self.findings.report_as(self.rule, at, "the object has no `kind`", help).unsafe_fix(fix);
    }

    pub(super) fn unknown_version(&mut self, known: &[&str], is_users_own: bool) {
        let object = self.object();
        let written = object.root.get("apiVersion");
        if written.is_templated() {
            return;
        }
        let headline = format!("{} has no version `{}`", object.kind, object.version());
        let help = format!("use {}; nothing else in this object was checked", known.join(" or "));
        if is_users_own || object.is_argo() {
            self.findings.report_as(self.rule, written, headline, help);
        } else {
            self.findings.report_as(&deprecated::JOB, written, format!("{headline} in current releases"), help);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::lint::testing::{brief, found, lint, mpi_job, train_job, workflow};

    /// The only finding, and its help up to the question mark.
    #[track_caller]
    fn said(yaml: &str) -> String {
        let findings = lint(yaml);
        assert_eq!(findings.len(), 1, "{findings:#?}");
        format!("{}: {}", brief(&findings[0]), findings[0].help.split('?').next().unwrap())
    }

    #[test]
    fn a_wrong_group_is_an_error_with_the_right_one() {
        for written in ["argoproj.io", "v1", "Argoproj.io/v1alpha1"] {
            let yaml = workflow("suspend: {}").replace("argoproj.io/v1alpha1", written);
            assert_eq!(said(&yaml), format!("error {written}: did you mean `argoproj.io/v1alpha1`"));
        }
        let yaml = train_job("").replace("trainer.kubeflow.org/v1alpha1", "kubeflow.org/v1");
        assert_eq!(said(&yaml), "error kubeflow.org/v1: did you mean `trainer.kubeflow.org/v1alpha1`");
    }

    #[test]
    fn a_missing_kind_is_told_from_a_misspelt_key_or_the_fields() {
        let with = |line| said(&workflow("suspend: {}").replace("kind: Workflow", line));
        assert_eq!(with("Kind: WorkflowTemplate"), "error Kind: did you mean `kind: WorkflowTemplate`");
        for line in ["", "kind:", "kind: ''"] {
            assert_eq!(with(line), "error argoproj.io/v1alpha1: did you mean `kind: Workflow`");
        }
        let job = mpi_job("", "").replace("kind: MPIJob", "");
        assert_eq!(said(&job), "error kubeflow.org/v2beta1: did you mean `kind: MPIJob`");
    }

    #[test]
    fn kinds_and_versions_are_checked() {
        let job = mpi_job("", "");
        for kind in ["MpiJob", "MPIJobs", "MIPJob"] {
            assert_eq!(found("job-unknown-field", &job.replace("MPIJob", kind)), [format!("error {kind}")]);
        }
        assert_eq!(found("job-unknown-field", &job.replace("apiVersion", "version")), ["error MPIJob"]);
        let old = job.replace("v2beta1", "v1alpha2").replace("Launcher", "x");
        assert_eq!(lint(&old).len(), 1);
        assert_eq!(found("job-deprecated-field", &old), ["warning kubeflow.org/v1alpha2"]);
    }

    #[test]
    fn other_projects_objects_and_placeholders_are_quiet() {
        let others = [
            "kind: Workflow\nspec: {jobs: []}",
            "apiVersion: v1\nkind: Workflow\nspec: {jobs: []}",
            "apiVersion: argoproj.io/v1alpha1\nkind: Experiment\nspec: {templates: []}",
            "apiVersion: argoproj.io/v1alpha1\nkind: ${KIND}\nspec: {templates: []}",
            "apiVersion: argoproj.io/v1alpha1\nspec: {source: {}}",
            "apiVersion: chaos-mesh.org/v1alpha1\nkind: Workflow\nspec: {templates: []}",
            "apiVersion: example.com/v1\nspec: {templates: []}",
            "spec: {templates: []}",
        ];
        for yaml in others {
            assert_eq!(lint(yaml), [], "{yaml}");
        }
    }
}
