//! Jobs that have begun, or should have, and get no further.

mod argo;
mod pods;
mod promise;
