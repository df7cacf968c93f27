//! Plants one mistake in an object.

use serde_json::Value;

#[derive(Clone, Copy)]
pub enum Edit {
    /// Lays this YAML mapping over the mapping at the site; a null removes its key.
    Merge(&'static str),
    /// Removes a key that is there.
    Remove(&'static str),
    Rename(&'static str, &'static str),
    /// Adds to the end of a string.
    Append(&'static str),
    /// Replaces the first occurrence in a string.
    Replace(&'static str, &'static str),
    /// Lists the first item of a list twice.
    Repeat,
    With(fn(&mut Value) -> Option<()>),
}

impl Edit {
    fn apply(self, site: &mut Value) -> Option<()> {
        match self {
            Self::Merge(yaml) => {
                site.as_object()?;
                json_patch::merge(site, &serde_saphyr::from_str(yaml).unwrap());
            }
            Self::Remove(key) => drop(site.as_object_mut()?.remove(key)?),
            Self::Rename(from, to) => site[to] = site.as_object_mut()?.remove(from)?,
            Self::Append(text) => *site = format!("{}{text}", site.as_str()?).into(),
            Self::Replace(from, to) => *site = site.as_str()?.replacen(from, to, 1).into(),
            Self::Repeat => {
                let first = site.get(0)?.clone();
                site.as_array_mut()?.push(first);
            }
            Self::With(edit) => edit(site)?,
        }
        Some(())
    }
}

/// The object with the edit made at one of the sites that match `path`, if it changes any.
///
/// A path starts at the workflow's spec, or with `/` at the object. `*` is any child, `**` any descendant, `a|b` either
/// key, and `CALL` any step or task.
pub fn plant(object: &Value, path: &str, edit: Edit, random: &mut fastrand::Rng) -> Option<Value> {
    let spec = if object["kind"] == "CronWorkflow" { "/spec/workflowSpec" } else { "/spec" };
    let path = if path.starts_with('/') { path.to_owned() } else { format!("{spec}/{path}") };
    let mut sites = Vec::new();
    for call in ["templates/*/steps/*/*", "templates/*/dag/tasks/*"] {
        let path = path.replace("CALL", call);
        collect(
            object,
            String::new(),
            &path.split('/').filter(|step| !step.is_empty()).collect::<Vec<_>>(),
            &mut sites,
        );
    }
    random.shuffle(&mut sites);
    sites.iter().find_map(|site| {
        let mut changed = object.clone();
        edit.apply(changed.pointer_mut(site)?)?;
        (changed != *object).then_some(changed)
    })
}

fn collect(value: &Value, pointer: String, path: &[&str], sites: &mut Vec<String>) {
    let Some((&step, rest)) = path.split_first() else { return sites.push(pointer) };
    let children: Vec<(String, &Value)> = match value {
        Value::Object(map) => {
            map.iter().map(|(key, child)| (key.replace('~', "~0").replace('/', "~1"), child)).collect()
        }
        Value::Array(items) => items.iter().enumerate().map(|(index, child)| (index.to_string(), child)).collect(),
        _ => Vec::new(),
    };
    for (key, child) in children {
        if step == "**" {
            collect(child, format!("{pointer}/{key}"), path, sites);
        }
        if step.starts_with('*') || step.split('|').any(|choice| choice == key) {
            collect(child, format!("{pointer}/{key}"), rest, sites);
        }
    }
}
