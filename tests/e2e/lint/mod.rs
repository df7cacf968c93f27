//! `lint` and `policy`.
