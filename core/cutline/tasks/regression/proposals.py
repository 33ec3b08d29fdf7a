"""Which columns probably hold measured and predicted values."""

import numpy as np

from cutline.reading.proposals import COUNT, MODELLED, NOT_A_MODEL, Profile, Profiles
from cutline.text import label_key


def is_measurement(column: Profile, few_will_do: bool = False) -> bool:
    is_varied = len(set(column.present)) > 6 or not column.is_whole or few_will_do
    return bool(column.present) and column.is_numeric and is_varied and label_key(column.header) not in COUNT


def value_models(profiles: Profiles, truth: Profile) -> list[Profile]:
    """Columns that are named as predictions, or else that follow the truth on its own scale."""

    def follows(column: Profile) -> bool:
        if len(column.values) != len(truth.values) or (both := ~np.isnan(column.values - truth.values)).sum() < 3:
            return False
        true, other = truth.values[both], column.values[both]
        is_near = np.median(np.abs(other - true)) < np.abs(true - np.median(true)).mean()
        return bool(
            is_near and np.ptp(other) and np.corrcoef(true.argsort().argsort(), other.argsort().argsort())[0, 1] > 0.5
        )

    others = [c for c in profiles.values() if c is not truth and is_measurement(c) and not c.is_numbering]
    return [c for c in others if c.words & MODELLED or (not c.words & NOT_A_MODEL and follows(c))]
