//! The in-page scripts that see the page and probe its widgets.

/// Top-level declarations for the isolated world, to be wrapped in one function with the rest.
pub const ISOLATED: &str = concat!(
    include_str!("../../script/eyes/tree.js"),
    include_str!("../../script/eyes/sight.js"),
    include_str!("../../script/eyes/text.js"),
    include_str!("../../script/eyes/roles.js"),
    include_str!("../../script/eyes/tables.js"),
    include_str!("../../script/eyes/captions.js"),
    include_str!("../../script/eyes/icons.js"),
    include_str!("../../script/eyes/names.js"),
    include_str!("../../script/eyes/fields.js"),
    include_str!("../../script/eyes/tone.js"),
    include_str!("../../script/eyes/describe.js"),
    include_str!("../../script/eyes/budget.js"),
    include_str!("../../script/eyes/groups.js"),
    include_str!("../../script/eyes/layers.js"),
    include_str!("../../script/eyes/lines.js"),
    include_str!("../../script/eyes/walk.js"),
    include_str!("../../script/eyes/observe.js"),
    include_str!("../../script/widgets/widget.js"),
    include_str!("../../script/widgets/choices.js"),
    include_str!("../../script/widgets/calendar.js"),
);

/// Runs in the page's own world before any of its scripts.
pub const MAIN_WORLD: &str = include_str!("../../script/main/marks.js");
