//! From a designer's words to what one tick does.

use super::{Physics, SpriteKind};
use crate::platformer::sim::layout::*;

/// The parts of a stage that depend on the physics alone.
pub(in crate::platformer) struct Law {
    pub rules: Rules,
    pub feel: Feel,
    /// The plain law of motion does all that this physics asks.
    pub is_plain: bool,
}

/// Just under a tile a tick.
const NO_LIMIT: i32 = TILE - PX;

impl Law {
    /// Where acceleration and drag settle within this share of the top speed, they are taken to
    /// mean it. They then do at every frame rate.
    pub const NEARLY: f64 = 0.9;

    pub fn of(physics: &Physics) -> Self {
        let mut law = Self {
            rules: body(physics),
            feel: moves(physics),
            is_plain: false,
        };
        law.set_run(physics);
        law.set_jump(physics);
        let Self { rules, feel, .. } = &law;
        let further = [
            feel.coyote,
            feel.buffer,
            feel.air_jumps,
            feel.wall_lift,
            feel.dash_speed,
        ];
        law.is_plain = [feel.quirks, feel.variable] == [1, 1]
            && [feel.air_control, feel.cut] == [256, 256]
            && [feel.most_run, feel.most_fall, rules.brake] == [NO_LIMIT, TOP_SPEED, 0]
            && further == [0; 5];
        law
    }

    fn set_run(&mut self, physics: &Physics) {
        let (Self { rules, feel, .. }, run) = (self, &physics.run);
        let tops = [run.walk_speed.unwrap_or(run.speed), run.speed];
        let lost = physics.lost_to(run.drag);
        let acceleration = run.acceleration.unwrap_or(run.speed * physics.frame_rate);
        let push = |acceleration: f64| physics.fixed_acceleration(acceleration).min(NO_LIMIT);
        rules.drag_x = physics.fixed_drag(run.drag);
        rules.standstill = physics.fixed_speed(run.standstill);
        rules.brake =
            push(
                run.deceleration
                    .unwrap_or(if rules.drag_x > 0 { 0.0 } else { acceleration }),
            );
        feel.air_control = (run.air_control * 256.0).round() as i32;

        if physics.reachable_speed() * Self::NEARLY <= run.speed {
            [rules.walk, rules.run] = tops.map(|top| physics.fixed_speed(top * lost).max(1));
            [feel.most_walk, feel.most_run] = [NO_LIMIT; 2];
            let drag = i64::from(rules.drag_x.max(1));
            let settled = |push: i32| (i64::from(push) * (i64::from(WHOLE) - drag) / drag) as i32;
            [rules.top_walk, rules.top_run] = [rules.walk, rules.run].map(settled);
        } else {
            [feel.most_walk, feel.most_run] = tops.map(|top| physics.fixed_speed(top));
            let most = [feel.most_walk, feel.most_run];
            [rules.walk, rules.run] = most.map(|most| push(acceleration).clamp(1, most));
            [rules.top_walk, rules.top_run] = most.map(|most| dragged(most, rules.drag_x));
        }
        // At a high frame rate the first push is small, and must still get the player going.
        rules.standstill = rules.standstill.min(rules.walk);
    }

    /// The rise is a parabola, sampled at the ticks, whose highest sample is the height asked for.
    fn set_jump(&mut self, physics: &Physics) {
        let (Self { rules, feel, .. }, jump) = (self, &physics.jump);
        let apex = (jump.time_to_apex * physics.frame_rate * 1e3).round() / 1e3;
        let repeated = f64::from(jump.quirks);
        let first = apex - 0.5 - 0.5 * repeated;
        let fade = jump.height / (rise_from(first) + repeated * first);
        rules.fade = physics.fixed(fade);
        let in_fades = |fades: f64| (fades * f64::from(rules.fade)).round() as i32;
        let lift = |height: f64| in_fades(start_of_rise(height / fade));
        let wall = physics.wall_jump.as_ref();
        feel.wall_lift = wall.map_or(0, |wall| lift(wall.height.unwrap_or(jump.height)));
        feel.air_lift = lift(jump.air_height.unwrap_or(jump.height));
        feel.spring = lift(jump.spring.unwrap_or(2.0 * jump.height)).min(TOP_SPEED);
        let (launch, bounce) = (in_fades(first), lift(jump.bounce.unwrap_or(jump.height)));
        (rules.launch, rules.bounce) = (launch, bounce);
        rules.lift = (launch - rules.fade * bit(!jump.quirks)).max(0);

        rules.drag_y = physics.fixed_drag(jump.drag);
        let gravity = jump
            .fall_gravity
            .map(|gravity| physics.fixed_acceleration(gravity));
        rules.gravity = gravity.unwrap_or(rules.fade).max(1);
        feel.most_fall = physics.fixed_limit(jump.top_falling_speed);
        feel.variable = jump.variable.unwrap_or(true).into();
        feel.cut = (jump.cut.unwrap_or(0.5) * 256.0).round() as i32;
    }
}

/// The sum of `first`, `first - 1` and so on, while they are positive.
pub(in crate::platformer) fn rise_from(first: f64) -> f64 {
    let count = first.ceil();
    count * first - count * (count - 1.0) / 2.0
}

/// The inverse of [`rise_from`].
fn start_of_rise(sum: f64) -> f64 {
    let count = (((1.0 + 8.0 * sum).sqrt() - 1.0) / 2.0).ceil().max(1.0);
    (sum + count * (count - 1.0) / 2.0) / count
}

fn body(physics: &Physics) -> Rules {
    let player = &physics.player;
    // A body of exactly so many tiles fits a gap of as many, as it does in most engines.
    let height = |pixels: f64| fitting(physics.fixed(pixels), PX);
    Rules {
        view_x: physics.fixed(physics.view[0]),
        view_y: physics.fixed(physics.view[1]),
        half_width: fitting(physics.fixed(player.width), 2 * PX) / 2,
        height: height(player.height),
        large_height: height(player.large_height),
        change_ticks: physics.ticks(player.change_time),
        safe_ticks: physics.ticks(player.safe_time),
        cannon_period: physics.ticks(physics.cannon.period),
        cannon_shy: physics.fixed(physics.cannon.shy),
        jolt: physics.fixed_speed(18.75 * physics.tile),
        ..Rules::default()
    }
}

/// A length that stays `play` short of a whole number of tiles.
fn fitting(length: i32, play: i32) -> i32 {
    length.min(((length - 1) / TILE + 1) * TILE - play)
}

fn moves(physics: &Physics) -> Feel {
    let wall = physics.wall_jump.clone().unwrap_or_default();
    let dash = physics.dash.clone().unwrap_or_default();
    Feel {
        quirks: physics.jump.quirks.into(),
        coyote: physics.ticks(physics.jump.coyote_time),
        buffer: physics.ticks(physics.jump.buffer),
        air_jumps: physics.jump.air_jumps.into(),
        wall_push: physics.fixed_speed(wall.push.unwrap_or(physics.run.speed)),
        wall_lock: physics.ticks(wall.lock_time.unwrap_or(0.15)),
        wall_slide: physics.fixed_limit(wall.slide_speed),
        dash_speed: physics.fixed_speed(dash.speed),
        dash_ticks: physics.ticks(dash.time),
        dash_rest: physics.ticks(dash.cooldown).max(1),
        climb: physics.fixed_speed(physics.player.climb_speed),
        ..Feel::default()
    }
}

impl Physics {
    pub(in crate::platformer) fn fixed(&self, pixels: f64) -> i32 {
        (pixels / self.tile * f64::from(TILE)).round() as i32
    }

    pub(in crate::platformer) fn fixed_speed(&self, speed: f64) -> i32 {
        self.fixed(speed / self.frame_rate)
    }

    fn fixed_acceleration(&self, acceleration: f64) -> i32 {
        self.fixed_speed(acceleration / self.frame_rate)
    }

    fn fixed_limit(&self, speed: Option<f64>) -> i32 {
        speed.map_or(TOP_SPEED, |speed| self.fixed_speed(speed).min(TOP_SPEED))
    }

    /// The share of a speed that a drag takes in a tick.
    fn lost_to(&self, drag: f64) -> f64 {
        1.0 - libm::exp(-drag / self.frame_rate)
    }

    fn fixed_drag(&self, drag: f64) -> i32 {
        (self.lost_to(drag) * f64::from(WHOLE)).round() as i32
    }

    pub(in crate::platformer) fn ticks(&self, seconds: f64) -> i32 {
        (seconds * self.frame_rate).round() as i32
    }

    /// The speed at which acceleration and drag balance; infinite without drag.
    pub(super) fn reachable_speed(&self) -> f64 {
        let push = self
            .run
            .acceleration
            .map_or(self.run.speed, |a| a / self.frame_rate);
        push / self.lost_to(self.run.drag)
    }

    /// `next` is the number of the kind that a stomp turns it into.
    pub(in crate::platformer) fn kind(&self, sprite: &SpriteKind, next: i32) -> Kind {
        Kind {
            motion: sprite.moves as i32,
            role: sprite.role as i32,
            speed: self.fixed_speed(sprite.speed),
            half_width: self.fixed(sprite.wall_width / 2.0).min(TILE / 2 - 1),
            height: self.fixed(sprite.height),
            reach: self.fixed((sprite.width + self.player.width) / 2.0),
            gravity: self.fixed_acceleration(sprite.gravity),
            drag_y: self.fixed_drag(sprite.drag),
            hop: self.fixed_speed(sprite.hop),
            pop: self.fixed_speed(sprite.pop),
            turns_at_edges: sprite.turns_at_edges.into(),
            stompable: sprite.stompable.into(),
            stomped_into: next,
            fireproof: sprite.fireproof.into(),
            rise: self.fixed(sprite.rise),
            wait: self.ticks(sprite.wait),
            shy: self.fixed(sprite.shy),
        }
    }
}
