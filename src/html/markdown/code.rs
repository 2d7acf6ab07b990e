//! Writes inline code and code blocks.

use super::super::tags::is_block;
use super::Writer;

impl<'a> Writer<'a> {
    /// Appends the text unchanged, with line breaks for `<br>` and for lines that are elements.
    fn collect_code(&self, index: usize, code: &mut String) {
        for child in self.dom.children(index) {
            let node = &self.dom.nodes[child];
            code.push_str(if node.tag == "br" { "\n" } else { node.text });
            self.collect_code(child, code);
            let is_followed_by_newline =
                || self.dom.nodes.get(node.end).is_some_and(|next| next.text.starts_with('\n'));
            if is_block(node.tag)
                && !matches!(node.tag, "td" | "th")
                && !code.is_empty()
                && !code.ends_with('\n')
                && !is_followed_by_newline()
            {
                code.push('\n');
            }
        }
    }

    pub(super) fn write_inline_code(&mut self, index: usize) {
        if !self.is_single_line && self.dom.has_descendant(index, |tag| tag == "pre") {
            return self.write_children(index);
        }
        let mut code = String::new();
        self.collect_code(index, &mut code);
        if !self.is_single_line && self.dom.nodes[index].tag == "code" && code.trim().matches('\n').count() > 1 {
            return self.write_code_block(index);
        }
        self.has_pending_space |= code.starts_with(char::is_whitespace);
        match code.trim().replace('\n', " ") {
            text if text.is_empty() => {}
            text if text.contains('`') => self.emit(&format!("`` {text} ``")),
            text => self.emit(&format!("`{text}`")),
        }
        self.has_pending_space |= code.ends_with(char::is_whitespace);
    }

    pub(super) fn write_code_block(&mut self, index: usize) {
        let mut code = String::new();
        self.collect_code(index, &mut code);
        if code.trim().is_empty() {
            return;
        }
        let fence = "`".repeat(code.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
        // Code inside a list starts at the margin all the same, so that it can be copied as it is.
        let indent = std::mem::take(&mut self.indent);
        self.pending_markers.clear();
        (self.pending_newline_count, self.line_start) = (2, 0);
        self.emit(&format!(
            "{fence}{}\n{}\n{fence}",
            self.detect_language(index).unwrap_or_default(),
            code.trim_matches('\n')
        ));
        (self.indent, self.pending_newline_count) = (indent, 2);
    }

    fn detect_language(&self, index: usize) -> Option<&'a str> {
        let nearby =
            [index].into_iter().chain(self.dom.children(index).take(2)).chain(self.dom.ancestors(index).take(2));
        let language = nearby.map(|other| &self.dom.nodes[other]).find_map(|node| {
            let prefixes = ["language-", "lang-", "highlight-source-", "highlight-"];
            let by_class =
                node.classes().find_map(|class| prefixes.iter().find_map(|prefix| class.strip_prefix(prefix)));
            by_class.or_else(|| node.attribute("data-language"))
        });
        language.filter(|name| {
            !matches!(*name, "default" | "none")
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+#-".contains(&byte))
        })
    }
}
