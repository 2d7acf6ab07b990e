//! Excel's number format codes, such as `#,##0.00;(#,##0.00)`. Date and time codes are only classified.

mod decimal;
mod render;
mod section;
#[cfg(test)]
mod tests;

pub use decimal::write_general;
pub use section::{TemporalFormat, TemporalKind};

use section::{Section, Token, parse_sections};

/// Excel allows 255 characters. A longer code is treated as `General`, which bounds the work for each cell.
const MAX_CODE_BYTES: usize = 1024;

pub struct NumberFormat {
    number_sections: Vec<Section>,
    text_section: Option<Section>,
    /// Such as `00000`, which is for postal codes and other identifiers.
    pub is_zero_padded: bool,
}

impl NumberFormat {
    /// Returns `None` for a code that is equivalent to `General`.
    pub fn parse(code: &str) -> Option<Self> {
        if code.is_empty() || code.len() > MAX_CODE_BYTES || code.eq_ignore_ascii_case("General") {
            return None;
        }
        let mut number_sections = parse_sections(code);
        let has_four_sections = number_sections.len() == 4;
        let text_section = number_sections.pop_if(|last| has_four_sections || last.tokens.contains(&Token::Text));
        let is_zero_padded = code.starts_with("00") && !code.contains(['.', '%']);
        Some(Self { number_sections, text_section, is_zero_padded })
    }

    pub fn get_temporal_format(&self, number: f64) -> Option<TemporalFormat> {
        self.select_section(number)?.0.temporal_format
    }

    /// Appends `number` without the padding that aligns it in its column.
    pub fn write_number(&self, number: f64, output: &mut String) {
        match self.select_section(number) {
            Some((section, signed_number)) if number.is_finite() => {
                output.push_str(&render::format_number(section, signed_number));
            }
            _ => write_general(number, output),
        }
    }

    pub fn write_text(&self, text: &str, output: &mut String) {
        let Some(section) = &self.text_section else {
            return output.push_str(text);
        };
        let mut formatted = String::new();
        let mut remaining_text = Some(text);
        for token in &section.tokens {
            match token {
                Token::Literal(character) => formatted.push(*character),
                Token::Text | Token::General => formatted.extend(remaining_text.take()),
                _ => {}
            }
        }
        output.push_str(formatted.trim());
    }

    /// Also returns the number to format, which has no sign if the section is only for negative numbers.
    fn select_section(&self, number: f64) -> Option<(&Section, f64)> {
        let sections = &self.number_sections;
        let has_conditions = sections.iter().any(|section| section.condition.is_some());
        for (index, section) in sections.iter().enumerate() {
            let is_last = index + 1 == sections.len();
            let (is_match, is_only_negative) = match (section.condition, index) {
                (Some(condition), _) => (condition.is_met_by(number), condition.is_only_negative()),
                (None, 0) => (is_last || number > 0.0 || (number == 0.0 && sections.len() == 2), false),
                (None, 1) if !is_last || !has_conditions => (number < 0.0, true),
                (None, _) => (true, index == 1 && sections[0].condition.is_some_and(|first| first.is_sign_test())),
            };
            if is_match {
                return Some((section, if is_only_negative { number.abs() } else { number }));
            }
        }
        None
    }
}
