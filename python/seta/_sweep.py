"""A merged sweep, for pandas and for notebooks."""

import json
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from . import _native

if TYPE_CHECKING:
    import pandas

Table = Literal["summary", "effects", "cells", "curves"]


class Sweep:
    """Each table is a list of dicts, with the columns of the CSV file of its name.

    Attributes:
        json: The name, the settings, the readings, and the counts and failures of the cells.
        folder: Where it is.
    """

    def __init__(self, native: _native.Sweep, folder: Path) -> None:
        self._native, self.folder = native, folder
        self.json: dict[str, Any] = json.loads(native.json())

    @cached_property
    def summary(self) -> list[dict[str, Any]]:
        """Interquartile means over seeds, and over all scenarios where `scenario` is None."""
        return self._rows("summary")

    @cached_property
    def effects(self) -> list[dict[str, Any]]:
        """Those over all cells that share one value of one setting."""
        return self._rows("effects")

    @cached_property
    def cells(self) -> list[dict[str, Any]]:
        return self._rows("cells")

    @cached_property
    def curves(self) -> list[dict[str, Any]]:
        return self._rows("curves")

    def to_pandas(self, table: Table = "cells") -> "pandas.DataFrame":
        import pandas

        header, rows = self._native.sheet(table)
        return pandas.DataFrame(json.loads(rows), columns=header)

    def __repr__(self) -> str:
        return f"<seta.Sweep {self.json['sweep']!r}: {self.json['statuses']}>"

    def _rows(self, table: Table) -> list[dict[str, Any]]:
        header, rows = self._native.sheet(table)
        return [dict(zip(header, row)) for row in json.loads(rows)]
