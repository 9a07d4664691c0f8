//! Lists in a flag's value, as people type and paste them.

use anyhow::{Context, Result, bail, ensure};

/// One use of `--monomials`. Clap takes a type that is spelt `Vec` for many uses of a flag.
pub type Powers = Vec<usize>;

pub fn powers(text: &str) -> Result<Powers> {
    let power = |item: &str| item.parse().ok().context("list whole numbers, as in 1,3,5");
    items(text).into_iter().map(power).collect()
}

/// The two ends of an interval. Its brackets, if any, may be of any kind.
pub fn ends(text: &str) -> Result<[String; 2]> {
    let text = text.replace("..=", ",").replace("...", ",").replace("..", ",").replace(':', ",");
    match items(&text)[..] {
        [lo, hi] => Ok([lo.to_owned(), hi.to_owned()]),
        _ => bail!("give two ends with one comma between them, as in --domain=0,0.5"),
    }
}

pub fn numbers(text: &str) -> Result<Vec<String>> {
    let items = items(text);
    for item in &items {
        // `1 -0.5` would pass for a difference.
        let is_signed =
            |word: &str| word.len() > 1 && word.starts_with(['-', '+', '−']) && word != "−";
        let words = Vec::from_iter(item.split_whitespace());
        let lacks_comma = |pair: &[&str]| {
            pair[0].ends_with(|c: char| c.is_alphanumeric() || ".)".contains(c))
                && is_signed(pair[1])
        };
        ensure!(
            !words.windows(2).any(lacks_comma),
            "{:?} may be one number or several; put commas between numbers, or spaces on both sides of a sign",
            format!("{item:.60}")
        );
    }
    Ok(items.into_iter().map(String::from).collect())
}

/// The items of a list, which may be in brackets and may end as a statement does.
fn items(text: &str) -> Vec<&str> {
    let text = text.trim().trim_end_matches(';').trim_end();
    let bare = split(text);
    let inner = text
        .strip_prefix(['(', '[', '{', ']'])
        .and_then(|rest| rest.strip_suffix([')', ']', '}', '[']));
    match inner.map(split) {
        // The outer parentheses of `(1+2),(3)` and of `(1)/(6)` are no pair.
        Some(inner) if bare.len() == 1 && (inner.len() > 1 || !text.starts_with('(')) => inner,
        _ => bare,
    }
}

/// Splits outside brackets, at the first kind of separator that is there. One may end the list.
fn split(text: &str) -> Vec<&str> {
    let split_at = |separator: char| {
        let mut depth = 0;
        let is_cut = move |c: char| {
            depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
            c == separator && depth == 0
        };
        Vec::from_iter(text.trim().split(is_cut).map(str::trim))
    };
    let mut lists = [';', ',', '\n'].into_iter().map(split_at);
    let mut items = lists.find(|items| items.len() > 1).unwrap_or_else(|| vec![text.trim()]);
    items.pop_if(|last| last.is_empty());
    items
}
