//! Making and changing SKUs.

use serde_json::json;

use super::{books::Books, stop::Stop};
use crate::domain::{
    Counts, Definition, Event, Listing, Need, Part, Product, Reason, Refusal, Reply, SaleName,
    SegmentSet, Sku, SkuChanges, SkuTerms, Units, event::changed_fields,
};

impl Books {
    pub(super) fn create_sku(
        &mut self,
        sku: &Sku,
        new: &Definition,
        reason: &Option<Reason>,
    ) -> Result<Reply, Stop> {
        let Definition { stock, sale, segments, uses, counts_as } = new.clone();
        if self.state.products.get(sku).is_some() {
            return Err(Refusal::SkuExists(sku.clone()).into());
        }
        self.check_sale(&sale)?;
        for part in &uses {
            if !self.product(&part.sku)?.terms.uses.is_empty() {
                return Err(Refusal::PartHasParts(part.sku.clone()).into());
            }
        }
        self.show_parts(&uses, &sale, vec![Need::Segment(sku.clone(), SegmentSet::only(0))])?;

        let (stock, segments) = (stock.map(Units::get), segments.get() as u8);
        let terms = SkuTerms {
            uses: uses.clone(),
            capped: stock.is_some(),
            counts_as,
            ..SkuTerms::default()
        };
        let product =
            Product { sale: sale.clone(), terms, supplied: 0, segments, rows: Vec::new() };
        self.state.products.put(sku.clone(), product);
        let opening = Counts { stock: stock.unwrap_or(0), ..Counts::default() };
        self.write_product(sku, opening);
        if stock.is_some() {
            self.write_ledger(sku, opening, reason);
        }
        let created =
            Event::SkuCreated { sku: sku.clone(), stock, sale, segments, uses, counts_as };
        self.writes.events.push(created);
        Ok(Reply::Sku(self.listing(sku).into()))
    }

    pub(super) fn update_sku(&mut self, sku: &Sku, changes: &SkuChanges) -> Result<Reply, Stop> {
        let before = self.product(sku)?.clone();
        let sale = changes.sale.as_ref().unwrap_or(&before.sale).clone();
        let segments = changes.segments.map_or(before.segments, |segments| segments.get() as u8);
        let archived = changes.archived.unwrap_or(before.terms.archived);
        self.check_sale(&sale)?;
        let changed = changed_fields(
            json!({"sale": before.sale, "segments": before.segments, "archived": before.terms.archived}),
            json!({"sale": sale, "segments": segments, "archived": archived}),
        );
        if !changed.is_empty() {
            self.show_parts(&before.terms.uses, &sale, self.every_segment(sku).collect())?;
            self.write_segments(sku, before.in_use());
            self.writes.pages.extend(before.sale);
            let product = self.product_mut(sku);
            (product.sale, product.segments) = (sale.clone(), segments);
            product.terms.archived = archived;
            self.write_product(sku, Counts::default());
            self.writes.events.push(Event::SkuUpdated {
                sku: sku.clone(),
                sale,
                segments,
                archived,
                changed,
            });
        }
        Ok(Reply::Sku(self.listing(sku).into()))
    }

    /// Tells the parts of a bundle that a sale's page will show it. It takes `needs` too.
    fn show_parts(
        &mut self,
        uses: &[Part],
        sale: &Option<SaleName>,
        mut needs: Vec<Need>,
    ) -> Result<(), Stop> {
        let is_new_to = |part: &&Part| {
            sale.as_ref()
                .is_some_and(|sale| !self.existing(&part.sku).terms.shown_in.contains(sale))
        };
        let parts = Vec::from_iter(uses.iter().filter(is_new_to));
        needs.extend(parts.iter().flat_map(|part| self.every_segment(&part.sku)));
        self.require(needs)?;
        for Part { sku, .. } in parts {
            self.product_mut(sku).terms.shown_in.extend(sale.clone());
            self.write_product(sku, Counts::default());
        }
        Ok(())
    }

    /// Writes the SKU's own row, and so every segment, with `change` added.
    fn write_product(&mut self, sku: &Sku, change: Counts) {
        // Nobody else can see a segment before the commit that brings it into use.
        self.locks.add_segments(sku, self.existing(sku).in_use());
        self.even_out(sku, change);
        self.written_products.insert(sku.clone());
        self.redefined.insert(sku.clone());
    }

    pub(super) fn listing(&self, sku: &Sku) -> Listing {
        let Product { sale, supplied, segments, .. } = self.existing(sku);
        let (rules, now) = (self.rules(sale), self.state.now);
        self.sku_counts(sku).listing(&rules, now, *supplied, (*segments).into())
    }

    fn check_sale(&self, sale: &Option<SaleName>) -> Result<(), Refusal> {
        match sale {
            Some(sale) if self.state.sales.get(sale).is_none() => {
                Err(Refusal::UnknownSale(sale.clone()))
            }
            _ => Ok(()),
        }
    }
}
