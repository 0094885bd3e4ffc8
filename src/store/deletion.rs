//! Deleting a name, and finding what rests on one.

use super::statement::Statement;
use crate::domain::{Name, Scope, Writes};

fn address(name: &Name) -> (&'static str, &str) {
    match name {
        Name::Sku(sku) => ("sku", sku),
        Name::Sale(sale) => ("sale", sale),
        Name::Allocation(name) => ("allocation", name),
    }
}

pub(super) fn bind_reads(load: Statement, scope: &Scope) -> Statement {
    let (kinds, names): (Vec<_>, Vec<_>) = scope.uses.iter().map(address).unzip();
    load.bind_rows("use_kinds", kinds).bind_rows("use_names", names)
}

pub(super) fn bind_writes(commit: Statement, writes: &Writes) -> Statement {
    let (kind, name) = writes.deleted.as_ref().map(address).unzip();
    commit.bind("deleted_kind", kind).bind("deleted_name", name)
}
