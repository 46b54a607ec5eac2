// The calls to the crate. main.rs includes this twice, with `Text` as `str` and as `[u8]`.

fn span(group: Option<Match>) -> String {
    group.map_or("-1,-1".into(), |m| format!("{},{}", m.start(), m.end()))
}

/// The empty string means no match.
fn search(regex: &Regex, subject: &Text, start: usize, flags: &Flags) -> String {
    let has = |name| flags.contains_key(name);
    let groups = |found: Captures| joined(found.iter().map(span));
    if has("replace") {
        let Some(template) = text_of(flags["template"], 0) else {
            return "unsupported".into();
        };
        let count = if has("all") { 0 } else { 1 };
        format!("={}", hex_of(&*regex.replacen(subject, count, template)))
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
    } else if has("all") && has("with-groups") {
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
                .crlf(flags.contains_key("crlf"))
                .swap_greed(flags.contains_key("ungreedy"))
                .unicode(UNICODE)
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

pub fn answer(flags: &Flags, start: usize, patterns: &str, subjects: &[&str]) -> Vec<String> {
    let Some(patterns) = patterns.split(',').map(decode).collect::<Option<Vec<_>>>() else {
        return vec!["unsupported".into(); subjects.len()];
    };
    let compiled = match compile(&patterns, flags) {
        Ok(compiled) => compiled,
        Err(Error::CompiledTooBig(_)) => return vec!["limit".into(); subjects.len()],
        Err(error) => return vec![format!("refused Syntax {}", hex_of(error.to_string()))],
    };
    let field = |subject: &&str| {
        let Some(subject) = text_of(subject, start) else {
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
