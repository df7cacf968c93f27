//! Standard error's lines for the server's warnings and for `-v`.

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// kubectl shows its requests from this level on.
const REQUESTS: u32 = 6;

pub fn start(verbosity: u32) {
    let level = if verbosity >= REQUESTS { Level::DEBUG } else { Level::WARN };
    let lines = tracing_subscriber::fmt::layer().without_time().with_level(false).with_target(false);
    tracing_subscriber::registry()
        .with(lines.with_writer(std::io::stderr).log_internal_errors(false))
        // Only our own events, since a library's may quote a header.
        .with(Targets::new().with_target(env!("CARGO_CRATE_NAME"), level))
        .init();
}
