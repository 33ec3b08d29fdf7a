"""Gini's coefficient and the Kolmogorov-Smirnov statistic, as credit scoring has them."""

import numpy as np

from cutline.remembering import lazy
from cutline.statistics.estimators import Estimator, Influence
from cutline.statistics.forms import Maximum, RocArea, Share
from cutline.statistics.intervals import CORRELATIONS, FRACTIONS
from cutline.statistics.ranking import Area, Ranking, roc_auc_influence
from cutline.statistics.sample import BinarySample
from cutline.statistics.tally import Array, Tally


def gini(area: Area) -> Area:
    """From the area under the ROC curve."""
    assert isinstance(area.form, RocArea)

    def influence(tally: Tally, _: float, units: tuple[float, float]) -> Array:
        doubled = roc_auc_influence(tally, area.value, units)
        doubled *= 2
        return doubled

    return Area(area.ranking, lambda _: 2 * area.value - 1, influence, area.form, CORRELATIONS)


class WidestGap(Estimator):
    """The largest sensitivity less false-positive rate."""

    scale = FRACTIONS

    def __init__(self, ranking: Ranking) -> None:
        self._ranking = ranking

    @property
    def sample(self) -> BinarySample:
        return self._ranking.sample

    @lazy
    def _best(self) -> tuple[int, float, float]:
        """The strictest corner with that gap, and the two rates there."""
        tally = self._ranking.corners.tally
        gaps = tally.at_each(lambda part: part.tp / part.positives - part.fp / part.negatives)
        index = int(np.argmax(gaps >= gaps.max() - 1e-12))
        return index, float(tally.tp[index] / tally.positives), float(tally.fp[index] / tally.negatives)

    @lazy
    def value(self) -> float:
        return self._best[1] - self._best[2]

    @property
    def form(self) -> Maximum:  # type: ignore[override]
        tally, (positives, negatives) = self._ranking.corners.tally, self.sample.effective_by_class

        def shares(index: int) -> tuple[Share, Share]:
            found, alarms = float(tally.tp[index] / tally.positives), float(tally.fp[index] / tally.negatives)
            return Share(found * positives, positives), Share((1 - alarms) * negatives, negatives)

        middle = (tally.first_flagging(share * self.sample.total) for share in (0.25, 0.5, 0.75))
        return Maximum(shares(self._best[0]), tuple(map(shares, middle)))

    def influence(self) -> Influence:
        """To first order, the place of a maximum does not matter."""
        (index, found, alarms), (positives, negatives) = self._best, self.sample.totals
        steps = self._ranking.corners.tally.last

        def of(at: Array | slice) -> Array:
            cells = np.arange(*at.indices(2 * steps)) if isinstance(at, slice) else at
            is_flagged = cells % steps < index
            return np.where(cells < steps, (is_flagged - found) / positives, (alarms - is_flagged) / negatives)

        # One case of each class more or less on the flagged side, which a gap of 0 or 1 does not show.
        unseen = float(np.hypot(*np.divide(1, self.sample.effective_by_class)))
        return Influence(of, self._ranking, coarseness=unseen)
