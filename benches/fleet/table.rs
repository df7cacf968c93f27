//! The results, as a Markdown table on standard output.

use std::fmt;

use crate::measure::Cost;

/// A ratio's reading, with its goal where it has one.
pub enum Ratio {
    Faster(Option<f64>),
    LessMemory(Option<f64>),
    TimeGrowth(Option<f64>),
    MemoryGrowth(Option<f64>),
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let time = |seconds: f64| match seconds {
            ..0.1 => format!("{:.1} ms", seconds * 1e3),
            ..1.0 => format!("{:.0} ms", seconds * 1e3),
            _ => format!("{seconds:.2} s"),
        };
        write!(f, "{} ({} CPU), {:.0} MiB", time(self.seconds), time(self.cpu_seconds), self.mebibytes)
    }
}

pub fn head() {
    println!("| work | jobdoctor | compared with | ratio | goal |\n|---|---|---|---|---|");
}

pub fn row(work: &str, ours: Cost, (other_name, other): (&str, Cost), ratios: &[Ratio]) {
    let (time, memory) = (ours.seconds / other.seconds, ours.mebibytes / other.mebibytes);
    let (mut readings, mut goals) = (Vec::new(), Vec::new());
    for ratio in ratios {
        let (value, words, goal, is_ceiling) = match *ratio {
            Ratio::Faster(goal) => (1.0 / time, "as fast", goal, false),
            Ratio::LessMemory(goal) => (1.0 / memory, "less memory", goal, false),
            Ratio::TimeGrowth(goal) => (time, "the time", goal, true),
            Ratio::MemoryGrowth(goal) => (memory, "the memory", goal, true),
        };
        readings.push(format!("{value:.1}× {words}"));
        goals.extend(goal.map(|goal| {
            let (sign, met) = if is_ceiling { ("≤", value <= goal) } else { ("≥", value >= goal) };
            format!("{sign} {goal}: {}", if met { "met" } else { "**missed**" })
        }));
    }
    println!("| {work} | {ours} | {other_name}: {other} | {} | {} |", readings.join("; "), goals.join("; "));
}

/// For ten times the input.
pub const LINEAR: &[Ratio] = &[Ratio::TimeGrowth(Some(12.0)), Ratio::MemoryGrowth(Some(12.0))];

pub fn megabytes(bytes: usize) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}
