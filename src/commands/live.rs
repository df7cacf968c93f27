//! What the commands that speak to a cluster share.

use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::cli::ClusterArgs;
use crate::cluster::{Cluster, Options};
use crate::model::suggest::Suggest;

pub async fn connect(args: &ClusterArgs) -> Result<Cluster> {
    let options = Options {
        kubeconfig: args.kubeconfig.clone(),
        context: args.context.clone(),
        as_user: args.as_user.clone(),
        as_groups: args.as_group.clone(),
        request_timeout: args.request_timeout,
    };
    Cluster::connect(&options).await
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

/// Suggested commands repeat the flags that chose the cluster and the user.
pub fn suggest(args: &ClusterArgs) -> Suggest {
    let kubeconfig = args.kubeconfig.as_ref().map(|path| path.display().to_string());
    let single = [("--kubeconfig", kubeconfig), ("--context", args.context.clone()), ("--as", args.as_user.clone())];
    let flags = single.into_iter().chain(args.as_group.iter().map(|group| ("--as-group", Some(group.clone()))));
    Suggest { cluster_flags: flags.filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten().collect() }
}
