"""A finished study, for pandas and for notebooks."""

import base64
import json
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, overload

from . import _native
from ._arguments import AnyPath
from ._sweep import Sweep
from .errors import InputError

if TYPE_CHECKING:
    import pandas

    from ._policy import Policy

Row: TypeAlias = dict[str, Any]

# The key of the records in the JSON, and the label of the numbered folder.
# What reading JSON of any other shape can raise.
MISSHAPEN = (
    AttributeError,
    LookupError,
    RecursionError,
    StopIteration,
    TypeError,
    ValueError,
)
LABELS = {
    "levels": "rank",
    "patrols": "patrol",
    "environments": "robustness",
    "scenarios": "analyse",
}
MOST_ROWS_SHOWN = 60


class Result(Sequence[Row]):
    """A flat dict for each level, patrol or environment, by rank. It suits `pandas.DataFrame`.

    Attributes:
        json: The whole document, as `--json` prints it.
        curves: A dict for each point of each curve.
        hotspots: A dict for each of the worst places of each level.
        policies: The players that `robustness` trained, by name.
        folder: Where it was last saved, if anywhere.
    """

    def __init__(self, files: dict[str, bytes], table: list[list[str]]) -> None:
        self._files, self._table = files, table
        self.json: dict[str, Any] = json.loads(files["results.json"])
        self._subject = next(key for key in LABELS if key in self.json)
        records = self.json[self._subject]
        self._rows = [_row(record) for record in records]
        self.curves = [point for record in records for point in _points(record)]
        self.hotspots = [
            {"name": record["name"], **spot}
            for record in records
            for spot in record.get("hotspots", [])
        ]
        self.policies: dict[str, Policy] = {}
        self.folder: Path | None = None

    @overload
    def __getitem__(self, index: int | str) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | str | slice) -> Row | list[Row]:
        """By place, or by name."""
        if isinstance(index, str):
            return {row["name"]: row for row in self._rows}[index]
        return self._rows[index]

    def __len__(self) -> int:
        return len(self._rows)

    def to_pandas(self) -> "pandas.DataFrame":
        """With ranks as whole numbers, and every figure as a float."""
        import pandas

        frame = pandas.DataFrame(self._rows)
        figures = [name for name in self._rows[0] if f"{name}.low" in frame]
        figures += [name + end for name in figures for end in (".low", ".high")]
        kinds = dict.fromkeys(figures, "float64")
        return frame.astype(
            kinds | dict.fromkeys(["rank", "tie_first", "tie_last"], "Int64")
        )

    def save(self, out: AnyPath = "results") -> Path:
        """Makes a new numbered folder in `out`, with `report.html` and all other files."""
        self.folder = _native.save(out, LABELS[self._subject], self._files)
        return self.folder

    def __repr__(self) -> str:
        widths = [max(map(len, column)) for column in zip(*self._table)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in self._table]
        return "\n".join([*lines, *self._notes()])

    def _repr_html_(self) -> str:
        def cells(tag: str, row: list[str]) -> str:
            style = "text-align: left; padding: 0.3em 0.6em" + (
                "; white-space: nowrap" if tag == "td" else ""
            )
            texts = (f'<{tag} style="{style}">{escape(cell)}</{tag}>' for cell in row)
            return f"<tr>{''.join(texts)}</tr>"

        header, *rows = self._table
        body = "".join(cells("td", row) for row in rows[:MOST_ROWS_SHOWN])
        table = (
            f"<table><thead>{cells('th', header)}</thead><tbody>{body}</tbody></table>"
        )
        notes = list(self._notes())[:MOST_ROWS_SHOWN]
        if len(rows) > MOST_ROWS_SHOWN:
            notes.insert(
                0, f"The first {MOST_ROWS_SHOWN} of {len(rows)} {self._subject}."
            )
        parts = [f'<div style="overflow-x: auto">{table}</div>']
        parts += [f"<p>{escape(note)}</p>" for note in notes]
        # As images, so that nothing in them can act on the page.
        for name in ("ranking.svg", "curves-all.svg"):
            if name in self._files:
                data = base64.b64encode(self._files[name]).decode()
                source = f"data:image/svg+xml;base64,{data}"
                parts.append(
                    f'<img alt="{name}" style="max-width: 100%" src="{source}">'
                )
        return f"<div>{''.join(parts)}</div>"

    def _notes(self) -> Iterator[str]:
        """Why some have no rank."""
        for row in self._rows:
            if row["rank"] is None and row["notes"]:
                note = f"{row['name']}: {row['notes']}"
                yield "".join(
                    letter if letter.isprintable() else " " for letter in note
                )


def load(folder: AnyPath) -> Result | Sweep:
    """Reads an earlier run, made here or by the command line, from its folder or `results.h5`."""
    path = Path(folder)
    stored = path if path.is_file() else path / "results.h5"
    if stored.is_file() and (sweep := _native.Sweep.read(stored)):
        return Sweep(sweep, stored.parent)
    return load_study(path.parent if path.name == "results.h5" else path)


def load_study(folder: AnyPath) -> Result:
    path = Path(folder)
    if not (path / "results.json").is_file():
        raise InputError(
            f"{folder} is not the folder of a result: it has no results.json"
        )
    files = {file.name: file.read_bytes() for file in path.iterdir() if file.is_file()}
    try:
        result = Result(files, [])
    except MISSHAPEN as error:
        raise InputError(f"{path / 'results.json'} is not a result of Seta") from error
    if "results.h5" in files:
        header, rows = _native.table(path / "results.h5")
    else:
        header, rows = ["Name"], [[ascii(row["name"])] for row in result]
    result._table, result.folder = [header, *rows], path
    return result


def _row(record: Row) -> Row:
    """With the columns of `ranking.csv`."""
    row: Row = {
        key: record[key]
        for key in ("rank", "name", "status", "verdict")
        if key in record
    }
    row |= _figures(record, record["intervals"], "")
    row["tie_first"], row["tie_last"] = record["ties"] or (None, None)
    if "hotspots" in record:
        worst: Row = next(iter(record["hotspots"]), {})
        row |= {
            f"hotspot.{key}": worst.get(key) for key in ("x", "y", "share", "cause")
        }
    return row | {"path": record["path"], "notes": " ".join(record["notes"])}


def _figures(values: Row, intervals: Row, prefix: str) -> Row:
    figures: Row = {}
    for key, interval in intervals.items():
        name = prefix + key
        if isinstance(interval, dict):
            figures |= _figures(values[key], interval, f"{name}.")
        else:
            low, high = interval or (None, None)
            # The JSON has a stand-in for a share that is unknown.
            value = None if (low, high) == (0, 1) else values[key]
            figures |= {name: value, f"{name}.low": low, f"{name}.high": high}
    return figures


def _points(record: Row) -> Iterator[Row]:
    of_patrol = {key: record.get(key, []) for key in ("delay", "noise")}
    for curve, points in record.get("curves", of_patrol).items():
        for point in points:
            low, high = point["interval"]
            yield {
                "name": record["name"],
                "curve": curve,
                "amount": point["amount"],
                "success": point["success"],
                "low": low,
                "high": high,
            }
