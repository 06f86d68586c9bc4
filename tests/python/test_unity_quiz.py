"""One suite, generated from the quiz's model, against the quiz under Mono."""

import json
from pathlib import Path

import pytest
from conftest import Run
from unity_games import QUIZ, build_quiz, listening

# The kind of failure, and the last edge and the length of the shortest way to it.
BUGS = {
    "freeze": ("time-out", "cancel connecting", 2),
    "name-kept": ("view", "disable after typing a name", 4),
    "new-game-reset": ("view", "disable beside a new game", 4),
    "name-limit": ("view", "type a long name", 3),
}


@pytest.fixture(scope="module")
def quiz(tmp_path_factory):
    return build_quiz(tmp_path_factory.mktemp("quiz"))


@pytest.fixture(scope="module")
def model(seta, tmp_path_factory):
    def run(*options, status=0):
        out = tmp_path_factory.mktemp("model")
        arguments = [QUIZ / "menu.toml", *options, "--json", "--out", out]
        document = json.loads(seta("model", *arguments, status=status).stdout)
        return Run(Path(document["folder"]), document)

    return run


@pytest.fixture(scope="module")
def suite(model):
    run = model("--generator", "tour")
    assert run.document["covered"] == run.document["edges"]
    return run.folder / "suite.json"


def test_the_suite_passes_without_the_bugs(model, suite, quiz):
    passed = model("--replay", suite, "--game", f"mono {quiz}")
    assert passed.document["failures"] == []
    assert passed.document["covered"] == passed.document["edges"]


@pytest.mark.parametrize("bug", BUGS)
def test_it_finds_each_bug_and_a_short_way_to_repeat_it(model, suite, quiz, bug):
    kind, last, length = BUGS[bug]
    buggy = ["--game", f"mono {quiz} --bug {bug}", "--timeout", 1]
    found = model("--replay", suite, *buggy, status=1)
    failure = found.document["failures"][0]
    assert failure["kind"] == kind
    assert failure["edges"][-1] == last
    assert len(failure["edges"]) == length

    shrunk = found.folder / "failure.json"
    again = model("--replay", shrunk, *buggy, status=1)
    assert again.document["failures"][0]["edges"] == failure["edges"]
    mended = model("--replay", shrunk, "--game", f"mono {quiz}")
    assert mended.document["steps"] == length


def test_a_running_game_is_reset_and_tested_twice(model, suite, quiz):
    with listening(quiz) as (host, port):
        for _ in range(2):
            run = model("--replay", suite, "--connect", f"{host}:{port}")
            assert run.document["covered"] == run.document["edges"]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_tour_of_any_seed_finds_all_four_at_once(model, quiz, seed):
    game = " ".join([f"mono {quiz}", *(f"--bug {bug}" for bug in BUGS)])
    options = ["--seed", seed, "--timeout", 1, "--settle", 0.05]
    found = model("--game", game, *options, status=1).document["failures"]
    assert {(it["kind"], it["edges"][-1]) for it in found} == {
        (kind, last) for kind, last, _ in BUGS.values()
    }


def test_its_traces_give_emotions_and_load(seta, model, quiz, tmp_path):
    won = ["first right", "put out the lamp", "second right", "third right to win"]
    lost = ["first wrong", "second wrong under the lamp", "third wrong to lose"]
    played = model("--in-order", ",".join(won + lost), "--game", f"mono {quiz}")
    options = ["--experience", QUIZ / "visitor.toml", "--json", "--out", tmp_path]
    goals = ["--goal", "Sat(HS)", "--goal", "Sat(FD)"]
    done = seta("analyse", played.folder / "traces", *options, *goals)
    document = json.loads(done.stdout)
    assert [goal["matches"] for goal in document["goals"]] == [1, 1]
    # Each round has 2.7 s of reading. One takes four presses of 2 s, and the other three.
    expected = {"load": (2.7 / 8 + 2.7 / 6) / 2, "reaction_time": 2, "misses": 0.5}
    (readings,) = document["scenarios"]
    assert {name: readings[name] for name in expected} == pytest.approx(expected)
