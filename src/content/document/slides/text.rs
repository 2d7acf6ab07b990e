//! DrawingML text bodies: paragraphs, bullets and automatic numbers.

use crate::content::document::error::Result;
use crate::content::document::markdown::{TextPosition, TextStyle};
use crate::content::document::markup::block::{BULLET, Block};
use crate::content::document::markup::context::Context;
use crate::content::document::markup::list::ListMarker;
use crate::content::document::markup::math::format_omml;
use crate::content::document::markup::paragraph::Paragraph;
use crate::content::document::markup::symbol_font::Font;
use crate::content::document::number_format::NumberStyle;
use crate::content::document::relationships::Relationships;
use crate::content::document::xml_tree::Element;

const LEVEL_COUNT: usize = 9;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Bullet {
    #[default]
    None,
    Symbol,
    Number {
        style: NumberStyle,
        prefix: &'static str,
        suffix: &'static str,
        start: u32,
    },
}

pub type Bullets = [Bullet; LEVEL_COUNT];

/// Applies the `a:lvl1pPr` to `a:lvl9pPr` children of `list_style` to `bullets`.
pub fn read_list_style(list_style: Element, mut bullets: Bullets) -> Bullets {
    for level in list_style.children() {
        if let Some(number) = level.name().strip_circumfix("lvl", "pPr")
            && let Ok(number @ 1..=LEVEL_COUNT) = number.parse()
            && let Some(bullet) = read_bullet(level)
        {
            bullets[number - 1] = bullet;
        }
    }
    bullets
}

/// `None` if the bullet is inherited.
fn read_bullet(properties: Element) -> Option<Bullet> {
    properties.children().find_map(|child| match child.name() {
        "buNone" => Some(Bullet::None),
        "buChar" | "buBlip" => Some(Bullet::Symbol),
        "buAutoNum" => Some(read_number_scheme(child)),
        _ => None,
    })
}

/// The type names a format and its punctuation, as in `alphaLcParenBoth`.
fn read_number_scheme(element: Element) -> Bullet {
    let scheme = element.get_attribute("type").unwrap_or_default();
    let style = match scheme.get(..7) {
        Some("alphaLc") => NumberStyle::LowerLetter,
        Some("alphaUc") => NumberStyle::UpperLetter,
        Some("romanLc") => NumberStyle::LowerRoman,
        Some("romanUc") => NumberStyle::UpperRoman,
        _ => NumberStyle::Decimal,
    };
    let (prefix, suffix) = match () {
        _ if scheme.ends_with("ParenBoth") => ("(", ")"),
        _ if scheme.ends_with("ParenR") => ("", ")"),
        _ if scheme.ends_with("Plain") => ("", ""),
        _ => ("", "."),
    };
    Bullet::Number { style, prefix, suffix, start: element.parse_attribute("startAt").unwrap_or(1) }
}

/// The bullet of the latest paragraph on each level, and how many with that bullet directly preceded it.
#[derive(Default)]
struct Sequences([(Bullet, u32); LEVEL_COUNT]);

impl Sequences {
    fn count_paragraph(&mut self, depth: usize, bullet: Bullet) -> Option<ListMarker> {
        let (previous_bullet, previous_index) = self.0[depth];
        let index = if bullet == previous_bullet { previous_index + 1 } else { 0 };
        self.0[depth..].fill(Default::default());
        self.0[depth] = (bullet, index);
        let text = match bullet {
            Bullet::None => return None,
            Bullet::Symbol => BULLET.into(),
            Bullet::Number { style, prefix, suffix, start } => {
                format!("{prefix}{}{suffix}", style.format_number(start.saturating_add(index)))
            }
        };
        Some(ListMarker { depth, text })
    }
}

pub fn read_text_body(
    body: Element,
    bullets: &Bullets,
    base_style: TextStyle,
    relationships: &Relationships,
    context: &mut Context,
) -> Result<Vec<Block>> {
    let mut blocks = Vec::new();
    let mut sequences = Sequences::default();
    for element in body.find_children("p") {
        let paragraph = read_runs(element, base_style, relationships, context)?;
        // An empty paragraph shows no bullet, and does not interrupt the numbers.
        if !paragraph.has_text() {
            continue;
        }
        let properties = element.find_child("pPr");
        let depth = properties.and_then(|element| element.parse_attribute("lvl")).unwrap_or(0).min(LEVEL_COUNT - 1);
        let marker = sequences.count_paragraph(depth, properties.and_then(read_bullet).unwrap_or(bullets[depth]));
        blocks.extend(context.finish_paragraph(paragraph, None, marker)?);
    }
    Ok(blocks)
}

fn read_runs(
    element: Element,
    base_style: TextStyle,
    relationships: &Relationships,
    context: &mut Context,
) -> Result<Paragraph> {
    let mut paragraph = Paragraph::default();
    for run in element.select_children() {
        let Some(url) = run.find_path(&["rPr", "hlinkClick"]).and_then(|link| relationships.find_url(link)) else {
            push_run(run, base_style, &mut paragraph);
            continue;
        };
        context.count_expansion(url.len())?;
        let start_offset = paragraph.start_link(url);
        push_run(run, base_style, &mut paragraph);
        paragraph.end_link(start_offset, url, base_style);
    }
    Ok(paragraph)
}

fn push_run(run: Element, mut style: TextStyle, paragraph: &mut Paragraph) {
    let mut text = match run.name() {
        "r" | "fld" => run.find_child("t").map(Element::collect_text).unwrap_or_default(),
        "br" => "\n".into(),
        "m" | "Choice" => return paragraph.push_value(&format_omml(run), style),
        _ => return,
    };
    if let Some(properties) = run.find_child("rPr") {
        style.is_struck_out = matches!(properties.get_attribute("strike"), Some("sngStrike" | "dblStrike"));
        // The Strict variant writes a percent sign.
        let baseline = properties.get_attribute("baseline").unwrap_or_default().trim_end_matches('%');
        style.position = match baseline.parse::<f64>() {
            Ok(offset) if offset > 0.0 => TextPosition::Superscript,
            Ok(offset) if offset < 0.0 => TextPosition::Subscript,
            _ => TextPosition::Baseline,
        };
        let get_font = |name| {
            let typeface = properties.find_child(name).and_then(|font| font.get_attribute("typeface"));
            Font::from_name(typeface.unwrap_or_default())
        };
        text = get_font("latin").decode_text(get_font("sym").decode_private_chars(text));
    }
    paragraph.push_text(&text, style);
}
