//! An upper bound on the attribute count of a tag that the tokenizer has not finished.
//!
//! html5ever exposes neither its state nor its position. The scanner therefore follows the tag states of the HTML
//! standard from every `<` at once, and keeps the highest count for each state.

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    TagOpen,
    TagName,
    BeforeName,
    Name,
    AfterName,
    BeforeValue,
    Quoted(u8),
    Unquoted,
}

impl State {
    /// Returns `None` at the end of the tag.
    fn advance(self, byte: u8) -> Option<Self> {
        let is_space = byte.is_ascii_whitespace();
        Some(match (self, byte) {
            (Self::Quoted(quote), _) if byte == quote => Self::BeforeName,
            (Self::Quoted(_), _) => self,
            (_, b'>') => return None,
            (Self::TagOpen, _) if byte == b'/' || byte.is_ascii_alphabetic() => Self::TagName,
            (Self::TagOpen, _) => return None,
            (Self::BeforeValue, b'"' | b'\'') => Self::Quoted(byte),
            (Self::BeforeValue, _) if is_space => self,
            (Self::Unquoted | Self::TagName | Self::BeforeName, _) if is_space => Self::BeforeName,
            (Self::BeforeValue | Self::Unquoted, _) => Self::Unquoted,
            (_, b'/') => Self::BeforeName,
            (Self::TagName, _) => self,
            (Self::Name | Self::AfterName, b'=') => Self::BeforeValue,
            _ if is_space => Self::AfterName,
            _ => Self::Name,
        })
    }
}

#[derive(Default)]
pub struct AttributeScanner {
    /// The state and attribute count of each possible open tag. No two have the same state.
    candidates: Vec<(State, usize)>,
}

impl AttributeScanner {
    pub fn scan(&mut self, text: &str) {
        let mut next_candidates = Vec::new();
        let mut rest = text.as_bytes();
        loop {
            // Long tokens are comments and quoted values, in which few bytes change a state.
            let skipped_bytes = match self.candidates[..] {
                [] => memchr::memchr(b'<', rest),
                [(State::Quoted(quote), _)] => memchr::memchr2(b'<', quote, rest),
                _ => Some(0),
            };
            let Some((&byte, tail)) = rest[skipped_bytes.unwrap_or(rest.len())..].split_first() else { return };
            rest = tail;
            for (state, count) in self.candidates.drain(..) {
                let Some(next_state) = state.advance(byte) else { continue };
                let count = count + usize::from(next_state == State::Name && state != State::Name);
                match next_candidates.iter_mut().find(|(other_state, _)| *other_state == next_state) {
                    Some((_, other_count)) => *other_count = count.max(*other_count),
                    None => next_candidates.push((next_state, count)),
                }
            }
            if byte == b'<' {
                next_candidates.push((State::TagOpen, 0));
            }
            std::mem::swap(&mut self.candidates, &mut next_candidates);
        }
    }

    pub fn max_attribute_count(&self) -> usize {
        self.candidates.iter().map(|&(_, count)| count).max().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_attributes_of_unfinished_tag() {
        let cases = [
            ("<p a b=1 c = '>' d/e=\"\"f", 6),
            ("</p a b", 2),
            ("<p title='many words in one value", 1),
            ("<p a b c>text with words", 0),
            ("1 < 2 and so on", 0),
            ("<!-- <a b=\" --><p a b c", 3),
        ];
        for (text, expected) in cases {
            let mut scanner = AttributeScanner::default();
            scanner.scan(text);
            assert_eq!(scanner.max_attribute_count(), expected, "{text}");
        }
    }
}
