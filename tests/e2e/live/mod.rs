//! Commands against a real kube-apiserver and etcd.

mod configuration;
mod faults;
mod guards;
mod journal;
mod main_job;
mod races;
mod reading;
mod stage;
