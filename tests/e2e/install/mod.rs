//! What ships beside the binary.
