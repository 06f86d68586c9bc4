//! The limits of a physics, within which the fixed-point step can neither overflow nor tunnel.

use super::{Law, Physics, SpriteKind};
use crate::platformer::sim::layout::TILE;

/// Gravity under this is rounded so coarsely that a jump's height would be 1% off.
const LEAST_FADE: i32 = 50;

fn within(name: &str, value: f64, low: f64, high: f64) -> Result<(), String> {
    let rounded = |bound: f64| (bound * 1e4).round() / 1e4;
    if (low..=high).contains(&value) {
        return Ok(());
    }
    let (low, high) = (rounded(low), rounded(high));
    Err(format!(
        "{name} is {value}; it must be from {low} to {high}"
    ))
}

impl Physics {
    pub(super) fn check(&self) -> Result<(), String> {
        within("tile", self.tile, 0.001, 4096.0)?;
        within("frame_rate", self.frame_rate, 10.0, 120.0)?;
        let (tile, frame) = (self.tile, 1.0 / self.frame_rate);
        let (least, fastest) = (tile / 256.0, self.fastest());
        let (player, run, jump) = (&self.player, &self.run, &self.jump);
        let (wall, dash) = (
            self.wall_jump.clone().unwrap_or_default(),
            self.dash.as_ref(),
        );
        let dash = dash.filter(|dash| dash.speed != 0.0);
        let (slowest, strongest) = (tile / 4.0, tile / frame / frame);
        let ranges = [
            ("view", Some(self.view[0]), 4.0 * tile, 128.0 * tile),
            ("view", Some(self.view[1]), 4.0 * tile, 128.0 * tile),
            ("time_limit", Some(self.time_limit[0]), 1.0, 3600.0),
            (
                "time_limit, for a tile,",
                Some(self.time_limit[1]),
                0.0,
                10.0,
            ),
            ("player.width", Some(player.width), least, 2.0 * tile),
            ("player.height", Some(player.height), least, 6.0 * tile),
            (
                "player.large_height",
                Some(player.large_height),
                least,
                6.0 * tile,
            ),
            (
                "player.hit_points",
                Some(player.hit_points.into()),
                1.0,
                255.0,
            ),
            ("player.safe_time", Some(player.safe_time), frame, 60.0),
            ("player.change_time", Some(player.change_time), 0.0, 2.0),
            (
                "player.climb_speed",
                Some(player.climb_speed),
                slowest,
                fastest,
            ),
            ("run.speed", Some(run.speed), slowest, fastest),
            ("run.walk_speed", run.walk_speed, slowest, run.speed),
            (
                "run.acceleration",
                run.acceleration,
                run.speed / 5.0,
                f64::MAX,
            ),
            ("run.deceleration", run.deceleration, 0.0, f64::MAX),
            ("run.drag", Some(run.drag), 0.0, 5.0 / frame),
            ("run.standstill", Some(run.standstill), 0.0, run.speed / 4.0),
            ("run.air_control", Some(run.air_control), 0.0, 4.0),
            ("jump.height", Some(jump.height), tile / 8.0, 64.0 * tile),
            (
                "jump.time_to_apex",
                Some(jump.time_to_apex),
                2.0 * frame,
                1.5,
            ),
            ("jump.fall_gravity", jump.fall_gravity, tile, strongest),
            (
                "jump.top_falling_speed",
                jump.top_falling_speed,
                tile,
                f64::MAX,
            ),
            ("jump.drag", Some(jump.drag), 0.0, 0.5 / frame),
            ("jump.cut", jump.cut, 0.0, 1.0),
            ("jump.coyote_time", Some(jump.coyote_time), 0.0, 1.0),
            ("jump.buffer", Some(jump.buffer), 0.0, 1.0),
            ("jump.air_jumps", Some(jump.air_jumps.into()), 0.0, 8.0),
            ("jump.air_height", jump.air_height, least, 64.0 * tile),
            ("jump.bounce", jump.bounce, 0.0, 64.0 * tile),
            ("jump.spring", jump.spring, least, 128.0 * tile),
            ("wall_jump.height", wall.height, 0.0, 64.0 * tile),
            ("wall_jump.push", wall.push, 0.0, fastest),
            ("wall_jump.lock_time", wall.lock_time, 0.0, 2.0),
            ("wall_jump.slide_speed", wall.slide_speed, slowest, f64::MAX),
            ("dash.speed", dash.map(|dash| dash.speed), slowest, fastest),
            ("dash.time", dash.map(|dash| dash.time), frame, 1.0),
            ("dash.cooldown", dash.map(|dash| dash.cooldown), 0.0, 10.0),
            (
                "moving_platform.speed",
                Some(self.moving_platform.speed),
                slowest,
                fastest / 2.0,
            ),
            (
                "moving_platform.width",
                Some(self.moving_platform.width),
                slowest,
                64.0 * tile,
            ),
            (
                "cannon.period",
                Some(self.cannon.period),
                10.0 * frame,
                600.0,
            ),
            ("cannon.shy", Some(self.cannon.shy), 0.0, 64.0 * tile),
        ];
        for (name, value, low, high) in ranges {
            within(name, value.unwrap_or(low), low, high.min(1e9))?;
        }
        for (name, sprite) in &self.sprites {
            self.check_sprite(&format!("sprites.{name}"), sprite)?;
        }
        self.check_motion()
    }

    /// Just under a tile a tick.
    pub(in crate::platformer) fn fastest(&self) -> f64 {
        self.tile * 15.0 / 16.0 * self.frame_rate
    }

    pub(in crate::platformer) fn check_sprite(
        &self,
        name: &str,
        s: &SpriteKind,
    ) -> Result<(), String> {
        let (tile, rate, least) = (self.tile, self.frame_rate, self.tile / 256.0);
        let ranges = [
            ("speed", s.speed, 0.0, self.fastest()),
            ("width", s.width, least, 6.0 * tile),
            ("wall_width", s.wall_width, least, tile),
            ("height", s.height, least, 3.0 * tile),
            ("gravity", s.gravity, 0.0, tile * rate * rate),
            ("drag", s.drag, 0.0, 0.5 * rate),
            ("hop", s.hop, 0.0, 3.0 * tile * rate),
            ("pop", s.pop, -tile * rate, tile * rate),
            ("rise", s.rise, 0.0, 16.0 * tile),
            ("wait", s.wait, 0.0, 600.0),
            ("shy", s.shy, 0.0, 64.0 * tile),
        ];
        let path = s.path.iter().flatten();
        let path = path.map(|&offset| ("path", offset, -256.0 * tile, 256.0 * tile));
        for (key, value, low, high) in ranges.into_iter().chain(path) {
            within(&format!("{name}.{key}"), value, low, high)?;
        }
        match &s.stomped_into {
            Some(next) if !self.sprites.contains_key(next) => {
                Err(format!("{name}: there is no sprite {next:?}"))
            }
            _ => Ok(()),
        }
    }

    /// What is impossible only in combination.
    fn check_motion(&self) -> Result<(), String> {
        let (law, jump) = (Law::of(self), &self.jump);
        let the_jump = format!("a jump {} high in {} s", jump.height, jump.time_to_apex);
        let lifts = [
            law.rules.launch,
            law.rules.bounce,
            law.feel.air_lift,
            law.feel.wall_lift,
        ];
        if lifts.iter().any(|&lift| lift > 3 * TILE) {
            return Err(format!(
                "{the_jump} is impossible: it, or a jump or bounce under its gravity, would rise \
                 over 3 tiles in a frame; lower it, or raise jump.time_to_apex or frame_rate"
            ));
        }
        if law.rules.fade < LEAST_FADE {
            return Err(format!(
                "{the_jump} is impossible: its gravity is too faint to count; raise jump.height, \
                 or lower jump.time_to_apex"
            ));
        }
        if self.reachable_speed() < Law::NEARLY * self.run.speed {
            return Err(format!(
                "run.speed is {}, but this acceleration and drag reach only {:.0}; raise \
                 run.acceleration, or lower run.drag",
                self.run.speed,
                self.reachable_speed()
            ));
        }
        if law.rules.brake == 0 && law.rules.drag_x == 0 {
            return Err("nothing stops the player; give run.deceleration or run.drag".to_owned());
        }
        Ok(())
    }
}
