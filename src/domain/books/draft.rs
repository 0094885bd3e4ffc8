//! What a rule works on: the books to read, and its own change so far.
//!
//! Every read can stop the rule. A row that does not exist refuses the command, and one that was not
//! loaded has it decided again with that row.

use std::{collections::BTreeMap, sync::Arc};

use rand::{RngCore, rngs::StdRng};

use super::{change::Change, layer::Layer};
use crate::domain::{
    Allocation, AllocationName, Buyer, Digest, Entry, EntryId, Event, Order, OrderId, Pick,
    Product, Read, Refusal, Rules, Sale, SaleName, SaleUse, Sku, Snapshot, Stop, Time,
};

pub struct Draft<'a> {
    pub now: Time,
    /// How long after its load a commit may still begin.
    pub lease_micros: i64,
    pub stored: &'a Snapshot,
    /// What the commands before this one have changed.
    pub batch: &'a Change,
    pub change: Change,
    pub seed: u64,
    pub random: &'a mut StdRng,
}

type Table<K, V> = fn(&Layer) -> &BTreeMap<K, V>;

impl<'a> Draft<'a> {
    /// A row as it was before this command.
    pub fn earlier<K: Ord + 'static, V>(&self, table: Table<K, V>, key: &K) -> Option<&'a V> {
        table(&self.batch.rows).get(key).or_else(|| table(&self.stored.rows).get(key))
    }

    fn find<K: Ord + Clone + 'static, V: 'static>(
        &self,
        table: Table<K, V>,
        key: &K,
        read: fn(K) -> Read,
    ) -> Result<Option<&V>, Stop> {
        let row = table(&self.change.rows).get(key).or_else(|| self.earlier(table, key));
        if row.is_none() {
            self.stored.check_loaded(read(key.clone()))?;
        }
        Ok(row)
    }

    pub fn find_product(&self, sku: &Sku) -> Result<Option<&Product>, Stop> {
        self.find(|rows| &rows.products, sku, Read::Sku)
    }

    pub fn product(&self, sku: &Sku) -> Result<&Product, Stop> {
        self.find_product(sku)?.ok_or_else(|| Refusal::UnknownSku(sku.clone()).into())
    }

    /// The draft's own copy. It is written even if it stays as it is.
    pub fn edit_product(&mut self, sku: &Sku) -> Result<&mut Product, Stop> {
        let product = self.product(sku)?.clone();
        Ok(self.change.rows.products.entry(sku.clone()).or_insert(product))
    }

    pub fn find_sale(&self, sale: &SaleName) -> Result<Option<&Sale>, Stop> {
        self.find(|rows| &rows.sales, sale, Read::Sale)
    }

    pub fn sale(&self, sale: &SaleName) -> Result<&Sale, Stop> {
        self.find_sale(sale)?.ok_or_else(|| Refusal::UnknownSale(sale.clone()).into())
    }

    pub fn edit_sale(&mut self, name: &SaleName) -> Result<&mut Sale, Stop> {
        let sale = self.sale(name)?.clone();
        Ok(self.change.rows.sales.entry(name.clone()).or_insert(sale))
    }

    /// A SKU in no sale has none.
    pub fn rules(&self, sale: &Option<SaleName>) -> Result<Rules, Stop> {
        sale.as_ref().map_or(Ok(Rules::default()), |sale| Ok(self.sale(sale)?.rules))
    }

    pub fn find_allocation(&self, name: &AllocationName) -> Result<Option<&Allocation>, Stop> {
        self.find(|rows| &rows.allocations, name, Read::Allocation)
    }

    pub fn allocation(&self, name: &AllocationName) -> Result<&Allocation, Stop> {
        self.find_allocation(name)?.ok_or_else(|| Refusal::UnknownAllocation(name.clone()).into())
    }

    pub fn edit_allocation(&mut self, name: &AllocationName) -> Result<&mut Allocation, Stop> {
        let allocation = self.allocation(name)?.clone();
        Ok(self.change.rows.allocations.entry(name.clone()).or_insert(allocation))
    }

    pub fn order(&self, id: OrderId) -> Result<&Arc<Order>, Stop> {
        let order = self.find(|rows| &rows.orders, &id, Read::Order)?;
        order.ok_or(Refusal::UnknownOrder(id).into())
    }

    pub fn order_with_key(&self, key: Option<Digest>) -> Result<Option<&Arc<Order>>, Stop> {
        let Some(key) = key else { return Ok(None) };
        let id = self.find(|rows| &rows.order_keys, &key, Read::KeyedOrder)?;
        id.map(|id| self.order(*id)).transpose()
    }

    pub fn new_order_id(&mut self) -> OrderId {
        loop {
            let id = OrderId::new(self.now, self.seed, self.random.next_u64());
            if !self.batch.rows.orders.contains_key(&id)
                && !self.change.rows.orders.contains_key(&id)
            {
                return id;
            }
        }
    }

    /// What counts against the buyer's limit.
    pub fn total(&self, sale: &SaleName, buyer: &Buyer) -> Result<i64, Stop> {
        if self.batch_use_of(sale) == Some(SaleUse::Changed) {
            // Until a new limit is stored, others raise totals without moving the sale's version.
            return Err(Stop::NEXT_ROUND);
        }
        self.stored.check_total_loaded(sale, buyer)?;
        let key = (sale.clone(), buyer.clone());
        let layers = [&self.stored.rows, &self.batch.rows, &self.change.rows];
        Ok(layers.iter().filter_map(|rows| rows.totals.get(&key)).sum())
    }

    /// Whether this very request was carried out before. A receipt is a key and a fingerprint.
    pub fn has_receipt(&self, receipt: Option<(Digest, Digest)>) -> Result<bool, Stop> {
        let Some((key, fingerprint)) = receipt else { return Ok(false) };
        match self.find(|rows| &rows.receipts, &key, Read::Receipt)? {
            Some(first) if *first != fingerprint => Err(Refusal::KeyReused.into()),
            first => Ok(first.is_some()),
        }
    }

    pub fn keep_receipt(&mut self, receipt: Option<(Digest, Digest)>) {
        self.change.rows.receipts.extend(receipt);
    }

    pub fn entry(&self, id: EntryId) -> Result<&Arc<Entry>, Stop> {
        let entry = self.find(|rows| &rows.entries, &id, Read::Entry)?;
        entry.ok_or(Refusal::UnknownEntry(id).into())
    }

    /// The one that was live at the load, or has been made since.
    pub fn entry_of(&self, sale: &SaleName, buyer: &Buyer) -> Result<Option<&Arc<Entry>>, Stop> {
        let key = (sale.clone(), buyer.clone());
        let read = |(sale, buyer)| Read::LiveEntry(sale, buyer);
        let id = self.find(|rows| &rows.live_entries, &key, read)?;
        id.map(|id| self.entry(*id)).transpose()
    }

    /// What the load's search of a list found, which knows nothing of this batch.
    pub fn picked(&self, sale: &SaleName, pick: Pick) -> Result<Vec<Arc<Entry>>, Stop> {
        self.stored.check_loaded(Read::Entries(sale.clone(), pick.clone()))?;
        let ids = self.stored.picks.get(&(sale.clone(), pick)).into_iter().flatten();
        ids.map(|id| self.entry(*id).cloned()).collect()
    }

    /// Mostly no sale that is loaded has one, which spares each command a look at them.
    pub fn may_have_waitlist(&self) -> bool {
        self.stored.any_waitlist || self.has_written_sales()
    }

    /// Likewise, for one that is not at rest.
    pub fn may_have_restless_list(&self) -> bool {
        let mut written = self.batch.rows.sales.values().chain(self.change.rows.sales.values());
        self.stored.any_restless_list || written.any(|sale| sale.has_restless_waitlist(self.now))
    }

    fn has_written_sales(&self) -> bool {
        !self.batch.rows.sales.is_empty() || !self.change.rows.sales.is_empty()
    }

    pub fn batch_use_of(&self, sale: &SaleName) -> Option<SaleUse> {
        self.batch.consequences.sales.get(sale).copied()
    }

    pub fn tell(&mut self, event: Event) {
        self.change.events.push(event);
    }
}
