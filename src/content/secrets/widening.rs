//! Bounds what a regex can match in redacted text by what another regex matches in the original text.
//!
//! `key=.*;` matches a line before redaction whenever it matches after, so only its hits need a check for secrets.
//! `key=[^a]*;` does not: checking only its hits would tell whether the secret has an `a`.

use regex_syntax::hir::{Class, Dot, Hir, HirKind, Look, Repetition};

use super::kind::FIRST_PLACEHOLDER;
use super::url_passwords::is_word_delimiter;

/// A regex that matches each original line in which `hir` matches after redaction. `None` if `hir` itself does.
pub fn widen_regex(hir: &Hir) -> Option<Hir> {
    let mut is_changed = false;
    let wider = widen(hir, &mut is_changed);
    is_changed.then_some(wider)
}

fn widen(hir: &Hir, is_changed: &mut bool) -> Hir {
    let mut replace_with_wildcard = || {
        *is_changed = true;
        Hir::repetition(Repetition { min: 0, max: None, greedy: true, sub: Box::new(Hir::dot(Dot::AnyByteExceptLF)) })
    };
    match hir.kind() {
        HirKind::Class(class) if contains(class, FIRST_PLACEHOLDER) => replace_with_wildcard(),
        HirKind::Repetition(repetition) => match repetition.sub.kind() {
            HirKind::Class(class) if repetition.max.is_none() && matches_any_secret(class) => hir.clone(),
            HirKind::Class(class) if contains(class, FIRST_PLACEHOLDER) => replace_with_wildcard(),
            _ => Hir::repetition(repetition.with(widen(&repetition.sub, is_changed))),
        },
        // The wider regex is run on a whole chunk, and needs no assertion.
        HirKind::Look(look) => {
            *is_changed |= matches!(look, Look::WordAsciiNegate | Look::WordUnicodeNegate);
            Hir::empty()
        }
        HirKind::Capture(capture) => widen(&capture.sub, is_changed),
        HirKind::Concat(parts) => Hir::concat(parts.iter().map(|part| widen(part, is_changed)).collect()),
        HirKind::Alternation(parts) => Hir::alternation(parts.iter().map(|part| widen(part, is_changed)).collect()),
        HirKind::Empty | HirKind::Literal(_) | HirKind::Class(_) => hir.clone(),
    }
}

fn matches_any_secret(class: &Class) -> bool {
    let mut secret_bytes = (0..0x7f).filter(|&byte| !is_word_delimiter(byte));
    secret_bytes.all(|byte| contains(class, byte.into()))
}

/// A class of bytes is tested for the first byte of `character`.
fn contains(class: &Class, character: char) -> bool {
    let first_byte = character.encode_utf8(&mut [0; 4]).as_bytes()[0];
    match class {
        Class::Unicode(class) => class.iter().any(|range| (range.start()..=range.end()).contains(&character)),
        Class::Bytes(class) => class.iter().any(|range| (range.start()..=range.end()).contains(&first_byte)),
    }
}
