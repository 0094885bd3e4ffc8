//! Orders as CSV, a page at a time, so that an export of any size holds one page in memory.

use std::borrow::Cow;

use axum::{
    body::Body,
    http::{HeaderMap, header},
    response::{IntoResponse, Response},
};
use futures_util::{StreamExt, stream};
use mediatype::{MediaTypeList, ReadParams, names};

use crate::{
    domain::Order,
    http::{App, Problem, input::Limit},
    store::{self, OrderFilter},
};

const HEADER: &str = "id,status,created_at,confirmed_at,expires_at,buyer,reference,sku,sale,quantity,returned,allocation,presale\r\n";

struct Export {
    app: App,
    filter: OrderFilter,
    /// Orders still to send.
    left: usize,
}

pub async fn stream(
    app: App,
    filter: OrderFilter,
    limit: Option<Limit>,
    bom: bool,
) -> Result<Response, Problem> {
    let mut export = Export { app, filter, left: limit.map_or(usize::MAX, |limit| limit.0) };
    // Until the first byte is sent, a failure can still be a problem. After it the connection is
    // cut, so that no client takes part of an export for the whole.
    let mark = if bom { "\u{feff}" } else { "" };
    let first = [mark.as_bytes(), HEADER.as_bytes(), &export.page().await?].concat();
    let rest = stream::try_unfold(export, |mut export| async move {
        if export.left == 0 {
            Ok(None)
        } else {
            let page = export.page().await;
            let page = page.inspect_err(|error| tracing::warn!(%error, "an export was cut off"))?;
            // A late page is better than a cut export.
            _ = export.app.pacers().lists.wait(page.len()).await;
            Ok::<_, store::Error>(Some((page, export)))
        }
    });
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8"),
        (header::CONTENT_DISPOSITION, r#"attachment; filename="orders.csv""#),
    ];
    Ok((headers, Body::from_stream(stream::iter([Ok(first)]).chain(rest))).into_response())
}

impl Export {
    async fn page(&mut self) -> Result<Vec<u8>, store::Error> {
        let (orders, next) =
            self.app.store.orders_to_export(&self.filter, self.left.min(Limit::MAX.0)).await?;
        self.left = next.map_or(0, |_| self.left - orders.len());
        self.filter.after = next;
        let mut page = Vec::new();
        write(&orders, &self.filter, &mut page).expect("a Vec takes any row");
        Ok(page)
    }
}

fn write(orders: &[Order], filter: &OrderFilter, page: &mut Vec<u8>) -> csv::Result<()> {
    let mut rows = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(page);
    for order in orders {
        let buyer = order.buyer.as_deref().map(inert);
        let reference = order.reference.as_deref().map(inert);
        for item in order.items.iter().filter(|item| filter.takes_line(item)) {
            rows.serialize((
                (order.id, order.status, order.created_at, order.confirmed_at, order.expires_at),
                (&buyer, &reference, inert(&item.sku), item.sale.as_deref().map(inert)),
                (
                    item.quantity,
                    item.returned,
                    order.allocation.as_deref().map(inert),
                    order.presale,
                ),
            ))?;
        }
    }
    Ok(rows.flush()?)
}

/// An apostrophe keeps a spreadsheet from running a cell. Where lists are split at semicolons, one
/// starts a cell too.
fn inert(text: &str) -> Cow<'_, str> {
    let runs = |cell: &str| {
        cell.trim_start_matches(|c: char| c.is_whitespace() || c == '"')
            .starts_with(['=', '+', '-', '@'])
    };
    if !text.split(';').any(runs) {
        return text.into();
    }
    let guarded =
        text.split(';').map(|cell| format!("{}{cell}", if runs(cell) { "'" } else { "" }));
    Vec::from_iter(guarded).join(";").into()
}

/// Only if `Accept` names CSV, and weighs no other type higher, or the same and earlier.
pub fn is_preferred(headers: &HeaderMap) -> bool {
    let accept =
        headers.get(header::ACCEPT).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let served = MediaTypeList::new(accept).flatten().filter_map(|form| {
        let weight =
            form.get_param(names::Q).map_or(Ok(1.0), |q| q.as_str().parse::<f32>()).ok()?;
        let is_csv = form.ty == names::TEXT && form.subty == names::CSV;
        (weight > 0.0 && (is_csv || form.subty == names::JSON || form.subty == "*"))
            .then_some((weight, is_csv))
    });
    served.min_by(|a, b| b.0.total_cmp(&a.0)).is_some_and(|(_, is_csv)| is_csv)
}
