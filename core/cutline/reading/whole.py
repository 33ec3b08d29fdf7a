"""Formats that can only be read all at once: JSON, a DataFrame given from Python, and the base for workbooks."""

import io
import json
import re
from abc import abstractmethod
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from types import NoneType
from typing import Any

import pandas as pd

from cutline.errors import CutlineError
from cutline.progress import Progress
from cutline.reading import limits
from cutline.reading.cells import cell_text
from cutline.reading.encoding import refusing_undecodable, survey
from cutline.reading.header import column_names
from cutline.reading.source import Source
from cutline.reading.table import PREVIEW_ROWS, Cells, Table

RECORDS_AT_ONCE = 20_000


class WholeTable(Table):
    _frame: pd.DataFrame | None = None

    def _keep(self, frame: pd.DataFrame) -> None:
        limits.check_shape(self.name, *frame.shape)
        if not len(frame):
            raise CutlineError(f"{self.name} has no rows of data.")
        self._frame, self.names, self.head = frame, list(frame.columns), frame.head(PREVIEW_ROWS).copy()

    def release(self) -> None:
        self._frame = None

    def _read(self, progress: Progress, names: list[str], numbers: Collection[str]) -> Cells:
        frame = self._frame if self._frame is not None else self._load(progress)
        return Cells(frame[names], self._footer(frame))

    @abstractmethod
    def _load(self, progress: Progress) -> pd.DataFrame: ...


def _numbered(frame: pd.DataFrame) -> pd.DataFrame:
    names = column_names([cell_text(name) for name in frame.columns], frame.shape[1])
    return frame.set_axis(names, axis=1).set_axis(pd.RangeIndex(1, len(frame) + 1))


class FrameTable(WholeTable):
    def __init__(self, frame: pd.DataFrame, source: Source, name: str) -> None:
        super().__init__(source)
        self.name, self.notes = name, source.held.notes if source.held else ()
        named_index = [level for level in frame.index.names if level is not None and level not in frame.columns]
        self.whole = _numbered(frame.reset_index(named_index) if named_index else frame)
        self._keep(self.whole)

    def _load(self, progress: Progress) -> pd.DataFrame:
        return self.whole


class JsonTable(WholeTable):
    def __init__(self, progress: Progress, source: Source) -> None:
        super().__init__(source)
        self._encoding, _ = survey(progress, source, limits.WHOLE_BYTES)
        self.layout = replace(self.layout, encoding=self._encoding)
        self._keep(self._load(progress))

    def _load(self, progress: Progress) -> pd.DataFrame:
        with (
            refusing_undecodable(self.source, self._encoding),
            io.TextIOWrapper(self.source.open(), self._encoding) as file,
        ):
            text = file.read().removeprefix("\ufeff")
        count, expected = 0, text.count("}") or 1

        def counted(record: dict[str, Any]) -> dict[str, Any]:
            """Without a call into Python, the parser would hold up the window and could not be cancelled."""
            nonlocal count
            if (count := count + 1) % RECORDS_AT_ONCE == 0:
                progress(count / expected)
            return record

        try:
            try:
                records = json.loads(text, object_hook=counted)
            except json.JSONDecodeError as error:
                if error.msg != "Extra data":
                    raise
                if re.match(r"\s*\{\s*\n", text):  # records over several lines each, as jq prints them
                    text = re.sub(r"\n(?!\{)", " ", text)
                records, lines = [], (line[0] for line in re.finditer(r"\S[^\n]*", text))  # one record a line
                while some := ",\n".join(islice(lines, RECORDS_AT_ONCE)):
                    earlier = "\n" * len(records)  # so that an error names its line in the file
                    records += json.loads(f"{earlier}[{some}]", object_hook=counted)
        except (ValueError, RecursionError) as error:
            if self.source.layout.encoding and not re.match(r"\s*[\[{][^\0]", text):
                raise CutlineError(
                    f"{self.name} is not JSON in the encoding {self.layout.encoding}.",
                    "Name its encoding with --encoding.",
                    field="layout",
                ) from None
            raise CutlineError(f"{self.name} is not valid JSON, or is cut short ({error}).") from None
        if isinstance(records, dict):  # records under a key such as "data", or a single record
            nested = [value for value in records.values() if _are_records(value)]
            is_flat = not any(isinstance(value, list | dict) for value in records.values())
            if len(nested) == 1:
                records = nested[0]
            elif is_flat:
                records = [records]
        if not _are_records(records):
            raise CutlineError(
                f'{self.name} is JSON, but not a list of records such as {{"outcome": 1, "score": 0.8}}. '
                'From pandas, save it with orient="records".'
            )
        blocks = []
        while records:
            blocks.append(pd.DataFrame(records[:RECORDS_AT_ONCE], dtype=object).apply(_typed))
            del records[:RECORDS_AT_ONCE]
        return _numbered(pd.concat(blocks))


def _typed(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Where that loses nothing. Objects are many times slower to read and to free, but a long ID would lose digits."""
    kinds = set(map(type, column.to_numpy()))
    if kinds <= {int, float, NoneType}:
        with suppress(OverflowError):
            if not ((floats := column.astype(float)).abs() >= 2**53).any():
                return floats
    elif kinds <= {str, NoneType}:
        with suppress(UnicodeEncodeError):  # JSON can hold half an emoji
            return column.astype("str")
    return column


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and set(map(type, value)) == {dict}
