//! What a rule may look at.

use super::Object;
use super::argo::Libraries;
use super::index::Index;
use super::settings::Settings;
use crate::k8s::kind::Kind;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub object: &'a Object<'a>,
    pub index: &'a Index<'a>,
    pub libraries: &'a Libraries<'a>,
    pub settings: &'a Settings,
}

impl<'a> Context<'a> {
    /// The object that this one means by a name. `None` is unknown, never missing.
    pub fn resolve(&self, kind: Kind, name: &'a str) -> Option<&'a Object<'a>> {
        self.index.resolve(self.object, kind, name)
    }
}
