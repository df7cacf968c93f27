//! What the proofs of the arithmetic share: many set-ups at once, and a tally of forecasts against what then happens.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use serde_json::Value;

const WRITERS: usize = 4;
/// Longer than the controllers take between two tries of what waits.
const QUIET: Duration = Duration::from_secs(12);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Forecast {
    /// It did not have to wait, and so has no finding.
    Started,
    Waits,
    Blocked,
    Unknown,
}

/// One generator for each set-up, from `JOBDOCTOR_PROOF_SEED`.
pub fn seeds(set_ups: u64) -> impl Iterator<Item = (u64, fastrand::Rng)> {
    let seed: u64 = std::env::var("JOBDOCTOR_PROOF_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut source = fastrand::Rng::with_seed(seed);
    (0..set_ups).map(move |number| (number, source.fork()))
}

pub fn in_parallel<T: Sync>(items: &[T], act: impl Fn(&T) + Sync) {
    std::thread::scope(|scope| {
        for chunk in items.chunks(items.len().div_ceil(WRITERS).max(1)) {
            scope.spawn(|| chunk.iter().for_each(&act));
        }
    });
}

/// The state, once it has stopped changing.
pub fn settled<T: PartialEq>(read: impl Fn() -> T) -> T {
    let (mut state, mut since) = (read(), Instant::now());
    while since.elapsed() < QUIET {
        std::thread::sleep(QUIET / 4);
        let later = read();
        if later != state {
            (state, since) = (later, Instant::now());
        }
    }
    state
}

/// The findings on the job of this name, as one text.
pub fn said_of(report: &Value, job: &str) -> String {
    let findings = report["findings"].as_array().unwrap().iter().filter(|finding| finding["object"]["name"] == job);
    findings.map(|finding| format!("{} {} {}", finding["rule"], finding["message"], finding["items"])).collect()
}

/// Prints the table of docs/proof.md. Each row is a forecast, whether the job started in the end, and what was said.
pub fn assert_agreement(outcomes: &[(Forecast, bool, String)]) {
    let mut tally: BTreeMap<(Forecast, bool), usize> = BTreeMap::new();
    for (forecast, has_started, said) in outcomes {
        *tally.entry((*forecast, *has_started)).or_default() += 1;
        if *forecast == Forecast::Unknown {
            println!("unknown, started {has_started}: {said}");
        }
    }
    tally.iter().for_each(|((forecast, has_started), count)| println!("{forecast:?}, started {has_started}: {count}"));
    let is_wrong = |(forecast, has_started, _): &&(Forecast, bool, String)| match forecast {
        Forecast::Started | Forecast::Waits => !has_started,
        Forecast::Blocked => *has_started,
        Forecast::Unknown => false,
    };
    let wrong: Vec<_> = outcomes.iter().filter(is_wrong).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
    let [waits, blocked] = [(Forecast::Waits, true), (Forecast::Blocked, false)].map(|row| tally[&row]);
    assert!(waits + blocked >= 200 && waits.min(blocked) >= 60, "too few set-ups had a forecast");
}
