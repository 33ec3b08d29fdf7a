"""The files of SPSS, Stata and SAS."""

import codecs
import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cutline.errors import CutlineError
from cutline.notes import Note
from cutline.progress import Progress
from cutline.reading.columnar import ColumnarTable
from cutline.reading.dates import as_displayed, periods_as_dates
from cutline.reading.days import Dates
from cutline.reading.source import Source
from cutline.reading.table import PREVIEW_ROWS, Cells, damaged

# pyreadstat knows other encodings on each system, and by other names. So for one that the user names, it is asked
# for this one, which hands over each byte unchanged, and Python decodes them.
_BYTE_FOR_BYTE = "ISO-8859-1"


class StatisticalTable(ColumnarTable):
    """`kind` names a pyreadstat reader: sav, dta, sas7bdat or xport. Declared missing codes come as nulls."""

    def __init__(self, source: Source, kind: str) -> None:
        super().__init__(source)
        self._kind, self._named_encoding = kind, source.layout.encoding
        if kind == "xport" and self._path.stat().st_size % 80:  # it declares no row count that would show a loss
            raise damaged(self.name, EOFError("it does not end on a whole record"))
        _, about = self._call(kind, self._path, metadataonly=True)
        if not all(about.column_names):
            raise damaged(self.name, ValueError("a column has no name"))
        self._declare(list(map(self._decoded, about.column_names)), about.number_rows or 0)
        self.layout = replace(self.layout, encoding=self._encoding(about))
        self._stored = dict(zip(self.names, about.column_names, strict=True))
        self._types, self._formats = about.readstat_variable_types, about.original_variable_types
        labels = about.variable_value_labels or self._catalogue_labels()
        self.value_labels = {
            name: {self._decoded(code): self._decoded(label) for code, label in labels[stored].items()}
            for name, stored in self._stored.items()
            if stored in labels
        }
        self.head = self._frame(self.names, row_limit=PREVIEW_ROWS)

    def _encoding(self, about: Any) -> str:
        """The one in use. Stata declares none: it has used UTF-8 since format 118, and before is read as Western."""
        with self.source.open() as file:
            is_old_stata = self._kind == "dta" and not re.search(rb"<release>(11[89]|1[2-9]\d)", file.read(40))
        name: str = self._named_encoding or about.file_encoding or ("cp1252" if is_old_stata else "utf-8")
        try:
            return codecs.lookup(name).name
        except LookupError:
            return name

    def _decoded(self, value: Any) -> Any:
        if not (self._named_encoding and isinstance(value, str)):
            return value
        # Not `bytes.decode`: a field of fixed width may end in the middle of a letter.
        return codecs.getincrementaldecoder(self._named_encoding)().decode(value.encode(_BYTE_FOR_BYTE))

    def _catalogue_labels(self) -> dict[str, dict[Any, str]]:
        """SAS keeps value labels in a separate file."""
        beside = [self._path.with_suffix(".sas7bcat"), self._path.with_name("formats.sas7bcat")]
        catalogue = next(filter(Path.is_file, beside), None) if self._kind in ("sas7bdat", "xport") else None
        found = self._call("sas7bcat", catalogue)[1].value_labels if catalogue else {}
        labels = {_format_name(written): codes for written, codes in found.items()}
        used = {name: _format_name(written) for name, written in self._formats.items() if written}
        return {name: labels[used[name]] for name in used if used[name] in labels}

    def _call(self, kind: str, path: Path, **options: Any) -> tuple[Any, Any]:
        import pyreadstat

        encoding = _BYTE_FOR_BYTE if self._named_encoding else None
        try:
            with path.open("rb", 2**18) as file:  # twice as fast as by its path, and other threads get their turn
                frame, about = getattr(pyreadstat, f"read_{kind}")(file, encoding=encoding, **options)
        except UnicodeError:
            raise
        except (
            pyreadstat.ReadstatError,
            pyreadstat.PyreadstatError,
            ArithmeticError,
            LookupError,
            TypeError,
            ValueError,
        ) as error:
            if re.search("requested encoding|character set", str(error)):
                raise CutlineError(
                    f"The text in {path.name} is not in the encoding that the file declares, or that one is unknown.",
                    "Name its encoding with --encoding.",
                    field="layout",
                ) from None
            if re.search("version of the file format|unsupported compression", str(error)):
                raise CutlineError(
                    f"{path.name} is in a variant of its format that Cutline cannot read ({error}). Save it as CSV."
                ) from None
            raise damaged(path.name, error) from None
        return frame, about

    def _read(self, progress: Progress, names: list[str], numbers: Collection[str]) -> Cells:
        frame = self._frame(names)
        return Cells(frame, self._footer(frame))

    def as_dates(self, column: "pd.Series[Any]", own_name: str) -> Dates:
        display_format = self._formats.get(self._stored[own_name]) or ""
        if (texts := periods_as_dates(column, self._kind, display_format)) is None:
            return super().as_dates(column, own_name)
        dates = super().as_dates(texts.rename(str(column.name)), own_name)
        if self._kind != "dta":
            return dates
        note = Note(f'"{column.name}" holds whole periods ({display_format}), and each was read as its first day.')
        return replace(dates, notes=(note, *dates.notes))

    def _frame(self, names: list[str], row_limit: int = 0) -> pd.DataFrame:
        stored = [self._stored[name] for name in names]
        # pyreadstat gives up on the whole file at one date that it cannot convert.
        frame, _ = self._call(
            self._kind, self._path, usecols=stored, row_limit=row_limit, disable_datetime_conversion=True
        )
        columns = {name: self._column(frame[name], name) for name in stored}
        return self._numbered(pd.DataFrame(columns, frame.index, copy=False), names)

    def _column(self, column: "pd.Series[Any]", stored: str) -> "pd.Series[Any]":
        if self._types[stored] == "string":
            if self._named_encoding:
                return column.map({text: self._decoded(text) for text in column.dropna().unique()})
            return column
        if self._types[stored] == "float":
            column = column.astype(np.float32)  # pyreadstat widens Stata's floats, which turns 0.7 into 0.699999988
        return as_displayed(column, self._kind, self._formats.get(stored) or "")


def _format_name(written: str) -> str:
    """A name never ends in a digit: OUTCOME8.2 is OUTCOME with a width."""
    return written.rstrip("0123456789.").upper()
