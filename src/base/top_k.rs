//! The `k` smallest of many values, in memory proportional to `k`.

use super::merge::Merge;

pub struct TopK<T> {
    k: usize,
    values: Vec<T>,
    /// The smallest value dropped so far.
    cutoff: Option<T>,
}

impl<T: Ord> TopK<T> {
    pub fn new(k: usize) -> Self {
        Self { k, values: Vec::new(), cutoff: None }
    }

    /// False if `value` is sure to be dropped.
    pub fn may_keep(&self, value: &T) -> bool {
        self.cutoff.as_ref().is_none_or(|cutoff| value < cutoff)
    }

    pub fn push(&mut self, value: T) {
        if self.may_keep(&value) {
            self.values.push(value);
        }
        if self.values.len() > self.k.saturating_mul(2).max(16) {
            self.values.select_nth_unstable(self.k);
            self.cutoff = self.values.drain(self.k..).next();
        }
    }

    pub fn into_sorted_vec(mut self) -> Vec<T> {
        self.values.sort_unstable();
        self.values.truncate(self.k);
        self.values
    }
}

impl<T: Ord + Send> Merge for TopK<T> {
    fn merge(&mut self, other: Self) {
        other.values.into_iter().for_each(|value| self.push(value));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merge_keeps_smallest() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut values: Vec<u16> = (0..1000).map(|_| random.u16(..)).collect();
        let (mut first, mut second) = (TopK::new(20), TopK::new(20));
        values[..300].iter().for_each(|&value| first.push(value));
        values[300..].iter().for_each(|&value| second.push(value));
        first.merge(second);
        values.sort_unstable();
        assert_eq!(first.into_sorted_vec(), values[..20]);
    }
}
