//! Imports run one way: no modules with the same parent use each other in a circle.
//!
//! A folder counts as one module, and a re-exported name as part of the module that defines it.
//! In `domain` each file counts by itself: a subject's types lie beneath the books, and its rules above them.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

/// The source of each module, by its path, such as `crate::lock::redis`.
type Sources = BTreeMap<String, String>;

#[test]
fn no_sibling_modules_import_each_other_in_a_circle() {
    let mut sources = Sources::new();
    for folder in ["src", "dev"] {
        read(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), "crate", &mut sources);
    }
    assert!(sources.contains_key("crate::lock::redis"), "src was not read");
    let is_apart = |name: &str| matches!(name, "lab" | "local");
    for (module, text) in &sources {
        let top = module.split("::").nth(1).unwrap_or("cli");
        let uses =
            paths_in(text).into_iter().any(|(path, _)| path.get(1).is_some_and(|it| is_apart(it)));
        assert!(!uses || top == "cli" || is_apart(top), "{module} uses code of dev/");
    }
    let found = circles(&sources);
    assert!(found.is_empty(), "these imports lie on a circle:\n{}", found.join("\n"));
}

#[test]
fn a_circle_is_found_through_a_re_export_a_folder_and_an_inline_path() {
    let with = |third: &str| {
        let modules = [
            ("crate", "mod a; mod b; mod c; pub use self::b::{inner::Two as Second};"),
            ("crate::a", "use super::{self, Second};"),
            ("crate::b", "pub mod inner;"),
            ("crate::b::inner", "fn two() { crate::c::three() }"),
            ("crate::c", third),
        ];
        circles(&modules.map(|(name, text)| (name.into(), text.into())).into())
    };
    assert_eq!(with("use crate::a::One;").len(), 3);
    assert_eq!(with("// use crate::a::One;"), [""; 0]);
}

fn read(folder: &Path, module: &str, sources: &mut Sources) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = match path.file_stem().unwrap().to_str().unwrap() {
            "mod" | "lib" => module.to_owned(),
            stem => format!("{module}::{stem}"),
        };
        if path.is_dir() {
            read(&path, &name, sources);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            sources.insert(name, fs::read_to_string(path).unwrap());
        }
    }
}

/// Every import between siblings from which others lead back.
fn circles(sources: &Sources) -> Vec<String> {
    let paths: BTreeMap<_, _> =
        sources.iter().map(|(module, text)| (module.as_str(), paths_in(text))).collect();
    let mut imports = BTreeMap::new();
    for (&user, used) in &paths {
        for (path, _) in used {
            let definer = defining_module(&paths, user, path);
            let (from, to) =
                (Vec::from_iter(user.split("::")), Vec::from_iter(definer.split("::")));
            if let Some(fork) = from.iter().zip(&to).position(|(a, b)| a != b) {
                let siblings = match from[..fork].contains(&"domain") {
                    true => (user.to_owned(), definer.clone()),
                    false => (from[..=fork].join("::"), to[..=fork].join("::")),
                };
                imports.insert(siblings, format!("{user} uses {} of {definer}", path.join("::")));
            }
        }
    }
    let leads = |start: &String, goal: &String| {
        let (mut seen, mut next) = (BTreeSet::new(), vec![start]);
        while let Some(module) = next.pop() {
            let onward = imports.keys().filter(|(from, to)| from == module && seen.insert(to));
            next.extend(onward.map(|(_, to)| to));
        }
        seen.contains(goal)
    };
    imports.iter().filter(|((from, to), _)| leads(to, from)).map(|(_, why)| why.clone()).collect()
}

/// A path, and the name by which its module knows it if it comes from a `use`.
type Mention = (Vec<String>, Option<String>);

fn defining_module(paths: &BTreeMap<&str, Vec<Mention>>, user: &str, path: &[String]) -> String {
    let mut module = user.to_owned();
    for (index, segment) in path.iter().enumerate() {
        let child = format!("{module}::{segment}");
        match segment.as_str() {
            "self" => {}
            "crate" => module = "crate".into(),
            "super" => module.truncate(module.rfind("::").unwrap()),
            _ if paths.contains_key(child.as_str()) => module = child,
            // Another crate's, or a name that this module has imported.
            _ if index == 0 => break,
            _ => {
                let imported =
                    paths[module.as_str()].iter().find(|it| it.1.as_ref() == Some(segment));
                let Some((source, _)) = imported else { break };
                return defining_module(paths, &module, &[source, &path[index + 1..]].concat());
            }
        }
    }
    module
}

/// What the file's `use` items name, and its other paths that start at `crate` or `super`.
fn paths_in(text: &str) -> Vec<Mention> {
    // Inside an inline module, `super` is the file itself.
    let lines = text.lines().take_while(|line| !(line.contains("mod ") && line.ends_with('{')));
    let code = Vec::from_iter(lines.map(|line| line.split("//").next().unwrap())).join(" ");
    let spaced = code.replace("::", " ∷ ");
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let spaced: String =
        spaced.chars().map(|c| if is_word(c) { c.into() } else { format!(" {c} ") }).collect();
    let (mut words, mut found) = (spaced.split_whitespace().peekable(), Vec::new());
    while let Some(&word) = words.peek() {
        match word {
            "crate" | "super" => tree(&mut words, Vec::new(), false, &mut found),
            _ if words.next() == Some("use") => tree(&mut words, Vec::new(), true, &mut found),
            _ => {}
        }
    }
    found
}

type Words<'a> = std::iter::Peekable<std::str::SplitWhitespace<'a>>;

/// Reads `a::b`, `a::b as c` or `a::{b, c::d}`.
fn tree(words: &mut Words, mut path: Vec<String>, is_use: bool, found: &mut Vec<Mention>) {
    while let Some(word) = words.next() {
        if word == "{" {
            while words.peek().is_some() && words.next_if_eq(&"}").is_none() {
                tree(words, path.clone(), is_use, found);
                words.next_if_eq(&",");
            }
            return;
        }
        path.push(word.into());
        if words.next_if_eq(&"∷").is_none() {
            let name = words.next_if_eq(&"as").and_then(|_| words.next()).unwrap_or(word);
            return found.push((path, is_use.then(|| name.into())));
        }
    }
}
