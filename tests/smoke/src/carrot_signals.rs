use alloc::vec::Vec;

use carrot_signals::Signal;

pub fn run() {
    let signal = Signal::<i32, Vec<i32>>::default();
    let _always = signal.add_with(|value, heard| heard.push(*value));
    let _once = signal.once_with(|value, heard| heard.push(-value));
    let mut heard = Vec::new();
    signal.dispatch_with(&1, &mut heard);
    signal.dispatch_with(&2, &mut heard);
    assert_eq!(heard, [1, -1, 2]);
}
