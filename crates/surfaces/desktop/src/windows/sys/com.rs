//! UI Automation, MSAA and shortcuts, which are all reached through COM.
//!
//! The bindings count references and check results, but mark every method `unsafe`. That is the
//! reason for each `unsafe` here that gives no other.

use super::window::Hwnd;
use super::{PATIENCE, area, from_wide};
use std::path::Path;
use std::{ptr, slice};
use steadyhand_core::page::Rect;
use windows::Win32::Foundation::{E_POINTER, HLOCAL, RECT};
use windows::Win32::System::Com::*;
use windows::Win32::System::Variant::*;
use windows::Win32::UI::Accessibility::*;
use windows::Win32::UI::Shell::{CommandLineToArgvW, IShellLinkW, ShellLink};
use windows::Win32::UI::WindowsAndMessaging::OBJID_CLIENT;
use windows::core::{HSTRING, Interface, Owned, Result, create_instance};

/// The thread's place in COM's multithreaded apartment. It must outlive the thread's objects.
pub struct Apartment(());

impl Apartment {
    pub fn join() -> Option<Self> {
        unsafe { CoInitializeEx(None, COINIT_MULTITHREADED) }.is_ok().then(|| Self(()))
    }
}

impl Drop for Apartment {
    fn drop(&mut self) {
        unsafe { CoUninitialize() };
    }
}

#[derive(Clone)]
pub enum Value {
    Flag(bool),
    Number(i32),
    Real(f64),
    Text(String),
}

impl Value {
    /// The bindings' own conversions call functions that Wine lacks.
    fn of(variant: &VARIANT) -> Option<Self> {
        // SAFETY: the tag says which field holds the value.
        unsafe {
            let held = &variant.Anonymous.Anonymous.Anonymous;
            match variant.vt() {
                VT_BOOL => Some(Self::Flag(held.boolVal.as_bool())),
                VT_I4 => Some(Self::Number(held.lVal)),
                VT_R8 => Some(Self::Real(held.dblVal)),
                VT_BSTR => Some(Self::Text(String::from_utf16_lossy(&held.bstrVal))),
                _ => None,
            }
        }
    }

    pub fn number(self) -> Option<i32> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    pub fn text(self) -> String {
        match self {
            Self::Text(text) => text,
            Self::Real(real) => real.to_string(),
            Self::Flag(_) | Self::Number(_) => String::new(),
        }
    }
}

fn bits(answer: Result<VARIANT>) -> u32 {
    answer.ok().and_then(|variant| Value::of(&variant)?.number()).unwrap_or(0) as u32
}

pub struct Automation {
    client: IUIAutomation2,
    one: IUIAutomationCacheRequest,
    subtree: IUIAutomationCacheRequest,
    value: IUIAutomationCacheRequest,
    has_open_value: IUIAutomationCondition,
}

impl Automation {
    /// Each node will come with these properties.
    pub fn new(properties: &[UIA_PROPERTY_ID]) -> Result<Self> {
        let client: IUIAutomation2 = create_instance(&CUIAutomation8)?;
        unsafe {
            client.SetConnectionTimeout(PATIENCE.get())?;
            client.SetTransactionTimeout(PATIENCE.get())?;
            client.SetAutoSetFocus(false)?;
            let request = |scope, properties: &[UIA_PROPERTY_ID]| -> Result<IUIAutomationCacheRequest> {
                let request = client.CreateCacheRequest()?;
                request.SetTreeScope(scope)?;
                request.AddProperty(UIA_RuntimeIdPropertyId)?;
                properties.iter().try_for_each(|property| request.AddProperty(*property))?;
                Ok(request)
            };
            let valued =
                client.CreatePropertyCondition(UIA_IsValuePatternAvailablePropertyId, &true.into())?;
            let open = client.CreatePropertyCondition(UIA_IsPasswordPropertyId, &false.into())?;
            Ok(Self {
                one: request(TreeScope_Element, properties)?,
                subtree: request(TreeScope_Subtree, properties)?,
                value: request(TreeScope_Element, &[UIA_ValueValuePropertyId])?,
                has_open_value: client.CreateAndCondition(&valued, &open)?,
                client,
            })
        }
    }

    /// With all that is in it, in one call to the app.
    pub fn window(&self, window: Hwnd) -> Result<Node> {
        unsafe { self.client.ElementFromHandleBuildCache(window.raw(), &self.subtree) }.map(Node)
    }

    /// Those under `root` that have a value and are no password, each with only that property.
    pub fn valued(&self, root: &Node) -> Result<Vec<Node>> {
        nodes(unsafe { root.0.FindAllBuildCache(TreeScope_Subtree, &self.has_open_value, &self.value) })
    }

    pub fn renew(&self, node: &Node) -> Result<Node> {
        unsafe { node.0.BuildUpdatedCache(&self.one) }.map(Node)
    }
}

fn nodes(array: Result<IUIAutomationElementArray>) -> Result<Vec<Node>> {
    match array {
        Ok(array) => unsafe { (0..array.Length()?).map(|index| array.GetElement(index).map(Node)).collect() },
        // Success with no array means that there are none.
        Err(error) if error.code().is_ok() || error.code() == E_POINTER => Ok(Vec::new()),
        Err(error) => Err(error),
    }
}

/// An element of UI Automation. Only the methods that return a `Result` call its app.
#[derive(Clone)]
pub struct Node(IUIAutomationElement);

impl Node {
    /// `None` if the control has no such property.
    pub fn get(&self, property: UIA_PROPERTY_ID) -> Option<Value> {
        Value::of(&unsafe { self.0.GetCachedPropertyValueEx(property, true) }.ok()?)
    }

    pub fn identity(&self) -> Option<Vec<i32>> {
        let (mut numbers, mut count) = ([0; 32], 0);
        unsafe {
            let identity = self.0.GetCachedPropertyValue(UIA_RuntimeIdPropertyId).ok()?;
            VariantToInt32Array(&identity, &mut numbers, &mut count).ok()?;
        }
        numbers.get(..count as usize).filter(|numbers| !numbers.is_empty()).map(Vec::from)
    }

    pub fn rect(&self) -> Option<Rect> {
        unsafe { self.0.CachedBoundingRectangle() }.ok().and_then(area)
    }

    pub fn window(&self) -> Option<Hwnd> {
        unsafe { self.0.CachedNativeWindowHandle() }.ok().and_then(Hwnd::new)
    }

    pub fn children(&self) -> Vec<Self> {
        nodes(unsafe { self.0.GetCachedChildren() }).unwrap_or_default()
    }

    pub fn value(&self) -> Result<String> {
        let value = unsafe { self.0.GetCurrentPropertyValue(UIA_ValueValuePropertyId) }?;
        Ok(Value::of(&value).map(Value::text).unwrap_or_default())
    }

    pub fn document(&self, longest: i32) -> Result<String> {
        let text = unsafe {
            let pattern: IUIAutomationTextPattern = self.0.GetCurrentPatternAs(UIA_TextPatternId)?;
            pattern.DocumentRange()?.GetText(longest)?
        };
        Ok(String::from_utf16_lossy(&text))
    }

    /// The name of what is selected in it.
    pub fn choice(&self) -> Result<String> {
        unsafe {
            let pattern: IUIAutomationSelectionPattern =
                self.0.GetCurrentPatternAs(UIA_SelectionPatternId)?;
            Ok(String::from_utf16_lossy(&pattern.GetCurrentSelection()?.GetElement(0)?.CurrentName()?))
        }
    }

    pub fn focus(&self) -> Result<()> {
        unsafe { self.0.SetFocus() }
    }

    pub fn scroll_into_view(&self) -> Result<()> {
        unsafe {
            self.0
                .GetCurrentPatternAs::<IUIAutomationScrollItemPattern>(UIA_ScrollItemPatternId)?
                .ScrollIntoView()
        }
    }

    pub fn select(&self) -> Result<()> {
        unsafe {
            self.0
                .GetCurrentPatternAs::<IUIAutomationSelectionItemPattern>(UIA_SelectionItemPatternId)?
                .Select()
        }
    }

    pub fn set_text(&self, text: &str) -> Result<()> {
        unsafe {
            self.0
                .GetCurrentPatternAs::<IUIAutomationValuePattern>(UIA_ValuePatternId)?
                .SetValue(&text.into())
        }
    }

    pub fn set_number(&self, number: f64) -> Result<()> {
        unsafe {
            self.0
                .GetCurrentPatternAs::<IUIAutomationRangeValuePattern>(UIA_RangeValuePatternId)?
                .SetValue(number)
        }
    }
}

/// An MSAA object, or a simple child of one. What it does not say is empty. MSAA has no timeout, so
/// a call may hold its thread for as long as the app hangs.
pub struct Accessible {
    object: IAccessible,
    child: VARIANT,
}

impl Accessible {
    pub fn of(control: Hwnd) -> Option<Self> {
        let mut raw = ptr::null_mut();
        // SAFETY: on success, `raw` is a counted reference to the interface that was asked for.
        unsafe {
            AccessibleObjectFromWindow(control.raw(), OBJID_CLIENT.0 as u32, &IAccessible::IID, &mut raw)
                .ok()?;
            (!raw.is_null()).then(|| Self::whole(IAccessible::from_raw(raw)))
        }
    }

    fn whole(object: IAccessible) -> Self {
        Self { object, child: 0.into() }
    }

    pub fn children(&self, most: usize) -> Vec<Self> {
        if Value::of(&self.child).and_then(Value::number) != Some(0) {
            return Vec::new();
        }
        let count = unsafe { self.object.accChildCount() }.unwrap_or(0).max(0) as usize;
        let (mut children, mut given) = (vec![VARIANT::default(); count.min(most)], 0);
        if !children.is_empty() {
            _ = unsafe { AccessibleChildren(&self.object, 0, &mut children, &mut given) };
        }
        let child = |child: VARIANT| match child.vt() {
            VT_I4 => Some(Self { object: self.object.clone(), child }),
            _ => IDispatch::try_from(&child).and_then(|object| object.cast()).ok().map(Self::whole),
        };
        children.into_iter().take(given as usize).filter_map(child).collect()
    }

    pub fn role(&self) -> u32 {
        bits(unsafe { self.object.get_accRole(&self.child) })
    }

    pub fn state(&self) -> u32 {
        bits(unsafe { self.object.get_accState(&self.child) })
    }

    pub fn name(&self) -> String {
        String::from_utf16_lossy(&unsafe { self.object.get_accName(&self.child) }.unwrap_or_default())
    }

    pub fn value(&self) -> String {
        String::from_utf16_lossy(&unsafe { self.object.get_accValue(&self.child) }.unwrap_or_default())
    }

    pub fn rect(&self) -> Option<Rect> {
        let (mut left, mut top, mut width, mut height) = (0, 0, 0, 0);
        unsafe { self.object.accLocation(&mut left, &mut top, &mut width, &mut height, &self.child) }.ok()?;
        area(RECT { left, top, right: left.saturating_add(width), bottom: top.saturating_add(height) })
    }
}

pub struct Shortcut {
    pub file: String,
    pub arguments: Vec<String>,
    /// Where it starts. It may name environment variables.
    pub folder: String,
}

impl Shortcut {
    pub fn read(path: &Path) -> Result<Self> {
        let link: IShellLinkW = create_instance(&ShellLink)?;
        let [mut file, mut arguments, mut folder] = [[0; 2048]; 3];
        unsafe {
            link.cast::<IPersistFile>()?.Load(&HSTRING::from(path), STGM_READ)?;
            link.GetPath(&mut file, ptr::null_mut(), 0)?;
            link.GetArguments(&mut arguments)?;
            link.GetWorkingDirectory(&mut folder)?;
        }
        Ok(Self {
            file: from_wide(&file),
            arguments: split(&from_wide(&arguments)),
            folder: from_wide(&folder),
        })
    }
}

/// As the program itself would.
fn split(arguments: &str) -> Vec<String> {
    let mut count = 0;
    // SAFETY: on success it gives `count` strings in one block, which is freed after they are copied.
    unsafe {
        let words = CommandLineToArgvW(&HSTRING::from(format!("program {arguments}")), &mut count);
        if words.is_null() {
            return Vec::new();
        }
        let _block = Owned::new(HLOCAL(words.cast()));
        slice::from_raw_parts(words, count as usize)
            .iter()
            .skip(1)
            .map(|word| from_wide(word.as_wide()))
            .collect()
    }
}
