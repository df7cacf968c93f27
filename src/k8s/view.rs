//! Reading a narrow view of an object from its JSON.

use std::any::Any;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::meta::Meta;

/// The fields of one kind that rules read.
pub trait View: Any {
    fn meta(&self) -> &Meta;
    fn meta_mut(&mut self) -> &mut Meta;
    /// What a snapshot holds of it.
    fn to_json(&self) -> serde_json::Result<Value>;
    /// Replaces what was read only to derive a fact with that fact.
    fn narrow(&mut self) {}
}

pub fn downcast<T: View>(view: &dyn View) -> Option<&T> {
    (view as &dyn Any).downcast_ref()
}

/// Implements [`View`] for a type with a `meta` field, and with the method that derives its facts, if it has one.
macro_rules! view {
    ($view:ty $(, $derive:ident)?) => {
        impl $crate::k8s::view::View for $view {
            fn meta(&self) -> &$crate::k8s::meta::Meta {
                &self.meta
            }

            fn meta_mut(&mut self) -> &mut $crate::k8s::meta::Meta {
                &mut self.meta
            }

            fn to_json(&self) -> serde_json::Result<serde_json::Value> {
                serde_json::to_value(self)
            }

            $(fn narrow(&mut self) {
                self.$derive();
            })?
        }
    };
}
pub(crate) use view;

/// An object of which only the metadata matters, or could be read.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Bare {
    #[serde(rename = "metadata")]
    pub meta: Meta,
}
view!(Bare);

/// Reads a view as Go would, where `null` is the same as an absent field.
pub fn decode<T: DeserializeOwned>(json: &str) -> Result<T, String> {
    serde_json::from_str(json).or_else(|_| explain_failure(&without_nulls(json)?))
}

pub fn without_nulls(json: &str) -> Result<String, String> {
    let mut value: Value = serde_json::from_str(json).map_err(|error| error.to_string())?;
    prune(&mut value, &Value::is_null);
    Ok(value.to_string())
}

/// Decodes, and on failure names the field. The value stays out of the cause, which a snapshot may publish.
pub fn explain_failure<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, String> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json))
        .map_err(|error| format!("{} has a value of the wrong type or form", error.path()))
}

/// Removes the fields whose value is `unwanted`, at any depth.
pub fn prune(value: &mut Value, unwanted: &impl Fn(&Value) -> bool) {
    match value {
        Value::Object(fields) => fields.retain(|_, field| {
            prune(field, unwanted);
            !unwanted(field)
        }),
        Value::Array(items) => items.iter_mut().for_each(|item| prune(item, unwanted)),
        _ => {}
    }
}
