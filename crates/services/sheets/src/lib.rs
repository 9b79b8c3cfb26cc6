//! Reads and writes spreadsheets as people keep them.
