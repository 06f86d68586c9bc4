"""Runs the real binary, whose path is in the environment variable SETA_BIN."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

SKY = "----------------\n" * 4
LEVELS = {
    "flat.txt": SKY + "-M------------F-\nXXXXXXXXXXXXXXXX\n",
    "gap.txt": SKY + "-M------------F-\nXXXXXX----XXXXXX\n",
    "goomba é.txt": SKY + "-M--------g---F-\nXXXXXX---XXXXXXX\n",
    "chasm.txt": "-M" + "-" * 40 + "F-\n" + "XXX" + "-" * 38 + "XXX\n",
    "broken.txt": SKY + "-M-----§------F-\nXXXXXXXXXXXXXXXX\n",
}


@dataclass
class Run:
    """The folder that a run made, and the JSON that it printed."""

    folder: Path
    document: dict


@pytest.fixture(scope="session")
def seta():
    binary = os.environ.get("SETA_BIN")
    if not binary:
        pytest.fail("Set SETA_BIN to the path of the seta binary.")

    def run(*arguments, status=0):
        command = [binary, *map(str, arguments)]
        done = subprocess.run(
            command, capture_output=True, encoding="utf-8", timeout=600, check=False
        )
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def rank(seta, tmp_path_factory):
    """Ranks levels given as {file name: text}."""

    def run(levels, status=0):
        root = tmp_path_factory.mktemp("run")
        paths = [root / "levels" / name for name in levels]
        for path, text in zip(paths, levels.values()):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        options = ["--out", root, "--json", "--episodes", 32]
        done = seta("rank", *paths, *options, status=status)
        return Run(root / "rank-001", json.loads(done.stdout))

    return run


@pytest.fixture(scope="session")
def mixed(rank):
    """Three solved levels, one without a route, and an invalid one."""
    return rank(LEVELS, status=2)
