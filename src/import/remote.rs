//! The catalogue of a running service.

use anyhow::{bail, ensure};
use reqwest::Method;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::json;

use super::{
    list::Item,
    plan::{Catalogue, Existing},
    terms::{Effect, Outcome, Terms},
};
use crate::{
    client::{Answer, Client},
    domain::{SaleName, Sku, Supply},
};

pub struct Remote(pub Client);

#[derive(Deserialize)]
struct SkuPage {
    skus: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    sku: Sku,
    sale: Option<SaleName>,
    own_stock: Option<i64>,
    supplied: Option<i64>,
    shortfall: i64,
}

#[derive(Deserialize)]
struct Added {
    added: Vec<Option<Outcome>>,
}

#[derive(Deserialize)]
struct Loaded {
    outcomes: Vec<Outcome>,
}

impl Remote {
    /// Creating the sale here would open it at once, with no limit and no window.
    pub async fn require_sale(&self, sale: &SaleName) -> anyhow::Result<()> {
        let answer = self.0.send(|| self.0.request(Method::GET, &["sales", sale])).await?;
        if answer.is("unknown_sale") {
            bail!(
                "there is no sale {:?}; create it first, in the console or with POST /sales",
                &**sale
            );
        }
        answer.json::<IgnoredAny>().map(drop)
    }

    async fn post(&self, step: &str, terms: &Terms, items: &[&Item]) -> anyhow::Result<Answer> {
        let counts = items.iter().map(|item| json!({"sku": item.sku, "count": item.count}));
        let body = json!({"terms": terms, "items": Vec::from_iter(counts)});
        self.0.send(|| self.0.request(Method::POST, &["imports", step]).json(&body)).await
    }
}

impl Catalogue for Remote {
    type Error = anyhow::Error;

    async fn skus_after(&self, sku: &str, archived: bool) -> anyhow::Result<Vec<Existing>> {
        let query = [("limit", "1000"), ("archived", &archived.to_string()), ("after", sku)];
        let page: SkuPage =
            self.0.send(|| self.0.request(Method::GET, &["skus"]).query(&query)).await?.json()?;
        let existing = |Listed { sku, sale, own_stock, supplied, shortfall }| {
            let supply = own_stock.zip(supplied).map(|(stock, supplied)| Supply {
                stock,
                supplied,
                shortfall,
            });
            Existing { sku, sale, supply }
        };
        Ok(page.skus.into_iter().map(existing).collect())
    }

    async fn added(
        &self,
        terms: &Terms,
        items: Vec<&Item>,
    ) -> anyhow::Result<Vec<Option<Outcome>>> {
        Ok(self.post("added", terms, &items).await?.json::<Added>()?.added)
    }

    async fn load(&self, terms: &Terms, items: Vec<&Item>) -> anyhow::Result<Vec<Outcome>> {
        let answer = self.post("items", terms, &items).await?;
        let Loaded { mut outcomes } = answer.json()?;
        ensure!(outcomes.len() == items.len(), "the answer is not flashstock's; check --url");
        // Only new SKUs were sent, so after a lost answer those that exist are our own.
        if answer.after_doubt && terms.update.is_none() {
            outcomes
                .iter_mut()
                .filter(|it| it.effect == Effect::Unchanged)
                .for_each(|it| it.effect = Effect::Created);
        }
        Ok(outcomes)
    }
}
