//! Who a person is: passwords and OpenID Connect.

mod access;
mod openid;
mod password;
mod provider;
mod token;

pub use access::AccessTokens;
pub use openid::{OpenId, Pending};
pub use password::{hash_password, password_matches};
pub use token::Claims;
