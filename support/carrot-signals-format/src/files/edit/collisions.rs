//! A three-way merge of text, as fine as one field.
//!
//! A merge by lines would have neighbouring entries collide, and two fields of one entry.

use std::{
    hash::Hash,
    ops::Range,
    time::{Duration, Instant},
};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use crate::syntax::Tree;

/// One of the two parties to a [`Conflict`](crate::Conflict).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The unsaved edits.
    Mine,
    /// The program that changed the file on the disk.
    Theirs,
}

struct Edit<'a> {
    side: Side,
    /// In the base.
    range: Range<usize>,
    text: &'a str,
}

impl Edit<'_> {
    /// `self` does not start after `later`.
    fn collides_with(&self, later: &Self) -> bool {
        if self.range.end != later.range.start {
            return self.range.end > later.range.start;
        }
        let is_whole = |it: &Self| Tree::new(it.text).is_ok();
        let removes_lines = |it: &Self| it.range.len() > 1 && it.text.is_empty();
        match (self.range.is_empty(), later.range.is_empty()) {
            (true, true) => !is_whole(self) || !is_whole(later),
            // What is added may have belonged inside what is removed.
            (true, false) | (false, true) => removes_lines(self) || removes_lines(later),
            (false, false) => false,
        }
    }
}

/// The merged text, with the edits of `winner` wherever two collide, and whether any did.
pub(super) fn merge(base: &str, mine: &str, theirs: &str, winner: Side) -> (String, bool) {
    let mut all = edits(base, theirs, Side::Theirs);
    all.extend(edits(base, mine, Side::Mine));
    // A comment at the end of a line must come after whatever else is added there.
    let ends_in_comment = |it: &Edit| it.text.contains("//") && !it.text.ends_with('\n');
    all.sort_by_key(|it| (it.range.start, it.range.end, ends_in_comment(it)));
    all.dedup_by(|a, b| {
        (&a.range, a.text) == (&b.range, b.text) && {
            // Both made it, so it stays whoever wins.
            b.side = winner;
            true
        }
    });

    let mut has_lost = vec![false; all.len()];
    for (at, edit) in all.iter().enumerate() {
        let near = all.iter().enumerate().skip(at + 1);
        for (other_at, other) in near.take_while(|(_, it)| it.range.start <= edit.range.end) {
            if edit.side != other.side && edit.collides_with(other) {
                has_lost[if edit.side == winner { other_at } else { at }] = true;
            }
        }
    }
    let (mut merged, mut copied) = (String::new(), 0);
    for (edit, _) in all.iter().zip(&has_lost).filter(|(_, has_lost)| !**has_lost) {
        merged.extend([&base[copied..edit.range.start], edit.text]);
        copied = edit.range.end;
    }
    (merged + &base[copied..], has_lost.contains(&true))
}

/// Whole lines, but single words where a line is still the same entry.
fn edits<'a>(base: &str, changed: &'a str, side: Side) -> Vec<Edit<'a>> {
    let mut found = Vec::new();
    let mut push = |range, new: Range<usize>| found.push(Edit { side, range, text: &changed[new] });
    let differences = |old: &[Piece], new: &[Piece]| {
        let text = |whole, pieces: &[Piece]| slices(whole, pieces, |it| it);
        let runs = compare(&text(base, old), &text(changed, new));
        runs.into_iter().filter(|(tag, ..)| *tag != DiffTag::Equal)
    };
    let (old, new) = (lines(base), lines(changed));
    for (_, a, b) in differences(&old, &new) {
        let names = |whole, lines: &[Piece]| slices(whole, lines, first_string);
        for (tag, c, d) in compare(&names(base, &old[a.clone()]), &names(changed, &new[b.clone()]))
        {
            let (c, d) = (a.start + c.start..a.start + c.end, b.start + d.start..b.start + d.end);
            if tag != DiffTag::Equal && (c.len(), d.len()) != (1, 1) {
                push(bytes(&old, c), bytes(&new, d));
                continue;
            }
            for (old, new) in old[c].iter().zip(&new[d]) {
                let (old, new) = (words(base, old), words(changed, new));
                differences(&old, &new).for_each(|(_, e, f)| push(bytes(&old, e), bytes(&new, f)));
            }
        }
    }
    found
}

/// A line or a word, as a range of bytes.
type Piece = Range<usize>;

fn slices<'a>(text: &'a str, pieces: &[Piece], key: fn(&str) -> &str) -> Vec<&'a str> {
    pieces.iter().map(|piece| key(&text[piece.clone()])).collect()
}

/// The bytes that a run of `pieces` covers, or where an empty run lies.
fn bytes(pieces: &[Piece], run: Range<usize>) -> Range<usize> {
    let start =
        |at| pieces.get(at).map_or(pieces.last().map_or(0, |it| it.end), |it: &Piece| it.start);
    start(run.start)..start(run.end)
}

pub(super) fn compare<T: Eq + Hash>(
    old: &[T],
    new: &[T],
) -> Vec<(DiffTag, Range<usize>, Range<usize>)> {
    // Past the deadline the answer is still right, but coarser.
    let deadline = Instant::now() + Duration::from_secs(1);
    let runs = capture_diff_slices_deadline(Algorithm::Patience, old, new, Some(deadline));
    // Only the lengths: a compacted insertion or deletion may misplace its empty side.
    let (mut old_at, mut new_at) = (0, 0);
    let place = |(tag, old, new): (_, Range<usize>, Range<usize>)| {
        (old_at, new_at) = (old_at + old.len(), new_at + new.len());
        (tag, old_at - old.len()..old_at, new_at - new.len()..new_at)
    };
    runs.iter().map(|run| run.as_tag_tuple()).map(place).collect()
}

/// The name or the action that a line gives.
fn first_string(line: &str) -> &str {
    line.split('"').nth(1).unwrap_or(line)
}

fn lines(text: &str) -> Vec<Piece> {
    split(text, &(0..text.len()), |rest| rest.find('\n').map_or(rest.len(), |end| end + 1))
}

/// A string or a comment is one word, so that two rewordings of it are never blended.
fn words(text: &str, line: &Piece) -> Vec<Piece> {
    split(text, line, |rest| {
        let is_mark = |it: char| it.is_ascii_whitespace() || "()[]{},:\"/".contains(it);
        let mut is_escaped = false;
        let closes = |it: char| {
            !std::mem::replace(&mut is_escaped, false) && {
                is_escaped = it == '\\';
                it == '"'
            }
        };
        match rest.strip_prefix('"') {
            Some(inside) => inside.find(closes).map_or(rest.len(), |end| end + 2),
            None if rest.starts_with("//") => rest.trim_end().len(),
            None => rest.find(is_mark).unwrap_or(rest.len()).max(1),
        }
    })
}

fn split(text: &str, within: &Piece, first_len: impl Fn(&str) -> usize) -> Vec<Piece> {
    let next = |at: usize| (at < within.end).then(|| at..at + first_len(&text[at..within.end]));
    std::iter::successors(next(within.start), |last| next(last.end)).collect()
}
