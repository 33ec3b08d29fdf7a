"""Which probability column belongs to which class, where their names do not say."""

import re
from collections.abc import Sequence
from itertools import permutations

import numpy as np

from cutline.errors import CutlineError
from cutline.notes import Note
from cutline.questions import Answer, Question, Reply, Ruling
from cutline.reading.class_columns import bind
from cutline.reading.dataset import Dataset
from cutline.reading.labels import matching, natural_order
from cutline.setup.columns import Columns, ModelColumn
from cutline.statistics.tally import Array
from cutline.text import listed, percent

JUDGED_ROWS = 20_000
STANDARD_ERRORS = 3

Order = tuple[str, ...]  # the class of each of a model's columns


def _given(columns: Columns, model: ModelColumn) -> Order:
    classes = {answer.column: answer.value for answer in columns.answers if answer.ruling is Ruling.CLASS_SCORES}
    return tuple(classes[name] for name in model.columns) if classes.keys() >= set(model.columns) else ()


def bound_columns(columns: Columns, model: ModelColumn, classes: list[str]) -> dict[str, str]:
    """The column of each class."""
    if not (given := _given(columns, model)):
        return bind(model.columns, classes)
    key = matching(classes)
    if len(keys := set(map(key, given))) < len(given):
        raise CutlineError(f"One class is given two of the columns {listed(model.columns)}.", field="models")
    if lacking := [name for name in classes if key(name) not in keys]:
        cause = f"Of the columns {listed(model.columns)}, none is given for {listed(lacking)}."
        raise CutlineError(cause, "Give each class its column, as --class-scores CLASS=COL,CLASS=COL,...", "models")
    return dict(zip(given, model.columns, strict=True))


def binding_notes(columns: Columns, model: ModelColumn) -> list[Note]:
    given = _given(columns, model)
    return [Note(f"The classes' columns are {_in_words(model.columns, given)}.")] if given else []


def _shortened(names: tuple[str, ...]) -> list[str]:
    """Without the words that they all start with, so that a reply fits its field."""
    starts = [names[0][: found.end()] for found in re.finditer(r"[\W_]", names[0])]
    shared = max((start for start in starts if all(name.startswith(start) for name in names)), key=len, default="")
    keeps_a_word = all(name[len(shared) :][:1].isalpha() for name in names)
    return [name[len(shared) :] if keeps_a_word else name for name in names]


def _in_words(names: Sequence[str], order: Order) -> str:
    pairs = sorted(zip(order, names, strict=True), key=lambda pair: natural_order(pair[0]))
    return ", ".join(f"{name} = {column}" for name, column in pairs)


def binding_question(dataset: Dataset, columns: Columns, model: ModelColumn) -> Question | None:
    classes = tuple(sorted(dataset.labels[columns.truth].names, key=natural_order))
    if len(classes) != len(model.columns) or _are_named(model, classes) or dataset.is_settled(model.columns[0]):
        return None
    counts = _counts(dataset, columns.truth, model, classes)
    best = _best(counts)
    plain, most = int(counts.trace()), int(counts[range(len(best)), best].sum())
    orders = [classes, tuple(classes[at] for at in best)]
    evidence = f'Which column is for which class of "{columns.truth}"? Their names do not say. In their order, '
    evidence += f"{model.name} is right in {percent(plain / max(counts.sum(), 1), 0)} of the rows"
    if most - plain > STANDARD_ERRORS * np.sqrt(most + plain):
        orders.reverse()
        evidence += f"; in another, in {percent(most / counts.sum(), 0)}"
    if len(classes) <= 4:
        orders += permutations(classes)
    if given := _given(columns, model):
        key = matching(classes)
        if all(list(map(key, given)) != list(map(key, order)) for order in orders):
            orders.append(given)
    replies = (
        Reply(
            _in_words(_shortened(model.columns), order),
            "",
            tuple(Answer(Ruling.CLASS_SCORES, *pair) for pair in zip(model.columns, order, strict=True)),
        )
        for order in dict.fromkeys(orders)
    )
    return Question(model.columns[0], f"{evidence}.", tuple(replies))


def _are_named(model: ModelColumn, classes: Order) -> bool:
    try:
        bind(model.columns, classes)
    except CutlineError:
        return False
    return True


def _counts(dataset: Dataset, truth: str, model: ModelColumn, classes: Order) -> Array:
    """Rows by their highest column and their class."""
    labels, some = dataset.labels[truth], slice(None, None, len(dataset.rows) // JUDGED_ROWS + 1)
    scores = np.array([dataset.numbers[name].values[some] for name in model.columns])
    usable = (labels.codes[some] >= 0) & ~np.isnan(scores).any(axis=0)
    numbers = np.array([classes.index(name) for name in labels.names])[labels.codes[some][usable]]
    cells = scores[:, usable].argmax(axis=0) * len(classes) + numbers
    return np.bincount(cells, minlength=len(classes) ** 2).reshape(len(classes), -1)


def _best(counts: Array) -> list[int]:
    """For each column a class: the pairs that meet most often go first."""
    left, best = counts.copy(), [0] * len(counts)
    for _ in best:
        column, number = divmod(int(left.argmax()), len(left))
        best[column] = number
        left[column] = left[:, number] = -1
    return best
