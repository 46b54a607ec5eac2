//! Finds a needle in a haystack.
use std::collections::HashMap;

#[derive(Debug, Default)]
pub struct Index<'a> {
    lines: HashMap<&'a str, Vec<Option<usize>>>,
}

impl<'a> Index<'a> {
    pub fn get_count(&self, needle: &str) -> Result<usize, String> {
        // FIXME: an empty needle
        let found = self.lines.get(needle).ok_or_else(|| r#"no "needle""#.to_string())?;
        Ok((0..=found.len()).filter(|&i| i % 2 != 0).count())
    }
}
