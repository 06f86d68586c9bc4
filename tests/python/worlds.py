"""Small environments whose answers are known."""

import math

import gymnasium
import numpy as np
from gymnasium import spaces


class Echo(gymnasium.Env):
    """Shows -1 or 1 at random, and ends unless the action is its sign. Ten steps are a success."""

    observation_space = spaces.Box(-np.inf, np.inf, (1,))
    action_space = spaces.Discrete(2)

    def __init__(self, length=10):
        self.length = length

    def show(self):
        self.sign = int(self.np_random.random() < 0.5)
        return np.array([2 * self.sign - 1], np.float32)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.steps = 0
        return self.show(), {}

    def step(self, action):
        self.steps += 1
        right = bool(action == self.sign)
        return self.show(), float(right), not right, self.steps == self.length, {}


def echo(observation):
    return int(observation[0] > 0)


class Faulty(Echo):
    """From its `after`-th step ever, `fault` changes what a step gives."""

    def __init__(self, fault, after=0):
        super().__init__()
        self.fault, self.left = fault, after

    def step(self, action):
        self.left -= 1
        stepped = list(super().step(action))
        if self.left < 0:
            self.fault(stepped)
        return tuple(stepped)


def nan_observation(stepped):
    stepped[0] = np.array([np.nan], np.float32)


def nan_reward(stepped):
    stepped[1] = math.nan


def explode(_):
    raise ZeroDivisionError("boom")


def cartpole(degrees, steps=100):
    env = gymnasium.make("CartPole-v1", max_episode_steps=steps)
    env.unwrapped.theta_threshold_radians = math.radians(degrees)
    return env


def balance(observation):
    x, speed, angle, turn = observation.T
    return (0.1 * x + 0.3 * speed + 6 * angle + turn > 0).astype(int)
