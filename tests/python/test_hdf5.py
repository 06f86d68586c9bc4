"""h5py reads results.h5 as docs/results.md says, and finds the JSON's values."""

import hashlib
import json
import math
from functools import reduce
from pathlib import Path

import h5py
import pytest


@pytest.fixture
def file(mixed):
    with h5py.File(mixed.folder / "results.h5") as opened:
        yield opened


@pytest.fixture
def levels(mixed):
    return mixed.document["levels"]


def tables(file, kind):
    found = [one for one in file["readings"].values() if one.attrs["kind"] == kind]
    assert found, f"no {kind}"
    return found


def part(lists, row):
    """The slice of a subgroup's columns that belongs to one row of its table."""
    return slice(*lists["offsets"][row : row + 2])


def nested(level, name):
    return reduce(dict.get, name.split("."), level)


def finite(numbers):
    return [number if math.isfinite(number) else None for number in numbers]


def test_attributes_say_how_the_results_were_made(file, mixed):
    assert file.attrs["format"] == "seta study"
    assert file.attrs["format_version"] == 1
    for name in ["seed", "steps", "device", "ranked_by"]:
        assert file.attrs[name] == mixed.document[name]
    for name in ["settings", "versions"]:
        assert json.loads(file.attrs[name]) == mixed.document[name]


def test_records_are_the_levels(file, levels):
    records = file["records"]
    for column in ["path", "name", "status", "sha256"]:
        assert list(records[column].asstr()) == [level[column] for level in levels]
    assert list(records["rank"]) == [level["rank"] or -1 for level in levels]
    notes = records["notes"]
    for row, level in enumerate(levels):
        assert list(notes["text"].asstr()[part(notes, row)]) == level["notes"]


def test_hashes_are_those_of_the_files(file):
    paths = file["records/path"].asstr()
    hashes = [hashlib.sha256(Path(path).read_bytes()).hexdigest() for path in paths]
    assert list(file["records/sha256"].asstr()) == hashes


def test_scalars_equal_the_json(file, levels):
    for table in tables(file, "scalar"):
        name = table.attrs["name"]
        for row, record in enumerate(table["record"]):
            value, *interval = finite(
                table[key][row] for key in ["value", "low", "high"]
            )
            assert value == nested(levels[record], name)
            assert interval == nested(levels[record]["intervals"], name)


def test_curves_equal_the_json(file, levels):
    for table in tables(file, "curve"):
        points = table["points"]
        for row, record in enumerate(table["record"]):
            expected = nested(levels[record], table.attrs["name"])
            for column, key in [("amount", "amount"), ("value", "success")]:
                stored = points[column][part(points, row)]
                assert list(stored) == [point[key] for point in expected]


def test_hotspots_equal_the_json(file, levels):
    table = file["readings/failures"]
    spots = table["hotspots"]
    assert len(spots["x"]) > 0
    for row, record in enumerate(table["record"]):
        expected = levels[record]["hotspots"]
        for key in ["x", "y", "share", "cause"]:
            column = spots[key].asstr() if key == "cause" else spots[key]
            assert list(column[part(spots, row)]) == [spot[key] for spot in expected]


def test_a_picture_has_its_level_s_cells(file, levels):
    records = file["records"]
    row = [level["name"] for level in levels].index("gap.txt")
    cells = records["cells/look"][part(records["cells"], row)]
    grid = cells.reshape(records["height"][row], records["width"][row])
    shapes = records["looks/shape"].asstr()[part(records["looks"], row)]
    floor = "".join("X" if shape == "block" else "-" for shape in shapes[grid[-1]])
    assert floor == "XXXXXX----XXXXXX"


def test_a_clear_runs_to_the_exit(file):
    table = file["readings/replay.clear"]
    rows, events = table["rows"], table["events"]
    x = rows["x"][part(rows, 0)]
    assert x[0] < 3 and x[-1] > 13
    assert rows["action.right"][part(rows, 0)].any()
    assert events["name"].asstr()[part(events, 0)][-1] == "clear"


def test_the_tracks_of_a_site_equal_the_json(yard):
    with h5py.File(yard.folder / "results.h5") as file:
        assert file.attrs["subject"] == "patrols"
        assert list(file["records/status"].asstr()) == ["closed", "open"]
        metres = json.loads(file["records/frame"][0])["metres"]
        table = file["readings/weak.1"]
        weak = yard.document["patrols"][table["record"][0]]["weak"][0]
        tracks = table["tracks"]
        assert list(tracks["role"].asstr()) == ["intruder", "guard"]
        assert tracks["words"].asstr()[0] == weak["words"]
        for column, key, factor in [
            ("points/x", "x", metres),
            ("times/time", "time", 1),
        ]:
            stored = tracks[column][part(tracks[column].parent, 0)] * factor
            expected = [point[key] for point in weak["points"]]
            assert list(stored) == pytest.approx(expected, abs=0.01)
        own = part(tracks["figures"], 0)
        names, values = tracks["figures/name"].asstr(), tracks["figures/value"]
        assert dict(zip(names[own], values[own]))["success"] == weak["success"]


def test_a_field_lies_on_its_site(yard):
    with h5py.File(yard.folder / "results.h5") as file:
        table = file["readings/maps.coverage"]
        values = table["squares/value"][part(table["squares"], 0)]
        grid = values.reshape(table["height"][0], table["width"][0])
        side = table["stride"][0] * json.loads(file["records/frame"][0])["metres"]
    at_sentry, in_shed, far_away = (
        grid[int(y / side), int(x / side)] for x, y in [(61, 37), (38, 24), (3, 3)]
    )
    assert (at_sentry, far_away) == (1, 0)
    assert math.isnan(in_shed)


@pytest.mark.parametrize("name", ["mixed", "yard"])
def test_report_redraws_the_same_files(seta, request, name, tmp_path):
    folder = request.getfixturevalue(name).folder
    seta("report", folder / "results.h5", "--out", tmp_path)
    drawn = [path for path in folder.iterdir() if path.suffix != ".h5"]
    assert folder / "report.html" in drawn
    for path in drawn:
        assert (tmp_path / "report-001" / path.name).read_bytes() == path.read_bytes()


def test_report_refuses_a_foreign_file(seta, tmp_path):
    path = tmp_path / "foreign.h5"
    with h5py.File(path, "w") as foreign:
        foreign["numbers"] = [1, 2, 3]
    assert "foreign.h5" in seta("report", path, "--out", tmp_path, status=2).stderr
    assert not (tmp_path / "report-001").exists()
