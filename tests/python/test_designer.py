"""What a designer meets outside the terminal: schemas, the preview, the window, the recorders."""

import csv
import json
import os
import re
import subprocess
import time
import tomllib
import xml.etree.ElementTree as ET
from pathlib import Path

import jsonschema
import pytest
from conftest import SITE, Run

ROOT = Path(__file__).parents[2]
GAME = ROOT / "examples/game"
DATA = ROOT / "envs/src/platformer/data"
FIXTURES = Path(__file__).with_name("engines")


def answer(seta, *arguments, out, status=0):
    document = json.loads(
        seta(*arguments, "--json", "--out", out, status=status).stdout
    )
    return Run(Path(document["folder"]), document)


@pytest.mark.parametrize(
    "name, good, bad",
    [
        ("project", [GAME / "seta.toml"], "physics.jump.hight = 3"),
        ("physics", list(DATA.glob("physics*")), "jump.height = 'high'"),
        ("legend", [*DATA.glob("legend*"), GAME / "legend.toml"], "x = 3"),
        (
            "experience",
            list(ROOT.glob("experiments/src/experience/data/*")),
            "play = 3",
        ),
        ("sweep", list(ROOT.glob("examples/sweeps/*")), "[gird]"),
        ("suite", [GAME / "goals.toml"], "[[test]]\nname = 'no goals'"),
        (
            "site",
            [*ROOT.glob("examples/sites/*.toml"), SITE],
            "patrol.guard.speed = 'x'",
        ),
        ("training", ["hidden = [64, 64]\nactivation = 'relu'"], "epoch = 3"),
        ("calibration", [], "player = 'planner'\nscale = 1"),
    ],
)
def test_a_schema_accepts_real_files_and_no_faulty_one(seta, name, good, bad):
    schema = json.loads(seta("schema", name).stdout)
    for file in good:
        text = file.read_text(encoding="utf-8") if isinstance(file, Path) else file
        jsonschema.validate(tomllib.loads(text), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(tomllib.loads(bad), schema)


def test_a_click_on_the_preview_gives_the_tile(seta, visit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    hostile = "<img src=x onerror=alert(1)>"
    text = (GAME / "levels/2-meadow.tmx").read_text()
    Path("a.tmx").write_text(text.replace("Brambles", hostile.replace("<", "&lt;")))
    page = visit(answer(seta, "init", "a.tmx", out=tmp_path))
    image = page.locator(".map img")
    size = image.bounding_box()
    image.click(
        position={"x": size["width"] * 20.5 / 56, "y": size["height"] * 6.5 / 9}
    )
    assert "exit = [20, 6]" in page.locator("output").inner_text()
    assert hostile in page.locator("table").inner_text()


def test_the_example_meets_its_goals(seta, visit, tmp_path):
    run = answer(seta, "test", GAME / "goals.toml", out=tmp_path)
    cases = ET.parse(run.folder / "junit.xml").findall("testsuite/testcase")
    assert len(cases) == 11
    for link in visit(run).locator("a").all():
        assert (run.folder / link.get_attribute("href")).is_file()


def test_a_level_is_played_with_the_keyboard(seta, tmp_path):
    level = tmp_path / "a.txt"
    level.write_text("-\n" * 6 + "-M--X-----F\nXXXXXXXXXXX\n")
    start = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(start, stdout=subprocess.PIPE, text=True) as screen:
        try:
            env = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            command = [env["SETA_BIN"], "play", level, "--out", tmp_path]
            game = subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True)

            def xdotool(words):
                subprocess.run(
                    ["xdotool", *words.split()], env=env, timeout=60, check=True
                )

            assert game.stderr.readline().startswith("keys:")
            xdotool("search --sync --onlyvisible --name Seta windowfocus --sync")
            time.sleep(0.3)
            xdotool("keydown Right sleep 1 keydown space sleep 0.3 keyup space")
            assert game.stderr.readline() == "try: clear\n"
            xdotool("keydown Escape")
            assert game.wait(60) == 0
        finally:
            screen.terminate()
    recorded = (tmp_path / "play-001/frames.csv").read_text()
    assert list(csv.DictReader(recorded.splitlines()))[-1]["status"] == "clear"
    assert (
        seta("replay", level, "--inputs", tmp_path / "play-001/frames.csv").stdout
        == recorded
    )


def check_fit(seta, folder, expected):
    done = seta("fit", folder / "seta-1.csv", "--json", "--out", folder)
    physics = json.loads(done.stdout)["physics"]
    for key, value in expected.items():
        table, name = key.split(".")
        assert physics[table][name] == pytest.approx(value, rel=0.02), physics


def test_the_godot_recorder_gives_the_physics_of_a_godot_game(seta, tmp_path):
    """Debian has only Godot 3, so the recorder's few words of Godot 4 are put back."""
    script = (ROOT / "engines/godot/seta_recorder.gd").read_text()
    script = script.replace("@export", "export").replace("path_join", "plus_file")
    script = script.replace("FileAccess.file_exists", "File.new().file_exists")
    script = script.replace("\tfile.flush()\n", "")
    script = re.sub(
        r"file = FileAccess.*", "file = File.new(); file.open(path, 2)", script
    )
    (tmp_path / "recorder.gd").write_text(script)
    (tmp_path / "project.godot").write_text("")
    (tmp_path / "game.gd").write_text((FIXTURES / "game.gd").read_text())
    command = ["godot3-server", "--fixed-fps", "60", "-s", "game.gd"]
    env = os.environ | {"HOME": str(tmp_path)}
    subprocess.run(command, cwd=tmp_path, env=env, timeout=120, check=False)
    # A frame gains gravity and then moves, so the jump is half a frame longer than 400 / 980 s.
    expected = {"run.speed": 300, "run.acceleration": 1500, "jump.fall_gravity": 980}
    check_fit(
        seta, tmp_path, expected | {"jump.height": 85, "jump.time_to_apex": 0.4165}
    )


def test_the_unity_recorder_writes_what_fit_reads(seta, tmp_path):
    """Unity's few types are stand-ins, and the machine's numbers have decimal commas."""
    sources = [
        ROOT / "engines/unity/Runtime/Unity/SetaRecorder.cs",
        FIXTURES / "Game.cs",
    ]
    subprocess.run(["mcs", "-out:game.exe", *sources], cwd=tmp_path, check=True)
    subprocess.run(["mono", "game.exe"], cwd=tmp_path, timeout=120, check=True)
    expected = {"run.speed": 8, "run.acceleration": 40, "jump.fall_gravity": 30}
    check_fit(seta, tmp_path, expected | {"jump.height": 3.13, "player.height": 1.5})
