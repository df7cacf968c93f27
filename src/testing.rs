//! What unit tests share.

#[path = "../tests/e2e/objects/mod.rs"]
#[allow(dead_code, reason = "the tests of the binary use the rest")]
pub mod objects;

use proptest::test_runner::{Config, RngSeed};

/// Property tests are seeded, so that a failure is the same failure everywhere.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(0x6a6f_6264), failure_persistence: None, ..Config::default() }
}
