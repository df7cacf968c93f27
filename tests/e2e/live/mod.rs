//! Commands against a real kube-apiserver and etcd.
