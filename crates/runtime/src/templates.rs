//! Tool files to start from.

/// Each with its name. The first is the usual one.
pub const TEMPLATES: [(&str, &str); 3] = [
    ("data-entry", include_str!("../templates/data-entry.yaml")),
    ("invoice-processing", include_str!("../templates/invoice-processing.yaml")),
    ("data-extraction", include_str!("../templates/data-extraction.yaml")),
];
