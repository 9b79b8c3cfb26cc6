//! Finds what a toolkit shows but leaves out of its tree, or puts in the wrong place there.

use super::bus::{ACCESSIBLE, Bus, COMPONENT, Object};
use super::tree::{Branch, Setting, Walk};
use crate::geometry::{bottom, middle};
use atspi::{Role, State};
use futures_util::future::join_all;
use std::collections::HashMap;
use steadyhand_core::page::Rect;

/// Less than half the height of any menu item.
const PROBE_STEP: usize = 7;

impl Bus {
    /// Qt knows an item that several menus share only as part of the first. Pointing at it tells where else it is.
    pub async fn shared_items(&self, menu: &Object) -> HashMap<Object, Rect> {
        let mut places = HashMap::<Object, Rect>::new();
        let Some(rect) = self.extents(menu).await else { return places };
        let item_at = |y: i32| async move {
            let spot = (middle(rect).x, y, 0_u32);
            let item: Object = self.call(menu, COMPONENT, "GetAccessibleAtPoint", &spot).await?;
            Some((item, y))
        };
        let probes = (rect.y..bottom(rect)).step_by(PROBE_STEP).map(item_at);
        for (item, y) in join_all(probes).await.into_iter().flatten() {
            let place = places.entry(item).or_insert(Rect { y, ..rect });
            place.height = y - place.y + 1;
        }
        places
    }

    /// A text box's grey hint.
    pub async fn placeholder(&self, object: &Object) -> Option<String> {
        let mut all: HashMap<String, String> = self.call(object, ACCESSIBLE, "GetAttributes", &()).await?;
        all.remove("placeholder-text")
    }

    /// Some grids' tick boxes look like empty cells until they are ticked.
    pub async fn toggles(&self, cell: &Object) -> bool {
        let action = self.call::<String>(cell, "org.a11y.atspi.Action", "GetName", &0).await;
        action.is_some_and(|name| name == "toggle")
    }
}

impl Walk<'_> {
    /// The box in which a cell or an icon's name is being edited is known only from its taking the focus.
    pub async fn loose_editor(&self, top: &Object, setting: Setting) -> Option<Branch> {
        let focused = self.bus.last_focused().filter(|own| own.0 == top.0)?;
        self.bus.states(top).await.filter(|states| states.has(State::Active))?;
        let states = self.bus.states(&focused).await?;
        if !states.has(State::Focused) || !states.has(State::Editable) {
            return None;
        }
        self.bus.role(&focused).await.filter(|role| matches!(role, Role::Text | Role::SpinButton))?;
        let mut editor =
            self.read_in(&focused, states, Setting { parent: Role::TableCell, ..setting }).await?;
        editor.children.clear();
        Some(editor)
    }
}
