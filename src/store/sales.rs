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
        archived: bool,
        after: &str,
        limit: usize,
    ) -> Result<Vec<(SaleName, Rules)>, Error> {
        let query =
            sqlx::query_as(sales!("WHERE archived = $1 AND sale > $2 ORDER BY sale LIMIT $3"));
        Ok(pairs(self.private.all(query.bind(archived).bind(after).bind(limit as i64)).await?))
    }

    pub async fn public_rules(&self, sales: &[String]) -> Result<Vec<(SaleName, Rules)>, Error> {
        let query = sqlx::query_as(sales!("WHERE sale = ANY ($1)"));
        Ok(pairs(self.public.all(query.bind(sales).bind(FILL)).await?))
    }
}

fn pairs(rows: Vec<NamedRules>) -> Vec<(SaleName, Rules)> {
    rows.into_iter().map(|row| (row.sale, row.rules)).collect()
}
