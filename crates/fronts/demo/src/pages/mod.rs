//! The portal's pages. They load nothing from elsewhere.

mod claims;
mod form;
mod general;
mod layout;

pub(crate) use claims::{claims, confirmation, dashboard};
pub(crate) use form::claim_form;
pub(crate) use general::{help, prices, problem, sign_in, warranty};
pub(crate) use layout::Page;
