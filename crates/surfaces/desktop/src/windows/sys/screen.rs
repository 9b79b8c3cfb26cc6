//! The desktop as a whole: its state, pixels, input queue and events.

use super::window::Hwnd;
use super::{area, from_wide};
use crate::desk::Picture;
use std::sync::OnceLock;
use steadyhand_core::page::Rect;
use windows::Win32::Foundation::{HANDLE, HWND, RECT};
use windows::Win32::Graphics::Gdi::*;
use windows::Win32::System::RemoteDesktop::*;
use windows::Win32::System::StationsAndDesktops::*;
use windows::Win32::System::Threading::GetCurrentThreadId;
use windows::Win32::UI::Accessibility::{HWINEVENTHOOK, SetWinEventHook};
use windows::Win32::UI::HiDpi::{DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2, SetProcessDpiAwarenessContext};
use windows::Win32::UI::Input::KeyboardAndMouse::*;
use windows::Win32::UI::WindowsAndMessaging::*;
use windows::core::{Owned, PWSTR};

/// Before any other call here, or places are scaled on some screens and not on others.
pub fn use_physical_pixels() {
    // SAFETY: they take no pointer. The second is all that Wine allows.
    unsafe {
        if SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2).is_err() {
            _ = SetProcessDPIAware();
        }
    }
}

pub fn metric(which: SYSTEM_METRICS_INDEX) -> i32 {
    // SAFETY: it takes no pointer.
    unsafe { GetSystemMetrics(which) }
}

/// Around all screens.
pub fn bounds() -> Option<Rect> {
    let (left, top) = (metric(SM_XVIRTUALSCREEN), metric(SM_YVIRTUALSCREEN));
    area(RECT {
        left,
        top,
        right: left + metric(SM_CXVIRTUALSCREEN),
        bottom: top + metric(SM_CYVIRTUALSCREEN),
    })
}

/// False while a password or administrator's prompt has the screen, and in a service.
pub fn has_input() -> bool {
    let name = |desktop: HDESK| {
        let mut name = [0u16; 256];
        let (size, pointer) = (size_of_val(&name) as u32, name.as_mut_ptr().cast());
        // SAFETY: it is told the buffer's size.
        _ = unsafe { GetUserObjectInformationW(HANDLE(desktop.0), UOI_NAME, Some(pointer), size, None) };
        from_wide(&name)
    };
    // SAFETY: the first handle is new, so it is ours to close, and the second must not be closed.
    unsafe {
        let input =
            OpenInputDesktop(DESKTOP_CONTROL_FLAGS(0), false, DESKTOP_READOBJECTS).map(|it| Owned::new(it));
        matches!((input, GetThreadDesktop(GetCurrentThreadId())), (Ok(input), Ok(own)) if name(*input) == name(own))
    }
}

/// `None` where Windows does not say.
pub fn session() -> Option<WTSINFOEX_LEVEL1_W> {
    let (mut answer, mut size) = (PWSTR::null(), 0);
    // SAFETY: the answer is copied, if it is whole, before it is freed. It has only one level.
    unsafe {
        WTSQuerySessionInformationW(None, WTS_CURRENT_SESSION, WTSSessionInfoEx, &mut answer, &mut size)
            .ok()?;
        let whole = size as usize >= size_of::<WTSINFOEXW>();
        let session = whole.then(|| answer.0.cast::<WTSINFOEXW>().read_unaligned().Data.WTSInfoExLevel1);
        WTSFreeMemory(answer.0.cast());
        session
    }
}

pub fn picture() -> Option<Picture> {
    let rect @ Rect { x, y, width, height } = bounds()?;
    let mut pixels = vec![0u8; width as usize * height as usize * 4];
    let header = BITMAPINFOHEADER {
        biSize: size_of::<BITMAPINFOHEADER>() as u32,
        biWidth: width,
        biHeight: -height,
        biPlanes: 1,
        biBitCount: 32,
        ..Default::default()
    };
    let mut format = BITMAPINFO { bmiHeader: header, ..Default::default() };
    // SAFETY: the buffer has the size that the format implies, and each handle is freed once.
    let whole = unsafe {
        let screen = GetDC(None);
        let (memory, bitmap) =
            (CreateCompatibleDC(Some(screen)), Owned::new(CreateCompatibleBitmap(screen, width, height)));
        let before = SelectObject(memory, (*bitmap).into());
        let copied = BitBlt(memory, 0, 0, width, height, Some(screen), x, y, SRCCOPY);
        SelectObject(memory, before);
        let into = Some(pixels.as_mut_ptr().cast());
        let rows = GetDIBits(memory, *bitmap, 0, height as u32, into, &mut format, DIB_RGB_COLORS);
        _ = DeleteDC(memory);
        ReleaseDC(None, screen);
        copied.is_ok() && rows == height
    };
    whole.then_some(Picture { rect, pixels })
}

/// False unless all of it was queued.
pub fn send(inputs: &[INPUT]) -> bool {
    // SAFETY: it only reads the slice.
    unsafe { SendInput(inputs, size_of::<INPUT>() as i32) as usize == inputs.len() }
}

/// The keyboard layout of the window that gets the keys.
pub struct Layout(HKL);

impl Layout {
    pub fn current() -> Self {
        let thread = Hwnd::foreground().map_or(0, |window| window.thread_and_process().0);
        // SAFETY: it takes no pointer, nor do the two below.
        Self(unsafe { GetKeyboardLayout(thread) })
    }

    /// The key that gives a character, and the bits of Shift, Ctrl and Alt that it needs.
    pub fn key(&self, character: char) -> Option<(VIRTUAL_KEY, u8)> {
        let [key, shifts] = unsafe { VkKeyScanExW(u16::try_from(character).ok()?, self.0) }.to_le_bytes();
        (key != u8::MAX).then_some((VIRTUAL_KEY(key.into()), shifts))
    }

    pub fn scan_code(&self, key: VIRTUAL_KEY) -> u16 {
        unsafe { MapVirtualKeyExW(key.0.into(), MAPVK_VK_TO_VSC, Some(self.0)) as u16 }
    }
}

/// Hears of each accessibility event, with its window and the part of it, for as long as we live.
/// Only the first listener counts.
pub fn listen(listener: fn(u32, Hwnd, i32)) {
    static LISTENER: OnceLock<fn(u32, Hwnd, i32)> = OnceLock::new();
    extern "system" fn hear(_: HWINEVENTHOOK, event: u32, window: HWND, part: i32, _: i32, _: u32, _: u32) {
        if let (Some(listener), Some(window)) = (LISTENER.get(), Hwnd::new(window)) {
            listener(event, window, part);
        }
    }
    if LISTENER.set(listener).is_ok() {
        // SAFETY: the hook runs in our process only, on this thread, while it waits for messages.
        std::thread::spawn(|| unsafe {
            let flags = WINEVENT_OUTOFCONTEXT | WINEVENT_SKIPOWNPROCESS;
            SetWinEventHook(EVENT_MIN, EVENT_OBJECT_END, None, Some(hear), 0, 0, flags);
            while GetMessageW(&mut MSG::default(), None, 0, 0).0 > 0 {}
        });
    }
}
