"""Differences between models, verdicts and subgroups."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from cutline import CutlineError
from cutline.inference.result import Result
from cutline.metrics.binary import METRICS
from cutline.metrics.method import Method
from cutline.study.verdict import verdict
from support.tables import Results, counted_by_hand, study


@pytest.mark.parametrize("places", [None, 1])
def test_paired_delong_follows_from_all_pairs(places):
    table = study(places=places)

    def wins(name):
        return (np.sign(table[name][table.y == 1].to_numpy()[:, None] - table[name][table.y == 0].to_numpy()) + 1) / 2

    change = wins("b") - wins("a")
    error = np.sqrt(sum(change.mean(axis).var(ddof=1) / change.shape[1 - axis] for axis in (0, 1)))
    found = Results(table, score=["a", "b"], resamples=0)("roc_auc", "b", "a")
    assert (found.low, found.high) == pytest.approx(stats.norm.interval(0.95, change.mean(), error))
    assert found.p == pytest.approx(2 * stats.norm.sf(abs(change.mean()) / error))


def test_mcnemar_holm_and_the_disagreements_agree_with_statsmodels():
    table = study(300, strengths=(1.5, 1.0, 1.4, 0.5))
    results = Results(table, score=list("abcd"), threshold=0.4)
    for metric, rows in (("sensitivity", table.y == 1), ("specificity", table.y == 0), ("accuracy", table.y >= 0)):
        right = {name: ((table[name] >= 0.4) == table.y)[rows] for name in "abcd"}
        expected = [mcnemar(pd.crosstab(right["a"], right[name]), exact=True).pvalue for name in "bcd"]
        assert [results(metric, name, "a").p for name in "bcd"] == pytest.approx(expected)
        assert [results(metric, name, "a").p_adjusted for name in "bcd"] == pytest.approx(
            multipletests(expected, method="holm")[1]
        )
    missed_by_b = (table.y == 1) & (table.a >= 0.4) & (table.b < 0.4)
    assert results("positives_only_reference_right", "b", "a").value == missed_by_b.sum()
    assert (
        results("negatives_both_wrong", "b", "a").value == ((table.y == 0) & (table.a >= 0.4) & (table.b >= 0.4)).sum()
    )


def test_counted_rows_compare_as_the_rows_that_they_stand_for():
    table = study(400, places=1)
    full, grouped = (
        Results(table, score=["a", "b"]),
        Results(table.value_counts().reset_index(), score=["a", "b"], count="count"),
    )
    pd.testing.assert_frame_equal(grouped.frame, full.frame)


def test_without_variance_there_is_no_test_and_without_discordance_p_is_one():
    table = pd.DataFrame({"y": [0, 0, 0, 1, 1, 1], "flat": 0.5, "perfect": [0.1, 0.2, 0.3, 0.7, 0.8, 0.9]})
    results = Results(table.assign(same=table.perfect), score=["perfect", "flat", "same"])
    assert results("roc_auc", "flat", "perfect")[2:5] == (-0.5, None, None)
    assert results("roc_auc", "flat", "perfect").p is None
    assert results("accuracy", "same", "perfect").p == 1


def test_an_overwhelming_difference_has_a_tiny_p_but_not_zero():
    results = Results(study(60_000, strengths=(3, 0)), score=["a", "b"], metric=["roc_auc", "sensitivity"])
    assert 0 < results("roc_auc", "b", "a").p < 1e-300
    assert 0 < results("sensitivity", "b", "a").p < 1e-300


def test_the_reference_can_be_any_model_and_the_baseline_is_not_tested():
    table = study()
    results = Results(table, score=["a", "b"], reference="b", baseline=True)
    assert results("roc_auc", "a", "b").value == pytest.approx(
        roc_auc_score(table.y, table.a) - roc_auc_score(table.y, table.b)
    )
    assert results("accuracy", "Always Negative").value == pytest.approx(1 - table.y.mean())
    assert results.frame[results.frame.model == "Always Negative"].versus.isna().all()


@pytest.mark.parametrize(
    ("metric", "numbers", "words"),
    [
        ("roc_auc", (0.1, 0.02, 0.18, 0.01), "b does better than a"),
        ("fpr", (0.1, 0.02, 0.18, 0.01), "b does worse than a"),
        ("roc_auc", (0.01, -0.05, 0.07, 0.7), "these data cannot tell b apart from a"),
        ("accuracy", (0.1, 0.001, 0.2, 0.07), "cannot tell b apart from a"),
    ],
)
def test_the_verdict_follows_the_adjusted_test(metric, numbers, words):
    value, low, high, p = numbers
    sentence = verdict(METRICS[metric], [Result("b", metric, value, low, high, None, p, p, "a")], 100, Method())
    assert words in sentence


def test_crossing_curves_are_named():
    random = np.random.default_rng(0)
    y = np.arange(4000) % 2
    table = pd.DataFrame(
        {"y": y, "a": random.normal(y), "wide": random.normal(1.5 * y, 1 + 2 * y), "b": random.normal(2 * y)}
    )
    notes = Results(table, score=["a", "wide", "b"], metric="roc_auc").notes
    assert "curves of wide and a cross" in notes
    assert "curves of b and a cross" not in notes


def test_subgroups_keep_the_threshold_and_rows_without_a_value_form_a_group():
    table = study(300, risks=False).assign(site=np.resize(["North", "north ", "South", None, "South"], 300))
    results = Results(table, score=["a", "b"], group="site")
    threshold, site = results("threshold", "a").value, table.site.str.strip().str.title().fillna("(no value)")
    for name, rows in table.groupby(site):
        assert results.matrix("a", name) == counted_by_hand(rows.y, rows.a, threshold)
        assert results("roc_auc", "a", group=name).value == pytest.approx(roc_auc_score(rows.y, rows.a))
        assert results("roc_auc", "b", "a", name).p is not None
        assert "exploratory" in results("sensitivity", "b", "a", name).reason


def test_a_numeric_column_is_cut_where_asked_and_small_groups_are_named():
    table = study(300).assign(age=np.linspace(20, 79.8, 300))
    results = Results(table, score="a", group="age", cut=[50, 78])
    assert [results("n", group=name).value for name in ("< 50", "50 to < 78", "≥ 78")] == [150, 140, 10]
    assert '"≥ 78"' in results.notes
    with pytest.raises(CutlineError, match="--cut"):
        Results(table, score="a", group="age")
