//! Reads the tree of an RTF document into stories.

use std::mem::{replace, take};

use super::destinations::{Destination, StoryKind, classify_group};
use super::encoding::{TextDecoder, decode_nested_text, decode_plain_text};
use super::header::Header;
use super::math::format_equation;
use super::objects::{find_shape_property, parse_form_field};
use super::state::GroupState;
use super::syntax::{Node, filter_groups, find_group, find_parameter, iterate_groups};
use crate::content::document::legacy::builder::{DocumentBuilder, create_object_omission};
use crate::content::document::legacy::field::{compute_field_text, find_field_omission, find_link_target};
use crate::content::document::legacy::numbering::{Numbering, WORD_LEVEL_COUNT, normalize_marker};
use crate::content::document::legacy::story::{ParagraphRole, Story, build_plain_blocks};
use crate::content::document::legacy::table::CellLayout;
use crate::content::document::markup::block::{BULLET, Block, format_comment_label};
use crate::content::document::markup::list::ListMarker;
use crate::content::document::markup::note::NoteCounter;
use crate::content::document::model::OmissionKind;

/// The cells that the last `\trowd` defined.
#[derive(Default)]
struct RowDefinition {
    layouts: Vec<CellLayout>,
    next_cell: CellLayout,
}

/// What a closing brace does not restore.
#[derive(Default)]
struct StoryState {
    story: Story,
    row: RowDefinition,
    /// The list marker of the current paragraph, as the writer showed it, or empty.
    stored_marker: String,
    comment_author: String,
    has_open_paragraph: bool,
}

pub struct Reader<'a> {
    pub builder: DocumentBuilder,
    header: &'a Header,
    numbering: Numbering,
    /// By `NoteKind`.
    note_counters: [NoteCounter; 2],
    current: StoryState,
}

impl<'a> Reader<'a> {
    pub fn new(header: &'a Header, numbering: Numbering) -> Self {
        let note_counters = header.note_formats.map(NoteCounter::new);
        Self { builder: DocumentBuilder::default(), header, numbering, note_counters, current: StoryState::default() }
    }

    pub fn read_story(&mut self, nodes: &[Node], parent_state: GroupState) -> Story {
        let parent = take(&mut self.current);
        let final_state = self.read_nodes(nodes, parent_state.derive_story_state());
        if self.current.has_open_paragraph {
            self.end_paragraph(final_state);
        }
        replace(&mut self.current, parent).story
    }

    /// Returns the state after the last node.
    fn read_nodes(&mut self, mut nodes: &[Node], mut state: GroupState) -> GroupState {
        loop {
            nodes = self.read_leading_text(nodes, &mut state);
            match nodes.split_off_first() {
                Some(Node::Group(group)) => self.read_group(group, state),
                Some(&Node::Control(name, parameter)) => self.read_control(name, parameter, &mut state),
                _ => return state,
            }
        }
    }

    /// Returns the nodes after the text.
    fn read_leading_text<'n, 'b>(&mut self, nodes: &'n [Node<'b>], state: &mut GroupState) -> &'n [Node<'b>] {
        let font = self.header.get_font(state.character.font_id);
        let mut decoder = TextDecoder::new(font.code_page, state.fallback_length);
        let node_count = nodes.iter().take_while(|node| decoder.consume_node(node)).count();
        if node_count > 0 {
            state.fallback_length = decoder.fallback_length;
            self.push_text(&font.glyphs.decode_text(decoder.take_text()), *state);
        }
        if decoder.has_undecodable_bytes {
            self.builder.add_omission(OmissionKind::UndecodableText);
        }
        &nodes[node_count..]
    }

    fn push_text(&mut self, text: &str, state: GroupState) {
        self.current.has_open_paragraph |= !text.trim().is_empty();
        self.current.story.push_text(text, state.character.to_text_style());
    }

    fn read_control(&mut self, name: &str, parameter: Option<i32>, state: &mut GroupState) {
        let StoryState { story, row, has_open_paragraph, .. } = &mut self.current;
        let nested_depth = state.paragraph.table_depth.max(2);
        match name {
            "par" => self.end_paragraph(*state),
            "sect" | "page" if *has_open_paragraph => self.end_paragraph(*state),
            "cell" => self.end_cell(*state, 1),
            "nestcell" => self.end_cell(*state, nested_depth),
            "row" => story.end_row(1, &row.layouts),
            "nestrow" => story.end_row(nested_depth, &row.layouts),
            "trowd" => *row = RowDefinition::default(),
            "trleft" if row.layouts.is_empty() => row.next_cell.left_edge = parameter.unwrap_or(0),
            "clvmrg" => row.next_cell.is_merged_with_above = true,
            "cellx" => {
                let next_cell = CellLayout { left_edge: parameter.unwrap_or(0), is_merged_with_above: false };
                row.layouts.push(replace(&mut row.next_cell, next_cell));
            }
            _ => state.apply_control(name, parameter),
        }
    }

    fn end_paragraph(&mut self, state: GroupState) {
        let role = self.assign_role(state);
        self.current.story.end_paragraph(role);
    }

    fn end_cell(&mut self, state: GroupState, table_depth: usize) {
        let role = self.assign_role(state);
        self.current.story.end_cell(ParagraphRole { table_depth, ..role });
    }

    /// A stored marker takes precedence over a computed number, because it covers every number format.
    fn assign_role(&mut self, state: GroupState) -> ParagraphRole {
        let paragraph = state.paragraph;
        self.current.has_open_paragraph = false;
        let instance_id = paragraph.list_instance_id.filter(|_| !state.character.is_deleted);
        let computed_marker = instance_id.and_then(|id| self.numbering.count_item(id, paragraph.list_level));
        let stored_marker = take(&mut self.current.stored_marker);
        // The stored form of a bullet can be a letter.
        let is_bullet = computed_marker.as_ref().is_some_and(|marker| marker.text == BULLET);
        let list_marker = if is_bullet || stored_marker.is_empty() {
            computed_marker
        } else {
            Some(ListMarker { depth: paragraph.list_level.min(WORD_LEVEL_COUNT), text: stored_marker })
        };
        let heading_level = paragraph.heading_level.or(self.header.heading_levels.get(&paragraph.style_id).copied());
        ParagraphRole { heading_level, list_marker, table_depth: paragraph.table_depth }
    }

    fn read_group(&mut self, group: &[Node], state: GroupState) {
        match classify_group(group) {
            Destination::Inline => _ = self.read_nodes(group, state),
            Destination::Container => iterate_groups(group).for_each(|child| self.read_group(child, state)),
            Destination::Skipped => {}
            Destination::UnicodePair => filter_groups(group, "ud").for_each(|child| self.read_group(child, state)),
            Destination::NestedRow => {
                let outer_row = take(&mut self.current.row);
                self.read_nodes(group, state);
                self.current.row = outer_row;
            }
            Destination::ListMarker => {
                let font = self.header.get_font(find_parameter(group, "f").or(state.character.font_id));
                let marker = font.glyphs.decode_text(decode_nested_text(group, font.code_page));
                self.current.stored_marker = normalize_marker(&marker).into();
            }
            Destination::Field => self.read_field(group, state),
            Destination::CommentAuthor => self.current.comment_author = decode_plain_text(group, self.header.code_page),
            Destination::Equation => {
                self.current.story.paragraph.separate_words();
                self.push_text(&format_equation(group, self.header.code_page), state);
                self.current.story.paragraph.separate_words();
            }
            Destination::Picture => self.add_picture(find_group(group, "picprop").unwrap_or_default(), state),
            Destination::Shape => self.read_shape(group, state),
            Destination::Object => self.read_object(group, state),
            Destination::Story(kind) => {
                let blocks = self.read_story(group, state).into_blocks();
                self.add_story(kind, blocks, state);
            }
        }
    }

    fn add_story(&mut self, kind: StoryKind, blocks: Vec<Block>, state: GroupState) {
        let StoryState { story, comment_author, .. } = &mut self.current;
        match kind {
            StoryKind::Note { kind, is_numbered } => {
                let mark = if is_numbered { self.note_counters[kind as usize].count_note() } else { "*".into() };
                story.add_note(kind, &mark, state.character.to_text_style(), blocks);
            }
            StoryKind::Comment => story.add_aside(&format_comment_label(Some(&take(comment_author))), blocks),
            StoryKind::Header => self.builder.add_header(blocks),
            StoryKind::Footer => self.builder.add_footer(blocks),
            StoryKind::TextBox => story.add_aside("Text box", blocks),
        }
    }

    fn read_field(&mut self, field: &[Node], state: GroupState) {
        let code_page = self.header.code_page;
        let code = find_group(field, "fldinst").unwrap_or_default();
        let instruction = decode_nested_text(code, code_page);
        if let Some(omission) = find_field_omission(&instruction) {
            self.builder.add_omission(omission);
        }
        if let Some(text) = compute_field_text(&instruction, parse_form_field(code, code_page).as_ref())
            && filter_groups(field, "fldrslt").all(|result| decode_nested_text(result, code_page).trim().is_empty())
        {
            self.push_text(&text, state);
        }
        let link =
            find_link_target(&instruction).map(|target| (self.current.story.paragraph.start_link(target), target));
        self.read_nodes(field, state);
        if let Some((start_offset, target)) = link {
            self.current.story.paragraph.end_link(start_offset, target, state.character.to_text_style());
        }
    }

    fn read_object(&mut self, object: &[Node], state: GroupState) {
        let class_name = decode_plain_text(find_group(object, "objclass").unwrap_or_default(), self.header.code_page);
        self.builder.add_omission(create_object_omission(&class_name));
        if let Some(result) = find_group(object, "result") {
            self.read_nodes(result, state);
        }
    }

    fn read_shape(&mut self, shape: &[Node], state: GroupState) {
        self.current.story.paragraph.separate_words();
        if find_shape_property(shape, "pib", self.header.code_page).is_some() {
            self.add_picture(shape, state);
        }
        if let Some(word_art_text) = find_shape_property(shape, "gtextUNICODE", self.header.code_page) {
            self.current.story.add_aside("Text box", build_plain_blocks(&word_art_text));
        }
        iterate_groups(shape).for_each(|child| self.read_group(child, state));
    }

    fn add_picture(&mut self, properties: &[Node], state: GroupState) {
        self.builder.has_pictures = true;
        let alt_text = find_shape_property(properties, "wzDescription", self.header.code_page).unwrap_or_default();
        self.current.story.paragraph.push_image(&alt_text, state.character.to_text_style());
    }
}
