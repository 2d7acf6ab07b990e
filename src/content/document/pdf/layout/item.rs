//! A fragment or a ruled table, which column detection moves as a whole.

use hayro::kurbo::Rect;

use super::fragment::Fragment;

pub enum Item {
    Text(Fragment),
    Table { rect: Rect, sequence: usize, cells: Vec<Vec<String>> },
}

impl Item {
    pub fn get_rect(&self) -> Rect {
        match self {
            Self::Text(Fragment { rect, .. }) | Self::Table { rect, .. } => *rect,
        }
    }

    pub fn get_sequence(&self) -> usize {
        match self {
            Self::Text(fragment) => fragment.get_sequence(),
            Self::Table { sequence, .. } => *sequence,
        }
    }

    pub fn as_text(&self) -> Option<&Fragment> {
        if let Self::Text(fragment) = self { Some(fragment) } else { None }
    }
}
