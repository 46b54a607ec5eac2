//! The probe for the `regex` crate (docs/probe-protocol.md).

use regex::{Captures, Error, Match, Regex, RegexBuilder, RegexSet, RegexSetBuilder};
use std::collections::HashMap;
use std::io::{self, BufRead, Write};

const OFFERS: &str = "with-groups,test,names,replace,split,set";

type Flags<'a> = HashMap<&'a str, &'a str>;

/// The crate does not state its version, but Cargo writes the lock file before it compiles this.
fn version() -> &'static str {
    let lock = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.lock"));
    let entry = lock.split("name = \"regex\"\nversion = \"").nth(1);
    entry.and_then(|rest| rest.split('"').next()).unwrap_or("0")
}

/// The newest release that the crate knows as an age.
fn unicode() -> String {
    let releases = (10..40).flat_map(|major| [0, 1].map(|minor| format!("{major}.{minor}")));
    let known = |release: &String| Regex::new(&format!(r"[a&&\p{{Age={release}}}]")).is_ok();
    releases.rev().find(known).expect("Unicode tables")
}

/// `None` for invalid UTF-8, which a `&str` cannot hold.
fn decode(hex: &str) -> Option<String> {
    let byte = |i| u8::from_str_radix(&hex[i..i + 2], 16).expect("hex");
    String::from_utf8((0..hex.len()).step_by(2).map(byte).collect()).ok()
}

fn span(group: Option<Match>) -> String {
    group.map_or("-1,-1".into(), |m| format!("{},{}", m.start(), m.end()))
}

fn hex_of(text: &str) -> String {
    text.bytes().map(|byte| format!("{byte:02x}")).collect()
}

fn joined(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(",")
}

/// The empty string means no match.
fn search(regex: &Regex, subject: &str, start: usize, flags: &Flags) -> String {
    let has = |name| flags.contains_key(name);
    let groups = |found: Captures| joined(found.iter().map(span));
    if has("replace") {
        let Some(template) = decode(flags["template"]) else {
            return "unsupported".into();
        };
        let count = if has("all") { 0 } else { 1 };
        format!("={}", hex_of(&regex.replacen(subject, count, template)))
    } else if has("split") {
        let pieces: Vec<_> = match flags.get("limit") {
            Some(limit) => regex
                .splitn(subject, limit.parse().expect("a limit"))
                .collect(),
            None => regex.split(subject).collect(),
        };
        pieces
            .iter()
            .fold("=".into(), |field, piece| field + &hex_of(piece) + ";")
    } else if has("test") {
        if regex.is_match_at(subject, start) {
            "+"
        } else {
            ""
        }
        .into()
    } else if has("all") && start > 0 {
        "unsupported".into() // the iterators take no offset
    } else if has("with-groups") {
        regex
            .captures_iter(subject)
            .map(|found| groups(found) + ";")
            .collect()
    } else if has("all") {
        joined(regex.find_iter(subject).map(Some).map(span))
    } else {
        regex
            .captures_at(subject, start)
            .map_or(String::new(), |found| {
                let Some(names) = flags.get("groups") else {
                    return groups(found);
                };
                let named = names.split_terminator(':').map(|name| found.name(name));
                joined([found.get(0)].into_iter().chain(named).map(span))
            })
    }
}

enum Compiled {
    One(Regex),
    Set(RegexSet),
}

fn compile(patterns: &[String], flags: &Flags) -> Result<Compiled, Error> {
    // The two builders have the same methods, but no trait in common.
    macro_rules! build {
        ($builder:expr) => {
            $builder
                .case_insensitive(flags.contains_key("ignore-case"))
                .multi_line(flags.contains_key("multiline"))
                .dot_matches_new_line(flags.contains_key("dotall"))
                .ignore_whitespace(flags.contains_key("extended"))
                // The default of 10 MB refuses a few hundred `\w`, which other engines take.
                .size_limit(32 << 20)
                .build()
        };
    }
    if flags.contains_key("set") {
        build!(RegexSetBuilder::new(patterns)).map(Compiled::Set)
    } else {
        build!(RegexBuilder::new(&patterns[0])).map(Compiled::One)
    }
}

fn answer(flags: &Flags, start: usize, patterns: &str, subjects: &[&str]) -> Vec<String> {
    let Some(patterns) = patterns.split(',').map(decode).collect::<Option<Vec<_>>>() else {
        return vec!["unsupported".into(); subjects.len()];
    };
    let compiled = match compile(&patterns, flags) {
        Ok(compiled) => compiled,
        Err(Error::CompiledTooBig(_)) => return vec!["limit".into(); subjects.len()],
        Err(error) => return vec![format!("refused Syntax {}", hex_of(&error.to_string()))],
    };
    let field = |subject: &&str| {
        let Some(subject) = decode(subject).filter(|text| text.is_char_boundary(start)) else {
            return "unsupported".into();
        };
        let found = match &compiled {
            Compiled::One(regex) => search(regex, &subject, start, flags),
            Compiled::Set(set) => joined(set.matches(&subject).iter().map(|i| i.to_string())),
        };
        if found.is_empty() { "-".into() } else { found }
    };
    subjects.iter().map(field).collect()
}

fn main() -> io::Result<()> {
    // Stdout is line-buffered, even into a pipe.
    let mut output = io::stdout().lock();
    let build = format!("version={}\tunicode={}", version(), unicode());
    writeln!(output, "build\t{build}\toffsets=bytes\toffers={OFFERS}")?;
    for line in io::stdin().lock().lines() {
        let line = line?;
        let request: Vec<_> = line.split('\t').collect();
        let start = request[2].parse().expect("a start offset");
        let flags = request[1]
            .split(',')
            .map(|flag| flag.split_once('=').unwrap_or((flag, "")));
        let fields = answer(&flags.collect(), start, request[3], &request[4..]);
        output.write_all(format!("{}\t{}\n", request[0], fields.join("\t")).as_bytes())?;
    }
    Ok(())
}
