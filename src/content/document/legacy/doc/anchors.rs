//! The notes, comments and floating shapes, by the character position that refers to them.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::file::{Structure, Subdocument, WordFile};
use super::notes::list_note_marks;
use crate::base::phrase::truncate_chars;
use crate::content::document::legacy::binary::{ByteReader, get_u16, get_u32};
use crate::content::document::legacy::drawing::{GROUP_CONTAINER, Record, Shape, list_shape_containers};
use crate::content::document::legacy::story::NoteKind;

const COMMENT_REFERENCE_SIZE: usize = 30;
const SHAPE_ANCHOR_SIZE: usize = 26;
const TEXT_BOX_SIZE: usize = 22;
/// The limit of the format. Each comment repeats the name.
const MAX_AUTHOR_CHARS: usize = 55;

pub enum Anchor {
    Note {
        kind: NoteKind,
        /// `None` if the character at the anchor is the mark.
        mark: Option<String>,
        range: Range<usize>,
    },
    Comment {
        author: String,
        range: Range<usize>,
    },
    /// One shape, or the members of a group.
    Shapes(Vec<Shape>),
}

pub fn collect_anchors(file: &WordFile) -> HashMap<usize, Anchor> {
    let mut anchors = HashMap::new();
    let note_parts = [
        (NoteKind::Footnote, Structure::FootnoteReferences, Subdocument::Footnotes, Structure::FootnoteRanges),
        (NoteKind::Endnote, Structure::EndnoteReferences, Subdocument::Endnotes, Structure::EndnoteRanges),
    ];
    for (kind, references, subdocument, ranges) in note_parts {
        let references = file.get_stories(Subdocument::Body, references, 2);
        let marks = list_note_marks(file, kind, &references);
        for ((reference, mark), story) in references.iter().zip(marks).zip(file.get_stories(subdocument, ranges, 0)) {
            anchors.insert(reference.range.start, Anchor::Note { kind, mark, range: story.range });
        }
    }

    let mut author_reader = ByteReader::new(file.get_structure(Structure::CommentAuthors));
    let authors: Vec<_> = std::iter::from_fn(|| author_reader.read_string()).collect();
    let references = file.get_stories(Subdocument::Body, Structure::CommentReferences, COMMENT_REFERENCE_SIZE);
    let stories = file.get_stories(Subdocument::Comments, Structure::CommentRanges, 0);
    for (reference, story) in references.iter().zip(stories) {
        let author = get_u16(reference.data, 20).and_then(|index| authors.get(usize::from(index)));
        let author = truncate_chars(author.map_or("", String::as_str), MAX_AUTHOR_CHARS).into();
        anchors.insert(reference.range.start, Anchor::Comment { author, range: story.range });
    }

    let mut shapes = collect_top_level_shapes(file.get_structure(Structure::Drawings));
    let shape_parts =
        [(Subdocument::Body, Structure::BodyShapeAnchors), (Subdocument::Headers, Structure::HeaderShapeAnchors)];
    for (subdocument, structure) in shape_parts {
        for reference in file.get_stories(subdocument, structure, SHAPE_ANCHOR_SIZE) {
            if let Some(members) = get_u32(reference.data, 0).and_then(|shape_id| shapes.remove(&shape_id)) {
                anchors.insert(reference.range.start, Anchor::Shapes(members));
            }
        }
    }
    anchors
}

/// Each shape or group of the drawings, by its identifier.
fn collect_top_level_shapes(bytes: &[u8]) -> HashMap<u32, Vec<Shape>> {
    let mut shapes = HashMap::new();
    // A record of defaults comes first, and one byte precedes each drawing.
    let mut offset = Record::parse(bytes).map_or(0, Record::size) + 1;
    while let Some(drawing) = bytes.get(offset..).and_then(Record::parse) {
        offset += drawing.size() + 1;
        for record in drawing.filter_children(GROUP_CONTAINER).flat_map(Record::children) {
            let members: Vec<_> = list_shape_containers(record).into_iter().map(Shape::from_container).collect();
            if let Some(first_member) = members.first() {
                shapes.insert(first_member.id, members);
            }
        }
    }
    shapes
}

/// The story of each text box, by its shape identifier.
pub fn collect_text_boxes(file: &WordFile) -> BTreeMap<u32, Vec<Range<usize>>> {
    let parts = [
        (Subdocument::BodyTextBoxes, Structure::BodyTextBoxRanges),
        (Subdocument::HeaderTextBoxes, Structure::HeaderTextBoxRanges),
    ];
    let mut text_boxes: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (subdocument, structure) in parts {
        let mut stories = file.get_stories(subdocument, structure, TEXT_BOX_SIZE);
        // The last entry, and those flagged as reusable, belong to no shape.
        stories.pop();
        for story in stories.into_iter().filter(|story| get_u16(story.data, 8) == Some(0)) {
            text_boxes.entry(get_u32(story.data, 14).unwrap_or(0)).or_default().push(story.range);
        }
    }
    text_boxes
}
