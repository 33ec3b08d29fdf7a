"""Where a table comes from, and what the user has said about how to read it."""

import gzip
import io
import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, TYPE_CHECKING, cast

from cutline.notes import Note

if TYPE_CHECKING:
    import pandas as pd

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " ", "spaces": r"\s+"}
NO_HEADER = 0


@dataclass(frozen=True)
class Shape:
    """How rows that each hold one model's prediction become a row for each case. The names are the file's columns."""

    values: tuple[str, ...]  # hold the predictions
    by: tuple[str, ...] = ()  # name the model
    id: str | None = None
    repeat: str | None = None
    fold: str | None = None
    by_row_order: bool = False
    is_one_column: bool = True  # the first of `values` is the whole model, and takes the model's bare name
    others: tuple[str, ...] = ()  # the files of further models, relative to this one's folder


@dataclass(frozen=True)
class Layout:
    """As a request, None means "work it out". As a report of what was used, None means "does not apply"."""

    sheet: str | None = None
    separator: str | None = None  # a key of SEPARATORS
    decimal: str | None = None
    encoding: str | None = None
    header_row: int | None = None  # counted from 1, or NO_HEADER
    shape: Shape | None = None  # None: a row is a case


@dataclass(frozen=True, eq=False)
class Held:
    """A table that Python has handed over."""

    name: str
    frame: "pd.DataFrame"
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True)
class Source:
    path: Path | None = None
    pasted: str = field(default="", repr=False)
    layout: Layout = field(default_factory=Layout)
    held: Held | None = field(default=None, repr=False)

    @classmethod
    def of(cls, table: "Held | str | os.PathLike[str]", layout: Layout) -> "Source":
        if isinstance(table, Held):
            return cls(layout=layout, held=table)
        return cls(Path(table).expanduser(), layout=layout)

    @property
    def name(self) -> str:
        if self.path:
            return self.path.name
        return self.held.name if self.held else "Pasted cells"

    @property
    def parts(self) -> list["Source"]:
        """Each file that it stands for, to be read as it is."""
        if (shape := self.layout.shape) is None:
            return [self]
        first = replace(self, layout=replace(self.layout, shape=None))
        others = (os.path.normpath(self.path.parent / other) for other in shape.others) if self.path else ()
        return [first, *(replace(first, path=Path(other)) for other in others)]

    def stamp(self) -> tuple[int, int] | None:
        """Changes when the file does."""
        if self.path is None:
            return None
        status = self.path.stat()
        return status.st_size, status.st_mtime_ns

    def is_gzipped(self) -> bool:
        if self.path is None:
            return False
        with self.path.open("rb") as file:
            return file.read(2) == b"\x1f\x8b"

    def open(self) -> IO[bytes]:
        """The unpacked bytes."""
        if self.path is None:
            return io.BytesIO(self.pasted.encode("utf-8-sig", "replace"))
        return cast(IO[bytes], gzip.open(self.path)) if self.is_gzipped() else self.path.open("rb")
