"""The rows behind a cell of a yes-or-no matrix, or of the agreement table."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.analysis.cohort import Cohort
from cutline.analysis.cuts import Cut
from cutline.analysis.listing import Column, Field, Listing, Order, arranged, case_fields, column_field, number_field
from cutline.analysis.work import Work
from cutline.progress import Progress
from cutline.statistics.tally import Array

OUTCOMES = {(True, True): "Found", (True, False): "Missed", (False, True): "False alarm", (False, False): "Cleared"}


@dataclass(frozen=True)
class Selection:
    """Rows of one class (or both) that each named model flags (or does not)."""

    positive: bool | None = None
    flags: tuple[tuple[str, bool], ...] = ()

    @property
    def model(self) -> str | None:
        """The one model that it is about."""
        return self.flags[0][0] if len(self.flags) == 1 else None

    def fitted_to(self, analysis: Analysis) -> "Selection":
        """A cell of one model's matrix follows the active model; one of a model that has gone lapses."""
        if self.model in analysis.models:
            return Selection(self.positive, ((analysis.active.name, self.flags[0][1]),))
        return self if {name for name, _ in self.flags} <= {cut.name for cut in analysis.compared} else Selection()

    def usual(self, analysis: Analysis) -> list["Selection"]:
        return [Selection(), *(Selection(positive, ((analysis.active.name, flag),)) for positive, flag in OUTCOMES)]

    def describe(self, analysis: Analysis) -> str:
        if self.positive is None:
            return "All cases"
        name = analysis.cohort.classes.name(self.positive)
        if len(self.flags) == 1:
            ((model, flagged),) = self.flags
            whose = "" if model == analysis.active.name else f" by {model}"
            return f"{OUTCOMES[self.positive, flagged]}: {name}, {'flagged' if flagged else 'not flagged'}{whose}"
        verdicts = (f"{model} {'right' if flagged == self.positive else 'wrong'}" for model, flagged in self.flags)
        return f"{name}: {', '.join(verdicts)}"

    def fields(self, analysis: Analysis) -> dict[Column, Field]:
        return _fields(analysis.cohort, analysis.active)

    def listing(self, analysis: Analysis, order: Order | None, search: str, work: Work) -> Listing | None:
        cuts = {cut.name: cut for cut in analysis.compared}
        conditions = tuple((cuts[name], flagged) for name, flagged in self.flags)
        mistaken = [cut for cut, flagged in conditions if flagged != self.positive]
        judge = next(iter(mistaken or [cut for cut, _ in conditions]), analysis.active)
        rows = len(judge.model.scores)
        return work.get_for(rows, _list, analysis.cohort, self.positive, conditions, judge, order, search)


def result_field(cut: Cut, heading: str) -> Field:
    def texts(rows: Array) -> list[str]:
        flagged = cut.model.sweep.flags(cut.model.scores[rows], cut.value)
        results = [OUTCOMES[pair] for pair in zip(cut.cases.truth[rows].tolist(), flagged.tolist(), strict=True)]
        return list(np.where(cut.on_unknown_side(rows), "Unknown", results).tolist())

    return Field(heading, partial(_margins, cut), texts)


def _score_field(cohort: Cohort, name: str) -> Field:
    """A cell such as "ND", which ranks below or above every number, shows its text."""
    field, column = number_field(name, cohort.models[name].scores.take), cohort.dataset.numbers.get(name)
    if column is None or not len(column.texts):
        return field

    def texts(rows: Array) -> list[str]:
        written = column.texts.reindex(cohort.in_dataset(rows)).fillna("")
        return [text or number for text, number in zip(written, field.texts(rows), strict=True)]

    return field._replace(texts=texts)


def _fields(cohort: Cohort, judge: Cut) -> dict[Column, Field]:
    scores = {
        Column("score", name): (
            column_field(cohort, name)._replace(keys=model.scores.take)
            if name in cohort.dataset.labels
            else _score_field(cohort, name)
        )
        for name, model in cohort.models.items()
    }
    return case_fields(cohort) | {Column("result"): result_field(judge, "Result")} | scores


def _list(
    progress: Progress,
    cohort: Cohort,
    positive: bool | None,
    conditions: tuple[tuple[Cut, bool], ...],
    judge: Cut,
    order: Order | None,
    search: str,
) -> Listing:
    truth = cohort.cases.truth
    chosen = np.ones(len(truth), dtype=bool) if positive is None else truth == positive
    for cut, flagged in conditions:
        chosen &= cut.model.sweep.flags(cut.model.scores, cut.value) == flagged
        chosen &= ~cut.on_unknown_side(slice(None))
    about = f"Results of {judge.name}, flagged when {judge.condition}"
    listing = Listing(cohort, np.flatnonzero(chosen), _fields(cohort, judge), about)
    return arranged(progress, listing, order, search, partial(_margins, judge))


def _margins(cut: Cut, rows: Array) -> Array:
    """How far each score is on the right side of the threshold; below zero for every mistake."""
    scores = cut.model.scores[rows]
    with np.errstate(invalid="ignore"):
        distance = np.fmax(np.abs(scores.astype(float) - cut.value), np.finfo(float).tiny)
    margins: Array = np.where(cut.model.sweep.flags(scores, cut.value) == cut.cases.truth[rows], distance, -distance)
    return margins
