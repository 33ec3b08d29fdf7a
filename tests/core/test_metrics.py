"""Estimates and closed-form intervals against scikit-learn, statsmodels and the definitions."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as sk
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from cutline.metrics.binary import METRICS
from support.tables import Results, counted_by_hand, study

SCORES = st.one_of(st.integers(-3, 3).map(float), st.floats(-1e6, 1e6), st.sampled_from([0.3, 0.1 + 0.2, 1e-300]))
ROWS = st.lists(st.tuples(st.integers(0, 1), SCORES), min_size=2, max_size=40)
BOTH_CLASSES = ROWS.filter(lambda rows: len({y for y, _ in rows}) == 2)


def from_counts(tp, fp, fn, tn, **options):
    table = pd.DataFrame({"y": [1, 0, 1, 0], "flag": [1, 1, 0, 0], "n": [tp, fp, fn, tn]})
    return Results(table, predicted="flag", count="n", **options)


@given(BOTH_CLASSES, SCORES, st.booleans())
def test_estimates_agree_with_scikit_learn(rows, threshold, lower):
    table = pd.DataFrame(rows, columns=["y", "s"])
    results = Results(
        table, score="s", as_is="s", threshold=threshold, lower_is_positive=["s"] if lower else [], resamples=0, beta=2
    )
    ranked = -table.s if lower else table.s
    flagged = (table.s <= threshold if lower else table.s >= threshold).astype(int)
    expected = {
        "roc_auc": sk.roc_auc_score(table.y, ranked),
        "average_precision": sk.average_precision_score(table.y, ranked),
        "accuracy": sk.accuracy_score(table.y, flagged),
        "sensitivity": sk.recall_score(table.y, flagged),
        "specificity": sk.recall_score(table.y, flagged, pos_label=0),
        "balanced_accuracy": sk.balanced_accuracy_score(table.y, flagged),
        "youden": sk.balanced_accuracy_score(table.y, flagged, adjusted=True),
        "f1": sk.f1_score(table.y, flagged),
        "f_beta": sk.fbeta_score(table.y, flagged, beta=2),
        "kappa": sk.cohen_kappa_score(table.y, flagged),
    }
    if flagged.nunique() == 2:
        expected |= {"mcc": sk.matthews_corrcoef(table.y, flagged), "ppv": sk.precision_score(table.y, flagged)}
    assert results.matrix() == counted_by_hand(table.y, table.s, threshold, lower)
    assert dict(zip(expected, results.values(*expected), strict=True)) == pytest.approx(expected, abs=1e-12)


@given(BOTH_CLASSES, st.randoms(use_true_random=False))
def test_neither_row_order_nor_counting_the_rows_changes_any_result(rows, random):
    table = pd.DataFrame(rows, columns=["y", "s"])
    expected = Results(table, score="s", as_is="s", resamples=100).frame
    shuffled = pd.DataFrame(random.sample(rows, len(rows)), columns=["y", "s"])
    pd.testing.assert_frame_equal(Results(shuffled, score="s", as_is="s", resamples=100).frame, expected)
    grouped = table.value_counts().reset_index()
    pd.testing.assert_frame_equal(Results(grouped, score="s", count="count", resamples=100).frame, expected)


@given(BOTH_CLASSES)
def test_delong_interval_follows_from_all_pairs(rows):
    table = pd.DataFrame(rows, columns=["y", "s"])
    wins = (np.sign(table.s[table.y == 1].to_numpy()[:, None] - table.s[table.y == 0].to_numpy()) + 1) / 2
    found = Results(table, score="s", as_is="s", metric="roc_auc", auc_interval="plain")("roc_auc")
    variance = 0 if min(wins.shape) < 2 else sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))
    if variance < 1e-20:
        assert (found.low, found.high) == (None, None)
        assert found.reason
    else:
        margin = 1.959963984540054 * math.sqrt(variance)
        assert (found.low, found.high) == pytest.approx((max(wins.mean() - margin, 0), min(wins.mean() + margin, 1)))


def test_the_logit_interval_is_the_plain_one_carried_to_the_logit_scale():
    plain, logit = (Results(study(), score="a", auc_interval=kind)("roc_auc") for kind in ("plain", "logit"))
    margin = (plain.high - plain.value) / (plain.value * (1 - plain.value))
    odds = plain.value / (1 - plain.value) * np.exp([-margin, margin])
    assert (logit.low, logit.high) == pytest.approx(tuple(odds / (1 + odds)))


@pytest.mark.parametrize(("option", "method"), [("wilson", "wilson"), ("exact", "beta")])
@pytest.mark.parametrize(("hits", "total"), [(0, 7), (7, 7), (26, 41), (1, 100_000)])
def test_shares_agree_with_statsmodels(option, method, hits, total):
    results = from_counts(hits, 3, total - hits, 5, proportion_interval=option, confidence=0.9)
    assert results.interval("sensitivity") == pytest.approx(proportion_confint(hits, total, 0.1, method), abs=1e-12)


def test_ratios_agree_with_statsmodels():
    results = from_counts(85, 200, 15, 9700)
    assert results.interval("lr_positive") == pytest.approx(Table2x2([[85, 15], [200, 9700]]).riskratio_confint())
    assert results.interval("lr_negative") == pytest.approx(Table2x2([[15, 85], [9700, 200]]).riskratio_confint())
    assert results.interval("odds_ratio") == pytest.approx(Table2x2([[85, 15], [200, 9700]]).oddsratio_confint())
    newcombe = confint_proportions_2indep(85, 100, 200, 9900, method="newcomb", compare="diff")
    assert results.interval("youden") == pytest.approx(newcombe)
    assert results.interval("balanced_accuracy") == pytest.approx(tuple((end + 1) / 2 for end in newcombe))


def test_with_a_zero_cell_likelihood_ratios_get_the_ends_at_which_pearsons_test_rejects():
    def chi_square(ratio, top, bottom):
        chances = np.linspace(1e-7, min(1, 1 / ratio) - 1e-7, 2_000_001)
        arms = ((ratio * chances, *top), (chances, *bottom))
        best = sum(k * np.log(p) + (n - k) * np.log1p(-p) for p, k, n in arms).argmax()
        return sum((k - n * p[best]) ** 2 / (n * p[best] * (1 - p[best])) for p, k, n in arms)

    results = from_counts(60, 40, 0, 60)
    assert results("lr_negative")[2:4] == (0, 0)
    assert chi_square(results("lr_negative").high, (0, 60), (60, 100)) == pytest.approx(3.8415, abs=0.005)
    assert chi_square(results("lr_positive").low, (60, 60), (40, 100)) == pytest.approx(3.8415, abs=0.005)
    infinite = from_counts(30, 0, 10, 50)("lr_positive")
    assert (infinite.value, infinite.high) == (None, None)
    assert chi_square(infinite.low, (30, 40), (0, 50)) == pytest.approx(3.8415, abs=0.005)


@pytest.mark.parametrize("cells", [cells for cells in np.ndindex(2, 2, 2, 2) if any(cells)])
def test_every_result_is_a_finite_number_or_says_why_not(cells):
    for result in from_counts(*(3 * cell for cell in cells), resamples=100).frame.itertuples():
        numbers = [number for number in (result.value, result.low, result.high) if not pd.isna(number)]
        assert all(map(math.isfinite, numbers))
        if result.metric in METRICS:
            assert len(numbers) == 3 or not pd.isna(result.reason), result
            assert len(numbers) < 3 or result.low < result.high, result


def test_a_model_that_flags_nobody():
    results = from_counts(0, 0, 100, 9900)
    assert results.values("accuracy", "sensitivity", "ppv", "f1", "mcc", "kappa") == (0.99, 0, None, 0, None, 0)
    assert "no case is flagged" in results("ppv").reason
    assert "no better than always answering" in results.notes


def test_ten_billion_cases_do_not_overflow():
    small, huge = from_counts(9, 2, 1, 8), from_counts(*(count * 10**9 for count in (9, 2, 1, 8)))
    keys = ("mcc", "kappa", "odds_ratio", "youden")
    assert huge.values(*keys) == pytest.approx(small.values(*keys))
    assert huge("mcc").low < huge("mcc").value < huge("mcc").high < huge("mcc").low + 1e-4
    table = study(50).assign(n=10**9)
    assert Results(table, score="a", count="n")("roc_auc").value == pytest.approx(sk.roc_auc_score(table.y, table.a))


def test_infinite_scores_rank_at_the_ends():
    table = pd.DataFrame({"y": [0, 0, 0, 1, 1, 1], "s": [-np.inf, 1, np.inf, 2, 3, np.inf]})
    results = Results(table, score="s", as_is="s", threshold=2)
    assert results("roc_auc").value == pytest.approx(sk.roc_auc_score(table.y, table.s.clip(-9, 9)))
    assert results.matrix() == {"tp": 3, "fp": 1, "fn": 0, "tn": 2}


def test_a_backward_model_is_reported_as_it_is_with_the_flip_offered():
    results = Results(study().assign(a=lambda table: 1 - table.a), score="a")
    assert results("roc_auc").value < 0.25
    assert "--lower-is-positive a" in results.notes


@pytest.mark.parametrize("places", [None, 1])
@pytest.mark.parametrize("start", [0.5, 0.83])
def test_partial_auc_agrees_with_scikit_learn_on_both_axes(places, start):
    table = study(places=places)
    for axis, truth, scores in (("specificity", table.y, table.a), ("sensitivity", 1 - table.y, -table.a)):
        results = Results(table, score="a", partial=f"{axis}={start}", resamples=0)
        expected = sk.roc_auc_score(truth, scores, max_fpr=1 - start)
        assert results("partial_auc_standardised").value == pytest.approx(expected)
        parts = [Results(table, score="a", partial=f"{axis}={ends}", resamples=0) for ends in (f"0:{start}", start)]
        assert sum(part("partial_auc").value for part in parts) == pytest.approx(sk.roc_auc_score(table.y, table.a))
