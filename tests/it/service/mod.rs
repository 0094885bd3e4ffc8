//! The service from below and from the side: its database, its sockets and its process.

mod audit;
mod clients;
mod drain;
mod fence;
mod lost_replies;
mod outage;
mod overload;
mod process;
mod rig;
mod settings;
mod upgrade;
