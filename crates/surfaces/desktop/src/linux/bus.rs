//! The accessibility bus: finding it, hearing of changes, and single calls on one object.

use super::session::Session;
use super::tree::Known;
use super::unavailable;
use crate::desk::Ask;
use atspi::zbus::zvariant::{DynamicDeserialize, DynamicType, OwnedObjectPath, OwnedValue, Structure, Value};
use atspi::zbus::{self, Connection, MessageStream, connection::Builder};
use atspi::{Role, State};
use futures_util::StreamExt;
use futures_util::future::join_all;
use parking_lot::Mutex;
use serde::Serialize;
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use steadyhand_core::Result;
use steadyhand_core::page::Rect;
use tokio::sync::watch;
use tokio::task::JoinHandle;

/// The name of its app's connection, and its path.
pub type Object = (String, OwnedObjectPath);

pub const ACCESSIBLE: &str = "org.a11y.atspi.Accessible";
pub const COMPONENT: &str = "org.a11y.atspi.Component";
pub const TABLE: &str = "org.a11y.atspi.Table";
const SELECTION: &str = "org.a11y.atspi.Selection";
const PROPERTIES: &str = "org.freedesktop.DBus.Properties";
const REGISTRY: &str = "org.a11y.atspi.Registry";
const MOST_STIRRED: usize = 64;
const EVENTS: [&str; 6] = [
    "object:state-changed",
    "object:children-changed",
    "object:text-changed",
    "object:property-change",
    "object:row-inserted",
    "window:",
];

#[derive(Clone, Copy)]
pub struct States(u64);

impl States {
    pub fn has(self, state: State) -> bool {
        self.0 & state as u64 != 0
    }
}

pub struct Bus {
    connection: Connection,
    pub known: Mutex<Known>,
    /// The connections of the apps that have been read. No other app's events count.
    watched: Arc<Mutex<HashMap<u32, Object>>>,
    /// The objects whose state changed last.
    stirred: Arc<Mutex<VecDeque<Object>>>,
    focused: Arc<Mutex<Option<Object>>>,
    listener: JoinHandle<()>,
}

impl Drop for Bus {
    fn drop(&mut self) {
        self.listener.abort();
    }
}

fn object(name: &str, path: &str) -> Option<Object> {
    Some((name.to_owned(), path.try_into().ok()?))
}

fn takes_focus(change: &zbus::Message) -> bool {
    let body = change.body();
    body.deserialize::<Structure>().is_ok_and(
        |parts| matches!(parts.fields(), [Value::Str(state), Value::I32(1), ..] if state.as_str() == "focused"),
    )
}

/// `wake` tells the apps that are running already that somebody is listening.
async fn address_on(session: zbus::Result<Builder<'_>>, wake: bool) -> zbus::Result<String> {
    let session = session?.build().await?;
    let (name, path) = (Some("org.a11y.Bus"), "/org/a11y/bus");
    let address = session.call_method(name, path, name, "GetAddress", &()).await?.body().deserialize()?;
    if wake {
        let status = ("org.a11y.Status", "IsEnabled", Value::from(true));
        // The apps that we start need no waking.
        let _ = session.call_method(name, path, Some(PROPERTIES), "Set", &status).await;
    }
    Ok(address)
}

impl Bus {
    /// `announced` is the address that the display gives.
    pub async fn find(
        session: &mut Session,
        announced: Option<String>,
        changes: watch::Sender<u64>,
    ) -> Result<Self> {
        if !session.is_private() {
            let given = std::env::var("AT_SPI_BUS_ADDRESS").ok();
            let of_session = address_on(Builder::session(), true).await.ok();
            for address in [given, announced, of_session].into_iter().flatten() {
                if let Ok(bus) = Self::join(&address, changes.clone()).await {
                    session.set("AT_SPI_BUS_ADDRESS", address);
                    return Ok(bus);
                }
            }
        }
        let own = session.start_bus().await?;
        let joining =
            async { Self::join(&address_on(Builder::address(own.as_str()), false).await?, changes).await };
        joining.await.map_err(|error| {
            unavailable(format!("The accessibility bus did not start ({error}). Install at-spi2-core."))
        })
    }

    async fn join(address: &str, changes: watch::Sender<u64>) -> zbus::Result<Self> {
        let connection = Builder::address(address)?.build().await?;
        for event in EVENTS {
            let path = "/org/a11y/atspi/registry";
            connection.call_method(Some(REGISTRY), path, Some(REGISTRY), "RegisterEvent", &event).await?;
        }
        let mut events = MessageStream::for_match_rule("type='signal'", &connection, Some(4096)).await?;
        let watched = Arc::<Mutex<HashMap<u32, Object>>>::default();
        let stirred = Arc::<Mutex<VecDeque<Object>>>::default();
        let focused = Arc::<Mutex<Option<Object>>>::default();
        let (apps, latest, focus) = (watched.clone(), stirred.clone(), focused.clone());
        let listener = tokio::spawn(async move {
            while let Some(Ok(event)) = events.next().await {
                let header = event.header();
                let is_from = |app: &Object| header.sender().is_some_and(|sender| sender.as_str() == app.0);
                if header.interface().is_some_and(|name| name.contains(".Event."))
                    && apps.lock().values().any(is_from)
                {
                    if header.member().is_some_and(|name| name.as_str() == "StateChanged")
                        && let Some((sender, path)) = header.sender().zip(header.path())
                        && let Some(source) = object(sender.as_str(), path.as_str())
                    {
                        if takes_focus(&event) {
                            *focus.lock() = Some(source.clone());
                        }
                        let mut latest = latest.lock();
                        latest.retain(|other| *other != source);
                        latest.push_front(source);
                        latest.truncate(MOST_STIRRED);
                    }
                    changes.send_modify(|count| *count += 1);
                }
            }
        });
        Ok(Self { connection, known: Mutex::default(), watched, stirred, focused, listener })
    }

    /// `None` if the object has gone, or has no such method.
    pub async fn call<R: for<'d> DynamicDeserialize<'d>>(
        &self,
        object: &Object,
        interface: &str,
        method: &str,
        arguments: &(impl Serialize + DynamicType + Sync),
    ) -> Option<R> {
        let (name, path) = (Some(object.0.as_str()), object.1.as_str());
        self.connection
            .call_method(name, path, Some(interface), method, arguments)
            .await
            .ok()?
            .body()
            .deserialize()
            .ok()
    }

    pub async fn get<T: TryFrom<OwnedValue>>(
        &self,
        object: &Object,
        interface: &str,
        name: &str,
    ) -> Option<T> {
        self.call::<OwnedValue>(object, PROPERTIES, "Get", &(interface, name)).await?.try_into().ok()
    }

    pub async fn name(&self, object: &Object) -> String {
        self.get(object, ACCESSIBLE, "Name").await.unwrap_or_default()
    }

    pub async fn role(&self, object: &Object) -> Option<Role> {
        Some(self.call::<u32>(object, ACCESSIBLE, "GetRole", &()).await?.try_into().unwrap_or(Role::Unknown))
    }

    pub async fn states(&self, object: &Object) -> Option<States> {
        let halves: Vec<u32> = self.call(object, ACCESSIBLE, "GetState", &()).await?;
        let states = States(halves.iter().take(2).rfold(0, |bits, half| bits << 32 | u64::from(*half)));
        (!states.has(State::Defunct)).then_some(states)
    }

    pub async fn children(&self, object: &Object) -> Vec<Object> {
        self.call(object, ACCESSIBLE, "GetChildren", &()).await.unwrap_or_default()
    }

    pub async fn child(&self, object: &Object, index: i32) -> Option<Object> {
        self.call(object, ACCESSIBLE, "GetChildAtIndex", &index).await
    }

    /// In the app's own pixels. `None` if it has no place.
    pub async fn extents(&self, object: &Object) -> Option<Rect> {
        let (x, y, width, height): (i32, i32, i32, i32) =
            self.call(object, COMPONENT, "GetExtents", &0_u32).await?;
        let is_near = [x, y, width, height].iter().all(|number| number.unsigned_abs() < 1 << 24);
        (is_near && width > 0 && height > 0).then_some(Rect { x, y, width, height })
    }

    /// It asks only the bus, so a hung app holds up no other.
    pub async fn app_of(&self, process: u32) -> Option<Object> {
        if let Some(app) = self.watched.lock().get(&process) {
            return Some(app.clone());
        }
        const DAEMON: &str = "org.freedesktop.DBus";
        let daemon = &object(DAEMON, "/org/freedesktop/DBus")?;
        let apps = self.children(&object(REGISTRY, "/org/a11y/atspi/accessible/root")?).await;
        let owners =
            apps.iter().map(|app| self.call::<u32>(daemon, DAEMON, "GetConnectionUnixProcessID", &app.0));
        let app = apps.get(join_all(owners).await.iter().position(|owner| *owner == Some(process))?)?;
        self.watched.lock().insert(process, app.clone());
        Some(app.clone())
    }

    /// Qt's context menus are in no tree, and are known only from their events.
    pub async fn loose_menus(&self, app: &Object) -> Vec<Object> {
        let stirred: Vec<Object> = self.stirred.lock().iter().filter(|own| own.0 == app.0).cloned().collect();
        let if_loose = |menu: Object| async move {
            self.role(&menu).await.filter(|role| *role == Role::PopupMenu)?;
            let parent = self.get::<OwnedValue>(&menu, ACCESSIBLE, "Parent").await;
            let opener = match parent.and_then(|parent| Object::try_from(parent).ok()) {
                Some(parent) => self.role(&parent).await,
                None => None,
            };
            (opener != Some(Role::MenuItem)).then_some(menu)
        };
        join_all(stirred.into_iter().map(if_loose)).await.into_iter().flatten().collect()
    }

    pub fn last_focused(&self) -> Option<Object> {
        self.focused.lock().clone()
    }

    pub async fn chosen(&self, combo: &Object) -> Option<String> {
        let item = self.call(combo, SELECTION, "GetSelectedChild", &0).await?;
        Some(self.name(&item).await).filter(|name| !name.is_empty())
    }

    pub async fn ask(&self, id: u64, ask: &Ask) -> Option<bool> {
        let (object, role) = self.known.lock().object(id)?;
        let object = &object;
        match ask {
            Ask::Focus => self.call(object, COMPONENT, "GrabFocus", &()).await,
            Ask::ScrollIntoView => self.call(object, COMPONENT, "ScrollTo", &6_u32).await,
            Ask::Select => {
                let parent: OwnedValue = self.get(object, ACCESSIBLE, "Parent").await?;
                let index: i32 = self.call(object, ACCESSIBLE, "GetIndexInParent", &()).await?;
                self.call(&Object::try_from(parent).ok()?, SELECTION, "SelectChild", &index).await
            }
            Ask::SetText(text) if role == Role::ComboBox => {
                let index =
                    self.choices(object, usize::MAX).await.iter().position(|choice| choice == text)?;
                self.call(object, SELECTION, "SelectChild", &i32::try_from(index).ok()?).await
            }
            Ask::SetText(text) => {
                self.call(object, "org.a11y.atspi.EditableText", "SetTextContents", text).await
            }
            Ask::SetNumber(number) => {
                let value = ("org.a11y.atspi.Value", "CurrentValue", Value::from(*number));
                self.call::<()>(object, PROPERTIES, "Set", &value).await.map(|()| true)
            }
        }
    }
}
