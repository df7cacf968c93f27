//! Which fields an object may have. It comes from our table or from the user's CRDs.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::k8s::kind::Kind;
use crate::rules::lint::release::Release;

pub type ShapeId = usize;
pub type Name = Cow<'static, str>;

#[derive(Default)]
pub struct Schema {
    pub(super) shapes: Vec<Shape>,
    /// For each kind, its versions.
    pub(super) roots: HashMap<Kind, Vec<(Name, ShapeId)>>,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Any,
    Scalar(Scalar),
    /// One of these strings.
    Choice(Vec<Name>),
    List(ShapeId),
    /// Any keys.
    Map(ShapeId),
    Record(Record),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    String,
    Boolean,
    Int32,
    Int64,
    /// Argo's: a number, or a string that holds one.
    Number,
    IntOrString,
    Quantity,
}

#[derive(Clone, Debug, Default)]
pub struct Record {
    /// Empty for a record of a CRD.
    pub name: &'static str,
    pub fields: Vec<Field>,
    /// Other fields are allowed too.
    pub is_open: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Field {
    pub name: Name,
    pub shape: ShapeId,
    pub is_required: bool,
    /// The field in which the items of this list must differ.
    pub unique_by: Option<Name>,
    pub added_in: Option<Release>,
    pub removed_in: Option<Release>,
}

impl Schema {
    pub(super) fn add(&mut self, shape: Shape) -> ShapeId {
        self.shapes.push(shape);
        self.shapes.len() - 1
    }

    pub(super) fn versions(&self, kind: Kind) -> &[(Name, ShapeId)] {
        self.roots.get(&kind).map_or(&[], Vec::as_slice)
    }
}

impl Record {
    pub fn has_current(&self, name: &str) -> bool {
        self.field(name).is_some_and(|field| field.removed_in.is_none())
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }
}
