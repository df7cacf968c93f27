//! Which jobs a command is about. It never narrows the evidence that they are judged by.

use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::kind::Kind;
use super::label_selector::LabelSelector;
use super::meta::Meta;
use super::snapshot::Snapshot;

/// A job by name. It need not exist: orphaned pods are filed under the job that they name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JobId {
    pub kind: Kind,
    pub namespace: String,
    pub name: String,
}

impl JobId {
    pub fn of(job: &Meta) -> Self {
        Self { kind: job.kind, namespace: job.namespace.clone(), name: job.reference().name }
    }
}

impl fmt::Display for JobId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let slash = if self.namespace.is_empty() { "" } else { "/" };
        write!(f, "{} {}{slash}{}", self.kind, self.namespace, self.name)
    }
}

/// `TYPE` or `TYPE/NAME`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wanted {
    pub kind: Kind,
    pub name: Option<String>,
}

#[derive(Clone, Default)]
pub struct Selection {
    /// Empty means every kind of job.
    pub wanted: Vec<Wanted>,
    pub labels: Option<LabelSelector>,
    /// `None` is every namespace.
    pub namespace: Option<String>,
}

impl Selection {
    pub fn only(job: &JobId) -> Self {
        let wanted = vec![Wanted { kind: job.kind, name: Some(job.name.clone()) }];
        Self { wanted, labels: None, namespace: Some(job.namespace.clone()) }
    }

    pub fn wants_kind(&self, kind: Kind) -> bool {
        self.wanted.is_empty() || self.wanted.iter().any(|wanted| wanted.kind == kind)
    }

    /// The names asked for, or `None` where any job of the kind is.
    pub fn names(&self, kind: Kind) -> Option<Vec<&str>> {
        let of_kind = self.wanted.iter().filter(|wanted| wanted.kind == kind);
        of_kind.map(|wanted| wanted.name.as_deref()).collect::<Option<_>>().filter(|_| !self.wanted.is_empty())
    }

    pub fn is_by_name(&self) -> bool {
        !self.wanted.is_empty() && self.wanted.iter().all(|wanted| wanted.name.is_some())
    }

    /// Whether kind, namespace and name fit. A manifest with no namespace fits any.
    pub fn fits(&self, job: &JobId) -> bool {
        let in_namespace = job.namespace.is_empty() || self.namespace.as_ref().is_none_or(|own| *own == job.namespace);
        in_namespace && self.names(job.kind).is_none_or(|names| names.contains(&job.name.as_str()))
    }

    pub fn includes(&self, snapshot: &Snapshot, job: &Meta) -> bool {
        let labelled = self.labels.as_ref().is_none_or(|selector| selector.matches(&job.labels));
        labelled && !snapshot.evidence_only.contains(&job.uid) && self.fits(&JobId::of(job))
    }

    /// As [`Self::includes`], for a job that may be gone. One that is gone has no labels to match.
    pub fn includes_name(&self, snapshot: &Snapshot, job: &JobId) -> bool {
        match snapshot.named(job.kind, &job.namespace, &job.name).next() {
            Some(found) => self.includes(snapshot, found),
            None => self.labels.is_none() && self.fits(job) && !snapshot.coverage.not_installed.contains(&job.kind),
        }
    }
}

/// Reads `TYPE[,TYPE…] [NAME…]` or `TYPE[/NAME]…`.
pub fn parse_wanted(words: &[String]) -> Result<Vec<Wanted>> {
    let kind = |typed: &str| {
        let known = Kind::JOBS.map(Kind::typed).join(", ");
        Kind::job_from_typed(typed).with_context(|| format!("`{typed}` is not a kind of job; the kinds are {known}"))
    };
    let named = |kind: Kind, name: &str| {
        ensure!(!matches!(name, "" | "." | "..") && !name.contains(['/', '%']), "`{name}` cannot be a job's name");
        Ok(Wanted { kind, name: Some(name.to_owned()) })
    };
    let mut wanted = Vec::new();
    match words {
        // As for kubectl, what follows a bare type is a name, even if it looks like a type.
        [types, names @ ..] if !names.is_empty() && !words.iter().any(|word| word.contains('/')) => {
            for typed in types.split(',') {
                for name in names {
                    wanted.push(named(kind(typed)?, name)?);
                }
            }
        }
        _ => {
            for word in words {
                match word.split_once('/') {
                    Some((typed, name)) => wanted.push(named(kind(typed)?, name)?),
                    None if words.len() > 1 && Kind::job_from_typed(word).is_none() => {
                        bail!("write `{word}` as TYPE/NAME, like the others")
                    }
                    None => {
                        for typed in word.split(',') {
                            wanted.push(Wanted { kind: kind(typed)?, name: None });
                        }
                    }
                }
            }
        }
    }
    Ok(wanted)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Vec<(Kind, Option<String>)>> {
        let words: Vec<String> = line.split_whitespace().map(str::to_owned).collect();
        Ok(parse_wanted(&words)?.into_iter().map(|wanted| (wanted.kind, wanted.name)).collect())
    }

    #[test]
    fn both_of_kubectls_forms_name_the_same_jobs() {
        assert_eq!(parse("wf a b").unwrap(), parse("Workflow/a wf/b").unwrap());
        assert_eq!(parse("wf,mpijob").unwrap(), [(Kind::Workflow, None), (Kind::MpiJob, None)]);
    }

    #[test]
    fn a_job_named_like_a_type_does_not_select_that_whole_type() {
        assert_eq!(parse("wf mpijob").unwrap(), [(Kind::Workflow, Some("mpijob".to_owned()))]);
    }

    #[test]
    fn an_empty_name_is_not_every_job() {
        for line in ["wf/", "wf/..", "wf/a/b", "pods", "wf/a b"] {
            assert!(parse(line).is_err(), "{line}");
        }
    }
}
