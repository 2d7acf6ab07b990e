//! Which of several entries is the largest and which the newest, in words.

use schemars::JsonSchema;
use serde::Deserialize;

use super::entry_text::{format_entry_line, get_noun};
use crate::base::extrema::{Extrema, Extremum};
use crate::base::phrase::{join_truncated, select_plural};
use crate::base::size::format_exact_size;
use crate::fs::{Entry, EntryKind, SortOrder};
use crate::tool_api::{Page, TextWriter};

/// The most names that the summary of a listing has.
const MAX_SUMMARY_NAMES: usize = 12;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Measure {
    Size,
    Modified,
}

struct Adjectives {
    more: &'static str,
    less: &'static str,
    most: &'static str,
    least: &'static str,
    equal: &'static str,
}

impl Measure {
    /// `requested`, or both measures.
    pub fn select(requested: Option<Self>) -> impl Iterator<Item = Self> {
        [Self::Size, Self::Modified].into_iter().filter(move |&measure| requested.is_none_or(|only| only == measure))
    }

    fn get_key(self, entry: &Entry) -> Option<i128> {
        match self {
            Self::Size => entry.size.map(i128::from),
            Self::Modified => entry.modified.map(i128::from),
        }
    }

    pub fn find_extrema<'a>(self, entries: impl IntoIterator<Item = &'a Entry>) -> Extrema<&'a Entry> {
        Extrema::from_items(entries, |entry| self.get_key(entry))
    }

    /// "at 4 bytes", or "modified" and a time. `entry` must have this measure.
    fn describe(self, entry: &Entry) -> String {
        match self {
            Self::Size => format!("at {}", format_exact_size(entry.size.unwrap_or(0))),
            Self::Modified => format!("modified {}", entry.modified_iso.as_deref().unwrap_or_default()),
        }
    }

    fn get_adjectives(self) -> Adjectives {
        match self {
            Self::Size => Adjectives {
                more: "larger",
                less: "smaller",
                most: "largest",
                least: "smallest",
                equal: "the same size",
            },
            Self::Modified => Adjectives {
                more: "newer",
                less: "older",
                most: "newest, most recently modified",
                least: "oldest",
                equal: "equally new",
            },
        }
    }

    /// Compares entries that the caller named, each given with its label. `None` unless two have this measure.
    /// The winner comes first and alone, or small models swap the names.
    pub fn compare(self, entries: &[(&str, &Entry)]) -> Option<String> {
        let extrema = Extrema::from_items(entries.iter().copied(), |(_, entry)| self.get_key(entry));
        let (max, min) = extrema.max.zip(extrema.min).filter(|_| extrema.item_count > 1)?;
        let join_labels = |rank: &Extremum<(&str, &Entry)>| {
            join_truncated(rank.items.iter().map(|(label, _)| label), 4, rank.tie_count)
        };
        let (winners, losers) = (join_labels(&max), join_labels(&min));
        let (max_value, min_value) = (self.describe(max.items[0].1), self.describe(min.items[0].1));
        let Adjectives { more, less, most, least, equal } = self.get_adjectives();
        let is = select_plural(max.tie_count, "is", "are");
        Some(match extrema.item_count {
            _ if max.key == min.key => format!("{winners} are {equal}, {max_value}."),
            2 => format!("The {more} one is {winners}, {max_value} (the {less}: {losers}, {min_value})."),
            count => format!("The {most} of the {count} {is} {winners}, {max_value} (the {least}: {losers})."),
        })
    }

    /// Names the greatest and least of some files, which `scope` describes. `None` if the greatest is tied.
    pub fn describe_extremes(self, max: Option<&Entry>, min: Option<&Entry>, scope: &str) -> Option<String> {
        let (max, Adjectives { most, least, .. }) = (max?, self.get_adjectives());
        let min_clause = match min {
            Some(min) if min.path != max.path => format!(" (the {least}: {}, {})", min.path, self.describe(min)),
            _ => String::new(),
        };
        Some(format!("The {most} {scope} is {}, {}{min_clause}.", max.path, self.describe(max)))
    }
}

/// Ends the summary of a listing: with the names if they are few, and the winners if it is sorted by size or time.
pub fn conclude_listing(page: &Page<Entry>, order: SortOrder, get_label: impl Fn(&Entry) -> &str) -> String {
    let names = match page.is_complete() && (1..=MAX_SUMMARY_NAMES).contains(&page.len()) {
        true => format!(": {}.", join_truncated(page.iter().map(&get_label), MAX_SUMMARY_NAMES, page.len())),
        false => format!("{}.", page.describe_range()),
    };
    let (measure, adjective) = match order {
        SortOrder::Size if page.is_first() => (Measure::Size, "largest"),
        SortOrder::Modified if page.is_first() => (Measure::Modified, "newest"),
        _ => return names,
    };
    let describe_winners = |kind: EntryKind| {
        let max = measure.find_extrema(page.iter().filter(|entry| entry.kind == kind)).max?;
        let labels = join_truncated(max.items.iter().map(|entry| get_label(entry)), 3, max.tie_count);
        let (noun, value) = (get_noun(kind), measure.describe(max.items[0]));
        Some(match max.tie_count {
            1 => format!("{adjective} {noun} is {labels}, {value}"),
            _ => format!("{adjective} {noun}s are {labels}, each {value}"),
        })
    };
    let leading_kind = page.first().map(|entry| entry.kind).filter(|&kind| kind != EntryKind::File);
    let winners: Vec<_> = [EntryKind::File].into_iter().chain(leading_kind).filter_map(describe_winners).collect();
    if winners.is_empty() { names } else { format!("{names} The {}.", winners.join("; the ")) }
}

pub fn write_entries(page: &Page<Entry>, text: &mut TextWriter) {
    page.iter().for_each(|entry| text.write_item(format_entry_line(entry)));
}

/// Closes a complete listing. Small models ask for the largest or newest file without `sort`, and then guess.
pub fn write_extremes(page: &Page<Entry>, text: &mut TextWriter) {
    let files = page.iter().filter(|entry| entry.kind == EntryKind::File);
    if !page.is_complete() || files.clone().count() <= 2 {
        return;
    }
    for measure in Measure::select(None) {
        let extrema = measure.find_extrema(files.clone());
        let (max, min) = (extrema.get_unique_max().copied(), extrema.get_unique_min().copied());
        if let Some(sentence) = measure.describe_extremes(max, min, "of these files") {
            text.write_line(sentence);
        }
    }
}
