"""`seta.robustness`, against closed forms and environments whose order is known."""

import math
import traceback
from statistics import NormalDist

import h5py
import pandas
import pytest
import seta
from gymnasium.envs.classic_control import CartPoleEnv
from gymnasium.wrappers import TransformObservation
from worlds import (
    Echo,
    Faulty,
    balance,
    cartpole,
    echo,
    explode,
    nan_observation,
    nan_reward,
)

QUICK = {"episodes": 32, "curves": "off"}
LIMITS = {f"{degrees}°": degrees for degrees in (7, 4, 12)}


def variants():
    return {name: cartpole(degrees) for name, degrees in LIMITS.items()}


@pytest.mark.parametrize(
    ("by", "slip"),
    [
        # Half of all slips are the other action, and half repeat the last, which may be right.
        ("noise", lambda amount: 0.75 * amount),
        # An old sign is as likely wrong as right.
        ("delay", lambda amount: 0.9 * min(amount, 1) / 2),
        # The sign changes by 2 on half of all steps, which is √2 in the root mean square.
        ("observation", lambda amount: NormalDist().cdf(-1 / (amount * math.sqrt(2)))),
    ],
)
def test_a_tolerance_is_where_the_closed_form_halves_success(by, slip):
    row = seta.robustness(Echo, echo, 10, by=by, episodes=1024, curves="off")[0]
    low, value, high = (row[f"tolerance.{by}{end}"] for end in (".low", "", ".high"))
    assert (1 - slip(value)) ** 10 == pytest.approx(0.5, abs=0.05)
    assert 0.85 * value < low < value < high < 1.15 * value


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_tighter_limits_are_harder_for_a_given_policy(seed):
    options = {"batched": True, "curves": "off", "episodes": 128, "seed": seed}
    result = seta.robustness(variants(), balance, "survive", **options)
    assert [row["name"] for row in result] == ["12°", "7°", "4°"]
    assert [row["tie_first"] for row in result] == [None] * 3


@pytest.mark.parametrize("seed", [0, 1])
def test_tighter_limits_are_harder_for_trained_players(seed):
    options = {"steps": 40_000, "curves": "off", "episodes": 128, "seed": seed}
    result = seta.robustness(variants(), success=100, **options)
    assert [(row["rank"], row["name"]) for row in result] == [
        (1, "12°"),
        (2, "7°"),
        (3, "4°"),
    ]
    assert result.policies.keys() == LIMITS.keys()


def test_figures_depend_on_the_seed_and_not_on_batching_or_company():
    def figures(envs, policy, **options):
        return seta.robustness(envs, policy, 10, episodes=32, **options).json[
            "environments"
        ]

    alone = figures({"ten": Echo()}, echo)[0]
    batched = figures(
        {"ten": Echo(), "20": Echo(20)}, lambda seen: seen[:, 0] > 0, batched=True
    )
    assert (
        next(one for one in batched if one["name"] == "ten")["curves"]
        == alone["curves"]
    )
    assert figures({"ten": Echo}, echo, seed=1)[0]["curves"] != alone["curves"]


def test_a_policy_with_a_memory_plays_one_episode_at_a_time():
    env = Echo()

    class Counting:
        def reset(self):
            self.steps = 0

        def __call__(self, observation):
            assert self.steps == env.steps
            self.steps += 1
            return echo(observation), None

    assert seta.robustness(env, Counting(), 10, **QUICK)[0]["clear_rate.flawless"] == 1


def test_an_instance_whose_copies_would_share_state_is_not_copied():
    inner = Echo()
    env = TransformObservation(inner, lambda _: [2.0 * inner.sign - 1], None)
    result = seta.robustness(env, lambda seen: seen > 0, 10, batched=True, **QUICK)
    assert result[0]["clear_rate.flawless"] == 1


def test_what_is_not_learned_has_no_rank_in_any_file(tmp_path, visit):
    goals = {"easy": lambda episode: episode.total_reward == 10, "<b>beyond": 11}
    envs = dict.fromkeys(goals, Echo)
    result = seta.robustness(
        envs, success=goals, steps=16_384, episodes=32, out=tmp_path
    )
    easy, beyond = result
    assert (easy["rank"], easy["status"]) == (1, "solved")
    assert (beyond["rank"], beyond["status"]) == (None, "not learned")
    assert (beyond["difficulty"], beyond["clear_rate.flawless"]) == (None, 0)
    assert "The best return was 10" in beyond["notes"]

    assert result.folder == tmp_path / "robustness-001"
    curves = pandas.read_csv(result.folder / "curves.csv")
    kinds = ["all", "timing", "delay", "noise", "observation"]
    assert list(curves["curve"].unique()) == [f"curves.{kind}" for kind in kinds]
    with h5py.File(result.folder / "results.h5") as file:
        assert file.attrs["subject"] == "environments"
        assert list(file["records/rank"]) == [1, -1]
    page = visit(result)
    assert "1 of 2 environments ranked" in page.inner_text("header")
    assert page.locator("#record svg.chart").count() == len(kinds)
    assert "<b>beyond" in page.inner_text('tr[data-status="not learned"]')


def test_success_is_what_the_environment_says_or_must_be_given():
    def notes(env, policy, **options):
        return seta.robustness(env, policy, **QUICK, **options)[0]["notes"]

    assert "a return of at least 475" in notes("CartPole-v1", lambda _: 0)
    assert 'info["is_success"]' in notes("seta/Platformer-v1", lambda _: 2)
    with pytest.raises(seta.InputError, match="Pendulum-v1 has neither"):
        seta.robustness(["CartPole-v1", "Pendulum-v1"], explode)
    with pytest.raises(seta.InputError, match="CartPoleEnv has neither"):
        seta.robustness(CartPoleEnv, balance)


def test_episodes_that_never_end_are_cut_off():
    result = seta.robustness(Echo(math.inf), echo, "survive", **QUICK)
    assert "The best return was 1000." in result[0]["notes"]
    assert "cut off at `max_steps`" in result[0]["notes"]


def test_discrete_observations_get_no_noise():
    # The shortest way along the cliff: up, right to the last column, down.
    result = seta.robustness(
        "CliffWalking-v1",
        lambda cell: 0 if cell == 36 else 2 if cell % 12 == 11 else 1,
        "terminate",
        max_steps=20,
        episodes=32,
    )
    assert {point["curve"] for point in result.curves} == {
        "all",
        "timing",
        "delay",
        "noise",
    }


@pytest.mark.parametrize(
    ("env", "policy", "success", "words"),
    [
        (
            Faulty(nan_observation, 2500),
            echo,
            10,
            "Faulty gave an observation with NaN",
        ),
        (Faulty(nan_reward), None, 10, "Faulty gave a reward of NaN"),
        (Echo, lambda _: 2, 10, r"chose 2 in Echo, whose actions are Discrete\(2\)"),
        (Echo, lambda _: None, 10, "chose None"),
        ("Pendulum-v1", lambda _: [math.nan], 0, r"chose \[nan\]"),
    ],
)
def test_bad_numbers_are_told(env, policy, success, words):
    with pytest.raises(seta.PlayError, match=words):
        seta.robustness(env, policy, success)


@pytest.mark.parametrize(
    "arguments",
    [(Faulty(explode), echo, 10), (Echo, explode, 10), (Echo, echo, explode)],
)
def test_a_users_exception_is_the_cause_with_its_traceback(arguments):
    with pytest.raises(seta.PlayError, match="boom") as caught:
        seta.robustness(*arguments)
    cause = caught.value.__cause__
    assert isinstance(cause, ZeroDivisionError)
    assert traceback.extract_tb(cause.__traceback__)[-1].name == "explode"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"envs": []}, "no environments"),
        ({"policy": "best"}, "a policy must be"),
        ({"policy": {"other": echo}}, "nothing for 'Echo'"),
        ({"success": "win"}, "`success` must be"),
        ({"by": "luck"}, "cannot rank by"),
        ({"errors": {"delay": 0}}, "must not all be 0"),
        ({"errors": {"lag": 1}}, "`lag` is none of the errors"),
        ({"steps": 10}, "a policy is given"),
        ({"out": __file__}, "test_robustness.py"),
    ],
)
def test_bad_input_is_named(options, words):
    with pytest.raises(seta.InputError, match=words):
        seta.robustness(**{"envs": Echo, "policy": echo, "success": 10} | options)
