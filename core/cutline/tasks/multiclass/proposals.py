"""Which columns probably hold predicted classes."""

from collections.abc import Collection

import numpy as np

from cutline.reading.class_columns import find_families, named_models
from cutline.reading.codes import is_usual_code
from cutline.reading.element_proposals import without_inputs
from cutline.reading.elements import add_up_to_one
from cutline.reading.labels import matching
from cutline.reading.proposals import MOST_PROPOSED, NOT_A_MODEL, PREDICTION, Profile, Profiles
from cutline.setup.columns import ModelColumn
from cutline.text import label_key


def probability_models(profiles: Profiles, truth: str, classes: Collection[str]) -> list[ModelColumn]:
    candidates = without_inputs([column for name, column in profiles.items() if name != truth and column.is_numeric])
    numeric = [column.name for column in candidates]
    without_codes = [name for name in classes if not is_usual_code(name)]  # a code such as -100 has no column
    families = find_families(numeric, list(classes))
    if not families and len(without_codes) > 2:
        families = find_families(numeric, without_codes)
    return named_models(families or _unnamed_families(candidates, len(without_codes)), list(profiles))


def _unnamed_families(columns: list[Profile], classes: int) -> list[tuple[str, ...]]:
    """Neighbours that add up to 1, one for each class. Which is whose is then a question."""
    fractions, families = [column for column in columns[:MOST_PROPOSED] if column.is_fraction], []
    while 1 < classes <= len(fractions):
        values = [column.values for column in fractions[:classes]]
        if len(set(map(len, values))) == 1 and add_up_to_one(values):
            families.append(tuple(column.name for column in fractions[:classes]))
            del fractions[:classes]
        else:
            del fractions[0]
    return families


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
        return bool(column.words & PREDICTION or not column.is_numeric or agreement > min(1.5 / max(len(keys), 1), 0.6))

    labelled = [c for c in profiles.values() if not c.words & NOT_A_MODEL and predicts_them(c)]
    others = {name: column for name, column in profiles.items() if not any(column is one for one in labelled)}
    return [*probability_models(others, truth, classes), *(ModelColumn(column.name, True) for column in labelled)]
