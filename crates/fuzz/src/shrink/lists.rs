//! Searches that remove items from arrays, bytes and strings.

use super::{Search, Searches};
use crate::{
    Scalar,
    value::{Unit, Value},
};
use alloy_primitives::U256;

pub(super) fn cuts(_: &Value) -> Searches {
    Searches::from([Cut::boxed(Along::Nothing), Cut::boxed(Along::Twins)])
}

pub(super) fn related_cuts(_: &Value) -> Searches {
    Searches::from([Cut::boxed(Along::Positions)])
}

/// What else changes when a list is cut, for tests that need it to stay in step.
#[derive(Clone, Copy, PartialEq)]
enum Along {
    Nothing,
    /// Later lists of the same length lose the same items.
    Twins,
    /// Numbers that could be the list's length, or an index past the cut, go down.
    Positions,
}

/// Removes from each list in turn all its items, then halves, quarters and so on down to single ones.
struct Cut {
    along: Along,
    list: usize,
    start: usize,
    count: usize,
}

impl Cut {
    fn boxed(along: Along) -> Box<dyn Search> {
        Box::new(Self { along, list: 0, start: 0, count: usize::MAX })
    }

    fn apply(&self, best: &Value, len: usize) -> Value {
        let cut = self.start..len.min(self.start + self.count);
        let mut value = best.clone();
        let mut index = 0;
        value.edit_lists(&mut |items| {
            if index == self.list || (self.along == Along::Twins && index > self.list && items.len() == len) {
                items.drain(cut.clone());
            }
            index += 1;
        });
        if self.along == Along::Positions {
            let positions = U256::from(cut.end)..=U256::from(len);
            value.edit_numbers(&mut |number| {
                if matches!(number.unit, Unit::Scalar(Scalar::Uint(_))) && positions.contains(&number.size) {
                    number.size -= U256::from(cut.len());
                }
            });
        }
        value
    }
}

impl Search for Cut {
    fn propose(&mut self, best: &Value) -> Option<Value> {
        for len in best.list_lens().skip(self.list) {
            if self.start >= len {
                (self.start, self.count) = (0, self.count / 2);
            }
            self.count = self.count.min(len);
            if self.count > 0 {
                return Some(self.apply(best, len));
            }
            (self.list, self.start, self.count) = (self.list + 1, 0, usize::MAX);
        }
        None
    }

    fn missed(&mut self) {
        self.start += self.count;
    }
}
