"""The cases and models of several classes, and the yes-or-no question that one class makes of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from cutline.data.cohort import Cohort
from cutline.data.rows import NEITHER, RowFilter
from cutline.errors import CutlineError
from cutline.notes import Note
from cutline.progress import Progress
from cutline.reading import limits
from cutline.reading.dataset import Dataset
from cutline.reading.labels import matching, natural_order
from cutline.remembering import lazy
from cutline.setup.columns import Columns, ModelColumn
from cutline.setup.names import refuse_namesakes
from cutline.setup.setup import Setup
from cutline.statistics.tally import Array
from cutline.tasks.binary.classes import Classes
from cutline.tasks.binary.cohort import BinaryCohort
from cutline.tasks.multiclass.binding import binding_notes, bound_columns
from cutline.tasks.multiclass.model import MulticlassModel
from cutline.tasks.multiclass.probabilities import checked_scores, highest_class
from cutline.text import counted, label_key, listed
from cutline.vocabulary import phrase


@dataclass(frozen=True, eq=False)
class MulticlassCohort(Cohort):
    models: dict[str, MulticlassModel]
    classes: tuple[str, ...]
    _last_asked: dict[str, BinaryCohort] = field(default_factory=dict, init=False)

    @property
    def outcome(self) -> str:
        return f"{len(self.classes)} classes" if len(self.classes) > 1 else "1 class"

    def job(self, verb_ending: str) -> str:
        what = f'which of {len(self.classes)} classes "{self.outcome_name}" is'
        return phrase(f"predict{verb_ending} {{what}}, in {counted(self.sample.n, 'case')}", what=what)

    @lazy
    def baseline(self) -> MulticlassModel:
        """The model that always answers the commonest class."""
        like = next(iter(self.models.values()))
        answer = np.int8(like.margins.true.argmax())
        column, answers = ModelColumn(f'Always "{self.classes[answer]}"'), np.broadcast_to(answer, self.sample.rows)
        return MulticlassModel(column, self.sample, answers, self.classes, like.is_ordered)

    @property
    def class_labels(self) -> tuple[str, ...]:
        return tuple(map(self.rows.names.class_behind, self.classes))

    def named(self, columns: Sequence[ModelColumn]) -> Self:
        cohort, classes = super().named(columns), tuple(map(self.rows.names.of_class, self.classes))
        if classes == self.classes:
            return cohort
        refuse_namesakes(classes)
        models = {name: replace(model, classes=classes) for name, model in cohort.models.items()}
        return replace(cohort, models=models, classes=classes)

    def class_number(self, name: str) -> int | None:
        key = matching(self.classes)
        keys = list(map(key, self.classes))
        return keys.index(key(name)) if key(name) in keys else None

    def predictions_in(self, rows: RowFilter, columns: Columns, model: ModelColumn) -> Array:
        labels = None if model.class_scores else rows.dataset.labels[model.name]
        key = matching(self.class_labels, labels.names if labels else ())
        keys = list(map(key, self.class_labels))
        if labels:
            numbers = [keys.index(own) if own in keys else NEITHER for own in map(key, labels.names)]
            return rows.remove_by_label(model.name, labels, numbers, "no class of the first set")
        occurring = [self.class_labels[number] for number in np.flatnonzero(np.bincount(self.sample.truth))]
        scores = {key(name): rows.numbers(own) for name, own in bound_columns(columns, model, occurring).items()}
        return highest_class([scores.get(own) for own in keys])[0]

    def fitting(self, setup: Setup) -> Setup:
        has_gone = setup.one_class is not None and self.class_number(setup.one_class) is None
        return setup.asking() if has_gone else setup

    def asked(self, name: str) -> BinaryCohort:
        """The same rows with a yes-or-no outcome: is the case of this class?"""
        if (number := self.class_number(name)) is None:
            raise CutlineError(f'There is no class "{name}". The classes are {listed(self.classes, most=50)}.')
        if (found := self._last_asked.get(name)) is None:
            sample, others = self.sample.of_class(number), list(self.class_labels)
            classes = Classes(self.dataset.request.truth, others.pop(number), tuple(others), names=self.rows.names)
            models = {key: model.against_the_rest(number) for key, model in self.models.items()}
            self._last_asked.clear()
            found = self._last_asked[name] = BinaryCohort(self.rows, sample, models, classes)
        return found


def multiclass_cohort(progress: Progress, rows: RowFilter, columns: Columns) -> MulticlassCohort:
    """`columns` has the shown models alone."""
    dataset = rows.dataset
    rows.remove_uncounted()
    labelled = [columns.truth, *(model.name for model in columns.models if not model.class_scores)]
    for name in labelled:
        if not (labels := dataset.labels[name]).names:
            raise CutlineError(f'Column "{name}" has no values.', field="truth" if name == columns.truth else "models")
        rows.remove_by_label(name, labels, [0] * len(labels.names), "")
    _remove_repeated_header(rows, dataset, labelled)
    remedy = "For predicted classes use --predicted."
    scores = {name: rows.numbers(name, remedy) for model in columns.models for name in model.class_scores}
    kept = rows.finish()
    used = {
        name: [dataset.labels[name].names[at] for at in rows.labels_in_use(dataset.labels[name])] for name in labelled
    }
    key = matching(*(dataset.labels[name].names for name in labelled))
    _check_labels(columns, used, set(map(label_key, dataset.labels[columns.truth].names)))
    bound = {
        model: bound_columns(columns, model, used[columns.truth]) for model in columns.models if model.class_scores
    }
    classes = _in_order([name for names in (*used.values(), *bound.values()) for name in names], columns, key)
    keys, is_ordered = list(map(key, classes)), bool(columns.class_order)

    def numbered(name: str) -> Array:
        labels = dataset.labels[name]
        numbers = [keys.index(own) if own in keys else NEITHER for own in map(key, labels.names)]
        return labels.mapped(numbers, NEITHER, np.int8)

    sample, models, notes = kept.sample(numbered(columns.truth)), {}, list(kept.notes)
    for done, model in enumerate(columns.models):
        progress(done / len(columns.models))
        if not model.class_scores:
            models[model.name] = MulticlassModel(model, sample, kept.of_kept(numbered(model.name)), classes, is_ordered)
            continue
        by_key = {key(name): kept.of_kept(scores[column]) for name, column in bound[model].items()}
        checked, are_risks, remarks = checked_scores(rows.names.of(model.name), list(by_key.values()))
        by_key = dict(zip(by_key, checked, strict=True))
        own = tuple(by_key.get(class_key) for class_key in keys)
        answers, ties = highest_class(own)
        if ties:
            text = (
                f"In {counted(ties, 'row')}, {rows.names.of(model.name)} gives several classes the same highest score."
            )
            remarks.append(Note(f"{text} The first in {'class' if is_ordered else 'alphabetical'} order was taken."))
        notes += [*binding_notes(columns, model), *remarks]
        models[model.name] = MulticlassModel(model, sample, answers, classes, is_ordered, own, are_risks)
    return MulticlassCohort(replace(kept, notes=tuple(notes)), sample, models, classes)


def _remove_repeated_header(rows: RowFilter, dataset: Dataset, labelled: list[str]) -> None:
    """Where files were pasted below each other, the column names would become classes."""
    if len(labelled) > 1 and all(label_key(n) in dataset.labels[n].keys for n in labelled):
        at_name = [dataset.labels[n].codes == dataset.labels[n].keys.index(label_key(n)) for n in labelled]
        rows.remove("a repeated header row", np.flatnonzero(np.logical_and.reduce(at_name)))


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
