//! The only module that speaks to a cluster.

mod config;
mod discovery;
mod error;
mod gather;
mod read;
mod transport;
mod write;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;
use secrecy::SecretString;

pub use config::Options;
pub use error::Error;
pub use gather::{Depth, gather};
pub use read::Query;

use crate::model::identity::Identity;
use crate::model::kind::Kind;

pub struct Cluster {
    client: kube::Client,
    pub identity: Identity,
    /// The context's namespace.
    pub default_namespace: String,
    request_timeout: Duration,
    /// Kept so that it can be struck from any message that repeats it.
    token: Option<SecretString>,
    server_time: Cell<Option<Timestamp>>,
    served: RefCell<HashMap<Kind, Option<&'static str>>>,
}

impl Cluster {
    /// Reads the configuration. No request is sent yet.
    pub async fn connect(options: &Options) -> Result<Self> {
        let (config, identity) = config::load(options).await?;
        let (default_namespace, token) = (config.default_namespace.clone(), config.auth_info.token.clone());
        Ok(Self {
            client: kube::Client::try_from(config).map_err(|error| {
                anyhow::anyhow!(error::credentials_fault(&error).unwrap_or_else(|| error.to_string()))
            })?,
            identity,
            default_namespace,
            request_timeout: options.request_timeout,
            token,
            server_time: Cell::default(),
            served: RefCell::default(),
        })
    }

    /// The time of the server's last answer. Ages are judged by it, since this machine's clock may be wrong.
    pub fn now(&self) -> Timestamp {
        self.server_time.get().unwrap_or_else(Timestamp::now)
    }
}

/// Runs cluster work to its end. One thread is plenty, since the time goes to waiting.
pub fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(work);
    // A name lookup that hangs must not hold up the exit.
    runtime.shutdown_background();
    result
}
