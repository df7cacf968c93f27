//! What `why` prints: each named job's story, or the morning's report.

use anyhow::Result;
use jiff::SignedDuration;
use serde::Serialize;

use super::entry::{self, BOLD};
use super::{Format, Report, data, emit};
use crate::answer::suspects::Suspect;
use crate::answer::{Answer, State};
use crate::failure::Evidence;
use crate::finding::obstacle::{Blame, Outlook};
use crate::finding::suggest::Suggest;
use crate::finding::{Finding, Severity};
use crate::logs::known::Retry;
use crate::text::{count, printable, some_of};

const MOST_OF_A_CAUSE: usize = 5;

#[derive(Serialize)]
pub struct Answers<'a> {
    version: u32,
    answers: Vec<Answer>,
    suspects: Vec<Suspect>,
    /// What concerns no one job, such as a controller that is down or a list that was forbidden.
    findings: Vec<&'a Finding>,
    summary: Summary,
    #[serde(skip)]
    looked_at: &'a str,
    #[serde(skip)]
    is_by_name: bool,
    #[serde(skip)]
    suggest: &'a Suggest,
}

#[derive(Serialize)]
struct Summary {
    objects: usize,
    complete: bool,
}

impl<'a> Answers<'a> {
    pub fn new(
        answers: Vec<Answer>,
        suspects: Vec<Suspect>,
        report: &'a Report,
        is_by_name: bool,
        suggest: &'a Suggest,
    ) -> Self {
        let complete = report.summary.complete && answers.iter().all(|answer| answer.not_seen.is_empty());
        let findings = report.findings.iter().filter(|finding| finding.job.is_none()).collect();
        let summary = Summary { objects: report.summary.objects, complete };
        Self {
            version: 1,
            answers,
            suspects,
            findings,
            summary,
            looked_at: &report.summary.looked_at,
            is_by_name,
            suggest,
        }
    }

    pub fn print(&self, format: Format) -> Result<()> {
        emit(&match format {
            Format::Json => data::json(self)?,
            Format::Yaml => data::yaml(self)?,
            _ => self.render(format == Format::Wide),
        })
    }

    fn render(&self, wide: bool) -> String {
        let mut sections: Vec<String> = self.findings.iter().map(|finding| entry::render(finding, wide)).collect();
        if self.is_by_name || wide {
            sections.extend(self.answers.iter().map(story));
        } else {
            let groups = self.answers.chunk_by(|a, b| (a.state, a.cause) == (b.state, b.cause));
            sections.extend(groups.map(|group| self.group(group)));
        }
        sections.extend(self.suspects.iter().map(suspect));
        if !self.is_by_name {
            sections.push(self.closing());
        }
        sections.join("\n")
    }

    fn group(&self, group: &[Answer]) -> String {
        let Answer { state, cause, job, .. } = &group[0];
        let style = entry::style(if *state == State::Waiting { Severity::Warning } else { Severity::Error });
        let mut text =
            format!("{style}{state}[{}]{style:#}: {}\n", cause.unwrap_or_default(), count(group.len(), "job"));
        for answer in group.iter().take(MOST_OF_A_CAUSE) {
            let node = answer.node.as_ref().map(|node| format!(" (on {node})")).unwrap_or_default();
            text += &format!("  {}\n", printable(&format!("{}{node}", answer.summary)));
        }
        if group.len() > MOST_OF_A_CAUSE {
            text += &format!("  and {} more (-o wide lists them)\n", group.len() - MOST_OF_A_CAUSE);
        }
        text + &entry::help("for the evidence and the next step:", Some(&self.suggest.ours("why", job, &[])))
    }

    fn closing(&self) -> String {
        let by_state = self.answers.chunk_by(|a, b| a.state == b.state);
        let tallies: Vec<String> = by_state.map(|same| format!("{} {}", same.len(), same[0].state)).collect();
        let found = if tallies.is_empty() {
            "none has failed lately, and none is seen to wait or hang".to_owned()
        } else {
            tallies.join(", ")
        };
        let caveat = if self.summary.complete { "" } else { " (incomplete)" };
        format!("Checked {}: {found}{caveat}.\n", printable(self.looked_at))
    }
}

fn story(answer: &Answer) -> String {
    let mut text = format!("{BOLD}{}{BOLD:#}\n", printable(&answer.summary));
    text.extend([place(answer), verdict(answer)].into_iter().flatten().map(|line| format!("  {}\n", printable(&line))));
    if !answer.evidence.is_empty() {
        text += &format!("\n{}", timeline(answer));
    }
    if !answer.help.is_empty() || !answer.not_seen.is_empty() {
        text += "\n";
    }
    text.extend(answer.not_seen.iter().map(|gap| format!("  not seen: {}\n", printable(gap))));
    if !answer.help.is_empty() {
        text += &entry::help(&answer.help, answer.command.as_deref());
    }
    text
}

fn place(answer: &Answer) -> Option<String> {
    let pod = answer.pod.as_ref().map(|pod| format!("in pod {pod}"));
    let node = answer.node.as_ref().map(|node| format!("on node {node}"));
    let places: Vec<String> = pod.into_iter().chain(node).collect();
    (!places.is_empty() && answer.state != State::Waiting).then(|| format!("It began {}.", places.join(", ")))
}

fn verdict(answer: &Answer) -> Option<String> {
    let whose = match answer.blame? {
        Blame::User => "It is the job's own code, settings or data",
        Blame::Node => "It is the node's fault",
        Blame::Network => "It is the network's fault",
        Blame::Platform => "The cause is in the cluster, and not in the job",
        Blame::Unknown => "The evidence does not tell whose fault it is",
    };
    Some(match (answer.outlook, answer.retry) {
        (Some(Outlook::Waits), _) => "It will start by itself, when other work ends.".to_owned(),
        (Some(Outlook::Blocked), _) => "It will not start until somebody acts.".to_owned(),
        (Some(Outlook::Unknown), _) => "What was seen does not tell whether it will start by itself.".to_owned(),
        (None, Some(Retry::No)) => format!("{whose}, so a retry would fail again."),
        (None, Some(Retry::Once)) => format!("{whose}. One retry is worth a try."),
        (None, Some(Retry::Elsewhere)) => format!("{whose}, so a retry on other nodes should work."),
        (None, Some(Retry::Yes)) => format!("{whose}. A retry should work."),
        (None, None) => format!("{whose}."),
    })
}

/// In order of time, in UTC. What has no time comes last.
fn timeline(answer: &Answer) -> String {
    let mut pieces: Vec<&Evidence> = answer.evidence.iter().collect();
    pieces.sort_by_key(|piece| (piece.time.is_none(), piece.time));
    let times = || pieces.iter().filter_map(|piece| piece.time);
    let is_long = times()
        .min()
        .zip(times().max())
        .is_some_and(|(first, last)| last.duration_since(first) > SignedDuration::from_hours(12));
    let line = |piece: &&Evidence| {
        let time = piece.time.map(|time| time.strftime(if is_long { "%m-%d %T  " } else { "%T  " }).to_string());
        let source =
            if Some(piece.source.as_str()) == answer.cause { String::new() } else { format!("{}: ", piece.source) };
        format!("  {}\n", printable(&format!("{}{source}{}", time.unwrap_or_default(), piece.text)))
    };
    pieces.iter().map(line).collect()
}

fn suspect(suspect: &Suspect) -> String {
    let style = entry::style(Severity::Warning);
    let headline = format!("the failures of {} began on node {}", count(suspect.jobs.len(), "job"), suspect.node);
    let mut lines = vec![some_of(suspect.jobs.iter().map(ToString::to_string), 4)];
    match &suspect.conditions {
        None => lines.push("its conditions were not seen".to_owned()),
        Some(bad) if bad.is_empty() => lines.push("it reports no bad condition".to_owned()),
        Some(bad) => lines.extend(bad.iter().cloned()),
    }
    let lines: String = lines.iter().map(|line| format!("  {}\n", printable(line))).collect();
    let help = match suspect.cordoned {
        true => entry::help("it is cordoned already; have it checked", None),
        false => entry::help("keep new pods off it until it has been checked:", Some(&suspect.command)),
    };
    format!("{style}suspect{style:#}: {BOLD}{}{BOLD:#}\n{lines}{help}", printable(&headline))
}
