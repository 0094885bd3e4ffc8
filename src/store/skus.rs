//! SKUs, and their counts as callers see them.

use sqlx::types::Json;

use super::{
    Error, Store,
    pools::FILL,
    sale_counts::UnitsInSale,
    sales::SaleRow,
    statement::{SqlFile, Statement},
};
use crate::domain::{
    Counts, Listing, Outlook, Part, Product, Rules, SaleName, Sku, SkuCounts, SkuTerms, Time,
    Writes,
};

const SQL: SqlFile = SqlFile(include_str!("skus.sql"));

#[derive(Default)]
pub struct SkuFilter<'a> {
    pub sale: Option<&'a SaleName>,
    pub archived: bool,
    pub prefix: &'a str,
    pub contains: Option<&'a str>,
    pub uses: Option<&'a Sku>,
    pub after: &'a str,
}

/// The table's columns, in their order. A load leaves out the terms that are a plain SKU's.
#[derive(sqlx::Type, sqlx::FromRow)]
#[sqlx(type_name = "skus")]
pub(super) struct SkuRow {
    sku: Sku,
    sale: Option<SaleName>,
    segments: i16,
    supplied: i64,
    parts: Option<Vec<Sku>>,
    quantities: Option<Vec<i32>>,
    capped: Option<bool>,
    counts_as: Option<i32>,
    archived: Option<bool>,
    shown_in: Option<Vec<SaleName>>,
    part_only: Option<bool>,
}

impl SkuRow {
    fn new((sku, product): &(Sku, Product)) -> SkuRow {
        let terms = &product.terms;
        SkuRow {
            sku: sku.clone(),
            sale: product.sale.clone(),
            segments: product.segments.into(),
            supplied: product.supplied,
            parts: Some(terms.uses.iter().map(|part| part.sku.clone()).collect()),
            quantities: Some(terms.uses.iter().map(|part| part.quantity as i32).collect()),
            capped: Some(terms.capped),
            counts_as: Some(terms.counts_as as i32),
            archived: Some(terms.archived),
            shown_in: Some(terms.shown_in.to_vec()),
            part_only: Some(terms.part_only),
        }
    }

    /// The product comes without its stock rows.
    pub fn named(self) -> (Sku, Product) {
        let part = |(sku, quantity): (Sku, i32)| Part { sku, quantity: quantity.into() };
        let parts = self.parts.unwrap_or_default();
        let quantities = self.quantities.unwrap_or_default();
        let terms = SkuTerms {
            uses: parts.into_iter().zip(quantities).map(part).collect(),
            capped: self.capped.unwrap_or(true),
            counts_as: self.counts_as.unwrap_or(1).into(),
            archived: self.archived.unwrap_or(false),
            part_only: self.part_only.unwrap_or(false),
            shown_in: self.shown_in.unwrap_or_default().into(),
        };
        let product = Product {
            sale: self.sale,
            terms,
            supplied: self.supplied,
            segments: self.segments as u8,
            rows: Vec::new(),
        };
        (self.sku, product)
    }
}

pub(super) fn bind_writes(commit: Statement, writes: &Writes) -> Statement {
    commit.bind_rows("skus", writes.products.iter().map(SkuRow::new))
}

/// Only some statements give those after `part_counts`.
#[derive(sqlx::FromRow)]
struct CountedSku {
    #[sqlx(flatten)]
    product: SkuRow,
    #[sqlx(flatten)]
    counts: Counts,
    part_counts: Option<Json<Vec<Counts>>>,
    #[sqlx(default)]
    sale_row: Option<SaleRow>,
    #[sqlx(flatten)]
    in_sale: UnitsInSale,
    #[sqlx(default)]
    own_wave_at: Option<Time>,
    #[sqlx(default)]
    parts_wave_at: Option<Time>,
    #[sqlx(default)]
    other_lists: Option<Vec<SaleName>>,
}

impl CountedSku {
    fn rules(&self) -> Rules {
        self.sale_row.as_ref().map(SaleRow::rules).unwrap_or_default()
    }

    fn into_counts(self) -> SkuCounts {
        let (sku, product) = self.product.named();
        SkuCounts {
            sku,
            sale: product.sale,
            counts: self.counts,
            terms: product.terms,
            parts: self.part_counts.unwrap_or_default().0,
            outlook: Outlook {
                own_wave_at: self.own_wave_at,
                parts_wave_at: self.parts_wave_at,
                other_lists: self.other_lists.unwrap_or_default(),
            },
        }
    }

    fn into_listing(self, now: Time) -> Listing {
        let rules = self.rules();
        let SkuRow { supplied, segments, .. } = self.product;
        self.into_counts().listing(&rules, now, supplied, segments)
    }
}

impl Store {
    pub async fn sku(&self, sku: &Sku) -> Result<Option<Listing>, Error> {
        Ok(self.counted_sku(sku).await?.map(|row| row.into_listing(self.now())))
    }

    /// With its sale's rules.
    pub async fn stock(&self, sku: &Sku) -> Result<Option<(SkuCounts, Rules)>, Error> {
        let Some(row) = self.counted_sku(sku).await? else { return Ok(None) };
        let rules = row.rules();
        Ok(Some((row.into_counts(), rules)))
    }

    async fn counted_sku(&self, sku: &Sku) -> Result<Option<CountedSku>, Error> {
        self.keyed.optional(SQL.statement("one").bind("sku", sku).prepared()).await
    }

    /// Those that exist, archived or not.
    pub async fn skus_named(&self, skus: &[Sku]) -> Result<Vec<Listing>, Error> {
        let query = SQL.statement("named").bind("skus", skus).once::<CountedSku>();
        let rows = self.keyed.all(query).await?;
        Ok(rows.into_iter().map(|row| row.into_listing(self.now())).collect())
    }

    /// With a `sale`, `held` and `sold` are that sale's own.
    pub async fn skus(&self, filter: SkuFilter<'_>, limit: usize) -> Result<Vec<Listing>, Error> {
        let highest_ending = char::MAX.to_string().repeat(Sku::MAX_CHARS);
        let page = SQL
            .statement("page")
            .bind("sale", filter.sale)
            .bind("archived", filter.archived)
            .bind("prefix", filter.prefix)
            .bind("last_with_prefix", format!("{}{highest_ending}", filter.prefix))
            .bind("contains", filter.contains)
            .bind("uses", filter.uses)
            .bind("after", filter.after)
            .bind("limit", limit as i64);
        let pool = if filter.contains.is_some() { &self.scans } else { &self.keyed };
        let listing = |row: CountedSku| {
            let own = row.in_sale;
            let listing = row.into_listing(self.now());
            match filter.sale {
                Some(_) => {
                    Listing { held: own.held + listing.allocated, sold: own.sold, ..listing }
                }
                None => listing,
            }
        };
        Ok(pool.all(page.once()).await?.into_iter().map(listing).collect())
    }

    pub async fn public_stock(&self, skus: &[String]) -> Result<Vec<SkuCounts>, Error> {
        let query =
            SQL.statement("named_without_sales").bind("skus", skus).labelled(FILL).prepared();
        Ok(self.public.all(query).await?.into_iter().map(CountedSku::into_counts).collect())
    }

    pub async fn public_page(
        &self,
        sale: &str,
        limit: usize,
    ) -> Result<Vec<(SkuCounts, UnitsInSale)>, Error> {
        let page = SQL.statement("of_sale").bind("sale", sale).bind("limit", limit as i64);
        let rows = self.public.all(page.labelled(FILL).prepared()).await?;
        let both = |row: CountedSku| {
            let own = row.in_sale;
            (row.into_counts(), own)
        };
        Ok(rows.into_iter().map(both).collect())
    }
}
