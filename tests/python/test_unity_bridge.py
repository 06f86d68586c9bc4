"""The Unity package's side of the wire, with its components in stand-ins for Unity."""

import contextlib
import json
import struct
import time

import pytest
from unity_games import (
    Client,
    Refused,
    build_scene,
    framed,
    listening,
    request,
    running,
)


@pytest.fixture(scope="module")
def lobby(tmp_path_factory):
    return build_scene(tmp_path_factory.mktemp("lobby"), "Lobby")


@pytest.fixture
def address(lobby, tmp_path):
    with listening(lobby, SETA_TRACE=str(tmp_path / "traces/play.jsonl")) as bound:
        yield bound


@pytest.fixture
def game(address):
    with contextlib.closing(Client(address)) as client:
        yield client


def test_it_listens_on_loopback_and_shows_every_object(address, game):
    assert address[0] == "127.0.0.1"
    assert game.ask("get view state") == {
        "title": ("visible", "Lobby", ""),
        "name": ("visible", "", ""),
        "pin": ("visible", "", ""),
        "locked": ("visible,disabled", "", ""),
        "secret": ("hidden", "", ""),
        "broken": ("visible", "", ""),
        "sound": ("visible", "Sound", ""),
        "sound_on": ("visible", "off", ""),
        "door": ("visible", "shut", "1,-4,20"),
    }


def test_a_reply_shows_what_the_next_frame_has_done(game):
    assert game.ask("trigger button", "door")["door"][1] == "open"
    assert game.ask("trigger button", "sound")["sound_on"][1] == "on"


def test_text_is_typed_as_a_player_would(game):
    longest = "é" * 255 + "!"
    assert game.ask("set label value", "name", longest)["title"][1] == longest
    assert game.ask("set label value", "pin", "123456")["pin"][1] == "1234"


def test_objects_come_and_go(game):
    assert "row" in game.ask("spawn", "row")
    assert "row" not in game.ask("trigger button", "row")
    assert "door" not in game.ask("remove the door")


def test_the_connection_outlives_a_reset_that_loads_the_scene(game):
    at_launch = game.ask("get view state")
    for _ in range(2):
        game.ask("spawn", "row")
        game.ask("trigger button", "door")
        assert game.ask("reset") == at_launch


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["dance"], "no command `dance`"),
        (["trigger button", "nobody"], "no test object has the id `nobody`"),
        (["trigger button", "secret"], "`secret` is not visible"),
        (["trigger button", "locked"], "`locked` cannot be pressed"),
        (["trigger button", "title"], "`title` is nothing to trigger"),
        (["set label value", "title", "x"], "`title` takes no text"),
        (["trigger button", "broken"], "InvalidOperationException in the game"),
        (["set label value", "name", "x" * 512], "text is too long: 511 bytes fit"),
        (["trigger button", "x" * 24], "id is too long: 23 bytes fit"),
        (["x" * 48], "command is too long: 47 bytes fit"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(game, words, reason):
    before = game.ask("get view state")
    with pytest.raises(Refused, match=reason):
        game.ask(*words)
    assert game.ask("get view state") == before


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["spawn", "door"], "two test objects have the id `door`"),
        (["spawn", "x" * 23, "y"], "the id of `x+y` is too long: 24 bytes"),
        (["double the title"], "the text of `title` is too long: 512 bytes"),
    ],
)
def test_a_view_that_does_not_fit_is_refused_until_a_reset(game, words, reason):
    game.ask("set label value", "name", "é" * 128)
    with pytest.raises(Refused, match=reason):
        game.ask(*words)
    assert game.ask("reset")["title"][1] == "Lobby"


def test_a_long_reason_is_not_cut_either(game):
    game.ask("set label value", "name", "x" * 511)
    with pytest.raises(Refused, match="it is in the game's log"):
        game.ask("trigger button", "broken")


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (bytes(48), "one record, not 0"),
        (bytes(48 + 572 * 100), "one record, not 100"),
        (b"\xff" + bytes(47 + 572), "not UTF-8"),
    ],
    ids=["none", "many", "bytes"],
)
def test_a_whole_frame_that_is_no_request_is_refused(game, body, reason):
    game.socket.sendall(framed(body))
    with pytest.raises(Refused, match=reason):
        game.reply()


@pytest.mark.parametrize("length", [0, 47, 621, 48 + 572 * 30_000, 2**32 - 1])
def test_a_wrong_length_ends_only_the_connection(address, game, length):
    game.ask("trigger button", "door")
    game.socket.sendall(struct.pack("<I", length))
    assert game.stream.read() == b""
    with contextlib.closing(Client(address)) as second:
        assert second.ask("get view state")["door"][1] == "open"


def test_frames_may_come_in_pieces_or_together(game):
    both = request("trigger button", "sound") * 2
    for piece in [both[:2], both[2:300], both[300:]]:
        game.socket.sendall(piece)
        time.sleep(0.05)
    assert [game.reply()["sound_on"][1] for _ in range(2)] == ["on", "off"]


def test_a_second_tester_is_served_when_the_first_leaves_in_mid_frame(address, game):
    game.ask("get view state")
    with contextlib.closing(Client(address)) as second:
        second.socket.sendall(request("get view state"))
        game.ask("trigger button", "sound")
        game.socket.sendall(request("trigger button", "sound")[:100])
        game.close()
        assert second.reply()["sound_on"][1] == "on"


def test_a_port_that_cannot_be_had_is_named(lobby, address):
    for port, message in [(address[1], "Set SETA_PORT to"), ("x", "SETA_PORT is `x`")]:
        with running(lobby, SETA_PORT=str(port)) as process:
            assert message in process.communicate(timeout=20)[1]


def test_the_trace_is_on_disk_before_the_reply(game, tmp_path):
    for _ in range(2):
        game.ask("trigger button", "door")
        game.ask("reset")
    game.ask("trigger button", "door")
    rows = (tmp_path / "traces/play.jsonl").read_text().splitlines()
    assert [json.loads(row) for row in rows] == [
        {"play": play, "time": 0, "event": 'door "opens"'} for play in (1, 2, 3)
    ]


def test_analyse_reads_signals_attention_and_a_secondary_task(seta, game, tmp_path):
    game.ask("record")
    goal = "Sat(eventually (fear > 0.5 and in [4,4.5) x [1,2)))"
    options = ["--goal", goal, "--json", "--out", tmp_path / "results"]
    done = seta("analyse", tmp_path / "traces", *options)
    (readings,) = json.loads(done.stdout)["scenarios"]
    expected = {"load": 0.3, "reaction_time": 0.5, "misses": 0.5}
    assert {name: readings[name] for name in expected} == pytest.approx(expected)


def test_a_release_build_has_no_sockets_and_the_game_still_compiles(lobby, tmp_path):
    """The lobby has a subclass of TestObject, commands of its own, and calls to record."""

    def has_sockets(game):
        files = [game, game.with_name("Seta.Core.dll")]
        return any(b"System.Net" in file.read_bytes() for file in files)

    assert has_sockets(lobby)
    assert has_sockets(build_scene(tmp_path, "Lobby", symbol="UNITY_EDITOR"))
    for scene in ["Lobby", "Corridor"]:
        assert not has_sockets(build_scene(tmp_path, scene, symbol="RELEASE"))
