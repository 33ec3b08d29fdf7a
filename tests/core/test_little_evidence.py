"""Where the data say little, a result may be wide or lack its interval. It is never confident, nor out of range."""

import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from statsmodels.stats.proportion import proportion_confint

from support.tables import Results, study


def with_a_ward_of_one_class(wrong=0):
    """In ward `x`, all 12 cases are mild. Model `a` gets them right, and `b` all but so many."""
    others = ["mild", "moderate", "severe"] * 10
    truth = ["mild"] * 12 + others
    answers = ["severe"] * wrong + truth[wrong:]
    return pd.DataFrame({"y": truth, "a": truth, "b": answers, "ward": ["x"] * 12 + ["z"] * 30, "w": [1, 2] * 21})


@pytest.mark.parametrize("metric", ["f1_macro", "f1_weighted"])
def test_a_group_of_one_class_gives_no_confident_average_over_classes(metric):
    results = Results(with_a_ward_of_one_class(wrong=1), predicted=["a", "b"], task="multiclass", group="ward")
    for found in results(metric, "a", group="x"), results(metric, "b", versus="a", group="x"):
        assert found.value is not None
        assert (found.low, found.high, found.p) == (None, None, None)
        assert "one class" in found.reason


def test_a_group_of_one_class_gives_kappa_no_interval():
    found = Results(with_a_ward_of_one_class(wrong=3), predicted="b", task="multiclass", group="ward")(
        "kappa", group="x"
    )
    assert (found.value, found.low, found.high) == (0, None, None)


def test_a_group_of_one_class_keeps_the_intervals_of_its_accuracy():
    table = with_a_ward_of_one_class()
    plain = Results(table, predicted=["a", "b"], task="multiclass", group="ward")
    assert plain.interval("accuracy", "a", group="x") == pytest.approx(proportion_confint(12, 12, method="wilson"))
    low, high = plain.interval("accuracy", "b", versus="a", group="x")
    assert low < -0.1
    assert high > 0.1
    weighted = Results(table, predicted="a", task="multiclass", group="ward", weight="w")
    assert weighted.interval("accuracy", group="x") == pytest.approx(
        plain.interval("accuracy", "a", group="x"), abs=0.1
    )


@pytest.mark.parametrize("metric", ["amount_found", "profit"])
def test_a_group_without_positives_is_not_sure_that_there_is_nothing_to_find(metric):
    table = study(80).assign(amount=100.0, ward="z")
    quiet = pd.DataFrame({"y": 0, "a": np.linspace(0.1, 0.3, 10), "b": 0.9, "amount": 100.0, "ward": "x"})
    results = Results(pd.concat([table, quiet]), score=["a", "b"], amount="amount", alert_cost=3, group="ward")
    for found in results(metric, "a", group="x"), results(metric, "b", versus="a", group="x"):
        assert (found.low, found.high, found.p) == (None, None, None)
        assert "has an amount" in found.reason


@pytest.mark.parametrize(("cases", "is_tested"), [(3, False), (4, False), (5, True)])
def test_medians_are_compared_only_where_each_can_be_bounded(cases, is_tested):
    truth = np.array([36.7, 18.7, 30.5, 22.1, 27.9])
    table = pd.DataFrame(
        {"y": truth, "a": np.add(truth, [0.4, 0.5, 0.6, 0.3, 0.7]), "b": np.add(truth, [48, 47, 12, 30, 41])}
    )
    results = Results(table[:cases], score=["a", "b"], task="regression")
    assert (results("median_absolute_error", "b").low is not None) == is_tested
    assert (results("median_absolute_error", "b", versus="a").p is not None) == is_tested


def test_the_intervals_of_the_brier_score_and_net_benefit_end_at_1():
    table = pd.DataFrame({"y": [1, 1, 1, 0], "a": [0.99, 0.98, 0.2, 0.1]})
    results = Results(table, score="a", threshold=0.97)
    assert results("brier").high == results("net_benefit").high == 1


def test_a_difference_of_brier_scores_stays_within_1():
    table = pd.DataFrame({"y": [1, 1, 0, 0] * 2, "a": [0.9, 0.3, 0.2, 0.6] * 2, "b": [0.1, 0.9, 0.9, 0.1] * 2})
    results = Results(table.assign(g=list("xxxxzzzz")), score=["a", "b"], group="g", metric="brier")
    assert results.interval("brier", "b", versus="a", group="x") == (-1, 1)
    assert results.interval("brier", "b", versus="g = x", group="z") == (-1, 1)


def with_amounts_for(positives):
    table = study(100).assign(amount=0.0)
    table.loc[table.index[table.y == 1][:positives], "amount"] = 50.0
    return Results(table, score=["a", "b"], amount="amount", choose="youden")("amount_found_share", "b", versus="a")


def test_resamples_in_which_a_share_of_the_amount_is_undefined_are_skipped_and_counted():
    found = with_amounts_for(4)  # a resample lacks all four with a chance of 0.96 ** 100, or 1.7%
    assert found.low < found.value < found.high
    assert 15 < int(found.method.split("(")[1].split()[0]) < 55
    assert "undefined in too many resamples" in with_amounts_for(2).reason  # 13%


def test_a_variance_that_cannot_be_found_is_not_called_zero():
    table = pd.DataFrame({"y": [1.5, 4.0], "a": [1.5, 4.0], "b": [2.0, 3.0]})
    found = Results(table, score=["a", "b"], task="regression")("concordance_correlation", "b", versus="a")
    assert "too few cases differ" in found.reason


def test_a_resample_that_leaves_no_case_out_raises_no_warning():
    table = pd.DataFrame({"y": [1, 0, 1], "a": [0.8, 0.4, 0.3], "amount": [32, 65, 10]})
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        assert Results(table, score="a", amount="amount", alert_cost=3, choose="profit")("profit").value == 33


@pytest.mark.parametrize("auc", [0.9, 0.97])
def test_average_precision_holds_its_level_where_negatives_are_few(auc):
    random, gap, prevalence = np.random.default_rng(0), np.sqrt(2) * norm.ppf(auc), 0.98
    found = prevalence * (recall := (np.arange(100_000) + 0.5) / 100_000)
    true = np.mean(found / (found + (1 - prevalence) * norm.sf(gap + norm.isf(recall))))
    covered = []
    for _ in range(200):
        y = random.random(1000) < prevalence
        table = pd.DataFrame({"y": y.astype(int), "a": random.normal(gap * y)})
        low, high = Results(table, score="a", metric="average_precision", resamples=0).interval("average_precision")
        covered.append(low <= true <= high)
    assert np.mean(covered) > 0.93


@pytest.mark.parametrize(("confidence", "unseen"), [(0.95, 2.9957), (0.99, 4.6052)])
def test_a_perfect_ranking_allows_for_negatives_among_its_positives(confidence, unseen):
    table = pd.DataFrame({"y": np.repeat([0, 1], [20, 200]), "a": np.arange(220)})
    results = Results(table, score="a", metric="average_precision", confidence=confidence)
    assert results.interval("average_precision") == pytest.approx((1 - unseen / (200 + unseen), 1), abs=0.002)


def test_a_range_of_sensitivity_allows_for_low_positives_as_one_of_specificity_does_for_high_negatives():
    y = np.repeat([0, 1], [20, 130])
    table = pd.DataFrame({"y": y, "a": np.random.default_rng(0).normal(3 * y)})
    mirrored = table.assign(y=1 - table.y, a=-table.a)
    ends = Results(table, score="a", partial="specificity=0.8").interval("partial_auc")
    assert Results(mirrored, score="a", partial="sensitivity=0.8").interval("partial_auc") == pytest.approx(ends)
    assert ends[0] < 0.2 - 3 / 23 / 2  # that of a perfect ranking, with three more negatives among its positives


def test_an_interval_that_would_bound_nothing_gives_way_to_a_reason():
    table = pd.DataFrame({"y": [1, 0, 0, 0], "a": [0.95, 0.001, 0.002, 0.001]})
    found = Results(table, score="a")("observed_expected")
    assert found.value == pytest.approx(1 / 0.954)
    assert found.high < 100
    found = Results(table.assign(y=[0, 0, 0, 1]), score="a")("observed_expected")
    assert (found.low, found.high) == (None, None)
    assert "to bound it" in found.reason


def test_no_tiny_group_or_pair_has_an_astronomical_end():
    random, given_way = np.random.default_rng(0), set()
    for cases in [5, 6, 8, 12] * 5:
        y = random.lognormal(size=cases)
        table = pd.DataFrame({"y": y, "a": y * random.lognormal(size=cases), "b": y + random.random(cases) ** 4})
        found = Results(table.assign(g=table.index % 2), task="regression", predicted=["a", "b"], group="g").frame
        assert found[["low", "high"]].abs().max(axis=None) < 1e4 * found.value.abs().max() + 1e6
        given_way |= set(found.metric[found.reason.str.contains("to bound it", na=False)])
    assert given_way >= {"r2", "mae", "median_absolute_error"}


def test_no_model_is_ruled_out_on_a_median_of_four_errors():
    table = pd.DataFrame({"y": [1.0, 2, 3, 4], "a": [1.1, 2.12, 3.09, 4.11], "b": [6, 7.1, 8.05, 9.2]})
    table["c"] = table.b + 5
    options = {"task": "regression", "predicted": ["a", "b", "c"], "rank_by": "median_absolute_error"}
    assert "too few cases to bound a median" in Results(table, **options)("could_be_best", "b").reason
