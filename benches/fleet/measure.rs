//! Times a program, takes its peak memory, and checks that it did its work.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use wait4::Wait4;

use crate::support::scratch_dir;

const STOPWATCH: &str = "--stopwatch";

#[derive(clap::Args)]
pub struct Programs {
    /// The binary to measure
    #[arg(long, env = "JOBDOCTOR", default_value = env!("CARGO_BIN_EXE_kubectl-jobdoctor"))]
    pub jobdoctor: PathBuf,
    /// The peer of `lint`
    #[arg(long, env = "ARGO", default_value = "argo")]
    pub argo: PathBuf,
    /// The peer of `inspect` and `reap`
    #[arg(long, env = "KUBECTL", default_value = "kubectl")]
    pub kubectl: PathBuf,
    /// The peer of `why`
    #[arg(long, env = "STERN", default_value = "stern")]
    pub stern: PathBuf,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Cost {
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub mebibytes: f64,
}

/// One command line, with what it must give.
pub struct Trial<'a> {
    pub program: &'a Path,
    pub args: &'a [&'a str],
    pub kubeconfig: Option<&'a Path>,
    pub exit: i32,
    /// Gets standard output, and panics unless the work was done.
    pub check: &'a dyn Fn(&str),
}

impl Trial<'_> {
    pub fn once(&self) -> Cost {
        let home = scratch_dir();
        self.run_in(home.path())
    }

    fn run_in(&self, home: &Path) -> Cost {
        let (output, record) = (home.join("output"), home.join("cost"));
        let finished = Command::new(std::env::current_exe().unwrap())
            .arg(STOPWATCH)
            .args([&record, self.program])
            .args(self.args)
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .env("HOME", home)
            .env("KUBECONFIG", self.kubeconfig.unwrap_or(Path::new("/dev/null")))
            .stdin(Stdio::null())
            .stdout(File::create(&output).unwrap())
            .output()
            .unwrap();
        let output = std::fs::read_to_string(output).unwrap();
        let (name, errors) = (self.program.display(), String::from_utf8_lossy(&finished.stderr));
        assert_eq!(finished.status.code(), Some(self.exit), "{name} {:?}\n{output:.2000}\n{errors}", self.args);
        (self.check)(&output);
        serde_json::from_slice(&std::fs::read(record).unwrap()).unwrap()
    }
}

/// The median cost of each. They take turns, so that a change in the machine's load falls on all alike.
pub fn medians<const N: usize>(rounds: usize, trials: [&Trial; N]) -> [Cost; N] {
    // A trial keeps its home, and so kubectl keeps its discovery cache.
    let homes = trials.map(|_| scratch_dir());
    let rounds: Vec<[Cost; N]> =
        (0..rounds).map(|_| std::array::from_fn(|n| trials[n].run_in(homes[n].path()))).collect();
    std::array::from_fn(|n| {
        let median = |of: fn(&Cost) -> f64| {
            let mut values: Vec<f64> = rounds.iter().map(|round| of(&round[n])).collect();
            values.sort_by(f64::total_cmp);
            values[values.len() / 2]
        };
        Cost {
            seconds: median(|cost| cost.seconds),
            cpu_seconds: median(|cost| cost.cpu_seconds),
            mebibytes: median(|cost| cost.mebibytes),
        }
    })
}

/// Checks an `-o json` report: how many objects were judged, and that the findings are `count` times `rule`.
pub fn reports(objects: usize, count: usize, rule: &'static str) -> impl Fn(&str) {
    move |output| {
        let report: Value = serde_json::from_str(output).unwrap();
        let rules: Vec<&Value> = report["findings"].as_array().unwrap().iter().map(|found| &found["rule"]).collect();
        assert_eq!(rules, vec![rule; count], "{output:.2000}");
        assert_eq!(report["summary"]["objects"], objects);
        assert_eq!(report["summary"]["complete"], true);
    }
}

/// A child's peak memory starts from its parent's. So the parent is a fresh copy of this program, which holds no input.
pub fn act_as_stopwatch() -> bool {
    let args: Vec<_> = std::env::args_os().collect();
    let [_, flag, record, program, args @ ..] = args.as_slice() else { return false };
    if flag != STOPWATCH {
        return false;
    }
    let started = Instant::now();
    let used = Command::new(program).args(args).spawn().and_then(Wait4::wait4);
    let used = used.unwrap_or_else(|error| panic!("cannot run {}: {error}", program.display()));
    let cost = Cost {
        seconds: started.elapsed().as_secs_f64(),
        cpu_seconds: (used.rusage.utime + used.rusage.stime).as_secs_f64(),
        mebibytes: used.rusage.maxrss as f64 / f64::from(1 << 20),
    };
    std::fs::write(record, serde_json::to_vec(&cost).unwrap()).unwrap();
    std::process::exit(used.status.code().unwrap_or(-1));
}
