//! The characters that come with a formula pasted from a document.

/// The ASCII character that this one stands for, or else itself.
pub fn plain(c: char) -> char {
    match c {
        '−' | '–' | '‐' | '‑' => '-',
        '×' | '·' | '⋅' | '∙' | '∗' => '*',
        '÷' | '∕' | '⁄' => '/',
        '𝑥' => 'x',
        '𝑒' | 'ℯ' => 'e',
        '𝜋' => 'π',
        // The full-width forms are in ASCII's order.
        '！'..='～' => char::from((c as u32 - '！' as u32) as u8 + b'!'),
        _ => c,
    }
}

/// Whether this only steers line breaks or spacing, and takes no room.
pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{2061}' | '\u{feff}')
}

/// The digit or sign that this is the superscript of.
pub fn lowered(c: char) -> Option<char> {
    "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻".chars().zip("0123456789+-".chars()).find(|pair| pair.0 == c).map(|pair| pair.1)
}

/// The position of a raised dot between two digits, which some write for a decimal point.
pub fn ambiguous_dot(text: &str) -> Option<usize> {
    let chars = Vec::from_iter(text.chars());
    let is_dot = |w: &[char]| w[0].is_ascii_digit() && w[1] == '·' && w[2].is_ascii_digit();
    chars.windows(3).position(is_dot).map(|position| position + 1)
}

/// A formula as a reader of plain ASCII would have it, with spaces around each comparison.
pub fn spelt_out(text: &str) -> String {
    let (mut output, mut is_raised) = (String::new(), false);
    for c in text.chars().filter(|&c| !is_invisible(c)).map(plain) {
        if lowered(c).is_some() && !is_raised {
            output.push('^');
        }
        is_raised = lowered(c).is_some();
        match c {
            'π' => output += "pi",
            '√' => output += "sqrt ",
            '<' | '>' => output += &format!(" {c} "),
            '≤' => output += " <= ",
            '≥' => output += " >= ",
            _ => output.push(lowered(c).unwrap_or(c)),
        }
    }
    output.replace("< =", "<= ").replace("> =", ">= ")
}
