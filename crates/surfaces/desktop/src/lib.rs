//! Desktop apps, through their accessibility trees.

pub mod desk;
