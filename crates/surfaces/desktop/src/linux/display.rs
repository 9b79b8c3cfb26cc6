//! Windows, the focus and pictures, from the X server. It works with a window manager or without one.

use super::keyboard::Spares;
use super::session::COOKIE_KIND;
use super::unavailable;
use crate::desk::{Picture, Window, WindowKind};
use parking_lot::Mutex;
use std::collections::HashSet;
use std::io::IoSlice;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use steadyhand_core::Result;
use steadyhand_core::page::{Point, Rect};
use tokio::sync::watch;
use x11rb::connection::{Connection, RequestConnection};
use x11rb::errors::{ConnectionError, ParseError, ReplyError};
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConfigureWindowAux, ConnectionExt,
    CreateWindowAux, EventMask, ImageFormat, InputFocus, MapState, StackMode, WindowClass,
};
use x11rb::reexports::x11rb_protocol::parse_display::ConnectAddress;
use x11rb::rust_connection::{DefaultStream, RustConnection};
use x11rb::x11_utils::TryParse;
use x11rb::{CURRENT_TIME, NONE};

/// Only a lost connection is an error. A window may go at any moment, and is then left out.
pub type Answer<T> = std::result::Result<T, ConnectionError>;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        AT_SPI_BUS,
        WM_DELETE_WINDOW,
        WM_PROTOCOLS,
        WM_STATE,
        _NET_ACTIVE_WINDOW,
        _NET_CLIENT_LIST,
        _NET_FRAME_EXTENTS,
        _NET_REQUEST_FRAME_EXTENTS,
        _NET_SUPPORTED,
        _NET_WM_NAME,
        _NET_WM_PID,
        _NET_WM_PING,
        _NET_WM_STATE,
        _NET_WM_STATE_MODAL,
        _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_DIALOG,
        _NET_WM_WINDOW_TYPE_DND,
        _NET_WM_WINDOW_TYPE_SPLASH,
        _NET_WM_WINDOW_TYPE_TOOLTIP,
    }
}

/// The answers to our pings.
#[derive(Default)]
pub struct Echoes {
    pub ping: u32,
    pub manager: u32,
}

pub struct Display {
    pub connection: RustConnection,
    pub root: u32,
    pub spares: Mutex<Spares>,
    /// The last answer about the focus. Keys are sent only while it still holds.
    pub last_focus: AtomicU32,
    atoms: Atoms,
    /// Never shown. The window manager's answers are addressed to it.
    own: u32,
    pings: AtomicU32,
    /// Windows that became modal once shown, which only a window manager would write down.
    modal: Mutex<HashSet<u32>>,
    echoes: watch::Sender<Echoes>,
}

pub fn unless_gone<T>(reply: std::result::Result<T, ReplyError>) -> Answer<Option<T>> {
    match reply {
        Ok(reply) => Ok(Some(reply)),
        Err(ReplyError::X11Error(_)) => Ok(None),
        Err(ReplyError::ConnectionError(error)) => Err(error),
    }
}

/// The X-Resource extension's answer to QueryClientIds.
struct Owner(Option<u32>);

impl TryParse for Owner {
    fn try_parse(bytes: &[u8]) -> std::result::Result<(Self, &[u8]), ParseError> {
        Ok((
            Self(bytes.get(44..).and_then(|rest| u32::try_parse(rest).ok()).map(|(process, _)| process)),
            &[],
        ))
    }
}

impl Display {
    pub fn connect(name: &str, cookie: Option<Vec<u8>>, changes: watch::Sender<u64>) -> Result<Arc<Self>> {
        let display = Self::reach(name, cookie).map(Arc::new).map_err(|error| {
            unavailable(format!(
                "The display {name} cannot be reached ({error}). Correct DISPLAY, or set STEADYHAND_DISPLAY=private."
            ))
        })?;
        let listener = display.clone();
        std::thread::spawn(move || listener.listen(&changes));
        Ok(display)
    }

    fn reach(name: &str, cookie: Option<Vec<u8>>) -> std::result::Result<Self, Box<dyn std::error::Error>> {
        let (connection, screen) = match cookie {
            None => RustConnection::connect(Some(name))?,
            Some(cookie) => {
                let socket =
                    ConnectAddress::Socket(format!("/tmp/.X11-unix/X{}", name.trim_start_matches(':')));
                let (stream, _) = DefaultStream::connect(&socket)?;
                (RustConnection::connect_to_stream_with_auth_info(stream, 0, COOKIE_KIND.into(), cookie)?, 0)
            }
        };
        connection.extension_information("XTEST")?.ok_or("it takes no input from programs")?;
        let root = connection.setup().roots.get(screen).ok_or("it has no such screen")?.root;
        let (atoms, own) = (Atoms::new(&connection)?.reply()?, connection.generate_id()?);
        let events = CreateWindowAux::new().event_mask(EventMask::PROPERTY_CHANGE);
        connection.create_window(0, own, root, 0, 0, 1, 1, 0, WindowClass::INPUT_OUTPUT, 0, &events)?;
        // Qt sends its echoes to those who watch the root itself.
        let events =
            EventMask::SUBSTRUCTURE_NOTIFY | EventMask::STRUCTURE_NOTIFY | EventMask::PROPERTY_CHANGE;
        connection
            .change_window_attributes(root, &ChangeWindowAttributesAux::new().event_mask(events))?
            .check()?;
        let (spares, last_focus, pings, modal, echoes) = Default::default();
        Ok(Self { connection, root, spares, last_focus, atoms, own, pings, modal, echoes })
    }

    fn listen(&self, changes: &watch::Sender<u64>) {
        while let Ok(event) = self.connection.wait_for_event() {
            match event {
                Event::DestroyNotify(gone) if gone.window == self.own => return,
                Event::DestroyNotify(gone) => _ = self.modal.lock().remove(&gone.window),
                Event::ClientMessage(message) if message.type_ == self.atoms._NET_WM_STATE => {
                    match message.data.as_data32() {
                        [_, state, ..] if state != self.atoms._NET_WM_STATE_MODAL => {}
                        [0, ..] => _ = self.modal.lock().remove(&message.window),
                        _ => _ = self.modal.lock().insert(message.window),
                    }
                }
                Event::ClientMessage(message) if message.data.as_data32()[0] == self.atoms._NET_WM_PING => {
                    let [_, ping, _, mark, _] = message.data.as_data32();
                    if mark == self.own || mark == 0 && ping <= self.pings.load(Ordering::SeqCst) {
                        self.echoes.send_modify(|echoes| echoes.ping = echoes.ping.max(ping));
                    }
                }
                Event::PropertyNotify(change) if change.atom == self.atoms._NET_FRAME_EXTENTS => {
                    self.echoes.send_modify(|echoes| echoes.manager += 1);
                }
                Event::MapNotify(_)
                | Event::UnmapNotify(_)
                | Event::ConfigureNotify(_)
                | Event::PropertyNotify(_) => {
                    changes.send_modify(|count| *count += 1);
                }
                _ => {}
            }
        }
    }

    pub fn echoes(&self) -> watch::Receiver<Echoes> {
        self.echoes.subscribe()
    }

    fn property(&self, window: u32, name: impl Into<u32>) -> Answer<Vec<u8>> {
        let reply = self.connection.get_property(false, window, name, AtomEnum::ANY, 0, 1024)?.reply();
        Ok(unless_gone(reply)?.map(|reply| reply.value).unwrap_or_default())
    }

    fn numbers(&self, window: u32, name: impl Into<u32>) -> Answer<Vec<u32>> {
        Ok(self.property(window, name)?.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect())
    }

    pub fn accessibility_bus(&self) -> Option<String> {
        String::from_utf8(self.property(self.root, self.atoms.AT_SPI_BUS).ok()?)
            .ok()
            .filter(|own| !own.is_empty())
    }

    fn children(&self, window: u32) -> Answer<Vec<u32>> {
        Ok(unless_gone(self.connection.query_tree(window)?.reply())?
            .map(|tree| tree.children)
            .unwrap_or_default())
    }

    /// The app's window inside a window manager's frame.
    fn client_in(&self, window: u32, depth: u8) -> Answer<Option<u32>> {
        if !self.property(window, self.atoms.WM_STATE)?.is_empty() {
            return Ok(Some(window));
        }
        let inner = if depth == 0 { Vec::new() } else { self.children(window)? };
        inner.into_iter().find_map(|child| self.client_in(child, depth - 1).transpose()).transpose()
    }

    /// The server knows who is connected. A window's own word is the second choice.
    fn process_of(&self, window: u32) -> Answer<u32> {
        if let Some(extension) = self.connection.extension_information("X-Resource")? {
            let head = [[extension.major_opcode, 4], 4_u16.to_ne_bytes()].concat();
            let request = [head, [1, window, 2].map(u32::to_ne_bytes).concat()].concat();
            let reply =
                self.connection.send_request_with_reply(&[IoSlice::new(&request)], Vec::new())?.reply();
            if let Some(Owner(Some(process))) = unless_gone(reply)? {
                return Ok(process);
            }
        }
        Ok(self.numbers(window, self.atoms._NET_WM_PID)?.first().copied().unwrap_or_default())
    }

    fn rect_of(&self, window: u32) -> Answer<Option<Rect>> {
        let size = self.connection.get_geometry(window)?;
        let corner = unless_gone(self.connection.translate_coordinates(window, self.root, 0, 0)?.reply())?;
        Ok(unless_gone(size.reply())?.zip(corner).map(|(size, corner)| Rect {
            x: corner.dst_x.into(),
            y: corner.dst_y.into(),
            width: size.width.into(),
            height: size.height.into(),
        }))
    }

    pub fn size(&self) -> Answer<Rect> {
        Ok(self.rect_of(self.root)?.unwrap_or_default())
    }

    /// Where it is without its frame. `None` if it is not shown.
    pub fn content_of(&self, window: u64) -> Answer<Option<Rect>> {
        let attributes = unless_gone(self.connection.get_window_attributes(window as u32)?.reply())?;
        let is_shown = attributes.is_some_and(|own| own.map_state == MapState::VIEWABLE);
        if is_shown { self.rect_of(window as u32) } else { Ok(None) }
    }

    fn describe(&self, client: u32, is_unmanaged: bool, rect: Rect) -> Answer<Option<Window>> {
        let atoms = &self.atoms;
        let kinds = self.numbers(client, atoms._NET_WM_WINDOW_TYPE)?;
        let passing = [
            atoms._NET_WM_WINDOW_TYPE_TOOLTIP,
            atoms._NET_WM_WINDOW_TYPE_DND,
            atoms._NET_WM_WINDOW_TYPE_SPLASH,
        ];
        if kinds.first().is_some_and(|kind| passing.contains(kind)) {
            return Ok(None);
        }
        let has_owner =
            self.numbers(client, AtomEnum::WM_TRANSIENT_FOR)?.first().is_some_and(|own| *own != NONE);
        let kind = match is_unmanaged {
            true => WindowKind::Popup,
            false if has_owner || kinds.contains(&atoms._NET_WM_WINDOW_TYPE_DIALOG) => WindowKind::Dialog,
            false => WindowKind::Main,
        };
        let mut title = self.property(client, atoms._NET_WM_NAME)?;
        if title.is_empty() {
            title = self.property(client, AtomEnum::WM_NAME)?;
        }
        Ok(Some(Window {
            id: client.into(),
            process: self.process_of(client)?,
            title: String::from_utf8_lossy(&title).into_owned(),
            modal: self.numbers(client, atoms._NET_WM_STATE)?.contains(&atoms._NET_WM_STATE_MODAL)
                || self.modal.lock().contains(&client),
            minimised: false,
            kind,
            rect,
        }))
    }

    pub fn windows(&self) -> Answer<Vec<Window>> {
        let stack = self.children(self.root)?;
        let asked: Answer<Vec<_>> =
            stack.iter().map(|top| self.connection.get_window_attributes(*top)).collect();
        let mut windows = Vec::new();
        for (top, attributes) in stack.into_iter().zip(asked?).rev() {
            let Some(attributes) = unless_gone(attributes.reply())? else { continue };
            if attributes.map_state != MapState::VIEWABLE || attributes.class != WindowClass::INPUT_OUTPUT {
                continue;
            }
            let Some(rect) = self.rect_of(top)?.filter(|rect| rect.width > 1 && rect.height > 1) else {
                continue;
            };
            let client = self.client_in(top, 2)?;
            windows.extend(self.describe(
                client.unwrap_or(top),
                client.is_none() && attributes.override_redirect,
                rect,
            )?);
        }
        for client in self.numbers(self.root, self.atoms._NET_CLIENT_LIST)? {
            const ICONIC: u32 = 3;
            if windows.iter().all(|window| window.id != u64::from(client))
                && self.numbers(client, self.atoms.WM_STATE)?.first() == Some(&ICONIC)
            {
                let window = self.describe(client, false, Rect::default())?;
                windows.extend(window.map(|window| Window { minimised: true, ..window }));
            }
        }
        Ok(windows)
    }

    pub fn keyboard_focus(&self) -> Answer<u32> {
        Ok(unless_gone(self.connection.get_input_focus()?.reply())?.map_or(NONE, |reply| reply.focus))
    }

    pub fn focus(&self) -> Answer<Option<u64>> {
        let mut window = self.keyboard_focus()?;
        self.last_focus.store(window, Ordering::SeqCst);
        while let Some(tree) = unless_gone(self.connection.query_tree(window)?.reply())? {
            if tree.parent == self.root {
                return Ok(Some(self.client_in(window, 2)?.unwrap_or(window).into()));
            }
            window = tree.parent;
        }
        Ok(None)
    }

    /// Says whether a window manager takes such a message.
    fn tell_manager(&self, window: u32, kind: u32, data: [u32; 5]) -> Answer<bool> {
        let is_taken = self.numbers(self.root, self.atoms._NET_SUPPORTED)?.contains(&kind);
        if is_taken {
            let listeners = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
            self.connection.send_event(
                false,
                self.root,
                listeners,
                ClientMessageEvent::new(32, window, kind, data),
            )?;
        }
        self.connection.flush().map(|()| is_taken)
    }

    /// Says whether the window takes such a message.
    fn tell_app(&self, window: u64, kind: u32, stamp: u32) -> Answer<bool> {
        let (window, protocols) = (window as u32, self.atoms.WM_PROTOCOLS);
        let is_taken = self.numbers(window, protocols)?.contains(&kind);
        if is_taken {
            let message = ClientMessageEvent::new(32, window, protocols, [kind, stamp, window, self.own, 0]);
            self.connection.send_event(false, window, EventMask::NO_EVENT, message)?;
        }
        self.connection.flush().map(|()| is_taken)
    }

    pub fn activate(&self, window: u64) -> Answer<()> {
        const AS_A_PAGER: u32 = 2;
        let window = window as u32;
        if !self.tell_manager(window, self.atoms._NET_ACTIVE_WINDOW, [AS_A_PAGER, CURRENT_TIME, 0, 0, 0])? {
            self.connection
                .configure_window(window, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))?;
            self.connection.set_input_focus(InputFocus::NONE, window, CURRENT_TIME)?;
        }
        self.connection.flush()
    }

    pub fn move_window(&self, window: u64, to: Point) -> Answer<()> {
        self.connection.configure_window(window as u32, &ConfigureWindowAux::new().x(to.x).y(to.y))?;
        self.connection.flush()
    }

    /// The number that the echo will bear. `None` if the window answers no pings.
    pub fn ping(&self, window: u64) -> Answer<Option<u32>> {
        let ping = self.pings.fetch_add(1, Ordering::SeqCst) + 1;
        Ok(self.tell_app(window, self.atoms._NET_WM_PING, ping)?.then_some(ping))
    }

    pub fn ping_manager(&self) -> Answer<bool> {
        self.tell_manager(self.own, self.atoms._NET_REQUEST_FRAME_EXTENTS, [0; 5])
    }

    pub fn ask_to_close(&self, window: u64) -> Answer<bool> {
        self.tell_app(window, self.atoms.WM_DELETE_WINDOW, CURRENT_TIME)
    }

    pub fn picture(&self) -> Answer<Picture> {
        let rect = self.size()?;
        let (width, height) = (rect.width as u16, rect.height as u16);
        let image =
            self.connection.get_image(ImageFormat::Z_PIXMAP, self.root, 0, 0, width, height, !0)?.reply();
        Ok(Picture { rect, pixels: unless_gone(image)?.map(|image| image.data).unwrap_or_default() })
    }

    /// Gives back the keys that were borrowed, and stops listening.
    pub fn leave(&self) -> Answer<()> {
        self.return_spares()?;
        self.connection.destroy_window(self.own)?;
        self.keyboard_focus().map(drop)
    }
}
