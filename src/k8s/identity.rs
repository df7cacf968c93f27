//! Which cluster is spoken to, and as whom.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Identity {
    pub context: String,
    /// The API server's URL, without credentials.
    pub server: String,
    /// The kubeconfig's name for the user, and whom it impersonates.
    pub user: String,
}
