//! Syntax checks on a pattern whose caller did not say whether it is a regex.
//!
//! A sign must be rare in literal text. `[FATAL]`, `1.2.3.4`, `open(path)?` and `a + b` are valid regexes, but they are
//! far more often code or log text, and a regex match would turn their count of 0 into a wrong number.

use regex_syntax::ast::parse::Parser;
use regex_syntax::ast::{
    Ast, ClassBracketed, ClassSet, ClassSetItem, ErrorKind, Flag, GroupKind, Literal, LiteralKind, Repetition,
    RepetitionKind, RepetitionRange,
};

/// Escapes each `{` that does not start a quantifier. PCRE and grep take it literally, as in `fn main\(\) {`.
pub fn escape_stray_braces(pattern: &str) -> String {
    let mut escaped = String::with_capacity(pattern.len());
    let mut characters = pattern.char_indices().peekable();
    while let Some((index, character)) = characters.next() {
        if character == '{' && !is_quantifier(&pattern[index + 1..]) {
            escaped.push('\\');
        }
        escaped.push(character);
        if character == '\\'
            && let Some((_, escape_name)) = characters.next()
        {
            escaped.push(escape_name);
            let is_argument = |&(index, next): &(usize, char)| next == '{' && pattern[index..].contains('}');
            if "pPxuUb".contains(escape_name) {
                escaped.extend(characters.next_if(is_argument).map(|(_, brace)| brace));
            }
        }
    }
    escaped
}

fn is_quantifier(after_brace: &str) -> bool {
    after_brace.split_once('}').is_some_and(|(bounds, _)| {
        bounds.starts_with(|c: char| c.is_ascii_digit()) && bounds.bytes().all(|b| b.is_ascii_digit() || b == b',')
    })
}

/// Whether a programmer plainly means `regex` as one. It need not be valid.
pub fn has_regex_sign(regex: &str) -> bool {
    match Parser::new().parse(regex) {
        Ok(ast) => has_textual_sign(regex) || any_node(&ast, &mut |node| is_sign(node, regex)),
        // A Windows path.
        Err(_) if regex.get(1..3) == Some(":\\") => false,
        Err(_) => has_textual_sign(regex) || [r"\(", r"\[", r"\."].iter().any(|escape| regex.contains(escape)),
    }
}

/// Whether `regex` is invalid only because it has look-around or a backreference, which other engines support.
pub fn has_unsupported_feature(regex: &str) -> bool {
    Parser::new().parse(regex).is_err_and(|error| match error.kind() {
        ErrorKind::UnsupportedLookAround => true,
        ErrorKind::UnsupportedBackreference => regex.contains('('),
        _ => false,
    })
}

fn has_textual_sign(pattern: &str) -> bool {
    let mut bars = pattern.match_indices('|').map(|(index, _)| index);
    let has_alternation = bars.any(|bar| pattern[..bar].ends_with(is_word) && pattern[bar + 1..].starts_with(is_word));
    let after_bracket = pattern.split_once('[').map_or("", |(_, rest)| rest);
    has_alternation
        || ["]+", "]*", "]?", "]{"].iter().any(|sign| after_bracket.contains(sign))
        || [".*", ".+", r"\d", r"\w", r"\s", r"\b", "(?=", "(?!", "(?<"].iter().any(|sign| pattern.contains(sign))
        || pattern.starts_with('^')
        || pattern.ends_with('$')
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn is_sign(node: &Ast, regex: &str) -> bool {
    let (before, after) = (&regex[..node.span().start.offset], &regex[node.span().end.offset..]);
    match node {
        Ast::Flags(_) | Ast::ClassPerl(_) | Ast::ClassUnicode(_) => true,
        Ast::Assertion(_) => regex[before.len()..].starts_with('\\') || before.ends_with('|') || after.starts_with('|'),
        // `\"` is JSON, not a regex escape.
        Ast::Literal(literal) => match literal.kind {
            LiteralKind::Verbatim => false,
            LiteralKind::Superfluous => literal.c == '/',
            _ => literal.c != '{' || regex.contains(r"\}"),
        },
        Ast::Group(group) => !matches!(group.kind, GroupKind::CaptureIndex(_)),
        // A closure's bars leave a branch empty, and a pipe or bitwise operator has spaces around it.
        Ast::Alternation(alternation) => alternation.asts.iter().all(|branch| {
            let text = &regex[branch.span().start.offset..branch.span().end.offset];
            !text.is_empty() && text.trim() == text
        }),
        Ast::ClassBracketed(class) => is_plain_class(class, before, after),
        Ast::Repetition(repetition) => is_plain_repetition(repetition, before, after),
        _ => false,
    }
}

fn is_plain_repetition(repetition: &Repetition, before: &str, after: &str) -> bool {
    let is_inside_word = after.starts_with(char::is_alphabetic);
    match (&repetition.op.kind, &*repetition.ast) {
        // `{0}` and `{1}` are format fields.
        (RepetitionKind::Range(range), _) => !matches!(range, RepetitionRange::Exactly(0 | 1)),
        (_, Ast::Dot(_)) => true,
        // `(un)?signed` and `(ab)+`, but not the call `open(path)?`.
        (_, Ast::Group(_)) => is_inside_word || !before.ends_with(is_word) && !after.starts_with([' ', '(']),
        // `colou?r`, `https?://` and `errors?`, but not a question or a query string.
        (RepetitionKind::ZeroOrOne, Ast::Literal(literal)) => {
            let is_plural = literal.c == 's' && after.is_empty() && before.chars().all(is_word);
            is_inside_word && !after.contains('=') || after.starts_with(":/") || is_plural
        }
        _ => false,
    }
}

/// Tells a character class from a log tag (`[main-1]`), a subscript (`items[12]`) or a footnote (`[^1]`).
fn is_plain_class(class: &ClassBracketed, before: &str, after: &str) -> bool {
    let items = match &class.kind {
        ClassSet::Item(ClassSetItem::Union(union)) => &union.items[..],
        ClassSet::Item(item) => std::slice::from_ref(item),
        ClassSet::BinaryOp(_) => return false,
    };
    let (mut characters, mut has_range) = (Vec::new(), false);
    for item in items {
        match item {
            ClassSetItem::Literal(literal) if literal.kind == LiteralKind::Verbatim => characters.push(literal.c),
            ClassSetItem::Range(range) if is_same_category(range.start.c, range.end.c) => has_range = true,
            ClassSetItem::Range(_) | ClassSetItem::Bracketed(_) => return false,
            _ => return true,
        }
    }
    let alphanumeric_count = characters.iter().filter(|character| character.is_alphanumeric()).count();
    let has_duplicate = (1..characters.len()).any(|index| characters[..index].contains(&characters[index]));
    let previous_word = before.rsplit(|character| !is_word(character)).next().unwrap_or_default();
    let is_followed = after.starts_with(char::is_alphanumeric);
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    match characters[..] {
        _ if has_duplicate => false,
        _ if has_range => alphanumeric_count == 0,
        _ if class.negated => alphanumeric_count < characters.len() || !previous_word.is_empty() && is_followed,
        [first, second] if first.eq_ignore_ascii_case(&second) => true,
        ['.'] => true,
        [_] => false,
        _ if alphanumeric_count == 0 => is_followed || !previous_word.is_empty(),
        _ if previous_word.is_empty() => false,
        _ => is_followed || is_number(previous_word) && characters.iter().all(char::is_ascii_digit),
    }
}

fn is_same_category(first: char, last: char) -> bool {
    (first.is_numeric(), first.is_lowercase(), first.is_uppercase())
        == (last.is_numeric(), last.is_lowercase(), last.is_uppercase())
}

/// How a regex treats line ends.
pub struct LineBreakUse {
    /// The regex, with each `\n` outside a class also matching `\r\n`.
    pub regex: String,
    pub spans_lines: bool,
    pub has_carriage_return: bool,
}

/// A regex spans lines if it has `\n` or `\r` outside a negated class, the flag `s`, or `[\s\S]`.
pub fn analyze_line_breaks(regex: &str) -> LineBreakUse {
    let mut analysis = LineBreakUse { regex: regex.into(), spans_lines: false, has_carriage_return: false };
    let Ok(ast) = Parser::new().parse(regex) else { return analysis };
    let mut newline_spans = Vec::new();
    any_node(&ast, &mut |node| {
        let text = &regex[node.span().start.offset..node.span().end.offset];
        let flags = match node {
            Ast::Flags(set) => Some(&set.flags),
            Ast::Group(group) => group.flags(),
            _ => None,
        };
        analysis.spans_lines |= flags.and_then(|flags| flags.flag_state(Flag::DotMatchesNewLine)) == Some(true);
        match node {
            Ast::Literal(literal) if let Literal { c: '\n', span, .. } = **literal => newline_spans.push(span),
            Ast::Literal(literal) => analysis.has_carriage_return |= literal.c == '\r',
            Ast::ClassBracketed(class) if !class.negated => {
                let signs = ["\n", r"\n", r"\s\S", r"\S\s", r"\w\W", r"\d\D"];
                analysis.spans_lines |= signs.iter().any(|sign| text.replace(r"\\", "").contains(sign));
            }
            _ => {}
        }
        false
    });
    analysis.spans_lines |= analysis.has_carriage_return || !newline_spans.is_empty();
    for span in newline_spans.iter().rev() {
        analysis.regex.replace_range(span.start.offset..span.end.offset, r"(?:\r?\n)");
    }
    analysis
}

/// Visits `ast` in source order until `predicate` holds. The parser limits the depth.
fn any_node(ast: &Ast, predicate: &mut impl FnMut(&Ast) -> bool) -> bool {
    let children = match ast {
        Ast::Repetition(repetition) => std::slice::from_ref(&*repetition.ast),
        Ast::Group(group) => std::slice::from_ref(&*group.ast),
        Ast::Alternation(alternation) => &alternation.asts,
        Ast::Concat(concat) => &concat.asts,
        _ => &[],
    };
    predicate(ast) || children.iter().any(|child| any_node(child, predicate))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recognises_plain_regexes() {
        let patterns = r#"Semaphore::new\( ¦ 18:0[5-7]: ¦ 5[0-9][0-9] ¦ fn spawn[<(] ¦ 1\.2\.3 ¦ \[ERROR\] ¦ colou?r
            https?://a ¦ [Ee]rror ¦ gr[ae]y ¦ 50[023] ¦ a{2,3} ¦ (foo|bar) ¦ TODO:|FIXME: ¦ -v|--verbose ¦ (?i)abc
            (?:ab)c ¦ "[^"]" ¦ [[:digit:]] ¦ \p{Greek} ¦ (un)?signed ¦ errors? ¦ a\tb ¦ foo\nbar ¦ \<word\> ¦ a.{3}b
            api\/v1 ¦ foo[-_]bar ¦ fn main\(\) { ¦ foo(?!bar) ¦ [a-f0-9] ¦ 8[.]8 ¦ \S ¦ a.?b ¦ (^|,)x"#;
        for pattern in patterns.split(['¦', '\n']).map(str::trim) {
            assert!(has_regex_sign(&escape_stray_braces(pattern)), "{pattern}");
        }
    }

    #[test]
    fn leaves_code_and_log_text_literal() {
        let patterns = r#"[FATAL] ¦ 1.2.3.4 ¦ [app-server] ¦ [2021-11-15] ¦ [pool-1] ¦ items[12] ¦ argv[0] ¦ sshd[123]:
            open(path)? ¦ a + b ¦ C++ ¦ Are you sure? ¦ |x| x ¦ a || b ¦ cat x | sort ¦ [*] Starting ¦ [^1] ¦ a[:, 0]
            fn main() { ¦ file{0} ¦ page?id=1 ¦ \"name\" ¦ C:\Users ¦ int *p ¦ [main]Started ¦ ${HOME}/bin ¦ x[i][j]
            (a + b)* c ¦ [...] ¦ foo(bar) ¦ #[derive(Debug)] ¦ user?.name ¦ [en-US] ¦ [e-mail] ¦ {{ name }}"#;
        for pattern in patterns.split(['¦', '\n']).map(str::trim) {
            assert!(!has_regex_sign(&escape_stray_braces(pattern)), "{pattern}");
        }
    }

    #[test]
    fn detects_patterns_that_span_lines() {
        for (regex, expected) in
            [(r"a\nb", true), (r"a[\r\n]+b", true), ("(?s)a.b", true), (r"a[^\n]*b", false), (r"a\\nb", false)]
        {
            assert_eq!(analyze_line_breaks(regex).spans_lines, expected, "{regex}");
        }
    }
}
