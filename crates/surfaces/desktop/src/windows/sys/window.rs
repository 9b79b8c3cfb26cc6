//! A window or control of any process.
//!
//! Invariant: only the methods that return a `Result` wait for its app, each for `PATIENCE` at most.
//!
//! Windows checks each handle that it is given, so a stale one fails and harms nothing. That, and
//! buffers that outlive the call, is the reason for each `unsafe` here that gives no other.

use super::{PATIENCE, area, from_wide};
use crate::windows::hung;
use steadyhand_core::Result;
use steadyhand_core::page::Rect;
use windows::Win32::Foundation::{ERROR_TIMEOUT, GetLastError, HWND, LPARAM, POINT, RECT, WPARAM};
use windows::Win32::Graphics::Dwm::{DWMWA_CLOAKED, DWMWA_EXTENDED_FRAME_BOUNDS, DwmGetWindowAttribute};
use windows::Win32::Graphics::Gdi::{MONITOR_DEFAULTTONEAREST, MapWindowPoints, MonitorFromWindow};
use windows::Win32::UI::Controls::EM_REPLACESEL;
use windows::Win32::UI::HiDpi::{GetDpiForMonitor, GetDpiForWindow, MDT_EFFECTIVE_DPI};
use windows::Win32::UI::WindowsAndMessaging::*;
use windows::core::{BOOL, HSTRING};

/// In UTF-16 units. Longer text is cut.
const LONGEST_TEXT: usize = 1 << 20;

/// Handles have 32 bits that count, whatever the size of a pointer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Hwnd(pub u32);

/// The keyboard's state in one thread of an app.
#[derive(Default, PartialEq)]
pub struct Keyboard {
    pub focus: Option<Hwnd>,
    pub caret: Option<Rect>,
    pub menu_owner: Option<Hwnd>,
}

impl Hwnd {
    pub(super) fn new(raw: HWND) -> Option<Self> {
        (!raw.is_invalid()).then_some(Self(raw.0 as u32))
    }

    pub(super) fn raw(self) -> HWND {
        HWND(self.0 as i32 as _)
    }

    /// The topmost first.
    pub fn top_level() -> Vec<Self> {
        Self::under(None)
    }

    pub fn descendants(self) -> Vec<Self> {
        Self::under(Some(self.raw()))
    }

    fn under(parent: Option<HWND>) -> Vec<Self> {
        unsafe extern "system" fn note(window: HWND, list: LPARAM) -> BOOL {
            // SAFETY: it is the list below, which nothing else touches until the listing ends.
            unsafe { &mut *(list.0 as *mut Vec<Hwnd>) }.extend(Hwnd::new(window));
            true.into()
        }
        let mut list: Vec<Self> = Vec::new();
        let pointer = LPARAM(&raw mut list as isize);
        match parent {
            Some(_) => _ = unsafe { EnumChildWindows(parent, Some(note), pointer) },
            None => _ = unsafe { EnumWindows(Some(note), pointer) },
        }
        list
    }

    pub fn foreground() -> Option<Self> {
        Self::new(unsafe { GetForegroundWindow() })
    }

    pub fn parent(self) -> Option<Self> {
        Self::new(unsafe { GetAncestor(self.raw(), GA_PARENT) })
    }

    /// `None` if the window is gone.
    pub fn root(self) -> Option<Self> {
        Self::new(unsafe { GetAncestor(self.raw(), GA_ROOT) })
    }

    pub fn owner(self) -> Option<Self> {
        unsafe { GetWindow(self.raw(), GW_OWNER) }.ok().and_then(Self::new)
    }

    pub fn process(self) -> u32 {
        self.thread_and_process().1
    }

    pub(super) fn thread_and_process(self) -> (u32, u32) {
        let mut process = 0;
        (unsafe { GetWindowThreadProcessId(self.raw(), Some(&raw mut process)) }, process)
    }

    /// For a control that a toolkit has built on a standard one, that one's class.
    pub fn class(self) -> String {
        let mut name = [0; 257];
        unsafe { RealGetWindowClassW(self.raw(), &mut name) };
        from_wide(&name)
    }

    /// As Windows keeps it. It is not a field's text.
    pub fn title(self) -> String {
        let mut title = [0; 1024];
        unsafe { InternalGetWindowText(self.raw(), &mut title) };
        from_wide(&title)
    }

    pub fn style(self) -> i32 {
        unsafe { GetWindowLongW(self.raw(), GWL_STYLE) }
    }

    /// Whether it has any of these.
    pub fn has(self, styles: WINDOW_STYLE) -> bool {
        self.style() as u32 & styles.0 != 0
    }

    pub fn has_extended(self, styles: WINDOW_EX_STYLE) -> bool {
        (unsafe { GetWindowLongW(self.raw(), GWL_EXSTYLE) }) as u32 & styles.0 != 0
    }

    pub fn control_id(self) -> u16 {
        unsafe { GetDlgCtrlID(self.raw()) as u16 }
    }

    pub fn is_visible(self) -> bool {
        unsafe { IsWindowVisible(self.raw()) }.as_bool()
    }

    /// On another virtual desktop, or a Store app at rest.
    pub fn is_cloaked(self) -> bool {
        let mut cloaked = 0u32;
        _ = unsafe { DwmGetWindowAttribute(self.raw(), DWMWA_CLOAKED, (&raw mut cloaked).cast(), 4) };
        cloaked != 0
    }

    pub fn rect(self) -> Option<Rect> {
        let mut rect = RECT::default();
        unsafe { GetWindowRect(self.raw(), &mut rect) }.ok().and(area(rect))
    }

    /// A top-level window without its invisible border, through which other apps show.
    pub fn frame(self) -> Option<Rect> {
        let mut rect = RECT::default();
        let (pointer, size) = ((&raw mut rect).cast(), size_of::<RECT>() as u32);
        _ = unsafe { DwmGetWindowAttribute(self.raw(), DWMWA_EXTENDED_FRAME_BOUNDS, pointer, size) };
        area(rect).or_else(|| self.rect())
    }

    /// Where a part that the control itself has measured is on the screen, as far as it is in sight.
    pub fn on_screen(self, part: RECT) -> Option<Rect> {
        let (mut client, mut physical, mut unused) = (RECT::default(), 0, 0);
        let own = unsafe {
            GetClientRect(self.raw(), &mut client).ok()?;
            let monitor = MonitorFromWindow(self.raw(), MONITOR_DEFAULTTONEAREST);
            _ = GetDpiForMonitor(monitor, MDT_EFFECTIVE_DPI, &mut physical, &mut unused);
            GetDpiForWindow(self.raw())
        };
        // Windows stretches an app that does not scale itself, whose own measures stay unstretched.
        let scale = if own == 0 || physical == 0 { 1.0 } else { f64::from(physical) / f64::from(own) };
        let mut corners = [(part.left, part.top), (part.right, part.bottom)].map(|(x, y)| POINT {
            x: ((f64::from(x) * scale) as i32).min(client.right).max(0),
            y: ((f64::from(y) * scale) as i32).min(client.bottom).max(0),
        });
        unsafe { MapWindowPoints(Some(self.raw()), None, &mut corners) };
        let [first, last] = corners;
        area(RECT { left: first.x, top: first.y, right: last.x, bottom: last.y })
    }

    pub fn keyboard(self) -> Keyboard {
        let mut info = GUITHREADINFO { cbSize: size_of::<GUITHREADINFO>() as u32, ..Default::default() };
        _ = unsafe { GetGUIThreadInfo(self.thread_and_process().0, &mut info) };
        Keyboard {
            focus: Self::new(info.hwndFocus),
            caret: area(info.rcCaret),
            menu_owner: Self::new(info.hwndMenuOwner),
        }
    }

    pub fn bring_forward(self) {
        if self.has(WS_MINIMIZE) {
            _ = unsafe { ShowWindowAsync(self.raw(), SW_RESTORE) };
        }
        _ = unsafe { SetForegroundWindow(self.raw()) };
    }

    /// For a message that takes numbers, or an address in the app's own memory. A window that is gone
    /// answers 0.
    pub fn send(self, message: u32, first: usize, second: isize) -> Result<isize> {
        let (mut answer, limit) = (0, PATIENCE.get());
        let (first, second) = (WPARAM(first), LPARAM(second));
        let (sent, error) = unsafe {
            let flags = SMTO_ERRORONEXIT;
            let sent =
                SendMessageTimeoutW(self.raw(), message, first, second, flags, limit, Some(&raw mut answer));
            (sent.0 != 0, GetLastError())
        };
        if !sent && error == ERROR_TIMEOUT && self.root().is_some() {
            Err(hung())
        } else {
            Ok(answer as isize)
        }
    }

    /// For a message that the app may answer with a dialog, which would hold up `send`.
    pub fn post(self, message: u32, first: usize, second: isize) -> bool {
        unsafe { PostMessageW(Some(self.raw()), message, WPARAM(first), LPARAM(second)) }.is_ok()
    }

    /// It gives a password too, so the caller looks at the style first.
    pub fn text(self) -> Result<String> {
        let length = self.send(WM_GETTEXTLENGTH, 0, 0)? as usize;
        let mut text = vec![0u16; length.min(LONGEST_TEXT) + 1];
        self.send(WM_GETTEXT, text.len(), text.as_mut_ptr() as isize)?;
        Ok(from_wide(&text))
    }

    pub fn list_item(self, index: usize) -> Result<String> {
        self.item(LB_GETTEXTLEN, LB_GETTEXT, index)
    }

    pub fn combo_item(self, index: usize) -> Result<String> {
        self.item(CB_GETLBTEXTLEN, CB_GETLBTEXT, index)
    }

    fn item(self, measure: u32, read: u32, index: usize) -> Result<String> {
        let Ok(length @ ..LONGEST_TEXT) = usize::try_from(self.send(measure, index, 0)?) else {
            return Ok(String::new());
        };
        // These messages take no size, so there is room for an item that changes meanwhile.
        let mut text = vec![0u16; length + (1 << 15)];
        self.send(read, index, text.as_mut_ptr() as isize)?;
        Ok(from_wide(&text))
    }

    pub fn list_item_rect(self, index: usize) -> Result<Option<Rect>> {
        let mut rect = RECT::default();
        self.send(LB_GETITEMRECT, index, &raw mut rect as isize)?;
        Ok(self.on_screen(rect))
    }

    pub fn replace_selection(self, text: &str) -> Result<()> {
        self.send(EM_REPLACESEL, 1, HSTRING::from(text).as_ptr() as isize).map(drop)
    }
}
