//! A search probe for fast_code_search 0.28, to be copied into that crate's `examples/`. It needs no
//! dependency that the crate lacks. docs/search-probe-protocol.md has the protocol.
//!
//! It indexes, updates and searches through the same calls as the server. `search` has every limit
//! off, and `page` has the server's defaults.

use std::io::{BufRead, Write};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};

use anyhow::{Context, Result};
use fast_code_search::config::IndexerConfig;
use fast_code_search::search::{
    self, watch_loop, BackgroundIndexerConfig, FileChange, RankMode, SearchEngine, SearchLimits,
    SearchMode, SearchRequest, SearchSettings,
};
use serde_json::{json, Value};

#[derive(Default)]
struct Probe {
    root: PathBuf,
    config: IndexerConfig,
    engine: Arc<RwLock<SearchEngine>>,
}

fn text<'a>(message: &'a Value, key: &str) -> &'a str {
    message[key].as_str().unwrap_or_default()
}

fn texts<'a>(message: &'a Value, key: &str) -> Vec<&'a str> {
    let items = message[key].as_array().into_iter().flatten();
    items.filter_map(Value::as_str).collect()
}

/// The request as a front end would make it, or nothing for a fixed string that cannot be typed.
fn search_request(message: &Value) -> Option<SearchRequest> {
    let flags = texts(message, "flags");
    let fixed = flags.contains(&"fixed");
    let native = text(message, "native");
    let query = match native {
        "" => texts(message, "patterns")[0],
        _ => native,
    };
    let parsed = search::parse_query(query);
    if fixed && native.is_empty() && (query.is_empty() || parsed.text != query) {
        return None;
    }
    // An option that the query's own words have set is left to them.
    let typed = if fixed { native } else { "" };
    let option = |on: bool, word: &str| {
        let is_typed = on && typed.split_whitespace().any(|each| each == word);
        (!is_typed).then_some(on)
    };
    let (excluded, included): (Vec<_>, Vec<_>) = texts(message, "globs")
        .into_iter()
        .partition(|glob| glob.starts_with('!'));
    let excluded: Vec<_> = excluded.iter().map(|glob| &glob[1..]).collect();
    Some(SearchRequest {
        query: query.to_owned(),
        mode: if fixed {
            SearchMode::Text
        } else {
            SearchMode::Regex
        },
        case_sensitive: option(!flags.contains(&"ignore-case"), "case:yes"),
        whole_word: option(flags.contains(&"word"), "word:yes"),
        include: included.join(";"),
        exclude: excluded.join(";"),
        max_results: message["size"].as_u64().unwrap_or(0) as usize,
        offset: message["offset"].as_u64().unwrap_or(0) as usize,
        rank: match text(message, "mode") {
            "auto" => RankMode::Auto,
            "fast" => RankMode::Fast,
            _ => RankMode::Full,
        },
        ..Default::default()
    })
}

impl Probe {
    /// Runs the server's start-up, which loads the saved index if there is one.
    fn open(&mut self, message: &Value) -> Result<()> {
        let saved = Path::new(text(message, "index")).join("fcs.index");
        if text(message, "op") == "index" && saved.exists() {
            std::fs::remove_file(&saved)?;
        }
        self.root = Path::new(text(message, "root")).canonicalize()?;
        self.config = IndexerConfig {
            paths: vec![self.root.to_string_lossy().into_owned()],
            index_path: Some(saved.to_string_lossy().into_owned()),
            exclude_patterns: vec!["**/.git/**".to_owned()],
            respect_gitignore: false,
            max_file_size: 64 << 20,
            show_root_name: false,
            // Each worker has a probe, and on a corpus they share the folder.
            save_after_build: false,
            ..Default::default()
        };
        self.engine = Arc::default();
        search::run_background_indexer(BackgroundIndexerConfig {
            indexer_config: self.config.clone(),
            engine: self.engine.clone(),
            progress: Arc::default(),
            progress_tx: search::create_progress_broadcaster(),
            shutdown: Arc::default(),
        });
        Ok(())
    }

    /// Hands the edits to the code that applies a burst of the watcher's events.
    fn update(&self, message: &Value) -> Result<()> {
        let change = |edit: &Value| {
            let from = self.root.join(text(edit, "file"));
            let to = self.root.join(text(edit, "to"));
            match text(edit, "event") {
                "delete" => FileChange::Deleted(from),
                "rename" => FileChange::Renamed { from, to },
                _ => FileChange::Modified(from),
            }
        };
        let edits = message["edits"].as_array().into_iter().flatten();
        let changes: Vec<_> = edits.map(change).collect();
        watch_loop::apply_burst(&self.engine, &changes, &self.config)
            .context("applying the edits panicked")?;
        Ok(())
    }

    fn search(&self, message: &Value) -> Result<Value> {
        let Some(request) = search_request(message) else {
            return Ok(json!({"unsupported": "the string cannot be typed as plain text"}));
        };
        let limits = match text(message, "op") {
            "search" => SearchLimits::exhaustive(),
            _ => request
                .limits(&SearchSettings::default(), None)
                .map_err(anyhow::Error::msg)?,
        };
        let outcome = match self.engine.read().unwrap().run(&request, limits) {
            Ok(outcome) => outcome,
            Err(why) if why.contains("exceeds size limit") => return Ok(json!({"limit": why})),
            Err(why) => return Ok(json!({"refused": why})),
        };
        let hits = outcome.matches.iter();
        let hits: Vec<_> = hits.map(|hit| (&hit.file_path, hit.line_number)).collect();
        if text(message, "op") == "search" {
            return Ok(json!({"hits": hits}));
        }
        Ok(json!({
            "hits": hits,
            "more": outcome.has_more(request.offset),
            "partial": outcome.info.candidates_searched < outcome.info.total_candidates,
            "total": outcome.info.total_matches,
        }))
    }

    fn files(&self, message: &Value) -> Result<Value> {
        let engine = self.engine.read().unwrap();
        let ids = match text(message, "file") {
            "" => engine.file_ids_under(&self.root),
            file => {
                let id = engine.find_file_id(&self.root.join(file).to_string_lossy());
                engine.get_dependencies(id.context("the file is not indexed")?)
            }
        };
        let files = ids.into_iter().filter_map(|id| engine.get_file_path(id));
        Ok(json!({"files": files.collect::<Vec<_>>()}))
    }

    fn answer(&mut self, message: &Value) -> Result<Value> {
        match text(message, "op") {
            "index" | "load" => self.open(message)?,
            "update" => self.update(message)?,
            "save" => search::save_after_watcher_shutdown(&self.config, &self.engine, 1),
            "search" | "page" => return self.search(message),
            "files" | "imports" => return self.files(message),
            _ => return Ok(json!({"unsupported": "an unknown request"})),
        }
        Ok(json!({}))
    }
}

fn main() -> Result<()> {
    // The library prints its progress to stdout, so that is sent to stderr.
    let mut output = std::fs::File::from(std::io::stdout().as_fd().try_clone_to_owned()?);
    // SAFETY: both descriptors are open, and stay so.
    unsafe { libc::dup2(libc::STDERR_FILENO, libc::STDOUT_FILENO) };
    let offers = ["update", "save", "load"];
    let first = json!({"version": env!("CARGO_PKG_VERSION"), "offers": offers});
    output.write_all(format!("{first}\n").as_bytes())?;
    let mut probe = Probe::default();
    for line in std::io::stdin().lock().lines() {
        let answer = probe.answer(&serde_json::from_str(&line?)?);
        let answer = answer.unwrap_or_else(|error| json!({"error": format!("{error:#}")}));
        output.write_all(format!("{answer}\n").as_bytes())?;
    }
    Ok(())
}
