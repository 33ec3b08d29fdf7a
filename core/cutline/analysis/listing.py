"""The rows behind a cell of a matrix or of the agreement table."""

import csv
import io
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.analysis.analysis import Analysis
from cutline.analysis.cohort import Cohort
from cutline.analysis.cuts import Cut
from cutline.analysis.model import Model
from cutline.analysis.work import Work
from cutline.progress import Progress
from cutline.statistics.decimals import as_written
from cutline.statistics.tally import Array
from cutline.text import as_spreadsheet_text, exact

OUTCOMES = {(True, True): "Found", (True, False): "Missed", (False, True): "False alarm", (False, False): "Cleared"}


@dataclass(frozen=True)
class Selection:
    """Rows of one class (or both) that each named model flags (or does not)."""

    positive: bool | None = None
    flags: tuple[tuple[str, bool], ...] = ()


class Column(NamedTuple):
    kind: str  # row, id, count, truth, result or score
    model: str = ""


class Order(NamedTuple):
    column: Column
    descending: bool


Condition = tuple[Model, float, bool]


@dataclass(frozen=True, eq=False)
class Listing:
    cohort: Cohort
    rows: Array
    judge: Model  # whose result each row shows
    threshold: float

    @property
    def nbytes(self) -> int:
        return int(self.rows.nbytes)

    @cached_property
    def cases(self) -> int:
        counts = self.cohort.cases.counts
        return len(self.rows) if counts is None else int(counts[self.rows].sum())

    @property
    def columns(self) -> list[Column]:
        return self.columns_of(self.cohort)

    @property
    def headings(self) -> list[str]:
        return [self.heading(self.cohort, column) for column in self.columns]

    @staticmethod
    def columns_of(cohort: Cohort) -> list[Column]:
        dataset = cohort.dataset
        optional = [Column(kind) for kind, held in (("id", dataset.ids), ("count", dataset.counts)) if held is not None]
        scores = [Column("score", name) for name in cohort.models]
        return [Column("row"), *optional, Column("truth"), Column("result"), *scores]

    @staticmethod
    def heading(cohort: Cohort, column: Column) -> str:
        wanted = cohort.dataset.wanted
        named = {"row": "File row", "id": wanted.id, "count": wanted.count, "truth": wanted.truth, "result": "Result"}
        return named.get(column.kind) or column.model

    def as_text(self, progress: Progress, positions: Array, delimiter: str = "\t") -> str:
        """These rows with their headings, for a spreadsheet."""
        text = io.StringIO()
        writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
        writer.writerow(map(as_spreadsheet_text, self.headings))
        for start in range(0, len(positions), 2000):
            progress(start / len(positions))
            columns = (self.texts(column, positions[start : start + 2000]) for column in self.columns)
            writer.writerows(zip(*(map(as_spreadsheet_text, texts) for texts in columns), strict=True))
        return text.getvalue()

    def texts(self, column: Column, positions: Array) -> list[str]:
        rows, cohort = self.rows[positions], self.cohort
        dataset, in_dataset = cohort.dataset, cohort.in_dataset(rows)
        if column.kind == "id":
            return list(dataset.ids.take(in_dataset).fill_null("").to_pylist())
        if column.kind == "result":
            flagged = self.judge.sweep.flags(self.judge.scores[rows], self.threshold)
            return [OUTCOMES[pair] for pair in zip(cohort.cases.truth[rows].tolist(), flagged.tolist(), strict=True)]
        if labels := dataset.labels.get(column.model or (dataset.wanted.truth if column.kind == "truth" else "")):
            return [labels.names[code] for code in labels.codes[in_dataset]]
        values = _sort_keys(cohort, column, rows)
        return [_score_text(value) for value in values] if column.kind == "score" else list(map(str, values))


def describe(selection: Selection, analysis: Analysis) -> str:
    if selection.positive is None:
        return "All cases"
    name = analysis.cohort.classes.name(selection.positive)
    if len(selection.flags) == 1:
        ((model, flagged),) = selection.flags
        whose = "" if model == analysis.active.model.name else f" by {model}"
        return f"{OUTCOMES[selection.positive, flagged]}: {name}, {'flagged' if flagged else 'not flagged'}{whose}"
    verdicts = (
        f"{model} {'right' if flagged == selection.positive else 'wrong'}" for model, flagged in selection.flags
    )
    return f"{name}: {', '.join(verdicts)}"


def list_cases(
    analysis: Analysis, selection: Selection, order: Order | None, search: str, work: Work
) -> Listing | None:
    """Without an order, the most confident mistakes come first."""
    cuts = {cut.model.name: cut for cut in analysis.compared}
    conditions = tuple((cuts[name].model, cuts[name].value, flagged) for name, flagged in selection.flags)
    mistaken = [cuts[name] for name, flagged in selection.flags if flagged != selection.positive]
    judge: Cut = next(iter(mistaken or [cuts[name] for name, _ in selection.flags]), analysis.active)
    rows = len(judge.model.scores)
    return work.get_for(
        rows, _list, analysis.cohort, selection.positive, conditions, judge.model, judge.value, order, search
    )


def _list(
    progress: Progress,
    cohort: Cohort,
    positive: bool | None,
    conditions: tuple[Condition, ...],
    judge: Model,
    threshold: float,
    order: Order | None,
    search: str,
) -> Listing:
    truth = cohort.cases.truth
    chosen = np.ones(len(truth), dtype=bool) if positive is None else truth == positive
    for model, value, flagged in conditions:
        chosen &= model.sweep.flags(model.scores, value) == flagged
    rows = np.flatnonzero(chosen)
    progress(0.2)
    if search := search.strip():
        rows = rows[_matches(cohort, rows, search)]
    progress(0.5)
    if order is None or order.column.kind == "result":
        keys = _margins(judge, threshold, rows)
    else:
        keys = _sort_keys(cohort, order.column, rows)
    keys = -keys if order and order.descending else keys
    return Listing(cohort, rows[keys.argsort(kind="stable" if len(rows) <= 10**6 else None)], judge, threshold)


def _margins(model: Model, threshold: float, rows: Array) -> Array:
    """How far each score is on the right side of the threshold; below zero for every mistake."""
    scores = model.scores[rows]
    with np.errstate(invalid="ignore"):
        distance = np.fmax(np.abs(scores.astype(float) - threshold), np.finfo(float).tiny)
    margins: Array = np.where(model.sweep.flags(scores, threshold) == model.cases.truth[rows], distance, -distance)
    return margins


def _sort_keys(cohort: Cohort, column: Column, rows: Array) -> Any:
    dataset, in_dataset = cohort.dataset, cohort.in_dataset(rows)
    if column.kind == "id":
        ids = dataset.ids.take(in_dataset)
        keys = pc.rank(
            pc.utf8_lpad(ids, 18, "0") if pc.all(pc.ascii_is_decimal(ids)).as_py() else ids, tiebreaker="min"
        )
        return np.asarray(keys).astype(np.int64)
    if column.kind == "score":
        return np.asarray(cohort.models[column.model].scores[rows])
    if column.kind == "truth":
        return np.asarray(dataset.labels[dataset.wanted.truth].codes[in_dataset])
    return np.asarray(
        dataset.rows[in_dataset] if column.kind == "row" or dataset.counts is None else dataset.counts[in_dataset]
    )


def _matches(cohort: Cohort, rows: Array, search: str) -> Array:
    """Rows whose ID or outcome holds the text, or whose row number or score is that number."""
    dataset, in_dataset = cohort.dataset, cohort.in_dataset(rows)
    outcome = dataset.labels[dataset.wanted.truth]
    found = outcome.mapped([search.casefold() in key for key in outcome.keys], False)[in_dataset]
    if dataset.ids is not None:
        holds = pc.match_substring(dataset.ids, search, ignore_case=True).fill_null(pa.scalar(False))
        found |= np.asarray(holds)[in_dataset]
    try:
        number = float(search)
    except ValueError:
        return np.asarray(found)
    if not search.startswith("0"):
        found |= dataset.rows[in_dataset] == number
    for model in cohort.models.values():
        if model.has_scores and not search.startswith("00"):
            with np.errstate(over="ignore"):
                found |= model.scores[rows] == number
    return np.asarray(found)


def _score_text(score: np.float64) -> str:
    """A detection limit is held as the float next to the limit, and is shown as it was written."""
    text = exact(as_written(score))
    if len(text) > 16 and score.dtype == np.float64:
        for sign, towards in (("<", np.inf), (">", -np.inf)):
            if len(limit := exact(np.nextafter(score, towards))) < 8:
                return sign + limit
    return text
