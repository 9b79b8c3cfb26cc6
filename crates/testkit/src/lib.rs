//! Loopback sites that record what they receive, for tests.
