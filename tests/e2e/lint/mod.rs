//! `lint` and `policy`.

mod argo;
mod differential;
