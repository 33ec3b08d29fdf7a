"""Weights against scikit-learn's, and frequencies against repeated rows."""

import numpy as np
import pytest
from sklearn import metrics

from cutline.inference.subjects import estimate, result
from cutline.metrics.binary import METRICS
from cutline.metrics.method import Method
from cutline.setup.columns import ModelColumn
from cutline.setup.thresholds import Origin, Threshold
from cutline.statistics.sample import BinarySample
from cutline.tasks.binary.cuts import Cut
from cutline.tasks.binary.model import BinaryModel
from cutline.work import Work
from support.tables import study

THRESHOLD = 0.4
OF_SCORES = {
    "roc_auc": metrics.roc_auc_score,
    "average_precision": metrics.average_precision_score,
    "brier": metrics.brier_score_loss,
    "log_loss": metrics.log_loss,
}
OF_FLAGS = {
    "sensitivity": metrics.recall_score,
    "specificity": lambda y, flags, **weights: metrics.recall_score(~y, ~flags, **weights),
    "ppv": metrics.precision_score,
    "npv": lambda y, flags, **weights: metrics.precision_score(~y, ~flags, **weights),
    "accuracy": metrics.accuracy_score,
    "balanced_accuracy": metrics.balanced_accuracy_score,
    "f1": metrics.f1_score,
    "mcc": metrics.matthews_corrcoef,
    "kappa": metrics.cohen_kappa_score,
}


def cases(places):
    table = study(200, places=places)
    return table.y.to_numpy() == 1, table.a.clip(0.05, 0.95).to_numpy()


def cut_of(sample, scores):
    return Cut(BinaryModel(ModelColumn("a"), sample, scores), Threshold(THRESHOLD, Origin.GIVEN))


@pytest.mark.parametrize("places", [None, 1])
@pytest.mark.parametrize("scale", [1e-4, 1, 1e4])
@pytest.mark.parametrize("counted", [False, True])
def test_weighted_estimates_are_scikit_learns(places, scale, counted):
    (y, scores), random = cases(places), np.random.default_rng(1)
    weight, frequency = scale * random.lognormal(size=len(y)), random.integers(1, 5, len(y)) if counted else None
    cut, flags = cut_of(BinarySample(y, frequency, weight), scores), scores >= THRESHOLD
    mass = weight * frequency if counted else weight

    (tn, fp), (fn, tp) = metrics.confusion_matrix(y, flags, sample_weight=mass)
    assert (cut.matrix.tp, cut.matrix.fp, cut.matrix.fn, cut.matrix.tn) == pytest.approx((tp, fp, fn, tn))
    for answers, peers in ((scores, OF_SCORES), (flags, OF_FLAGS)):
        for key, peer in peers.items():
            found = estimate(cut, METRICS[key], Method(), Work())
            assert found.value == pytest.approx(peer(y, answers, sample_weight=mass), rel=1e-9), key


@pytest.mark.parametrize("places", [None, 1])
@pytest.mark.parametrize("clustered", [False, True])
def test_a_frequency_is_as_good_as_repeating_the_row(places, clustered):
    y, scores = cases(places)
    frequency = np.random.default_rng(1).integers(1, 5, len(y))
    rows, cluster = np.arange(len(y)).repeat(frequency), np.arange(len(y)) // 2
    counted = cut_of(BinarySample(y, frequency, cluster=cluster if clustered else None), scores)
    repeated = cut_of(BinarySample(y[rows], cluster=cluster[rows] if clustered else None), scores[rows])

    assert (counted.sample.n, counted.sample.positives) == (len(rows), y[rows].sum())
    assert counted.matrix == repeated.matrix
    for key in (*OF_SCORES, *OF_FLAGS):
        one, other = (result(cut, METRICS[key], Method(), Work()) for cut in (counted, repeated))
        assert one.low < one.value < one.high, key
        assert (one.value, one.low, one.high) == pytest.approx((other.value, other.low, other.high)), key


def test_weights_add_no_cases():
    y, _ = cases(None)
    sample = BinarySample(y, weight=np.full(len(y), 2.5))
    assert (sample.n, sample.positives) == (len(y), y.sum())
