//! One finding, for people.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anstyle::{AnsiColor, Style};

use crate::finding::{Excerpt, Finding, Location, Severity, SourceFile};
use crate::text::printable;

pub const BOLD: Style = Style::new().bold();

pub fn style(severity: Severity) -> Style {
    let colour = match severity {
        Severity::Error => AnsiColor::Red,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Note => AnsiColor::Cyan,
    };
    colour.on_default().bold()
}

pub fn render(finding: &Finding, wide: bool) -> String {
    let Finding { severity, rule, message, .. } = finding;
    let style = style(*severity);
    let mut text = format!("{style}{severity}[{rule}]{style:#}: {BOLD}{}{BOLD:#}\n", printable(&message.headline));
    match &finding.location {
        Some(location @ Location { excerpt: Some(excerpt), .. }) => text += &snippet(*severity, location, excerpt),
        Some(location) => text += &format!("  --> {}\n", position(location)),
        None if !finding.object.name.is_empty() && !message.headline.contains(&finding.object.to_string()) => {
            text += &format!("  --> {}\n", printable(&finding.object.to_string()));
        }
        None => {}
    }
    text.extend(whereabouts(finding).map(|words| format!("  in {}\n", printable(&words))));
    for line in &message.evidence {
        text += &format!("  {}\n", printable(line));
    }
    for item in finding.items.iter().filter(|_| wide) {
        let id = item.id.as_ref().map(|id| format!(" [{id}]")).unwrap_or_default();
        text += &format!("    - {}\n", printable(&format!("{}{id}: {}", item.name, item.detail)));
    }
    text + &help(&finding.help, finding.command.as_deref())
}

/// A command stands on a line of its own, so that it can be pasted.
pub fn help(help: &str, command: Option<&str>) -> String {
    let advice = command.and_then(|command| help.strip_suffix(command)).unwrap_or(help);
    let command = command.map(|command| format!("    {}\n", printable(command))).unwrap_or_default();
    format!("  {BOLD}help{BOLD:#}: {}\n{command}", printable(advice.trim_end()))
}

/// The object and the file that it was rendered from, where the location alone does not tell them.
pub fn whereabouts(finding: &Finding) -> Option<String> {
    let location = finding.location.as_ref().filter(|location| location.is_among_others)?;
    let object = if finding.object.kind.is_empty() { None } else { Some(finding.object.to_string()) };
    let Some(SourceFile { file, line }) = &location.source else { return object };
    let line = line.map(|line| format!(":{line}")).unwrap_or_default();
    Some(format!("{}, rendered from {file}{line}", object.as_deref().unwrap_or("a document")))
}

fn position(location: &Location) -> String {
    format!("{}:{}:{}", printable(&location.file), location.line, location.column)
}

fn snippet(severity: Severity, location: &Location, Excerpt { text, marked }: &Excerpt) -> String {
    let part = |part: Option<&str>| printable(&part.unwrap_or_default().replace('\t', " ")).into_owned();
    let (before, within) = (part(text.get(..marked.start)), part(text.get(marked.clone())));
    let line = format!("{before}{within}{}", part(text.get(marked.end..)));
    let level = match severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let underline = AnnotationKind::Primary.span(before.len()..before.len() + within.len());
    let source = Snippet::source(&line).line_start(location.line).annotation(underline);
    // The position is ours to print: the excerpt may be a window, whose columns are not the file's.
    let drawn = Renderer::styled().render(&[Group::with_level(level).element(source)]);
    format!("  --> {}\n{drawn}\n", position(location))
}
