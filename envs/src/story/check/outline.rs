//! The story as it is written: which passages are endings, and which lead to which.

use crate::story::play::Facts;
use crate::story::script::Script;

const ENDING_TAGS: [&str; 3] = ["ending-point", "ending_point", "ending"];

pub struct Outline {
    /// Of each passage, without header and footer.
    pub facts: Vec<Facts>,
    pub is_ending: Vec<bool>,
    pub has_tagged_endings: bool,
}

impl Outline {
    pub fn of(script: &Script, notes: &mut Vec<String>) -> Self {
        let passages = || script.passages.values();
        let facts: Vec<_> = passages()
            .map(|one| Facts::of(&[&one.body], script))
            .collect();
        let mut is_ending = Vec::new();
        for ((name, passage), facts) in script.passages.iter().zip(&facts) {
            let has = |tag: &str| passage.tags.iter().any(|own| own.eq_ignore_ascii_case(tag));
            // Authors also put `end` on a last chapter, or leave it on a passage that has grown.
            let leads_on = facts.targets.iter().any(|&to| to != script.start);
            let is_named = ENDING_TAGS.into_iter().any(has);
            if has("end") && leads_on && !is_named {
                notes.push(format!(
                    "`{name}` is tagged `end` but leads on, so it is no ending; tag it `ending` to make it one."
                ));
            }
            is_ending.push(is_named || (has("end") && !leads_on));
        }
        let has_tagged_endings = is_ending.contains(&true);
        if !has_tagged_endings {
            let each = passages().zip(&facts);
            is_ending = each
                .map(|(one, facts)| !facts.has_links && !one.is_special)
                .collect();
        }
        Self {
            facts,
            is_ending,
            has_tagged_endings,
        }
    }

    /// Marks all that some passages link to or include, as far as passages that are marked.
    pub fn spread(&self, mut from: Vec<usize>, marked: &mut [bool]) {
        while let Some(passage) = from.pop() {
            let facts = &self.facts[passage];
            for &next in facts.targets.iter().chain(&facts.includes) {
                if !std::mem::replace(&mut marked[next], true) {
                    from.push(next);
                }
            }
        }
    }
}
