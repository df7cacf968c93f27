//! Healthy jobs under a real controller, while people meddle and `repair --yes` and `reap --yes` run without a pause.
//!
//! A write that took effect could itself end a job. So the proxy accepts each write and drops it, nobody meddles with
//! that job again, and the controller is left to show whether it would have finished the job by itself.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};

use super::healthy::SetOnDrop;
use super::{kubelet, name};
use crate::support::{Cluster, Proxy, Reply, Response, ago};

/// A controller is away for less than this when it restarts. Slow starts and slow shutdowns take longer.
const GRACE_SECONDS: u64 = 12;
pub const RESTART: Duration = Duration::from_secs(3);
/// Within the default `terminationGracePeriodSeconds`.
const SLOWEST_SECONDS: u64 = 25;
const MOST_JOBS_AT_ONCE: usize = 8;
/// After the meddling, a job that shows no change for this long is taken to hang.
const STANDSTILL: Duration = Duration::from_secs(100);

/// One controller's jobs, and what people do to them.
pub trait Scene {
    const KIND: &str;
    fn cluster(&self) -> &Cluster;
    fn submit(&mut self, job: &str, rng: &mut Rng);
    /// Does one thing to the job, and says what, unless nothing fits its state.
    fn meddle(&mut self, job: &Value, rng: &mut Rng) -> Option<&'static str>;
    fn restart_controller(&mut self);
    fn resume(&mut self, job: &Value);
    /// Plays the kubelet for a moment.
    fn run_pods(&mut self, clocks: &mut Clocks);
    fn has_ended(job: &Value) -> bool;
}

/// How long each phase of each pod takes.
pub struct Clocks {
    rng: Rng,
    due: HashMap<(String, &'static str), Instant>,
}

impl Clocks {
    /// Whether a phase, timed from the first time that this is asked, is over. One in three is slow.
    pub fn is_over(&mut self, pod: &Value, phase: &'static str) -> bool {
        let key = (pod["metadata"]["uid"].to_string(), phase);
        let due = self.due.entry(key).or_insert_with(|| {
            let seconds = if self.rng.u8(..3) == 0 { GRACE_SECONDS + 5..SLOWEST_SECONDS } else { 0..4 };
            Instant::now() + Duration::from_secs(self.rng.u64(seconds))
        });
        Instant::now() >= *due
    }

    pub fn one_in(&mut self, odds: u8) -> bool {
        self.rng.u8(..odds) == 0
    }

    /// Takes a Pending pod as far as pulling its image, and says whether it may start.
    pub fn has_pulled(&mut self, cluster: &Cluster, pod: &Value) -> bool {
        if pod["spec"]["nodeName"].is_null() {
            kubelet::pull_image(cluster, pod);
        }
        self.is_over(pod, "pull")
    }
}

#[derive(Default)]
struct Seen {
    rounds: usize,
    /// By job, the first write to it.
    writes: BTreeMap<String, Value>,
    /// By job, the rules that called it an error.
    errors: BTreeMap<String, BTreeSet<String>>,
}

fn setting(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |value| value.parse().expect("the setting is a number"))
}

pub fn soak<S: Scene>(scene: &mut S) {
    let cluster = scene.cluster().clone();
    let (seen, done) = (Mutex::new(Seen::default()), AtomicBool::new(false));
    let deeds = std::thread::scope(|scope| {
        scope.spawn(|| keep_repairing(&cluster, &seen, &done));
        let _done = SetOnDrop(&done);
        live_through(scene, &seen)
    });
    let Seen { rounds, writes, errors } = seen.into_inner().unwrap();
    let jobs = cluster.list(S::KIND);
    let (ended, hanging): (Vec<&Value>, Vec<&Value>) = jobs.iter().partition(|job| S::has_ended(job));
    let alarms: BTreeMap<_, _> = ended.iter().filter_map(|job| errors.get_key_value(name(job))).collect();
    println!("{} jobs, {rounds} rounds, {deeds:?}\nerrors on jobs that ended: {alarms:?}", jobs.len());

    let findings = cluster.run(&["inspect", &format!("--grace={GRACE_SECONDS}s"), "-o", "json"]).json();
    for job in hanging {
        let about =
            findings["findings"].as_array().unwrap().iter().filter(|found| found["object"]["name"] == name(job));
        let rules: Vec<&Value> = about.map(|finding| &finding["rule"]).collect();
        println!("the controller left {} hanging: {}", name(job), json!(rules));
        assert!(!rules.is_empty(), "a job hangs, and there is no finding: {job}");
    }
    let harmed: Vec<&Value> = ended.iter().filter_map(|job| writes.get(name(job))).collect();
    assert!(harmed.is_empty(), "writes to jobs that ended by themselves: {harmed:#?}");
    assert!(rounds >= 10 && ended.len() >= MOST_JOBS_AT_ONCE, "too little happened");
}

/// Returns how often each thing was done.
fn live_through<S: Scene>(scene: &mut S, seen: &Mutex<Seen>) -> BTreeMap<&'static str, usize> {
    let mut rng = Rng::with_seed(setting("JOBDOCTOR_SOAK_SEED", 1));
    let mut clocks = Clocks { rng: rng.fork(), due: HashMap::new() };
    let mut deeds = BTreeMap::new();
    let end = Instant::now() + Duration::from_secs(setting("JOBDOCTOR_SOAK_SECONDS", 240));
    let mut last_restart = Instant::now();
    while Instant::now() < end {
        let jobs = scene.cluster().list(S::KIND);
        let unfinished = jobs.iter().filter(|job| !S::has_ended(job)).count();
        let deed = if last_restart.elapsed() > Duration::from_secs(45) && rng.u8(..10) == 0 {
            scene.restart_controller();
            last_restart = Instant::now();
            Some("restart")
        } else if unfinished == 0 || (unfinished < MOST_JOBS_AT_ONCE && rng.u8(..3) == 0) {
            scene.submit(&format!("job-{}", jobs.len()), &mut rng);
            Some("submit")
        } else {
            let written: Vec<String> = seen.lock().unwrap().writes.keys().cloned().collect();
            // People turn to the recent jobs.
            let recent = jobs
                .iter()
                .filter(|job| !S::has_ended(job) || job["metadata"]["creationTimestamp"].as_str() > Some(&ago(90)));
            let free: Vec<&Value> = recent.filter(|job| !written.iter().any(|other| other == name(job))).collect();
            rng.choice(free).and_then(|job| scene.meddle(job, &mut rng))
        };
        if let Some(deed) = deed {
            *deeds.entry(deed).or_default() += 1;
        }
        scene.run_pods(&mut clocks);
        std::thread::sleep(Duration::from_millis(500));
    }
    run_out(scene, &mut clocks);
    deeds
}

fn run_out<S: Scene>(scene: &mut S, clocks: &mut Clocks) {
    scene.cluster().list(S::KIND).iter().for_each(|job| scene.resume(job));
    let (mut state, mut changed) = (Vec::new(), Instant::now());
    while changed.elapsed() < STANDSTILL {
        scene.run_pods(clocks);
        let pods = scene.cluster().list("Pod");
        let is_running = |pod: &Value| matches!(kubelet::phase(pod), "Pending" | "Running");
        let is_quiet =
            changed.elapsed() > Duration::from_secs(SLOWEST_SECONDS + GRACE_SECONDS) || !pods.iter().any(is_running);
        if is_quiet && scene.cluster().list(S::KIND).iter().all(S::has_ended) {
            return;
        }
        let now: Vec<Value> = pods.iter().map(|pod| json!([pod["metadata"]["uid"], kubelet::phase(pod)])).collect();
        if now != state {
            (state, changed) = (now, Instant::now());
        }
        std::thread::sleep(Duration::from_millis(500));
    }
}

fn keep_repairing(cluster: &Cluster, seen: &Mutex<Seen>, done: &AtomicBool) {
    let proxy = Proxy::start(cluster, |request| match request.method.as_str() {
        "PATCH" | "DELETE" => Reply::Answer(Response::new(200, "{}")),
        _ => Reply::Pass,
    });
    let grace = format!("--grace={GRACE_SECONDS}s");
    while !done.load(Ordering::SeqCst) {
        for command in [&["repair", "--yes"][..], &["reap", "--yes"], &["inspect"]] {
            let run = proxy.run(&[command, &[&grace, "-o", "json"]].concat());
            assert!(run.code < 2, "{run}");
            let (report, mut seen) = (run.json(), seen.lock().unwrap());
            for action in report["actions"].as_array().unwrap().iter().filter(|action| action["outcome"] == "applied") {
                if action["reason"] != "it was already gone or terminating" {
                    seen.writes.entry(action["job"]["name"].as_str().unwrap().to_owned()).or_insert(action.clone());
                }
            }
            for error in report["findings"].as_array().unwrap().iter().filter(|found| found["severity"] == "error") {
                let [job, rule] =
                    [&error["object"]["name"], &error["rule"]].map(|text| text.as_str().unwrap().to_owned());
                seen.errors.entry(job).or_default().insert(rule);
            }
        }
        seen.lock().unwrap().rounds += 1;
        std::thread::sleep(Duration::from_millis(500));
    }
}
