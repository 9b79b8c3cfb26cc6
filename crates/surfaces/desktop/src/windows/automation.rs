//! Controls as UI Automation describes them. Windows itself shows Win32 and MSAA controls this way too.
#![allow(non_upper_case_globals, reason = "patterns name Windows' own constants")]

use super::sys::com::{Automation, Node, Value};
use super::sys::window::Hwnd;
use super::tree::{Branch, DEEPEST, MOST_ITEMS, Source};
use super::{controls, hung};
use crate::desk::{Ask, Element, FILE_PICKER, Kind, UNCOUNTED};
use std::collections::HashMap;
use steadyhand_core::Result;
use windows::Win32::UI::Accessibility::*;
use windows::Win32::UI::WindowsAndMessaging::STATE_SYSTEM_DEFAULT;

/// The text value is not among them: it is asked for only once a control is known to be no password.
const PROPERTIES: [UIA_PROPERTY_ID; 20] = [
    UIA_AutomationIdPropertyId,
    UIA_BoundingRectanglePropertyId,
    UIA_ClassNamePropertyId,
    UIA_ControlTypePropertyId,
    UIA_ExpandCollapseExpandCollapseStatePropertyId,
    UIA_HasKeyboardFocusPropertyId,
    UIA_HelpTextPropertyId,
    UIA_IsEnabledPropertyId,
    UIA_IsKeyboardFocusablePropertyId,
    UIA_IsOffscreenPropertyId,
    UIA_IsPasswordPropertyId,
    UIA_IsValuePatternAvailablePropertyId,
    UIA_LegacyIAccessibleStatePropertyId,
    UIA_LiveSettingPropertyId,
    UIA_NamePropertyId,
    UIA_NativeWindowHandlePropertyId,
    UIA_RangeValueValuePropertyId,
    UIA_SelectionItemIsSelectedPropertyId,
    UIA_ToggleToggleStatePropertyId,
    UIA_ValueIsReadOnlyPropertyId,
];
/// In Windows' own dialogs for opening and for saving.
const FILE_NAME_BOXES: [&str; 2] = ["1148", "FileNameControlHost"];
const LONGEST_DOCUMENT: i32 = 1 << 20;

/// What a control has said of itself.
trait Facts {
    fn fact(&self, property: UIA_PROPERTY_ID) -> Option<Value>;

    fn flag(&self, property: UIA_PROPERTY_ID) -> Option<bool> {
        if let Value::Flag(flag) = self.fact(property)? { Some(flag) } else { None }
    }

    fn is(&self, property: UIA_PROPERTY_ID) -> bool {
        self.flag(property) == Some(true)
    }

    fn number(&self, property: UIA_PROPERTY_ID) -> Option<i32> {
        self.fact(property)?.number()
    }

    fn text(&self, property: UIA_PROPERTY_ID) -> String {
        self.fact(property).map(Value::text).unwrap_or_default()
    }

    fn control_type(&self) -> UIA_CONTROLTYPE_ID {
        self.number(UIA_ControlTypePropertyId).map_or(UIA_CustomControlTypeId, UIA_CONTROLTYPE_ID)
    }
}

impl Facts for Node {
    fn fact(&self, property: UIA_PROPERTY_ID) -> Option<Value> {
        self.get(property)
    }
}

pub fn start() -> Option<Automation> {
    Automation::new(&PROPERTIES).ok()
}

/// Any failure but a timeout means that the control is gone, or cannot do that.
fn answered<T>(answer: windows::core::Result<T>) -> Result<Option<T>> {
    match answer {
        Err(error) if error.code().0 as u32 == UIA_E_TIMEOUT => Err(hung()),
        answer => Ok(answer.ok()),
    }
}

pub fn all_in(client: &Automation, window: Hwnd) -> Result<Vec<Branch>> {
    let Some(root) = answered(client.window(window))? else { return Ok(Vec::new()) };
    let valued = answered(client.valued(&root))?.unwrap_or_default();
    let value = |node: &Node| Some((node.identity()?, node.text(UIA_ValueValuePropertyId)));
    let walk = Walk { window, values: valued.iter().filter_map(value).collect() };
    let frame = |branch: Branch| match branch.element.kind {
        Kind::Pane | Kind::Canvas => branch.children,
        _ => vec![branch],
    };
    Ok(walk.branches(&root, Kind::Pane, 0)?.into_iter().flat_map(frame).collect())
}

pub fn one(client: &Automation, node: &Node, kind: Kind) -> Result<Option<Branch>> {
    answered(client.renew(node))?.map(|node| leaf(&node, kind, None)).transpose()
}

pub fn ask(node: &Node, ask: &Ask) -> Result<bool> {
    let answer = match ask {
        Ask::Focus => node.focus(),
        Ask::ScrollIntoView => node.scroll_into_view(),
        Ask::Select => node.select(),
        Ask::SetText(text) => node.set_text(text),
        Ask::SetNumber(number) => node.set_number(*number),
    };
    Ok(answered(answer)?.is_some())
}

struct Walk {
    window: Hwnd,
    values: HashMap<Vec<i32>, String>,
}

impl Walk {
    fn branches(&self, node: &Node, parent: Kind, depth: usize) -> Result<Vec<Branch>> {
        // A window's dialogs and menus are listed under it, but are windows of their own.
        let elsewhere = node.window().and_then(Hwnd::root).is_some_and(|root| root != self.window);
        let children = node.children();
        let Some(kind) = kind_of(node, parent, &children).filter(|_| !elsewhere && depth < DEEPEST) else {
            return Ok(Vec::new());
        };
        let mut branch = leaf(node, kind, node.identity().and_then(|identity| self.values.get(&identity)))?;
        for child in children.iter().take(MOST_ITEMS) {
            branch.children.extend(self.branches(child, kind, depth + 1)?);
        }
        // The text that draws a control's own name says nothing more.
        branch
            .children
            .retain(|child| child.element.kind != Kind::Label || child.element.name != branch.element.name);
        let heads = |child: &Branch| child.element.kind == Kind::Header;
        let only_headers = !branch.children.is_empty() && branch.children.iter().all(heads);
        Ok(if only_headers && kind != Kind::Table { branch.children } else { vec![branch] })
    }
}

/// `None` for a window's own furniture.
fn kind_of<F: Facts>(facts: &F, parent: Kind, children: &[F]) -> Option<Kind> {
    let holds = |wanted| children.iter().any(|child| child.control_type() == wanted);
    Some(match facts.control_type() {
        UIA_TitleBarControlTypeId | UIA_ScrollBarControlTypeId | UIA_ThumbControlTypeId => return None,
        UIA_SeparatorControlTypeId | UIA_ToolTipControlTypeId => return None,
        UIA_ButtonControlTypeId | UIA_TextControlTypeId if parent == Kind::Combo => return None,
        UIA_SpinnerControlTypeId if facts.text(UIA_ClassNamePropertyId) == "msctls_updown32" => return None,
        UIA_HeaderControlTypeId if holds(UIA_HeaderItemControlTypeId) => Kind::Pane,
        UIA_HeaderControlTypeId | UIA_HeaderItemControlTypeId => Kind::Header,
        UIA_ListItemControlTypeId | UIA_DataItemControlTypeId | UIA_CustomControlTypeId
            if parent == Kind::Table && !children.is_empty() =>
        {
            Kind::Row
        }
        UIA_TextControlTypeId | UIA_EditControlTypeId | UIA_CustomControlTypeId if parent == Kind::Row => {
            Kind::Cell
        }
        UIA_DataItemControlTypeId if parent == Kind::Row || children.is_empty() => Kind::Cell,
        UIA_DataItemControlTypeId => Kind::Row,
        UIA_DataGridControlTypeId | UIA_TableControlTypeId => Kind::Table,
        UIA_ListControlTypeId if holds(UIA_HeaderControlTypeId) => Kind::Table,
        UIA_ListControlTypeId => Kind::List,
        UIA_ListItemControlTypeId => Kind::ListItem,
        UIA_ButtonControlTypeId if facts.fact(UIA_ToggleToggleStatePropertyId).is_some() => Kind::Checkbox,
        UIA_ButtonControlTypeId | UIA_SplitButtonControlTypeId => Kind::Button,
        UIA_CheckBoxControlTypeId => Kind::Checkbox,
        UIA_RadioButtonControlTypeId => Kind::Radio,
        UIA_HyperlinkControlTypeId => Kind::Link,
        UIA_EditControlTypeId => Kind::Edit,
        UIA_DocumentControlTypeId => match facts.flag(UIA_ValueIsReadOnlyPropertyId) {
            Some(true) if !children.is_empty() => Kind::Pane,
            _ => Kind::Edit,
        },
        UIA_SpinnerControlTypeId if !holds(UIA_EditControlTypeId) => Kind::Spinner,
        UIA_SliderControlTypeId => Kind::Slider,
        UIA_ComboBoxControlTypeId => Kind::Combo,
        UIA_MenuBarControlTypeId => Kind::MenuBar,
        UIA_MenuControlTypeId => Kind::Menu,
        UIA_MenuItemControlTypeId => Kind::MenuItem,
        UIA_ToolBarControlTypeId | UIA_AppBarControlTypeId => Kind::Toolbar,
        UIA_TabControlTypeId => Kind::TabList,
        UIA_TabItemControlTypeId => Kind::Tab,
        UIA_TreeControlTypeId => Kind::Tree,
        UIA_TreeItemControlTypeId => Kind::TreeItem,
        UIA_ImageControlTypeId => Kind::Image,
        UIA_StatusBarControlTypeId => Kind::Notice,
        UIA_TextControlTypeId if facts.number(UIA_LiveSettingPropertyId).is_some_and(|live| live > 0) => {
            Kind::Notice
        }
        UIA_TextControlTypeId => Kind::Label,
        _ if children.is_empty() && facts.text(UIA_NamePropertyId).is_empty() => Kind::Canvas,
        _ => Kind::Pane,
    })
}

/// All but its place and its text value.
fn describe(facts: &impl Facts, kind: Kind) -> Element {
    let toggled = facts.number(UIA_ToggleToggleStatePropertyId).map(|state| state == ToggleState_On.0);
    let selected = facts.is(UIA_SelectionItemIsSelectedPropertyId);
    let opens = facts.number(UIA_ExpandCollapseExpandCollapseStatePropertyId).map(ExpandCollapseState);
    let legacy = facts.number(UIA_LegacyIAccessibleStatePropertyId).unwrap_or(0) as u32;
    let own_id = facts.text(UIA_AutomationIdPropertyId);
    let writable = facts.flag(UIA_ValueIsReadOnlyPropertyId).map(|read_only| !read_only);
    Element {
        kind,
        name: facts.text(UIA_NamePropertyId),
        help: facts.text(UIA_HelpTextPropertyId),
        automation_id: if FILE_NAME_BOXES.contains(&own_id.as_str()) && kind == Kind::Combo {
            FILE_PICKER.into()
        } else {
            own_id
        },
        value: facts.text(UIA_RangeValueValuePropertyId),
        checked: if kind == Kind::Radio { Some(selected) } else { toggled },
        expanded: opens
            .filter(|state| *state != ExpandCollapseState_LeafNode)
            .map(|state| state != ExpandCollapseState_Collapsed),
        selected,
        disabled: facts.flag(UIA_IsEnabledPropertyId) == Some(false),
        editable: match kind {
            Kind::Edit | Kind::Spinner => writable.unwrap_or(facts.is(UIA_IsKeyboardFocusablePropertyId)),
            _ => kind == Kind::Cell && writable == Some(true),
        },
        multiline: kind == Kind::Edit && facts.control_type() == UIA_DocumentControlTypeId,
        password: facts.is(UIA_IsPasswordPropertyId),
        focused: facts.is(UIA_HasKeyboardFocusPropertyId),
        is_default: legacy & STATE_SYSTEM_DEFAULT != 0,
        ..Element::default()
    }
}

fn leaf(node: &Node, kind: Kind, known: Option<&String>) -> Result<Branch> {
    let mut element = describe(node, kind);
    element.rect = node.rect().filter(|_| !node.is(UIA_IsOffscreenPropertyId));
    // A classic field says more itself: a drop-down's choices, and how long a password is.
    let classic = node.window().filter(|_| matches!(kind, Kind::Edit | Kind::Combo));
    if let Some(field) = classic.map(controls::field).transpose()?.flatten()
        && field.kind == kind
        && (field.password || !element.password)
    {
        let Element { value, options, password, multiline, editable, unsaved, .. } = field;
        element = Element { value, options, password, multiline, editable, unsaved, ..element };
    } else if element.password {
        element.value = UNCOUNTED.into();
    } else if let Some(value) = value_of(node, kind, known)? {
        element.value = controls::plain_lines(&value);
        if kind == Kind::Cell {
            // Grids name a cell after its column and row.
            element.name.clone_from(&element.value);
        }
    }
    Ok(Branch::leaf(element, Source::Automated(node.clone(), kind)))
}

fn value_of(node: &Node, kind: Kind, known: Option<&String>) -> Result<Option<String>> {
    match kind {
        Kind::Edit | Kind::Spinner | Kind::Combo | Kind::Cell
            if node.is(UIA_IsValuePatternAvailablePropertyId) =>
        {
            known.map_or_else(|| answered(node.value()), |value| Ok(Some(value.clone())))
        }
        Kind::Edit => answered(node.document(LONGEST_DOCUMENT)),
        Kind::Combo => answered(node.choice()),
        _ => Ok(None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Said(Vec<(UIA_PROPERTY_ID, Value)>);

    impl Facts for Said {
        fn fact(&self, property: UIA_PROPERTY_ID) -> Option<Value> {
            self.0.iter().find(|(said, _)| *said == property).map(|(_, value)| value.clone())
        }
    }

    fn control(control_type: UIA_CONTROLTYPE_ID) -> Said {
        Said(vec![(UIA_ControlTypePropertyId, Value::Number(control_type.0))])
    }

    impl Said {
        fn with(mut self, property: UIA_PROPERTY_ID, value: Value) -> Self {
            self.0.push((property, value));
            self
        }
    }

    #[test]
    fn a_list_with_columns_is_a_table_of_rows_and_cells() {
        let (list, item) = (control(UIA_ListControlTypeId), control(UIA_ListItemControlTypeId));
        let text = [control(UIA_TextControlTypeId)];
        assert_eq!(kind_of(&list, Kind::Pane, &[control(UIA_HeaderControlTypeId)]), Some(Kind::Table));
        assert_eq!(kind_of(&item, Kind::Table, &text), Some(Kind::Row));
        assert_eq!(kind_of(&text[0], Kind::Row, &[]), Some(Kind::Cell));
        assert_eq!(kind_of(&item, Kind::List, &text), Some(Kind::ListItem));
    }

    #[test]
    fn the_title_bar_and_a_drop_downs_arrow_are_left_out() {
        assert_eq!(kind_of(&control(UIA_TitleBarControlTypeId), Kind::Pane, &[]), None);
        assert_eq!(kind_of(&control(UIA_ButtonControlTypeId), Kind::Combo, &[]), None);
    }

    #[test]
    fn states_are_read_from_the_patterns() {
        let switch = control(UIA_ButtonControlTypeId)
            .with(UIA_ToggleToggleStatePropertyId, Value::Number(ToggleState_On.0));
        assert_eq!(kind_of(&switch, Kind::Pane, &[]), Some(Kind::Checkbox));
        assert_eq!(describe(&switch, Kind::Checkbox).checked, Some(true));

        let pin = control(UIA_EditControlTypeId)
            .with(UIA_NamePropertyId, Value::Text("PIN".into()))
            .with(UIA_IsPasswordPropertyId, Value::Flag(true))
            .with(UIA_ValueIsReadOnlyPropertyId, Value::Flag(false));
        let expected = Element {
            kind: Kind::Edit,
            name: "PIN".into(),
            password: true,
            editable: true,
            ..Element::default()
        };
        assert_eq!(describe(&pin, Kind::Edit), expected);
    }
}
