//! What the service said, with the assertions that most tests make of it.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::{Deref, Index},
};

use reqwest::header::HeaderMap;
use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
    /// Null unless `text` is JSON.
    pub body: Value,
}

impl Answer {
    pub(super) async fn read(response: reqwest::Response) -> reqwest::Result<Self> {
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let text = response.text().await?;
        let body = serde_json::from_str(&text).unwrap_or_default();
        Ok(Self { status, headers, text, body })
    }

    /// The problem's code; empty on success.
    pub fn code(&self) -> &str {
        self["code"].as_str().unwrap_or_default()
    }

    #[track_caller]
    pub fn id(&self) -> String {
        self["id"].as_str().unwrap_or_else(|| panic!("no id in {}", self.text)).into()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap())
    }

    #[track_caller]
    pub fn expect(&self, status: u16) -> &Self {
        assert_eq!(self.status, status, "{}", self.text);
        self
    }

    /// Also holds the refusal to the form that every error shares.
    #[track_caller]
    pub fn refused(&self, status: u16, code: &str) -> &Self {
        assert_eq!((self.status, self.code()), (status, code), "{}", self.text);
        assert_eq!(self.header("content-type"), Some("application/problem+json"));
        assert_eq!(self["status"], status, "{}", self.text);
        assert!(self["detail"].as_str().is_some_and(|text| !text.is_empty()), "{}", self.text);
        self
    }
}

impl Index<&str> for Answer {
    type Output = Value;

    fn index(&self, field: &str) -> &Value {
        &self.body[field]
    }
}

#[derive(Debug)]
pub struct Answers(pub Vec<Answer>);

impl Answers {
    pub fn created(&self) -> usize {
        self.with_status(201)
    }

    pub fn with_status(&self, status: u16) -> usize {
        self.iter().filter(|answer| answer.status == status).count()
    }

    /// The distinct orders that the successful answers carry.
    pub fn ids(&self) -> BTreeSet<String> {
        self.iter().filter(|answer| answer.status < 300).map(Answer::id).collect()
    }

    /// How often each outcome, such as "201" or "409 insufficient_stock", came back.
    pub fn tally(&self) -> BTreeMap<String, usize> {
        let mut tally = BTreeMap::new();
        for answer in self.iter() {
            let outcome = format!("{} {}", answer.status, answer.code());
            *tally.entry(outcome.trim_end().to_owned()).or_default() += 1;
        }
        tally
    }

    /// Asserts that these were the only outcomes, and their counts.
    #[track_caller]
    pub fn expect(&self, outcomes: &[(&str, usize)]) -> &Self {
        let expected = outcomes.iter().map(|&(outcome, count)| (outcome.to_owned(), count));
        assert_eq!(self.tally(), expected.filter(|&(_, count)| count > 0).collect());
        self
    }
}

impl Deref for Answers {
    type Target = [Answer];

    fn deref(&self) -> &[Answer] {
        &self.0
    }
}
