//! Who a person is: passwords and OpenID Connect.
