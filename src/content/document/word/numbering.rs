//! Numbers paragraphs by the list definitions of `numbering.xml`.

use std::collections::HashMap;
use std::rc::Rc;

use crate::content::document::markup::list::{LEVEL_COUNT, ListCounters, ListLevel, ListLevels, ListMarker};
use crate::content::document::number_format::NumberStyle;
use crate::content::document::xml_tree::Element;

/// A `w:abstractNum`. All lists with one definition share their counters.
#[derive(Default)]
struct Definition {
    levels: Rc<ListLevels>,
    depths_by_style_id: HashMap<String, usize>,
    counters: ListCounters,
}

/// A `w:num`.
struct List {
    definition_id: u32,
    levels: Rc<ListLevels>,
    /// The start overrides that are not applied yet. Each restarts its level at the first item of this list.
    restart_numbers: [Option<u32>; LEVEL_COUNT],
}

#[derive(Default)]
pub struct Numbering {
    definitions: HashMap<u32, Definition>,
    lists: HashMap<u32, List>,
}

impl Numbering {
    pub fn new(root: Element) -> Self {
        let mut numbering = Self::default();
        // A definition with `numStyleLink` stands for the one with an equal `styleLink`.
        let (mut linked_style_ids, mut ids_by_style_id) = (HashMap::new(), HashMap::new());
        for element in root.find_children("abstractNum") {
            let Some(id) = element.parse_attribute("abstractNumId") else { continue };
            numbering.definitions.insert(id, read_definition(element));
            linked_style_ids.extend(element.get_property("numStyleLink").map(|style_id| (id, style_id)));
            ids_by_style_id.extend(element.get_property("styleLink").map(|style_id| (style_id, id)));
        }
        for element in root.find_children("num") {
            let Some(id) = element.parse_property("abstractNumId") else { continue };
            let linked_id = linked_style_ids.get(&id).and_then(|style_id| ids_by_style_id.get(style_id));
            let definition_id = *linked_id.unwrap_or(&id);
            if let Some(definition) = numbering.definitions.get(&definition_id)
                && let Some(list_id) = element.parse_attribute("numId").filter(|&list_id| list_id != 0)
            {
                numbering.lists.insert(list_id, read_list(element, definition_id, definition));
            }
        }
        numbering
    }

    /// `None` if no list has `list_id`, which 0 never has. Without `depth`, the level that names `style_id` is used.
    pub fn count_item(&mut self, list_id: u32, depth: Option<usize>, style_id: Option<&str>) -> Option<ListMarker> {
        let list = self.lists.get_mut(&list_id)?;
        let definition = self.definitions.get_mut(&list.definition_id)?;
        let depth = depth.or_else(|| definition.depths_by_style_id.get(style_id?).copied()).unwrap_or(0);
        let restart_number = list.restart_numbers.get_mut(depth).and_then(Option::take);
        Some(definition.counters.count_item(&list.levels, depth, restart_number))
    }
}

fn get_depth(level: Element) -> Option<usize> {
    level.parse_attribute("ilvl").filter(|&depth| depth < LEVEL_COUNT)
}

fn read_definition(element: Element) -> Definition {
    let mut definition = Definition::default();
    for level in element.find_children("lvl") {
        let Some(depth) = get_depth(level) else { continue };
        Rc::make_mut(&mut definition.levels)[depth] = read_level(level);
        definition.depths_by_style_id.extend(level.get_property("pStyle").map(|style_id| (style_id.into(), depth)));
    }
    definition
}

fn read_list(element: Element, definition_id: u32, definition: &Definition) -> List {
    let mut list = List { definition_id, levels: Rc::clone(&definition.levels), restart_numbers: Default::default() };
    for level_override in element.find_children("lvlOverride") {
        let Some(depth) = get_depth(level_override) else { continue };
        let level = &mut Rc::make_mut(&mut list.levels)[depth];
        if let Some(replacement) = level_override.find_child("lvl") {
            *level = read_level(replacement);
        }
        if let Some(start) = level_override.parse_property("startOverride") {
            level.start = start;
            list.restart_numbers[depth] = Some(start);
        }
    }
    list
}

fn read_level(level: Element) -> ListLevel {
    // The format can be inside `mc:AlternateContent`.
    let format = level.find_descendant("numFmt").and_then(|element| element.get_attribute("val"));
    let style = match format.unwrap_or_default() {
        "bullet" => return ListLevel::new_bullet(),
        "none" => None,
        name => Some(parse_number_style(name)),
    };
    let start = level.parse_property("start").unwrap_or(0);
    ListLevel {
        restart_depth: level.parse_property("lvlRestart"),
        is_legal: level.get_toggle("isLgl") == Some(true),
        ..ListLevel::new(style, start, level.get_property("lvlText").unwrap_or_default())
    }
}

/// `name` is the value of a `w:numFmt`.
pub fn parse_number_style(name: &str) -> NumberStyle {
    match name {
        "chicago" => NumberStyle::Symbol,
        "decimalZero" => NumberStyle::DecimalZero,
        "lowerLetter" => NumberStyle::LowerLetter,
        "upperLetter" => NumberStyle::UpperLetter,
        "lowerRoman" => NumberStyle::LowerRoman,
        "upperRoman" => NumberStyle::UpperRoman,
        "ordinal" | "ordinalText" => NumberStyle::Ordinal,
        // Words and the numerals of other scripts keep their value.
        _ => NumberStyle::Decimal,
    }
}
