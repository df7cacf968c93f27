//! The names of live jobs, from the cluster and namespace that the unfinished line names.

use std::collections::BTreeSet;
use std::time::Duration;

use super::line::Line;
use crate::cluster::{self, Cluster, Options, Query};
use crate::commands::live;
use crate::k8s::kind::Kind;
use crate::k8s::view::{Bare, decode};
use crate::text::shell_word;

/// Someone is waiting at a prompt.
const PATIENCE: Duration = Duration::from_secs(3);

/// Those that came in time. A failure is not reported: the command itself will do that.
pub fn of(kind: Kind, line: &Line) -> Vec<String> {
    let Ok(args) = line.cluster_args() else { return Vec::new() };
    if line.has("filename") || args.all_namespaces {
        return Vec::new();
    }
    let options = Options { request_timeout: PATIENCE, silent: true, ..live::options(&args) };
    let mut names = BTreeSet::new();
    let listing = async {
        let cluster = Cluster::connect(&options).await?;
        let namespace = args.namespace.as_deref().filter(|namespace| !namespace.is_empty());
        let namespace = namespace.unwrap_or(&cluster.default_namespace);
        let query = Query { labels: args.selector.clone(), ..Query::default() }.metadata_only();
        let note = |_, json: &str| names.extend(decode(json).map(|Bare { meta }| meta.name));
        Ok(cluster.list(kind, Some(namespace), &query, note).await?)
    };
    let _ = cluster::block_on(async { tokio::time::timeout(PATIENCE, listing).await? });
    // A shell may expand what it is offered.
    names.into_iter().filter(|name| shell_word(name) == *name).collect()
}
