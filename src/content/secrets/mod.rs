//! Finds private keys, tokens and URL passwords in ordinary text, and replaces them without changing line numbers.
//!
//! Every function here is stateless. A reader that cuts a text into chunks cuts at [`Redaction::find_boundary`], so
//! that no secret spans two chunks.

mod kind;
mod private_keys;
mod probe;
mod redaction;
#[cfg(test)]
mod tests;
mod tokens;
mod url_passwords;
mod widening;

pub use kind::{FIRST_PLACEHOLDER, Replacement, count_markers, expand_placeholders, get_placeholder_name};
pub use private_keys::is_binary_private_key;
pub use probe::SecretProbe;
pub use redaction::{INLINE_LOOKAHEAD_BYTES, LINE_LOOKAHEAD_BYTES, Redaction, replace_secrets};
pub use tokens::has_token_prefix;
pub use url_passwords::is_word_delimiter;
pub use widening::widen_regex;
