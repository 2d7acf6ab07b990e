//! A small filter per file that can prove that a search will find nothing in it.
//!
//! [`TrigramFilter`] has one bit for each hashed trigram of the text, ignoring ASCII case. [`TrigramQuery`] is the
//! trigrams that any match must contain. A filter has false positives, but no false negatives.

use regex_syntax::hir::{Class, Hir, HirKind};

use super::secrets::Replacement;
use super::{ChunkReader, fold};
use crate::base::Result;

const HASH_BITS: u32 = 20;

pub struct TrigramFilter(Box<[u64]>);

#[derive(Clone, Debug)]
pub enum TrigramQuery {
    Trigram(u32),
    /// Matches every filter if it has no parts.
    All(Vec<TrigramQuery>),
    Any(Vec<TrigramQuery>),
}

fn hash_trigrams(bytes: &[u8]) -> impl Iterator<Item = u32> {
    let rolling = bytes.iter().scan(0u32, |window, byte| {
        *window = (*window << 8) | u32::from(byte.to_ascii_lowercase());
        Some((u64::from(*window & 0xFF_FFFF).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - HASH_BITS)) as u32)
    });
    rolling.skip(2)
}

impl TrigramFilter {
    /// Also returns the length of the text. `pause` is called between chunks.
    pub fn build(mut chunks: ChunkReader, expected_len: u64, pause: impl Fn()) -> Result<(Self, u64)> {
        let bits = expected_len.saturating_mul(4).clamp(512, 1 << HASH_BITS).next_power_of_two() as usize;
        let mut words = vec![0u64; bits / 64];
        let mut len = 0;
        while let Some(chunk) = chunks.next_lines()? {
            pause();
            len += chunk.unredacted().len() as u64;
            let text = chunk.redact(Replacement::Marker);
            let mut add = |text: &str| {
                hash_trigrams(text.as_bytes())
                    .for_each(|hash| words[(hash as usize & (bits - 1)) / 64] |= 1 << (hash % 64));
            };
            add(text);
            // Ranked search matches folded text. Folding also covers `ſ` and `K`, which match `s` and `k` in any case.
            if !text.is_ascii() {
                text.lines().filter(|line| !line.is_ascii()).for_each(|line| add(&fold::normalize_words(line)));
            }
        }
        // Halving merges bits; stop while at most about 40% of them are set.
        while words.len() > 8
            && words.iter().map(|word| word.count_ones() as usize).sum::<usize>() < words.len() * 64 / 4
        {
            let upper = words.split_off(words.len() / 2);
            words.iter_mut().zip(upper).for_each(|(word, upper)| *word |= upper);
        }
        Ok((Self(words.as_slice().into()), len))
    }

    pub fn bytes(&self) -> usize {
        self.0.len() * 8
    }

    pub fn may_match(&self, trigram_query: &TrigramQuery) -> bool {
        match trigram_query {
            TrigramQuery::Trigram(hash) => self.0[(*hash as usize / 64) & (self.0.len() - 1)] & (1 << (hash % 64)) != 0,
            TrigramQuery::All(parts) => parts.iter().all(|part| self.may_match(part)),
            TrigramQuery::Any(parts) => parts.iter().any(|part| self.may_match(part)),
        }
    }
}

impl TrigramQuery {
    pub fn from_text(bytes: &[u8]) -> Self {
        // A filter is built chunk by chunk, so it can lack the trigrams that span a line end.
        Self::All(bytes.split(|&byte| byte == b'\n').flat_map(hash_trigrams).map(Self::Trigram).collect())
    }

    pub fn from_regex(hir: &Hir) -> Self {
        match hir.kind() {
            HirKind::Literal(literal) => Self::from_text(&literal.0),
            HirKind::Capture(group) => Self::from_regex(&group.sub),
            HirKind::Repetition(repeated) if repeated.min > 0 => Self::from_regex(&repeated.sub),
            HirKind::Alternation(options) => Self::Any(options.iter().map(Self::from_regex).collect()),
            HirKind::Concat(sequence) => {
                let (mut parts, mut run) = (Vec::new(), Vec::new());
                for hir in sequence {
                    match hir.kind() {
                        // A run of folded letters is sure to be in the folded text only while it is all ASCII.
                        HirKind::Literal(literal) if literal.0.is_ascii() => run.extend_from_slice(&literal.0),
                        HirKind::Class(Class::Unicode(class)) if let Some(letter) = get_caseless_letter(class) => {
                            run.push(letter)
                        }
                        _ => parts.extend([Self::from_text(&std::mem::take(&mut run)), Self::from_regex(hir)]),
                    }
                }
                parts.push(Self::from_text(&run));
                Self::All(parts)
            }
            _ => Self::All(Vec::new()),
        }
    }

    /// Whether some filter could reject it.
    pub fn is_selective(&self) -> bool {
        match self {
            Self::Trigram(_) => true,
            Self::All(parts) => parts.iter().any(Self::is_selective),
            Self::Any(parts) => parts.iter().all(Self::is_selective),
        }
    }
}

/// The ASCII letter, if the class holds nothing but its cases.
fn get_caseless_letter(class: &regex_syntax::hir::ClassUnicode) -> Option<u8> {
    let letter = class.ranges().first()?.start().to_ascii_lowercase();
    let is_case = |c: char| c.to_ascii_lowercase() == letter || matches!((letter, c), ('k', '\u{212a}') | ('s', 'ſ'));
    let only_cases = class.ranges().iter().all(|range| range.start() == range.end() && is_case(range.start()));
    (letter.is_ascii_alphabetic() && only_cases).then_some(letter as u8)
}
