"""Which task a table probably poses, with its outcome and models. The user confirms every proposal."""

from collections.abc import Collection

import numpy as np

from cutline.reading import limits
from cutline.reading.class_columns import find_families, named_models
from cutline.reading.codes import is_usual_code
from cutline.reading.labels import NEGATIVE_WORDS, POSITIVE_WORDS, matching
from cutline.reading.proposals import COUNT, MODEL, NOT_A_MODEL, OUTCOME, PREDICTION, Profile, Profiles, binary_merits
from cutline.setup import ModelColumn, Task
from cutline.text import label_key

MEASURED = OUTCOME | {"measured", "measurement", "meas", "lab", "gemessen", "gemeten", "medido"}
MODELLED = PREDICTION | {
    "model",
    "modell",
    "modelo",
    "modelled",
    "modeled",
    "sim",
    "simulated",
    "forecast",
    "estimated",
}
MOST_CODED_CLASSES = 20  # numbers with more values than this are measurements, unless they have probability columns


def propose_truth(profiles: Profiles, task: Task | None = None) -> str | None:
    """For this task, or for whichever fits best."""
    merits: dict[str, float] = binary_merits(profiles) if task in (None, Task.BINARY) else {}
    unsuspected = [
        c for c in profiles.values() if not c.words & (MODEL | MODELLED) and not c.is_numbering and c.present
    ]
    for column in unsuspected[:60]:
        named = 4 * bool(column.words & MEASURED) - 4 * bool(column.words & NOT_A_MODEL)
        if task in (None, Task.MULTICLASS) and 2 < len(column.labels) + (task is not None) <= limits.CLASSES:
            has_models = bool(class_models(profiles, column.name, column.labels))
            if has_models or task:
                merits[column.name] = named + 4.6 * has_models
        if task in (None, Task.REGRESSION) and _is_measurement(column, few_will_do=task is not None):
            followers = _value_models(profiles, column)
            is_predicted = any(column.words & MEASURED or other.words & (MODELLED - {"model"}) for other in followers)
            # A column of two labels is the likelier outcome, unless the names say otherwise.
            merit = named + 4.6 if is_predicted and not column.is_fraction else named / 2 + (1.5 if followers else -5)
            merits.setdefault(column.name, merit)
    return max(merits, key=merits.__getitem__) if merits else None


def propose_task(profiles: Profiles, truth: str, classes: Collection[str]) -> Task:
    """`classes` are the outcome's labels, as far as they are known."""
    column, keys = profiles[truth], set(map(matching(classes), classes))
    has_a_third_label = len(keys) == 3 and keys & POSITIVE_WORDS - {"1"} and keys & NEGATIVE_WORDS
    models = class_models(profiles, truth, classes) if len(keys) > 2 and not has_a_third_label else []
    if models and (len(keys) <= MOST_CODED_CLASSES or not column.is_numeric or models[0].class_scores):
        return Task.MULTICLASS
    if _is_measurement(column):
        return Task.REGRESSION
    return Task.BINARY if len(keys) <= 6 else Task.MULTICLASS


def propose_task_models(
    profiles: Profiles, truth: str, task: Task, classes: Collection[str], taken: set[str | None]
) -> tuple[ModelColumn, ...]:
    free = {name: column for name, column in profiles.items() if name == truth or name not in taken}
    if task is Task.MULTICLASS:
        return tuple(class_models(free, truth, classes))
    return tuple(ModelColumn(column.name) for column in _value_models(free, profiles[truth]))


def probability_models(profiles: Profiles, truth: str, classes: Collection[str]) -> list[ModelColumn]:
    numeric = [name for name, column in profiles.items() if name != truth and column.is_numeric]
    without_codes = [name for name in classes if not is_usual_code(name)]  # a code such as -100 has no column
    families = find_families(numeric, list(classes))
    if not families and len(without_codes) > 2:
        families = find_families(numeric, without_codes)
    return named_models(families, list(profiles))


def class_models(profiles: Profiles, truth: str, classes: Collection[str]) -> list[ModelColumn]:
    keys, outcome = set(map(matching(classes), classes)), profiles[truth]

    def predicts_them(column: Profile) -> bool:
        shared = keys & set(column.labels)
        fewest = min(3, len(keys), max(len(outcome.labels), 1))
        if column is not outcome and column.is_named_as_predicted and len(column.labels) == len(keys) and shared:
            return True  # perhaps numbered from 0 where the outcome is from 1, which is then a question
        if column is outcome or len(shared) < max(fewest, 0.7 * len(column.labels)):
            return False
        agreement = np.mean(
            [label_key(a) == label_key(b) for a, b in zip(column.cells, outcome.cells[:200], strict=False)]
        )
        return bool(column.words & PREDICTION or not column.is_numeric or agreement > min(1.5 / len(keys), 0.6))

    labelled = [c for c in profiles.values() if not c.words & NOT_A_MODEL and predicts_them(c)]
    return [*probability_models(profiles, truth, classes), *(ModelColumn(column.name, True) for column in labelled)]


def _is_measurement(column: Profile, few_will_do: bool = False) -> bool:
    is_varied = len(set(column.present)) > 6 or not column.is_whole or few_will_do
    return bool(column.present) and column.is_numeric and is_varied and label_key(column.header) not in COUNT


def _value_models(profiles: Profiles, truth: Profile) -> list[Profile]:
    """Columns that are named as predictions, or else that follow the truth on its own scale."""

    def follows(column: Profile) -> bool:
        if len(column.values) != len(truth.values) or (both := ~np.isnan(column.values - truth.values)).sum() < 3:
            return False
        true, other = truth.values[both], column.values[both]
        is_near = np.median(np.abs(other - true)) < np.abs(true - np.median(true)).mean()
        return bool(
            is_near and np.ptp(other) and np.corrcoef(true.argsort().argsort(), other.argsort().argsort())[0, 1] > 0.5
        )

    others = [c for c in profiles.values() if c is not truth and _is_measurement(c) and not c.is_numbering]
    return [c for c in others if c.words & MODELLED or (not c.words & NOT_A_MODEL and follows(c))]
