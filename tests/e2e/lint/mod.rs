//! `lint` and `policy`.

mod argo;
mod config;
mod differential;
mod fixes;
mod formats;
mod input;
mod kubectl_yaml;
mod limits;
mod live;
mod pod_specs;
mod policy;
mod rendered;
mod repository;
mod scratch;
