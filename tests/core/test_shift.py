import numpy as np
import pytest

from cutline.statistics.sample import Sample
from cutline.statistics.shift import Binned


def test_index_is_the_textbook_one_on_tenths_of_the_first_set():
    random = np.random.default_rng(1)
    first, second = random.normal(size=1000), random.normal(0.5, size=700)
    edges = [-np.inf, *np.quantile(first, np.arange(1, 10) / 10, method="lower"), np.inf]
    shares = np.diff([(second <= edge).mean() for edge in edges])
    shift = Binned.of(first).shift(second)
    assert shift.value == pytest.approx(((shares - 0.1) * np.log(shares / 0.1)).sum())
    assert shift.by_chance() == pytest.approx(16.92 * (1 / 1000 + 1 / 700), rel=0.06)
    assert shift.p < 1e-6


def test_counts_and_weights_stand_for_repeated_rows_and_ties_stay_together():
    random = np.random.default_rng(2)
    first, second, counts = random.poisson(6, 300) * 1.0, random.poisson(7, 200) * 1.0, random.integers(1, 5, 300)
    expected = Binned.of(first.repeat(counts)).shift(second)
    assert Binned.of(first, Sample(first, counts)).shift(second) == pytest.approx(expected)
    weighted = Binned.of(first, Sample(first, weight=counts * 100.0)).shift(second)
    assert weighted.value == pytest.approx(expected.value)
    assert weighted.by_chance() > expected.by_chance()


def test_classes_and_empty_bins():
    first = Binned.of(np.repeat([0, 1], 50), are_classes=True)
    by_hand = (0.005 - 0.5) * np.log(0.005 / 0.5) * 2
    assert first.shift(np.repeat([0, 2], 50)).value == pytest.approx(by_hand)
    assert Binned.of(np.ones(20)).shift(np.ones(30)) is None


@pytest.mark.parametrize(("first", "ids", "copies"), [(200, 15, 1), (200, 40, 5), (15, 300, 1)])
def test_a_small_set_is_seldom_called_shifted(first, ids, copies):
    random, alarms = np.random.default_rng(0), 0
    for _ in range(100):
        scores = random.normal(size=ids).repeat(copies)
        sample = Sample(scores, cluster=np.arange(ids).repeat(copies) if copies > 1 else None)
        alarms += Binned.of(random.normal(size=first)).shift(scores, sample).p < 0.05
    assert alarms <= 10
