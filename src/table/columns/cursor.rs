//! Reads the digits, words and punctuation of a short ASCII text from left to right.

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    rest: &'a [u8],
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text.as_bytes() }
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// Runs `read`, and advances only if it succeeds.
    #[inline]
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut copy = *self;
        let result = read(&mut copy)?;
        *self = copy;
        Some(result)
    }

    /// The value and the length of a run of 1 to `max_count` digits. `max_count` is at most 9.
    #[inline]
    pub fn read_digits(&mut self, max_count: usize) -> Option<(i32, usize)> {
        let (mut value, mut digit_count) = (0, 0);
        while let [digit @ b'0'..=b'9', rest @ ..] = self.rest {
            if digit_count == max_count {
                return None;
            }
            value = value * 10 + i32::from(digit - b'0');
            digit_count += 1;
            self.rest = rest;
        }
        (digit_count > 0).then_some((value, digit_count))
    }

    #[inline]
    pub fn read_one_of(&mut self, bytes: &[u8]) -> Option<u8> {
        let (&first, rest) = self.rest.split_first()?;
        if bytes.iter().all(|&byte| byte != first) {
            return None;
        }
        self.rest = rest;
        Some(first)
    }

    /// Skips a run of `bytes`. False if there is none.
    #[inline]
    pub fn skip_any(&mut self, bytes: &[u8]) -> bool {
        let length_before = self.rest.len();
        while self.read_one_of(bytes).is_some() {}
        self.rest.len() < length_before
    }

    /// A run of letters, which may be empty.
    #[inline]
    pub fn read_word(&mut self) -> &'a [u8] {
        let length = self.rest.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        let (word, rest) = self.rest.split_at(length);
        self.rest = rest;
        word
    }

    /// Skips the next word if it is `expected`, in any letter case.
    #[inline]
    pub fn skip_word(&mut self, expected: &str) -> bool {
        self.attempt(|cursor| cursor.read_word().eq_ignore_ascii_case(expected.as_bytes()).then_some(())).is_some()
    }
}
