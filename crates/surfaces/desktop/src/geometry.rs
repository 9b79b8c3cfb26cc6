//! Rectangles.

use steadyhand_core::page::{Point, Rect};

pub fn right(rect: Rect) -> i32 {
    rect.x.saturating_add(rect.width)
}

pub fn bottom(rect: Rect) -> i32 {
    rect.y.saturating_add(rect.height)
}

pub fn middle(rect: Rect) -> Point {
    Point { x: rect.x + rect.width / 2, y: rect.y + rect.height / 2 }
}

pub fn contains(rect: Rect, point: Point) -> bool {
    (rect.x..right(rect)).contains(&point.x) && (rect.y..bottom(rect)).contains(&point.y)
}

pub fn overlap(one: Rect, other: Rect) -> Option<Rect> {
    let (x, y) = (one.x.max(other.x), one.y.max(other.y));
    let (width, height) = (right(one).min(right(other)) - x, bottom(one).min(bottom(other)) - y);
    (width > 0 && height > 0).then_some(Rect { x, y, width, height })
}

/// Measured from the screen's corner, as in a screenshot.
pub fn within(rect: Rect, screen: Rect) -> Rect {
    Rect { x: rect.x - screen.x, y: rect.y - screen.y, ..rect }
}
