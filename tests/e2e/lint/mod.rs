//! `lint` and `policy`.

mod differential;
