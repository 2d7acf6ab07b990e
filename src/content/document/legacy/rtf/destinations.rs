//! Classifies a group by its first control word.

use super::syntax::{Node, find_parameter, get_destination, iterate_groups};
use crate::content::document::legacy::story::NoteKind;

/// Text that stands apart from the story that contains its group.
pub enum StoryKind {
    /// `is_numbered` is false for a note with a custom mark, which is in the text before it.
    Note {
        kind: NoteKind,
        is_numbered: bool,
    },
    Comment,
    Header,
    Footer,
    TextBox,
}

pub enum Destination {
    /// Its text belongs to the current story.
    Inline,
    /// Only its groups are read.
    Container,
    Skipped,
    Story(StoryKind),
    CommentAuthor,
    ListMarker,
    Field,
    Picture,
    Shape,
    Object,
    Equation,
    NestedRow,
    /// A pair of groups with the same content, of which the second is in Unicode.
    UnicodePair,
}

pub fn classify_group(group: &[Node]) -> Destination {
    let is_optional = matches!(group, [Node::Control("*", _), ..]);
    match get_destination(group).unwrap_or_default() {
        "footnote" => Destination::Story(classify_note(group)),
        "atnauthor" => Destination::CommentAuthor,
        "annotation" => Destination::Story(StoryKind::Comment),
        "header" | "headerl" | "headerr" | "headerf" => Destination::Story(StoryKind::Header),
        "footer" | "footerl" | "footerr" | "footerf" => Destination::Story(StoryKind::Footer),
        "shptxt" | "dptxbxtext" => Destination::Story(StoryKind::TextBox),
        "listtext" | "pntext" => Destination::ListMarker,
        "field" => Destination::Field,
        "pict" | "NeXTGraphic" => Destination::Picture,
        "shpinst" => Destination::Shape,
        "object" => Destination::Object,
        "moMath" => Destination::Equation,
        "nesttableprops" => Destination::NestedRow,
        "upr" => Destination::UnicodePair,
        "shp" | "shpgrp" | "shppict" | "do" | "mmath" | "moMathPara" => Destination::Container,
        "fldrslt" | "ud" => Destination::Inline,
        // Tables and metadata.
        "fonttbl" | "colortbl" | "stylesheet" | "listtable" | "listoverridetable" | "revtbl" | "filetbl" | "info" => {
            Destination::Skipped
        }
        // Copies of content for older readers.
        "nonshppict" | "shprslt" | "nonesttables" | "mmathPict" => Destination::Skipped,
        // Instructions, index entries and note separators.
        "fldinst" | "sp" | "pn" | "xe" | "tc" | "tcn" | "bkmkstart" | "bkmkend" | "template" | "ftnsep" | "ftnsepc"
        | "ftncn" | "aftnsep" | "aftnsepc" | "aftncn" | "moMathParaPr" | "mmathPr" => Destination::Skipped,
        _ if is_optional => Destination::Skipped,
        _ => Destination::Inline,
    }
}

fn classify_note(group: &[Node]) -> StoryKind {
    let kind = if find_parameter(group, "ftnalt").is_some() { NoteKind::Endnote } else { NoteKind::Footnote };
    let is_numbered = iterate_groups(group).chain([group]).any(|nodes| find_parameter(nodes, "chftn").is_some());
    StoryKind::Note { kind, is_numbered }
}
