//! When a log shows work, and how long it has ever paused.

use std::sync::LazyLock;

use jiff::{SignedDuration, Timestamp};
use regex::Regex;

use super::Quote;
use super::lines::Line;

/// Lines that come closer together than this were flushed from one buffer.
const BURST: SignedDuration = SignedDuration::from_millis(20);

static STEP: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r#"(?:\b|_)(?:steps?|iter(?:ation)?s?|epoch|batch|updates?)['"]?[ :=#\[]+[0-9]"#,
        r#"loss['"]?[ :=]+[0-9]"#,
        r"[0-9]%\|",
        r"[0-9] ?(?:it/s|s/it)",
    ];
    Regex::new(&format!("(?i-u){}", forms.join("|"))).expect("the pattern is valid")
});
static WAITING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)waiting|retrying|(?:missing|stalled) ranks|^[0-9]+!?: \[").expect("the pattern is valid")
});
/// Horovod lists the ranks that the others wait for, each with its tensors.
static MISSING_RANK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^([0-9]+)!?: \[|\[missing ranks: ([0-9]+)\]").expect("the pattern is valid"));

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Beat {
    /// A count of the work has risen.
    Step,
    /// The program is alive, but says that it gets nowhere.
    Waiting,
    Other,
}

impl Beat {
    pub fn of(text: &str) -> Self {
        if STEP.is_match(text) {
            Self::Step
        } else if WAITING.is_match(text) {
            Self::Waiting
        } else {
            Self::Other
        }
    }
}

#[derive(Clone, Default)]
pub struct Rhythm {
    pub first_time: Option<Timestamp>,
    /// The last line that was not about waiting.
    pub last_life: Quote,
    pub last_step: Quote,
    /// The time of the step before the last.
    pub stepped_until: Option<Timestamp>,
    /// These two count a burst of lines once.
    pub beats: u32,
    pub steps: u32,
    /// Since the first step, because starting up is slow.
    pub longest_pause: SignedDuration,
    /// The lines about waiting that have come since the last sign of life, and the last of them.
    pub waits: u32,
    pub last_wait: Quote,
    /// The ranks that Horovod has missed since the last step, once for each warning.
    pub missing_ranks: Vec<u32>,
    pub last_stall_warning: Quote,
}

impl Rhythm {
    pub fn read(&mut self, line: Line, beat: Beat) {
        self.first_time = self.first_time.or(line.time);
        if beat == Beat::Waiting {
            return self.read_wait(line);
        }
        let since = |earlier: &Quote| Some(line.time?.duration_since(earlier.time?));
        let pause = since(&self.last_life);
        self.beats += u32::from(pause.is_none_or(|pause| pause >= BURST));
        self.longest_pause = self.longest_pause.max(pause.unwrap_or_default());
        if beat == Beat::Step {
            if self.steps == 0 {
                self.longest_pause = SignedDuration::ZERO;
            }
            if since(&self.last_step).is_none_or(|pause| pause >= BURST) {
                (self.steps, self.stepped_until) = (self.steps + 1, self.last_step.time);
            }
            note(&mut self.last_step, line);
            self.missing_ranks.clear();
        }
        note(&mut self.last_life, line);
        self.waits = 0;
    }

    fn read_wait(&mut self, line: Line) {
        let missing = MISSING_RANK.captures(line.text).and_then(|found| found.get(1).or(found.get(2)));
        if let Some(rank) = missing.and_then(|rank| rank.as_str().parse().ok()) {
            self.missing_ranks.truncate(1000);
            self.missing_ranks.push(rank);
            note(&mut self.last_stall_warning, line);
        }
        self.waits += 1;
        note(&mut self.last_wait, line);
    }

    pub fn finish(&mut self) {
        for line in [&mut self.last_life, &mut self.last_step, &mut self.last_wait, &mut self.last_stall_warning] {
            *line = Quote::new(line.time, &line.text);
        }
    }
}

/// Most lines are soon replaced, so one is made safe to show only at the end.
fn note(kept: &mut Quote, line: Line) {
    kept.time = line.time;
    line.text.clone_into(&mut kept.text);
}
