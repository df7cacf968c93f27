//! Jobs that wait for a queue, a gang or a node.

mod gangs;
mod kueue;
mod nodes;
