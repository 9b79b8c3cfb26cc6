//! The top-level windows, as Windows itself knows them. No app is asked.

use super::controls::DIALOG_CLASS;
use super::menus::POPUP_CLASS;
use super::sys::window::Hwnd;
use crate::desk::{Window, WindowKind};
use steadyhand_core::page::Rect;
use windows::Win32::UI::WindowsAndMessaging::*;

const STORE_FRAME_CLASS: &str = "ApplicationFrameWindow";
/// The taskbar and the wallpaper, which File Explorer's process draws.
const SHELL_CLASSES: [&str; 4] = ["Shell_TrayWnd", "Shell_SecondaryTrayWnd", "Progman", "WorkerW"];

pub fn windows() -> Vec<Window> {
    let shown: Vec<Hwnd> = Hwnd::top_level().into_iter().filter(|window| is_shown(*window)).collect();
    let describe = |&window: &Hwnd| {
        let process = window.process();
        let others = || shown.iter().filter(|other| **other != window && other.process() == process);
        let owner = window.owner().filter(|owner| shown.contains(owner));
        let is_lone_box = || window.class() == DIALOG_CLASS && !window.has(WS_MINIMIZEBOX);
        let kind = if is_popup(window) {
            WindowKind::Popup
        } else if owner.is_some()
            || is_lone_box() && others().any(|other| other.owner().is_none() && !is_popup(*other))
        {
            WindowKind::Dialog
        } else {
            WindowKind::Main
        };
        // Some toolkits give all their windows one unseen owner, and disable the rest for a dialog.
        let blocks_others = !window.has(WS_DISABLED) && others().any(|other| other.has(WS_DISABLED));
        let modal = kind != WindowKind::Popup && owner.map_or(blocks_others, |owner| owner.has(WS_DISABLED));
        Some(Window {
            id: window.0.into(),
            process: if SHELL_CLASSES.contains(&&*window.class()) { 0 } else { content_process(window) },
            title: window.title(),
            kind: if modal { WindowKind::Dialog } else { kind },
            modal,
            minimised: window.has(WS_MINIMIZE),
            rect: window.frame()?,
        })
    };
    shown.iter().filter_map(describe).collect()
}

fn is_shown(window: Hwnd) -> bool {
    // An overlay lets every click through, and Office draws its shadow as four thin windows.
    let is_thin = |rect: Rect| rect.width.min(rect.height) < rect.width.max(rect.height) / 20;
    let is_overlay = || {
        window.has_extended(WS_EX_LAYERED)
            && (window.has_extended(WS_EX_TRANSPARENT)
                || is_popup(window) && window.rect().is_some_and(is_thin))
    };
    let is_tip = || window.class().to_lowercase().contains("tooltips_class32");
    window.is_visible() && !window.is_cloaked() && window.rect().is_some() && !is_overlay() && !is_tip()
}

fn is_popup(window: Hwnd) -> bool {
    let floats = window.has_extended(WS_EX_TOOLWINDOW | WS_EX_NOACTIVATE) && !window.has(WS_DLGFRAME);
    window.class() == POPUP_CLASS || floats && Hwnd::foreground() != Some(window)
}

/// A Store app's frame belongs to Windows, and only what is in it to the app.
fn content_process(window: Hwnd) -> u32 {
    let own = window.process();
    let inside = if window.class() == STORE_FRAME_CLASS { window.descendants() } else { Vec::new() };
    inside.into_iter().map(Hwnd::process).find(|process| *process != own).unwrap_or(own)
}
