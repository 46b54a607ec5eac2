//! The probe for the `regex` crate (docs/probe-protocol.md).

use regex::{Error, Match, Regex, RegexBuilder};
use std::io::{self, BufRead, Write};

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

fn search(regex: &Regex, subject: &str, start: usize, all: bool) -> String {
    // find_iter takes no offset.
    let askable = |text: &String| text.is_char_boundary(start) && !(all && start > 0);
    let Some(subject) = decode(subject).filter(askable) else {
        return "unsupported".into();
    };
    let spans: Vec<_> = if all {
        regex.find_iter(&subject).map(Some).map(span).collect()
    } else {
        let groups = regex.captures_at(&subject, start);
        groups.iter().flat_map(|g| g.iter()).map(span).collect()
    };
    if spans.is_empty() {
        return "-".into();
    }
    spans.join(",")
}

fn answer(flags: &str, start: usize, pattern: &str, subjects: &[&str]) -> Vec<String> {
    let has = |name| flags.split(',').any(|flag| flag == name);
    let Some(pattern) = decode(pattern) else {
        return vec!["unsupported".into(); subjects.len()];
    };
    let compiled = RegexBuilder::new(&pattern)
        .case_insensitive(has("ignore-case"))
        .multi_line(has("multiline"))
        .dot_matches_new_line(has("dotall"))
        .ignore_whitespace(has("extended"))
        // The default of 10 MB refuses a few hundred `\w`, which other engines take.
        .size_limit(32 << 20)
        .build();
    match compiled {
        Ok(regex) => {
            let field = |subject: &&str| search(&regex, subject, start, has("all"));
            subjects.iter().map(field).collect()
        }
        Err(Error::CompiledTooBig(_)) => vec!["limit".into(); subjects.len()],
        Err(error) => {
            let message = error.to_string();
            let hex: String = message.bytes().map(|byte| format!("{byte:02x}")).collect();
            vec![format!("refused Syntax {hex}")]
        }
    }
}

fn main() -> io::Result<()> {
    // Stdout is line-buffered, even into a pipe.
    let mut output = io::stdout().lock();
    let build = format!("version={}\tunicode={}", version(), unicode());
    writeln!(output, "build\t{build}\toffsets=bytes")?;
    for line in io::stdin().lock().lines() {
        let line = line?;
        let request: Vec<_> = line.split('\t').collect();
        let start = request[2].parse().expect("a start offset");
        let fields = answer(request[1], start, request[3], &request[4..]);
        output.write_all(format!("{}\t{}\n", request[0], fields.join("\t")).as_bytes())?;
    }
    Ok(())
}
