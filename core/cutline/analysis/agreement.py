"""Where two models agree and disagree at their thresholds."""

from typing import NamedTuple

import numpy as np

from cutline.analysis.cuts import Cut
from cutline.analysis.model import Model
from cutline.analysis.work import Work
from cutline.progress import Progress


class RightOrWrong(NamedTuple):
    both_right: int
    only_first: int
    only_second: int
    both_wrong: int


class Agreement(NamedTuple):
    positives: RightOrWrong
    negatives: RightOrWrong


def agreement(first: Cut, second: Cut, work: Work) -> Agreement | None:
    return work.get_for(len(first.model.scores), _count, first.model, first.value, second.model, second.value)


def _count(progress: Progress, first: Model, first_value: float, second: Model, second_value: float) -> Agreement:
    truth = first.cases.truth
    first_wrong = first.sweep.flags(first.scores, first_value) != truth
    second_wrong = second.sweep.flags(second.scores, second_value) != truth
    cell = (~truth).view(np.uint8) * 4 + first_wrong.view(np.uint8) * 2 + second_wrong.view(np.uint8)
    counts = [int(count) for count in np.bincount(cell, first.cases.counts, minlength=8)]
    return Agreement(RightOrWrong(*counts[:4]), RightOrWrong(*counts[4:]))
