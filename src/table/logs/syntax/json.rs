//! One JSON object on a line. Nested keys are joined with dots.

use std::fmt;

use serde::Deserialize;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use crate::table::logs::fields::{FieldKind, FieldList};

/// Each nested key repeats its parent's, so longer ones would make the fields far larger than the line.
const MAX_KEY_BYTES: usize = 1000;

pub fn split_fields(line: &str, _header: &[String], fields: &mut FieldList) -> Option<()> {
    if !line.trim_ascii_start().starts_with('{') {
        return None;
    }
    let mut deserializer = serde_json::Deserializer::from_str(line);
    Flattener { key: &mut String::with_capacity(64), fields }.deserialize(&mut deserializer).ok()?;
    deserializer.end().ok()
}

/// Adds the value at `key` to `fields`.
struct Flattener<'a> {
    key: &'a mut String,
    fields: &'a mut FieldList,
}

impl<'de> DeserializeSeed<'de> for Flattener<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Flattener<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.fields.push(self.key, "");
        Ok(())
    }

    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        self.fields.push_with_kind(self.key, if value { "true" } else { "false" }, FieldKind::Boolean);
        Ok(())
    }

    fn visit_i64<E>(self, value: i64) -> Result<(), E> {
        self.fields.push(self.key, &value.to_string());
        Ok(())
    }

    fn visit_u64<E>(self, value: u64) -> Result<(), E> {
        self.fields.push(self.key, &value.to_string());
        Ok(())
    }

    fn visit_f64<E>(self, value: f64) -> Result<(), E> {
        self.fields.push_with_kind(self.key, &value.to_string(), FieldKind::Real);
        Ok(())
    }

    fn visit_borrowed_str<E>(self, value: &'de str) -> Result<(), E> {
        self.fields.push(self.key, value);
        Ok(())
    }

    fn visit_str<E>(self, value: &str) -> Result<(), E> {
        self.fields.push_decoded(self.key, value);
        Ok(())
    }

    /// An array stays JSON text, except for the values of an HTTP header, which are joined as HTTP joins them.
    fn visit_seq<A: SeqAccess<'de>>(self, sequence: A) -> Result<(), A::Error> {
        let items = Vec::<Value>::deserialize(SeqAccessDeserializer::new(sequence))?;
        let text = match items.iter().map(Value::as_str).collect::<Option<Vec<_>>>() {
            Some(strings) if self.key.contains("headers.") => strings.join(", "),
            _ => Value::Array(items).to_string(),
        };
        self.fields.push_decoded(self.key, &text);
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        if !self.key.is_empty() {
            self.key.push('.');
        }
        let prefix_length = self.key.len();
        while map.next_key_seed(KeyAppender(self.key))?.is_some() {
            map.next_value_seed(Flattener { key: self.key, fields: self.fields })?;
            self.key.truncate(prefix_length);
        }
        Ok(())
    }
}

struct KeyAppender<'a>(&'a mut String);

impl<'de> DeserializeSeed<'de> for KeyAppender<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for KeyAppender<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "a key of at most {MAX_KEY_BYTES} bytes")
    }

    fn visit_str<E: serde::de::Error>(self, name: &str) -> Result<(), E> {
        self.0.push_str(name);
        if self.0.len() > MAX_KEY_BYTES { Err(E::invalid_length(self.0.len(), &self)) } else { Ok(()) }
    }
}
