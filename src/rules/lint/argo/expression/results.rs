//! Argo keeps what a step prints only if it finds that step's `outputs.result` in the text of the template.

use std::collections::HashSet;

use crate::finding::Severity;
use crate::rules::lint::Findings;
use crate::rules::lint::argo::model::{Analysis, TemplateType};
use crate::rules::lint::argo::syntax::expr::{self, Path, access};
use crate::rules::lint::argo::syntax::variable::{Fact, Variable};

pub fn check(analysis: &Analysis, findings: &mut Findings) {
    let (mut kept, mut unseen) = (HashSet::new(), Vec::new());
    for site in analysis.expressions.iter().filter(|site| site.text().contains("result")) {
        for Path { keys, span } in expr::paths(site.text()) {
            let (Some(template), [flow @ ("steps" | "tasks"), name, "outputs", "result"]) = (site.template, &keys[..])
            else {
                continue;
            };
            let spellings = [format!("{flow}.{name}.outputs.result"), format!("{flow}['{name}'].outputs.result")];
            if spellings.iter().any(|spelling| *spelling == site.text()[span.clone()]) {
                kept.insert((template, *name));
            } else {
                unseen.push((site, span, template, *flow, *name));
            }
        }
    }
    if unseen.is_empty() {
        return;
    }
    kept.extend(analysis.reads.iter().filter_map(|read| match read.variable {
        Variable::Sibling(_, name, Fact::Result) if read.tag.body.ends_with("result") => Some((read.template, name)),
        _ => None,
    }));
    for (site, span, place, flow, name) in unseen {
        let template = &analysis.own.templates[place];
        let Some(call) = template.members.only(name).map(|member| &template.calls[member]) else { continue };
        let of = analysis.library.callee(&analysis.own, call).template().and_then(|callee| callee.of);
        if matches!(of, Some(TemplateType::Container | TemplateType::Script)) && !kept.contains(&(place, name)) {
            let at = analysis.advice.part(site.node, site.span.start + span.start..site.span.start + span.end);
            let headline = format!("Argo does not recognise this spelling, and so does not keep what `{name}` prints");
            let help = format!("write exactly `{flow}{}.outputs.result`", access(name));
            findings.report(at, headline, help).severity(Severity::Warning);
        }
    }
}
