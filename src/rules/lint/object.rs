//! One object of a kind that we lint.

use crate::manifest::{Entry, Node, Source};
use crate::model::finding::ObjectRef;
use crate::model::kind::Kind;

#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub kind: Kind,
    pub api_version: &'a str,
    pub root: Node<'a>,
    pub source: &'a Source,
    /// A kustomize patch: only part of an object.
    pub is_patch: bool,
    /// The workflow in whose `resource.manifest` this stands.
    pub host: Option<&'a Object<'a>>,
}

impl<'a> Object<'a> {
    pub fn new(entry: Entry<'a>, source: &'a Source) -> Option<Self> {
        let kind = kind_of(entry)?;
        Some(Self { kind, api_version: entry.api_version, root: entry.root, source, is_patch: false, host: None })
    }

    pub const KINDS: [Kind; 10] = [
        Kind::Workflow,
        Kind::WorkflowTemplate,
        Kind::ClusterWorkflowTemplate,
        Kind::CronWorkflow,
        Kind::MpiJob,
        Kind::PyTorchJob,
        Kind::TfJob,
        Kind::TrainJob,
        Kind::TrainingRuntime,
        Kind::ClusterTrainingRuntime,
    ];

    pub fn is_argo(&self) -> bool {
        self.kind.names().group == Kind::Workflow.names().group
    }

    pub fn version(&self) -> &'a str {
        self.api_version.rsplit('/').next().unwrap_or_default()
    }

    pub fn spec(&self) -> Node<'a> {
        self.root.get("spec")
    }

    pub fn name(&self) -> Option<&'a str> {
        self.root.at("metadata.name").text().filter(|name| !name.is_empty())
    }

    /// Empty where it is left to `kubectl apply`.
    pub fn namespace(&self) -> &'a str {
        self.root.at("metadata.namespace").text().unwrap_or_default()
    }

    pub fn reference(&self) -> ObjectRef {
        let name = self.name().or_else(|| self.root.at("metadata.generateName").text());
        ObjectRef {
            api_version: self.api_version.to_owned(),
            kind: self.kind.to_string(),
            namespace: self.namespace().to_owned(),
            name: name.unwrap_or_default().to_owned(),
        }
    }
}

/// Also the kind that was plainly meant despite a slip or a missing `apiVersion`, so that those can be reported.
fn kind_of(entry: Entry) -> Option<Kind> {
    const TELLING_FIELDS: [&str; 7] = [
        "templates",
        "workflowTemplateRef",
        "workflowSpec",
        "mpiReplicaSpecs",
        "pytorchReplicaSpecs",
        "tfReplicaSpecs",
        "runtimeRef",
    ];
    let is_named = |kind: &Kind| kind.names().kind == entry.kind;
    if !entry.root.get("apiVersion").exists() && entry.api_version.is_empty() {
        let is_ours = TELLING_FIELDS.iter().any(|field| entry.root.get("spec").get(field).exists());
        return Object::KINDS.into_iter().find(is_named).filter(|_| is_ours);
    }
    let (group, _) = entry.api_version.split_once('/')?;
    let of_group = || Object::KINDS.into_iter().filter(|kind| kind.names().group == group);
    let is_slip_for = |kind: &Kind| {
        let name = kind.names().kind;
        name.eq_ignore_ascii_case(entry.kind.trim()) || (name.len() > 6 && strsim::osa_distance(name, entry.kind) == 1)
    };
    of_group().find(is_named).or_else(|| of_group().find(is_slip_for))
}
