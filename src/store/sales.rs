//! Reading sales.

use super::{Error, Store, pools::FILL};
use crate::domain::{Rules, SaleName};

macro_rules! sales {
    ($rest:literal) => {
        concat!(
            "SELECT sale, per_buyer_limit, per_order_limit, presale_starts_at, starts_at, ends_at, paused,
                    archived, waitlist FROM sales ",
            $rest
        )
    };
}

pub struct SaleFilter<'a> {
    pub archived: bool,
    pub ended: Option<bool>,
    pub contains: Option<&'a str>,
    pub after: &'a str,
}

#[derive(sqlx::FromRow)]
struct NamedRules {
    sale: SaleName,
    #[sqlx(flatten)]
    rules: Rules,
}

impl Store {
    pub async fn sale(&self, sale: &SaleName) -> Result<Option<Rules>, Error> {
        self.private.optional(sqlx::query_as(sales!("WHERE sale = $1")).bind(sale)).await
    }

    pub async fn sales(
        &self,
        SaleFilter { archived, ended, contains, after }: SaleFilter<'_>,
        limit: usize,
    ) -> Result<Vec<(SaleName, Rules)>, Error> {
        let query = sqlx::query_as(sales!(
            "WHERE archived = $1 AND sale > $2 AND ($4 IS NULL OR $4 = ((ends_at <= now()) IS TRUE))
                 AND ($5 IS NULL OR strpos(lower(sale COLLATE \"default\"), lower($5)) > 0)
             ORDER BY sale LIMIT $3"
        ));
        let query = query.bind(archived).bind(after).bind(limit as i64).bind(ended).bind(contains);
        Ok(pairs(self.private.all(query).await?))
    }

    pub async fn public_rules(&self, sales: &[String]) -> Result<Vec<(SaleName, Rules)>, Error> {
        let query = sqlx::query_as(sales!("WHERE sale = ANY ($1)"));
        Ok(pairs(self.public.all(query.bind(sales).bind(FILL)).await?))
    }
}

fn pairs(rows: Vec<NamedRules>) -> Vec<(SaleName, Rules)> {
    rows.into_iter().map(|row| (row.sale, row.rules)).collect()
}
