use steadyhand_core::outline::{Detail, Missing, Outline};
use steadyhand_core::page::{Node, Observation, Role, Target};

fn page(nodes: &[(u64, Option<usize>, Role, &str)]) -> Observation {
    let node = |&(target, parent, role, name): &(u64, Option<usize>, Role, &str)| Node {
        target: Target(target),
        parent,
        role,
        name: name.to_owned(),
        ..Node::default()
    };
    Observation {
        url: "https://portal.test/".into(),
        nodes: nodes.iter().map(node).collect(),
        ..Observation::default()
    }
}

#[test]
fn a_later_outline_has_only_what_changed() {
    let (heading, button) = ((70, None, Role::Heading, "Claims"), (80, None, Role::Button, "Save"));
    let mut outline = Outline::default();
    outline.whole(&page(&[heading, button, (90, None, Role::Text, "Saving")]), Detail::default());
    let changes = outline.changes(
        &page(&[heading, button, (91, None, Role::Text, "Saved\n2 button \"Pay\"")]),
        Detail::default(),
    );
    assert_eq!(changes, "Changed:\n4 \"Saved\\n2 button \\\"Pay\\\"\"\nGone: 3\n");
}

#[test]
fn a_number_is_not_honoured_once_its_button_belongs_to_another_record() {
    let table = |record| {
        page(&[
            (1, None, Role::Row, ""),
            (2, Some(0), Role::Cell, record),
            (3, Some(0), Role::Button, "Delete"),
        ])
    };
    let mut outline = Outline::default();
    assert!(
        outline
            .whole(&table("INV-10"), Detail::default())
            .ends_with("1 row | 2 \"INV-10\" | 3 button \"Delete\"\n")
    );
    assert!(outline.find(3, &table("INV-10")).is_ok());
    assert_eq!(outline.find(3, &table("INV-11")), Err(Missing::Changed));
    assert_eq!(outline.find(4, &table("INV-10")), Err(Missing::Unknown));
}
