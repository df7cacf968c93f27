//! One request, with its retries and its deadline.

use std::time::Duration;

use http::header::{ACCEPT, CONTENT_TYPE, DATE, RETRY_AFTER, USER_AGENT};
use http::{Method, StatusCode};
use http_body_util::BodyExt;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use secrecy::ExposeSecret;
use serde::Deserialize;

use super::Cluster;
use super::error::{Cause, Error, credentials_fault, root_cause};
use crate::model::kind::Kind;
use crate::model::text::clipped;

const MOST_TRIES: u32 = 5;
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
const IN_A_SEGMENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
pub const JSON: &str = "application/json";

pub(super) struct Request {
    pub method: Method,
    pub path: String,
    pub query: Vec<(&'static str, String)>,
    pub accept: &'static str,
    pub body: Option<(&'static str, String)>,
    /// For errors: "list pods in namespace ml".
    pub attempted: String,
}

/// A collection, or one object in it.
#[derive(Clone, Copy)]
pub(super) struct Address<'a> {
    pub kind: Kind,
    pub version: &'a str,
    pub namespace: Option<&'a str>,
    pub name: Option<&'a str>,
    pub status: bool,
}

pub(super) fn group_path(kind: Kind, version: &str) -> String {
    let root = if kind.names().group.is_empty() { "api" } else { "apis" };
    format!("/{root}/{}", kind.api_version(version))
}

impl Request {
    pub fn get(path: String, attempted: String) -> Self {
        Self { method: Method::GET, path, query: Vec::new(), accept: JSON, body: None, attempted }
    }

    /// `verb` is as RBAC has it.
    pub fn to(method: Method, verb: &str, Address { kind, version, namespace, name, status }: Address) -> Self {
        let segment = |text| utf8_percent_encode(text, IN_A_SEGMENT);
        let subresource = if status { "/status" } else { "" };
        let mut path = group_path(kind, version);
        let mut attempted = format!("{verb} {}{subresource}", kind.resource());
        let namespace = namespace.filter(|_| kind.is_namespaced());
        path.extend(namespace.map(|namespace| format!("/namespaces/{}", segment(namespace))));
        path += &format!("/{}", kind.names().plural);
        path.extend(name.map(|name| format!("/{}{subresource}", segment(name))));
        attempted.extend(name.map(|name| format!(" {name}")));
        attempted.extend(namespace.map(|namespace| format!(" in namespace {namespace}")));
        Self { method, ..Self::get(path, attempted) }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Status {
    reason: String,
    message: String,
}

impl Cluster {
    /// A read is tried again after any passing fault. A write is only after a 429, which says that it was not made.
    pub(super) async fn send(&self, request: &Request) -> Result<String, Error> {
        let mut earlier = None;
        let tries = async {
            let mut tried = 1;
            loop {
                let (cause, asked_pause) = match self.send_once(request).await {
                    Ok(body) => return Ok(body),
                    Err(failure) => failure,
                };
                let is_read = request.method == Method::GET;
                let passing = match &cause {
                    Cause::Refused { code, .. } => {
                        *code == StatusCode::TOO_MANY_REQUESTS || (is_read && code.is_server_error())
                    }
                    Cause::Connection(_) => is_read,
                    _ => false,
                };
                if !passing || tried == MOST_TRIES {
                    return Err(cause);
                }
                earlier = Some(Box::new(cause));
                tokio::time::sleep(asked_pause.unwrap_or(FIRST_PAUSE * (1 << (tried - 1))).min(LONGEST_PAUSE)).await;
                tried += 1;
            }
        };
        let after = if self.request_timeout.is_zero() { Duration::MAX } else { self.request_timeout };
        let answer = tokio::time::timeout(after, tries).await.unwrap_or(Err(Cause::Timeout { after, earlier }));
        answer.map_err(|cause| Error { attempted: request.attempted.clone(), cause })
    }

    /// A failure comes with the pause that the server asked for.
    async fn send_once(&self, request: &Request) -> Result<String, (Cause, Option<Duration>)> {
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(&request.query).finish();
        let uri = if query.is_empty() { request.path.clone() } else { format!("{}?{query}", request.path) };
        let (content_type, body) = request.body.clone().unwrap_or((JSON, String::new()));
        let built = http::Request::builder()
            .method(request.method.clone())
            .uri(uri)
            .header(USER_AGENT, concat!("kubectl-jobdoctor/", env!("CARGO_PKG_VERSION")))
            .header(ACCEPT, request.accept)
            .header(CONTENT_TYPE, content_type)
            .body(body.into_bytes().into())
            .map_err(|error| (Cause::Garbled(error.to_string()), None))?;
        let broken = |error: kube::Error| {
            let lost = || {
                Cause::Connection(format!("the connection to {} failed: {}", self.identity.server, root_cause(&error)))
            };
            (credentials_fault(&error).map_or_else(lost, Cause::Credentials), None)
        };
        let (head, mut stream) = self.client.send(built).await.map_err(broken)?.into_parts();
        let header = |name| head.headers.get(name).and_then(|value: &http::HeaderValue| value.to_str().ok());
        if let Some(date) = header(DATE).and_then(|date| jiff::fmt::rfc2822::parse(date).ok()) {
            self.server_time.set(Some(date.timestamp()));
        }
        let mut bytes = Vec::new();
        while let Some(frame) = stream.frame().await {
            bytes.extend_from_slice(frame.map_err(broken)?.data_ref().map_or(&[], |data| data));
        }
        if head.status.is_success() {
            return String::from_utf8(bytes).map_err(|error| (Cause::Garbled(error.to_string()), None));
        }
        let Status { reason, message } = serde_json::from_slice(&bytes).unwrap_or_default();
        let pause = header(RETRY_AFTER).and_then(|seconds| seconds.parse().ok()).map(Duration::from_secs);
        Err((
            Cause::Refused { code: head.status, reason, message: clipped(&self.without_token(&message)).into_owned() },
            pause,
        ))
    }

    /// A proxy or a webhook may quote the request's `Authorization` header back.
    fn without_token(&self, message: &str) -> String {
        let token = self.token.as_ref().map(ExposeSecret::expose_secret).filter(|token| !token.is_empty());
        let message = token.map_or(message.to_owned(), |token| message.replace(token, "(token)"));
        let mut pieces = message.split("Bearer ");
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |text, piece| {
            format!("{text}Bearer (token){}", piece.trim_start_matches(|c: char| !c.is_whitespace()))
        })
    }
}
