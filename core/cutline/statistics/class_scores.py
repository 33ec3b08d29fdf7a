"""Statistics of a score for each class: the log loss, and the two averages of the classes' ROC areas."""

from collections.abc import Sequence

import numpy as np

from cutline.remembering import lazy
from cutline.statistics.estimators import Estimator, Influence, RatioOfSums, Rows, listed_in
from cutline.statistics.forms import OtherArea
from cutline.statistics.intervals import FRACTIONS, POSITIVE_NUMBERS
from cutline.statistics.ranking import Area, doubled_placements, roc_auc
from cutline.statistics.sample import Sample
from cutline.statistics.tally import Array, Tally

ClassScores = Sequence[Array | None]  # one score for each row and class; None for a class without a column


def score_of_class(class_scores: ClassScores, classes: Array, rows: Rows) -> Array:
    """For these rows, the score of the class that `classes` gives for each."""
    classes = classes[rows]
    picked = np.zeros(len(classes))
    for number, scores in enumerate(class_scores):
        if scores is not None:
            own = np.flatnonzero(classes == number)
            picked[own] = scores[rows][own]
    return picked


def log_loss(sample: Sample, class_scores: ClassScores) -> Estimator:
    def terms(rows: Rows) -> tuple[Array, int]:
        return 0.0 - np.log(score_of_class(class_scores, sample.truth, rows)), 1

    return RatioOfSums(sample, terms, POSITIVE_NUMBERS)


class MeanArea(Estimator):
    """The mean of the classes' ROC areas against the rest. `parts` has one for each class that occurs."""

    scale = FRACTIONS
    parts: Sequence[Area]

    def __init__(self, sample: Sample, parts: Sequence[Area]) -> None:
        self._sample, self.parts = sample, parts
        self.form = OtherArea(2 * len(parts) ** 2 / sum(1 / part.sample.effective_by_class[0] for part in parts))

    @property
    def sample(self) -> Sample:
        return self._sample

    @lazy
    def value(self) -> float:
        return float(np.mean([part.value for part in self.parts]))

    def influence(self) -> Influence:
        by_row = np.zeros(self.sample.rows)
        for part in self.parts:
            by_row += part.influence().of(part.ranking.of_rows())
        by_row /= len(self.parts)
        return Influence(listed_in(by_row))


class PairwiseArea(MeanArea):
    """Hand and Till's measure, which is the mean area against the rest once every class has the same total weight."""

    @lazy
    def _linearised(self) -> tuple[float, Array]:
        truth, mass, classes = self.sample.truth, self.sample.mass, len(self.parts)
        per_case = 1 / np.bincount(truth, mass).clip(1e-300)[truth]
        even = per_case if mass is None else per_case * mass
        area, influence = 0.0, np.zeros(self.sample.rows)
        for part in self.parts:
            cells = part.ranking.of_rows()
            evened = Tally.of_cells(np.bincount(cells, even, 2 * part.ranking.corners.tally.last))
            area += float(roc_auc(evened))
            influence += (doubled_placements(evened) / (2 * (classes - 1))).take(cells)
        influence -= np.bincount(truth, influence * even)[truth]
        return area / classes, influence * per_case / classes

    @lazy
    def value(self) -> float:
        return self._linearised[0] if len(self.parts) > 1 else np.nan

    def influence(self) -> Influence:
        return Influence(listed_in(self._linearised[1]))
