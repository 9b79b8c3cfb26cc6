//! Notices that something on the desktop has changed, and that an app has caught up with its input.

use super::controls::Class;
use super::sys::screen;
use super::sys::window::Hwnd;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};
use steadyhand_core::Result;
use windows::Win32::UI::WindowsAndMessaging::*;

const GLANCE: Duration = Duration::from_millis(10);
/// An app that is never still has caught up after this.
const LONGEST_CATCH_UP: Duration = Duration::from_secs(2);
const QUIET_ANSWERS: u32 = 4;

static COUNT: AtomicU64 = AtomicU64::new(0);

pub fn note() {
    COUNT.fetch_add(1, Relaxed);
}

pub fn watch() {
    screen::listen(|event, window, part| {
        let is_pointer = part == OBJID_CURSOR.0 || part == OBJID_CARET.0;
        let in_front = || Hwnd::foreground().is_some_and(|front| front.process() == window.process());
        if !is_pointer && (event == EVENT_SYSTEM_FOREGROUND || in_front()) {
            note();
        }
    });
}

/// Older controls, and all under Wine, raise few events. So it also compares how the windows look.
pub fn count() -> u64 {
    static LOOKS: AtomicU64 = AtomicU64::new(0);
    let mut hasher = DefaultHasher::new();
    Hwnd::top_level()
        .into_iter()
        .filter(|window| window.is_visible())
        .for_each(|window| window.hash(&mut hasher));
    if let Some(front) = Hwnd::foreground() {
        front.keyboard().focus.hash(&mut hasher);
        for window in front.descendants().into_iter().chain([front]) {
            let title = (Class::of(window) != Class::Edit).then(|| window.title());
            (window, window.style(), title).hash(&mut hasher);
        }
    }
    if LOOKS.swap(hasher.finish(), Relaxed) != hasher.finish() {
        note();
    }
    COUNT.load(Relaxed)
}

pub async fn after(seen: u64) {
    while count() == seen {
        tokio::time::sleep(GLANCE).await;
    }
}

/// Windows does not say when input has been read, and an app answers a message before it reads more.
/// But between two answers it reads some, so it is done when several in a row find it as it was.
pub fn catch_up(window: Hwnd) -> Result<()> {
    let (start, mut before, mut quiet) = (Instant::now(), None, 0);
    while quiet < QUIET_ANSWERS && start.elapsed() < LONGEST_CATCH_UP {
        std::thread::sleep(Duration::from_millis(2));
        let keyboard = window.keyboard();
        let length = keyboard.focus.unwrap_or(window).send(WM_GETTEXTLENGTH, 0, 0)?;
        let now = Some((keyboard, length));
        quiet = if now == before { quiet + 1 } else { 0 };
        before = now;
    }
    Ok(())
}
