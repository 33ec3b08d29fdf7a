"""NumPy's .npy and .npz. Nothing is unpickled, and each array's size is checked before it is unpacked."""

import math
import re
import zipfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from tokenize import TokenError
from typing import IO, Any

import numpy as np
import pandas as pd
from numpy.lib import format as npy

from cutline.errors import CutlineError
from cutline.notes import Note
from cutline.progress import Progress
from cutline.reading import limits, memory
from cutline.reading.elements import JUDGED_ROWS, element_of, offered_places
from cutline.reading.header import column_names
from cutline.reading.source import Source
from cutline.reading.table import Table, damaged
from cutline.reading.whole import WholeTable
from cutline.statistics.tally import Array
from cutline.text import counted, label_key, listed


def is_numpy(start: bytes) -> bool:
    """An .npz file is a zip file of .npy files."""
    first_member = start[30 : 30 + int.from_bytes(start[26:28], "little")]
    return start.startswith(b"\x93NUMPY") or (start.startswith(b"PK\x03\x04") and first_member.endswith(b".npy"))


def lack_ids(tables: Sequence[Table]) -> bool:
    """Whether only their order can pair these tables' rows, as one of them is a single array."""
    arrays = ({re.sub(r"\[\d+\]$", "", name) for name in one.names} for one in tables if isinstance(one, ArrayTable))
    return len(tables) > 1 and any(len(names) == 1 for names in arrays)


class ArrayTable(WholeTable):
    """Arrays of one length are a table. Where there are several lengths, each is chosen as a sheet is."""

    def __init__(self, progress: Progress, source: Source, named: Collection[str]) -> None:
        super().__init__(source)
        self._named = named
        by_length: dict[str, list[str]] = {}
        self._bytes: dict[str, int] = {}
        for name, file in self._members():
            with self._refusing_damage():
                shape = self._checked_shape(name, file)
            if 1 <= len(shape) <= 2:
                by_length.setdefault(counted(shape[0], "row"), []).append(name)
        if not by_length:
            raise CutlineError(f"{self.name} holds no array of one or two dimensions, with a row for each case.")
        sheet = self._chosen(by_length)
        self._arrays = by_length[sheet]
        limits.check_size(self.name, sum(self._bytes[name] for name in self._arrays), limits.WHOLE_BYTES)
        if len(by_length) > 1:
            self.sheets, self.layout = tuple(by_length), replace(self.layout, sheet=sheet)
        if others := [name for name in self._bytes if name not in self._arrays]:
            self.notes = (Note(f"Of {self.name}, the arrays of {sheet} were read, and not {listed(others, most=6)}."),)
        self._keep(self._load(progress))

    def _chosen(self, by_length: dict[str, list[str]]) -> str:
        if (asked := self.source.layout.sheet) and len(by_length) > 1:
            if asked not in by_length:
                raise CutlineError(f"The arrays of {self.name} have {listed(by_length, last='or')}.", field="layout")
            return asked
        keys = {label_key(found[1] if (found := element_of(name)) else name) for name in self._named}

        def merit(sheet: str) -> tuple[int, ...]:
            names = by_length[sheet]
            return len(keys.intersection(map(label_key, names))), len(names), sum(map(self._bytes.__getitem__, names))

        return max(by_length, key=merit)

    @contextmanager
    def _refusing_damage(self) -> Iterator[None]:
        try:
            yield
        except CutlineError:
            raise
        except (
            ValueError,
            TypeError,
            SyntaxError,
            TokenError,
            RuntimeError,
            OverflowError,
            zipfile.BadZipFile,
        ) as error:
            raise damaged(self.name, error) from None

    def _members(self) -> Iterator[tuple[str, IO[bytes]]]:
        with self.source.open() as file, self._refusing_damage():
            is_packed = file.read(2) == b"PK"
            file.seek(0)
            if not is_packed:
                yield re.sub(r"(?i)(?<=.)\.npy(\.gz)?$", "", self.name), file
                return
            with zipfile.ZipFile(file) as archive:
                limits.check_shape(self.name, columns=len(archive.namelist()))
                for name in dict.fromkeys(name for name in archive.namelist() if name.endswith(".npy")):
                    with archive.open(name) as member:
                        yield name.removesuffix(".npy"), member

    def _checked_shape(self, name: str, file: IO[bytes]) -> tuple[int, ...]:
        read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
        shape, _, kind = read_header(file)
        if kind.hasobject:
            raise CutlineError(
                f'In {self.name}, "{name}" holds Python objects. Reading those could run any code. '
                "Save it as numbers or text, with astype(float) or astype(str)."
            )
        if min(shape, default=0) < 0:
            raise ValueError("an array has a negative size")
        if 1 <= len(shape) <= 2:
            limits.check_shape(self.name, *shape)
        self._bytes[name] = math.prod(shape) * kind.itemsize
        return shape

    def _load(self, progress: Progress) -> pd.DataFrame:
        memory.check_room_for_rows(self.name, sum(self._bytes[name] for name in self._arrays) / memory.BYTES_PER_ROW, 0)
        columns: list[tuple[str, Array]] = []
        for name, file in self._members():
            if name in self._arrays:
                progress(self._arrays.index(name) / len(self._arrays))
                with self._refusing_damage():
                    columns += self._columns(name, npy.read_array(file, allow_pickle=False))
                limits.check_shape(self.name, columns=len(columns))
        names = column_names([name for name, _ in columns], len(columns))
        with self._refusing_damage():
            frame = pd.DataFrame({name: cells for name, (_, cells) in zip(names, columns, strict=True)}, copy=False)
        return frame.set_axis(pd.RangeIndex(1, len(frame) + 1))

    def _columns(self, name: str, array: Any) -> Iterator[tuple[str, Array]]:
        if array.dtype.names:
            for field in array.dtype.names:
                yield from self._columns(field, array[field])
        elif array.ndim == 2 and array.shape[1] == 1:
            yield from self._columns(name, array[:, 0])
        elif array.ndim == 2:
            places: Collection[int] = range(array.shape[1])
            if len(self._arrays) > 1 and array.dtype.kind in "fiu":
                places = offered_places(name, len(places), iter(array[:JUDGED_ROWS].T), self._named)
            for place in places:
                yield from self._columns(f"{name}[{place}]", array[:, place])
        elif array.ndim > 2 or array.dtype.kind in "cV":
            raise CutlineError(f'In {self.name}, "{name}" holds values that Cutline cannot read ({array.dtype}).')
        elif array.dtype.kind == "f":
            yield name, np.ascontiguousarray(array, np.float32 if array.itemsize <= 4 else np.float64)
        elif array.dtype.kind == "S":
            yield name, np.char.decode(array, errors="replace")
        else:
            yield name, np.ascontiguousarray(array, array.dtype.newbyteorder("="))
