//! `flashstock lab`.
