//! Where rules put what they find about one object.

use std::collections::HashSet;

use crate::finding::{Message, Severity};
use crate::manifest::edit::Edit;
use crate::manifest::{Node, Span, limits};
use crate::rules::{Rule, RuleFilter};

pub struct Findings<'a> {
    filter: &'a RuleFilter,
    running: Option<Rule>,
    pub(super) drafts: Vec<Draft>,
    /// Takes what is not kept, so that a rule need not know.
    discarded: Option<Draft>,
    tainted: HashSet<usize>,
    /// Fields that were meant to be set, each in one map or in any. No name stands for every field.
    explained: HashSet<(Option<usize>, Option<String>)>,
}

/// A finding before its position is looked up and suppressions are applied.
pub struct Draft {
    pub(super) rule: &'static str,
    pub(super) severity: Severity,
    pub(super) span: Span,
    pub(super) message: Message,
    pub(super) help: String,
    pub(super) fix: Option<Fix>,
}

#[derive(Clone, Debug)]
pub struct Fix {
    /// A safe fix says what the file already meant. An unsafe one guesses, or wakes a setting that had no effect.
    pub is_safe: bool,
    pub edits: Vec<Edit>,
}

impl<'a> Findings<'a> {
    pub(super) fn new(filter: &'a RuleFilter) -> Self {
        Self {
            filter,
            running: None,
            drafts: Vec::new(),
            discarded: None,
            tainted: HashSet::new(),
            explained: HashSet::new(),
        }
    }

    pub(super) fn taint(&mut self, map: Node) {
        self.tainted.insert(map.identity());
    }

    /// Whether the field check met an unknown key or a value of the wrong type directly in this map, or
    /// reported this amount.
    pub fn is_tainted(&self, map: Node) -> bool {
        self.tainted.contains(&map.identity())
    }

    pub(super) fn explain_absence(&mut self, map: Option<Node>, field: Option<&str>) {
        self.explained.insert((map.map(Node::identity), field.map(str::to_owned)));
    }

    /// Whether a map leaves a field unset, with no misspelt or misplaced key to account for that.
    pub fn lacks(&self, map: Node, field: &str) -> bool {
        let is_explained = || {
            let (map, field) = (Some(map.identity()), Some(field.to_owned()));
            [(map, None), (None, field.clone()), (map, field)].iter().any(|key| self.explained.contains(key))
        };
        map.is_map() && !map.get(field).exists() && (self.explained.is_empty() || !is_explained())
    }

    /// Runs a check, unless its rule is switched off.
    pub fn run<Check>(&mut self, rule: &Rule<Check>, check: impl FnOnce(&mut Self)) {
        if self.filter.allows(rule.id) {
            let outer = self.running.replace(rule.page());
            check(self);
            self.running = outer;
        }
    }

    /// Reports under the rule that is running. `at` is a node or a span of the object's own file.
    pub fn report(&mut self, at: impl Into<Span>, headline: impl Into<String>, help: impl Into<String>) -> &mut Draft {
        let rule = self.running.expect("rules report from within `run`");
        self.report_as(&rule, at, headline, help)
    }

    /// For one pass that serves several rules.
    pub fn report_as<Check>(
        &mut self,
        rule: &Rule<Check>,
        at: impl Into<Span>,
        headline: impl Into<String>,
        help: impl Into<String>,
    ) -> &mut Draft {
        let message = Message { headline: headline.into(), evidence: Vec::new() };
        let (severity, span, help) = (rule.severity, at.into(), help.into());
        let draft = Draft { rule: rule.id, severity, span, message, help, fix: None };
        if self.is_full() || !self.filter.allows(rule.id) {
            self.discarded.insert(draft)
        } else {
            self.drafts.push_mut(draft)
        }
    }

    /// Whether there are more findings than a file may show, so that looking further is in vain.
    pub fn is_full(&self) -> bool {
        self.drafts.len() > limits::FINDINGS
    }
}

impl Draft {
    pub fn severity(&mut self, severity: Severity) -> &mut Self {
        self.severity = severity;
        self
    }

    pub fn evidence(&mut self, line: impl Into<String>) -> &mut Self {
        self.message.evidence.push(line.into());
        self
    }

    pub fn safe_fix(&mut self, edits: Option<Vec<Edit>>) -> &mut Self {
        self.fix = edits.map(|edits| Fix { is_safe: true, edits });
        self
    }

    pub fn unsafe_fix(&mut self, edits: Option<Vec<Edit>>) -> &mut Self {
        self.fix = edits.map(|edits| Fix { is_safe: false, edits });
        self
    }
}
