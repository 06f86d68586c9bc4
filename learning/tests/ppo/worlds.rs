use seta_core::{Action, Ending, Env, Space, Step, Stream};

pub fn unit_box(dimensions: usize) -> Space {
    Space::Box {
        low: vec![-1.0; dimensions],
        high: vec![1.0; dimensions],
    }
}

/// Walk from a random place to within half a step of 0. Observations are far from a scale of 1
/// where `stretch` is.
#[derive(Clone, Debug)]
pub struct Home {
    pub actions: Space,
    pub stretch: f32,
    pub seeds: Vec<u64>,
    place: f32,
    time: u32,
}

impl Home {
    pub fn new(actions: Space) -> Self {
        Self {
            actions,
            stretch: 1.0,
            seeds: Vec::new(),
            place: 0.0,
            time: 0,
        }
    }

    pub fn both() -> [Self; 2] {
        [Space::Discrete(3), unit_box(1)].map(Self::new)
    }
}

impl Env for Home {
    fn observation_space(&self) -> Space {
        unit_box(1)
    }

    fn action_space(&self) -> Space {
        self.actions.clone()
    }

    fn reset(&mut self, seed: Option<u64>) {
        self.seeds.extend(seed);
        self.place = (Stream::new(seed.unwrap()).word() % 1201) as f32 / 100.0 - 6.0;
        self.time = 0;
    }

    fn step(&mut self, action: &Action) -> Step {
        let stride = match action {
            Action::Discrete(number) => [0.0, -1.0, 1.0][*number as usize],
            Action::Continuous(strides) => strides[0],
        };
        assert!(stride.abs() <= 1.0, "an action is out of bounds");
        self.place += stride;
        self.time += 1;
        let home = self.place.abs() <= 0.5;
        let late = (self.time == 10).then_some(Ending::OutOfTime);
        Step {
            reward: if home { self.stretch } else { 0.0 },
            ending: home.then_some(Ending::Success).or(late),
        }
    }

    fn observe(&self, observation: &mut [f32]) {
        observation[0] = (self.place / 3.0 + 1.0) * self.stretch - 1.0;
    }
}

/// Always the same, until `ending` comes at the third step of each episode. After `sound` steps in
/// all, it gives `then`: an observation and a reward.
#[derive(Clone, Debug)]
pub struct Still {
    pub ending: Option<Ending>,
    pub sound: i64,
    pub then: (f32, f32),
    pub spaces: [Space; 2],
    pub time: u32,
}

impl Default for Still {
    fn default() -> Self {
        Self {
            ending: None,
            sound: i64::MAX,
            then: (1.0, 1.0),
            spaces: [unit_box(1), Space::Discrete(2)],
            time: 0,
        }
    }
}

impl Env for Still {
    fn observation_space(&self) -> Space {
        self.spaces[0].clone()
    }

    fn action_space(&self) -> Space {
        self.spaces[1].clone()
    }

    fn reset(&mut self, _: Option<u64>) {
        self.time = 0;
    }

    fn step(&mut self, _: &Action) -> Step {
        self.time += 1;
        self.sound -= 1;
        Step {
            reward: if self.sound < 0 { self.then.1 } else { 1.0 },
            ending: self.ending.clone().filter(|_| self.time == 3),
        }
    }

    fn observe(&self, observation: &mut [f32]) {
        observation[0] = if self.sound < 0 { self.then.0 } else { 1.0 };
    }
}
