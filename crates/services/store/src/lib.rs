//! The journal and the evidence, in SQLite.
