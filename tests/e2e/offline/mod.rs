//! Commands on files, with no cluster.
