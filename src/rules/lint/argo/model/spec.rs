//! The templates and arguments of one object.

use std::rc::Rc;

use super::{Names, Template};
use crate::k8s::kind::Kind;
use crate::manifest::Node;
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
                let (inline, reference) = (call.node.get("inline"), call.node.get("templateRef"));
                if inline.is_map() {
                    call.inline = Some(pending.len());
                    pending.push((inline, Some((templates.len(), place))));
                } else if !reference.exists() {
                    call.local = call.node.get("template").str().and_then(|name| names.only(name));
                }
            }
            templates.push(Rc::new(template));
        }
        Self { object, node, names, templates, arguments: Names::arguments(node) }
    }

    /// Whether a map that rules look into again and again has far more keys than Argo has fields.
    /// The field check reports those keys; going on would take time by the square of their number.
    pub fn is_garbled(&self) -> bool {
        let calls = self.templates.iter().flat_map(|template| &template.calls).map(|call| call.node);
        let mut maps = self.templates.iter().map(|template| template.node).chain(calls).chain([self.node]);
        maps.any(|map| map.entries().len() > 256)
    }

    pub fn title(&self) -> String {
        format!("{} `{}`", self.object.kind, self.object.reference().name)
    }
}
