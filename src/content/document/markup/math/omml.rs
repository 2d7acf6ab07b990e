//! Office Math Markup Language, in DOCX and PPTX.

use super::linear::{
    TermSequence, format_accent, format_fraction, format_matrix, format_root, format_scripts, format_stack,
};
use crate::content::document::xml_tree::Element;

/// Formats the children of an equation or of one of its arguments.
pub fn format_omml(parent: Element) -> String {
    let mut terms = TermSequence::default();
    for child in parent.children() {
        match child.name() {
            "t" => terms.push(&child.collect_text(), false),
            "r" => terms.push(&format_run(child), false),
            name if name.ends_with("Pr") => {}
            name => terms.push(&format_structure(child), name != "d"),
        }
    }
    terms.into_string()
}

fn format_run(run: Element) -> String {
    let texts = run.descendants().filter(|element| matches!(element.name(), "t" | "delText"));
    let text: String = texts.map(Element::collect_text).collect();
    if run.find_child("del").is_some() { format!("~~{text}~~") } else { text }
}

fn format_structure(element: Element) -> String {
    let format_argument = |name| element.find_child(name).map(format_omml).unwrap_or_default();
    let format_all = |parent: Element, name| parent.find_children(name).map(format_omml).collect::<Vec<_>>();
    let properties = element.children().find(|child| child.name().ends_with("Pr"));
    let get_property = |name, default| properties.and_then(|parent| parent.get_property(name)).unwrap_or(default);
    match element.name() {
        "f" if get_property("type", "") == "noBar" => format_stack(&format_argument("num"), &format_argument("den")),
        "f" => format_fraction(&format_argument("num"), &format_argument("den")),
        "sSup" | "sSub" | "sSubSup" => {
            format_scripts(&format_argument("e"), &format_argument("sub"), &format_argument("sup"))
        }
        "sPre" => format_scripts("", &format_argument("sub"), &format_argument("sup")) + " " + &format_argument("e"),
        "limLow" => format_scripts(&format_argument("e"), &format_argument("lim"), ""),
        "limUpp" => format_scripts(&format_argument("e"), "", &format_argument("lim")),
        "rad" => format_root(&format_argument("e"), &format_argument("deg")),
        "nary" => {
            let operator = format_scripts(get_property("chr", "∫"), &format_argument("sub"), &format_argument("sup"));
            format!("{operator} {}", format_argument("e"))
        }
        "func" => match format_argument("e") {
            argument if argument.starts_with('(') => format_argument("fName") + &argument,
            argument => format!("{}({argument})", format_argument("fName")),
        },
        "d" => {
            // The separator is one character, however long the attribute is.
            let separator: String = get_property("sepChr", "|").chars().take(1).collect();
            let content = format_all(element, "e").join(&separator);
            format!("{}{content}{}", get_property("begChr", "("), get_property("endChr", ")"))
        }
        "acc" => format_accent(&format_argument("e"), get_property("chr", "\u{302}")),
        "bar" if get_property("pos", "bot") == "top" => format_accent(&format_argument("e"), "¯"),
        "m" if element.find_child("mr").is_some() => {
            format_matrix(element.find_children("mr").map(|row| format_all(row, "e")))
        }
        "eqArr" => format_all(element, "e").join("; ").replace('&', ""),
        "oMathPara" => format_all(element, "oMath").join("; "),
        "del" | "moveFrom" => format!("~~{}~~", format_omml(element).replace("~~", "")),
        _ => format_omml(element),
    }
}
