//! The kinds of sprite of one stage: the physics' own, and then those that the level varies.

use crate::platformer::physics::SpriteKind;
use crate::platformer::sim::layout::*;
use crate::platformer::{Level, Physics};

/// A picture numbers its looks in a byte, those of tiles among them.
const MOST_KINDS: usize = 200;

#[derive(Debug)]
pub(in crate::platformer) struct Cast {
    pub kinds: Vec<(String, SpriteKind)>,
    /// The kind of each of the level's sprites.
    pub placed: Vec<i32>,
}

impl Cast {
    pub fn of(level: &Level, physics: &Physics) -> Result<Self, String> {
        let mut kinds: Vec<_> = physics.sprites.clone().into_iter().collect();
        let mut placed = Vec::new();
        for sprite in &level.sprites {
            let name = sprite.name.as_ref().unwrap_or(&sprite.kind);
            let kind = physics.sprites.get(&sprite.kind);
            let mut kind = kind
                .ok_or(format!("the physics has no sprite {name:?}"))?
                .clone();
            if let Some(size) = sprite.size {
                [kind.width, kind.height] = size.map(|tiles| tiles * physics.tile);
            }
            kind.speed = sprite
                .way
                .speed
                .map_or(kind.speed, |speed| speed * physics.tile);
            kind.stompable = sprite.stompable.unwrap_or(kind.stompable);
            let known = kinds.iter().position(|old| old.0 == *name && old.1 == kind);
            if known.is_none() {
                let [x, y] = sprite.cell;
                physics.check_sprite(&format!("at x {x}, y {y}: {name}"), &kind)?;
                kinds.push((name.clone(), kind));
            }
            if kinds.len() > MOST_KINDS {
                return Err(format!("over the limit of {MOST_KINDS} different enemies"));
            }
            placed.push(known.unwrap_or(kinds.len() - 1) as i32);
        }
        Ok(Self { kinds, placed })
    }

    pub fn kind(&self, number: i32) -> &SpriteKind {
        &self.kinds[number as usize].1
    }

    /// Of a sprite of the physics.
    pub fn number(&self, name: &str) -> i32 {
        let number = self.kinds.iter().position(|(known, _)| known == name);
        number.expect("a physics has the default's sprites, and those that its own become") as i32
    }

    pub fn pack(&self, physics: &Physics, words: &mut Vec<i32>, rules: &mut Rules) {
        rules.kinds = words.len() as i32;
        for (_, sprite) in &self.kinds {
            let next = sprite
                .stomped_into
                .as_ref()
                .map_or(NONE, |name| self.number(name));
            let kind = physics.kind(sprite, next);
            rules.reach = rules.reach.max(kind.reach);
            rules.tallest = rules.tallest.max(kind.height);
            words.extend(kind.words());
        }
        [rules.mushroom, rules.flower, rules.life, rules.fireball] =
            ["mushroom", "flower", "extra life", "fireball"].map(|name| self.number(name));
    }
}
