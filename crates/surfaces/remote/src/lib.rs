//! A surface on another computer.
