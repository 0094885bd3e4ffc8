//! `flashstock import`.
