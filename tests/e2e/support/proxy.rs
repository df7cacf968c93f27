//! An HTTP proxy before the API server, for the faults and races that a real one will not produce on demand.
//! Answers are buffered whole, so a watch does not pass through it.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value, json};

use super::api::ADMIN_TOKEN;
use super::{Cluster, ControlPlane, Run};

/// Headers that describe one connection's framing, and so are not passed on.
const FRAMING: [&str; 6] =
    ["host", "connection", "content-length", "transfer-encoding", "accept-encoding", "content-encoding"];

#[derive(Clone)]
pub struct Request {
    pub method: String,
    /// With the query, still percent-encoded.
    pub path: String,
    /// Names are in lower case.
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
    upstream: Arc<ControlPlane>,
}

impl Request {
    /// Sends it to the API server.
    pub fn forward(&self) -> Response {
        let headers: Vec<_> = self.headers.iter().filter(|(name, _)| !FRAMING.contains(&&**name)).cloned().collect();
        self.upstream.api.send(&self.method, &self.path, &headers, &self.body).expect("the API server answers")
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).expect("the request's body is JSON")
    }

    /// Whether it could change an object. A review, such as "who am I", is a POST that only asks.
    pub fn is_write(&self) -> bool {
        self.method != "GET" && !self.path.split('?').next().unwrap().ends_with("reviews")
    }
}

impl std::fmt::Debug for Request {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} {} {}", self.method, self.path, String::from_utf8_lossy(&self.body))
    }
}

pub struct Response {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Response {
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self { status, headers: Vec::new(), body: body.into() }.with_header("content-type", "application/json")
    }

    /// A refusal in the API server's own format, as in `failure(410, "Expired", "too old")`.
    pub fn failure(code: u16, reason: &str, message: &str) -> Self {
        let status = json!({
            "apiVersion": "v1", "kind": "Status", "status": "Failure", "code": code, "reason": reason, "message": message,
        });
        Self::new(code, status.to_string())
    }

    /// Sets a header, in place of any of that name.
    pub fn with_header(mut self, name: &str, value: &str) -> Self {
        self.headers.retain(|(key, _)| !key.eq_ignore_ascii_case(name));
        self.headers.push((name.to_lowercase(), value.to_owned()));
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).expect("the answer's body is JSON")
    }
}

/// What the client gets for a request.
pub enum Reply {
    /// The API server's answer.
    Pass,
    Answer(Response),
    /// A closed connection. The request takes effect only if the handler forwarded it.
    Drop,
    /// Nothing, until the client gives up.
    Hang,
}

pub struct Proxy {
    /// The administrator's, through this proxy.
    pub kubeconfig: PathBuf,
    cluster: Cluster,
    address: SocketAddr,
    state: Arc<State>,
}

struct State {
    handler: Box<dyn Fn(&Request) -> Reply + Send + Sync>,
    upstream: Arc<ControlPlane>,
    requests: Mutex<Vec<Request>>,
    stopped: AtomicBool,
}

impl Proxy {
    /// Passes everything on.
    pub fn recording(cluster: &Cluster) -> Self {
        Self::start(cluster, |_| Reply::Pass)
    }

    /// `handler` decides each request, on a thread of its own.
    /// A client that sends no credentials is taken for the administrator.
    pub fn start(cluster: &Cluster, handler: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        Self::listen(cluster, None, handler)
    }

    /// With the API server's own certificate, so that the handler sees credentials.
    pub fn secure(cluster: &Cluster, handler: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        let certificate = cluster.serving_certificate();
        Self::listen(cluster, Some(tls(&certificate, &certificate.with_extension("key"))), handler)
    }

    pub fn presenting(cluster: &Cluster, certificate: &Path, key: &Path) -> Self {
        Self::listen(cluster, Some(tls(certificate, key)), |_| Reply::Pass)
    }

    fn listen(
        cluster: &Cluster,
        tls: Option<Arc<ServerConfig>>,
        handler: impl Fn(&Request) -> Reply + Send + Sync + 'static,
    ) -> Self {
        let scheme = if tls.is_some() { "https" } else { "http" };
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let state = Arc::new(State {
            handler: Box::new(handler),
            upstream: cluster.plane.clone(),
            requests: Mutex::default(),
            stopped: AtomicBool::new(false),
        });
        let shared = state.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten().take_while(|_| !shared.stopped.load(Ordering::SeqCst)) {
                let (state, tls) = (shared.clone(), tls.clone());
                // An error here is a client that went away.
                std::thread::spawn(move || match tls {
                    Some(tls) => state.serve(StreamOwned::new(ServerConnection::new(tls).unwrap(), stream)).ok(),
                    None => state.serve(stream).ok(),
                });
            }
        });
        let kubeconfig = cluster.write_kubeconfig(&format!("{scheme}://{address}"), ADMIN_TOKEN);
        Self { kubeconfig, cluster: cluster.clone(), address, state }
    }

    pub fn port(&self) -> u16 {
        self.address.port()
    }

    /// Runs the binary through this proxy.
    pub fn run(&self, args: &[&str]) -> Run {
        self.cluster.run_with(&self.kubeconfig, args)
    }

    /// Every request so far, in the order of arrival.
    pub fn requests(&self) -> Vec<Request> {
        self.state.requests.lock().unwrap().clone()
    }

    pub fn writes(&self) -> Vec<Request> {
        self.requests().into_iter().filter(Request::is_write).collect()
    }
}

fn tls(certificate: &Path, key: &Path) -> Arc<ServerConfig> {
    let chain = CertificateDer::pem_file_iter(certificate).unwrap().map(Result::unwrap).collect();
    let key = PrivateKeyDer::from_pem_file(key).unwrap();
    #[allow(deprecated, reason = "it has to be the provider that kube brings")]
    let builder = ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
    Arc::new(
        builder
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(chain, key)
            .unwrap(),
    )
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.state.stopped.store(true, Ordering::SeqCst);
        // Wakes the listener, so that it sees the flag.
        let _ = TcpStream::connect(self.address);
    }
}

impl State {
    fn serve(&self, mut stream: impl Read + Write) -> io::Result<()> {
        let request = self.read_request(&mut stream)?;
        self.requests.lock().unwrap().push(request.clone());
        let response = match (self.handler)(&request) {
            Reply::Pass => request.forward(),
            Reply::Answer(response) => response,
            Reply::Drop => return Ok(()),
            Reply::Hang => return io::copy(&mut stream, &mut io::sink()).map(drop),
        };
        let (status, length) = (response.status, response.body.len());
        let mut head = format!("HTTP/1.1 {status} \r\nconnection: close\r\ncontent-length: {length}\r\n");
        for (name, value) in response.headers.iter().filter(|(name, _)| !FRAMING.contains(&&**name)) {
            head += &format!("{name}: {value}\r\n");
        }
        stream.write_all(&[head.as_bytes(), b"\r\n", &response.body].concat())?;
        stream.flush()
    }

    fn read_request(&self, stream: impl Read) -> io::Result<Request> {
        let mut reader = BufReader::new(stream);
        let mut lines = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let first = lines.next().ok_or(io::ErrorKind::UnexpectedEof)?;
        let [method, path, _] = first.split(' ').collect::<Vec<_>>()[..] else {
            return Err(io::ErrorKind::InvalidData.into());
        };
        let headers = lines
            .filter_map(|line| line.split_once(':').map(|(name, value)| (name.to_lowercase(), value.trim().to_owned())))
            .collect();
        let upstream = self.upstream.clone();
        let mut request = Request { method: method.into(), path: path.into(), headers, body: Vec::new(), upstream };
        assert!(request.header("transfer-encoding").is_none(), "the proxy reads no chunked request");
        request.body.resize(request.header("content-length").map_or(0, |length| length.parse().unwrap()), 0);
        reader.read_exact(&mut request.body)?;
        Ok(request)
    }
}
