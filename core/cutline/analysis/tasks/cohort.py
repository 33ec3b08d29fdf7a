"""The cases and models of a multiclass or regression task."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from cutline.analysis.classes import NEITHER, Classes
from cutline.analysis.cohort import Cohort
from cutline.analysis.model import Model, Outcomes
from cutline.analysis.sieve import Sieve, Sifted
from cutline.analysis.tasks.predictions import Predictions
from cutline.analysis.tasks.probabilities import checked_scores, highest_class
from cutline.errors import CutlineError
from cutline.progress import Progress
from cutline.reading import limits
from cutline.reading.class_columns import bind
from cutline.reading.dataset import Dataset
from cutline.reading.labels import matching, natural_order
from cutline.reading.table import LeftOut
from cutline.setup import Columns, Limit, ModelColumn, Task
from cutline.statistics.decimals import widened
from cutline.statistics.tally import Array
from cutline.text import Caution, counted, exact, label_key, listed

MEAN = "Always the mean"


@dataclass(frozen=True, eq=False)
class TaskCohort(Sifted):
    columns: Columns  # with the shown models alone
    classes: tuple[str, ...]  # none in regression
    cases: Outcomes
    models: dict[str, Predictions]
    _last_asked: dict[Limit | str, Cohort] = field(default_factory=dict)

    @property
    def statement(self) -> str:
        """What is being predicted."""
        cases = counted(self.cases.n, "case")
        if self.classes:
            return f"Outcome: {self.columns.truth}, {len(self.classes)} class{'es' * (len(self.classes) > 1)}, {cases}"
        return f"Outcome: {self.columns.truth}, a measured value, {cases}"

    @cached_property
    def baseline(self) -> Predictions:
        """The model that always answers the commonest class, or the mean."""
        cases, like = self.cases, next(iter(self.models.values()))
        if self.classes:
            answer = np.int8(like.confusion.true.argmax())
            name, values = f'Always "{self.classes[answer]}"', np.broadcast_to(answer, cases.truth.shape)
        else:
            mean = cases.truth[0] + np.average(cases.truth - cases.truth[0], weights=cases.counts)
            name, values = MEAN, np.broadcast_to(mean, cases.truth.shape)
        return Predictions(ModelColumn(name), cases, values, self.classes, like.is_ordered)

    def class_number(self, name: str) -> int | None:
        key = matching(self.classes)
        keys = list(map(key, self.classes))
        return keys.index(key(name)) if key(name) in keys else None

    def asked(self, question: Limit | str) -> Cohort:
        """The same rows with a yes-or-no outcome: is the limit reached, or is the case of this class?"""
        if (found := self._last_asked.get(question)) is None:
            found = self._at_limit(question) if isinstance(question, Limit) else self._against_the_rest(question)
            self._last_asked.clear()
            self._last_asked[question] = found
        return found

    def on_unknown_side(self, limit: Limit) -> Array:
        """The rows whose truth may lie on either side of the limit, as "<10" does for a limit of 5."""
        truth = self.dataset.numbers[self.columns.truth]
        # Such a value is held as the float just beyond its number.
        rows = np.union1d(
            *(
                own[side(truth.values[own], limit.value)]
                for own, side in ((truth.below, np.greater_equal), (truth.above, np.less_equal))
            )
        )
        return rows if self.kept is None else np.intersect1d(self.kept, rows, True, True)[1]

    def _at_limit(self, limit: Limit) -> Cohort:
        sifted, outcomes = Sifted(**self.rows), self.cases
        rows: Any = slice(None)
        if len(unknown := self.on_unknown_side(limit)):
            if not len(rows := np.delete(np.arange(len(outcomes.truth)), unknown)):
                raise CutlineError(f"For a limit of {exact(limit.value)}, every value could be on either side.")
            cases = len(unknown) if outcomes.counts is None else int(outcomes.counts[unknown].sum())
            cause = f'"{self.columns.truth}" has a < or >, and may lie on either side of {exact(limit.value)}'
            group = LeftOut(
                cause, self.dataset.files.tables[0].name, self.dataset.rows[self.in_dataset(unknown)].to_numpy(), cases
            )
            sifted = replace(sifted, kept=self.in_dataset(rows), left_out=(*self.left_out, group))
            outcomes = outcomes.subset(rows)
        positives = outcomes.as_cases(reaches(outcomes.truth, limit))
        classes = Classes(self.columns.truth, limit.condition, (limit.opposite.condition,), by_limit=True)
        column = partial(ModelColumn, lower_is_positive=limit.lower_is_positive, not_risk=True)
        models = {
            name: Model(column(name), positives, model.values[rows], limit, bounds=sifted.bounds_of(name))
            for name, model in self.models.items()
        }
        return Cohort(**sifted.rows, classes=classes, cases=positives, models=models)

    def _against_the_rest(self, name: str) -> Cohort:
        if (number := self.class_number(name)) is None:
            raise CutlineError(f'There is no class "{name}". The classes are {listed(self.classes, most=50)}.')
        cases, others = self.cases.as_cases(self.cases.truth == number), list(self.classes)
        classes = Classes(self.columns.truth, others.pop(number), tuple(others))
        models = {name: model.for_class(number, cases, by_score=True) for name, model in self.models.items()}
        return Cohort(**self.rows, classes=classes, cases=cases, models=models)


def reaches(values: Array, limit: Limit) -> Array:
    return values <= limit.first_value if limit.lower_is_positive else values >= limit.first_value


def build_task_cohort(
    progress: Progress, dataset: Dataset, columns: Columns, hidden: frozenset[str], previous: TaskCohort | None = None
) -> TaskCohort:
    columns = replace(columns, models=tuple(model for model in columns.models if model.name not in hidden))
    if previous and (previous.dataset, previous.columns) == (dataset, columns):
        return previous
    sieve = Sieve(dataset, [columns.truth, *(name for model in columns.models for name in model.columns)])
    sieve.remove_uncounted()
    build = _of_values if columns.task is Task.REGRESSION else _of_classes
    return build(progress, dataset, columns, sieve)


def _of_values(progress: Progress, dataset: Dataset, columns: Columns, sieve: Sieve) -> TaskCohort:
    def finite(name: str) -> Array:
        values = widened(sieve.numbers(name, "For classes, give --task multiclass."))
        sieve.remove(f'"{name}" is infinite', np.flatnonzero(np.isinf(values)))
        if bounded := len(dataset.numbers[name].below) + len(dataset.numbers[name].above):
            text = f'In RMSE, MAE and the like, a value with < or > in "{name}" is taken as that number'
            sieve.notes.append(Caution(f"{text} ({counted(bounded, 'row')} in the file). Its true error is unknown."))
        return values

    truth, values = finite(columns.truth), {model: finite(model.name) for model in columns.models}
    sifted = sieve.finish()
    cases = sifted.outcomes(truth)
    models = {model.name: Predictions(model, cases, sifted.of_kept(own)) for model, own in values.items()}
    return TaskCohort(**sifted.rows, columns=columns, classes=(), cases=cases, models=models)


def _of_classes(progress: Progress, dataset: Dataset, columns: Columns, sieve: Sieve) -> TaskCohort:
    labelled = [columns.truth, *(model.name for model in columns.models if not model.class_scores)]
    for name in labelled:
        if not (labels := dataset.labels[name]).names:
            raise CutlineError(f'Column "{name}" has no values.', field="truth" if name == columns.truth else "models")
        sieve.remove_by_label(name, labels, [0] * len(labels.names), "")
    _remove_repeated_header(sieve, dataset, labelled)
    remedy = "For predicted classes use --predicted."
    scores = {name: sieve.numbers(name, remedy) for model in columns.models for name in model.class_scores}
    sifted = sieve.finish()
    used = {
        name: [dataset.labels[name].names[at] for at in sieve.labels_in_use(dataset.labels[name])] for name in labelled
    }
    key = matching(*(dataset.labels[name].names for name in labelled))
    _check_labels(columns, used, set(map(label_key, dataset.labels[columns.truth].names)))
    bound = {model: bind(model.class_scores, used[columns.truth]) for model in columns.models if model.class_scores}
    classes = _in_order([name for names in (*used.values(), *bound.values()) for name in names], columns, key)
    keys, is_ordered = list(map(key, classes)), bool(columns.class_order)

    def numbered(name: str) -> Array:
        labels = dataset.labels[name]
        numbers = [keys.index(own) if own in keys else NEITHER for own in map(key, labels.names)]
        return labels.mapped(numbers, NEITHER, np.int8)

    cases, models, notes = sifted.outcomes(numbered(columns.truth)), {}, list(sifted.notes)
    for done, model in enumerate(columns.models):
        progress(done / len(columns.models))
        if not model.class_scores:
            models[model.name] = Predictions(model, cases, sifted.of_kept(numbered(model.name)), classes, is_ordered)
            continue
        by_key = {key(name): sifted.of_kept(scores[column]) for name, column in bound[model].items()}
        checked, are_risks, remarks = checked_scores(model.name, list(by_key.values()))
        own = tuple(map(dict(zip(by_key, checked, strict=True)).get, keys))
        answers, ties = highest_class(own)
        if ties:
            text = f"In {counted(ties, 'row')}, {model.name} gives several classes the same highest score."
            remarks.append(f"{text} The first in {'class' if is_ordered else 'alphabetical'} order was taken.")
        notes += remarks
        models[model.name] = Predictions(model, cases, answers, classes, is_ordered, own, are_risks)
    rows = replace(sifted, notes=tuple(notes)).rows
    return TaskCohort(**rows, columns=columns, classes=classes, cases=cases, models=models)


def _remove_repeated_header(sieve: Sieve, dataset: Dataset, labelled: list[str]) -> None:
    """Where files were pasted below each other, the column names would become classes."""
    if len(labelled) > 1 and all(label_key(n) in dataset.labels[n].keys for n in labelled):
        at_name = [dataset.labels[n].codes == dataset.labels[n].keys.index(label_key(n)) for n in labelled]
        sieve.remove("a repeated header row", np.flatnonzero(np.logical_and.reduce(at_name)))


def _check_labels(columns: Columns, used: dict[str, list[str]], true: set[str]) -> None:
    for name, labels in used.items():
        if len(labels) > limits.CLASSES:
            raise CutlineError(
                f'Column "{name}" has {len(labels):,} different values, and the limit is {limits.CLASSES} classes.',
                "For measured values, give --task regression; for probabilities, --class-scores.",
                "truth" if name == columns.truth else "models",
            )
        strangers = [label for label in labels if label_key(label) not in true]
        if len(strangers) == len(labels) and max(len(labels), len(true)) > 1:
            raise CutlineError(
                f'Column "{name}" predicts {listed(strangers, most=6)}, but the outcome\'s classes are '
                f"{listed(used[columns.truth])}. Use the same labels in both columns.",
                field="models",
            )


def _in_order(names: list[str], columns: Columns, key: Callable[[str], str]) -> tuple[str, ...]:
    """The first spelling of each class. One that only the order names stays, as it sets the distances."""
    spelt: dict[str, str] = {}
    for name in (*names, *columns.class_order):
        spelt.setdefault(key(name), name.strip())
    if len(spelt) > limits.CLASSES:
        raise CutlineError(f"There are {len(spelt):,} classes, and the limit is {limits.CLASSES}.", field="models")
    order = list(map(key, columns.class_order))
    if len(set(order)) < len(order):
        raise CutlineError("The class order names a class twice.", field="truth")
    if order and (unplaced := [name for own, name in spelt.items() if own not in order]):
        raise CutlineError(f"The class order lacks {listed(unplaced)}. It must hold every class.", field="truth")
    return tuple(spelt[own] for own in order or sorted(spelt, key=natural_order))
