//! Combines the results of threads that each accumulated a part of one job.

use std::ops::{Deref, DerefMut};

pub trait Merge: Send {
    /// Adds `other` to this. The order of merging must not matter to the caller.
    fn merge(&mut self, other: Self);
}

impl Merge for () {
    fn merge(&mut self, _: Self) {}
}

impl Merge for bool {
    fn merge(&mut self, other: Self) {
        *self |= other;
    }
}

impl<T: Send> Merge for Vec<T> {
    fn merge(&mut self, mut other: Self) {
        self.append(&mut other);
    }
}

impl<A: Merge, B: Merge> Merge for (A, B) {
    fn merge(&mut self, other: Self) {
        self.0.merge(other.0);
        self.1.merge(other.1);
    }
}

/// A thread's own copy of a matcher or buffer, which merging discards.
pub struct Scratch<T>(pub T);

impl<T: Send> Merge for Scratch<T> {
    fn merge(&mut self, _: Self) {}
}

impl<T> Deref for Scratch<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Scratch<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
