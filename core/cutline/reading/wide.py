"""Long form seen wide: a row for each case and a column for each model, from one table or from one for each model."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cutline.errors import CutlineError, Field
from cutline.notes import Note
from cutline.progress import Progress, part
from cutline.reading import limits
from cutline.reading.cells import as_text, cell_text, distinct_values
from cutline.reading.days import Dates
from cutline.reading.files import find_column
from cutline.reading.labels import Labels, natural_order
from cutline.reading.numbers import Numbers
from cutline.reading.pairing import Coded, Grid, coded, combined, differing, first_rows, grid_of, repeats_in, turns
from cutline.reading.source import Shape, Source
from cutline.reading.table import PREVIEW_ROWS, Cells, LongColumn, Table
from cutline.statistics.tally import Array
from cutline.text import counted, listed
from cutline.vocabulary import phrase

Frames = list[pd.DataFrame]  # one for each part
FEW_VALUES = 10
STRAY_SHARE = 0.25  # of the rows of the largest model


class WideTable(Table):
    """A case has the number of its first row. The rows of further files are numbered on from the first file's.

    "Positions" count through the rows of all the parts. `ahead` are columns that will be wanted: they are read along
    with those of the shape, so that each file is read once.
    """

    def __init__(self, progress: Progress, parts: Sequence[Table], shape: Shape, ahead: Collection[str] = ()) -> None:
        first = parts[0]
        super().__init__(Source())
        self._parts, self.shape = tuple(parts), shape
        self.source = replace(first.source, layout=replace(first.source.layout, shape=shape))
        self.name = first.name if len(parts) == 1 else f"{first.name} and {counted(len(parts) - 1, 'other file')}"
        self.layout, self.decimal, self.sheets = first.layout, first.decimal, first.sheets
        if hiding := [table.name for table in parts if len(table.hidden_rows)]:
            raise CutlineError(f"{hiding[0]} has hidden rows. To pair its rows, show or delete them first.")
        keys = [name for name in (*shape.by, shape.id, shape.repeat, shape.fold) if name]
        for table in parts:
            for name in (name for name in (*keys, *shape.values) if name not in table.names):
                spelt = find_column(name, table.names, table.name, "models")
                raise CutlineError(f'The column "{name}" is named "{spelt}" in {table.name}. Open the file afresh.')
        if twice := [name for name in shape.by if name in (*shape.values, shape.id, shape.repeat, shape.fold)]:
            raise CutlineError(f'"{twice[0]}" names the models, so it can have no other role.', field="models")
        wanted = {*keys, *shape.values, *(name for name in ahead if name in first.names)}
        # An outcome stands once for each model. As text it is only compared, and one copy is parsed.
        outcomes = {name for name in wanted.difference(shape.values) if shape.by and _has_few_values(first.head[name])}
        self._as_numbers = wanted.difference(keys, outcomes)
        frames = self._frames(progress, wanted, self._as_numbers)
        self._kept: Frames | None = frames
        self._rows = [frame.index for frame in frames]
        self._starts = np.cumsum([0, *map(len, frames)])
        self.notes = tuple(dict.fromkeys(note for table in parts for note in table.notes))
        self.repeat = shape.repeat  # or the column that is made from the folds
        self._repeats: Coded | None = None  # of each case
        self._grid = self._find_grid(frames)
        self._pair(frames)
        self._name_columns()
        self._make_head(frames)

    @property
    def parts(self) -> tuple[Table, ...]:
        return self._parts

    @cached_property
    def checksum(self) -> str | None:
        sums = [table.checksum for table in self._parts]
        if None in sums:
            return None
        if len(sums) == 1:
            return sums[0]
        return hashlib.sha256("".join(map(str, sums)).encode()).hexdigest()

    @property
    def known_checksum(self) -> str | None:
        return self.checksum if all(table.known_checksum for table in self._parts) else None

    def _frames(self, progress: Progress, names: Collection[str], numbers: Collection[str]) -> Frames:
        frames = []
        for done, table in enumerate(self._parts):
            if lacking := [name for name in names if name not in table.names]:
                raise CutlineError(f'{table.name} has no column "{lacking[0]}".')
            cells = table.read(part(progress, done, len(self._parts)), names, numbers)
            frames.append(cells.frame.drop(list(cells.not_cases)) if cells.not_cases else cells.frame)
            if len(self._parts) > 1:
                table.release()
        return frames

    def _place(self, position: int) -> str:
        at = int(np.searchsorted(self._starts, position, "right")) - 1
        row = f"row {self._rows[at][position - self._starts[at]]}"
        return f"{row} of {self._parts[at].name}" if len(self._parts) > 1 else row

    def _known(self, frames: Frames, name: str, field: Field, rows: range) -> Coded:
        found = _coded_in(frames, name, rows)
        if found.codes.min() < 0:
            place = self._place(rows[found.codes.argmin()])
            raise CutlineError(f'"{name}" is blank in {place}, so that row cannot be paired with others.', field=field)
        return found

    def _find_grid(self, frames: Frames) -> Grid | None:
        """Where all models have the same cases in the same order, as pipelines write them."""
        shape, frame = self.shape, frames[0]
        grid = grid_of([frame[name] for name in shape.by], limits.MODELS) if shape.by and len(frames) == 1 else None
        if grid is None or not all(grid.agrees_in(frame[key]) for key in (shape.id, shape.repeat, shape.fold) if key):
            return None
        self._find_models(frames, grid.starts)
        return grid if len(self.models) == len(grid.starts) else None

    def _find_models(self, frames: Frames, rows: range) -> Array:
        """Names the models, and returns that of each of these positions."""
        naming = [self._known(frames, name, "models", rows) for name in self.shape.by]
        if len(self._parts) > 1 or not naming:
            naming.insert(0, Coded(np.repeat(np.arange(len(frames)), np.diff(self._starts)), _named(self._parts)))
        codes = combined([one.codes for one in naming])
        first = first_rows(codes)
        if len(first) > limits.MODELS:
            cause = f"{listed(self.shape.by)} would make {len(first):,} models, and the limit is {limits.MODELS}."
            raise CutlineError(cause, field="models")
        if len(self._parts) > 1 and (empty := [t.name for t, f in zip(self._parts, frames, strict=True) if f.empty]):
            raise CutlineError(f"{empty[0]} has no rows of data.")
        names = {
            code: " / ".join(str(one.names[one.codes[at]]) for one in naming)
            for code, at in enumerate(first)
            if at < len(codes)
        }
        order = sorted(names, key=lambda code: natural_order(names[code]) if self.shape.by else code)
        self.models = [names[code] for code in order]
        self._model_starts = [rows[at] for at in first[order]]
        self._part_of = np.searchsorted(self._starts, self._model_starts, "right") - 1
        numbers = np.zeros(len(first), np.int16)
        numbers[order] = np.arange(len(order))
        return numbers.take(codes)

    def _find_cases(self, frames: Frames, models: Array, rows: range) -> Array:
        shape, count = self.shape, np.int64(len(self.models))
        if shape.id is None and not shape.by_row_order and len(self.models) > 1:
            raise CutlineError(
                "To pair the models' rows, choose the column that tells the cases apart, or pair them by their order.",
                "Name it with --id, or give --by-row-order if each model has the same cases in the same order.",
                field="id",
            )
        is_by_id = shape.id is not None and not shape.by_row_order and len(self.models) > 1
        ids = None
        if shape.id:
            ids = (self._known(frames, shape.id, "id", rows) if is_by_id else _coded_in(frames, shape.id, rows)).codes
        if shape.fold and not shape.repeat:
            own_cases = None if ids is None or shape.by_row_order else np.where(ids < 0, -1, ids * count + models)
            self._repeats = repeats_in(_coded_in(frames, shape.fold, rows), own_cases)
            if self._repeats:
                self._known(frames, shape.fold, "id", rows)
                self.repeat = f"{shape.fold} (repeat)"
                self.notes += (Note(f'The {len(self._repeats.names)} repeats were told from "{shape.fold}".'),)
        if is_by_id and ids is not None:
            repeats = self._known(frames, shape.repeat, "id", rows) if shape.repeat else self._repeats
            return combined([ids, repeats.codes]) if repeats else ids
        sizes = np.bincount(models)
        if sizes.min() < sizes.max():
            fewest, most = self.models[sizes.argmin()], self.models[sizes.argmax()]
            raise CutlineError(
                f'"{fewest}" has {counted(int(sizes.min()), "row")} and "{most}" has {sizes.max():,}, '
                f"so they cannot be paired by row order. {self._stray_name(sizes) or 'Pair them by an ID column.'}",
                field="id",
            )
        return turns(models)

    def _pair(self, frames: Frames) -> None:
        """In a grid, the rows of one model stand for all."""
        rows = self._grid.offsets if self._grid else range(self._starts[-1])
        models = np.zeros(len(rows), np.int16) if self._grid else self._find_models(frames, rows)
        cases = self._find_cases(frames, models, rows)
        first = first_rows(cases)
        if first.max() == len(cases) or (np.diff(first) < 0).any():  # the cases go in the order of the file
            cases = pd.factorize(cases)[0]
            first = first_rows(cases)
        if self._repeats:
            self._repeats = self._repeats._replace(codes=self._repeats.codes[first])
        self._first = first = first * rows.step
        if self._grid and len(first) < len(rows):
            at = int((np.bincount(cases)[cases] > 1).argmax())
            again = rows[np.flatnonzero(cases == cases[at])[-1]]
            raise self._twice(frames, self.models[self._model_starts.index(0)], rows[at], again)
        sizes = [len(first)] * len(self.models) if self._grid else self._place_cases(frames, models, cases)
        if len(self.models) > 1:
            keys = listed(filter(None, [self.shape.id, self.repeat]))
            what = f"value of {listed(self.shape.by)}" if self.shape.by else "file"
            how = "their order, as asked" if self.shape.by_row_order else keys
            self.notes += (
                Note(phrase("Each {what} is a model, and their rows were paired by {how}.", what=what, how=how)),
            )
        lacking = {name: len(first) - n for name, n in zip(self.models, sizes, strict=True) if n < len(first)}
        if lacking:
            facts = listed([f'"{name}" lacks {n:,}' for name, n in lacking.items()], most=8, quote=False)
            text = f"Of the {len(first):,} cases, {{facts}}. Models are judged on the cases that all of them have."
            self.notes += (Note(phrase(text, facts=facts), warns=True),)
        ends = np.cumsum([0, *(rows[-1] for rows in self._rows[:-1])])
        parts = np.split(first, np.searchsorted(first, self._starts[1:-1]))
        numbers = zip(self._rows, parts, self._starts, ends, strict=False)
        self._index = pd.Index(np.concatenate([rows[at - start].to_numpy() + end for rows, at, start, end in numbers]))

    def _place_cases(self, frames: Frames, models: Array, cases: Array) -> list[int]:
        """Notes where each model has each case, and returns how many it has."""
        if len(self.models) * len(self._first) > max(4 * len(cases), 10**7):
            raise self._no_shared_cases(np.bincount(models))
        self._cases = cases.astype(np.int32)
        self._positions = np.full((len(self.models), len(self._first)), -1, np.int32)
        self._positions[models, cases] = positions = np.arange(len(cases), dtype=np.int32)
        has = self._positions >= 0
        if np.count_nonzero(has) < len(cases):
            at = int((self._positions[models, cases] != positions).argmax())
            raise self._twice(frames, self.models[models[at]], at, int(self._positions[models[at], cases[at]]))
        if not has.all(axis=0).any():
            raise self._no_shared_cases(np.bincount(models))
        return [int(np.count_nonzero(own)) for own in has]

    def _no_shared_cases(self, sizes: Array) -> CutlineError:
        what = f"values of {listed(self.shape.by)}" if self.shape.by else "files"
        advice = self._stray_name(sizes) or "If they are parts of one table, open them as one."
        return CutlineError(
            f'The {what} have different cases, by "{self.shape.id}", so they cannot be compared as models. {advice}',
            field="id",
        )

    def _stray_name(self, sizes: Array) -> str:
        """Advice, where a model has so few rows that its name may be a slip. `sizes` are each model's rows."""
        model, size = int(sizes.argmin()), int(sizes.min())
        if not self.shape.by or size > STRAY_SHARE * sizes.max():
            return ""
        place = self._place(self._model_starts[model])
        where = place if size == 1 else f"the first is {place}"
        return f'"{self.models[model]}" has only {counted(size, "row")} ({where}): is that name damaged or misspelt?'

    def _twice(self, frames: Frames, model: str, at: int, again: int) -> CutlineError:
        keys = filter(None, (self.shape.id, self.shape.repeat, self.shape.fold))
        same = {name: _joined(frames, name).iloc[[at, again]].map(cell_text).unique() for name in keys}
        case = ", ".join(f"{name} = {texts[0]}" for name, texts in same.items() if len(texts) == 1)
        return CutlineError(
            f'The model "{model}" has a case twice ({case}): in {self._place(at)} and {self._place(again)}. '
            "Choose the column that tells those rows apart, as the repeat or as part of the model's name.",
            "Those are --repeat and --model-column. For several cases with one ID, give --by-row-order.",
            field="id",
        )

    def _name_columns(self) -> None:
        shape, first = self.shape, self._parts[0]
        values = shape.values if shape.by or len(self._parts) > 1 else ()
        shared = [name for name in first.names if name not in (*values, *shape.by)]
        self.spread: dict[str, tuple[int, str]] = {}  # for each model's column, that model and the long column
        self.columns_for: dict[str, list[str]] = {value: [] for value in values}  # in the order of `models`
        for at, model in enumerate(self.models):
            for value in values:
                name = model if value == values[0] and shape.is_one_column else f"{model}: {value}"
                while name in shared or name in self.spread:
                    name += " (model)"
                self.spread[name] = at, value
                self.origins[name] = LongColumn(model, value)
                self.columns_for[value].append(name)
        self.names = [*self.spread, *shared, *([self.repeat] if self._repeats and self.repeat else [])]
        self.value_labels = dict(first.value_labels)
        for name in self.spread:
            table, value = self._origin(name)
            if value in table.value_labels:
                self.value_labels[name] = table.value_labels[value]

    def _make_head(self, frames: Frames) -> None:
        index, columns = self._index[:PREVIEW_ROWS], {}
        for name in self.names:
            if name in self.spread or name in frames[0] or name == self.repeat:
                columns[name] = self._column(frames, name, PREVIEW_ROWS)
            else:
                columns[name] = as_text(self._parts[0].head[name]).reindex(index)
        self.head = pd.DataFrame(columns)

    def _column(self, frames: Frames, name: str, most: int | None = None) -> "pd.Series[Any]":
        column: pd.Series[Any]
        if self._repeats and name == self.repeat:
            column = pd.Series(self._repeats.names, dtype="str").take(self._repeats.codes[:most])
        elif self._grid:
            start = self._model_starts[self.spread[name][0]] if name in self.spread else 0
            column = frames[0][self._origin(name)[1]].iloc[self._grid.rows(start)].iloc[:most]
            if name not in self.spread or self._grid.offsets.step > 1:  # or it would keep the long column, or have gaps
                column = column.copy()
        elif name in self.spread:
            model, value = self.spread[name]
            at, positions = self._part_of[model], self._positions[model, :most]
            column = frames[at][value].take(np.maximum(positions - self._starts[at], 0))
            if positions.min() < 0:
                column = (column.astype(object) if column.dtype.kind == "b" else column).where(positions >= 0)
        else:
            column = _joined(frames, name).take(self._first[:most])
        return column.set_axis(self._index[:most])

    def read(self, progress: Progress, names: Collection[str], numbers: Collection[str] = ()) -> Cells:
        return self._read(progress, [name for name in self.names if name in names], numbers)

    def _read(self, progress: Progress, names: list[str], numbers: Collection[str]) -> Cells:
        long = {name: self._origin(name)[1] for name in names if not (self._repeats and name == self.repeat)}
        texts = {own for name, own in long.items() if name not in numbers}
        kept = self._kept or [pd.DataFrame(index=rows) for rows in self._rows]
        frames = kept
        unread = {own for own in long.values() if own not in kept[0]} | (texts & self._as_numbers)
        if unread:
            fresh = self._frames(progress, unread, unread - texts)
            frames = [
                pd.concat([old.drop(columns=list(unread), errors="ignore"), new], axis=1)
                for old, new in zip(kept, fresh, strict=True)
            ]
        paired_by = () if self.shape.by_row_order else (self.shape.id, self.shape.repeat)
        shared = [name for name in long if name not in self.spread and name not in paired_by]
        conflicts = {name: cause for name in shared if (cause := self._conflict(frames, name))}
        columns = {name: self._column(frames, name) for name in names}
        return Cells(pd.DataFrame(columns, self._index, copy=False), conflicts=conflicts)

    def _conflict(self, frames: Frames, name: str) -> str | None:
        column = _joined(frames, name)
        if self._grid and self._grid.agrees_in(column):
            return None
        of_rows = self._grid.cases() if self._grid else self._cases
        leaders = self._first.astype(np.int32).take(of_rows)
        if not len(rows := differing(column, leaders)):
            return None
        cells = (f'"{cell_text(column.iloc[at])}" in {self._place(at)}' for at in (leaders[rows[0]], rows[0]))
        cases = counted(len(np.unique(of_rows[rows])), "case")
        return (
            f'"{name}" differs between the rows of {cases}, such as {" and ".join(cells)}. '
            "All of a case's rows must agree in it. Check that the rows are paired rightly."
        )

    def _origin(self, name: str) -> tuple[Table, str]:
        if name not in self.spread:
            return self._parts[0], name
        model, value = self.spread[name]
        return self._parts[self._part_of[model]], value

    def as_labels(self, column: "pd.Series[Any]", own_name: str, role: Field) -> Labels:
        table, name = self._origin(own_name)
        return table.as_labels(column, name, role)

    def as_numbers(self, column: "pd.Series[Any]", own_name: str) -> Numbers:
        table, name = self._origin(own_name)
        return table.as_numbers(column, name)

    def as_dates(self, column: "pd.Series[Any]", own_name: str) -> Dates:
        table, name = self._origin(own_name)
        return table.as_dates(column, name)

    def release(self) -> None:
        self._kept = None
        for table in self._parts:
            table.release()


def _has_few_values(column: "pd.Series[Any]") -> bool:
    return len(distinct_values(column)[1]) <= FEW_VALUES


def _joined(frames: Frames, name: str) -> "pd.Series[Any]":
    columns = [frame[name] for frame in frames]
    if len({column.dtype for column in columns}) > 1 and any(column.dtype.kind not in "fiu" for column in columns):
        columns = list(map(as_text, columns))
    return columns[0] if len(columns) == 1 else pd.concat(columns, ignore_index=True)


def _coded_in(frames: Frames, name: str, rows: range) -> Coded:
    column = _joined(frames, name)
    if rows.step > 1 and len(rows) <= limits.MODELS:  # to step through text, Arrow would first copy all of it
        return coded(pd.concat([column.iloc[at : at + 1] for at in rows]))
    return coded(column.iloc[rows.start : rows.stop : rows.step])


def _named(parts: Sequence[Table]) -> list[str]:
    """After the files or, where those have one name, after their folders."""
    paths = [table.source.path.absolute() if table.source.path else Path(table.name) for table in parts]
    stems = [Path(path.name.removesuffix(".gz")).stem for path in paths]
    folders = [path.parent.name for path in paths]
    for names in (stems, folders, [f"{path.parent.name}/{path.name}" for path in paths]):
        if len(set(names)) == len(names):
            return names
    return [f"{stem} {number}" for number, stem in enumerate(stems, 1)]
