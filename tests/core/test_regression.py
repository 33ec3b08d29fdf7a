"""Predicted values, against scikit-learn and a plain bootstrap."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ttest_rel
from sklearn import metrics

from cutline import CutlineError
from cutline.inference.result import FEW_DECIDE
from support.tables import Results, counted_by_hand, measured

BY_SKLEARN = {
    "mae": metrics.mean_absolute_error,
    "mse": metrics.mean_squared_error,
    "rmse": metrics.root_mean_squared_error,
    "r2": metrics.r2_score,
    "bias": lambda true, predicted: np.mean(predicted - true),
    "median_absolute_error": metrics.median_absolute_error,
    "mape": metrics.mean_absolute_percentage_error,
}


def by_numpy(true, predicted):
    """In the order of BY_SKLEARN, which is too slow for many resamples."""
    errors = predicted - true
    sizes, mse = np.abs(errors), (errors**2).mean()
    return sizes.mean(), mse, mse**0.5, 1 - mse / true.var(), errors.mean(), np.median(sizes), (sizes / true).mean()


def of_values(table, **options):
    return Results(table, **{"task": "regression", "predicted": "a"} | options)


@given(st.lists(st.tuples(st.integers(1, 9), st.integers(-5, 12), st.integers(1, 3)), max_size=12), st.booleans())
def test_every_estimate_is_scikit_learns_with_or_without_counts(rows, counted):
    table = pd.DataFrame([(1, 2, 1), (4, 4, 2), *rows], columns=["y", "a", "n"])
    expanded = table.loc[table.index.repeat(table.n)]
    results = of_values(table, count="n", resamples=0) if counted else of_values(expanded, resamples=0)
    for key, metric in BY_SKLEARN.items():
        assert results(key).value == pytest.approx(metric(expanded.y, expanded.a), abs=1e-11), key


def test_intervals_and_paired_differences_agree_with_a_plain_bootstrap():
    table = measured(300)
    results, samples = of_values(table, predicted=["a", "b"]), np.random.default_rng(3).integers(300, size=(4000, 300))
    y, a, b = table.to_numpy().T
    of_a, of_b = (np.array([by_numpy(y[rows], model[rows]) for rows in samples]).T for model in (a, b))
    for key, first, second in zip(BY_SKLEARN, of_a, of_b, strict=True):
        for draws, found in (
            (first, results.interval(key, "a")),
            (second - first, results.interval(key, "b", versus="a")),
        ):
            # On so few cases the bootstrap is too narrow, so there is more room outwards.
            low, high = np.quantile(draws, [0.025, 0.975])
            for outwards in (low - found[0], found[1] - high):
                assert -0.5 < outwards / draws.std() < 1, key
    assert ttest_rel((b - y) ** 2, (a - y) ** 2).pvalue / 10 < results("rmse", "b", versus="a").p < 2 / 2001
    assert "b does worse than a" in results.notes


@pytest.mark.parametrize("kind", ["plain", "one huge outlier", "counts", "ids"])
def test_the_intervals_of_a_large_sample_agree_with_a_plain_bootstrap(kind):
    table = measured(8000).assign(n=np.arange(8000) % 3 + 1, id=np.arange(8000) // 2)
    if kind == "one huge outlier":
        table.loc[0, "a"] += 2000
    options = {"predicted": ["a", "b"], "as_is": "id"} | {"counts": {"count": "n"}, "ids": {"id": "id"}}.get(kind, {})
    results = of_values(table, **options)
    assert len(results.frame.dropna(subset="low")) == 28  # 10 for each model, and all differences but the limits'

    rows = np.arange(8000)
    units = {"counts": rows.repeat(table.n)[:, None], "ids": rows.reshape(-1, 2)}.get(kind, rows[:, None])
    (y, a, b), random, draws = table[["y", "a", "b"]].to_numpy().T, np.random.default_rng(3), []
    for _ in range(1000):
        drawn = units[random.integers(len(units), size=len(units))].ravel()
        draws.append([by_numpy(y[drawn], model[drawn]) for model in (a, b)])
    for key, (first, second) in zip(BY_SKLEARN, np.array(draws).T, strict=True):
        for which, values in ((("a", None), first), (("b", None), second), (("b", "a"), second - first)):
            found, (low, high) = results(key, *which), np.quantile(values, [0.025, 0.975])
            room = 0.15 * (high - low)
            if kind == "one huge outlier" and "a" in which and key != "median_absolute_error":
                # One case decides, and no resample can show how much larger another such error could be.
                assert found.low < low + room, (key, which)
                assert found.high > high - room, (key, which)
                assert found.versus or found.reason == FEW_DECIDE.text, (key, which)
            else:
                assert (found.low, found.high) == pytest.approx((low, high), abs=room), (key, which)


@pytest.mark.parametrize(("factor", "shift"), [(1e-12, 0), (1e9, 0), (1, 1e9)])
def test_the_unit_and_origin_of_the_values_change_nothing(factor, shift):
    plain, moved = (
        of_values(measured(), predicted=["a", "b"]),
        of_values(measured() * factor + shift, predicted=["a", "b"]),
    )
    assert moved.interval("r2", "a") == pytest.approx(plain.interval("r2", "a"), rel=1e-6)
    assert moved.interval("mse", "a") == pytest.approx(
        np.array(plain.interval("mse", "a")) * factor**2, rel=1e-6, abs=0
    )
    assert moved("mse", "b", versus="a").p == pytest.approx(plain("mse", "b", versus="a").p, rel=1e-6, abs=0)


def test_what_is_undefined_says_why_and_stops_nothing_else():
    constant = of_values(pd.DataFrame({"y": [0.1] * 3, "a": [0.1, 0.2, 0.3]}))
    assert (constant("r2").value, constant("r2").reason) == (None, "the true values do not vary")
    with_zero = of_values(measured().assign(y=lambda t: t.y.where(t.index > 0, 0)))
    assert (with_zero("mape").value, with_zero("mape").reason) == (None, "a true value is 0")
    assert with_zero("mae").low > 0
    perfect = of_values(measured().assign(a=lambda t: t.y))
    assert (perfect("rmse").value, perfect("rmse").low, perfect("r2").value) == (0, None, 1)


def test_rows_without_a_finite_number_are_left_out_and_named():
    results = of_values(pd.DataFrame({"y": ["1", "2", "3", "n.d.", "<5"], "a": [1, 3, np.inf, 4, 5]}), missing="n.d.")
    assert results.values("n", "n_excluded") == (3, 2)
    for words in ('"a" is infinite', '"y" is not a number ("n.d.")', "is taken as that number"):
        assert words in results.notes


def test_the_baseline_predicts_the_mean():
    results = of_values(measured(), baseline=True)
    assert results.values("r2", "bias", "rmse", model="Always the mean") == (
        0,
        0,
        pytest.approx(measured().y.std(ddof=0)),
    )


def test_notes_point_out_outliers_and_a_negative_r2_only_where_they_apply():
    assert "outliers" not in (notes := of_values(measured()).notes)
    assert "negative" not in notes
    notes = of_values(measured().assign(a=lambda t: t.a + 300 * (t.index < 3))).notes
    assert "2 cases of 200 make up half of the squared error" in notes
    assert "R² is negative" in notes


@pytest.mark.parametrize(("limit", "lower"), [("30", False), ("<= 20", True)])
def test_a_limit_adds_the_binary_results_and_a_value_on_it_reaches_it(limit, lower):
    table, value = measured().round(0), float(limit[-2:])
    results, truth = of_values(table, limit=limit), table.y <= value if lower else table.y >= value
    assert results.matrix() == counted_by_hand(truth, table.a, value, lower)
    assert results("roc_auc").value == pytest.approx(metrics.roc_auc_score(truth, -table.a if lower else table.a))
    assert results.values("n", "threshold", "mae") == (200, value, pytest.approx((table.a - table.y).abs().mean()))


def test_predicted_values_within_0_and_1_are_no_risks_and_32_bits_meet_the_limit():
    table = pd.DataFrame({"y": [0.7, 0.7, 0.2, 0.9], "a": [0.7, 0.6, 0.7, 0.1]}, dtype="float32")
    results = of_values(table, limit=0.7)
    assert results.matrix() == {"tp": 1, "fp": 1, "fn": 2, "tn": 0}
    assert "brier" not in set(results.frame.metric)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"truth": "site"}, "holds no numbers"),
        ({"choose": "youden"}, "--choose needs --limit"),
        ({"limit": "high"}, "not a number"),
        ({"limit": 30, "task": "binary"}, "--limit needs --task regression"),
    ],
)
def test_refusals_name_the_cause(options, words):
    with pytest.raises(CutlineError, match=words):
        of_values(measured().assign(site="North"), **options)


def test_a_strict_limit_is_not_met_by_a_value_on_it_for_any_model():
    table = pd.DataFrame({"y": [50, 50.1, 49, 60], "a": [50, 58, 50, 57], "b": [50.01, 50, 20, 50.001]})
    results = of_values(table, predicted=["a", "b"], limit=">50")
    assert results.matrix("a") == {"tp": 2, "fp": 0, "fn": 0, "tn": 2}
    assert results.matrix("b") == {"tp": 1, "fp": 1, "fn": 1, "tn": 1}


@pytest.mark.parametrize(("limit", "positives", "negatives"), [(5, 4, 1), (10, 3, 3), (200, 0, 5), ("<=10", 3, 3)])
def test_a_value_beyond_a_detection_limit_counts_only_where_its_side_is_known(limit, positives, negatives):
    table = pd.DataFrame({"y": ["", "<10", "2", "7", "12", "30", ">100"], "a": range(7)})
    matrix = of_values(table, limit=limit).matrix()
    assert (matrix["tp"] + matrix["fn"], matrix["fp"] + matrix["tn"]) == (positives, negatives)
