//! The templates and arguments of one object.

use std::rc::Rc;

use super::{Names, Template};
use crate::manifest::Node;
use crate::model::kind::Kind;
use crate::rules::lint::Object;

pub struct Spec<'a> {
    pub object: &'a Object<'a>,
    pub node: Node<'a>,
    /// The named templates, in the same order as `templates`.
    pub names: Names<'a>,
    /// The named templates, then the inline ones.
    pub templates: Vec<Rc<Template<'a>>>,
    /// Parameters, then artifacts.
    pub arguments: [Names<'a>; 2],
}

impl<'a> Spec<'a> {
    pub fn new(object: &'a Object<'a>) -> Self {
        let node = if object.kind == Kind::CronWorkflow { object.spec().get("workflowSpec") } else { object.spec() };
        let names = Names::at(node, "templates");
        let mut pending: Vec<_> = names.iter().map(|(_, template)| (template, None)).collect();
        let mut templates = Vec::with_capacity(pending.len());
        while let Some(&(node, host)) = pending.get(templates.len()) {
            let mut template = Template::new(node, host);
            for (place, call) in template.calls.iter_mut().enumerate() {
                let inline = call.node.get("inline");
                if inline.is_map() {
                    call.inline = Some(pending.len());
                    pending.push((inline, Some((templates.len(), place))));
                }
            }
            templates.push(Rc::new(template));
        }
        Self { object, node, names, templates, arguments: Self::arguments_of(node) }
    }

    /// The arguments of a spec, step, task or hook: parameters, then artifacts.
    pub fn arguments_of(owner: Node<'a>) -> [Names<'a>; 2] {
        ["arguments.parameters", "arguments.artifacts"].map(|path| Names::at(owner, path))
    }

    pub fn title(&self) -> String {
        format!("{} `{}`", self.object.kind, self.object.reference().name)
    }
}
