//! Keeps `repair`, `reap` and `inspect` running beside healthy jobs.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::support::{Cluster, Proxy};

/// Far below the default, yet above the time that a controller on a busy machine takes to react.
const GRACE_SECONDS: u64 = 5;

/// How long a healthy wait has to last for a rule that mistook it for a fault to fire.
pub const LONGER_THAN_GRACE: Duration = Duration::from_secs(2 * GRACE_SECONDS);

/// Ends a thread's loop even if the test fails.
pub struct SetOnDrop<'a>(pub &'a AtomicBool);

impl Drop for SetOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::SeqCst);
    }
}

/// Asserts that, for as long as `jobs` runs, nothing is written and nothing is called an error.
pub fn assert_left_alone(cluster: &Cluster, jobs: impl FnOnce()) {
    let proxy = Proxy::recording(cluster);
    let done = AtomicBool::new(false);
    let grace = format!("--grace={GRACE_SECONDS}s");
    let keep_running = || {
        let mut rounds_with_jobs = 0;
        while !done.load(Ordering::SeqCst) {
            for command in ["repair", "reap"] {
                let run = proxy.run(&[command, "--yes", &grace, "-o", "json"]).exits(0);
                assert!(run.actions().is_empty(), "{run}");
            }
            let inspection = proxy.run(&["inspect", &grace, "-o", "json"]).exits(0).json();
            assert_eq!(inspection["summary"]["complete"], true, "{inspection}");
            rounds_with_jobs += usize::from(inspection["summary"]["objects"].as_u64().unwrap() > 0);
            std::thread::sleep(Duration::from_millis(200));
        }
        rounds_with_jobs
    };
    let rounds = std::thread::scope(|scope| {
        let beside = scope.spawn(keep_running);
        let done = SetOnDrop(&done);
        jobs();
        drop(done);
        beside.join().expect("healthy jobs are left alone")
    });
    assert!(rounds >= 5, "only {rounds} rounds saw the jobs");
    assert!(proxy.writes().is_empty(), "{:?}", proxy.writes());
    println!("{rounds} rounds of repair, reap and inspect wrote nothing");
}
