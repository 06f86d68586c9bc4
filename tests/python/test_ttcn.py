"""The quiz's suite as TTCN-3, compiled and run by Eclipse Titan."""

import contextlib
import json
import os
import socket
import struct
import subprocess
from pathlib import Path

import pytest
from unity_games import QUIZ, build_quiz, framed, listening, read_frame


@pytest.fixture(scope="module")
def quiz(tmp_path_factory):
    return build_quiz(tmp_path_factory.mktemp("quiz"))


@pytest.fixture(scope="module")
def exported(seta, tmp_path_factory):
    options = ["--ttcn3", "--json", "--out", tmp_path_factory.mktemp("titan")]
    done = seta("model", QUIZ / "menu.toml", "--generator", "tour", *options)
    folder = Path(json.loads(done.stdout)["folder"]) / "ttcn3"
    subprocess.run(["sh", folder / "run.sh", "--build"], check=True, timeout=600)
    return folder


@contextlib.contextmanager
def titan(exported, port):
    with subprocess.Popen(
        ["sh", exported / "run.sh"],
        env=os.environ | {"SETA_PORT": str(port), "SETA_TIMEOUT": "2"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as process:
        yield process


def verdict(process):
    output, _ = process.communicate(timeout=120)
    return process.returncode, output


def test_it_passes_without_the_bugs(exported, quiz):
    with listening(quiz) as (_, port), titan(exported, port) as process:
        status, output = verdict(process)
    assert status == 0, output
    assert "Overall verdict: pass" in output


@pytest.mark.parametrize(
    ("bug", "reason"),
    [
        ("freeze", "at `cancel connecting`: time-out"),
        ("name-kept", "at `disable after typing a name`: `name` says"),
        ("new-game-reset", "`new_name` says ``, and should say `Planets`"),
        ("name-limit", "at `type a long name`: `name` says `Animals, Animals`,"),
    ],
)
def test_it_fails_on_each_bug(exported, quiz, bug, reason):
    with listening(quiz, "--bug", bug) as (_, port), titan(exported, port) as process:
        status, output = verdict(process)
    assert status == 1
    assert reason in output


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (framed(bytes(48))[:20], "closed the connection"),
        (struct.pack("<I", 2**32 - 1), "no frame has that length"),
        (framed(b"x" * 48), "a text has no end"),
        (framed(b"error".ljust(96, b"\0") + b"no".ljust(524, b"\0")), "refused: no"),
    ],
    ids=["partial", "huge", "endless", "error"],
)
def test_a_bad_reply_fails_with_its_reason(exported, reply, reason):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        with titan(exported, server.getsockname()[1]) as process:
            connection, _ = server.accept()
            with connection, connection.makefile("rb") as stream:
                assert read_frame(stream).startswith(b"reset\0")
                connection.sendall(reply)
            status, output = verdict(process)
    assert status == 1
    assert reason in output
