//! `flashstock dev`.
