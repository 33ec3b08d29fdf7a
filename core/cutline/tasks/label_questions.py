"""The question for predicted labels that may be coded otherwise than the outcome."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from cutline.questions import Answer, Question, Reply, Ruling
from cutline.reading.dataset import Dataset
from cutline.setup.columns import Columns
from cutline.statistics.tally import Array
from cutline.text import label_key, listed, percent

STANDARD_ERRORS = 3


Meanings = dict[str, str]  # by predicted label, the true one that it means
Readings = Callable[[Columns, tuple[str, ...], tuple[str, ...], Meanings], tuple[Meanings, Meanings]]


def coding_questions(
    dataset: Dataset, columns: Columns, pairings: Readings, must_fit_better: bool = True
) -> Iterator[Question | None]:
    """`pairings` gets the true labels, the predicted ones and those that match. It gives Cutline's reading, and the
    likeliest other. That is asked about if it beats chance and, with `must_fit_better`, is right in more rows.
    """
    for model in columns.models:
        if model.predicts_labels and not dataset.is_settled(model.name):
            yield _coding_question(dataset.as_read, columns, model.name, pairings, must_fit_better)


def _coding_question(
    dataset: Dataset, columns: Columns, name: str, pairings: Readings, must_fit_better: bool
) -> Question | None:
    """Where a model's labels are not the outcome's, and fit it far better when they are paired another way."""
    truth, predicted = dataset.labels[columns.truth], dataset.labels[name]
    true_keys, keys = ([label_key(label) for label in labels.names] for labels in (truth, predicted))
    if set(keys) <= set(true_keys) or not (both := (truth.codes >= 0) & (predicted.codes >= 0)).any():
        return None
    cells = truth.codes[both].astype(int) * len(keys) + predicted.codes[both]
    weights = None if dataset.counts is None else dataset.counts[both].clip(0)
    counts = np.bincount(cells, weights, len(true_keys) * len(keys)).reshape(len(true_keys), len(keys))
    spelt = dict(zip(true_keys, truth.names, strict=True))
    matched = {label: spelt[key] for label, key in zip(predicted.names, keys, strict=True) if key in spelt}
    plain, other = pairings(columns, truth.names, predicted.names, matched)

    def right(pairing: Meanings) -> float:
        return float(sum(counts[truth.names.index(new), predicted.names.index(old)] for old, new in pairing.items()))

    by_chance = sum(
        counts[truth.names.index(new)].sum() * counts[:, predicted.names.index(old)].sum() for old, new in other.items()
    ) / max(counts.sum(), 1)
    is_better = not must_fit_better or right(other) > right(plain)
    if not (
        other and counts.any() and is_better and right(other) - by_chance > STANDARD_ERRORS * _agreement_error(counts)
    ):
        return None
    changed = {old: new for old, new in other.items() if label_key(old) != label_key(new)}
    meanings = listed((f'"{old}" is "{new}"' for old, new in changed.items()), most=4, quote=False)
    replies = (
        Reply(f"In it, {meanings}", "", tuple(Answer(Ruling.RELABEL, name, *pair) for pair in changed.items())),
        Reply("Its labels are right", f'The labels of "{name}" stand.', (Answer(Ruling.AS_IS, name, "coding"),)),
    )
    shares = (percent(right(pairing) / counts.sum(), 0) for pairing in (plain, other))
    evidence = '"{}" has other labels than "{}": it is right in {} of the rows, but in {} if they are paired otherwise.'
    return Question(name, evidence.format(name, columns.truth, *shares), replies)


def _agreement_error(counts: Array) -> float:
    """About the standard error of the cases on a diagonal of this table, if rows and columns are independent."""
    spreads = [1 - ((totals / totals.sum()) ** 2).sum() for totals in (counts.sum(axis=0), counts.sum(axis=1))]
    return math.sqrt(counts.sum() * spreads[0] * spreads[1] / max(len(counts) - 1, 1))
