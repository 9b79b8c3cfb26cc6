//! Finds things on an observed page. Nothing here keeps state or sees a sentence.

pub(crate) mod banner;
pub(crate) mod bind;
pub(crate) mod entrance;
pub(crate) mod filler;
pub(crate) mod find;
pub(crate) mod labelled;
pub(crate) mod notice;
pub(crate) mod prose;
pub(crate) mod records;
pub(crate) mod scope;
mod score;
pub(crate) mod slots;
pub(crate) mod symbols;
pub(crate) mod view;
pub(crate) mod wanted;
