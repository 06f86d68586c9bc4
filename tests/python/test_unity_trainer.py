"""The Unity package as the game's side of the Godot RL Agents protocol."""

import contextlib
import json
import socket
import struct

import pytest
from unity_games import build_scene, framed, read_frame, running


@pytest.fixture(scope="module")
def corridor(tmp_path_factory):
    return build_scene(tmp_path_factory.mktemp("corridor"), "Corridor")


class Trainer:
    def __init__(self, game, stream):
        self.game, self.stream = game, stream

    def write(self, data):
        self.stream.write(data)
        self.stream.flush()

    def tell(self, kind, **fields):
        self.write(framed(json.dumps({"type": kind, **fields}).encode()))

    def ask(self, kind, **fields):
        self.tell(kind, **fields)
        return json.loads(read_frame(self.stream))

    def goals(self, **fields):
        return [agent["obs"][1] for agent in self.ask("reset", **fields)["obs"]]

    def walk(self, *steps, lean=0):
        actions = [{"walk": 1 + step, "lean": [0, lean]} for step in steps]
        return self.ask("action", action=actions)


@contextlib.contextmanager
def training(corridor, *arguments):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(20)
        port = server.getsockname()[1]
        with running(corridor, f"--port={port}", "--headless", *arguments) as game:
            connection, _ = server.accept()
            connection.settimeout(20)
            with connection, connection.makefile("rwb") as stream:
                trainer = Trainer(game, stream)
                trainer.tell("handshake", major_version="0", minor_version="7")
                yield trainer


def test_it_tells_its_spaces_answers_calls_and_closes(corridor):
    actions = {
        "walk": {"size": 3, "action_type": "discrete"},
        "lean": {"size": 2, "action_type": "continuous"},
    }
    with training(corridor) as trainer:
        assert trainer.ask("env_info") == {
            "type": "env_info",
            "n_agents": 2,
            "observation_space": [{"obs": {"size": [3], "space": "box"}}] * 2,
            "action_space": [actions] * 2,
        }
        assert trainer.ask("call", method="Name")["returns"] == ['Ada "é"', "Bo"]
        trainer.tell("close")
        assert trainer.game.wait(timeout=20) == 0


def test_an_episode_ends_within_an_action_and_the_next_begins(corridor):
    with training(corridor, "--action_repeat=3") as trainer:
        right, other = trainer.goals()
        steps = [trainer.walk(right, -other, lean=7.5e3) for _ in range(4)]
    assert [step["reward"][0] for step in steps[:2]] == [0.75, 0.25]
    assert [step["done"][1] for step in steps] == [False, False, False, True]
    assert steps[0]["obs"][0]["obs"] == [0.25 * right, right, 1]
    assert steps[1]["obs"][0]["obs"][0] == 0
    assert steps[1]["done"] == [True, False]
    assert steps[1]["info"] == [{"is_success": True}, {}]
    assert steps[3]["info"][1] == {"is_success": False}


def test_the_seed_decides_the_episodes(corridor):
    def goals(at_launch, **at_reset):
        with training(corridor, f"--env_seed={at_launch}") as trainer:
            return [trainer.goals(**at_reset), *(trainer.goals() for _ in range(10))]

    assert goals(5) == goals(6, seed=5) != goals(2**64 - 1)


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        ('{"type": "dance"}', "no message has the type `dance`"),
        ('{"type": "reset"', "not JSON at character 17"),
        ("[" * 100_000, "nested more than 64 deep"),
        ('{"type": "action", "action": [{}]}', "1 actions came for 2 agents"),
        ('{"type": "action", "action": [{"walk": 1}, {}]}', "lacks `lean`"),
        ('{"type": "action", "action": [{"walk": 3}, {}]}', "outside its space"),
        ('{"type": "call", "method": "Fl\\u0079"}', "no public method Fly()"),
        (None, "no frame is 4294967295 bytes long"),
    ],
    ids=["type", "cut", "deep", "count", "control", "choice", "method", "huge"],
)
def test_a_bad_message_ends_the_game_with_its_reason(corridor, message, reason):
    with training(corridor) as trainer:
        huge = struct.pack("<I", 2**32 - 1)
        trainer.write(framed(message.encode()) if message else huge)
        assert reason in trainer.game.communicate(timeout=20)[1]


def test_without_a_trainer_the_game_goes_on(corridor):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with running(corridor, f"--port={deaf.getsockname()[1]}") as game:
            assert "finds no trainer" in game.stderr.readline()
            assert game.poll() is None


def test_seta_trains_a_player_that_reads_where_the_goal_is(seta, corridor, tmp_path):
    """One that always walks the same way clears half of the episodes."""
    game = tmp_path / "game.toml"
    game.write_text(
        f'[game]\ncommand = "mono {corridor}"\n[[level]]\nname = "corridor"\n'
    )
    options = ["--steps", 20_000, "--by", "noise", "--episodes", 64, "--curves", "off"]
    done = seta("game", game, *options, "--json", "--out", tmp_path)
    (level,) = json.loads(done.stdout)["environments"]
    assert level["clear_rate"]["flawless"] > 0.9
