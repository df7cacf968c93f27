//! Finds the cluster as kubectl would. A mistake is an error, never a reason to try another cluster.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use kube::Config;
use kube::config::{ExecInteractiveMode, KubeConfigOptions, Kubeconfig, KubeconfigError};

use crate::model::identity::Identity;

#[derive(Default)]
pub struct Options {
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
    pub as_user: Option<String>,
    pub as_groups: Vec<String>,
    /// Zero is no limit.
    pub request_timeout: Duration,
}

pub async fn load(options: &Options) -> Result<(Config, Identity)> {
    let (mut config, context, mut user) = match files(options)?.as_slice() {
        [] => {
            ensure!(options.context.is_none(), "--context was given, but there is no kubeconfig");
            let config =
                Config::incluster().context("there is no kubeconfig, and this is not a pod; -f reads files instead")?;
            (config, "(in-cluster)".to_owned(), "(service account)".to_owned())
        }
        files => from_files(files, options.context.as_deref()).await?,
    };
    let auth = &mut config.auth_info;
    if let Some(name) = &options.as_user {
        auth.impersonate = Some(name.clone());
    }
    if !options.as_groups.is_empty() {
        ensure!(auth.impersonate.is_some(), "--as-group needs --as");
        auth.impersonate_groups = Some(options.as_groups.clone());
    }
    if let Some(name) = &auth.impersonate {
        user = format!("{user} as {name}");
    }
    // A credential helper would otherwise read what was piped to us.
    if let Some(helper) = auth.exec.as_mut().filter(|_| !std::io::stdin().is_terminal()) {
        helper.interactive_mode = Some(ExecInteractiveMode::Never);
    }
    // Its retries would repeat writes, and outlast --request-timeout.
    config.default_retry = false;
    let url = &config.cluster_url;
    let host = url.authority().and_then(|authority| authority.as_str().rsplit('@').next()).unwrap_or_default();
    let server = format!("{}://{host}{}", url.scheme_str().unwrap_or("https"), url.path().trim_end_matches('/'));
    Ok((config, Identity { context, server, user }))
}

/// Empty only where the user named no kubeconfig, and has none in the usual place.
fn files(options: &Options) -> Result<Vec<PathBuf>> {
    if let Some(named) = options.kubeconfig.as_ref().filter(|named| !named.as_os_str().is_empty()) {
        return Ok(vec![named.clone()]);
    }
    if let Some(list) = std::env::var_os("KUBECONFIG").filter(|list| !list.is_empty()) {
        let found: Vec<PathBuf> = std::env::split_paths(&list).filter(|path| is_there(path)).collect();
        ensure!(!found.is_empty(), "no file in KUBECONFIG exists: {}", list.display());
        return Ok(found);
    }
    Ok(std::env::home_dir().map(|home| home.join(".kube/config")).into_iter().filter(|path| is_there(path)).collect())
}

/// A file that we may not even look for counts as there, so that reading it fails.
fn is_there(path: &Path) -> bool {
    !path.as_os_str().is_empty() && path.try_exists().unwrap_or(true)
}

async fn from_files(files: &[PathBuf], context: Option<&str>) -> Result<(Config, String, String)> {
    let mut merged = Kubeconfig::default();
    for file in files {
        let mut next = Kubeconfig::read_from(file).map_err(|error| unreadable(file, error))?;
        next.current_context.take_if(|name| name.is_empty());
        merged = merged.merge(next).map_err(|error| unreadable(file, error))?;
    }
    let name = context.filter(|name| !name.is_empty()).map(str::to_owned).or(merged.current_context.clone());
    let name = name.context("the kubeconfig sets no current context; pass --context, or -f to read files instead")?;
    let chosen = merged.contexts.iter().find(|context| context.name == name);
    let chosen = chosen.with_context(|| format!("the kubeconfig has no context `{name}`"))?;
    let user = chosen.context.as_ref().and_then(|context| context.user.clone()).unwrap_or_default();
    let options = KubeConfigOptions { context: Some(name.clone()), ..KubeConfigOptions::default() };
    let config = Config::from_custom_kubeconfig(merged, &options).await;
    Ok((config.map_err(|error| anyhow!("context `{name}` cannot be used: {error}"))?, name, user))
}

fn unreadable(file: &Path, error: KubeconfigError) -> anyhow::Error {
    let cause = match error {
        // The parser's own message quotes the lines around the fault, and a token may be on one.
        KubeconfigError::Parse(error) => match error.location() {
            Some(at) => format!("it is not a valid kubeconfig at line {}", at.line()),
            None => "it is not a valid kubeconfig".to_owned(),
        },
        KubeconfigError::ReadConfig(error, _) => error.to_string(),
        other => other.to_string(),
    };
    anyhow!("cannot read kubeconfig {}: {cause}", file.display())
}
