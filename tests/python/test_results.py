"""`seta.rank` and `seta.patrol`, against the command line and the CSV files."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import pandas
import pytest
import seta
from conftest import LEVELS

HOSTILE = '<img src=x onerror="alert(1)">.txt'
YARD = Path(seta.__file__).parent / "data/yard.toml"


@pytest.fixture(scope="module")
def levels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("levels")
    for name, text in (LEVELS | {HOSTILE: LEVELS["gap.txt"]}).items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def ranked(levels):
    with pytest.warns(UserWarning, match="broken.txt:5:8"):
        return seta.rank(levels, episodes=32, seed=3, player="replay")


def assert_frame_is_the_sheet(result, folder):
    sheet = pandas.read_csv(result.save(folder) / "ranking.csv")
    for frame in (pandas.DataFrame(result), result.to_pandas()):
        assert list(frame["name"]) == list(sheet["name"])
    figures = [name for name in frame if frame[name].dtype == float and name in sheet]
    assert len(figures) >= 12
    pandas.testing.assert_frame_equal(frame[figures], sheet[figures], check_dtype=False)
    assert len(result.curves) == len(pandas.read_csv(result.folder / "curves.csv"))


def test_rank_gives_what_the_installed_command_prints(ranked, levels, tmp_path):
    command = [
        Path(sys.executable).with_name("seta"),
        "rank",
        levels,
        "--out",
        tmp_path,
    ]
    flags = ["--json", "--episodes=32", "--seed=3", "--player=replay"]
    done = subprocess.run([*command, *flags], capture_output=True, check=False)
    assert done.returncode == 2
    assert json.loads(done.stdout)["levels"] == ranked.json["levels"]
    assert ranked["flat.txt"]["rank"] == 1
    assert ranked["broken.txt"]["status"] == "invalid"


def test_results_go_into_pandas_and_come_back_from_their_folder(ranked, tmp_path):
    assert_frame_is_the_sheet(ranked, tmp_path)
    assert ranked.folder == tmp_path / "rank-001"
    assert ranked.save(tmp_path) == tmp_path / "rank-002"
    assert list(seta.load(ranked.folder)) == list(pickle.loads(pickle.dumps(ranked)))


def test_a_notebook_shows_names_as_text(ranked, browser):
    page = browser.new_page()
    page.set_content(ranked._repr_html_())
    assert HOSTILE in page.locator("td").all_inner_texts()
    assert page.locator("tbody tr").count() == len(ranked)
    assert page.evaluate("[...document.images].map((one) => one.naturalWidth)") == [
        1000
    ]
    page.close()


def test_patrol_gives_a_verdict(tmp_path):
    result = seta.patrol(YARD, batches=2, intruders="fixed")
    assert (result[0]["verdict"], result.folder) == ("open", None)
    assert_frame_is_the_sheet(result, tmp_path)
    preview = seta.patrol(YARD, preview=True, out=tmp_path)
    assert (preview.folder / "report.html").exists()
    assert "two rounds" in repr(preview)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: seta.rank("nowhere.txt"), "^nowhere.txt: cannot be read"),
        (lambda: seta.rank(YARD.parent, player="nobody"), "nobody"),
        (lambda: seta.rank(YARD.parent, colour="red"), "--colour"),
        (lambda: seta.patrol("nowhere.toml"), "^nowhere.toml: cannot be read"),
        (lambda: seta.patrol(YARD, out=YARD), "yard.toml"),
        (lambda: seta.load(YARD.parent), "no results.json"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(seta.InputError, match=words):
        call()


def test_analyse_gives_readings_and_verdicts(tmp_path):
    (tmp_path / "a.csv").write_text("time,fear,attention\n0,0,1\n4,0.5,0\n")
    result = seta.analyse(tmp_path / "a.csv", goals=["Sat(F)", "UnSat(F)"])
    assert [goal["passed"] for goal in result.json["goals"]] == [True, False]
    assert (result[0]["emotion.fear"], result[0]["load"]) == (0.5, 0.25)
