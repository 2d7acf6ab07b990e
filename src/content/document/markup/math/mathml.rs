//! Presentation MathML, in OpenDocument formula objects.

use super::linear::{
    TermSequence, format_accent, format_fraction, format_matrix, format_root, format_scripts, format_stack,
};
use crate::content::document::xml_tree::Element;

pub fn format_mathml(element: Element) -> String {
    let format_argument = |index| element.children().nth(index).map(format_mathml).unwrap_or_default();
    let format_children = |parent: Element| parent.children().map(format_mathml).collect::<Vec<_>>();
    match element.name() {
        // U+2061 to U+2064 are invisible operators.
        "mi" | "mn" | "mo" | "mtext" | "ms" => element.collect_text().trim().replace(is_invisible_operator, ""),
        "mspace" => " ".into(),
        "annotation" | "annotation-xml" | "mphantom" => String::new(),
        "mfrac" if element.get_attribute("linethickness") == Some("0") => {
            format_stack(&format_argument(0), &format_argument(1))
        }
        "mfrac" => format_fraction(&format_argument(0), &format_argument(1)),
        "mover" if element.get_flag("accent") == Some(true) => format_accent(&format_argument(0), &format_argument(1)),
        "msup" | "mover" => format_scripts(&format_argument(0), "", &format_argument(1)),
        "msub" | "munder" => format_scripts(&format_argument(0), &format_argument(1), ""),
        "msubsup" | "munderover" => format_scripts(&format_argument(0), &format_argument(1), &format_argument(2)),
        "mmultiscripts" => format_multiscripts(element),
        "msqrt" => format_root(&format_row(element), ""),
        "mroot" => format_root(&format_argument(0), &format_argument(1)),
        "mfenced" => {
            let open = element.get_attribute("open").unwrap_or("(");
            let close = element.get_attribute("close").unwrap_or(")");
            format!("{open}{}{close}", format_children(element).join(", "))
        }
        "mtable" => format_matrix(element.children().map(format_children)),
        _ => format_row(element),
    }
}

fn is_invisible_operator(character: char) -> bool {
    ('\u{2061}'..='\u{2064}').contains(&character)
}

fn format_row(row: Element) -> String {
    let mut terms = TermSequence::default();
    for child in row.children() {
        let term = format_mathml(child);
        let is_structure = match child.name() {
            // A name such as `sin` must not run into its argument.
            "mi" | "mtext" | "mo" => term.chars().count() > 1,
            "mn" => false,
            "mrow" | "mfenced" => !term.starts_with('('),
            _ => true,
        };
        terms.push(&term, is_structure);
    }
    terms.into_string()
}

/// The children are the base, pairs of subscript and superscript, `mprescripts`, and the pairs before the base.
fn format_multiscripts(element: Element) -> String {
    let mut children = element.children();
    let base = children.next().map(format_mathml).unwrap_or_default();
    let after: Vec<_> =
        children.by_ref().take_while(|child| child.name() != "mprescripts").map(format_mathml).collect();
    let before: Vec<_> = children.map(format_mathml).collect();
    let format_pairs = |scripts: &[String]| -> String {
        scripts
            .as_chunks()
            .0
            .iter()
            .map(|[subscript, superscript]| format_scripts("", subscript, superscript))
            .collect()
    };
    format!("{} {}{}", format_pairs(&before), format_scripts(&base, "", ""), format_pairs(&after)).trim().into()
}
