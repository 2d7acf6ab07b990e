//! The maximum and minimum of some items, with one rule for ties: tied items share the rank, and none is the winner.

use std::cmp::Ordering;

use super::merge::Merge;

/// How many of the items that share a rank are kept.
const MAX_TIED_ITEMS: usize = 4;

pub struct Extrema<T> {
    pub max: Option<Extremum<T>>,
    pub min: Option<Extremum<T>>,
    /// How many items had a key.
    pub item_count: usize,
}

pub struct Extremum<T> {
    pub key: i128,
    /// The first few items with that key. Never empty.
    pub items: Vec<T>,
    pub tie_count: usize,
}

impl<T> Default for Extrema<T> {
    fn default() -> Self {
        Self { max: None, min: None, item_count: 0 }
    }
}

impl<T> Extrema<T> {
    /// An item with no key is left out. `build_item` is called only if the item is kept.
    pub fn add(&mut self, key: Option<impl Into<i128>>, build_item: impl Fn() -> T) {
        let Some(key) = key.map(Into::into) else { return };
        self.item_count += 1;
        update(&mut self.max, Ordering::Greater, key, 1, std::iter::once_with(&build_item));
        update(&mut self.min, Ordering::Less, key, 1, std::iter::once_with(&build_item));
    }

    pub fn from_items<K: Into<i128>>(items: impl IntoIterator<Item = T>, get_key: impl Fn(&T) -> Option<K>) -> Self
    where
        T: Clone,
    {
        let mut extrema = Self::default();
        items.into_iter().for_each(|item| extrema.add(get_key(&item), || item.clone()));
        extrema
    }

    /// The item with the greatest key, unless it is tied.
    pub fn get_unique_max(&self) -> Option<&T> {
        self.max.as_ref()?.get_unique()
    }

    /// The item with the least key, unless it is tied.
    pub fn get_unique_min(&self) -> Option<&T> {
        self.min.as_ref()?.get_unique()
    }
}

impl<T> Extremum<T> {
    fn get_unique(&self) -> Option<&T> {
        self.items.first().filter(|_| self.tie_count == 1)
    }
}

impl<T: Send> Merge for Extrema<T> {
    fn merge(&mut self, other: Self) {
        self.item_count += other.item_count;
        for (own, other, better) in
            [(&mut self.max, other.max, Ordering::Greater), (&mut self.min, other.min, Ordering::Less)]
        {
            if let Some(Extremum { key, items, tie_count }) = other {
                update(own, better, key, tie_count, items.into_iter());
            }
        }
    }
}

/// `better` is how a key that replaces `current` compares to it.
fn update<T>(
    current: &mut Option<Extremum<T>>,
    better: Ordering,
    key: i128,
    tie_count: usize,
    items: impl Iterator<Item = T>,
) {
    match current {
        Some(extremum) if key == extremum.key => {
            extremum.tie_count += tie_count;
            extremum.items.extend(items.take(MAX_TIED_ITEMS - extremum.items.len()));
        }
        Some(extremum) if key.cmp(&extremum.key) != better => {}
        _ => *current = Some(Extremum { key, items: items.collect(), tie_count }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tie_across_merged_parts_has_no_winner() {
        let build = |items: &[(&'static str, u8)]| Extrema::from_items(items.iter().copied(), |&(_, size)| Some(size));
        let mut extrema = build(&[("a", 9), ("b", 2)]);
        assert_eq!(extrema.get_unique_max(), Some(&("a", 9)));
        extrema.merge(build(&[("c", 9), ("d", 1)]));
        assert_eq!((extrema.get_unique_max(), extrema.get_unique_min()), (None, Some(&("d", 1))));
        assert_eq!((extrema.item_count, extrema.max.unwrap().items), (4, vec![("a", 9), ("c", 9)]));
    }
}
