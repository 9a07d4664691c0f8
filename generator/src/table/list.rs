//! Lists in a flag's value or a spec's string, as people type and paste them.

use std::collections::BTreeMap;

use crate::error::{Result, fail};
use crate::options::Format;

/// What is before the slash in `7/6` or `1,3/0,2`, and anything after it.
pub fn sides(text: &str) -> (&str, Option<&str>) {
    text.split_once('/').map_or((text, None), |(above, below)| (above, Some(below)))
}

/// One degree.
pub fn degree(text: &str) -> Result<usize> {
    text.trim()
        .parse()
        .or_else(|_| fail!(Syntax, "give a whole number, or for a rational fit two, as in 7/6"))
}

/// Whole numbers, in any order.
pub fn powers(text: &str) -> Result<Vec<usize>> {
    let power =
        |item: &str| item.parse().or_else(|_| fail!(Syntax, "list whole numbers, as in 1,3,5"));
    items(text).into_iter().map(power).collect()
}

/// The names of formats.
pub fn formats(text: &str) -> Result<Vec<Format>> {
    items(text).into_iter().map(str::parse).collect()
}

/// Powers and their coefficients.
pub fn fixed(text: &str) -> Result<BTreeMap<usize, String>> {
    let mut fixed = BTreeMap::new();
    for item in items(text) {
        let pair = item
            .split_once('=')
            .and_then(|(power, value)| Some((power.trim().parse().ok()?, value)));
        let Some((power, value)) = pair else {
            fail!(
                Syntax,
                "{item:?} is not a power and its coefficient; write them as in 0=1,2=-1/2"
            );
        };
        if fixed.insert(power, value.trim().to_owned()).is_some() {
            fail!(Request, "the power {power} is fixed twice; give it one value");
        }
    }
    Ok(fixed)
}

/// The two ends of an interval. Its brackets, if any, may be of any kind.
pub fn ends(text: &str) -> Result<[String; 2]> {
    let text = text.replace("..=", ",").replace("...", ",").replace("..", ",").replace(':', ",");
    match items(&text)[..] {
        [lo, hi] => Ok([lo.to_owned(), hi.to_owned()]),
        _ => fail!(Syntax, "give two ends with one comma between them, as in --domain=0,0.5"),
    }
}

/// Expressions, which are still to be parsed.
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
        if words.windows(2).any(lacks_comma) {
            fail!(
                Syntax,
                "{:?} may be one number or several; put commas between numbers, or spaces on both sides of a sign",
                format!("{item:.60}")
            );
        }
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
