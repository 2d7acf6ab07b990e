//! The list numbers of Word and RTF documents, which store list definitions in the same form.

use std::collections::HashMap;

use crate::content::document::markup::block::BULLET;
use crate::content::document::markup::list::{ListCounters, ListLevel, ListLevels, ListMarker};
use crate::content::document::number_format::NumberStyle;

pub const WORD_LEVEL_COUNT: usize = 9;
const BULLET_FORMAT: u8 = 23;
const NO_NUMBER_FORMAT: u8 = 255;

/// What a paragraph refers to. All instances of one list share its counters.
#[derive(Default)]
pub struct ListInstance {
    pub list_id: u32,
    pub level_overrides: HashMap<usize, ListLevel>,
    /// The number of the first item of a level in this instance, by level index.
    pub start_overrides: HashMap<usize, u32>,
}

#[derive(Default)]
pub struct Numbering {
    pub lists: HashMap<u32, Vec<ListLevel>>,
    pub instances: HashMap<u32, ListInstance>,
    counters: HashMap<u32, ListCounters>,
}

impl Numbering {
    /// Counts one item and returns its marker, or `None` if the list is undefined.
    pub fn count_item(&mut self, instance_id: u32, depth: usize) -> Option<ListMarker> {
        let instance = self.instances.get_mut(&instance_id)?;
        let list = self.lists.get(&instance.list_id)?;
        let get_level = |index| instance.level_overrides.get(&index).or(list.get(index)).cloned().unwrap_or_default();
        let levels: ListLevels = std::array::from_fn(get_level);
        let counters = self.counters.entry(instance.list_id).or_default();
        Some(counters.count_item(&levels, depth, instance.start_overrides.remove(&depth)))
    }
}

/// In `template`, the characters U+0000 to U+0008 stand for the numbers of the levels.
pub fn create_list_level(format_code: u8, start: u32, template: &str) -> ListLevel {
    let style = match format_code {
        BULLET_FORMAT => return ListLevel::new_bullet(),
        NO_NUMBER_FORMAT => None,
        _ => Some(convert_format_code(format_code)),
    };
    let convert_character = |character: char| match character as usize {
        index @ ..WORD_LEVEL_COUNT => format!("%{}", index + 1),
        _ => character.into(),
    };
    let pattern: String = template.chars().map(convert_character).collect();
    ListLevel::new(style, start, normalize_marker(&pattern))
}

/// `format_code` is an `MSONFC` value. Formats in other scripts, and numbers in words, are written in decimal.
pub fn convert_format_code(format_code: u8) -> NumberStyle {
    match format_code {
        1 => NumberStyle::UpperRoman,
        2 => NumberStyle::LowerRoman,
        3 => NumberStyle::UpperLetter,
        4 => NumberStyle::LowerLetter,
        5 => NumberStyle::Ordinal,
        9 => NumberStyle::Symbol,
        22 => NumberStyle::DecimalZero,
        _ => NumberStyle::Decimal,
    }
}

/// A marker with no letter or digit is a bullet.
pub fn normalize_marker(marker: &str) -> &str {
    let marker = marker.trim();
    if marker.is_empty() || marker.contains(char::is_alphanumeric) { marker } else { BULLET }
}
