//! Reads plain English steps and grounds them on a page.
