"""An opened source: its column names and first rows, and a way to read whole columns."""

import errno
import hashlib
import zlib
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cutline.errors import CutlineError, Field
from cutline.notes import Note
from cutline.progress import Progress
from cutline.reading import limits
from cutline.reading.cells import as_text, cell_text
from cutline.reading.codes import with_labelled_codes_as_text
from cutline.reading.days import Dates, parse_dates
from cutline.reading.header import Grid, find_footer
from cutline.reading.labels import Labels, parse_labels
from cutline.reading.numbers import DecimalMark, Numbers, parse_numbers
from cutline.reading.source import Layout, Source
from cutline.statistics.tally import Array

PREVIEW_ROWS = 1000
TAIL_ROWS = 20
QUICK_CHECKSUM_BYTES = 16 * 2**20


class LeftOut(NamedTuple):
    """Rows that are not analysed, for one cause."""

    cause: str
    file: str
    row_numbers: Array
    cases: int
    texts: "pd.Series[Any] | None" = None  # what each row held in place of a usable value


@dataclass(frozen=True)
class LongColumn:
    """Where a model's column came from, in a table that had rows of its own for each model."""

    model: str
    column: str


@dataclass(frozen=True, eq=False)
class Cells:
    """Columns as the file holds them, indexed by row number, without empty rows."""

    frame: pd.DataFrame
    not_cases: dict[int, str] = field(default_factory=dict)  # row number to cause
    conflicts: dict[str, str] = field(default_factory=dict)  # why a column has no one value for each case
    has_empty_end: bool = False  # empty rows follow the last one. Only text shows that


class Table(ABC):
    """Subclasses set `names` and `head`, and whatever else applies to their format."""

    names: list[str]
    head: pd.DataFrame  # the first rows, indexed by row number
    sheets: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()
    hidden_rows: Array = np.empty(0, np.int64)  # the sorted numbers of the rows of data that a workbook hides

    def __init__(self, source: Source) -> None:
        self.source = source
        self.name = source.name
        self.layout = Layout(decimal=source.layout.decimal or ".")
        is_stated = source.layout.decimal is not None
        self.decimal = DecimalMark(source.layout.decimal or ".", known=is_stated, stated=is_stated)
        self.value_labels: Mapping[str, Mapping[Any, str]] = {}
        self.origins: dict[str, LongColumn] = {}
        self._stamp = source.stamp()

    @property
    def parts(self) -> "tuple[Table, ...]":
        """The tables that it was made of, as their files have them."""
        return (self,)

    @cached_property
    def preview(self) -> dict[str, list[str]]:
        """The first rows of each column as text, with value labels in place of their codes."""
        shown = {}
        for name in self.names:
            labels = {cell_text(code): label for code, label in self.value_labels.get(name, {}).items()}
            shown[name] = [labels.get(text, text) for text in as_text(self.head[name]).tolist()]
        return shown

    def read(self, progress: Progress, names: Collection[str], numbers: Collection[str] = ()) -> Cells:
        """`numbers` are those of `names` in which 7.0 is the same as 007, so that a format may read them faster."""
        with refusing_failures(self.name):
            self._refuse_if_changed()
            cells = self._read(progress, [name for name in self.names if name in names], numbers)
        limits.check_shape(self.name, rows=len(cells.frame))
        return cells

    def _refuse_if_changed(self) -> None:
        stamp = self.source.stamp()
        if stamp != self._stamp:
            if self.known_checksum is None or self._file_checksum() != self.known_checksum:
                raise CutlineError(f"{self.name} has changed since it was opened. Open it again.")
            self._stamp = stamp  # it was only touched
        elif stamp and stamp[0] <= QUICK_CHECKSUM_BYTES:
            _ = self.checksum  # before the file can change

    @property
    def known_checksum(self) -> str | None:
        """The checksum, unless that would mean waiting for a file to be read."""
        return vars(self).get("checksum") if self.source.path else self.checksum

    def _file_checksum(self) -> str:
        assert self.source.path is not None
        with self.source.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    @cached_property
    def checksum(self) -> str | None:
        """The SHA-256 of the file as it was opened; None once it has changed, and for cells given from Python."""
        if self.source.path is None:
            pasted = self.source.pasted.encode(errors="replace")
            return hashlib.sha256(pasted).hexdigest() if pasted else None
        try:
            digest = self._file_checksum()
            return digest if self.source.stamp() == self._stamp else None
        except OSError:
            return None

    def as_labels(self, column: "pd.Series[Any]", own_name: str, role: Field) -> Labels:
        return parse_labels(column, self.value_labels.get(own_name, {}), role)

    def as_numbers(self, column: "pd.Series[Any]", own_name: str) -> Numbers:
        return with_labelled_codes_as_text(parse_numbers(column, self.decimal), self.value_labels.get(own_name, {}))

    def as_dates(self, column: "pd.Series[Any]", own_name: str) -> Dates:
        return parse_dates(column, self.decimal)

    def release(self) -> None:  # noqa: B027
        """Forget cells that were kept only to make choosing columns quick."""

    @abstractmethod
    def _read(self, progress: Progress, names: list[str], numbers: Collection[str]) -> Cells: ...

    def _footer(self, tail: pd.DataFrame) -> dict[int, str]:
        """Causes for the summary rows among these last rows."""
        tail = tail.tail(TAIL_ROWS)
        if all(dtype.kind in "fiub" for dtype in tail.dtypes):
            return {}
        rows = dict(zip(tail.index, _grid(tail), strict=True))
        found = find_footer(rows, [])
        if found:  # unless the word is a value in the first rows too
            found = find_footer(rows, _grid(self.head.head(200).reindex(columns=tail.columns)))
        return {number: f'a summary row ("{word}")' for number, word in found.items()}


def _grid(frame: pd.DataFrame) -> Grid:
    return [list(map(cell_text, row)) for row in frame.to_numpy(dtype=object).tolist()]


def without_empty_rows(frame: pd.DataFrame) -> pd.DataFrame:
    """Each column is looked at only in the rows that are blank so far; columns of numbers, the quickest, go first."""
    empty: Any = slice(None)
    for at in np.argsort([dtype.kind != "f" for dtype in frame.dtypes], kind="stable"):
        column = frame.iloc[:, at].iloc[empty]
        blank = column.isna() if column.dtype.kind == "f" else as_text(column).str.strip() == ""
        found = np.flatnonzero(blank.to_numpy(dtype=bool))
        empty = found if isinstance(empty, slice) else empty[found]
        if not len(empty):
            return frame
    return frame.drop(frame.index[empty])


@contextmanager
def refusing_failures(name: str) -> Iterator[None]:
    """Turn what the system and the readers' libraries raise into refusals."""
    try:
        yield
    except (FileNotFoundError, NotADirectoryError):
        raise CutlineError(f"There is no file named {name} at that place.") from None
    except IsADirectoryError:
        raise CutlineError(f"{name} is a folder. Open a file inside it.") from None
    except PermissionError:
        raise CutlineError(f"{name} cannot be opened: you lack permission, or another program has locked it.") from None
    except UnicodeError as error:
        raise CutlineError(
            f"{name} is not text in the encoding {getattr(error, 'encoding', 'given')} throughout.",
            "Name its encoding with --encoding.",
            field="layout",
        ) from None
    except (EOFError, zlib.error, OSError) as error:
        # The system's own failures have a number. A damaged file causes only one: by pointing before its start.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise CutlineError(f'{name} cannot be read: the system reports "{error.strerror}".') from None
        raise damaged(name, error) from None


def protected(name: str) -> CutlineError:
    return CutlineError(f"{name} is protected by a password. Save a copy without one, and open that.")


def damaged(name: str, error: BaseException) -> CutlineError:
    detail = str(error).strip().split("\n")[0][:160]
    return CutlineError(f"{name} cannot be read: it is damaged or cut short ({detail}). Save or copy it again.")
