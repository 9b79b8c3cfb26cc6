//! A partner portal and a sheet of claims to try the product on.
