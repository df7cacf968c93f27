//! What the commands that speak to a cluster share.

use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;

use crate::cli::ClusterArgs;
use crate::cluster::{Cluster, Options, Url};
use crate::finding::suggest::Suggest;
use crate::k8s::kind::Kind;
use crate::report;
use crate::text::printable;

pub async fn connect(args: &ClusterArgs) -> Result<Cluster> {
    Cluster::connect(&options(args)).await
}

pub fn options(args: &ClusterArgs) -> Options {
    let groups: Vec<&String> = args.as_group.iter().filter(|group| !group.is_empty()).collect();
    let overrides = json!({
        "current-context": args.context,
        "context": {"cluster": args.cluster, "user": args.user},
        "cluster": {
            "server": args.server,
            "certificate-authority": args.certificate_authority,
            "tls-server-name": args.tls_server_name,
            "insecure-skip-tls-verify": args.insecure_skip_tls_verify,
            "disable-compression": args.disable_compression,
        },
        "user": {
            "token": args.token,
            "username": args.username,
            "password": args.password,
            "client-certificate": args.client_certificate,
            "client-key": args.client_key,
            "as": args.as_user,
            "as-uid": args.as_uid,
            "as-groups": groups,
        },
    });
    Options { kubeconfig: args.kubeconfig.clone(), overrides, request_timeout: args.request_timeout, silent: false }
}

/// "No findings" would otherwise read as a clean bill of health, perhaps for the wrong cluster.
pub fn note_if_none_is_installed(cluster: &Cluster, kinds: &[Kind]) {
    let (built_in, custom): (Vec<Kind>, Vec<Kind>) = kinds.iter().partition(|kind| kind.info().built_in);
    if cluster.lacks_all(&custom) {
        let server = printable(&cluster.identity.server);
        let left =
            if built_in.is_empty() { "there is nothing to check" } else { "only Kubernetes' own Jobs are checked" };
        report::tell(&format!(
            "note: none of the CRDs of Argo Workflows or Kubeflow is installed on {server}, so {left}\n"
        ));
    }
}

/// Drawn on standard error, and only where that is a terminal.
pub fn progress(length: Option<usize>, template: &str) -> ProgressBar {
    let bar = length.map_or_else(ProgressBar::new_spinner, |length| ProgressBar::new(length as u64));
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar
}

/// Suggested commands repeat the flags that chose the cluster and the user, but never a token or a password.
pub fn suggest(args: &ClusterArgs) -> Suggest {
    let server = args.server.as_deref().and_then(|server| Url::parse(server).ok());
    let single = [
        ("--kubeconfig", args.kubeconfig.as_ref().map(|path| path.display().to_string())),
        ("--context", args.context.clone()),
        ("--cluster", args.cluster.clone()),
        ("--user", args.user.clone()),
        ("--server", server.map(|server| server.to_string())),
        ("--certificate-authority", args.certificate_authority.clone()),
        ("--tls-server-name", args.tls_server_name.clone()),
        ("--client-certificate", args.client_certificate.clone()),
        ("--client-key", args.client_key.clone()),
        ("--as", args.as_user.clone()),
        ("--as-uid", args.as_uid.clone()),
    ];
    let groups = args.as_group.iter().map(|group| ("--as-group", Some(group.clone())));
    let mut cluster_flags = Vec::new();
    for (flag, value) in single.into_iter().chain(groups) {
        if let Some(value) = value.filter(|value| !value.is_empty()) {
            cluster_flags.extend([flag.to_owned(), value]);
        }
    }
    if args.insecure_skip_tls_verify {
        cluster_flags.push("--insecure-skip-tls-verify".to_owned());
    }
    Suggest { cluster_flags, file_flags: Vec::new() }
}
