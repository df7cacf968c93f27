//! HTTP and SOCKS proxies. Whatever name one is asked for, it leads to the test's API server.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};

use super::kubeconfig::edited;
use crate::support::{Cluster, Run, free_port};

/// Returns its address, and what `greet` made of each client's opening.
fn start(cluster: &Cluster, greet: fn(&mut TcpStream) -> io::Result<String>) -> (String, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, upstream) = (listener.local_addr().unwrap(), cluster.url().replace("https://", ""));
    let (sender, openings) = channel();
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let Ok(opening) = greet(&mut client) else { continue };
            sender.send(opening).ok();
            let server = TcpStream::connect(&upstream).unwrap();
            for (mut from, mut to) in [(client.try_clone().unwrap(), server.try_clone().unwrap()), (server, client)] {
                std::thread::spawn(move || {
                    io::copy(&mut from, &mut to).ok();
                    to.shutdown(Shutdown::Write).ok();
                });
            }
        }
    });
    (address.to_string(), openings)
}

fn take(client: &mut TcpStream, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    client.read_exact(&mut bytes).map(|()| bytes)
}

fn http(client: &mut TcpStream) -> io::Result<String> {
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        head.extend(take(client, 1)?);
    }
    client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
    Ok(String::from_utf8(head).unwrap())
}

/// Insists on a password, and on a name rather than an address.
fn socks(client: &mut TcpStream) -> io::Result<String> {
    let mut counted = |skipped: usize, reply: &[u8]| {
        let length = take(client, skipped + 1)?[skipped];
        let text = String::from_utf8(take(client, length.into())?).unwrap();
        client.write_all(reply).map(|()| text)
    };
    counted(1, &[5, 2])?;
    let (user, password, host) = (counted(1, &[])?, counted(0, &[1, 0])?, counted(4, &[])?);
    take(client, 2)?;
    client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;
    Ok(format!("{user} {password} {host}"))
}

/// The server has a name that only a proxy can resolve.
fn behind_a_proxy(cluster: &Cluster, proxy_url: &str) -> PathBuf {
    edited(cluster, "proxied", |config| {
        let server = &mut config["clusters"][0]["cluster"];
        server["server"] = "https://k8s.invalid".into();
        server["tls-server-name"] = "kubernetes".into();
        server["proxy-url"] = proxy_url.into();
    })
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_proxy_with_no_scheme_gets_its_password_and_an_untidy_no_proxy_does_no_harm() {
    let cluster = Cluster::with_a_stuck_job();
    let (address, openings) = start(&cluster, http);
    let env = [("HTTPS_PROXY", &*format!("me:hunter2@{address}")), ("NO_PROXY", ",<local>,other.invalid,")];
    cluster.both_connect(&behind_a_proxy(&cluster, ""), &[], &env);
    for opening in openings.try_iter() {
        assert!(
            opening.starts_with("CONNECT k8s.invalid:443 ") && opening.contains("Basic bWU6aHVudGVyMg=="),
            "{opening}"
        );
    }
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn the_kubeconfigs_socks_proxy_gets_its_password() {
    let cluster = Cluster::with_a_stuck_job();
    let (address, openings) = start(&cluster, socks);
    cluster.both_connect(&behind_a_proxy(&cluster, &format!("socks5://me:p%40ss@{address}")), &[], &[]);
    openings.try_iter().for_each(|opening| assert_eq!(opening, "me p@ss k8s.invalid"));
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn loopback_goes_through_the_kubeconfigs_proxy_but_not_through_the_environments() {
    let cluster = Cluster::with_a_stuck_job();
    let (address, openings) = start(&cluster, http);
    let url = format!("http://{address}");
    cluster.both_connect(&cluster.kubeconfig, &[], &[("HTTPS_PROXY", &url)]);
    assert_eq!(openings.try_iter().count(), 0);
    let path = edited(&cluster, "proxied", |config| config["clusters"][0]["cluster"]["proxy-url"] = url.into());
    cluster.connects(&path, &[], &[("NO_PROXY", "*")]);
    assert_ne!(openings.try_iter().count(), 0);
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_proxy_that_is_down_is_named_without_its_password() {
    let cluster = Cluster::shared();
    let address = format!("127.0.0.1:{}", free_port());
    for scheme in ["http", "https", "socks5"] {
        let path = behind_a_proxy(&cluster, &format!("{scheme}://me:hunter2@{address}"));
        let failed = Run::of(cluster.command().env("KUBECONFIG", path).args(["inspect", "-v=9"])).exits(2);
        let named = format!("through the proxy {scheme}://{address}");
        assert!(failed.stderr.contains(&named) && !failed.to_string().contains("hunter2"), "{failed}");
    }
}
