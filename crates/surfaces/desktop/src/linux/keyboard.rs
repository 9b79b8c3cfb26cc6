//! Real input through XTEST. A character that the layout lacks is put on a spare key.

use super::display::{Answer, Display, unless_gone};
use crate::desk::{Button, Input, Key};
use std::collections::VecDeque;
use std::sync::atomic::Ordering;
use steadyhand_core::{Code, Problem, Result};
use x11rb::CURRENT_TIME;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, ConnectionExt, KEY_PRESS_EVENT, KEY_RELEASE_EVENT, KeyButMask,
    MOTION_NOTIFY_EVENT,
};
use x11rb::protocol::xtest::ConnectionExt as _;

const SHIFT: u32 = 0xffe1;
const CAPS_LOCK: u32 = 0xffe5;

/// The keys that were borrowed, the longest unused first. One keeps its character until it is needed
/// again, since an app looks a key up only when it gets round to it.
#[derive(Default)]
pub struct Spares(VecDeque<u8>);

/// Each key's code, with what it gives alone and with Shift.
type Layout = Vec<(u8, [u32; 2])>;

fn symbol_of(character: char) -> u32 {
    const UNICODE: u32 = 0x0100_0000;
    if u32::from(character) < 0x100 { character.into() } else { UNICODE + u32::from(character) }
}

fn symbol(key: Key) -> u32 {
    match key {
        Key::Character(character) => symbol_of(character),
        Key::Function(number) => 0xffbd + u32::from(number),
        Key::Control => 0xffe3,
        Key::Shift => SHIFT,
        Key::Alt => 0xffe9,
        Key::Meta => 0xffeb,
        Key::Enter => 0xff0d,
        Key::Tab => 0xff09,
        Key::Escape => 0xff1b,
        Key::Backspace => 0xff08,
        Key::Delete => 0xffff,
        Key::Insert => 0xff63,
        Key::Home => 0xff50,
        Key::End => 0xff57,
        Key::PageUp => 0xff55,
        Key::PageDown => 0xff56,
        Key::Left => 0xff51,
        Key::Up => 0xff52,
        Key::Right => 0xff53,
        Key::Down => 0xff54,
        Key::Menu => 0xff67,
    }
}

impl Display {
    fn layout(&self) -> Answer<Layout> {
        let (first, last) = (self.connection.setup().min_keycode, self.connection.setup().max_keycode);
        let reply = unless_gone(self.connection.get_keyboard_mapping(first, last - first + 1)?.reply())?;
        let Some(map) = reply.filter(|map| map.keysyms_per_keycode >= 2) else { return Ok(Vec::new()) };
        let symbols = map.keysyms.chunks_exact(map.keysyms_per_keycode.into());
        Ok((first..=last).zip(symbols.map(|own| [own[0], own[1]])).collect())
    }

    /// The keys to hold for a symbol, in order.
    fn keys_for(&self, symbol: u32, layout: &mut Layout) -> Answer<Vec<u8>> {
        let find =
            |symbol: u32, level: usize| layout.iter().find(|(_, own)| own[level] == symbol).map(|key| key.0);
        let spares = &mut self.spares.lock().0;
        if let Some(code) = find(symbol, 0) {
            let borrowed = spares.iter().position(|spare| *spare == code).and_then(|at| spares.remove(at));
            spares.extend(borrowed);
            return Ok(vec![code]);
        }
        if let Some((shift, code)) = find(SHIFT, 0).zip(find(symbol, 1)) {
            return Ok(vec![shift, code]);
        }
        let free = layout.iter().rfind(|(code, own)| *own == [0, 0] && *code > 8).map(|key| key.0);
        let Some(code) = free.or_else(|| spares.pop_front()) else { return Ok(Vec::new()) };
        spares.push_back(code);
        layout.iter_mut().filter(|key| key.0 == code).for_each(|key| key.1 = [symbol; 2]);
        self.connection.change_keyboard_mapping(1, code, 2, &[symbol; 2])?;
        Ok(vec![code])
    }

    pub fn return_spares(&self) -> Answer<()> {
        let spares = std::mem::take(&mut self.spares.lock().0);
        spares
            .into_iter()
            .try_for_each(|code| self.connection.change_keyboard_mapping(1, code, 2, &[0; 2]).map(drop))
    }

    fn fake(&self, kind: u8, detail: u8) -> Answer<()> {
        self.connection.xtest_fake_input(kind, detail, CURRENT_TIME, self.root, 0, 0, 0).map(drop)
    }

    fn hold(&self, codes: &[u8]) -> Answer<()> {
        codes.iter().try_for_each(|code| self.fake(KEY_PRESS_EVENT, *code))
    }

    fn let_go(&self, codes: &[u8]) -> Answer<()> {
        codes.iter().rev().try_for_each(|code| self.fake(KEY_RELEASE_EVENT, *code))
    }

    fn type_text(&self, text: &str, layout: &mut Layout) -> Answer<()> {
        let pointer = unless_gone(self.connection.query_pointer(self.root)?.reply())?;
        let caps_lock =
            pointer.is_some_and(|pointer| pointer.mask.contains(KeyButMask::LOCK)).then_some(CAPS_LOCK);
        for symbol in caps_lock.into_iter().chain(text.chars().map(symbol_of)).chain(caps_lock) {
            let codes = self.keys_for(symbol, layout)?;
            self.hold(&codes)?;
            self.let_go(&codes)?;
        }
        Ok(())
    }

    fn play(&self, input: &Input, layout: &mut Layout) -> Answer<()> {
        let number = |button: &Button| if *button == Button::Left { 1 } else { 3 };
        match input {
            Input::Move(to) => {
                let (x, y) = (to.x as i16, to.y as i16);
                self.connection
                    .xtest_fake_input(MOTION_NOTIFY_EVENT, 0, CURRENT_TIME, self.root, x, y, 0)
                    .map(drop)
            }
            Input::Press(button) => self.fake(BUTTON_PRESS_EVENT, number(button)),
            Input::Release(button) => self.fake(BUTTON_RELEASE_EVENT, number(button)),
            Input::Wheel(by) => {
                let turns = [(4, -by.y), (5, by.y), (6, -by.x), (7, by.x)];
                turns
                    .into_iter()
                    .flat_map(|(button, notches)| (0..notches).map(move |_| button))
                    .try_for_each(|button| {
                        self.fake(BUTTON_PRESS_EVENT, button)
                            .and_then(|()| self.fake(BUTTON_RELEASE_EVENT, button))
                    })
            }
            Input::Down(key) => self.hold(&self.keys_for(symbol(*key), layout)?),
            Input::Up(key) => self.let_go(&self.keys_for(symbol(*key), layout)?),
            Input::Text(text) => self.type_text(text, layout),
        }
    }

    /// No other program is served meanwhile, so none can take the focus between the check and the keys.
    pub fn send(&self, inputs: &[Input]) -> Answer<Result<()>> {
        let has_keys = inputs.iter().any(|input| matches!(input, Input::Down(_) | Input::Text(_)));
        let mut layout = if has_keys { self.layout()? } else { Vec::new() };
        self.connection.grab_server()?;
        let is_safe = !has_keys || self.keyboard_focus()? == self.last_focus.load(Ordering::SeqCst);
        if is_safe {
            inputs.iter().try_for_each(|input| self.play(input, &mut layout))?;
        }
        self.connection.ungrab_server()?;
        self.keyboard_focus()?;
        let message = "Another window took the focus, so no key was sent.";
        Ok(if is_safe { Ok(()) } else { Err(Problem::new(Code::TargetStale, message)) })
    }
}
