//! SQL text as a tree of tokens, nested by parentheses. SQLite parses the statement; this tree only locates the parts
//! that are inspected or rewritten.

use std::ops::Range;

use super::error::SqlError;

pub const MAX_SQL_BYTES: usize = 100_000;
/// Bounds the recursion over the tree.
const MAX_NESTING_DEPTH: usize = 100;
const LONG_OPERATORS: [&str; 10] = ["->>", "->", "||", "<=", ">=", "<>", "!=", "==", "<<", ">>"];
/// The words inside an expression that are not column names.
const EXPRESSION_KEYWORDS: &str = "all and as asc between by case collate desc distinct else escape exists false from \
    glob having in is isnull like not notnull null nulls on or order over partition regexp select then true when where";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    Word,
    QuotedName,
    String,
    Number,
    Symbol,
    /// A pair of parentheses with its content.
    Group,
}

#[derive(Debug)]
pub struct Token {
    pub kind: TokenKind,
    /// Without quotes. Empty for a group.
    pub text: String,
    pub span: Range<usize>,
    pub children: Vec<Token>,
}

impl Token {
    /// Whether this is one of the space-separated keywords or symbols in `choices`.
    pub fn is_any(&self, choices: &str) -> bool {
        matches!(self.kind, TokenKind::Word | TokenKind::Symbol)
            && choices.split(' ').any(|choice| self.text.eq_ignore_ascii_case(choice))
    }

    pub fn is_name(&self) -> bool {
        self.kind == TokenKind::QuotedName || (self.kind == TokenKind::Word && !self.is_any(EXPRESSION_KEYWORDS))
    }

    pub fn is_group(&self) -> bool {
        self.kind == TokenKind::Group
    }

    pub fn is_subquery(&self) -> bool {
        self.children.first().is_some_and(|first| first.is_any("select with values"))
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.is_name() && self.text.eq_ignore_ascii_case(name)
    }
}

/// Whether `tokens[index]` exists and is one of `choices`. An index that wrapped below 0 matches nothing.
pub fn is_at(tokens: &[Token], index: usize, choices: &str) -> bool {
    tokens.get(index).is_some_and(|token| token.is_any(choices))
}

/// The byte range that a non-empty sequence covers.
pub fn get_span(tokens: &[Token]) -> Range<usize> {
    tokens[0].span.start..tokens[tokens.len() - 1].span.end
}

/// The token count of the column reference, such as `a` or `t.a`, that `tokens` starts with.
pub fn measure_reference(tokens: &[Token]) -> Option<usize> {
    tokens.first().filter(|first| first.is_name())?;
    let mut length = 1;
    while is_at(tokens, length, ".") {
        tokens.get(length + 1).filter(|part| part.is_name())?;
        length += 2;
    }
    (!tokens.get(length).is_some_and(Token::is_group)).then_some(length)
}

pub fn split_list(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.split(|token| token.is_any(",")).filter(|item| !item.is_empty())
}

/// Calls `visit` with `tokens`, and then with the content of each group at any depth.
pub fn visit_sequences<'a>(tokens: &'a [Token], visit: &mut impl FnMut(&'a [Token])) {
    visit(tokens);
    for group in tokens.iter().filter(|token| token.is_group()) {
        visit_sequences(&group.children, visit);
    }
}

pub fn quote_name(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// `name` as it must be written in a statement.
pub fn format_name(name: &str) -> String {
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.chars().all(is_word_character);
    // SAFETY: SQLite reads the given number of bytes from the pointer, and a name is shorter than `i32::MAX`.
    let is_keyword = unsafe { rusqlite::ffi::sqlite3_keyword_check(name.as_ptr().cast(), name.len() as i32) != 0 };
    if is_plain && !is_keyword { name.into() } else { quote_name(name) }
}

/// Unbalanced parentheses and quotes are accepted, so that SQLite reports them.
pub fn parse_tokens(sql: &str) -> Result<Vec<Token>, SqlError> {
    if sql.len() > MAX_SQL_BYTES {
        return Err(SqlError::TooLong { byte_count: sql.len(), max_bytes: MAX_SQL_BYTES });
    }
    parse_sequence(sql, &mut 0, 0)
}

fn parse_sequence(sql: &str, position: &mut usize, depth: usize) -> Result<Vec<Token>, SqlError> {
    if depth > MAX_NESTING_DEPTH {
        return Err(SqlError::TooDeep { max_depth: MAX_NESTING_DEPTH });
    }
    let mut tokens = Vec::new();
    loop {
        let rest = skip_trivia(&sql[*position..]);
        let start = sql.len() - rest.len();
        if rest.is_empty() {
            *position = start;
            return Ok(tokens);
        }
        let (kind, text, length) = read_token(rest);
        *position = start + length;
        if rest.starts_with(')') && depth > 0 {
            return Ok(tokens);
        }
        let children = if kind == TokenKind::Group { parse_sequence(sql, position, depth + 1)? } else { Vec::new() };
        tokens.push(Token { kind, text, span: start..*position, children });
    }
}

fn skip_trivia(mut text: &str) -> &str {
    loop {
        text = text.trim_ascii_start();
        let terminator = match text.get(..2) {
            Some("--") => "\n",
            Some("/*") => "*/",
            _ => return text,
        };
        text = text[2..].split_once(terminator).map_or("", |(_, rest)| rest);
    }
}

fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '$') || !c.is_ascii()
}

/// The kind, text and byte length of the token that the non-empty `text` starts with.
fn read_token(text: &str) -> (TokenKind, String, usize) {
    let (kind, length) = match text.as_bytes() {
        [b'(', ..] => return (TokenKind::Group, String::new(), 1),
        [b'\'', ..] => return read_quoted(text, '\'', TokenKind::String),
        [quote @ (b'"' | b'`'), ..] => return read_quoted(text, char::from(*quote), TokenKind::QuotedName),
        [b'[', ..] => return read_quoted(text, ']', TokenKind::QuotedName),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (TokenKind::Number, measure_number(text.as_bytes())),
        _ if text.starts_with(is_word_character) => {
            (TokenKind::Word, text.find(|c| !is_word_character(c)).unwrap_or(text.len()))
        }
        _ => {
            let operator = LONG_OPERATORS.iter().find(|operator| text.starts_with(**operator));
            (TokenKind::Symbol, operator.map_or(1, |operator| operator.len()))
        }
    };
    (kind, text[..length].into(), length)
}

fn measure_number(bytes: &[u8]) -> usize {
    let continues_number = |index: &usize| match bytes[*index] {
        b'+' | b'-' => bytes[index - 1].eq_ignore_ascii_case(&b'e'),
        byte => byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_'),
    };
    1 + (1..bytes.len()).take_while(continues_number).count()
}

/// A doubled closing quote stands for itself.
fn read_quoted(text: &str, closing_quote: char, kind: TokenKind) -> (TokenKind, String, usize) {
    let mut content = String::new();
    let mut characters = text.char_indices().skip(1).peekable();
    while let Some((index, character)) = characters.next() {
        if character == closing_quote && characters.next_if(|(_, next)| *next == closing_quote).is_none() {
            return (kind, content, index + 1);
        }
        content.push(character);
    }
    (kind, content, text.len())
}
