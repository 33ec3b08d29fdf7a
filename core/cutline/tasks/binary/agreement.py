"""Where two models agree and disagree at their thresholds."""

import numpy as np

from cutline.progress import Progress
from cutline.study.study import RIGHT_OR_WRONG, Agreement
from cutline.tasks.binary.cases import FlaggedCases
from cutline.tasks.binary.classes import Classes
from cutline.tasks.binary.cuts import Cut, Flagging
from cutline.work import Work


def agreement(first: Cut, second: Cut, classes: Classes, work: Work) -> list[Agreement]:
    """Among the positives, and among the negatives."""
    unknown = first.unprintable or second.unprintable
    counts = None if unknown else work.get_for(first.sample.rows, _count, first.table, second.table)

    def among(positive: bool) -> Agreement:
        flags = (((first.name, a == positive), (second.name, b == positive)) for a, b in RIGHT_OR_WRONG)
        cases = [FlaggedCases(positive, own) for own in flags]
        return Agreement(classes.name(positive), counts[positive] if counts else None, cases, unknown)

    return [among(True), among(False)]


def _count(progress: Progress, first: Flagging, second: Flagging) -> dict[bool, list[int]]:
    cells = 4 * first.of_rows() + second.of_rows()
    if first.sample.is_censored is not None:
        cells[first.sample.is_censored] = 16
    joint = np.bincount(cells, first.sample.frequency, 16)[:16].astype(int).reshape(4, 4)
    found, alarm, missed, cleared = range(4)
    return {
        True: joint[np.ix_([found, missed], [found, missed])].ravel().tolist(),
        False: joint[np.ix_([cleared, alarm], [cleared, alarm])].ravel().tolist(),
    }
