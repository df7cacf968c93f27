//! YAML and JSON files, folders and positions.
