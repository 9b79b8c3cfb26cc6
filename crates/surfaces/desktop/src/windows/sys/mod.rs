//! Safe wrappers over Windows' own calls. They decide nothing.
//!
//! Invariant: all of this crate's `unsafe` is here, and no pointer leaves.
#![allow(unsafe_code, reason = "the standard library has no windows, input or COM")]

pub mod com;
pub mod menu;
pub mod process;
pub mod screen;
pub mod window;

use std::cell::Cell;
use steadyhand_core::page::Rect;
use windows::Win32::Foundation::RECT;

thread_local! {
    /// How many milliseconds this thread waits for an app to answer one message or call.
    pub static PATIENCE: Cell<u32> = const { Cell::new(0) };
}

/// Up to the first zero.
fn from_wide(text: &[u16]) -> String {
    String::from_utf16_lossy(text.split(|unit| *unit == 0).next().unwrap_or_default())
}

/// `None` if it is empty.
fn area(RECT { left, top, right, bottom }: RECT) -> Option<Rect> {
    let (width, height) = (right.saturating_sub(left), bottom.saturating_sub(top));
    (width > 0 && height > 0).then_some(Rect { x: left, y: top, width, height })
}
