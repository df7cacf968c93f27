//! Each remedy, under the real controllers.
