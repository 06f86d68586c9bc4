"""Sweeps through `seta.load`, h5py and rliable, and in Gymnasium environments."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import h5py
import pandas as pd
import pytest
import seta as package
from conftest import LEVELS, Run

HERE = Path(__file__).parent
SWEEP = """
[settings]
scenario = "levels"
episodes = 64

[grid]
errors.timing = [30, 70]
seed = { from = 1, to = 9 }
"""
QUICK = "training = { horizon = 16, learning_rate = 0.01, hidden = [8] }"


@pytest.fixture(scope="module")
def swept(seta, tmp_path_factory):
    root = tmp_path_factory.mktemp("sweep")
    (root / "levels").mkdir()
    for name, text in LEVELS.items():
        (root / "levels" / name).write_text(text, encoding="utf-8")
    (root / "s.toml").write_text(SWEEP)
    done = seta("sweep", root / "s.toml", "--out", root / "out", "--json", status=2)
    return Run(root / "out", json.loads(done.stdout))


def start(folder, text, out="out"):
    """With the command of the Python package."""
    shutil.copy(HERE / "worlds.py", folder / "ours.py")
    (folder / "s.toml").write_text(text)
    command = [sys.executable, "-m", "seta", "sweep", folder / "s.toml", "--json"]
    return subprocess.Popen([*command, "--out", folder / out], stdout=subprocess.PIPE)


def finish(child, status=0):
    printed = child.communicate()[0]
    assert child.returncode == status
    return json.loads(printed) if printed else None


def test_load_gives_the_tables_of_the_csv_files(swept):
    sweep = package.load(swept.folder)
    assert sweep.json["statuses"] == {"failed": 18, "solved": 54, "unsolvable": 18}
    for table in ("summary", "effects", "cells", "curves"):
        written = pd.read_csv(swept.folder / f"{table}.csv").select_dtypes("number")
        loaded = sweep.to_pandas(table)[written.columns]
        pd.testing.assert_frame_equal(loaded.astype(float), written.astype(float))
    assert package.load(swept.folder / "results.h5").summary == sweep.summary


def test_h5py_reads_it_as_the_docs_say(swept):
    with h5py.File(swept.folder / "results.h5") as file:
        assert (file.attrs["format"], file.attrs["source"]) == ("seta sweep", SWEEP)
        place = list(file["settings/name"].asstr()).index("scenario")
        start, end = file["settings/values/offsets"][place : place + 2]
        levels = file["settings/values/text"].asstr()[start:end]
        rows = file["readings/difficulty/row"][:]
        names = levels[file["cells/setting.scenario"][:][rows]]
        found = list(zip(names, file["readings/difficulty/value"]))
    cells = [
        row for row in package.load(swept.folder).cells if row["status"] == "solved"
    ]
    assert found == [(row["scenario"], row["difficulty"]) for row in cells]


def test_the_statistics_are_rliables(swept):
    sweep = package.load(swept.folder)
    cells = sweep.to_pandas().query("status == 'solved'")
    ours, tables = [], []
    for row in sweep.summary + sweep.effects:
        if row["reading"] in ("difficulty", "clear_rate.novice"):
            own = cells
            for setting in ("scenario", "errors.timing"):
                own = own if row[setting] is None else own[own[setting] == row[setting]]
            table = own.pivot(index="seed", columns=["scenario", "errors.timing"])
            tables.append(table[row["reading"]].to_numpy().tolist())
            ours.append(row)
    theirs = subprocess.check_output(
        [os.environ["RLIABLE_PYTHON"], HERE / "with_rliable.py"],
        input=json.dumps(tables).encode(),
    )
    assert len(ours) == 26
    for row, (mean, low, high) in zip(ours, json.loads(theirs), strict=True):
        assert row["iqm"] == pytest.approx(mean, abs=1e-12)
        # Both draw their own resamples.
        ends = pytest.approx([low, high], abs=0.1 * (high - low) + 1e-12)
        assert [row["stratified.low"], row["stratified.high"]] == ends


def test_a_newer_format_asks_for_an_update(swept, seta, tmp_path):
    out = shutil.copytree(swept.folder, tmp_path / "out")
    for path in [out / "results.h5", *(out / "cells").iterdir()]:
        with h5py.File(path, "r+") as file:
            file.attrs["format_version"] = 2
    with pytest.raises(package.InputError, match="update Seta"):
        package.load(out)
    assert "update Seta" in seta("report", out / "results.h5", status=2).stderr
    file = swept.folder.with_name("s.toml")
    assert "update Seta" in seta("sweep", file, "--out", out, status=2).stderr


@pytest.mark.parametrize("chunks", [None, (1024,)])
def test_a_column_that_claims_terabytes_is_refused(swept, seta, tmp_path, chunks):
    path = shutil.copy(swept.folder / "results.h5", tmp_path)
    with h5py.File(path, "r+") as file:
        del file["summary/reading"]
        file.create_dataset("summary/reading", (2**40,), "u4", chunks=chunks)
    with pytest.raises(package.InputError, match="does not hold"):
        package.load(path)
    assert "does not hold" in seta("report", path, status=2).stderr


def test_the_page_shows_means_failures_and_plots(swept, visit):
    page = visit(swept)
    assert "broken.txt:5:8" in page.locator("table").first.inner_text()
    assert page.locator("img").count() == len(list(swept.folder.glob("plots/*"))) == 14
    for link in page.locator("a").all():
        assert (swept.folder / link.get_attribute("href")).is_file()


def test_environments_are_swept_and_known_by_their_code(tmp_path, seta):
    text = """
    [settings]
    player = "ours:echo"
    success = "survive"
    curves = "off"
    episodes = 64

    [[list]]
    scenario = "Nowhere-v0"
    [[list]]
    scenario = "ours:Echo"
    env.length = 3
    [[list]]
    scenario = "ours:Echo"
    env.length = 30
    [[list]]
    scenario = "ours:Echo"
    env.width = 1
    """
    assert finish(start(tmp_path, text), 2)["ran"] == 3
    nowhere, short, long, wrong = package.load(tmp_path / "out").cells
    assert "Nowhere" in nowhere["notes"] and "width" in wrong["notes"]
    from worlds import Echo, echo

    alone = package.robustness(Echo(3), echo, "survive", curves="off", episodes=64)
    assert short["difficulty"] == alone[0]["difficulty"] < long["difficulty"]

    def to_run():
        command = [sys.executable, "-m", "seta", "sweep", tmp_path / "s.toml"]
        options = ["--out", tmp_path / "out", "--dry-run", "--json"]
        child = subprocess.Popen([*command, *options], stdout=subprocess.PIPE)
        return finish(child, 2)["to_run"]

    assert to_run() == 1
    with (tmp_path / "ours.py").open("a") as module:
        module.write("CHANGED = True\n")
    assert to_run() == 3
    told = seta("sweep", tmp_path / "s.toml", "--dry-run", status=2).stderr
    assert "Python package" in told


def test_training_resumes_and_its_checkpoint_is_a_policy(tmp_path):
    text = f"""
    kind = "train"
    grid.training.steps = [60_000]
    [settings]
    scenario = "ours:Noting"
    {QUICK}
    """
    noting = f"""
class Noting(Echo):
    def step(self, action):
        with open({str(tmp_path / "steps")!r}, "a") as file:
            file.write(".")
        return super().step(action)
"""
    (tmp_path / "noting.py").write_text("from ours import Echo\n" + noting)
    text, steps = text.replace("ours:", "noting:"), tmp_path / "steps"
    finish(start(tmp_path, text, "calm"))
    whole = steps.stat().st_size
    steps.write_text("")

    child = start(tmp_path, text)
    while steps.stat().st_size < whole / 3:
        assert child.poll() is None
        time.sleep(0.005)
    child.send_signal(signal.SIGTERM)
    finish(child, 130)
    finish(start(tmp_path, text))
    assert steps.stat().st_size < 1.1 * whole
    [calm], [own] = (package.load(tmp_path / out).cells for out in ("calm", "out"))
    assert own == calm and own["exam.return"] == 10

    policy = f"out/training/{own['cell']}/checkpoint.safetensors"
    text = f"""
    settings = {{ scenario = "ours:Echo", policy = "{policy}", success = "survive", curves = "off" }}
    """
    assert finish(start(tmp_path, text, "tested"))["statuses"] == {"solved": 1}
