//! `-o sarif`: SARIF 2.1.0.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::Report;
use super::repository::repository_path;
use crate::finding::{Finding, Location};
use crate::rules;

const NOT_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn log(report: &Report) -> Value {
    let used: BTreeSet<&str> = report.findings.iter().map(|finding| finding.rule).collect();
    let rules = rules::pages().into_iter().filter(|rule| used.contains(rule.id)).map(|rule| {
        json!({
            "id": rule.id,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": format!("{}.", rule.summary)},
            "help": {"text": rule.doc.trim(), "markdown": rule.doc.trim()},
            "defaultConfiguration": {"level": rule.severity},
        })
    });
    let mut invocation = json!({"executionSuccessful": report.summary.complete});
    let caveats = report.summary.caveats(usize::MAX);
    if !caveats.is_empty() {
        let notes = caveats.iter().map(|caveat| json!({"level": "note", "message": message(caveat)}));
        invocation["toolExecutionNotifications"] = notes.collect();
    }
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": env!("CARGO_PKG_NAME"),
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.collect::<Value>(),
            }},
            "invocations": [invocation],
            "columnKind": "unicodeCodePoints",
            "results": report.findings.iter().map(result).collect::<Value>(),
        }],
    })
}

fn result(finding: &Finding) -> Value {
    let location = match &finding.location {
        Some(location) => json!({"physicalLocation": physical(location)}),
        None => json!({"logicalLocations": [{"fullyQualifiedName": finding.object.to_string(), "kind": "resource"}]}),
    };
    let message = message(&format!("{}. Help: {}", finding.message, finding.help));
    json!({"ruleId": finding.rule, "level": finding.severity, "message": message, "locations": [location]})
}

/// Square brackets make a link, unless a backslash escapes them.
fn message(text: &str) -> Value {
    json!({"text": text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]")})
}

fn physical(at: &Location) -> Value {
    let path = repository_path(&at.file);
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    let width = at.excerpt.as_ref().map_or(0, |excerpt| excerpt.text[excerpt.marked.clone()].chars().count());
    json!({
        "artifactLocation": {"uri": format!("{scheme}{}", utf8_percent_encode(&path, NOT_IN_PATHS))},
        "region": {"startLine": at.line, "startColumn": at.column, "endColumn": at.column + width.max(1)},
    })
}
