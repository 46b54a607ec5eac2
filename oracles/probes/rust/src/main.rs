//! The probe for the `regex` crate (docs/probe-protocol.md).
//! With the argument `bytes`, it asks `regex::bytes` with Unicode off.

use regex::{Error, Regex};
use std::collections::HashMap;
use std::io::{self, BufRead, Write};

const OFFERS: &str = "with-groups,test,names,replace,split,set,crlf,ungreedy";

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

fn bytes_of(hex: &str) -> Vec<u8> {
    let byte = |i| u8::from_str_radix(&hex[i..i + 2], 16).expect("hex");
    (0..hex.len()).step_by(2).map(byte).collect()
}

/// `None` for invalid UTF-8, which a `&str` cannot hold.
fn decode(hex: &str) -> Option<String> {
    String::from_utf8(bytes_of(hex)).ok()
}

fn hex_of(text: impl AsRef<[u8]>) -> String {
    text.as_ref()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

fn joined(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(",")
}

mod strings {
    use super::*;
    use regex::{Captures, Match, Regex, RegexBuilder, RegexSet, RegexSetBuilder};

    type Text = str;
    const UNICODE: bool = true;

    fn text_of(hex: &str, start: usize) -> Option<String> {
        decode(hex).filter(|text| text.is_char_boundary(start))
    }

    include!("calls.rs");
}

mod bytes {
    use super::*;
    use regex::bytes::{Captures, Match, Regex, RegexBuilder, RegexSet, RegexSetBuilder};

    type Text = [u8];
    const UNICODE: bool = false;

    fn text_of(hex: &str, start: usize) -> Option<Vec<u8>> {
        Some(bytes_of(hex)).filter(|text| start <= text.len())
    }

    include!("calls.rs");
}

fn main() -> io::Result<()> {
    let on_bytes = std::env::args().any(|argument| argument == "bytes");
    let answer = if on_bytes {
        bytes::answer
    } else {
        strings::answer
    };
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
