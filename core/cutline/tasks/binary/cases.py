"""The rows behind a cell of a yes-or-no matrix, or of the agreement table."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from cutline.data.listing import CaseColumn, CaseField, column_field, number_field
from cutline.errors import CutlineError
from cutline.setup.names import with_unit
from cutline.statistics.tally import Array
from cutline.study.cases import Selection
from cutline.tasks.binary.cohort import BinaryCohort
from cutline.tasks.binary.cuts import Cut
from cutline.text import listed
from cutline.vocabulary import Vocabulary

if TYPE_CHECKING:
    from cutline.tasks.binary.study import BinaryStudy

OUTCOMES = {(True, True): "Found", (True, False): "Missed", (False, True): "False alarm", (False, False): "Cleared"}
CELLS = dict(zip(("tp", "fn", "fp", "tn"), OUTCOMES, strict=True))  # whether positive, and whether flagged


@dataclass(frozen=True)
class FlaggedCases(Selection):
    """Rows of one class (or both) that each named model flags (or does not)."""

    positive: bool | None = None
    flags: tuple[tuple[str, bool], ...] = ()
    censored: bool = False  # in place of a class

    @property
    def model(self) -> str | None:
        return self.flags[0][0] if len(self.flags) == 1 else None

    def fitted_to(self, study: "BinaryStudy") -> "FlaggedCases":
        """A cell of one model's matrix follows the active model; one of a model that has gone lapses."""
        if self.censored and not study.cohort.sample.censored:
            return FlaggedCases()
        if self.model in study.models:
            return FlaggedCases(self.positive, ((study.active.name, self.flags[0][1]),), self.censored)
        return self if {name for name, _ in self.flags} <= {cut.name for cut in study.compared} else FlaggedCases()

    def usual(self, study: "BinaryStudy") -> list["FlaggedCases"]:
        cells = (FlaggedCases(positive, ((study.active.name, flag),)) for positive, flag in OUTCOMES)
        return [FlaggedCases(), *cells, *([FlaggedCases(censored=True)] if study.cohort.sample.censored else [])]

    def describe(self, study: "BinaryStudy") -> str:
        if self.censored:
            return ", ".join(["Censored", *(_answer(flagged, study.words) for _, flagged in self.flags)])
        if self.positive is None:
            return super().describe(study)
        name = study.cohort.classes.name(self.positive)
        if len(self.flags) == 1:
            ((model, flagged),) = self.flags
            whose = "" if model == study.active.name else f" by {model}"
            return f"{OUTCOMES[self.positive, flagged]}: {name}, {_answer(flagged, study.words)}{whose}"
        verdicts = (f"{model} {'right' if flagged == self.positive else 'wrong'}" for model, flagged in self.flags)
        return f"{name}: {', '.join(verdicts)}"

    def named(self, study: "BinaryStudy", cells: Sequence[str]) -> "FlaggedCases":
        """The rows that lie in all of `cells`: each is `all`, a cell of the reference's matrix, or MODEL=CELL."""
        if set(cells) == {"censored"} and study.cohort.sample.is_censored is not None:
            return FlaggedCases(censored=True)
        classes, flags = set(), []
        for given in (cell for cell in cells if cell != "all"):
            name, _, cell = given.rpartition("=")
            name = name if name in study.models else study.setup.columns.names.of(name) or study.reference.name
            if name not in study.models or cell.lower() not in CELLS:
                models = listed(study.models, last="or")
                raise CutlineError(f'--cases takes all, tp, fn, fp or tn, or MODEL=CELL for {models}; not "{given}".')
            positive, flagged = CELLS[cell.lower()]
            classes.add(positive)
            flags.append((name, flagged))
        if len(classes) > 1:
            raise CutlineError("No case lies in a cell of the positives (tp, fn) and one of the negatives (fp, tn).")
        return FlaggedCases(next(iter(classes), None), tuple(flags))

    def _conditions(self, study: "BinaryStudy") -> list[tuple[Cut, bool]]:
        cuts = {cut.name: cut for cut in study.compared}
        return [(cuts[name], flagged) for name, flagged in self.flags]

    def rows(self, study: "BinaryStudy") -> Array:
        sample, chosen = study.cohort.sample, super().rows(study)
        if self.censored or self.positive is not None:
            chosen &= sample.is_censored if self.censored else sample.is_of(bool(self.positive))
        for cut, flagged in self._conditions(study):
            chosen &= cut.model.sweep.flags(cut.model.predictions, cut.value) == flagged
            chosen &= ~cut.on_unknown_side(slice(None))
        return chosen

    def judge(self, study: "BinaryStudy") -> Cut:
        """A model that is wrong about them, if there is one."""
        conditions = sorted(self._conditions(study), key=lambda condition: condition[1] == self.positive)
        return conditions[0][0] if conditions else study.active

    def about(self, study: "BinaryStudy") -> str:
        return f"Results of {self.judge(study).caption}"

    def result_field(self, subject: Cut, names_it: bool) -> CaseField:
        def texts(rows: Array) -> list[str]:
            flagged = subject.model.sweep.flags(subject.model.predictions[rows], subject.value)
            results = map(OUTCOMES.get, zip(subject.sample.truth[rows].tolist(), flagged.tolist(), strict=True))
            known = np.where(subject.on_unknown_side(rows), "Unknown", np.array(list(results), str))
            if subject.sample.is_censored is not None:
                censored = np.where(flagged, *(f"Censored, {_answer(own, subject.words)}" for own in (True, False)))
                known = np.where(subject.sample.is_censored[rows], censored, known)
            return list(known.tolist())

        heading = (
            f"Result of {subject.name} ({subject.words('flagged when')} {subject.condition})" if names_it else "Result"
        )
        return CaseField(heading, partial(_margins, subject), texts)

    def prediction_fields(self, study: "BinaryStudy") -> dict[CaseColumn, CaseField]:
        return {CaseColumn("score", name): _score_field(study.cohort, cut) for name, cut in study.cuts.items()}

    def usual_order(self, study: "BinaryStudy") -> str:
        return "Most confident mistakes first" if study.active.model.has_scores else "Mistakes first"

    def rank(self, study: "BinaryStudy", rows: Array) -> Array:
        return _margins(self.judge(study), rows)


def _answer(flagged: bool, words: Vocabulary) -> str:
    return words("flagged" if flagged else "not flagged")


def _score_field(cohort: BinaryCohort, cut: Cut) -> CaseField:
    """A cell such as "ND", which ranks below or above every number, shows its text."""
    name, scores = cut.name, cut.model.predictions
    if cut.parts:

        def answers(rows: Array) -> list[str]:
            known = np.where(scores[rows], cut.words("Flagged"), cut.words("Not flagged"))
            return list(np.where(cut.on_unknown_side(rows), "Unknown", known).tolist())

        return CaseField(name, scores.take, answers)
    source = cohort.rows.names.column_behind(name)
    if source in cohort.dataset.labels:
        return column_field(cohort, source)._replace(keys=scores.take)
    heading = with_unit(name, cut.model.origin or ("as a risk" if cut.model.is_converted else cut.model.column.unit))
    field = number_field(heading, scores.take, cohort.rows.bounds_of(source))
    column = cohort.dataset.numbers.get(source)
    if column is None or not len(column.texts):
        return field

    def texts(rows: Array) -> list[str]:
        written = column.texts.reindex(cohort.rows.in_dataset(rows)).fillna("")
        return [text or number for text, number in zip(written, field.texts(rows), strict=True)]

    return field._replace(texts=texts)


def _margins(cut: Cut, rows: Array) -> Array:
    """How far each score is on the right side of the threshold; below zero for every mistake."""
    scores = cut.model.predictions[rows]
    with np.errstate(invalid="ignore"):
        distance = np.fmax(np.abs(scores.astype(float) - cut.value), np.finfo(float).tiny)
    is_right = cut.model.sweep.flags(scores, cut.value) == cut.sample.truth[rows]
    margins = np.where(is_right, distance, -distance)
    if cut.sample.is_censored is not None:  # neither right nor wrong, so they come last
        margins[cut.sample.is_censored[rows]] = np.inf
    return np.asarray(margins)
