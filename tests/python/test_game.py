"""`seta game` and `seta train` on games in other processes: real Godot, and a faulty one."""

import csv
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples/godot/game.toml"
FAULTY = Path(__file__).parent / "engines/faulty_game.py"


def faulty(folder, levels, more=""):
    """Writes a game's file, with levels given as {name: arguments}."""
    text = f'[game]\ncommand = \'"{sys.executable}" "{FAULTY}"\'\n{more}\n'
    for name, arguments in levels.items():
        text += f"[[level]]\nname = '{name}'\narguments = {arguments.split()}\n"
    (folder / "game.toml").write_text(text + "[training]\nsteps = 8192\n")
    return folder / "game.toml"


def test_wider_gaps_in_godot_rank_as_harder(seta, tmp_path):
    done = seta("game", EXAMPLE, "--json", "--out", tmp_path)
    levels = json.loads(done.stdout)["environments"]
    assert [level["name"] for level in levels] == ["narrow", "medium", "wide"]
    assert [level["rank"] for level in levels] == [1, 2, 3]
    narrow, _, wide = (level["tolerance"] for level in levels)
    for error in ("timing", "delay", "noise"):
        assert narrow[error] is None or narrow[error] > wide[error], error
    folder = tmp_path / "game-001"
    assert len(list(folder.glob("players/*.safetensors"))) == 3
    assert (folder / "report.html").exists() and (folder / "results.h5").exists()


def test_a_player_trained_in_godot_is_measured_alike_twice(seta, tmp_path):
    common = [EXAMPLE, "--level", "narrow", "--json", "--out", tmp_path]
    trained = json.loads(seta("train", *common, "--steps", 30_000).stdout)
    assert trained["exam"]["success"] > 0.7
    quickly = ["--player", trained["policy"], "--curves", "off", "--episodes", 32]
    first, second = (
        json.loads(seta("game", *common, *quickly).stdout)["environments"] for _ in "12"
    )
    assert first[0]["status"] == "solved"
    assert first == second


def test_times_are_in_milliseconds_where_a_step_has_a_length(seta, tmp_path):
    def timing(more):
        game = faulty(tmp_path, {"sound": ""}, more)
        done = seta("game", game, "--json", "--out", tmp_path, "--episodes", 32)
        return json.loads(done.stdout)["environments"][0]["tolerance"]["timing"]

    in_steps = timing("")
    assert in_steps > 0
    assert timing("step_ms = 50") == pytest.approx(50 * in_steps, rel=0.01)


def test_a_level_that_breaks_down_keeps_what_it_had_and_spares_the_rest(seta, tmp_path):
    game = faulty(tmp_path, {"bad": "--fault=close --after=11000", "sound": ""})
    done = seta("game", game, "--json", "--out", tmp_path, "--episodes", 32, status=2)
    sound, bad = json.loads(done.stdout)["environments"]
    assert (sound["rank"], bad["status"]) == (1, "invalid")
    assert "bad, after 11000 steps: the game closed" in done.stderr
    assert "out of mana" in done.stderr
    [fault] = json.loads((tmp_path / "game-001/fault.json").read_text())
    assert fault["steps"] == 11000 and fault["processes"][0]["actions"][0]
    assert fault["measured"][0]["successes"] == 64
    assert (tmp_path / "game-001/players/1-bad.safetensors").exists()


@pytest.mark.parametrize(
    ("fault", "words"),
    [("close", "closed"), ("hang", "did not answer"), ("nan", "[NaN]")],
)
def test_training_that_breaks_down_can_be_resumed(seta, tmp_path, fault, words):
    game = faulty(tmp_path, {"one": f"--fault={fault} --after=5000"}, "timeout = 3")
    assert words in seta("train", game, "--out", tmp_path, status=2).stderr
    folder = tmp_path / "train-001"
    assert json.loads((folder / "fault.json").read_text())[0]["steps"] == 5000
    assert (folder / "policy.safetensors").exists()

    # What is left fits within the steps that the game lasts.
    done = seta("train", "--resume", folder, "--json")
    assert json.loads(done.stdout)["steps"] == 8192
    with (folder / "curve.csv").open() as curve:
        steps = [int(row["steps"]) for row in csv.DictReader(curve)]
    assert steps == [2048, 4096, 6144, 8192]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_hanging_game_ends_when_seta_is_stopped(tmp_path, stop):
    game = faulty(tmp_path, {"one": "--fault=hang --after=1"})
    command = [os.environ["SETA_BIN"], "game", game, "--out", tmp_path]
    marker = tmp_path / "hanging"
    with subprocess.Popen(command) as running:
        while not (marker.exists() and marker.read_text()):
            assert running.poll() is None
            time.sleep(0.02)
        running.send_signal(stop)
    assert running.returncode == 130
    state = ["ps", "-o", "stat=", "-p", marker.read_text()]
    for _ in range(500):
        found = subprocess.run(state, capture_output=True, text=True, check=False)
        if found.stdout.strip()[:1] in ("", "Z"):
            return
        time.sleep(0.02)
    pytest.fail("the game is still running")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[game]\ncomand = 'x'", "game.toml:2:1: unknown field"),
        ("[game]\ntimeout = -1", "`timeout` is -1"),
        ("[game]\ncopies = 2", "needs a `command`"),
        ("[game]\nsuccess = { steps = 2000 }", "`max_steps` is 1000"),
        ("[game]\n[errors]\nnoise = 2", "noise is 2"),
        ("[game]\n[training]\nepoks = 2", "epoks"),
        ("[game]\n[[level]]\nname = 'a'\n[[level]]\nname = 'a'", "two levels"),
        ("[game]\ncommand = './absent'", "cannot start ./absent"),
    ],
)
def test_a_bad_file_is_refused_by_both_commands(seta, tmp_path, text, words):
    (tmp_path / "game.toml").write_text(text)
    for command in ("game", "train"):
        done = seta(command, tmp_path / "game.toml", "--out", tmp_path, status=2)
        assert words in done.stderr


def test_the_schema_and_wrong_turns(seta, tmp_path):
    schema = json.loads(seta("schema", "game").stdout)
    assert set(schema["properties"]) == {"game", "level", "errors", "training"}
    assert "seta game" in seta("rank", EXAMPLE, status=2).stderr
    done = seta("game", EXAMPLE, "--level", "vast", "--out", tmp_path, status=2)
    assert "narrow, medium, wide" in done.stderr
