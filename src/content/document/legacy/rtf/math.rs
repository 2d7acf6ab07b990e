//! Writes an Office Math group on one line, as `3/4` or `10^6`.

use super::encoding::{decode_plain_text, map_text_and_groups};
use super::syntax::{Node, filter_groups, find_group, get_destination};
use crate::content::document::markdown::parenthesize;

pub fn format_equation(nodes: &[Node], code_page: i32) -> String {
    let name = get_destination(nodes).unwrap_or_default();
    let format_parts = |part_name| filter_groups(nodes, part_name).map(|part| format_equation(part, code_page));
    let format_operand = |part_name| parenthesize(&format_parts(part_name).collect::<String>());
    let get_property = |property_name, default: &str| {
        let property = find_group(nodes, &format!("{name}Pr")).and_then(|group| find_group(group, property_name));
        property.map_or(default.into(), |property| decode_plain_text(property, code_page))
    };
    match name {
        _ if name.ends_with("Pr") => String::new(),
        "mf" => format!("{}/{}", format_operand("mnum"), format_operand("mden")),
        "mrad" => match format_operand("mdeg").as_str() {
            "" => format!("√{}", format_operand("me")),
            degree => format!("{}^(1/{degree})", format_operand("me")),
        },
        "md" => {
            let operands = format_parts("me").collect::<Vec<_>>().join(&get_property("msepChr", "|"));
            format!("{}{operands}{}", get_property("mbegChr", "("), get_property("mendChr", ")"))
        }
        "mnary" => {
            let limits: String = format_parts("msub").chain(format_parts("msup")).collect();
            format!("{}{limits} {}", get_property("mchr", "∫"), format_parts("me").collect::<String>())
        }
        "mm" => format!("[{}]", format_parts("mmr").collect::<Vec<_>>().join("; ")),
        "mmr" | "meqArr" => format_parts("me").collect::<Vec<_>>().join(", "),
        _ => match (name, map_text_and_groups(nodes, code_page, |group| format_equation(group, code_page))) {
            (_, text) if text.is_empty() => text,
            ("msup", text) => format!("^{}", parenthesize(&text)),
            ("msub" | "mlim", text) => format!("_{}", parenthesize(&text)),
            ("mfName", text) => format!("{text} "),
            (_, text) => text,
        },
    }
}
