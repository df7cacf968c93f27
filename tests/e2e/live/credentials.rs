//! Tokens, certificates and credential helpers. Each helper is a shell script that its test writes.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};

use super::kubeconfig::{certificate, edited, read, server_of, with_user};
use super::stage::{args, is_patch};
use crate::objects::Json;
use crate::support::{Cluster, Proxy, Reply, Response, ago};

const VERSION: &str = "client.authentication.k8s.io/v1beta1";

/// A kubeconfig whose helper counts its runs, runs `script`, and prints `$ANSWER`. `more` is merged into `exec`.
fn with_helper(cluster: &Cluster, script: &str, status: Value, more: Value) -> PathBuf {
    let answer = json!({"apiVersion": VERSION, "kind": "ExecCredential", "status": status}).to_string();
    let exec = json!({
        "apiVersion": VERSION,
        "command": "/bin/sh",
        "args": ["-c", format!(r#"echo >> "$HOME/runs"; {script}; printf %s "$ANSWER""#)],
        "env": [{"name": "ANSWER", "value": answer}, {"name": "EMPTY", "value": ""}],
        "interactiveMode": "",
    });
    with_user(cluster, "helped", json!({"token": "", "exec": exec.with(more)}))
}

/// Since the last call.
fn runs(cluster: &Cluster) -> usize {
    let path = cluster.dir().join("runs");
    let runs = fs::read(&path).unwrap_or_default().len();
    fs::write(path, "").unwrap();
    runs
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_token_file_is_trimmed_found_beside_the_kubeconfig_and_wins_over_a_token() {
    let cluster = Cluster::with_a_stuck_job();
    fs::write(cluster.dir().join("token"), format!("{}\n", cluster.token())).unwrap();
    for user in [
        json!({"tokenFile": "token"}),
        json!({"tokenFile": "token", "token": "stale"}),
        json!({"tokenFile": "absent", "token": cluster.token()}),
    ] {
        cluster.both_connect(&with_user(&cluster, "filed", user), &[], &[]);
    }
    let absent = cluster.run_with(&with_user(&cluster, "filed", json!({"tokenFile": "absent"})), &["inspect"]);
    assert!(absent.exits(2).stderr.contains("tokenFile"));
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_helper_runs_once_and_is_heard() {
    let cluster = Cluster::with_a_stuck_job();
    // Soon, long ago by a wrong clock, and never.
    for expiry in [ago(-55), ago(3600), String::new()] {
        let status = json!({"token": cluster.token(), "expirationTimestamp": expiry, "clientCertificateData": ""});
        let path = with_helper(&cluster, "echo enter code 1234 >&2", status, json!({}));
        assert_eq!(cluster.connects(&path, &[], &[]).stderr, "enter code 1234\n");
        assert_eq!(runs(&cluster), 1, "{expiry}");
    }
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_helper_is_told_what_kubectl_tells_it() {
    let cluster = Cluster::with_a_stuck_job();
    symlink("/bin/sh", cluster.dir().join("beside")).unwrap();
    let script = r#"test "${EMPTY-unset}" = "" || exit 1; printf %s "$KUBERNETES_EXEC_INFO" > "$HOME/info""#;
    let more = json!({"command": "./beside", "provideClusterInfo": true});
    let helped = read(&with_helper(&cluster, script, json!({"token": cluster.token()}), more));
    let path = edited(&cluster, "extended", |config| {
        config["users"] = helped["users"].clone();
        config["clusters"][0]["cluster"]["extensions"] =
            json!([{"name": "client.authentication.k8s.io/exec", "extension": {"audience": "a", "zone": ""}}]);
    });
    cluster.kubectl(&path, &[], &[]).exits(0);
    let theirs = read(&cluster.dir().join("info"));
    assert_eq!(runs(&cluster), 1);
    cluster.connects(&path, &[], &[]);
    assert_eq!((read(&cluster.dir().join("info")), runs(&cluster)), (theirs, 1));
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_helper_that_fails_is_named_with_what_to_do() {
    let cluster = Cluster::shared();
    for (script, more, expected) in [
        ("echo please log in >&2; exit 3", json!({}), ["please log in", "`/bin/sh` failed (exit status: 3)"]),
        (":", json!({"command": "stand-in", "installHint": "Run:\n  get it"}), ["`stand-in`", "Run: get it"]),
        (":", json!({"interactiveMode": "Always"}), ["`/bin/sh`", "not a terminal"]),
        (":", json!({}), ["`/bin/sh`", "needs a token"]),
    ] {
        let failed = cluster.run_with(&with_helper(&cluster, script, json!({}), more), &["inspect"]).exits(2);
        assert!(expected.iter().all(|words| failed.stderr.contains(words)), "{failed}");
    }
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_401_gets_one_more_run_of_the_helper_and_the_request_is_made_again() {
    let cluster = Cluster::with_a_stuck_job();
    let refused = with_helper(&cluster, ":", json!({"token": "revoked"}), json!({}));
    assert!(cluster.run_with(&refused, &["inspect"]).exits(2).stderr.contains("401"));
    assert_eq!(runs(&cluster), 2);

    let is_first = AtomicBool::new(true);
    let revoking = Proxy::secure(&cluster, move |request| {
        if is_patch(request) && is_first.swap(false, Ordering::SeqCst) {
            return Reply::Answer(Response::failure(401, "Unauthorized", ""));
        }
        Reply::Pass
    });
    let path = with_helper(&cluster, ":", json!({"token": cluster.token()}), json!({}));
    cluster.run_with(&path, &args(&["repair", "--yes", "-s", &server_of(&revoking.kubeconfig)])).exits(0);
    assert!(runs(&cluster) == 2 && cluster.is_completed("bert"));
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn no_helper_runs_where_kubectl_runs_none() {
    let cluster = Cluster::with_a_stuck_job();
    let path = with_helper(&cluster, "exit 1", json!({}), json!({}));
    cluster.both_connect(&path, &["--token", &cluster.token()], &[]);
    let plain = Proxy::recording(&cluster);
    for kubeconfig in [&path, &cluster.kubeconfig] {
        cluster.both_connect(kubeconfig, &["--server", &server_of(&plain.kubeconfig).replace("http://", "")], &[]);
    }
    assert!(runs(&cluster) == 0 && plain.requests().iter().all(|request| request.header("authorization").is_none()));
    let strict = Proxy::start(&cluster, |_| Reply::Answer(Response::new(401, "")));
    let run = cluster.run(&["inspect", "--server", &server_of(&strict.kubeconfig)]).exits(2);
    assert!(run.stderr.contains("only to an https:// server"), "{run}");
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn two_kubeconfigs_that_kubectl_does_not_take_work_as_in_the_first_release() {
    let cluster = Cluster::shared();
    let plain = Proxy::recording(&cluster);
    plain.run(&["inspect"]).exits(0);
    assert!(plain.requests()[0].header("authorization").is_some());

    let mut config: Value = serde_json::from_slice(&std::fs::read(&cluster.kubeconfig).unwrap()).unwrap();
    config["clusters"][0]["cluster"]["insecure-skip-tls-verify"] = true.into();
    std::fs::write(&cluster.kubeconfig, config.to_string()).unwrap();
    cluster.run(&["inspect"]).exits(0);
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn tab_completion_uses_a_helper_in_silence() {
    let cluster = Cluster::with_a_stuck_job();
    let path = with_helper(&cluster, "echo noise >&2", json!({"token": cluster.token()}), json!({}));
    let completed = cluster.run_with(&path, &["__complete", "inspect", "mpijob/"]).exits(0);
    assert_eq!((&*completed.stdout, &*completed.stderr, runs(&cluster)), ("mpijob/bert\n:4\n", "", 1));
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn an_oidc_id_token_is_used_while_it_lasts_and_the_refresh_token_never() {
    let cluster = Cluster::with_a_stuck_job();
    let issuer = Proxy::start(&cluster, |_| Reply::Answer(Response::new(500, "")));
    let server = Proxy::secure(&cluster, |request| {
        let mut request = request.clone();
        request.headers.retain(|(name, _)| name != "authorization");
        Reply::Answer(request.forward())
    });
    let flags = ["--server", &server_of(&server.kubeconfig)];
    let jwt = |expiry: u64| format!("e30.{}.c2ln", BASE64_URL_SAFE_NO_PAD.encode(json!({"exp": expiry}).to_string()));
    let kubeconfig = |token: &str| {
        let url = server_of(&issuer.kubeconfig);
        let config = json!({"idp-issuer-url": url, "client-id": "a", "refresh-token": "once", "id-token": token});
        with_user(&cluster, "oidc", json!({"auth-provider": {"name": "oidc", "config": config}}))
    };
    let lasting = jwt(5_000_000_000);
    cluster.both_connect(&kubeconfig(&lasting), &flags, &[]);
    assert!(server.requests().iter().all(|it| it.header("authorization") == Some(&format!("Bearer {lasting}"))));
    for stale in [jwt(1), String::new()] {
        assert!(
            cluster.run_with(&kubeconfig(&stale), &["inspect"]).exits(2).stderr.contains("run any kubectl command")
        );
    }
    assert!(issuer.requests().is_empty());
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_version_1_client_certificate_works_from_a_file_a_flag_or_a_helper() {
    let cluster = Cluster::with_a_stuck_job();
    let (chain, key) = (certificate("client-v1.crt"), certificate("p256.key"));
    let filed = with_user(&cluster, "filed", json!({"client-certificate": chain, "client-key": key}));
    cluster.both_connect(&filed, &[], &[]);
    let nobody = with_user(&cluster, "nobody", json!({}));
    cluster.both_connect(&nobody, &["--client-certificate", &chain, "--client-key", &key], &[]);
    let [chain, key] = [chain, key].map(|path| fs::read_to_string(path).unwrap());
    let status = json!({"clientCertificateData": chain, "clientKeyData": key});
    cluster.both_connect(&with_helper(&cluster, ":", status, json!({})), &[], &[]);
    assert_eq!(runs(&cluster), 2);
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn what_rustls_refuses_is_explained() {
    let cluster = Cluster::with_a_stuck_job();
    let (own, key, large_key) = (certificate("own-authority.crt"), certificate("p256.key"), certificate("p521.key"));
    let server = Proxy::presenting(&cluster, own.as_ref(), key.as_ref());
    cluster.kubectl(&server.kubeconfig, &["--certificate-authority", &own], &[]).exits(0);
    let other_key = cluster.serving_certificate().with_extension("key").display().to_string();
    for (run, expected) in [
        (server.run(&["inspect", "--certificate-authority", &own]), ["CA:TRUE", "kubectl proxy"]),
        (
            cluster.run(&["inspect", "--client-certificate", &own, "--client-key", &large_key]),
            ["P-384", "kubectl proxy"],
        ),
        (
            cluster.run(&["inspect", "--client-certificate", &own, "--client-key", &other_key]),
            ["client-key", "not the key"],
        ),
        (cluster.run(&["inspect", "--certificate-authority", &own]), ["unknown authority", "certificate-authority"]),
    ] {
        let run = run.exits(2);
        assert!(expected.iter().all(|words| run.stderr.contains(words)), "{run}");
    }
    let no_system_roots = [("SSL_CERT_FILE", "/dev/null"), ("SSL_CERT_DIR", "/dev/null")];
    cluster.both_connect(&server.kubeconfig, &["--insecure-skip-tls-verify"], &no_system_roots);
}
