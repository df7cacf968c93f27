//! kube's client, put together from its layers. Its ready-made one runs a credential helper three times,
//! gives a SOCKS proxy no password, and refuses the client certificates that `openssl x509 -req` makes.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use http::Uri;
use hyper_rustls::{FixedServerNameResolver, HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::connect::proxy::{SocksV5, Tunnel};
use hyper_util::client::legacy::connect::{Connect, HttpConnector};
use hyper_util::rt::{TokioExecutor, TokioTimer};
use kube::client::ConfigExt;
use kube::config::AuthInfo;
use secrecy::ExposeSecret;
use tower::util::MapRequest;
use tower::{BoxError, ServiceBuilder};
use tower_http::decompression::DecompressionLayer;

use super::credentials::basic;
use super::tls::{self, ClientCertificate};
use super::url::Url;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);

/// All about a connection but its credentials.
pub struct Route {
    pub server: Url,
    pub proxy: Option<Url>,
    /// `proxy-url` as it was written, for a credential helper.
    pub configured_proxy: Option<String>,
    /// PEM. Without it, the system's authorities are trusted.
    pub authority: Option<Vec<u8>>,
    pub insecure: bool,
    pub gets_credentials: bool,
    pub server_name: Option<String>,
    pub compress: bool,
    pub impersonation: AuthInfo,
}

impl Route {
    /// For errors: the server, and the proxy that may be at fault instead.
    pub fn describe(&self) -> String {
        match &self.proxy {
            Some(proxy) => format!("{} through the proxy {}", self.server, proxy.origin()),
            None => self.server.to_string(),
        }
    }

    /// The client takes whole URLs, and adds no `Authorization` header.
    pub fn client(&self, certificate: Option<ClientCertificate>) -> Result<kube::Client> {
        let config = self.config()?;
        let mut tls = config.rustls_client_config().map_err(|error| match self.authority {
            Some(_) => anyhow!("certificate-authority cannot be used: {error}"),
            None => anyhow!("no certificate-authority is set, and the system's cannot be loaded: {error}"),
        })?;
        if let Some(ClientCertificate(resolver)) = certificate {
            tls.client_auth_cert_resolver = resolver;
        }
        let mut tcp = HttpConnector::new();
        tcp.enforce_http(false);
        tcp.set_connect_timeout(Some(CONNECT_TIMEOUT));
        let Some(proxy) = &self.proxy else { return assemble(&config, self.secured(&tls, tcp)?) };

        // The connectors of proxies take a missing port for 443, whatever the scheme.
        let server = self.server.address()?;
        let with_port = move |_: Uri| server.clone();
        if proxy.scheme.starts_with("socks") {
            let mut socks = SocksV5::new(proxy.address()?, tcp);
            if let Some((user, password)) = &proxy.login {
                socks = socks.with_auth(user.clone(), password.expose_secret().to_owned());
            }
            return assemble(&config, self.secured(&tls, MapRequest::new(socks, with_port))?);
        }
        let mut tunnel = Tunnel::new(proxy.address()?, self.secured(&tls, tcp)?);
        if let Some((user, password)) = &proxy.login {
            tunnel = tunnel.with_auth(basic(user, password)?);
        }
        assemble(&config, self.secured(&tls, MapRequest::new(tunnel, with_port))?)
    }

    fn config(&self) -> Result<kube::Config> {
        let mut config = kube::Config::new(self.server.address()?);
        let uses_tls = self.server.is_tls() || self.proxy.as_ref().is_some_and(Url::is_tls);
        if self.insecure || !uses_tls {
            // A machine may have no authorities of its own, and here none is needed.
            config.root_cert = Some(Vec::new());
        } else if let Some(pem) = &self.authority {
            config.root_cert =
                Some(tls::certificates("certificate-authority", pem)?.iter().map(|it| it.to_vec()).collect());
        }
        config.accept_invalid_certs = self.insecure;
        config.disable_compression = !self.compress;
        config.auth_info = self.impersonation.clone();
        Ok(config)
    }

    /// Adds TLS where the URL asks for it.
    fn secured<C>(&self, tls: &rustls::ClientConfig, connector: C) -> Result<HttpsConnector<C>> {
        let mut builder = HttpsConnectorBuilder::new().with_tls_config(tls.clone()).https_or_http();
        if let Some(name) = &self.server_name {
            let name = name.clone().try_into().context("tls-server-name cannot be used")?;
            builder = builder.with_server_name_resolver(FixedServerNameResolver::new(name));
        }
        Ok(builder.enable_http1().wrap_connector(connector))
    }
}

fn assemble(config: &kube::Config, connector: impl Connect + Clone + Send + Sync + 'static) -> Result<kube::Client> {
    let mut pool = hyper_util::client::legacy::Builder::new(TokioExecutor::new());
    let service = ServiceBuilder::new()
        .layer(DecompressionLayer::new().gzip(!config.disable_compression))
        .layer(config.extra_headers_layer().ok().context("a name to impersonate has a control character in it")?)
        .map_err(BoxError::from)
        .service(pool.pool_timer(TokioTimer::new()).build::<_, kube::client::Body>(connector));
    Ok(kube::Client::new(service, &config.default_namespace))
}
