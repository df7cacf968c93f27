//! Which of a user's credentials is used, in kubectl's order.

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use http::HeaderValue;
use jiff::{SignedDuration, Timestamp};
use kube::config::{AuthInfo, AuthProviderConfig};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

use super::client::Route;
use super::helper::Helper;
use super::tls::{self, ClientCertificate};

/// The kubelet replaces a pod's token well before it expires.
const TOKEN_FILE_LIFE: SignedDuration = SignedDuration::from_mins(1);

#[derive(Clone, Default)]
pub struct Credential {
    pub authorization: Option<HeaderValue>,
    pub certificate: Option<ClientCertificate>,
    pub expires: Option<Timestamp>,
}

pub enum Source {
    Fixed(Credential),
    /// `otherwise` has the client certificate, and the token to use while the file cannot be read.
    TokenFile {
        path: String,
        otherwise: Credential,
    },
    Oidc(Credential),
    Helper(Helper),
}

impl Source {
    pub fn of(user: AuthInfo, route: &Route, extensions: &Value, silent: bool) -> Result<Self> {
        let in_url = route.server.login.as_ref().map(|(name, password)| basic(name, password)).transpose()?;
        if !route.gets_credentials {
            return Ok(Self::Fixed(Credential { authorization: in_url, ..Credential::default() }));
        }
        let certificate = client_certificate(&user)?;
        let with = |authorization| Credential { authorization, certificate: certificate.clone(), expires: None };
        if in_url.is_some() {
            return Ok(Self::Fixed(with(in_url)));
        }
        let token = user.token.map(|token| bearer(token.expose_secret())).transpose()?;
        if let Some(path) = user.token_file {
            return Ok(Self::TokenFile { path, otherwise: with(token) });
        }
        if token.is_some() {
            return Ok(Self::Fixed(with(token)));
        }
        if let Some(name) = &user.username {
            return Ok(Self::Fixed(with(Some(basic(name, &user.password.unwrap_or_default())?))));
        }
        if let Some(provider) = &user.auth_provider {
            let token = id_token(provider)?;
            return Ok(Self::Oidc(Credential { expires: expiry(token), ..with(Some(bearer(token)?)) }));
        }
        match user.exec {
            Some(exec) if certificate.is_none() => Ok(Self::Helper(Helper::new(exec, route, extensions, silent))),
            _ => Ok(Self::Fixed(with(None))),
        }
    }

    /// Whether asking again may give another credential.
    pub fn can_change(&self) -> bool {
        matches!(self, Self::TokenFile { .. } | Self::Helper(_))
    }

    pub async fn obtain(&self) -> Result<Credential> {
        match self {
            Self::Fixed(credential) => Ok(credential.clone()),
            Self::TokenFile { path, otherwise } => {
                let authorization = match read_token(path) {
                    Ok(token) => token,
                    Err(error) => otherwise.authorization.clone().ok_or(error)?,
                };
                let expires = Some(Timestamp::now() + TOKEN_FILE_LIFE);
                Ok(Credential { authorization: Some(authorization), expires, ..otherwise.clone() })
            }
            Self::Oidc(credential) => {
                ensure!(credential.expires.is_none_or(|at| at > Timestamp::now()), "{STALE_ID_TOKEN}");
                Ok(credential.clone())
            }
            Self::Helper(helper) => helper.run().await,
        }
    }
}

/// A provider may honour a refresh token only once, so spending it without saving the next would log kubectl out.
const STALE_ID_TOKEN: &str = "the kubeconfig's oidc id-token is missing or has expired; \
    run any kubectl command that reaches this cluster, such as `kubectl version`, to renew it";

fn id_token(provider: &AuthProviderConfig) -> Result<&str> {
    ensure!(
        provider.name == "oidc",
        "kubectl no longer has the auth-provider `{}`; use the cloud's credential helper, under `exec`",
        provider.name
    );
    provider.config.get("id-token").map(String::as_str).context(STALE_ID_TOKEN)
}

fn expiry(jwt: &str) -> Option<Timestamp> {
    let claims = BASE64_URL_SAFE_NO_PAD.decode(jwt.split('.').nth(1)?).ok()?;
    Timestamp::from_second(serde_json::from_slice::<Value>(&claims).ok()?["exp"].as_f64()? as i64).ok()
}

fn client_certificate(user: &AuthInfo) -> Result<Option<ClientCertificate>> {
    let (data, file) = (user.client_certificate_data.as_deref(), user.client_certificate.as_deref());
    let Some(chain) = tls::load("client-certificate", data, file)? else { return Ok(None) };
    let data = user.client_key_data.as_ref().map(ExposeSecret::expose_secret);
    match tls::load("client-key", data, user.client_key.as_deref())? {
        Some(key) => ClientCertificate::new(&chain, &key).map(Some),
        None => bail!("client-certificate needs client-key"),
    }
}

fn read_token(path: &str) -> Result<HeaderValue> {
    let token = std::fs::read_to_string(path).map_err(Into::into).and_then(|token| bearer(&token));
    token.with_context(|| format!("the tokenFile {path} cannot be used"))
}

pub fn bearer(token: &str) -> Result<HeaderValue> {
    ensure!(!token.trim().is_empty(), "the token is empty");
    secret_header(format!("Bearer {}", token.trim()))
}

pub fn basic(user: &str, password: &SecretString) -> Result<HeaderValue> {
    secret_header(format!("Basic {}", BASE64_STANDARD.encode(format!("{user}:{}", password.expose_secret()))))
}

pub fn secret_header(value: String) -> Result<HeaderValue> {
    let header = HeaderValue::try_from(value).ok();
    let mut header = header.context("the token has a line break or another control character in it")?;
    header.set_sensitive(true);
    Ok(header)
}
