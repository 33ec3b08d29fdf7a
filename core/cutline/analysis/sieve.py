"""Which rows of a dataset are analysed, and the cause for each row that is not."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cutline.analysis.classes import MISSING, NEITHER
from cutline.analysis.model import Outcomes
from cutline.errors import CutlineError, Field
from cutline.reading.dataset import Dataset
from cutline.reading.ids import any_repeated, number_ids
from cutline.reading.labels import Labels, matching
from cutline.reading.table import LeftOut
from cutline.setup import Split
from cutline.statistics.tally import Array
from cutline.text import Bias, Particular, counted, listed


@dataclass(frozen=True, eq=False)
class Sifted:
    dataset: Dataset
    kept: Array | None  # positions in the dataset; None where every row is kept
    left_out: tuple[LeftOut, ...]
    notes: tuple[str, ...]
    split: Split | None

    @property
    def rows(self) -> dict[str, Any]:
        """What a cohort of these same rows is made from."""
        return {field.name: getattr(self, field.name) for field in fields(Sifted)}

    @property
    def excluded(self) -> int:
        return sum(group.cases for group in self.left_out)

    @property
    def rows_left_out(self) -> int:
        return sum(len(group.row_numbers) for group in self.left_out)

    @property
    def biases(self) -> list[str]:
        """The notes that come before any result."""
        return [note for note in self.notes if isinstance(note, Bias)]

    @cached_property
    def left_out_summary(self) -> str:
        return _describe_left_out(self)

    def in_dataset(self, rows: Any) -> Any:
        return rows if self.kept is None else self.kept[rows]

    def of_kept(self, column: Array) -> Array:
        return column if self.kept is None else column[self.kept]

    def bounds_of(self, name: str) -> Array | None:
        """For each kept row: -1 for a cell such as <10, 1 for >50, and else 0. None where the column has neither."""
        numbers = self.dataset.numbers.get(name)
        if numbers is None or not len(numbers.below) + len(numbers.above):
            return None
        bounds = np.zeros(len(numbers.values), dtype=np.int8)
        bounds[numbers.below], bounds[numbers.above] = -1, 1
        return self.of_kept(bounds)

    def has_rows_of(self, other: "Sifted") -> bool:
        if self.kept is None or other.kept is None:
            return self.dataset is other.dataset and self.kept is other.kept
        return self.dataset is other.dataset and np.array_equal(self.kept, other.kept)

    def outcomes(self, truth: Array) -> Outcomes:
        """`truth` has an entry for every row of the dataset."""
        dataset = self.dataset
        cases = Outcomes(self.of_kept(truth), None if dataset.counts is None else self.of_kept(dataset.counts))
        if dataset.ids is not None:
            ids = dataset.ids if self.kept is None else dataset.ids.take(self.kept)
            if cases.n > len(cases.truth) or any_repeated(ids):
                return Outcomes(cases.truth, cases.counts, number_ids(ids))
        return cases


class Sieve:
    """Takes rows out, each under the first cause that applies to it."""

    def __init__(self, dataset: Dataset, used_columns: Iterable[str] = ()) -> None:
        self._dataset = dataset
        self.notes = list(dataset.notes)
        files, count = dataset.files, dataset.wanted.count
        used = {files.tables[0], *(files.columns[name][0] for name in (*used_columns, count) if name)}
        self._tables = [table for table in files.tables if table in used]
        self._start_with(np.ones(len(dataset.rows), dtype=bool))
        self.left_out += [group for table in self._tables for group in dataset.surplus.get(table, [])]

    def _start_with(self, rows: Array) -> None:
        self.left_out: list[LeftOut] = []
        self.kept: Array = rows if self._dataset.counts is None else rows & (self._dataset.counts != 0)
        for table in self._tables:
            for cause, unusable in self._dataset.unusable[table].items():
                self.remove(cause, unusable)

    def remove(self, cause: str, rows: Array, texts: "pd.Series[Any] | None" = None) -> None:
        if len(rows := rows[self.kept[rows]]):
            self.kept[rows] = False
            counts, first = self._dataset.counts, self._dataset.files.tables[0]
            cases = len(rows) if counts is None else int(np.abs(counts[rows]).sum())
            held = None if texts is None else texts.loc[rows]
            self.left_out.append(LeftOut(cause, first.name, self._dataset.rows[rows].to_numpy(), cases, held))

    def keep_side(self, split: Split, labels: Labels) -> None:
        """Comes first. Neither the other side's rows nor an added file's surplus ones are left out of this side."""
        held_out = matching(labels.names)(split.value)
        if held_out not in labels.keys or len(labels.names) < 2:
            raise CutlineError(
                f'To split the rows, "{split.column}" must hold "{split.value}" and another value. '
                f"It holds {listed(labels.names)}."
            )
        is_held_out = labels.mapped([key == held_out for key in labels.keys], False)
        self._start_with(is_held_out == split.held_out)
        self.remove(f'"{split.column}" is missing', np.flatnonzero(labels.codes < 0))

    def remove_by_label(
        self, name: str, labels: Labels, roles: list[int], neither: str, if_missing: int = MISSING
    ) -> Array:
        """Returns each row's role."""
        self.notes += labels.notes
        by_row = labels.mapped(roles, if_missing, np.int8 if max(roles, default=0) < 128 else np.int16)
        if by_row.min() < 0:
            self.remove(f'"{name}" is missing', np.flatnonzero(by_row == MISSING))
            rows = np.flatnonzero(by_row == NEITHER)
            self.remove(f'"{name}" is {neither}', rows, pd.Series(np.array(labels.names)[labels.codes[rows]], rows))
        return by_row

    def remove_uncounted(self) -> None:
        if self._dataset.counts is not None:
            self.remove(f'"{self._dataset.wanted.count}" is missing', np.flatnonzero(self._dataset.counts < 0))

    def numbers(self, name: str, remedy: str = "") -> Array:
        """A column's values, less the rows that have none. `remedy` is for a column of text."""
        numbers = self._dataset.numbers[name]
        missing = np.flatnonzero(np.isnan(numbers.values))
        field: Field = "truth" if name == self._dataset.wanted.truth else "models"
        if len(missing) == len(numbers.values) and not len(numbers.texts):
            cause = f'Column "{name}" is empty. If it holds formulas, open the file in a spreadsheet and save it.'
            raise CutlineError(cause, field=field)
        if len(missing) == len(numbers.values):
            cause = f'Column "{name}" holds no numbers, but text such as {listed(numbers.texts.unique()[:3])}.'
            raise CutlineError(cause, remedy, field)
        self.notes += numbers.notes
        unreadable = numbers.unreadable
        self.remove(f'"{name}" is not a number', unreadable.index.to_numpy(dtype=int), unreadable)
        self.remove(f'"{name}" is missing', missing)
        return numbers.values

    def labels_in_use(self, labels: Labels) -> list[int]:
        """Labels on rows that are already left out, such as a repeated header, do not count."""
        codes = labels.codes if self.kept.all() else labels.codes.compress(self.kept)
        used: list[int] = np.flatnonzero(np.bincount(codes + 1, minlength=len(labels.names) + 1)[1:]).tolist()
        return used

    def finish(self, split: Split | None = None) -> Sifted:
        if not self.kept.any():
            causes = listed([group.cause for group in self.left_out] or ["every count is 0"], quote=False)
            raise CutlineError(f"No row can be analysed: {causes}.", field="models")
        kept = None if self.kept.all() else np.flatnonzero(self.kept)
        return Sifted(self._dataset, kept, tuple(self.left_out), tuple(dict.fromkeys(self.notes)), split)


def _describe_left_out(cohort: Sifted) -> str:
    causes = []
    for group in cohort.left_out:
        texts = "" if group.texts is None else f" ({listed(group.texts.unique()[:1000], most=4)})"
        where = f" of {group.file}" if len(cohort.dataset.files.tables) > 1 else ""
        rows = f"Row {group.row_numbers[0]}" if len(group.row_numbers) == 1 else f"{len(group.row_numbers):,} rows"
        causes.append(f"{rows}{where}: {group.cause}{texts}.")
    cases = f" ({counted(cohort.excluded, 'case')})" if cohort.excluded != cohort.rows_left_out else ""
    return Particular(f"{counted(cohort.rows_left_out, 'row')}{cases} left out. " + " ".join(causes))
