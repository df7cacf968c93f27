//! Certificates and keys, and why rustls refuses some that Go takes.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use rustls::client::ResolvesClientCert;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::{CertifiedKey, SingleCertAndKey};

const WAY_ROUND: &str = "to go through kubectl, run `kubectl proxy` and pass --server http://127.0.0.1:8001";

/// The PEM in the kubeconfig's `FIELD-data` or, failing that, in the file that `FIELD` names.
pub fn load(field: &str, data: Option<&str>, file: Option<&str>) -> Result<Option<Vec<u8>>> {
    match (data, file) {
        (Some(data), _) => {
            let decoded = BASE64_STANDARD.decode(data.split_whitespace().collect::<String>());
            decoded.map(Some).map_err(|_| anyhow!("{field}-data is not base64"))
        }
        (None, Some(file)) => std::fs::read(file).map(Some).with_context(|| format!("cannot read {field} {file}")),
        (None, None) => Ok(None),
    }
}

pub fn certificates(field: &str, pem: &[u8]) -> Result<Vec<CertificateDer<'static>>> {
    let found: Vec<_> = CertificateDer::pem_slice_iter(pem).flatten().collect();
    ensure!(!found.is_empty(), "{field} holds no certificate in PEM form");
    Ok(found)
}

#[derive(Clone)]
pub struct ClientCertificate(pub Arc<dyn ResolvesClientCert>);

impl ClientCertificate {
    pub fn new(chain: &[u8], key: &[u8]) -> Result<Self> {
        let key = PrivateKeyDer::from_pem_slice(key).ok().context("client-key holds no unencrypted key in PEM form")?;
        let key = rustls::crypto::ring::sign::any_supported_type(&key).map_err(|_| {
            anyhow!("client-key must be RSA of 2048 to 4096 bits, P-256, P-384 or Ed25519; {WAY_ROUND}")
        })?;
        let pair = CertifiedKey::new(certificates("client-certificate", chain)?, key);
        // Any other complaint is for the server to make: it takes X.509 version 1, which rustls cannot parse.
        let mismatch = rustls::Error::InconsistentKeys(rustls::InconsistentKeys::KeyMismatch);
        ensure!(pair.keys_match() != Err(mismatch), "client-key is not the key of client-certificate");
        Ok(Self(Arc::new(SingleCertAndKey::from(pair))))
    }
}

/// Plain words for a failed handshake, which trying again will not mend.
/// rustls gives most of these causes only as text.
pub fn explain(cause: &str) -> Option<String> {
    let stricter = |why: &str| Some(format!("{why}, which kubectl may accept and this program cannot; {WAY_ROUND}"));
    if cause.contains("CaUsedAsEndEntity") {
        stricter("the server's certificate is marked as an authority's (CA:TRUE)")
    } else if cause.contains("UnsupportedCertVersion") {
        stricter("the server's certificate is of X.509 version 1")
    } else if cause.contains("UnsupportedSignatureAlgorithm") {
        stricter("the server's certificate needs a kind of key, such as P-521")
    } else if cause.contains("HandshakeFailure") {
        Some(format!(
            "the server refused the TLS handshake; it may need a client certificate, or have a P-521 key; {WAY_ROUND}"
        ))
    } else if cause.contains("UnknownIssuer") {
        Some("the server's certificate is signed by an unknown authority; check certificate-authority".to_owned())
    } else if cause.contains("not valid for name") {
        Some(format!("{cause}; check the server's URL, or set tls-server-name"))
    } else if cause.contains("invalid peer certificate") {
        Some(format!("{cause}; if kubectl accepts it, then {WAY_ROUND}"))
    } else {
        None
    }
}
