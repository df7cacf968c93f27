//! A Node whose kubelet is a stand-in that serves logs. The real API server fetches them from it.

use serde_json::json;

use super::{Cluster, Proxy, Reply, Response};

/// What the API server asked the kubelet for.
pub struct LogRequest {
    pub pod: String,
    pub previous: bool,
    pub tail_lines: usize,
}

impl LogRequest {
    /// Answers with the lines that were asked for.
    pub fn tail_of(&self, log: &[u8]) -> Reply {
        let mut starts = log.iter().enumerate().rev().skip(1).filter(|(_, byte)| **byte == b'\n').map(|(at, _)| at + 1);
        let start = starts.nth(self.tail_lines.saturating_sub(1)).unwrap_or(0);
        Reply::Answer(Response::new(200, &log[start..]).with_header("content-type", "text/plain"))
    }
}

impl Cluster {
    /// Creates the Node. Its kubelet serves until the result is dropped.
    pub fn kubelet(&self, node: &str, serve: impl Fn(&LogRequest) -> Reply + Send + Sync + 'static) -> Proxy {
        let kubelet = Proxy::secure(self, move |request| {
            let (path, query) = request.path.split_once('?').unwrap_or((&request.path, ""));
            let option = |name: &str| query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
            let ["", "containerLogs", _, pod, _] = path.split('/').collect::<Vec<_>>()[..] else { return Reply::Drop };
            let tail_lines = option("tailLines").map_or(usize::MAX, |lines| lines.parse().unwrap());
            serve(&LogRequest { pod: pod.to_owned(), previous: option("previous") == Some("true"), tail_lines })
        });
        let status = json!({
            "addresses": [{"type": "InternalIP", "address": "127.0.0.1"}],
            "daemonEndpoints": {"kubeletEndpoint": {"Port": kubelet.port()}},
        });
        self.create(
            json!({"kind": "Node", "metadata": {"name": node}, "spec": {"unschedulable": true}, "status": status}),
        );
        kubelet
    }
}
