//! `-o github`: workflow commands, which GitHub Actions shows as annotations.

use super::Report;
use super::repository::{Mark, mark, subject};
use crate::finding::{Finding, Severity};
use crate::text::printable;

pub fn render(report: &Report) -> String {
    let caveats = report.summary.caveats(usize::MAX).into_iter().map(|caveat| format!("::notice::{}\n", data(&caveat)));
    report.findings.iter().map(annotation).chain(caveats).collect()
}

fn annotation(finding: &Finding) -> String {
    let command = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let mut place = String::new();
    if let Some(Mark { file, line, column }) = finding.location.as_ref().and_then(mark) {
        place += &format!("file={},", property(&file));
        place.extend(line.map(|line| format!("line={line},")));
        place.extend(column.map(|column| format!("col={column},")));
    }
    let message = data(&format!("{}{}\nhelp: {}", subject(finding), finding.message, finding.help));
    format!("::{command} {place}title={}::{message}\n", property(finding.rule))
}

fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
