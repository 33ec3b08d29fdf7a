"""Outcomes that are missing mostly at one end of a score, as when only suspicious results were verified."""

from typing import NamedTuple

import numpy as np

from cutline.questions import Answer, Question, Reply, Ruling
from cutline.reading.dataset import Dataset
from cutline.reading.labels import POSITIVE_WORDS
from cutline.setup.columns import Columns, ModelColumn
from cutline.statistics.tally import Array
from cutline.tasks.binary.separation import separation
from cutline.text import counted, label_key, percent
from cutline.vocabulary import either, joined, phrase

FEWEST_ROWS, LEAST_SHARE = 8, 0.03


class Gap(NamedTuple):
    model: str
    rows: int
    share: float
    at_cleared_end: bool  # the outcome is missing where the model is least suspicious


def find_gap(dataset: Dataset, columns: Columns, among: Array | bool = True) -> Gap | None:
    """For the model whose scores tell best which outcomes are missing."""
    missing = dataset.labels[columns.truth].codes < 0
    if np.count_nonzero(missing) < (FEWEST_ROWS if dataset.counts is None else 1):
        return None
    usable = np.ones(len(missing), dtype=bool) if dataset.counts is None else dataset.counts > 0
    usable &= among
    for rows in dataset.unusable[dataset.files.tables[0]].values():
        usable[rows] = False
    found = {}
    for model in columns.models:
        scores = _suspicion(dataset, columns, model)
        rows = np.flatnonzero(usable & ~np.isnan(scores))
        counts = np.ones(len(rows), dtype=np.int64) if dataset.counts is None else dataset.counts[rows]
        unverified, total = int(counts[missing[rows]].sum()), int(counts.sum())
        if not max(FEWEST_ROWS, LEAST_SHARE * total) <= unverified < total:
            continue
        apart = separation(scores, missing & usable, ~missing & usable, dataset.counts)
        if apart.is_marked:
            found[Gap(model.name, unverified, unverified / total, apart.area < 0.5)] = abs(apart.area - 0.5)
    return max(found, key=found.__getitem__, default=None)


def _suspicion(dataset: Dataset, columns: Columns, model: ModelColumn) -> Array:
    """For each row, a number that is higher where the model leans to positive."""
    sign = -1 if model.lower_is_positive else 1
    if model.name in dataset.numbers:
        return sign * dataset.numbers[model.name].values
    labels = dataset.labels[model.name]
    if model.grades:
        order = [label_key(grade) for grade in model.grades]
        ranks = [order.index(key) if (key := label_key(name)) in order else np.nan for name in labels.names]
        return sign * labels.mapped(ranks, np.nan)
    positive = label_key(columns.positive or "")
    flags = {positive} if positive in labels.keys else POSITIVE_WORDS
    return labels.mapped([float(key in flags) for key in labels.keys], np.nan)


def _evidence(gap: Gap, truth: str) -> str:
    end = "least" if gap.at_cleared_end else "most"
    cases = f"{counted(gap.rows, 'case')} ({percent(gap.share, 0)})"
    text = f'"{{truth}}" is missing for {cases}, mostly where {{name}} is {end} suspicious.'
    return phrase(text, truth=truth, name=gap.model)


def bias_text(gap: Gap, truth: str, counts_as_negative: bool) -> str:
    if counts_as_negative:
        effect = "sensitivity and NPV are too high" if gap.at_cleared_end else "specificity and PPV are too low"
        doubt = either(test="If any unverified participant is affected,", model="If any unverified case is positive,")
        return joined(" ", [doubt, f"{effect}.", _evidence(gap, truth), "Those count as negative."])
    high, low = ("Sensitivity", "specificity") if gap.at_cleared_end else ("Specificity", "sensitivity")
    return joined(
        " ", [f"{high} is probably too high, and {low} too low.", _evidence(gap, truth), "Those are left out."]
    )


def verification_question(dataset: Dataset, columns: Columns) -> Question | None:
    if (gap := find_gap(dataset, columns)) is None:
        return None
    inflated = "sensitivity" if gap.at_cleared_end else "specificity"
    replies = (
        Reply(
            f"Leave them out, which inflates {inflated}",
            "",
            (Answer(Ruling.AS_IS, columns.truth, "verification"),),
        ),
        Reply("They are known to be negative", "", (Answer(Ruling.MISSING_IS_NEGATIVE, columns.truth),)),
    )
    return Question(columns.truth, _evidence(gap, columns.truth), replies)
