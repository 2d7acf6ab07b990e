//! Resolves the properties that change meaning through the named and automatic styles.

use std::collections::HashMap;
use std::rc::Rc;

use crate::content::document::markdown::{TextPosition, TextStyle};
use crate::content::document::markup::list::{LEVEL_COUNT, ListLevel, ListLevels};
use crate::content::document::markup::symbol_font::Font;
use crate::content::document::number_format::NumberStyle;
use crate::content::document::xml_tree::Element;

/// A longer chain of parent styles, which includes a cycle, is truncated.
const MAX_INHERITANCE_DEPTH: usize = 32;

/// `None` means that the property is inherited.
#[derive(Clone, Copy, Default)]
pub struct Style<'a> {
    parent_name: Option<&'a str>,
    is_struck_out: Option<bool>,
    /// Of text, or of a slide.
    pub is_hidden: Option<bool>,
    position: Option<TextPosition>,
    pub font: Option<Font>,
    /// 0 for body text.
    pub outline_level: Option<usize>,
    /// Empty if the style turns numbering off.
    pub list_style_name: Option<&'a str>,
    pub has_background_picture: Option<bool>,
}

impl<'a> Style<'a> {
    fn new(element: Element<'a>) -> Self {
        let get_property = |group, name| element.find_child(group)?.get_attribute(name);
        let get_text_property = |name| get_property("text-properties", name);
        let visibility = get_text_property("display").or(get_property("drawing-page-properties", "visibility"));
        let outline_level = element.get_attribute("default-outline-level").map(|level| level.parse().unwrap_or(0));
        let font_name = get_text_property("font-family").or(get_text_property("font-name"));
        // LibreOffice turns an inherited line off with only the type.
        let has_no_line = get_text_property("text-line-through-type") == Some("none");
        let line_style = if has_no_line { Some("none") } else { get_text_property("text-line-through-style") };
        Self {
            parent_name: element.get_attribute("parent-style-name"),
            is_struck_out: line_style.map(|line| line != "none"),
            is_hidden: visibility.map(|value| matches!(value, "none" | "hidden")),
            position: get_text_property("text-position").map(parse_position),
            font: font_name.map(Font::from_name),
            outline_level: if element.get_attribute("name") == Some("Title") { Some(1) } else { outline_level },
            list_style_name: element.get_attribute("list-style-name"),
            has_background_picture: get_property("drawing-page-properties", "fill").map(|fill| fill == "bitmap"),
        }
    }

    fn inherit(self, parent: Self) -> Self {
        Self {
            parent_name: parent.parent_name,
            is_struck_out: self.is_struck_out.or(parent.is_struck_out),
            is_hidden: self.is_hidden.or(parent.is_hidden),
            position: self.position.or(parent.position),
            font: self.font.or(parent.font),
            outline_level: self.outline_level.or(parent.outline_level),
            list_style_name: self.list_style_name.or(parent.list_style_name),
            has_background_picture: self.has_background_picture.or(parent.has_background_picture),
        }
    }

    /// Returns `outer` with the properties that this style sets.
    pub fn apply_to(self, outer: TextStyle) -> TextStyle {
        TextStyle {
            is_struck_out: self.is_struck_out.unwrap_or(outer.is_struck_out),
            is_hidden: self.is_hidden == Some(true) || outer.is_hidden,
            position: self.position.unwrap_or(outer.position),
        }
    }
}

/// The value is `super`, `sub` or a percentage, and then optionally the font size.
fn parse_position(value: &str) -> TextPosition {
    let offset = value.split([' ', '%']).next().unwrap_or_default();
    let percentage: f64 = offset.parse().unwrap_or(0.0);
    match offset {
        _ if offset == "super" || percentage > 0.0 => TextPosition::Superscript,
        _ if offset == "sub" || percentage < 0.0 => TextPosition::Subscript,
        _ => TextPosition::Baseline,
    }
}

#[derive(Default)]
pub struct Styles<'a> {
    /// By family and name.
    styles: HashMap<&'a str, HashMap<&'a str, Style<'a>>>,
    list_styles: HashMap<&'a str, Rc<ListLevels>>,
    /// The numbering of headings.
    pub outline_levels: Rc<ListLevels>,
    pub outline_style_name: Option<&'a str>,
}

impl<'a> Styles<'a> {
    /// Each part has its own automatic styles, whose names can equal those in the other part.
    pub fn new(styles_root: Element<'a>, part_root: Element<'a>) -> Self {
        let mut styles = Self::default();
        let groups = styles_root.find_children("styles").chain(part_root.find_children("automatic-styles"));
        for element in groups.flat_map(Element::children) {
            let name = element.get_attribute("name").unwrap_or_default();
            match element.name() {
                "style" => {
                    let family = element.get_attribute("family").unwrap_or_default();
                    styles.styles.entry(family).or_default().insert(name, Style::new(element));
                }
                "list-style" => _ = styles.list_styles.insert(name, read_levels(element, ListLevel::new_bullet())),
                "outline-style" => {
                    styles.outline_levels = read_levels(element, ListLevel::default());
                    styles.outline_style_name = Some(name).filter(|name| !name.is_empty());
                    styles.list_styles.insert(name, Rc::clone(&styles.outline_levels));
                }
                _ => {}
            }
        }
        styles
    }

    /// The style that `element` names, with what it inherits.
    pub fn resolve_style(&self, family: &'a str, element: Element<'a>) -> Style<'a> {
        self.resolve_named_style(family, element.get_attribute("style-name"))
    }

    pub fn resolve_named_style<'s>(&'s self, family: &'s str, name: Option<&'s str>) -> Style<'a> {
        let find_style = |name: Option<&'s str>| self.styles.get(family)?.get(name?).copied();
        let chain = std::iter::successors(find_style(name), |style| find_style(style.parent_name));
        chain.take(MAX_INHERITANCE_DEPTH).reduce(Style::inherit).unwrap_or_default()
    }

    pub fn list_style_names(&self, family: &str) -> impl Iterator<Item = &'a str> {
        self.styles.get(family).into_iter().flat_map(HashMap::keys).copied()
    }

    pub fn find_list_levels(&self, name: Option<&str>) -> Option<&ListLevels> {
        self.list_styles.get(name?).map(Rc::as_ref)
    }
}

fn read_levels(list_style: Element, default_level: ListLevel) -> Rc<ListLevels> {
    let mut levels: ListLevels = std::array::repeat(default_level);
    for element in list_style.children() {
        if let Some(number @ 1..=LEVEL_COUNT) = element.parse_attribute("level")
            && matches!(element.name(), "list-level-style-number" | "outline-level-style")
        {
            levels[number - 1] = read_level(element, &levels[..number - 1]);
        }
    }
    Rc::new(levels)
}

fn read_level(element: Element, outer_levels: &[ListLevel]) -> ListLevel {
    let get_text = |name| element.get_attribute(name).unwrap_or_default();
    let style = match get_text("num-format") {
        "" => None,
        "a" => Some(NumberStyle::LowerLetter),
        "A" => Some(NumberStyle::UpperLetter),
        "i" => Some(NumberStyle::LowerRoman),
        "I" => Some(NumberStyle::UpperRoman),
        format if format.starts_with("01") => Some(NumberStyle::DecimalZero),
        format if format.starts_with("1st") => Some(NumberStyle::Ordinal),
        _ => Some(NumberStyle::Decimal),
    };
    let number = outer_levels.len() + 1;
    let pattern = match element.get_attribute("num-list-format") {
        // LibreOffice's extension writes `%1%.%2%`.
        Some(format) => {
            (1..=number).fold(format.to_owned(), |text, n| text.replace(&format!("%{n}%"), &format!("%{n}")))
        }
        None => {
            let shown_count = element.parse_attribute("display-levels").unwrap_or(1).clamp(1, number);
            let is_numbered = |&n: &usize| outer_levels.get(n - 1).map_or(style, |level| level.style).is_some();
            let shown_numbers = (number + 1 - shown_count..=number).filter(is_numbered);
            let placeholders: Vec<_> = shown_numbers.map(|n| format!("%{n}")).collect();
            format!("{}{}{}", get_text("num-prefix"), placeholders.join("."), get_text("num-suffix"))
        }
    };
    let is_legal = element.get_flag("is-legal") == Some(true);
    ListLevel { is_legal, ..ListLevel::new(style, element.parse_attribute("start-value").unwrap_or(1), &pattern) }
}
