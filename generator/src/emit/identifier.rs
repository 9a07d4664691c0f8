//! A user's text, made safe to stand in generated code.

use crate::expression::parser;

/// Keywords of Rust and C, and functions that C compilers know without being told.
const TAKEN: &str = "\
    abstract alignas alignof as asm async auto await become bool box break case ceil char const \
    constexpr continue crate default do double dyn else enum extern fabs false final float floor \
    fma fn for gen goto hypot if impl in index inline int j0 j1 jn let logb long loop macro main \
    match mod move mut nan null nullptr override pow priv pub ref register restrict return rint \
    round self short signed sizeof static static_assert struct super switch tgamma thread_local \
    trait true trunc try type typedef typeof union unsafe unsigned unsized use virtual void \
    volatile where while y0 y1 yield yn";

/// One line of ASCII that cannot open or end a comment, a string, a trigraph or a tag.
pub fn comment_safe(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_safe = |c: char| c.is_ascii_alphanumeric() || " +-*/^().,:_=".contains(c);
    let line: String = line.chars().map(|c| if is_safe(c) { c } else { '_' }).collect();
    line.replace("*/", "* /").replace("/*", "/ *")
}

/// A name in lower snake case that Rust and C both accept.
pub fn identifier(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("_").to_ascii_lowercase();
    let is_taken =
        |word: &str| parser::is_reserved(word) || TAKEN.split(' ').any(|taken| taken == word);
    // C has expf and expl beside exp.
    let clashes = is_taken(&name) || name.strip_suffix(['f', 'l']).is_some_and(is_taken);
    if clashes || !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        format!("approx_{name}").trim_end_matches('_').to_owned()
    } else {
        name
    }
}
