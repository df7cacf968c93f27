//! Why a request failed, in words that are safe to print.

use std::fmt;
use std::time::Duration;

#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot {attempted}: {cause}")]
pub struct Error {
    /// "list pods in namespace ml".
    pub(super) attempted: String,
    pub(super) cause: Cause,
}

#[derive(Clone, Debug)]
pub(super) enum Cause {
    /// `reason` is empty unless the answer was the API's own `Status`.
    Refused {
        code: http::StatusCode,
        reason: String,
        message: String,
    },
    Connection(String),
    /// For want of a credential or of trust in the server, the request never left.
    Unsent(String),
    /// What the server gave in place of the API's own answer.
    NoApi(String),
    Timeout {
        after: Duration,
        earlier: Option<Box<Cause>>,
    },
    Garbled(String),
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Refused { code, message, .. } if message.is_empty() => write!(f, "the server answered {code}"),
            Self::Refused { code, message, .. } => write!(f, "the server answered {code}: {message}"),
            Self::Connection(cause) | Self::Unsent(cause) => f.write_str(cause),
            Self::NoApi(answer) => {
                write!(f, "it is not a Kubernetes API server, since /api gives {answer}; check the URL and its path")
            }
            Self::Timeout { after, earlier: None } => write!(f, "timed out after {after:?} (--request-timeout)"),
            Self::Timeout { after, earlier: Some(earlier) } => {
                write!(f, "timed out after {after:?} (--request-timeout); before that, {earlier}")
            }
            Self::Garbled(cause) => write!(f, "the answer cannot be read: {cause}"),
        }
    }
}

impl Error {
    pub(super) fn code(&self) -> Option<u16> {
        if let Cause::Refused { code, .. } = &self.cause { Some(code.as_u16()) } else { None }
    }

    /// The API server's own word. A proxy's bare 404 proves nothing absent.
    pub fn is_not_found(&self) -> bool {
        matches!(&self.cause, Cause::Refused { reason, .. } if reason == "NotFound")
    }

    pub fn is_conflict(&self) -> bool {
        self.code() == Some(409)
    }

    /// Whether a write may have been made for all that.
    pub fn is_inconclusive(&self) -> bool {
        !matches!(self.cause, Cause::Unsent(_)) && self.code().is_none_or(|code| code >= 500)
    }

    /// Whether any other request would probably fare the same.
    pub fn is_general(&self) -> bool {
        self.code().is_none_or(|code| code == 401) && !matches!(self.cause, Cause::Garbled(_))
    }
}
