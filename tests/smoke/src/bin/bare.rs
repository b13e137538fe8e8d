//! The smoke programs without `std`. A crate that linked it would bring a second panic handler,
//! which does not compile. The C library only starts the process and supplies memory.
#![no_std]
#![no_main]

extern crate alloc;

use core::alloc::{GlobalAlloc, Layout};
use core::ffi::c_int;

#[link(name = "c")]
unsafe extern "C" {
    safe fn memalign(align: usize, size: usize) -> *mut u8;
    safe fn _exit(status: c_int) -> !;
    fn free(pointer: *mut u8);
    fn write(descriptor: c_int, bytes: *const u8, len: usize) -> isize;
}

struct Malloc;

// SAFETY: `memalign` returns null or a block of the size and alignment asked for.
unsafe impl GlobalAlloc for Malloc {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        memalign(layout.align(), layout.size())
    }

    unsafe fn dealloc(&self, pointer: *mut u8, _: Layout) {
        // SAFETY: the caller passes a live block from `alloc`.
        unsafe { free(pointer) }
    }
}

#[global_allocator]
static ALLOCATOR: Malloc = Malloc;

#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    let message = alloc::format!("{info}\n");
    // SAFETY: the pointer and length describe `message`.
    unsafe { write(2, message.as_ptr(), message.len()) };
    _exit(101)
}

// The host's prebuilt `alloc` refers to these two, though nothing here unwinds.
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() {}

#[unsafe(no_mangle)]
extern "C" fn _Unwind_Resume() -> ! {
    _exit(102)
}

#[unsafe(no_mangle)]
extern "C" fn main() -> c_int {
    smoke::run();
    0
}
