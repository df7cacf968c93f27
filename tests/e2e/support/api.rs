//! The tests' own client of the API server. It shares no code with the binary under test.

use std::collections::HashMap;
use std::time::Duration;

use serde_json::Value;
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};

use super::Response;

pub const ADMIN_TOKEN: &str = "admin-token";

pub struct Api {
    pub url: String,
    agent: ureq::Agent,
}

/// Where a kind is served.
pub struct Resource {
    pub api_version: String,
    pub has_status_subresource: bool,
    plural: String,
    namespaced: bool,
}

impl Resource {
    pub fn path(&self, namespace: &str) -> String {
        let scope = if self.namespaced { format!("/namespaces/{namespace}") } else { String::new() };
        format!("{}{scope}/{}", root(&self.api_version), self.plural)
    }
}

fn root(api_version: &str) -> String {
    format!("/{}/{api_version}", if api_version.contains('/') { "apis" } else { "api" })
}

impl Api {
    pub fn new(url: String, authority_pem: &[u8]) -> Self {
        let certificates = parse_pem(authority_pem).filter_map(|item| match item {
            Ok(PemItem::Certificate(certificate)) => Some(certificate),
            _ => None,
        });
        #[allow(deprecated, reason = "it has to be the provider that kube brings")]
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into())
            .root_certs(RootCerts::from(certificates));
        let config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .proxy(None)
            .http_status_as_error(false)
            .timeout_global(Some(Duration::from_secs(90)));
        Self { url, agent: config.build().into() }
    }

    /// Sends one request, as the administrator unless `headers` names someone else.
    pub fn send(
        &self,
        method: &str,
        path: &str,
        headers: &[(String, String)],
        body: &[u8],
    ) -> Result<Response, ureq::Error> {
        let mut request = ureq::http::Request::builder().method(method).uri(format!("{}{path}", self.url));
        for (name, value) in headers {
            request = request.header(name, value);
        }
        if !headers.iter().any(|(name, _)| name == "authorization") {
            request = request.header("authorization", format!("Bearer {ADMIN_TOKEN}"));
        }
        let (head, mut body) = self.agent.run(request.body(body)?)?.into_parts();
        let headers = head.headers.iter().map(|(name, value)| (name.to_string(), value.to_str().unwrap().to_owned()));
        let body = body.with_config().limit(u64::MAX).read_to_vec()?;
        Ok(Response { status: head.status.as_u16(), headers: headers.collect(), body })
    }

    /// Sends JSON, where a PATCH is a merge patch.
    pub fn request(&self, method: &str, path: &str, body: Option<&Value>) -> Response {
        let media_type = if method == "PATCH" { "application/merge-patch+json" } else { "application/json" };
        let body = body.map(Value::to_string).unwrap_or_default();
        self.send(method, path, &[("content-type".into(), media_type.into())], body.as_bytes())
            .unwrap_or_else(|error| panic!("{method} {path}: {error}"))
    }

    /// As `request`, but anything other than success fails the test.
    #[track_caller]
    pub fn expect(&self, method: &str, path: &str, body: Option<&Value>) -> Value {
        let response = self.request(method, path, body);
        assert!(response.status < 300, "{method} {path}: {}", String::from_utf8_lossy(&response.body));
        response.json()
    }

    /// Every served kind. Of two with one name, such as Event, the core one wins.
    pub fn discover(&self) -> HashMap<String, Resource> {
        let groups = self.expect("GET", "/apis", None);
        let versions = groups["groups"].as_array().unwrap().iter().flat_map(|g| g["versions"].as_array().unwrap());
        let mut kinds = HashMap::new();
        for api_version in versions.map(|version| version["groupVersion"].as_str().unwrap()).chain(["v1"]) {
            let list = self.request("GET", &root(api_version), None);
            if list.status != 200 {
                continue;
            }
            let list = list.json();
            let resources = list["resources"].as_array().unwrap();
            for resource in resources {
                let plural = resource["name"].as_str().unwrap();
                if !plural.contains('/') {
                    let found = Resource {
                        api_version: api_version.to_owned(),
                        has_status_subresource: resources.iter().any(|r| r["name"] == format!("{plural}/status")),
                        plural: plural.to_owned(),
                        namespaced: resource["namespaced"] == true,
                    };
                    kinds.insert(kind_key(api_version, &resource["kind"]), found);
                }
            }
        }
        kinds
    }
}

/// The name by which tests know a kind. Volcano's are `VolcanoJob` and so on, since others have those names too.
pub fn kind_key(api_version: &str, kind: &Value) -> String {
    let prefix = if api_version.contains(".volcano.sh") { "Volcano" } else { "" };
    format!("{prefix}{}", kind.as_str().expect("the object has a kind"))
}
