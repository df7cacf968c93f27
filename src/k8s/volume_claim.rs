//! PersistentVolumeClaims, which a Pending pod may wait for.

use serde::{Deserialize, Serialize};

use crate::k8s::meta::Meta;
use crate::k8s::view::view;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct VolumeClaim {
    #[serde(rename = "metadata")]
    pub meta: Meta,
    pub status: ClaimStatus,
}
view!(VolumeClaim);

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ClaimStatus {
    pub phase: String,
}
