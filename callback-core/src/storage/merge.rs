use alloc::vec::Vec;

/// Merges the sorted stretches `items[..split]` and `items[split..]`; on a tie, the first goes first.
///
/// A short tail costs little more than one `memmove`. It needs spare capacity for a copy of the
/// tail, and does not allocate if that was reserved.
pub fn merge_tail<T: Copy, R: Ord>(items: &mut Vec<T>, split: usize, rank: impl Fn(&T) -> R) {
    let len = items.len();
    items.extend_from_within(split..);
    let mut unmerged = split;
    for remaining in (1..=len - split).rev() {
        let item = items[len + remaining - 1];
        let at = items[..unmerged].partition_point(|it| rank(it) <= rank(&item));
        items.copy_within(at..unmerged, at + remaining);
        items[at + remaining - 1] = item;
        unmerged = at;
    }
    items.truncate(len);
}
