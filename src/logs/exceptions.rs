//! Tells the line that ends a program from the stack around it: Python's tracebacks, and other languages' last words.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::lines::Line;

/// What a line is, as far as exceptions go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// A frame or a heading. Its words are the program's source, and mean nothing.
    Stack,
    Exception(Link),
    Other,
}

/// How an exception relates to the one before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Link {
    None,
    /// It was raised while the one before was handled.
    Follows,
    /// The one before only carried it, as from a DataLoader's worker.
    Underlies,
    /// It ended a thread or a destructor, and not the program.
    Incidental,
}

static FATAL: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"^(?:[A-Za-z_][A-Za-z0-9_]*\.)*[A-Za-z0-9_]*(?:[a-zA-Z]Error|Exception|Interrupt)(?::|$)",
        r#"^Exception in thread "main""#,
        r"^(?:panic|fatal error|Fatal Python error|forrtl: severe[ ()0-9]*): ",
        r"^thread '.*' .*panicked at",
        r"^ *what\(\): ",
        r"^Error in .* :|^ERROR: LoadError: ",
        r"Assertion `.*' failed",
        r"^[^ ]+: (?:-c: )?line [0-9]+: |^(?:[^ ]*/)?[a-z_.-]*sh: [0-9]+: ",
    ];
    Regex::new(&forms.join("|")).expect("the pattern is valid")
});

/// After a traceback, any class may be an exception.
static CLASS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:[A-Za-z0-9_<>]+\.)*_?[A-Z]+[a-z][A-Za-z0-9_]*(?::|$)|^(?:[a-z_]+\.)+[a-z]+: ")
        .expect("the pattern is valid")
});

#[derive(Clone, Copy)]
enum State {
    Announced(Link),
    InFrames(Link),
}

/// The state of each rank, since their lines are interleaved.
#[derive(Default)]
pub struct Tracebacks(BTreeMap<Option<u32>, State>);

impl Tracebacks {
    pub fn read(&mut self, line: Line) -> Part {
        let Line { text, rank, .. } = line;
        let state = self.0.get(&rank).copied();
        if let Some(link) = announcement(text) {
            self.0.insert(rank, State::Announced(link));
            return Part::Stack;
        }
        if text.ends_with("Traceback (most recent call last):") {
            let link = match state {
                _ if text.contains("Original Traceback") => Link::Underlies,
                Some(State::Announced(link)) => link,
                _ => Link::None,
            };
            self.0.insert(rank, State::InFrames(link));
            return Part::Stack;
        }
        match state {
            Some(State::InFrames(_)) if text.starts_with(' ') => Part::Stack,
            Some(State::InFrames(link)) if FATAL.is_match(text) || CLASS.is_match(text) => {
                self.0.remove(&rank);
                Part::Exception(link)
            }
            _ if text.starts_with("Caused by: ") => Part::Exception(Link::Underlies),
            _ if FATAL.is_match(text) => Part::Exception(Link::None),
            _ if ["File \"", "frame #", "at ", "raise "].iter().any(|start| text.trim_start().starts_with(start)) => {
                Part::Stack
            }
            _ => Part::Other,
        }
    }
}

fn announcement(text: &str) -> Option<Link> {
    let starts = |starts: &[&str]| starts.iter().any(|start| text.starts_with(start));
    if starts(&["During handling of the above exception", "The above exception was the direct cause"]) {
        Some(Link::Follows)
    } else if starts(&["Exception ignored ", "Exception in thread Thread", "--- Logging error ---"]) {
        Some(Link::Incidental)
    } else {
        None
    }
}
