//! The properties of form fields and shapes.

use super::encoding::decode_plain_text;
use super::syntax::{Node, filter_groups, find_descendant, find_group, find_parameter, iterate_groups};
use crate::content::document::legacy::field::FormField;

/// `field_code` is the `\fldinst` group. The properties are in its `\formfield` group, or in a group inside that.
pub fn parse_form_field(field_code: &[Node], code_page: i32) -> Option<FormField> {
    let form = find_descendant(field_code, "formfield")?;
    let properties = iterate_groups(form).find(|nodes| find_parameter(nodes, "fftype").is_some()).unwrap_or(form);
    let find_index = |name| find_parameter(properties, name).and_then(|index| usize::try_from(index).ok());
    let entries = filter_groups(properties, "ffl").map(|entry| decode_plain_text(entry, code_page)).collect();
    Some(FormField { result_index: find_index("ffres"), default_index: find_index("ffdefres").unwrap_or(0), entries })
}

pub fn find_shape_property(properties: &[Node], name: &str, code_page: i32) -> Option<String> {
    let decode_part = |property, part_name| Some(decode_plain_text(find_group(property, part_name)?, code_page));
    let mut properties = filter_groups(properties, "sp");
    let property = properties.find(|property| decode_part(property, "sn").is_some_and(|key| key.trim() == name))?;
    decode_part(property, "sv")
}
