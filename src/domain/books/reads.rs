//! Guessing what a rule will read, so that one load is mostly enough. A wrong guess costs a round.

use crate::domain::{
    Allocation, AllocationName, Buyer, Entry, Order, OrderId, Part, Pick, Read, SaleName, Sku,
};

/// Some reads follow from others. This is what has been seen of those so far.
pub trait Known {
    fn order(&self, id: OrderId) -> Option<&Order>;
    fn sale_of(&self, sku: &Sku) -> Option<&SaleName>;
    fn parts_of(&self, sku: &Sku) -> &[Part];
    /// The sales whose waiting entries may come first for units of `sku`.
    fn claims_on(&self, sku: &Sku) -> Vec<&SaleName>;

    fn has_waiting_entries(&self, sale: &SaleName) -> bool;

    fn parts_in(&self, _: &SaleName) -> &[Sku] {
        &[]
    }

    fn allocation(&self, _: &AllocationName) -> Option<&Allocation> {
        None
    }

    /// Those that a read finds.
    fn entries(&self, _: &Read) -> Vec<&Entry> {
        Vec::new()
    }
}

pub struct Reads<'a> {
    pub known: &'a dyn Known,
    pub all: Vec<Read>,
}

impl<'a> Reads<'a> {
    pub fn add(&mut self, read: Read) {
        self.all.push(read);
    }

    /// Gives the entries that the read is known to find.
    pub fn follow(&mut self, read: Read) -> Vec<&'a Entry> {
        let entries = self.known.entries(&read);
        self.add(read);
        entries
    }

    pub fn sku_with_parts(&mut self, sku: &Sku) {
        self.add(Read::Sku(sku.clone()));
        self.all.extend(self.known.parts_of(sku).iter().map(|part| Read::Sku(part.sku.clone())));
    }

    /// Each line is a SKU, and the sale in which it counts against the buyer. If an entry of theirs waits
    /// there, it follows their total.
    pub fn lines<'b>(
        &mut self,
        lines: impl IntoIterator<Item = (&'b Sku, Option<&'b SaleName>)>,
        buyer: Option<&Buyer>,
    ) {
        let mut last_sale = None;
        for (sku, sale) in lines {
            self.sku_with_parts(sku);
            if let Some(sale) = sale
                && last_sale.replace(sale) != Some(sale)
            {
                self.add(Read::Sale(sale.clone()));
                let Some(buyer) = buyer else { continue };
                self.add(Read::Total(sale.clone(), buyer.clone()));
                if self.known.has_waiting_entries(sale) {
                    self.add(Read::LiveEntry(sale.clone(), buyer.clone()));
                }
            }
        }
    }

    /// For lines that take units, in the sales that their SKUs are in now.
    pub fn new_lines<'b>(
        &mut self,
        skus: impl Iterator<Item = &'b Sku> + Clone,
        buyer: Option<&Buyer>,
    ) {
        let known = self.known;
        self.lines(skus.clone().map(|sku| (sku, known.sale_of(sku))), buyer);
        self.claims(skus);
    }

    pub fn claims<'b>(&mut self, skus: impl Iterator<Item = &'b Sku>) {
        for line in skus {
            let parts = self.known.parts_of(line).iter().map(|part| &part.sku);
            for sku in parts.chain([line]) {
                let search =
                    |sale: &SaleName| Read::Entries(sale.clone(), Pick::Claims(Some(sku.clone())));
                self.all.extend(self.known.claims_on(sku).into_iter().map(search));
            }
        }
    }
}
