"""Which rows of a dataset are analysed, and the cause for each row that is not."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cutline.data.filtering import rows_where
from cutline.errors import CutlineError, Field
from cutline.notes import Note
from cutline.progress import Progress
from cutline.reading.dataset import Dataset
from cutline.reading.ids import any_repeated, number_ids
from cutline.reading.labels import Labels
from cutline.reading.table import LeftOut
from cutline.setup.conditions import Condition, in_words
from cutline.setup.names import Names
from cutline.setup.setup import Split
from cutline.statistics.decimals import widened
from cutline.statistics.sample import Sample
from cutline.statistics.tally import Array
from cutline.text import counted, exact, listed, percent
from cutline.vocabulary import joined, phrase

NEITHER, MISSING = -1, -2  # in place of a row's role, which is 0 or more
LARGEST_AMOUNT = 1e30  # products of several must stay within floats


class Filtered(NamedTuple):
    conditions: tuple[Condition, ...]
    rows_meeting: int
    rows_failing: int
    cases_failing: int


@dataclass(frozen=True, eq=False)
class KeptRows:
    dataset: Dataset
    kept: Array | None  # positions in the dataset; None where every row is kept
    left_out: tuple[LeftOut, ...]
    notes: tuple[Note, ...]
    split: Split | None
    weight: str | None = None  # the column of the sampling weights
    filtered: Filtered | None = None
    names: Names = field(default_factory=Names)
    amount: str | None = None  # the column of the positives' amounts

    @property
    def excluded(self) -> int:
        return sum(group.cases for group in self.left_out)

    @property
    def rows_left_out(self) -> int:
        return sum(len(group.row_numbers) for group in self.left_out)

    @property
    def cases_read(self) -> int:
        counts = self.dataset.counts
        return len(self.dataset.rows) if counts is None else int(counts.clip(0).sum())

    @property
    def unmatched(self) -> list[LeftOut]:
        """The rows of added files that found no case."""
        return [group for groups in self.dataset.surplus.values() for group in groups]

    def is_unmatched(self, group: LeftOut) -> bool:
        return any(group is other for other in self.unmatched)

    @property
    def biases(self) -> list[str]:
        """The notes that come before any result."""
        return [note.text for note in self.notes if note.is_bias]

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

    def are_those_of(self, other: "KeptRows") -> bool:
        if (self.weight, self.amount) != (other.weight, other.amount):
            return False
        if self.kept is None or other.kept is None:
            return self.dataset is other.dataset and self.kept is other.kept
        return self.dataset is other.dataset and np.array_equal(self.kept, other.kept)

    def sample(self, truth: Array) -> Sample:
        """`truth` has an entry for every row of the dataset."""
        dataset = self.dataset
        sample = Sample(self.of_kept(truth), None if dataset.counts is None else self.of_kept(dataset.counts))
        if self.weight:
            sample = replace(sample, weight=widened(self.of_kept(dataset.numbers[self.weight].values)))
        if self.amount:  # a case that is not positive may hold anything
            amounts = widened(self.of_kept(dataset.numbers[self.amount].values))
            sample = replace(sample, amount=np.where((amounts >= 0) & (amounts <= LARGEST_AMOUNT), amounts, 0.0))
        if (ids := self.ids) is not None and (sample.n > sample.rows or any_repeated(ids)):
            return replace(sample, cluster=number_ids(ids))
        return sample

    @property
    def ids(self) -> Any:
        """An Arrow array; None without an ID column."""
        ids = self.dataset.ids
        return ids if ids is None or self.kept is None else ids.take(self.kept)

    def take(self, rows: Array) -> "KeptRows":
        return replace(self, kept=self.in_dataset(rows), left_out=(), notes=())

    def in_words(self, *conditions: Condition) -> str:
        return in_words(conditions, self.names, self.dataset.request.truth)

    @property
    def context(self) -> dict[str, str]:
        return {"Rows": self.in_words(*self.filtered.conditions)} if self.filtered else {}

    @property
    def filter_summary(self) -> str:
        if (filtered := self.filtered) is None:
            return ""
        share = f"{filtered.rows_meeting:,} of {counted(len(self.dataset.rows), 'row')}"
        return f"{share}: {self.in_words(*filtered.conditions)}"

    @property
    def among(self) -> str:
        """A clause that states the filter."""
        return f", among the rows where {self.in_words(*self.filtered.conditions)}" if self.filtered else ""

    @property
    def side(self) -> str:
        """A clause that says which rows these are: the filter, and the side of a split."""
        if (split := self.split) is None:
            return self.among
        return f"{self.among}, {'in' if split.held_out else 'without'} the rows where {self.in_words(split.condition)}"

    def notes_for(self, sample: Sample) -> list[Note]:
        """On how the rows were read."""
        notes = []
        if sample.cluster is not None:
            ids = counted(sample.clusters, "ID")
            notes.append(
                Note(phrase(f"IDs repeat: the {sample.n:,} cases come from {ids}. Intervals and tests allow for that."))
            )
        if self.weight:
            text = 'The cases are weighted by "{name}". Counts are sums of weights; intervals reflect the rows.'
            notes.append(Note(phrase(text, name=self.weight)))
        if self.excluded > sample.n / 10:
            share = percent(self.excluded / (self.excluded + sample.n), 0)
            text = phrase(
                f"{share} of the cases were left out. If they differ from the rest, the results do not hold for them."
            )
            notes.append(Note(joined(" ", [text, self.left_out_summary]), warns=True, is_private=True, in_general=text))
        elif self.left_out:
            notes.append(Note(self.left_out_summary, is_private=True))
        return notes + [note for note in self.notes if not note.is_bias]


class RowFilter:
    """Takes rows out, each under the first cause that applies to it."""

    def __init__(self, dataset: Dataset, used_columns: Iterable[str] = (), names: Names | None = None) -> None:
        self.dataset, self.names = dataset, names or Names()
        self._filtered: Filtered | None = None
        self.in_filter: Array | bool = True  # on either side of a split
        self._split: Split | None = None
        self._weight: str | None = None
        self._amount: str | None = None
        self.notes = list(dataset.notes)
        files, count = dataset.files, dataset.request.count
        used = {files.tables[0], *(files.columns[name][0] for name in (*used_columns, count) if name)}
        self._tables = [table for table in files.tables if table in used]
        self._start_with(np.ones(len(dataset.rows), dtype=bool))
        self._surplus = [group for table in self._tables for group in dataset.surplus.get(table, [])]
        self.left_out += self._surplus

    def _start_with(self, rows: Array) -> None:
        self.left_out: list[LeftOut] = []
        self.kept: Array = rows if self.dataset.counts is None else rows & (self.dataset.counts != 0)
        for table in self._tables:
            for cause, unusable in self.dataset.unusable[table].items():
                self.remove(cause, unusable)

    def remove(self, cause: str, rows: Array, texts: "pd.Series[Any] | None" = None) -> None:
        if len(rows := rows[self.kept[rows]]):
            self.kept[rows] = False
            counts, first = self.dataset.counts, self.dataset.files.tables[0]
            cases = len(rows) if counts is None else int(np.abs(counts[rows]).sum())
            held = None if texts is None else texts.loc[rows]
            self.left_out.append(
                LeftOut(self.names.in_text(cause), first.name, self.dataset.rows[rows].to_numpy(), cases, held)
            )

    def keep(self, progress: Progress, where: tuple[Condition, ...], split: Split | None, is_new: bool) -> None:
        """Comes first. Rows that fail the filter, or lie on the other side of the split, are not left out."""
        dataset = self.dataset
        match = rows_where(progress, dataset, where, strict=not is_new)
        if not match.meets.any():
            raise CutlineError(f"No row has {in_words(where)}.")
        ours, unknown = ~match.fails, [*match.unknown.items()]
        self.notes += match.notes
        judged = {dataset.request.truth, *(dataset.request.numbers - dataset.request.measures)}
        if any(one.column in judged and (one.is_ordered or one.column in dataset.numbers) for one in where):
            text = "The filter picks rows by outcome or by score, so the results hold only for such rows."
            self.notes.append(Note(text, warns=True))
        if where:
            self.in_filter = match.meets
            failing = match.fails if dataset.counts is None else match.fails & (dataset.counts != 0)
            cases = failing.sum() if dataset.counts is None else dataset.counts[failing].clip(0).sum()
            self._filtered = Filtered(where, int(match.meets.sum()), int(failing.sum()), int(cases))
        if split:
            self._split, side = split, rows_where(progress, dataset, [split.condition])
            if not ((side.meets & match.meets).any() and (side.fails & match.meets).any()):
                among = f" Look at those with {in_words(where)}." if where else ""
                raise CutlineError(f"To split the rows, some must have {split.condition}, and some not.{among}")
            ours &= side.meets == split.held_out
            unknown += side.unknown.items()
        self._start_with(ours)
        for cause, rows in unknown:
            self.remove(cause, np.flatnonzero(rows))
        if not split:  # those of an added file are on neither side
            self.left_out += self._surplus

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
        if self.dataset.counts is not None:
            self.remove(f'"{self.dataset.request.count}" is missing', np.flatnonzero(self.dataset.counts < 0))

    def weigh_by(self, name: str) -> None:
        self._weight, weights = name, self.amounts(name, "a weight", "weight")
        self.remove(f'"{name}" is 0', np.flatnonzero(weights == 0))

    def price_by(self, name: str | None, is_positive: Array) -> None:
        """Only the positives need an amount."""
        if name:
            self._amount, others = name, self.kept & ~is_positive
            self.kept &= is_positive
            self.amounts(name, "an amount", "amount")
            self.kept |= others

    def amounts(self, name: str, what: str, field: Field, remedy: str = "") -> Array:
        """Like `numbers`, for a column that must hold exact values of 0 or more."""
        values, numbers = self.numbers(name, remedy, field), self.dataset.numbers[name]
        is_wrong = (values < 0) | (values > LARGEST_AMOUNT) | ((values > 0) & (values < 1 / LARGEST_AMOUNT))
        is_wrong[numbers.below] = is_wrong[numbers.above] = True
        if (is_wrong := is_wrong & self.kept).any():
            at = int(is_wrong.argmax())
            held = "a < or >" if at in numbers.below or at in numbers.above else exact(values[at])
            rule = "0 or more" if values[at] < 0 else "an exact number of an ordinary size"
            raise CutlineError(
                f'"{name}" holds {held} in row {self.dataset.rows[at]}, but {what} is {rule}.', field=field
            )
        return values

    def numbers(self, name: str, remedy: str = "", field: Field = "models") -> Array:
        """A column's values, less the rows that have none. `remedy` is for a column of text."""
        numbers = self.dataset.numbers[name]
        missing = np.flatnonzero(np.isnan(numbers.values))
        field = "truth" if name == self.dataset.request.truth else field
        if len(missing) == len(numbers.values) and not len(numbers.texts):
            cause = f'Column "{name}" is empty. If it holds formulas, open the file in a spreadsheet and save it.'
            raise CutlineError(cause, field=field)
        if len(missing) == len(numbers.values):
            cause = f'Column "{name}" holds no numbers, but text such as {listed(numbers.texts.unique()[:3])}.'
            raise CutlineError(cause, remedy, field)
        self.notes += numbers.notes
        unreadable = numbers.unreadable
        kind = "date" if name in self.dataset.request.dates else "number"
        self.remove(f'"{name}" is not a {kind}', unreadable.index.to_numpy(dtype=int), unreadable)
        self.remove(f'"{name}" is missing', missing)
        return numbers.values

    def labels_in_use(self, labels: Labels) -> list[int]:
        """Labels on rows that are already left out, such as a repeated header, do not count."""
        codes = labels.codes if self.kept.all() else labels.codes.compress(self.kept)
        used: list[int] = np.flatnonzero(np.bincount(codes + 1, minlength=len(labels.names) + 1)[1:]).tolist()
        return used

    def finish(self) -> KeptRows:
        if not self.kept.any():
            causes = listed([group.cause for group in self.left_out] or ["every count is 0"], quote=False)
            raise CutlineError(f"No row can be analysed: {causes}.", field="models")
        kept = None if self.kept.all() else np.flatnonzero(self.kept)
        notes = tuple(note.reworded(self.names.in_text) for note in dict.fromkeys(self.notes))
        left_out = tuple(self.left_out)
        return KeptRows(
            self.dataset, kept, left_out, notes, self._split, self._weight, self._filtered, self.names, self._amount
        )


def _describe_left_out(rows: KeptRows) -> str:
    causes = []
    for group in rows.left_out:
        texts = "" if group.texts is None else f" ({listed(group.texts.unique()[:1000], most=4)})"
        where = f" of {group.file}" if len(rows.dataset.files.tables) > 1 else ""
        which = f"Row {group.row_numbers[0]}" if len(group.row_numbers) == 1 else f"{len(group.row_numbers):,} rows"
        causes.append(f"{which}{where}: {group.cause}{texts}.")
    cases = f" ({counted(rows.excluded, 'case')})" if rows.excluded != rows.rows_left_out else ""
    return joined(" ", [phrase(f"{counted(rows.rows_left_out, 'row')}{cases} left out."), *causes])


def label_totals(dataset: Dataset, among: Array | bool = True) -> dict[str, int]:
    """The cases with each outcome label, among rows that some model has a prediction for."""
    outcome = dataset.labels[dataset.request.truth]
    predicted = [~np.isnan(own.values) for name, own in dataset.numbers.items() if name not in dataset.request.measures]
    others = {dataset.request.truth, *dataset.request.folding}
    predicted += [labels.codes >= 0 for name, labels in dataset.labels.items() if name not in others]
    usable = RowFilter(dataset).kept & among & (np.logical_or.reduce(predicted) if predicted else True)
    weights = None if dataset.counts is None else dataset.counts.clip(0).compress(usable)
    totals = np.bincount(outcome.codes.compress(usable) + 1, weights, len(outcome.names) + 1)[1:]
    return {label: int(total) for label, total in zip(outcome.names, totals, strict=True) if total}
