//! PersistentVolumeClaims, which a Pending pod may wait for.

use serde::{Deserialize, Serialize};

use crate::k8s::meta::Meta;
use crate::k8s::view::view;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct VolumeClaim {
    #[serde(rename = "metadata")]
    pub meta: Meta,
    pub spec: ClaimSpec,
    pub status: ClaimStatus,
}
view!(VolumeClaim);

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ClaimSpec {
    pub access_modes: Vec<String>,
    pub storage_class_name: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ClaimStatus {
    pub phase: String,
}

impl VolumeClaim {
    pub fn is_usable(&self) -> bool {
        self.status.phase == "Bound" && !self.meta.is_terminating()
    }
}
