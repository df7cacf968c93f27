//! What the proofs of the arithmetic share: many set-ups at once, and a tally of forecasts against what then happens.

use std::time::{Duration, Instant};

use serde_json::Value;

const WRITERS: usize = 4;
/// Longer than the controllers take between two tries of what waits.
const QUIET: Duration = Duration::from_secs(12);

#[derive(Clone, Copy, Debug, PartialEq)]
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
        std::thread::sleep(QUIET / 2);
        let later = read();
        if later != state {
            (state, since) = (later, Instant::now());
        }
    }
    state
}

/// The findings on the job of this name whose rule's id starts so, as one text.
pub fn said_of(report: &Value, job: &str, rules: &str) -> String {
    let is_wanted =
        |finding: &&Value| finding["object"]["name"] == job && finding["rule"].as_str().unwrap().starts_with(rules);
    let findings = report["findings"].as_array().unwrap().iter().filter(is_wanted);
    findings.map(|finding| format!("{} {} {}", finding["rule"], finding["message"], finding["items"])).collect()
}

#[derive(Debug)]
pub struct Outcome {
    pub forecast: Forecast,
    pub said: String,
    /// When the forecast was made.
    pub had_started: bool,
    /// Once the named work had ended or, where none was named, all work.
    pub has_started: bool,
}

impl Outcome {
    fn agrees(&self) -> bool {
        match self.forecast {
            Forecast::Started => self.had_started,
            Forecast::Waits => !self.had_started && self.has_started,
            Forecast::Blocked => !self.had_started && !self.has_started,
            Forecast::Unknown => !self.had_started,
        }
    }
}

/// Prints the figures of docs/proof.md.
pub fn assert_agreement(outcomes: &[Outcome]) {
    let with = |forecast| outcomes.iter().filter(move |outcome| outcome.forecast == forecast);
    for forecast in [Forecast::Started, Forecast::Waits, Forecast::Blocked, Forecast::Unknown] {
        println!(
            "{forecast:?}: {} of {} agree",
            with(forecast).filter(|one| one.agrees()).count(),
            with(forecast).count()
        );
    }
    with(Forecast::Unknown)
        .for_each(|unknown| println!("started in the end: {}: {}", unknown.has_started, unknown.said));
    let wrong: Vec<_> = outcomes.iter().filter(|outcome| !outcome.agrees()).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
    let [waits, blocked] = [Forecast::Waits, Forecast::Blocked].map(|forecast| with(forecast).count());
    assert!(waits.min(blocked) >= 50, "too few set-ups had each forecast");
}
