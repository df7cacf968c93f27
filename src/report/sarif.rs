//! `-o sarif`: SARIF 2.1.0.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::Report;
use super::repository::{Mark, mark, subject};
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
    let (mut location, at) = (json!({}), finding.location.as_ref());
    if let Some(physical) = at.and_then(physical) {
        location["physicalLocation"] = physical;
    }
    if at.is_none_or(|at| at.is_among_others) {
        location["logicalLocations"] = json!([{"fullyQualifiedName": finding.object.to_string(), "kind": "resource"}]);
    }
    let message = message(&format!("{}{}. Help: {}", subject(finding), finding.message, finding.help));
    json!({"ruleId": finding.rule, "level": finding.severity, "message": message, "locations": [location]})
}

/// Square brackets make a link unless a backslash escapes them, and braces a placeholder unless they are doubled.
fn message(text: &str) -> Value {
    let without_links = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    json!({"text": without_links.replace('{', "{{").replace('}', "}}")})
}

fn physical(at: &Location) -> Option<Value> {
    let Mark { file, line, column } = mark(at)?;
    let scheme = if file.starts_with('/') { "file://" } else { "" };
    let mut region = json!({"startLine": line.unwrap_or(1)});
    if let Some(column) = column {
        let width = at.excerpt.as_ref().map_or(0, |excerpt| excerpt.text[excerpt.marked.clone()].chars().count());
        (region["startColumn"], region["endColumn"]) = (column.into(), (column + width.max(1)).into());
    }
    let uri = format!("{scheme}{}", utf8_percent_encode(&file, NOT_IN_PATHS));
    Some(json!({"artifactLocation": {"uri": uri}, "region": region}))
}
