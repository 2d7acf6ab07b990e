//! The linear notation that both equation formats are written in.

use crate::content::document::markdown::parenthesize;

/// Concatenates terms. A space keeps a structure apart from an adjacent operand, so `2` and `1/2` are not `21/2`.
#[derive(Default)]
pub struct TermSequence {
    text: String,
    ends_in_structure: bool,
}

impl TermSequence {
    pub fn push(&mut self, term: &str, is_structure: bool) {
        if term.is_empty() {
            return;
        }
        let are_operands = self.text.ends_with(|c: char| c.is_alphanumeric() || c == ')')
            && term.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '(' | '∑' | '∏' | '∫'));
        if are_operands && (is_structure || self.ends_in_structure) {
            self.text.push(' ');
        }
        self.text.push_str(term);
        self.ends_in_structure = is_structure;
    }

    pub fn into_string(self) -> String {
        self.text.trim().into()
    }
}

/// Adds parentheses unless `operand` has them, or is one number or name.
fn group_operand(operand: &str) -> String {
    let is_product = operand.contains(char::is_numeric) && operand.contains(char::is_alphabetic);
    match () {
        _ if is_enclosed(operand) => operand.into(),
        _ if is_product => format!("({operand})"),
        _ => parenthesize(operand),
    }
}

fn is_enclosed(operand: &str) -> bool {
    let Some(inner) = operand.strip_circumfix('(', ')') else { return false };
    let update_depth = |depth: usize, character| match character {
        '(' => Some(depth + 1),
        ')' => depth.checked_sub(1),
        _ => Some(depth),
    };
    inner.chars().try_fold(0, update_depth) == Some(0)
}

pub fn format_fraction(numerator: &str, denominator: &str) -> String {
    format!("{}/{}", group_operand(numerator), group_operand(denominator))
}

/// Two terms above each other with no bar, as in a binomial coefficient.
pub fn format_stack(upper: &str, lower: &str) -> String {
    format!("{upper}; {lower}")
}

/// An empty script is left out.
pub fn format_scripts(base: &str, subscript: &str, superscript: &str) -> String {
    let mut text = if base.starts_with('-') { format!("({base})") } else { group_operand(base) };
    for (operator, script) in [("_", subscript), ("^", superscript)] {
        if !script.is_empty() {
            text.extend([operator, &group_operand(script)]);
        }
    }
    text
}

pub fn format_root(radicand: &str, degree: &str) -> String {
    if matches!(degree, "" | "2") { format!("sqrt({radicand})") } else { format!("root({degree}, {radicand})") }
}

pub fn format_accent(base: &str, accent: &str) -> String {
    let name = match accent {
        "\u{302}" | "^" | "ˆ" => "hat",
        "\u{303}" | "~" | "˜" => "tilde",
        "\u{304}" | "\u{305}" | "¯" | "‾" => "bar",
        "\u{307}" | "˙" => "dot",
        "\u{308}" | "¨" => "ddot",
        "\u{20d7}" | "→" => "vec",
        _ => return format!("{}{accent}", group_operand(base)),
    };
    format!("{name}({base})")
}

/// Commas separate the cells, and semicolons the rows.
pub fn format_matrix(rows: impl Iterator<Item = Vec<String>>) -> String {
    rows.map(|cells| cells.join(", ")).collect::<Vec<_>>().join("; ")
}
