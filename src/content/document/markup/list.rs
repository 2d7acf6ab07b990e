//! Computes the numbers of a multi-level list.

use super::block::BULLET;
use crate::content::document::number_format::NumberStyle;

/// Word has 9 levels and OpenDocument 10. A deeper item is numbered on the last level.
pub const LEVEL_COUNT: usize = 10;
/// A marker pattern is repeated for every item, so a longer one is truncated.
const MAX_PATTERN_CHARS: usize = 100;

pub struct ListMarker {
    pub depth: usize,
    pub text: String,
}

#[derive(Clone, Default)]
pub struct ListLevel {
    /// `None` if the level shows no number.
    pub style: Option<NumberStyle>,
    pub start: u32,
    /// The marker, with `%1` for the number of the first level and so on.
    pub pattern: String,
    /// The level restarts after an item with a smaller depth than this. `None` means its own depth.
    pub restart_depth: Option<usize>,
    /// True if the numbers of all levels are shown in decimal.
    pub is_legal: bool,
}

impl ListLevel {
    pub fn new(style: Option<NumberStyle>, start: u32, pattern: &str) -> Self {
        Self { style, start, pattern: pattern.chars().take(MAX_PATTERN_CHARS).collect(), ..Self::default() }
    }

    pub fn new_bullet() -> Self {
        Self::new(None, 1, BULLET)
    }
}

pub type ListLevels = [ListLevel; LEVEL_COUNT];

/// The number of the latest item on each level.
#[derive(Clone, Copy, Default)]
pub struct ListCounters([Option<u32>; LEVEL_COUNT]);

impl ListCounters {
    /// Counts an item, which has the number `restart_number` if that is given.
    pub fn count_item(&mut self, levels: &ListLevels, depth: usize, restart_number: Option<u32>) -> ListMarker {
        let depth = depth.min(LEVEL_COUNT - 1);
        for (index, (counter, level)) in self.0.iter_mut().zip(levels).enumerate() {
            if index < depth {
                // A skipped level counts as one item.
                counter.get_or_insert(level.start);
            } else if index == depth {
                let next_number = counter.map_or(level.start, |number| number.saturating_add(1));
                *counter = Some(restart_number.unwrap_or(next_number));
            } else if depth < level.restart_depth.unwrap_or(index) {
                *counter = None;
            }
        }
        ListMarker { depth, text: self.format_marker(levels, &levels[depth]) }
    }

    fn format_marker(&self, levels: &ListLevels, item_level: &ListLevel) -> String {
        let mut marker = item_level.pattern.clone();
        // In descending order, so that `%10` is not read as `%1`.
        for (index, level) in levels.iter().enumerate().rev() {
            if !marker.contains('%') {
                break;
            }
            let style = match level.style {
                Some(style) if item_level.is_legal && style != NumberStyle::DecimalZero => Some(NumberStyle::Decimal),
                style => style,
            };
            let number = style.map(|style| style.format_number(self.0[index].unwrap_or(level.start)));
            marker = marker.replace(&format!("%{}", index + 1), &number.unwrap_or_default());
        }
        marker.trim().into()
    }
}
