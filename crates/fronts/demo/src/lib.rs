//! A partner portal with no API, and a sheet of warranty claims to file in it.
//!
//! Invariant: the portal never deduplicates. A claim sent twice is two claims, so its record is an
//! honest judge of whoever files them.
//! Invariant: no rule depends on today's date.
//!
//! Two addresses serve programs: `/claims/export` lists the record as JSON for a signed-in user, and
//! `/sample.json` gives the sign-in, the tool file, the forty-row sheet and the claims it should leave.

mod catalogue;
mod claim;
mod pages;
mod portal;
mod routes;
mod sample;
mod session;

pub use claim::{Claim, Details};
pub use portal::{CREDENTIAL, HOST, JOURNAL_PREFIX, Portal};
pub use sample::{REJECTIONS, Rejection, SAMPLE_ROWS, accepted_claims, claims_csv, tool_file};
pub use session::{PASSWORD, USERNAME};
