//! What we refuse to read. The manual states these figures.

const MIB: u64 = 1024 * 1024;

/// One file for `lint`, which keeps all its input in memory.
pub const MANIFEST_BYTES: u64 = 32 * MIB;
/// One dump, which is read an object at a time.
pub const DUMP_BYTES: u64 = 2048 * MIB;
/// Keys and values held at once: a file's for `lint`, an object's for a dump.
pub const NODES: usize = 4_000_000;
/// In one file for `lint`.
pub const DOCUMENTS: usize = 100_000;
/// Findings in one file; more are not shown.
pub const FINDINGS: usize = 10_000;
/// Lists and maps within each other, through aliases too.
pub const DEPTH: usize = 100;
/// What aliases may add to a file, counted as text plus `NODE_WEIGHT` for each key and value.
pub const ALIAS_BYTES: u64 = 16 * MIB;
pub const NODE_WEIGHT: u64 = 8;
/// A document is read again from its start after each spelling that only kubectl accepts.
pub const REREAD_BYTES: u64 = 64 * MIB;
