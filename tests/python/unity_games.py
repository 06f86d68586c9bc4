"""Builds and runs games in C# under Mono, and speaks to their bridge independently of Seta."""

import contextlib
import os
import socket
import struct
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
QUIZ = ROOT / "examples/quiz"
FIXTURES = Path(__file__).with_name("engines") / "unity"
RUNTIME = ROOT / "engines/unity/Runtime"
RECORD = struct.Struct("24s24s512s12s")


def mcs(made, sources, *options):
    command = ["mcs", "-warnaserror", "-optimize", f"-out:{made}", *options]
    subprocess.run([*command, *sources], check=True)
    return made


def build_quiz(folder):
    sources = [*RUNTIME.glob("Core/**/*.cs"), *QUIZ.glob("*.cs")]
    return mcs(folder / "quiz.exe", sources, "-define:SETA_BRIDGE")


def build_scene(folder, name, symbol="DEVELOPMENT_BUILD"):
    """The core is an assembly of its own, without UnityEngine, as it is in Unity."""
    define = f"-define:{symbol}"
    core = folder / "Seta.Core.dll"
    mcs(core, RUNTIME.glob("Core/**/*.cs"), define, "-target:library")
    # The recorder of physics has stand-ins of its own.
    layer = [it for it in RUNTIME.glob("Unity/*.cs") if it.stem != "SetaRecorder"]
    sources = [*layer, FIXTURES / "FakeUnity.cs", FIXTURES / f"{name}.cs"]
    return mcs(folder / f"{name}.exe", sources, define, f"-reference:{core}")


@contextlib.contextmanager
def running(game, *arguments, **environment):
    with subprocess.Popen(
        ["mono", game, *arguments],
        env=os.environ | environment,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def listening(game, *arguments, **environment):
    """Gives the address that the game says it has bound, on a port that is free."""
    with running(game, *arguments, SETA_PORT="0", **environment) as process:
        host, port = process.stderr.readline().split()[-1].split(":")
        yield host, int(port)


def framed(body):
    return struct.pack("<I", len(body)) + body


def read_frame(stream):
    (length,) = struct.unpack("<I", stream.read(4))
    return stream.read(length)


def request(command, name="", text=""):
    record = RECORD.pack(name.encode(), b"", text.encode(), b"")
    return framed(command.encode().ljust(48, b"\0") + record)


class Refused(Exception):
    pass


class Client:
    def __init__(self, address):
        self.socket = socket.create_connection(address, timeout=20)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.stream = self.socket.makefile("rb")

    def close(self):
        self.stream.close()
        self.socket.close()

    def ask(self, *words):
        self.socket.sendall(request(*words))
        return self.reply()

    def reply(self):
        """The view, as {id: (flags, text, position)}."""
        frame = read_frame(self.stream)
        records = [
            [field.rstrip(b"\0").decode() for field in record]
            for record in RECORD.iter_unpack(frame[48:])
        ]
        command = frame[:48].rstrip(b"\0")
        if command == b"error":
            ((_, _, reason, _),) = records
            raise Refused(reason)
        assert command == b"view state"
        return {name: tuple(fields) for name, *fields in records}
