//! Overlays the user's file on the defaults, which also define the valid sections and keys.

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::error::ConfigError;
use super::source::SourceMap;

/// The one section whose keys the user chooses. Each of its values is a list.
const PROFILES_SECTION: &str = "profiles";

type Key<'a> = Spanned<DeString<'a>>;

/// Returns the defaults, with each value that the user's file sets replaced. Types are not checked yet.
pub fn overlay_user_file(sources: &SourceMap) -> Result<Spanned<DeTable<'_>>, ConfigError> {
    let mut document = sources.parse_defaults();
    for (section, content) in sources.parse_user_file()?.into_inner() {
        let section_name = section.get_ref().as_ref();
        if !document.get_ref().contains_key(section_name) {
            return Err(build_name_error(&section, "section", document.get_ref(), document.get_ref(), sources));
        }
        let DeValue::Table(entries) = content.into_inner() else {
            let location = sources.locate_offset(section.span().start);
            return Err(ConfigError::SectionNotTable { location, section: section_name.into() });
        };
        for (key, value) in entries {
            overlay_entry(document.get_mut(), section_name, key, value, sources)?;
        }
    }
    Ok(document)
}

fn overlay_entry<'a>(
    document: &mut DeTable<'a>,
    section_name: &str,
    key: Key<'a>,
    mut value: Spanned<DeValue<'a>>,
    sources: &SourceMap,
) -> Result<(), ConfigError> {
    let section = document[section_name].get_ref().as_table().expect("a default section is a table");
    let is_list = match section.get(&key) {
        Some(default) => default.get_ref().is_array(),
        None if section_name == PROFILES_SECTION => true,
        None => return Err(build_name_error(&key, "key", section, document, sources)),
    };
    // A string with a comma stays a type error: it may or may not be several items, and a wrong guess could leave a
    // private file uncovered.
    if is_list && value.get_ref().as_str().is_some_and(|text| !text.contains(',')) {
        value = Spanned::new(value.span(), DeValue::Array([value].into_iter().collect()));
    }
    check_strings(key.get_ref(), &value, sources)?;

    let Some(DeValue::Table(section)) = document.get_mut(section_name).map(Spanned::get_mut) else {
        unreachable!("a default section is a table")
    };
    // `insert` alone would keep the span of the default's key.
    section.remove(&key);
    section.insert(key, value);
    Ok(())
}

/// Rejects strings that are valid TOML but are never intended.
fn check_strings(key: &str, value: &Spanned<DeValue>, sources: &SourceMap) -> Result<(), ConfigError> {
    let list = value.get_ref().as_array();
    let items = list.map_or(std::slice::from_ref(value), |items| items);
    for item in items {
        let Some(text) = item.get_ref().as_str() else { continue };
        let locate_item = || sources.locate_offset(item.span().start);
        // "C:\temp\new" parses as a string with a tab and a newline.
        if text.contains(char::is_control) {
            return Err(ConfigError::ControlCharacter { location: locate_item(), key: key.into() });
        }
        if list.is_some() && text.trim().is_empty() {
            return Err(ConfigError::EmptyListItem { location: locate_item(), key: key.into() });
        }
    }
    Ok(())
}

/// The error for a `name` that is not in `table`: the section of `document` that has it, or else the nearest name.
fn build_name_error(name: &Key, kind: &str, table: &DeTable, document: &DeTable, sources: &SourceMap) -> ConfigError {
    let name = sources.locate_string(name);
    for (section, content) in document {
        if content.get_ref().get(name.text.as_str()).is_some() {
            let section = section.get_ref().to_string();
            return ConfigError::MisplacedKey { location: name.location, key: name.text, section };
        }
    }
    name.build_unknown_error(kind, table.keys().map(|key| key.get_ref().as_ref()))
}
