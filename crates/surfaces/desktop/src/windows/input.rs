//! Real mouse and keyboard input.

use super::sys::screen::{self, Layout};
use super::unavailable;
use crate::desk::{Button, Input, Key};
use steadyhand_core::page::{Point, Rect};
use steadyhand_core::{Code, Problem, Result};
use windows::Win32::UI::Input::KeyboardAndMouse::*;
use windows::Win32::UI::WindowsAndMessaging::{SM_SWAPBUTTON, WHEEL_DELTA};

/// In one piece, so that a person's own input cannot come between.
pub fn send(inputs: &[Input]) -> Result<()> {
    if screen::send(&events(inputs)?) {
        return Ok(());
    }
    let releases = inputs.iter().rev().filter_map(|input| match *input {
        Input::Down(key) | Input::Up(key) => Some(Input::Up(key)),
        Input::Press(button) | Input::Release(button) => Some(Input::Release(button)),
        _ => None,
    });
    screen::send(&events(&releases.collect::<Vec<_>>())?);
    Err(unavailable(
        "Windows did not take the input. Unlock the desktop, and leave Remote Desktop open and not minimised.",
    ))
}

/// Only the process that gave the last input may bring a window forward. This moves the mouse by nothing.
pub fn claim_last_input() {
    screen::send(&[mouse(MOUSEEVENTF_MOVE, Point::default(), 0)]);
}

fn events(inputs: &[Input]) -> Result<Vec<INPUT>> {
    let (layout, bounds) = (Layout::current(), screen::bounds().unwrap_or_default());
    let is_left = |button| (button == Button::Left) == (screen::metric(SM_SWAPBUTTON) == 0);
    let click = |button, left, right| mouse(if is_left(button) { left } else { right }, Point::default(), 0);
    let mut events = Vec::new();
    for input in inputs {
        match *input {
            Input::Move(point) => {
                let flags = MOUSEEVENTF_MOVE | MOUSEEVENTF_ABSOLUTE | MOUSEEVENTF_VIRTUALDESK;
                events.push(mouse(flags, normalised(point, bounds), 0));
            }
            Input::Press(button) => events.push(click(button, MOUSEEVENTF_LEFTDOWN, MOUSEEVENTF_RIGHTDOWN)),
            Input::Release(button) => events.push(click(button, MOUSEEVENTF_LEFTUP, MOUSEEVENTF_RIGHTUP)),
            Input::Wheel(Point { x, y }) => {
                let turns = [(MOUSEEVENTF_HWHEEL, x), (MOUSEEVENTF_WHEEL, y.saturating_neg())];
                let turns = turns.into_iter().filter(|(_, notches)| *notches != 0);
                events.extend(turns.map(|(wheel, notches)| mouse(wheel, Point::default(), notches)));
            }
            Input::Down(key) => {
                events.extend(
                    keys(key, &layout)?.into_iter().map(|key| stroke(key, &layout, KEYBD_EVENT_FLAGS(0))),
                );
            }
            Input::Up(key) => {
                events.extend(
                    keys(key, &layout)?.into_iter().rev().map(|key| stroke(key, &layout, KEYEVENTF_KEYUP)),
                );
            }
            Input::Text(ref text) => {
                let both = [KEYEVENTF_UNICODE, KEYEVENTF_UNICODE | KEYEVENTF_KEYUP];
                events.extend(
                    text.encode_utf16()
                        .flat_map(|unit| both.map(|flags| keyboard(VIRTUAL_KEY(0), unit, flags))),
                );
            }
        }
    }
    Ok(events)
}

/// The middle of that pixel, in 65,536ths of all screens together.
fn normalised(point: Point, bounds: Rect) -> Point {
    let share = |at: i32, start: i32, size: i32| {
        (((i64::from(at) - i64::from(start)) * 65536 + 32768) / i64::from(size.max(1))).clamp(0, 65535) as i32
    };
    Point { x: share(point.x, bounds.x, bounds.width), y: share(point.y, bounds.y, bounds.height) }
}

/// What must be held for it, and last the key itself.
fn keys(key: Key, layout: &Layout) -> Result<Vec<VIRTUAL_KEY>> {
    Ok(vec![match key {
        // Shortcuts name these keys so in every layout, even one that has no Latin letters.
        Key::Character(character) if character.is_ascii_alphanumeric() => {
            VIRTUAL_KEY(character.to_ascii_uppercase() as u16)
        }
        Key::Character(character) => {
            let (key, shifts) = layout.key(character).ok_or_else(|| {
                let message = format!("This keyboard layout has no key for \"{character}\". Choose the command from a menu instead.");
                Problem::new(Code::ValueNotAccepted, message)
            })?;
            let held = [(1, VK_SHIFT), (2, VK_CONTROL), (4, VK_MENU)]
                .into_iter()
                .filter(|(bit, _)| shifts & bit != 0);
            return Ok(held.map(|(_, key)| key).chain([key]).collect());
        }
        Key::Function(number) => VIRTUAL_KEY(VK_F1.0 + u16::from(number.clamp(1, 24)) - 1),
        Key::Control => VK_CONTROL,
        Key::Shift => VK_SHIFT,
        Key::Alt => VK_MENU,
        Key::Meta => VK_LWIN,
        Key::Enter => VK_RETURN,
        Key::Tab => VK_TAB,
        Key::Escape => VK_ESCAPE,
        Key::Backspace => VK_BACK,
        Key::Delete => VK_DELETE,
        Key::Insert => VK_INSERT,
        Key::Home => VK_HOME,
        Key::End => VK_END,
        Key::PageUp => VK_PRIOR,
        Key::PageDown => VK_NEXT,
        Key::Up => VK_UP,
        Key::Down => VK_DOWN,
        Key::Left => VK_LEFT,
        Key::Right => VK_RIGHT,
        Key::Menu => VK_APPS,
    }])
}

fn stroke(key: VIRTUAL_KEY, layout: &Layout, flags: KEYBD_EVENT_FLAGS) -> INPUT {
    // Without this flag, the arrows and the keys above them are the number pad's.
    let extended =
        (VK_PRIOR.0..=VK_DOWN.0).contains(&key.0) || [VK_INSERT, VK_DELETE, VK_LWIN, VK_APPS].contains(&key);
    keyboard(key, layout.scan_code(key), if extended { flags | KEYEVENTF_EXTENDEDKEY } else { flags })
}

fn keyboard(key: VIRTUAL_KEY, scan_code: u16, flags: KEYBD_EVENT_FLAGS) -> INPUT {
    let ki = KEYBDINPUT { wVk: key, wScan: scan_code, dwFlags: flags, ..Default::default() };
    INPUT { r#type: INPUT_KEYBOARD, Anonymous: INPUT_0 { ki } }
}

fn mouse(flags: MOUSE_EVENT_FLAGS, at: Point, notches: i32) -> INPUT {
    let turn = notches.saturating_mul(WHEEL_DELTA as i32) as u32;
    let mi = MOUSEINPUT { dx: at.x, dy: at.y, mouseData: turn, dwFlags: flags, ..Default::default() };
    INPUT { r#type: INPUT_MOUSE, Anonymous: INPUT_0 { mi } }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pixel_can_be_hit_with_a_second_screen_to_the_left() {
        let bounds = Rect { x: -2560, y: -300, width: 2560 + 3840, height: 2460 };
        for x in bounds.x..bounds.x + bounds.width {
            let share = normalised(Point { x, y: 0 }, bounds);
            assert_eq!(
                (bounds.x + share.x * bounds.width / 65536, bounds.y + share.y * bounds.height / 65536),
                (x, 0)
            );
        }
    }
}
