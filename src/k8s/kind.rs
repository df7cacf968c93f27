//! What follows from the table: how the API and kubectl spell a kind, and which kind holds which.

use std::fmt;

use strum::IntoEnumIterator;

pub use super::table::Kind;
use super::table::{KindInfo, Role};

impl Kind {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }

    pub fn jobs() -> impl Iterator<Item = Self> {
        Self::all().filter(|kind| kind.is_job())
    }

    pub fn is_job(self) -> bool {
        matches!(self.info().role, Role::RemediedJob | Role::AdvisedJob)
    }

    pub fn has_remedies(self) -> bool {
        self.info().role == Role::RemediedJob
    }

    pub fn can_have_pods(self) -> bool {
        self.info().pods.is_some() || !self.info().parts.is_empty()
    }

    /// Whether its placed pods keep their nodes until all its pods have run. A batch Job may be such a gang too.
    pub fn runs_as_gang(self) -> bool {
        self.can_have_pods() && !matches!(self, Self::Workflow | Self::Job)
    }

    /// Whether some job runs its pods through objects of this kind.
    pub fn is_part(self) -> bool {
        Self::all().any(|whole| whole.info().parts.contains(&self))
    }

    /// Whether an object of kind `below` that it controls belongs to it, and is not merely made by it.
    pub fn holds(self, below: Self) -> bool {
        self.info().parts.contains(&below) || (below == Self::Pod && self.info().pods.is_some())
    }

    /// Whether `below` is among its parts, or theirs.
    pub fn runs_through(self, below: Self) -> bool {
        self.info().parts.iter().any(|part| *part == below || part.runs_through(below))
    }

    /// Goes by group and kind, since other projects have a `Workflow` or a `Job` too.
    pub fn of(api_version: &str, kind: &str) -> Option<Self> {
        let group = api_version.split_once('/').map_or("", |(group, _)| group);
        Self::all().find(|candidate| candidate.info().kind == kind && candidate.info().group == group)
    }

    /// A job kind as kubectl lets one type it: `wf`, `Workflow`, `workflows.v1alpha1.argoproj.io`.
    pub fn job_from_typed(typed: &str) -> Option<Self> {
        let typed = typed.to_ascii_lowercase();
        let (resource, qualifier) = typed.split_once('.').unwrap_or((&typed, ""));
        let fitting = Self::jobs().filter(|kind| {
            let KindInfo { kind, group, versions, plural, short, .. } = *kind.info();
            let named = resource == plural || resource.eq_ignore_ascii_case(kind) || short.contains(&resource);
            let is_versioned = |(version, rest)| versions.contains(&version) && rest == group;
            named && (group.starts_with(qualifier) || qualifier.split_once('.').is_some_and(is_versioned))
        });
        // As in kubectl, `job` is Kubernetes' own.
        fitting.max_by_key(|kind| kind.info().built_in)
    }

    /// The types of all jobs, for a message.
    pub fn typed_jobs() -> String {
        Self::jobs().map(Self::typed).collect::<Vec<_>>().join(", ")
    }

    /// The spelling for suggested commands.
    pub fn typed(self) -> String {
        let info = self.info();
        info.short.first().map_or_else(|| info.kind.to_ascii_lowercase(), |short| (*short).to_owned())
    }

    /// The spelling of RBAC rules: `workflows.argoproj.io`.
    pub fn resource(self) -> String {
        let KindInfo { plural, group, .. } = *self.info();
        if group.is_empty() { plural.to_owned() } else { format!("{plural}.{group}") }
    }

    pub fn api_version(self, version: &str) -> String {
        let group = self.info().group;
        if group.is_empty() { version.to_owned() } else { format!("{group}/{version}") }
    }

    #[cfg(test)]
    pub fn preferred_api_version(self) -> String {
        self.api_version(self.info().versions[0])
    }

    /// The version in `api_version`, if it is one that we understand.
    pub fn known_version(self, api_version: &str) -> Option<&'static str> {
        let version = api_version.rsplit('/').next()?;
        self.info().versions.iter().copied().find(|known| *known == version)
    }

    pub fn is_namespaced(self) -> bool {
        self.info().namespaced
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.info().title.unwrap_or(self.info().kind))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn types_are_spelled_as_for_kubectl() {
        for typed in ["wf", "WF", "Workflow", "workflows", "workflows.argoproj.io", "workflow.v1alpha1.argoproj.io"] {
            assert_eq!(Kind::job_from_typed(typed), Some(Kind::Workflow), "{typed}");
        }
        for typed in ["pods", "workflows.example.com", "", "wftmpl"] {
            assert_eq!(Kind::job_from_typed(typed), None, "{typed}");
        }
    }

    #[test]
    fn the_two_kinds_called_job_are_told_apart_by_their_group() {
        assert_eq!(Kind::of("batch/v1", "Job"), Some(Kind::Job));
        assert_eq!(Kind::of("batch.volcano.sh/v1alpha1", "Job"), Some(Kind::VolcanoJob));
        assert_eq!(Kind::of("example.com/v1", "Job"), None);
        for typed in ["job", "Jobs", "jobs.batch", "job.v1.batch"] {
            assert_eq!(Kind::job_from_typed(typed), Some(Kind::Job), "{typed}");
        }
        for typed in ["vcjob", "vj", "jobs.batch.volcano.sh", "job.v1alpha1.batch.volcano.sh"] {
            assert_eq!(Kind::job_from_typed(typed), Some(Kind::VolcanoJob), "{typed}");
        }
    }

    #[test]
    fn every_row_is_found_by_its_own_names() {
        for kind in Kind::all() {
            assert_eq!(Kind::of(&kind.preferred_api_version(), kind.info().kind), Some(kind));
            assert_eq!(Kind::job_from_typed(&kind.typed()) == Some(kind), kind.is_job(), "{kind}");
        }
    }
}
