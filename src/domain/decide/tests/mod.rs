//! Seeded property tests: batches, segments and missing keys must not change any answer.

mod commands;
mod model;
mod tables;

use std::{cell::RefCell, collections::BTreeSet};

use proptest::{
    collection::vec,
    prelude::*,
    test_runner::{Config, RngSeed, TestRunner},
};

use self::{
    commands::{Draft, draft, opening},
    model::{Model, Seen},
    tables::Tables,
};
use super::decide;
use crate::domain::{Command, Held, Verdict};

/// Seconds that pass, the commands that then arrive, and which segment the instance prefers.
fn rounds() -> impl Strategy<Value = Vec<(i64, Vec<Draft>, u32)>> {
    let seconds = prop_oneof![30 => Just(0), 15 => 1..4i64, 1 => Just(86_000)];
    vec((seconds, vec(draft(), 1..8), any::<u32>()), 1..25)
}

fn runner() -> TestRunner {
    let rng_seed = RngSeed::Fixed(2030);
    TestRunner::new(Config { cases: 300, rng_seed, failure_persistence: None, ..Config::default() })
}

/// Decides `commands` to the end, taking the keys that they ask for. The model follows, one at a time.
fn settle(
    tables: &mut Tables,
    model: &mut Model,
    mut commands: Vec<Command>,
    spin: u32,
) -> Vec<Seen> {
    let (mut held, mut answers) = (Vec::new(), Vec::new());
    while !commands.is_empty() {
        let plan = decide(tables.load(), &commands, Held::new(&held));
        tables.assert_only_held_rows_change(&plan.writes, &held);
        assert!(tables.commit(&plan.writes));
        let (mut waiting, mut wanted) = (Vec::new(), Vec::new());
        for (command, verdict) in commands.into_iter().zip(plan.verdicts) {
            match verdict {
                Verdict::Answer { answer, .. } => {
                    let seen = Seen::of(&answer);
                    assert_eq!(seen, model.apply(&command, seen.order_id()), "{command:?}");
                    answers.push(seen);
                }
                Verdict::Needs(needs) => {
                    // Only the oldest is given its keys, so the rest meet every mix of held and not.
                    if waiting.is_empty() {
                        wanted = needs.iter().map(|need| need.key(spin)).collect();
                        assert!(
                            wanted != held || !plan.writes.is_empty(),
                            "{command:?} never runs"
                        );
                    }
                    waiting.push(command);
                }
            }
        }
        assert_eq!(tables.counts(), model.counts());
        assert_eq!(tables.events, model.events);
        (commands, held) = (waiting, wanted);
    }
    answers
}

fn opened() -> (Tables, Model) {
    let (mut tables, mut model) = (Tables::new(), Model::default());
    for commands in opening() {
        settle(&mut tables, &mut model, commands, 0);
    }
    (tables, model)
}

#[test]
fn batches_answer_as_one_command_at_a_time_would() {
    let refusals = RefCell::new(BTreeSet::new());
    let outcome = runner().run(&rounds(), |rounds| {
        let (mut tables, mut model) = opened();
        for (seconds, drafts, spin) in rounds {
            tables.wait(seconds);
            model.now += seconds;
            let commands = drafts.iter().map(|draft| draft.command(&tables)).collect();
            for seen in settle(&mut tables, &mut model, commands, spin) {
                if let Seen::Refused(name) = seen {
                    refusals.borrow_mut().insert(name);
                }
            }
            tables.assert_balanced();
        }
        Ok(())
    });
    outcome.unwrap();
    // Or the generator has stopped reaching some rule.
    assert_eq!(refusals.borrow().len(), 21, "{refusals:?}");
}

#[test]
fn the_versions_alone_keep_two_holders_from_unbalancing_the_books() {
    let every_key = Held::new(&Vec::from_iter(commands::every_key()));
    let outcome = runner().run(&rounds(), |rounds| {
        let (mut tables, _) = opened();
        for (seconds, drafts, _) in rounds {
            tables.wait(seconds);
            let commands = Vec::from_iter(drafts.iter().map(|draft| draft.command(&tables)));
            // Each command is an instance of its own, and all of them load before any commits.
            let plans = Vec::from_iter(
                commands.iter().map(|c| decide(tables.load(), [c], every_key.clone())),
            );
            for plan in plans {
                if tables.commit(&plan.writes) {
                    tables.assert_balanced();
                    tables.assert_within_limits(&plan.writes);
                }
            }
        }
        Ok(())
    });
    outcome.unwrap();
}
