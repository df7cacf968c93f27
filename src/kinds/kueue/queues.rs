//! LocalQueues, ClusterQueues, Cohorts and ResourceFlavors.

use serde::{Deserialize, Serialize};

use crate::k8s::meta::{Condition, Conditions, Meta, Pairs};
use crate::k8s::placement::{Taint, Toleration};
use crate::k8s::resources::Quantity;
use crate::k8s::view::view;

/// A LocalQueue, a ClusterQueue or a Cohort. Each has some of these fields.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Queue {
    #[serde(rename = "metadata")]
    pub meta: Meta,
    pub spec: Spec,
    pub status: Status,
}
view!(Queue);

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Spec {
    /// The ClusterQueue of a LocalQueue.
    pub cluster_queue: String,
    /// The cohort of a ClusterQueue or of a Cohort.
    #[serde(rename = "cohortName", alias = "cohort", alias = "parentName", alias = "parent")]
    pub cohort: String,
    pub resource_groups: Vec<ResourceGroup>,
    pub stop_policy: String,
    /// Without one, no namespace may use the ClusterQueue.
    pub namespace_selector: Option<Present>,
    queueing_strategy: String,
    admission_scope: AdmissionScope,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Present {}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct AdmissionScope {
    admission_mode: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ResourceGroup {
    pub covered_resources: Vec<String>,
    pub flavors: Vec<FlavorQuotas>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FlavorQuotas {
    pub name: String,
    pub resources: Vec<Quota>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Quota {
    pub name: String,
    pub nominal_quota: Quantity,
    pub borrowing_limit: Option<Quantity>,
    pub lending_limit: Option<Quantity>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Status {
    conditions: Conditions,
    pub flavors_reservation: Vec<FlavorUsage>,
    pub pending_workloads: usize,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FlavorUsage {
    pub name: String,
    pub resources: Vec<Usage>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    pub name: String,
    pub total: Quantity,
}

impl Queue {
    pub fn is_stopped(&self) -> bool {
        matches!(self.spec.stop_policy.as_str(), "Hold" | "HoldAndDrain")
    }

    pub fn is_active(&self) -> bool {
        self.status.conditions.first_true(&["Active"]).is_some()
    }

    /// Its Active condition, if that is False.
    pub fn inactive(&self) -> Option<&Condition> {
        self.status.conditions.get("Active").filter(|active| active.status == "False")
    }

    /// Whether past usage, and not priority and age, decides who is next.
    pub fn orders_by_usage(&self) -> bool {
        self.spec.admission_scope.admission_mode == "UsageBasedAdmissionFairSharing"
    }

    /// Whether nothing passes a Workload that is ahead of it.
    pub fn is_strict(&self) -> bool {
        self.spec.queueing_strategy == "StrictFIFO" && !self.orders_by_usage()
    }

    pub fn covers(&self, resource: &str) -> bool {
        self.spec.resource_groups.iter().any(|group| group.covers(resource))
    }

    pub fn quota(&self, flavor: &str, resource: &str) -> Option<&Quota> {
        self.quotas().find(|(own, quota)| *own == flavor && quota.name == resource).map(|(_, quota)| quota)
    }

    /// Each with its flavor.
    pub fn quotas(&self) -> impl Iterator<Item = (&str, &Quota)> {
        let flavors = self.spec.resource_groups.iter().flat_map(|group| &group.flavors);
        flavors.flat_map(|flavor| flavor.resources.iter().map(|quota| (flavor.name.as_str(), quota)))
    }
}

impl ResourceGroup {
    pub fn covers(&self, resource: &str) -> bool {
        self.covered_resources.iter().any(|covered| covered == resource)
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Flavor {
    #[serde(rename = "metadata")]
    pub meta: Meta,
    pub spec: FlavorSpec,
}
view!(Flavor);

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct FlavorSpec {
    pub node_labels: Pairs,
    pub node_taints: Vec<Taint>,
    pub tolerations: Vec<Toleration>,
}
