"""Ways to pick a threshold from a tally. Each returns an index, or one index for each resample."""

import numpy as np

from cutline.statistics.tally import Array, Matrix, Tally, Values, first_reaching, last_within


def youden(tally: Tally) -> Values:
    """Among equal optima, the most sensitive."""
    return tally.last - np.argmax(_scaled_youden(tally)[..., ::-1], axis=-1)


def youden_optima(tally: Tally) -> Array:
    merit = _scaled_youden(tally)
    return np.flatnonzero(merit == merit.max())


def at_observed_score(tally: Tally, index: Values) -> Values:
    """The first index with the same matrix: a resample lacks some of the scores, whose steps are then empty."""
    return first_reaching(tally.flagged, tally.matrix(index).flagged)


def same_sensitivity(tally: Tally, other: Matrix) -> Values:
    """The strictest threshold that finds as many positives."""
    return first_reaching(tally.tp, other.tp)


def same_specificity(tally: Tally, other: Matrix) -> Values:
    """The most lenient threshold with no more false alarms."""
    return last_within(tally.fp, other.fp)


def same_number_flagged(tally: Tally, other: Matrix) -> Values:
    """The most lenient threshold that flags no more cases."""
    return last_within(tally.flagged, other.flagged)


def _scaled_youden(tally: Tally) -> Array:
    """Youden's index times positives times negatives: whole numbers, so that equal optima are equal exactly."""
    merit: Array = tally.tp * tally.fp[..., -1:].astype(float) - tally.fp * tally.tp[..., -1:].astype(float)
    return merit
