//! The service from below and from the side: its database, its sockets and its process.

mod audit;
mod clients;
mod drain;
mod fence;
mod large_answers;
mod lost_replies;
mod made_up_names;
mod outage;
mod overload;
mod process;
pub mod rig;
mod settings;
mod slow_reads;
mod upgrade;
