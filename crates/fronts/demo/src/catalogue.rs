//! What the manufacturer sells, and what a claim may ask for.

pub(crate) struct Product {
    pub(crate) code: &'static str,
    pub(crate) name: &'static str,
    pub(crate) list_cents: u32,
}

pub(crate) const PRODUCTS: [Product; 6] = [
    Product { code: "AK-17", name: "Aria kettle", list_cents: 7900 },
    Product { code: "BE-20", name: "Brio espresso machine", list_cents: 44900 },
    Product { code: "BE-45", name: "Brio Pro espresso machine", list_cents: 128900 },
    Product { code: "CB-08", name: "Corsa blender", list_cents: 15900 },
    Product { code: "DM-50", name: "Doria stand mixer", list_cents: 52900 },
    Product { code: "FT-04", name: "Fiamma toaster", list_cents: 9900 },
];

pub(crate) const RESOLUTIONS: [&str; 3] = ["Repair", "Replacement", "Refund"];

pub(crate) fn euros(cents: u32) -> String {
    format!("{}.{:02}", cents / 100, cents % 100)
}
