//! "Did you mean", without comparing every slip with every name.

use unicode_normalization::UnicodeNormalization;

/// How many names on each side of a slip are tried, in each of the two orders.
const REACH: usize = 12;
const MOST_EDITS: usize = 3;
/// Names that differ over a longer stretch than this are not alike.
const LONGEST_DIFFERENCE: usize = 48;

/// A slip leaves the start or the end of a name intact, so the name that was meant lies close by
/// when the names are sorted forwards or backwards.
pub(crate) struct Suggester<'a> {
    forwards: Vec<(Vec<char>, &'a str)>,
    backwards: Vec<(Vec<char>, &'a str)>,
}

impl<'a> Suggester<'a> {
    pub fn new(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut forwards: Vec<_> = names.into_iter().map(|name| (key(name), name)).collect();
        let mut backwards = forwards.clone();
        backwards.iter_mut().for_each(|(key, _)| key.reverse());
        forwards.sort_unstable();
        backwards.sort_unstable();
        Self { forwards, backwards }
    }

    pub fn closest(&self, slip: &str) -> Option<&'a str> {
        let forwards = key(slip);
        let backwards: Vec<char> = forwards.iter().rev().copied().collect();
        let mut limit = (forwards.len() / 3).clamp(1, MOST_EDITS);
        let sides = [(&forwards, &self.forwards), (&backwards, &self.backwards)]
            .map(|(slip, sorted)| (slip, sorted, sorted.partition_point(|(key, _)| key < slip)));
        let mut best = None;
        // Outwards from where the slip would stand, so one that differs only in case comes first.
        for step in 0..REACH {
            for (slip, sorted, middle) in sides {
                let places = [Some(middle + step), middle.checked_sub(step + 1)];
                for (key, name) in places.into_iter().filter_map(|place| sorted.get(place?)) {
                    match edits_within(limit, slip, key) {
                        Some(0 | 1) => return Some(name),
                        Some(edits) => (best, limit) = (Some(*name), edits - 1),
                        None => {}
                    }
                }
            }
        }
        best
    }
}

fn key(name: &str) -> Vec<char> {
    match name.is_ascii() {
        true => name.chars().map(|it| it.to_ascii_lowercase()).collect(),
        false => name.nfkc().flat_map(char::to_lowercase).collect(),
    }
}

fn edits_within(limit: usize, mut a: &[char], mut b: &[char]) -> Option<usize> {
    if a.len().abs_diff(b.len()) > limit {
        return None;
    }
    while let ([x, rest_a @ ..], [y, rest_b @ ..]) = (a, b)
        && x == y
    {
        (a, b) = (rest_a, rest_b);
    }
    while let ([rest_a @ .., x], [rest_b @ .., y]) = (a, b)
        && x == y
    {
        (a, b) = (rest_a, rest_b);
    }
    let edits = || strsim::osa_distance(&String::from_iter(a), &String::from_iter(b));
    (a.len() <= LONGEST_DIFFERENCE).then(edits).filter(|edits| *edits <= limit)
}
