"""Runs the real binary, whose path is in the environment variable SETA_BIN."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

SKY = "----------------\n" * 4
LEVELS = {
    "flat.txt": SKY + "-M------------F-\nXXXXXXXXXXXXXXXX\n",
    "gap.txt": SKY + "-M------------F-\nXXXXXX----XXXXXX\n",
    "goomba é.txt": SKY + "-M--------g---F-\nXXXXXX---XXXXXXX\n",
    "chasm.txt": "-M" + "-" * 40 + "F-\n" + "XXX" + "-" * 38 + "XXX\n",
    "broken.txt": SKY + "-M-----§------F-\nXXXXXXXXXXXXXXXX\n",
}

# 40 by 24 cells, with a shed in the middle.
YARD = ["." * 40] * 9 + ["." * 16 + "@" * 6 + "." * 18] * 6 + ["." * 40] * 9
SITE = """
map = "yard.map"
metres_per_cell = 2.0
entries = [[3.0, 3.0]]
target = [71.0, 41.0]

[intruder]
speed = 2.0

[[patrol]]
name = "one loop"
[[patrol.guard]]
route = [[21.0, 11.0], [61.0, 11.0]]
speed = 2.0
range = 8.0
fov = 120

[[patrol]]
name = "sentry"
[[patrol.guard]]
route = [[61.0, 37.0]]
speed = 2.0
range = 36.0
fov = 360
"""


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


@pytest.fixture(scope="session")
def patrol(seta, tmp_path_factory):
    """Tests the patrols of a site file, which lies beside the yard's map and `files`."""

    def run(*options, site=SITE, names=None, files=None):
        root = tmp_path_factory.mktemp("site")
        header = ["type octile", f"height {len(YARD)}", f"width {len(YARD[0])}", "map"]
        (root / "yard.map").write_text("\n".join([*header, *YARD, ""]))
        for old, new in (names or {}).items():
            site = site.replace(old, new)
        for name, text in {"yard.toml": site, **(files or {})}.items():
            (root / name).write_text(text, encoding="utf-8")
        done = seta("patrol", root / "yard.toml", "--out", root, "--json", *options)
        document = json.loads(done.stdout)
        return Run(Path(document["folder"]), document)

    return run


@pytest.fixture(scope="session")
def yard(patrol):
    """A sentry who closes the yard, and a loop that leaks."""
    return patrol()


@pytest.fixture(scope="session")
def browser():
    path = shutil.which("chromium")
    if not path:
        pytest.fail("Put chromium on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens a run's page. An error or a further request fails the test."""
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    messages, errors, requests = [], [], []
    page.on("console", lambda message: messages.append(message))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("request", lambda request: requests.append(request.url))

    def go(run):
        page.goto((run.folder / "report.html").as_uri())
        return page

    yield go
    assert [message.text for message in messages if message.type == "error"] == []
    assert errors == []
    assert requests == [page.url]
    page.close()
