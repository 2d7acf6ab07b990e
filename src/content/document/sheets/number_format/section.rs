//! Parses a format code into its sections, which semicolons separate.

use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    Literal(char),
    /// `0` is required, and `#` and `?` are optional.
    Digit {
        is_required: bool,
    },
    DecimalPoint,
    Exponent {
        has_plus_sign: bool,
        min_digit_count: usize,
    },
    /// The numerator, the slash and the denominator.
    Fraction(Denominator),
    General,
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Denominator {
    Fixed(u32),
    AtMost(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TemporalKind {
    Time,
    Date,
    /// `[h]`, `[m]` or `[s]`.
    Elapsed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TemporalFormat {
    pub kind: TemporalKind,
    pub has_subseconds: bool,
}

/// A comparison such as `[>=100]`.
#[derive(Clone, Copy)]
pub struct Condition {
    accepts_less: bool,
    accepts_equal: bool,
    accepts_greater: bool,
    operand: f64,
}

#[derive(Default)]
pub struct Section {
    pub tokens: Vec<Token>,
    pub condition: Option<Condition>,
    /// The power of ten that scales the number: 2 for each `%`, and -3 for each comma after the digits.
    pub scale_exponent: i32,
    pub has_thousands_separator: bool,
    pub temporal_format: Option<TemporalFormat>,
}

impl Condition {
    fn parse(text: &str) -> Option<Self> {
        let (operator, operand) = text.split_at(text.find(|c| !matches!(c, '<' | '=' | '>')).filter(|&end| end > 0)?);
        Some(Self {
            accepts_less: operator.contains('<'),
            accepts_equal: operator.contains('='),
            accepts_greater: operator.contains('>'),
            operand: operand.trim().parse().ok()?,
        })
    }

    pub fn is_met_by(self, number: f64) -> bool {
        match number.partial_cmp(&self.operand) {
            Some(Ordering::Less) => self.accepts_less,
            Some(Ordering::Equal) => self.accepts_equal,
            Some(Ordering::Greater) => self.accepts_greater,
            None => false,
        }
    }

    pub fn is_only_negative(self) -> bool {
        !self.accepts_greater && self.operand <= 0.0
    }

    /// `[>0]` or `[>=0]`, which leaves the negative numbers to the next section.
    pub fn is_sign_test(self) -> bool {
        self.accepts_greater && !self.accepts_less && self.operand == 0.0
    }
}

pub fn parse_sections(code: &str) -> Vec<Section> {
    let mut sections = Vec::new();
    let mut remaining_code = Some(code);
    while let Some(rest) = remaining_code {
        let mut parser = SectionParser { rest, ..SectionParser::default() };
        while let Some(character) = parser.take_char().filter(|&character| character != ';') {
            parser.parse_token(character);
        }
        remaining_code = parser.has_next_section.then_some(parser.rest);
        sections.push(parser.finish());
    }
    sections
}

#[derive(Default)]
struct SectionParser<'a> {
    rest: &'a str,
    section: Section,
    /// The last character that was taken is a semicolon.
    has_next_section: bool,
    /// The unquoted letters, in lower case.
    letters: String,
    has_elapsed_time: bool,
}

impl<'a> SectionParser<'a> {
    fn take_char(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let character = characters.next();
        self.rest = characters.as_str();
        self.has_next_section = character == Some(';');
        character
    }

    /// Consumes `delimiter` too.
    fn take_until(&mut self, delimiter: char) -> &'a str {
        let (content, rest) = self.rest.split_once(delimiter).unwrap_or((self.rest, ""));
        self.rest = rest;
        content
    }

    fn take_while(&mut self, predicate: impl Fn(char) -> bool) -> &'a str {
        let (content, rest) = self.rest.split_at(self.rest.find(|c| !predicate(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        content
    }

    fn push_literal(&mut self, text: &str) {
        self.section.tokens.extend(text.chars().map(Token::Literal));
    }

    fn parse_token(&mut self, character: char) {
        let follows_digit = matches!(self.section.tokens.last(), Some(Token::Digit { .. }));
        let token = match character {
            '"' => {
                let text = self.take_until('"');
                return self.push_literal(text);
            }
            '[' => return self.parse_brackets(),
            '\\' => self.take_char().map(Token::Literal),
            '_' => self.take_char().map(|_| Token::Literal(' ')),
            '*' => self.take_char().and(None),
            '0' | '#' | '?' => Some(Token::Digit { is_required: character == '0' }),
            '.' if !self.section.tokens.contains(&Token::DecimalPoint) => Some(Token::DecimalPoint),
            ',' if follows_digit || self.section.tokens.last() == Some(&Token::DecimalPoint) => {
                return self.parse_comma();
            }
            '/' if follows_digit && self.rest.starts_with(|c| is_placeholder(c) || c.is_ascii_digit()) => {
                Some(self.parse_fraction())
            }
            'E' | 'e' if self.rest.starts_with(['+', '-']) => {
                let has_plus_sign = self.take_char() == Some('+');
                let min_digit_count = self.take_while(is_placeholder).matches('0').count();
                Some(Token::Exponent { has_plus_sign, min_digit_count })
            }
            'G' | 'g' if self.rest.get(..6).is_some_and(|rest| rest.eq_ignore_ascii_case("eneral")) => {
                self.rest = &self.rest[6..];
                Some(Token::General)
            }
            '@' => Some(Token::Text),
            '%' => {
                self.section.scale_exponent += 2;
                Some(Token::Literal('%'))
            }
            _ => {
                self.letters.extend(character.is_ascii_alphabetic().then(|| character.to_ascii_lowercase()));
                Some(Token::Literal(character))
            }
        };
        self.section.tokens.extend(token);
    }

    /// A currency, a condition, an elapsed time, or something without text such as a colour.
    fn parse_brackets(&mut self) {
        let content = self.take_until(']');
        if let Some(currency) = content.strip_prefix('$') {
            self.push_literal(currency.split('-').next().unwrap_or_default());
        } else if let Some(condition) = Condition::parse(content) {
            self.section.condition = Some(condition);
        } else if !content.is_empty() && content.chars().all(|c| "hmsHMS".contains(c)) {
            self.has_elapsed_time = true;
        }
    }

    fn parse_comma(&mut self) {
        if self.rest.starts_with(is_placeholder) {
            self.section.has_thousands_separator = true;
        } else {
            self.section.scale_exponent -= 3;
        }
    }

    fn parse_fraction(&mut self) -> Token {
        while self.section.tokens.pop_if(|token| matches!(token, Token::Digit { .. })).is_some() {}
        let denominator = self.take_while(|c| is_placeholder(c) || c.is_ascii_digit());
        Token::Fraction(match denominator.parse() {
            Ok(fixed) if fixed > 0 => Denominator::Fixed(fixed),
            _ => Denominator::AtMost(10u32.pow(denominator.len().min(7) as u32) - 1),
        })
    }

    /// Letters beside integer digits are a unit, as in `0.0 m`, and not a date.
    fn finish(mut self) -> Section {
        let tokens = &self.section.tokens;
        let first_digit = tokens.iter().position(|token| matches!(token, Token::Digit { .. }));
        let has_subseconds = first_digit.is_some_and(|index| {
            matches!(tokens[..index], [.., Token::Literal('s' | 'S'), Token::DecimalPoint | Token::Literal('.')])
                || self.has_elapsed_time
        });
        let is_number = tokens.contains(&Token::General) || (first_digit.is_some() && !has_subseconds);
        let kind = match &self.letters {
            _ if self.has_elapsed_time => Some(TemporalKind::Elapsed),
            _ if is_number => None,
            letters if letters.contains(['y', 'd']) => Some(TemporalKind::Date),
            letters if letters.contains(['h', 's']) => Some(TemporalKind::Time),
            // A month, the year of an era, or a Japanese weekday.
            letters if letters.contains(['m', 'e']) || letters.contains("aaa") => Some(TemporalKind::Date),
            _ => None,
        };
        self.section.temporal_format = kind.map(|kind| TemporalFormat { kind, has_subseconds });
        self.section
    }
}

fn is_placeholder(character: char) -> bool {
    matches!(character, '0' | '#' | '?')
}
