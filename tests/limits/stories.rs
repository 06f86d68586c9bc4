//! Stories.

use crate::{Desk, capped, numbered, refuses_each};

/// Passages `0`, `1` and so on, each with this text and a link to the next.
fn chain(text: &str, count: usize) -> String {
    let passage = |number: usize| {
        let text = text.replace('#', &number.to_string());
        format!(":: {number}\n{text}[[{}]]\n", number + 1)
    };
    (0..count).map(passage).collect()
}

#[test]
fn stories() {
    let included = "(display: 'B')".repeat(5000);
    let busy = "(set: $a to 1)".repeat(5000);
    let cases = [
        (":: A\n".repeat(8 << 20), "limit of 20000 passages"),
        (
            format!(":: A\n{}", "[[A]]".repeat(4 << 20)),
            "limit of 200000 links",
        ),
        (chain("(set: $v# to 1)", 8000), "limit of 50 million"),
        (chain("[[missing #]]", 5000), "limit of 128 MiB"),
        (format!(":: A\n{included}\n:: B\n{busy}"), "too many states"),
        (numbered(":: #\n(set: $a to 1\n", 51), "over 50 macros"),
    ];
    refuses_each(&Desk::with(&[]), "story a.twee", "a.twee", &cases);
}

#[test]
fn passages_that_each_include_the_next_are_followed_only_so_far() {
    let passage = |number: usize| format!(":: {number}\n(display: '{}')\n", number + 1);
    let text: String = (0..20_000).map(passage).collect();
    let (code, told) = capped(&Desk::with(&[("a.twee", &text)]), "story a.twee");
    assert_eq!(code, Some(0), "{told}");
}
