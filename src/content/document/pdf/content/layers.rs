//! Decides which optional content is off when a document is opened (ISO 32000-2, 8.11).

use foldhash::HashSet;
use hayro::hayro_syntax::object::{Array, Dict, Name, ObjectIdentifier};
use hayro::hayro_syntax::xref::XRef;

use crate::content::document::pdf::objects::{get_referenced_id, has_name};

/// The default configuration of a document's optional content groups.
pub struct Layers {
    disabled_ids: HashSet<ObjectIdentifier>,
}

impl Layers {
    pub fn new(xref: &XRef) -> Self {
        let catalog = xref.get::<Dict>(xref.root_id()).unwrap_or_default();
        let properties = catalog.get::<Dict>("OCProperties").unwrap_or_default();
        let configuration = properties.get::<Dict>("D").unwrap_or_default();
        let mut disabled_ids = HashSet::default();
        if has_name(&configuration, "BaseState", "OFF") {
            disabled_ids.extend(list_referenced_ids(&properties, "OCGs"));
            for id in list_referenced_ids(&configuration, "ON") {
                disabled_ids.remove(&id);
            }
        }
        disabled_ids.extend(list_referenced_ids(&configuration, "OFF"));
        Self { disabled_ids }
    }

    /// The value of `key` in `parent` is a group or a membership dictionary. One with a visibility expression is on.
    pub fn is_disabled(&self, parent: &Dict, key: &[u8]) -> bool {
        let Some(layer) = parent.get::<Dict>(key) else { return false };
        if !has_name(&layer, "Type", "OCMD") {
            return get_referenced_id(parent, key).is_some_and(|id| self.disabled_ids.contains(&id));
        }
        let ids = list_referenced_ids(&layer, "OCGs");
        if ids.is_empty() || layer.contains_key("VE") {
            return false;
        }
        let disabled_count = ids.iter().filter(|id| self.disabled_ids.contains(id)).count();
        match layer.get::<Name>("P").as_deref() {
            Some(b"AllOn") => disabled_count > 0,
            Some(b"AnyOff") => disabled_count == 0,
            Some(b"AllOff") => disabled_count < ids.len(),
            _ => disabled_count == ids.len(),
        }
    }
}

/// The value of `key` is an array of references, or one reference.
fn list_referenced_ids(dict: &Dict, key: &str) -> Vec<ObjectIdentifier> {
    match dict.get::<Array>(key) {
        Some(array) => array.raw_iter().filter_map(|item| item.as_obj_ref()).map(Into::into).collect(),
        None => Vec::from_iter(get_referenced_id(dict, key)),
    }
}
