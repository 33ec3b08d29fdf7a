"""The cases and models of a yes-or-no question."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cutline.analysis.classes import (
    MISSING,
    NEGATIVE,
    NEITHER,
    POSITIVE,
    Classes,
    resolve_classes,
    roles_of_predictions,
)
from cutline.analysis.model import Cases, Model
from cutline.analysis.sieve import Sieve, Sifted
from cutline.analysis.verification import bias_note, find_gap
from cutline.errors import CutlineError
from cutline.progress import Progress
from cutline.questions import Answer, Ruling
from cutline.reading.dataset import Dataset
from cutline.reading.labels import matching
from cutline.setup import Columns, ModelColumn, Split
from cutline.statistics.decimals import widened
from cutline.statistics.tally import Array
from cutline.text import percent

NEITHER_CLASS = "neither positive nor negative"


@dataclass(frozen=True, eq=False)
class Cohort(Sifted):
    classes: Classes
    cases: Cases
    models: dict[str, Model]

    @property
    def statement(self) -> str:
        """What is positive."""
        cases, split = self.cases, self.split
        side = (
            f", {'in' if split.held_out else 'without'} the rows where {split.column} = {split.value}" if split else ""
        )
        share = percent(cases.positives / cases.n)
        return f"Positive: {self.classes.definition}; that is {cases.positives:,} of {cases.n:,} cases ({share}){side}"

    @cached_property
    def baseline(self) -> Model:
        """The model that always answers the commoner class."""
        answer = self.cases.positives > self.cases.negatives
        column = ModelColumn(f"Always {self.classes.name(answer)}", predicts_labels=True)
        return Model(column, self.cases, np.broadcast_to(np.float32(answer), self.cases.truth.shape))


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
    sieve = Sieve(dataset, [columns.truth, *(model.name for model in shown)])
    if split:
        sieve.keep_side(split, dataset.labels_of(progress, split.column))
    outcome = dataset.labels[columns.truth]
    classes = resolve_classes(columns, outcome.names, occurring_labels(dataset))
    counts_as_negative = Answer(Ruling.MISSING_IS_NEGATIVE, columns.truth) in columns.answers
    if gap := find_gap(dataset, columns):
        sieve.notes.insert(0, bias_note(gap, columns.truth, counts_as_negative))
    elif counts_as_negative:
        sieve.notes.append(f'Cases for which "{columns.truth}" is missing count as negative.')
    if_missing = NEGATIVE if counts_as_negative else MISSING
    roles = sieve.remove_by_label(columns.truth, outcome, classes.roles(outcome.names), NEITHER_CLASS, if_missing)
    truth = roles == POSITIVE
    sieve.remove_uncounted()
    scores = {model: _scores(dataset, columns, model, classes, sieve) for model in shown}
    sifted = sieve.finish(split)
    if previous and previous.classes == classes and previous.has_rows_of(sifted):
        cases, known = previous.cases, {model.column: model for model in previous.models.values()}
    else:
        outcomes = sifted.outcomes(truth)
        cases, known = outcomes.as_cases(outcomes.truth), {}
    progress(0.0)
    models = {model.name: known.get(model) or _model(model, cases, scores[model], sifted) for model in shown}
    return Cohort(**sifted.rows, classes=classes, cases=cases, models=models)


def label_totals(dataset: Dataset) -> dict[str, int]:
    """The cases with each outcome label, among rows that some model has a prediction for."""
    outcome = dataset.labels[dataset.wanted.truth]
    predicted = [~np.isnan(numbers.values) for numbers in dataset.numbers.values()]
    predicted += [labels.codes >= 0 for labels in dataset.labels.values() if labels is not outcome]
    usable = Sieve(dataset).kept & (np.logical_or.reduce(predicted) if predicted else True)
    weights = None if dataset.counts is None else dataset.counts.clip(0).compress(usable)
    totals = np.bincount(outcome.codes.compress(usable) + 1, weights, len(outcome.names) + 1)[1:]
    return {label: int(total) for label, total in zip(outcome.names, totals, strict=True) if total}


def occurring_labels(dataset: Dataset) -> list[str]:
    """A stray label on rows that are left out anyway is no third class."""
    names = dataset.labels[dataset.wanted.truth].names
    return list(names if len(names) <= 2 else label_totals(dataset))


def _model(column: ModelColumn, cases: Cases, scores: Array, sifted: Sifted) -> Model:
    """`scores` has an entry for every row of the dataset, so that no choice of rows changes whether they are risks."""
    beyond_unit = sifted.kept is not None and bool(np.fmin.reduce(scores) < 0 or np.fmax.reduce(scores) > 1)
    return Model(column, cases, sifted.of_kept(scores), beyond_unit=beyond_unit, bounds=sifted.bounds_of(column.name))


def _scores(dataset: Dataset, columns: Columns, model: ModelColumn, classes: Classes, sieve: Sieve) -> Array:
    if model.predicts_labels:
        return _flags(dataset, columns, model.name, classes, sieve).astype(np.float32)
    if model.grades:
        labels = dataset.labels[model.name]
        key = matching(labels.names)
        order = [key(grade) for grade in model.grades]
        roles = [order.index(known) + 1 if known in order else NEITHER for known in labels.keys]
        grades = sieve.remove_by_label(model.name, labels, roles, "not one of the ordered grades")
        return grades.astype(float)
    remedy = f"For predicted classes use --predicted; for grades, give --grades {model.name}=LOWEST,...,HIGHEST."
    scores = sieve.numbers(model.name, remedy)
    if (beside := columns.labels_beside(model)) is None:
        return scores
    if len(sieve.labels_in_use(dataset.labels[beside])) > 2:
        cause = f'"{beside}" has more than two labels, so a confidence in one does not tell the risk of another.'
        raise CutlineError(cause, field="models")
    whole = 100 if np.fmax.reduce(scores) > 1 else 1
    if np.fmin.reduce(scores) < 0 or np.fmax.reduce(scores) > whole:
        raise CutlineError(f'"{model.name}" is no confidence: it does not lie within 0 to 1.', field="models")
    sieve.notes.append(f'"{model.name}" is the confidence in "{beside}", and was turned into the risk of a positive.')
    confidence = widened(scores) / whole
    is_flagged = _flags(dataset, columns, beside, classes, sieve) == POSITIVE
    return np.asarray(np.where(is_flagged, confidence, 1 - confidence).round(15))


def _flags(dataset: Dataset, columns: Columns, name: str, classes: Classes, sieve: Sieve) -> Array:
    """The role of each row's predicted label."""
    labels = dataset.labels[name]
    used = sieve.labels_in_use(labels)
    found, note = roles_of_predictions(name, [labels.names[code] for code in used], classes, bool(columns.negatives))
    sieve.notes += filter(None, [note])
    roles = [dict(zip(used, found, strict=True)).get(code, NEITHER) for code in range(len(labels.names))]
    return sieve.remove_by_label(name, labels, roles, NEITHER_CLASS)
