"""Where a table comes from, and what the user has said about how to read it."""

import gzip
import io
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, cast

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " ", "spaces": r"\s+"}
NO_HEADER = 0


@dataclass(frozen=True)
class Layout:
    """As a request, None means "work it out". As a report of what was used, None means "does not apply"."""

    sheet: str | None = None
    separator: str | None = None  # a key of SEPARATORS
    decimal: str | None = None
    encoding: str | None = None
    header_row: int | None = None  # counted from 1, or NO_HEADER


@dataclass(frozen=True)
class Source:
    path: Path | None = None
    pasted: str = field(default="", repr=False)
    layout: Layout = field(default_factory=Layout)

    @property
    def name(self) -> str:
        return self.path.name if self.path else "Pasted cells"

    def stamp(self) -> tuple[int, int] | None:
        """Changes when the file does."""
        status = self.path.stat() if self.path else None
        return status and (status.st_size, status.st_mtime_ns)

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
