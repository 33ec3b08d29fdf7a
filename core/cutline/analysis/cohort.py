"""The rows that are analysed, and the cause for each row that is not."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cutline.analysis.classes import MISSING, NEITHER, POSITIVE, Classes, resolve_classes, roles_of_predictions
from cutline.analysis.model import Cases, Model
from cutline.errors import CutlineError
from cutline.progress import Progress
from cutline.reading.dataset import Dataset, LeftOut
from cutline.reading.ids import any_repeated, number_ids
from cutline.reading.labels import Labels, label_key
from cutline.setup import Columns, ModelColumn, Split
from cutline.statistics.tally import Array
from cutline.text import counted, listed


@dataclass(frozen=True, eq=False)
class Cohort:
    dataset: Dataset
    classes: Classes
    cases: Cases
    models: dict[str, Model]
    kept: Array | None  # positions in the dataset; None where every row is kept
    left_out: tuple[LeftOut, ...]
    notes: tuple[str, ...]
    split: Split | None

    @property
    def excluded(self) -> int:
        return sum(group.cases for group in self.left_out)

    @property
    def rows_left_out(self) -> int:
        return sum(len(group.row_numbers) for group in self.left_out)

    @cached_property
    def left_out_summary(self) -> str:
        return _describe_left_out(self)

    def in_dataset(self, rows: Any) -> Any:
        return rows if self.kept is None else self.kept[rows]

    @cached_property
    def baseline(self) -> Model:
        """The model that always answers the commoner class."""
        answer = self.cases.positives > self.cases.negatives
        column = ModelColumn(f"Always {self.classes.name(answer)}", predicts_labels=True)
        return Model(column, self.cases, np.broadcast_to(np.float32(answer), self.cases.truth.shape))


class _Sieve:
    """Takes rows out, each under the first cause that applies to it."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self.left_out: list[LeftOut] = []
        self.kept = np.ones(len(dataset.rows), dtype=bool) if dataset.counts is None else dataset.counts != 0

    def remove(self, cause: str, rows: Array, texts: "pd.Series[Any] | None" = None) -> None:
        if len(rows := rows[self.kept[rows]]):
            self.kept[rows] = False
            counts, first = self._dataset.counts, self._dataset.files.tables[0]
            cases = len(rows) if counts is None else int(np.abs(counts[rows]).sum())
            held = None if texts is None else texts.loc[rows]
            self.left_out.append(LeftOut(cause, first.name, self._dataset.rows[rows].to_numpy(), cases, held))

    def keep_side(self, split: Split, labels: Labels) -> None:
        """The other side's rows are not left out: they are analysed apart."""
        if label_key(split.value) not in labels.keys or len(labels.names) < 2:
            raise CutlineError(
                f'To split the rows, "{split.column}" must hold "{split.value}" and another value. '
                f"It holds {listed(labels.names)}."
            )
        is_held_out = labels.mapped([key == label_key(split.value) for key in labels.keys], False)
        self.kept &= is_held_out == split.held_out
        self.remove(f'"{split.column}" is missing', np.flatnonzero(labels.codes < 0))

    def remove_by_label(self, name: str, labels: Labels, roles: list[int], neither: str) -> Array:
        """Returns each row's role."""
        by_row = labels.mapped(roles, MISSING, np.int8)
        if by_row.min() < 0:
            self.remove(f'"{name}" is missing', np.flatnonzero(by_row == MISSING))
            rows = np.flatnonzero(by_row == NEITHER)
            self.remove(f'"{name}" is {neither}', rows, pd.Series(np.array(labels.names)[labels.codes[rows]], rows))
        return by_row


def build_cohort(
    progress: Progress,
    dataset: Dataset,
    columns: Columns,
    hidden: frozenset[str],
    split: Split | None = None,
    previous: Cohort | None = None,
) -> Cohort:
    """Models of `previous` are used again where their rows are the same, so that nothing is sorted twice."""
    shown = [model for model in columns.models if model.name not in hidden]
    sieve = _sieve_for(dataset, {columns.truth, columns.count or columns.truth, *(model.name for model in shown)})
    if split:
        sieve.keep_side(split, dataset.labels_of(progress, split.column))
    outcome = dataset.labels[columns.truth]
    classes = resolve_classes(columns, outcome.names, occurring_labels(dataset))
    roles = [classes.role(label) for label in outcome.names]
    truth = sieve.remove_by_label(columns.truth, outcome, roles, "neither positive nor negative") == POSITIVE
    if dataset.counts is not None:
        sieve.remove(f'"{columns.count}" is missing', np.flatnonzero(dataset.counts < 0))
    notes = [*dataset.notes, *outcome.notes]
    scores = {model: _scores(dataset, model, classes, bool(columns.negatives), sieve, notes) for model in shown}
    if not sieve.kept.any():
        causes = listed([group.cause for group in sieve.left_out] or ["every count is 0"], quote=False)
        raise CutlineError(f"No row can be analysed: {causes}.", field="models")

    kept = None if sieve.kept.all() else np.flatnonzero(sieve.kept)
    rows: Any = slice(None) if kept is None else kept
    if previous and (previous.dataset, previous.classes) == (dataset, classes) and _same(previous.kept, kept):
        cases, known = previous.cases, {model.column: model for model in previous.models.values()}
    else:
        cases, known = _cases(dataset, truth, kept), {}
    progress(0.0)
    models = {model.name: known.get(model) or Model(model, cases, scores[model][rows]) for model in shown}
    return Cohort(dataset, classes, cases, models, kept, tuple(sieve.left_out), tuple(dict.fromkeys(notes)), split)


def label_totals(dataset: Dataset) -> dict[str, int]:
    """The cases with each outcome label, among rows that some model has a prediction for."""
    outcome = dataset.labels[dataset.wanted.truth]
    predicted = [~np.isnan(numbers.values) for numbers in dataset.numbers.values()]
    predicted += [labels.codes >= 0 for labels in dataset.labels.values() if labels is not outcome]
    usable = _sieve_for(dataset, set()).kept & (np.logical_or.reduce(predicted) if predicted else True)
    weights = None if dataset.counts is None else dataset.counts.clip(0).compress(usable)
    totals = np.bincount(outcome.codes.compress(usable) + 1, weights, len(outcome.names) + 1)[1:]
    return {label: int(total) for label, total in zip(outcome.names, totals, strict=True) if total}


def occurring_labels(dataset: Dataset) -> list[str]:
    """A stray label on rows that are left out anyway is no third class."""
    names = dataset.labels[dataset.wanted.truth].names
    return list(names if len(names) <= 2 else label_totals(dataset))


def _sieve_for(dataset: Dataset, used_columns: set[str]) -> _Sieve:
    sieve = _Sieve(dataset)
    used = {dataset.files.tables[0], *(dataset.files.columns[name][0] for name in used_columns)}
    for table in filter(used.__contains__, dataset.files.tables):
        for cause, rows in dataset.unusable[table].items():
            sieve.remove(cause, rows)
        sieve.left_out += dataset.surplus.get(table, [])
    return sieve


def _same(first: Array | None, second: Array | None) -> bool:
    return first is second if first is None or second is None else np.array_equal(first, second)


def _cases(dataset: Dataset, truth: Array, kept: Array | None) -> Cases:
    rows: Any = slice(None) if kept is None else kept
    cases = Cases(truth[rows], None if dataset.counts is None else dataset.counts[rows])
    if dataset.ids is not None:
        ids = dataset.ids if kept is None else dataset.ids.take(kept)
        if cases.n > len(cases.truth) or any_repeated(ids):
            return Cases(cases.truth, cases.counts, number_ids(ids))
    return cases


def _scores(
    dataset: Dataset, model: ModelColumn, classes: Classes, others_allowed: bool, sieve: _Sieve, notes: list[str]
) -> Array:
    if model.predicts_labels or model.grades:
        labels = dataset.labels[model.name]
        notes += labels.notes
        if model.grades:
            order = [label_key(grade) for grade in model.grades]
            roles = [order.index(key) + 1 if key in order else NEITHER for key in labels.keys]
            return sieve.remove_by_label(model.name, labels, roles, "not one of the ordered grades").astype(float)
        # Labels on rows that are already left out, such as a repeated header, do not count.
        used = np.flatnonzero(np.bincount(labels.codes.compress(sieve.kept) + 1, minlength=len(labels.names) + 1)[1:])
        found, note = roles_of_predictions(model.name, [labels.names[code] for code in used], classes, others_allowed)
        notes += filter(None, [note])
        roles = [dict(zip(used.tolist(), found, strict=True)).get(code, NEITHER) for code in range(len(labels.names))]
        return sieve.remove_by_label(model.name, labels, roles, "neither positive nor negative").astype(np.float32)
    numbers = dataset.numbers[model.name]
    missing = np.flatnonzero(np.isnan(numbers.values))
    if len(missing) == len(numbers.values) and not len(numbers.unreadable):
        cause = f'Column "{model.name}" is empty. If it holds formulas, open the file in a spreadsheet and save it.'
        raise CutlineError(cause, field="models")
    if len(missing) == len(numbers.values):
        raise CutlineError(
            f'Column "{model.name}" holds no numbers, but text such as {listed(numbers.unreadable.unique()[:3])}.',
            f"For predicted classes use --predicted; for grades, give --grades {model.name}=LOWEST,...,HIGHEST.",
            field="models",
        )
    notes += numbers.notes
    sieve.remove(f'"{model.name}" is not a number', numbers.unreadable.index.to_numpy(dtype=int), numbers.unreadable)
    sieve.remove(f'"{model.name}" is missing', missing)
    return numbers.values


def _describe_left_out(cohort: Cohort) -> str:
    causes = []
    for group in cohort.left_out:
        texts = "" if group.texts is None else f" ({listed(group.texts.unique()[:1000], most=4)})"
        where = f" of {group.file}" if len(cohort.dataset.files.tables) > 1 else ""
        rows = f"Row {group.row_numbers[0]}" if len(group.row_numbers) == 1 else f"{len(group.row_numbers):,} rows"
        causes.append(f"{rows}{where}: {group.cause}{texts}.")
    cases = f" ({counted(cohort.excluded, 'case')})" if cohort.excluded != cohort.rows_left_out else ""
    return f"{counted(cohort.rows_left_out, 'row')}{cases} left out. " + " ".join(causes)
