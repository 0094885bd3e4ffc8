//! The service from below and from the side: its database, its sockets and its process.

mod audit;
mod clients;
mod clock;
mod drain;
mod fence;
mod handover;
mod lapsed_holds;
mod large_answers;
mod last_orders;
mod locked_rows;
mod long_history;
mod lost_replies;
mod made_up_names;
mod outage;
mod overlap;
mod overload;
mod process;
pub mod rig;
mod settings;
mod slow_reads;
mod stall_reports;
pub mod upgrade;
mod wide_orders;
