//! Lists that are returned a page at a time.

use std::num::NonZeroUsize;
use std::ops::{Deref, Range};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::context::Context;
use super::tool::{Continuation, continue_with};
use super::truncation::Truncatable;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
pub struct Paging {
    /// The most items to return. Totals always cover all items. Default 50.
    limit: Option<NonZeroUsize>,
    /// How many items to skip, for a later page. Default 0.
    offset: Option<usize>,
}

impl Paging {
    pub fn with_limit(limit: Option<NonZeroUsize>) -> Self {
        Self { limit, offset: None }
    }

    /// The indexes that the page covers.
    pub fn get_window(&self, cx: &Context) -> Range<usize> {
        // No item is smaller than this, so gathering more would be wasted work.
        const MIN_ITEM_BYTES: usize = 20;
        let limit = self.limit.map_or(50, NonZeroUsize::get).min(cx.limits().result_bytes / MIN_ITEM_BYTES);
        let offset = self.offset.unwrap_or(0);
        offset..offset.saturating_add(limit)
    }

    /// Takes the page from a sequence of `total` items that starts at offset 0.
    pub fn slice_page<T, U>(
        &self,
        items: impl IntoIterator<Item = T>,
        total: usize,
        cx: &Context,
        convert: impl FnMut(T) -> U,
    ) -> Page<U> {
        let window = self.get_window(cx);
        self.build_page(items.into_iter().skip(window.start).take(window.len()).map(convert).collect(), total, cx)
    }

    /// Wraps items that are already the window's.
    pub fn build_page<T>(&self, items: Vec<T>, total: usize, cx: &Context) -> Page<T> {
        let offset = self.offset.unwrap_or(0);
        if offset >= total && total > 0 {
            cx.add_note(format!("Offset {offset} is past the end: the last is at offset {}.", total - 1));
        }
        Page { items, offset, total }
    }
}

/// Serializes as its items.
#[derive(Serialize, JsonSchema)]
#[serde(transparent)]
pub struct Page<T> {
    items: Vec<T>,
    #[serde(skip)]
    offset: usize,
    #[serde(skip)]
    total: usize,
}

impl<T> Page<T> {
    /// The start of a list of `total` items.
    pub fn from_start(items: Vec<T>, total: usize) -> Self {
        Self { items, offset: 0, total }
    }

    pub fn total(&self) -> usize {
        self.total
    }

    pub fn is_first(&self) -> bool {
        self.offset == 0
    }

    pub fn is_complete(&self) -> bool {
        self.items.len() >= self.total
    }

    pub fn get_continuation(&self) -> Option<Continuation> {
        let end = self.offset + self.items.len();
        if end < self.total && !self.items.is_empty() { continue_with("offset", end) } else { None }
    }

    /// A clause for the summary, empty when the page holds everything.
    pub fn describe_range(&self) -> String {
        match (self.offset, self.items.len()) {
            _ if self.is_complete() => String::new(),
            (offset, 0) => format!("; none is left at offset {offset}"),
            (0, 1) => "; the first is shown".into(),
            (0, shown) => format!("; the first {shown} are shown"),
            (offset, shown) => format!("; numbers {} to {} are shown", offset + 1, offset + shown),
        }
    }
}

impl<T> Deref for Page<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T: Serialize> Truncatable for Page<T> {
    fn json_size(&self) -> usize {
        self.items.iter().map(measure_json).sum()
    }

    fn truncate_to(&mut self, bytes: usize) {
        let mut used = 0;
        let fitting = self.items.iter().take_while(|item| {
            used += measure_json(item);
            used <= bytes
        });
        self.items.truncate(fitting.count().max(1));
    }
}

/// The size of `item` in a list of the structured result.
pub fn measure_json(item: &impl Serialize) -> usize {
    super::file_text::to_json(item, &mut |_| ()).to_string().len() + 1
}
