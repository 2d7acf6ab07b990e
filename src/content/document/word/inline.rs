//! The content of a paragraph: runs, links, content controls and equations.

use super::field::{apply_instruction, format_url};
use super::reader::{NoteKind, WordReader};
use super::styles::RunProperties;
use crate::content::document::error::Result;
use crate::content::document::markdown::TextStyle;
use crate::content::document::markup::math::format_omml;
use crate::content::document::markup::paragraph::Paragraph;
use crate::content::document::markup::symbol_font::Font;
use crate::content::document::xml_tree::Element;

impl WordReader<'_> {
    pub fn read_inline(&mut self, element: Element, inherited: RunProperties, paragraph: &mut Paragraph) -> Result<()> {
        let style = TextStyle { is_struck_out: self.is_deleted, ..TextStyle::default() };
        match element.name() {
            "r" => self.read_run(element, inherited, paragraph)?,
            "oMath" | "oMathPara" => paragraph.push_value(&format_omml(element), style),
            "del" | "moveFrom" => self.run_as_deleted(true, |this| this.read_inlines(element, inherited, paragraph))?,
            "sdt" if let Some(checkbox) = element.find_path(&["sdtPr", "checkbox"]) => {
                paragraph.push_checkbox(checkbox.get_toggle("checked") == Some(true), style);
            }
            "hyperlink" if let Some(target) = self.relationships.find_url(element) => {
                self.context.count_expansion(target.len())?;
                let url = format_url(target, element.get_attribute("anchor"));
                let start_offset = paragraph.start_link(&url);
                self.read_inlines(element, inherited, paragraph)?;
                paragraph.end_link(start_offset, &url, style);
            }
            "fldSimple" => {
                let start_offset = paragraph.text_offset();
                self.read_inlines(element, inherited, paragraph)?;
                apply_instruction(element.get_attribute("instr").unwrap_or_default(), start_offset, paragraph, style);
            }
            "subDoc" => self.read_drawing(element, paragraph, style)?,
            name if name.ends_with("Pr") => {}
            _ => self.read_inlines(element, inherited, paragraph)?,
        }
        Ok(())
    }

    fn read_inlines(&mut self, parent: Element, inherited: RunProperties, paragraph: &mut Paragraph) -> Result<()> {
        for child in parent.select_children() {
            self.read_inline(child, inherited, paragraph)?;
        }
        Ok(())
    }

    fn read_run(&mut self, run: Element, inherited: RunProperties, paragraph: &mut Paragraph) -> Result<()> {
        let (mut style, font) = self.styles.resolve_run(run, inherited);
        style.is_struck_out |= self.is_deleted;
        let mut children = run.select_children();
        while let Some(child) = children.next() {
            match child.name() {
                "rPr" => {}
                "fldChar" => self.fields.read_mark(child, paragraph, style),
                "instrText" | "delInstrText" => self.fields.push_instruction(&child.collect_text()),
                _ if self.fields.is_in_nested_result() => {}
                name @ ("footnoteReference" | "endnoteReference") => {
                    let kind = if name == "footnoteReference" { NoteKind::Footnote } else { NoteKind::Endnote };
                    let has_custom_mark = child.get_flag("customMarkFollows") == Some(true);
                    let custom_mark = has_custom_mark.then(|| children.next().and_then(|mark| get_text(mark, font)));
                    let custom_mark = custom_mark.map(|mark| mark.unwrap_or_else(|| "*".into()));
                    let mark = self.read_note(kind, child, custom_mark, &mut paragraph.asides)?;
                    mark.iter().for_each(|mark| paragraph.push_note_mark(mark, style));
                }
                "commentReference" => _ = self.read_note(NoteKind::Comment, child, None, &mut paragraph.asides)?,
                "ruby" => self.read_ruby(child, inherited, paragraph, style)?,
                _ if let Some(text) = get_text(child, font) => paragraph.push_text(&text, style),
                _ => self.read_drawing(child, paragraph, style)?,
            }
        }
        Ok(())
    }

    /// The phonetic guide follows its base text in parentheses.
    fn read_ruby(
        &mut self,
        ruby: Element,
        inherited: RunProperties,
        paragraph: &mut Paragraph,
        style: TextStyle,
    ) -> Result<()> {
        for base in ruby.find_children("rubyBase") {
            self.read_inlines(base, inherited, paragraph)?;
        }
        for guide in ruby.find_children("rt") {
            paragraph.push_mark("(", style);
            self.read_inlines(guide, inherited, paragraph)?;
            paragraph.push_mark(")", style);
        }
        Ok(())
    }
}

/// `None` if this child of a run is not text.
fn get_text(element: Element, font: Font) -> Option<String> {
    match element.name() {
        "t" | "delText" => Some(font.decode_text(element.collect_text()).replace(['\n', '\r'], " ")),
        "tab" | "ptab" => Some("\t".into()),
        "br" | "cr" => Some("\n".into()),
        "noBreakHyphen" => Some("-".into()),
        "sym" | "symEx" => {
            let code = u32::from_str_radix(element.get_attribute("char")?, 16).ok()?;
            let font = Font::from_name(element.get_attribute("font").unwrap_or_default());
            Some(font.decode_char(char::from_u32(code)?).into())
        }
        // The first alternative of `mc:AlternateContent`.
        "Choice" => get_text(element.children().next()?, font),
        _ => None,
    }
}
