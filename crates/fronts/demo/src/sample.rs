//! The tool file and the sheet of claims. The same row number always gives the same claim.

use jiff::ToSpan;
use jiff::civil::date;

use crate::Details;
use crate::catalogue::{PRODUCTS, RESOLUTIONS, euros};

/// The length of the demo's sheet.
pub const SAMPLE_ROWS: usize = 40;

/// A row of the sheet that the portal rightly refuses.
#[derive(Clone, Copy, Debug)]
pub struct Rejection {
    /// Counts data rows from 1.
    pub row: usize,
    /// The portal's own words.
    pub message: &'static str,
}

const DISPLAY_MODEL: Rejection =
    Rejection { row: 13, message: "This serial number belongs to a display model, which has no warranty." };
const MISSING_DECIMAL_POINT: Rejection =
    Rejection { row: 30, message: "The amount cannot be more than the list price of €79.00." };

/// The only rows that the portal refuses, however long the sheet.
pub const REJECTIONS: [Rejection; 2] = [DISPLAY_MODEL, MISSING_DECIMAL_POINT];

/// Each name, and its spelling in an email address.
const GIVEN_NAMES: [(&str, &str); 13] = [
    ("Amélie", "amelie"),
    ("Seán", "sean"),
    ("Priya", "priya"),
    ("Jürgen", "juergen"),
    ("Mei", "mei"),
    ("Tomás", "tomas"),
    ("Grace", "grace"),
    ("Łukasz", "lukasz"),
    ("Zoë", "zoe"),
    ("Kwame", "kwame"),
    ("Anne-Marie", "annemarie"),
    ("Søren", "soren"),
    ("Fatima", "fatima"),
];
const FAMILY_NAMES: [(&str, &str); 11] = [
    ("O'Connor", "oconnor"),
    ("Lefèvre", "lefevre"),
    ("Okafor", "okafor"),
    ("Müller", "mueller"),
    ("Nguyễn", "nguyen"),
    ("D'Angelo", "dangelo"),
    ("van der Berg", "vanderberg"),
    ("Muñoz", "munoz"),
    ("Patel", "patel"),
    ("Dvořák", "dvorak"),
    ("Lindqvist", "lindqvist"),
];
const NOTES: [&str; 7] = [
    "Won't switch on after two weeks' use.",
    "",
    "Casing cracked, cable frayed & plug loose.",
    "",
    "Display shows \"E04\", then it cuts out.",
    "Bought for a café; trips the fuse.",
    "",
];

/// The tool that files one claim in the portal at `url`.
pub fn tool_file(url: &str) -> String {
    include_str!("tool.yaml").replace("PORTAL_URL", url.trim_end_matches('/'))
}

/// A sheet of this many claims, each with a serial number of its own.
pub fn claims_csv(rows: usize) -> String {
    let write = || -> Result<String, Box<dyn std::error::Error>> {
        let mut sheet = csv::Writer::from_writer(Vec::new());
        sheet.write_record([
            "Serial number",
            "Product",
            "Purchase date",
            "Amount",
            "Customer name",
            "Customer email",
            "Resolution",
            "Urgent",
            "Notes",
        ])?;
        for claim in (1..=rows).map(details) {
            sheet.write_record([
                claim.serial_number,
                claim.product,
                claim.purchase_date.to_string(),
                claim.amount,
                claim.customer_name,
                claim.customer_email,
                claim.resolution,
                if claim.urgent { "yes" } else { "no" }.to_owned(),
                claim.notes,
            ])?;
        }
        Ok(String::from_utf8(sheet.into_inner()?)?)
    };
    write().expect("text written to memory")
}

/// What the portal should hold after `claims_csv(rows)` is filed, in the sheet's order.
pub fn accepted_claims(rows: usize) -> Vec<Details> {
    (1..=rows).filter(|row| REJECTIONS.iter().all(|it| it.row != *row)).map(details).collect()
}

fn details(row: usize) -> Details {
    let product = &PRODUCTS[row * 5 % PRODUCTS.len()];
    let (given, given_plain) = GIVEN_NAMES[row % GIVEN_NAMES.len()];
    let (family, family_plain) = FAMILY_NAMES[row % FAMILY_NAMES.len()];
    // A prime step visits every serial number before it repeats one.
    let serial = (row * 104_729 + 4127) % 9_000_000 + if row == DISPLAY_MODEL.row { 90_000_000 } else { 0 };
    let percent = 30 + (row * 37 % 71) as u32;
    let cents = product.list_cents / 100 * percent * if row == MISSING_DECIMAL_POINT.row { 100 } else { 1 };
    Details {
        serial_number: format!("{serial:08}"),
        product: product.name.to_owned(),
        purchase_date: date(2025, 1, 6) + ((row * 47 % 600) as i64).days(),
        amount: euros(cents),
        customer_name: format!("{given} {family}"),
        customer_email: format!("{given_plain}.{family_plain}@example.com"),
        resolution: RESOLUTIONS[(row + row / 4) % RESOLUTIONS.len()].to_owned(),
        urgent: row % 5 == 2,
        notes: NOTES[row % NOTES.len()].to_owned(),
    }
}
