//! Runs every rule over every object of the input.

use rayon::prelude::*;

use super::findings::Draft;
use super::index::Index;
use super::settings::Settings;
use super::{Context, Findings, Fix, Object, yaml_syntax};
use crate::manifest::{self, Source, Tree};
use crate::model::finding::{Finding, IGNORE_ANNOTATION, ObjectRef, annotation_ignores};

#[derive(Default)]
pub struct Outcome {
    pub findings: Vec<(Finding, Option<Fix>)>,
    pub objects: usize,
}

pub fn run(sources: &[Source], settings: &Settings) -> Vec<Outcome> {
    let trees: Vec<Tree> = sources.par_iter().map(|source| Tree::parse(&source.text)).collect();
    let objects: Vec<Vec<Object>> = (trees.iter().zip(sources))
        .map(|(tree, source)| {
            tree.documents().flat_map(manifest::entries).filter_map(|e| Object::new(e, source)).collect()
        })
        .collect();
    let index = Index::new(objects.iter().flatten());
    let check_file = |at: usize| {
        let (source, mut outcome) = (&sources[at], Outcome::default());
        let mut keep = |draft: Draft, object: ObjectRef| {
            let mut finding = Finding::new(draft.rule, draft.severity, object, String::new(), draft.help);
            (finding.message, finding.location) = (draft.message, Some(source.locate(draft.span)));
            outcome.findings.push((finding, draft.fix));
        };
        let mut findings = Findings::new(&settings.filter);
        trees[at].faults.iter().for_each(|fault| yaml_syntax::report(fault, &mut findings));
        findings.drafts.drain(..).for_each(|draft| keep(draft, ObjectRef::default()));
        for object in &objects[at] {
            super::check(&Context { object, index: &index, settings }, &mut findings);
            let ignored = object.root.at("metadata.annotations").get(IGNORE_ANNOTATION).str().unwrap_or_default();
            findings.drafts.sort_by_key(|draft| draft.span.start);
            for draft in findings.drafts.drain(..) {
                if settings.filter.allows(draft.rule) && !annotation_ignores(ignored, draft.rule) {
                    keep(draft, object.reference());
                }
            }
        }
        outcome.objects = objects[at].len();
        outcome
    };
    (0..sources.len()).into_par_iter().map(check_file).collect()
}
