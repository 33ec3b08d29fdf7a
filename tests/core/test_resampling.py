"""Intervals from influences, and the bootstrap of groups, against a plain bootstrap of rows or IDs."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from statsmodels.stats.proportion import proportion_confint

from cutline.inference.bands import roc_band
from cutline.inference.plan import GROUPS, Plan
from cutline.metrics.method import Method
from cutline.progress import unwatched
from cutline.setup.columns import ModelColumn
from cutline.statistics.sample import BinarySample
from cutline.tasks.binary import resampling
from cutline.tasks.binary.model import BinaryModel
from support.tables import Results, study


def draws_of(units, statistic, resamples=1000):
    random = np.random.default_rng(7)
    picks = (random.integers(len(units), size=len(units)) for _ in range(resamples))
    if isinstance(units, np.ndarray):
        return np.array([statistic(units[own]) for own in picks])
    return np.array([statistic(np.concatenate([units[at] for at in own])) for own in picks])


def by_drawing(units, statistic, resamples=1000):
    return tuple(np.quantile(draws_of(units, statistic, resamples), [0.025, 0.975]))


def average_precision(y, scores):
    return np.mean([y[scores >= score].mean() for score in scores[y == 1]])


def f1(y, flagged):
    return 2 * (y & flagged).sum() / (y.sum() + flagged.sum())


def at_youden(y, scores):
    cuts = np.unique(scores)
    flags = scores >= cuts[:, None]
    return flags[np.argmax((flags @ y) * (1 - y).sum() - (flags @ (1 - y)) * y.sum())]


def close_to(expected, share_of_width=0.1):
    return pytest.approx(expected, abs=share_of_width * (expected[1] - expected[0]))


@pytest.mark.parametrize("n", [250, 900])
def test_intervals_agree_with_resampling_rows(n):
    table = study(n, 0.4)
    y, a, b, rows = table.y.to_numpy(), table.a.to_numpy(), table.b.to_numpy(), np.arange(n)
    results = Results(table, score=["a", "b"])
    assert results.interval("f1", "a") == close_to(by_drawing(rows, lambda r: f1(y[r], a[r] >= 0.5)))
    difference = by_drawing(rows, lambda r: f1(y[r], b[r] >= 0.5) - f1(y[r], a[r] >= 0.5))
    assert results.interval("f1", "b", versus="a") == close_to(difference)
    change = by_drawing(rows, lambda r: np.mean((y[r] - b[r]) ** 2 - (y[r] - a[r]) ** 2))
    assert results.interval("brier", "b", versus="a") == close_to(change)
    assert results.interval("observed_expected", "b") == close_to(by_drawing(rows, lambda r: y[r].sum() / b[r].sum()))
    expected = by_drawing(rows, lambda r: average_precision(y[r], a[r]), 700)
    assert results.interval("average_precision", "a") == close_to(expected, 0.15)


@pytest.mark.parametrize("n", [200, 20_000])
def test_resampled_shares_vary_as_binomial_ones_do(n):
    table = study(n, places=1)
    model = BinaryModel(ModelColumn("a"), BinarySample(table.y.to_numpy() == 1), table.a.to_numpy())
    plan = Plan.of(model.sample, [(model.predictions, model.sweep)], Method())
    at, share = model.sweep.index(0.5), (table.a[table.y == 1] >= 0.5).mean()
    found = np.concatenate([tally.tp[:, at] / tally.tp[:, -1] for _, (tally,) in plan.resamples(unwatched)])
    assert (plan.groups, len(found)) == (min(n, GROUPS), 2000)
    assert found.mean() == pytest.approx(share, rel=0.01)
    assert found.std() == pytest.approx(np.sqrt(share * (1 - share) / table.y.sum()), rel=0.1)


def test_the_seed_moves_only_what_is_resampled_and_other_models_move_nothing():
    alone, beside, reseeded = (
        Results(study(), choose="youden", **options)
        for options in ({"score": "a"}, {"score": ["b", "a"]}, {"score": "a", "seed": 2})
    )
    for key in ("average_precision", "mcc"):
        assert alone.interval(key) == beside.interval(key, "a") == reseeded.interval(key)
    key = "sensitivity_out_of_bag"
    assert alone(key).value == beside(key, "a").value != reseeded(key).value


def test_undefined_resamples_are_skipped_and_counted():
    table = pd.DataFrame({"y": [1, 1] + [0] * 18, "s": [5, -4.5, 9, *range(-17, 0)]})
    method = Results(table, score="s")("sensitivity_out_of_bag").method
    defined = 2 * 0.95**20 - 0.9**20  # the chance that a positive is left out
    assert int(method.split("(")[1].split()[0].replace(",", "")) == pytest.approx(2000 * (1 - defined), rel=0.1)


def test_thresholds_chosen_by_a_rule_are_chosen_again_in_each_resample():
    table = study(150, 0.4, risks=False)
    y, a, b = (table[name].to_numpy() for name in "yab")

    def gain(r):
        return (at_youden(y[r], b[r]).astype(int) - at_youden(y[r], a[r]))[y[r] == 1].mean()

    value, margin = gain(np.arange(150)), 2 * draws_of(np.arange(150), gain).std()
    found = Results(table, score=["a", "b"])("sensitivity", "b", "a")
    assert (found.low, found.high) == close_to((value - margin, value + margin))
    assert "thresholds set again" in found.method


def test_linked_thresholds_are_matched_again_in_each_resample():
    table = study(600, 0.4)
    y, a, b = (table[name].to_numpy() for name in "yab")

    def gain_in_specificity(r):
        found = (a[r][y[r] == 1] >= 0.4).sum()
        matched = np.sort(b[r][y[r] == 1])[-found]
        return (b[r][y[r] == 0] < matched).mean() - (a[r][y[r] == 0] < 0.4).mean()

    results = Results(table, score=["a", "b"], threshold="a=0.4", link="sensitivity")
    expected = by_drawing(np.arange(600), gain_in_specificity)
    assert results.interval("specificity", "b", versus="a") == close_to(expected, 0.2)
    assert results("sensitivity", "b", "a").p is None


def test_repeated_ids_count_as_they_do_when_resampled_whole():
    random = np.random.default_rng(1)
    patients = study(250, 0.4)
    table = patients.loc[np.repeat(patients.index, random.integers(1, 6, 250))].rename_axis("id").reset_index()
    table["a"] = (table.a + random.normal(0, 0.02, len(table))).clip(0, 1)
    y, a, b = (table[name].to_numpy() for name in "yab")
    units, results = list(table.groupby("id").indices.values()), Results(table, score=["a", "b"], id="id")
    assert results.interval("roc_auc", "a") == close_to(
        by_drawing(units, lambda r: roc_auc_score(y[r], a[r]), 500), 0.15
    )
    assert results.interval("sensitivity", "a") == close_to(
        by_drawing(units, lambda r: (a[r][y[r] == 1] >= 0.5).mean())
    )
    gain = by_drawing(units, lambda r: ((b[r] >= 0.5) == y[r]).mean() - ((a[r] >= 0.5) == y[r]).mean())
    assert results.interval("accuracy", "b", versus="a") == close_to(gain)
    assert "allowing for IDs" in results("accuracy", "b", "a").method
    assert "250 IDs" in results.notes
    assert Results(table, score="a", id="id", resamples=0).interval("ppv") == results.interval("ppv", "a")


def test_a_ratio_that_rests_on_one_id_is_no_surer_than_with_one_row_for_each():
    table = pd.DataFrame(
        {"id": np.arange(120) // 2, "y": [1] * 40 + [0] * 80, "s": [0.9] * 30 + [0.1] * 88 + [0.9] * 2}
    )
    found = Results(table, score="s", id="id")("lr_positive")
    margin = 1.96 * np.sqrt(1 / 15 - 1 / 20 + 1 / 1 - 1 / 40)  # the log method, on one row for each ID
    assert found.value == 30
    assert margin <= np.log(30 / found.low) == pytest.approx(np.log(found.high / 30))
    assert np.log(30 / found.low) < 1.25 * margin


def test_with_repeated_ids_a_share_of_one_is_no_surer_than_wilson_on_the_ids():
    table = pd.DataFrame({"id": np.arange(36) // 3, "y": [1] * 18 + [0] * 18, "s": [0.9] * 18 + [0.1, 0.6, 0.2] * 6})
    low, high = Results(table, score="s", id="id").interval("sensitivity")
    assert proportion_confint(5, 5, method="wilson")[0] < low <= proportion_confint(6, 6, method="wilson")[0]
    assert high == 1


def partial_area(y, scores, axis, low, high):
    """The mean height of the curve over a fine grid, with ties broken evenly."""
    if axis == "sensitivity":
        y, scores = 1 - y, -scores
    steps = np.unique(-scores, return_inverse=True)[1]
    tpr, fpr = (np.r_[0, np.bincount(steps, own).cumsum() / own.sum()] for own in (y, 1 - y))
    return (high - low) * np.interp(1 - np.linspace(low, high, 400)[1:-1], fpr, tpr).mean()


@pytest.mark.parametrize(("places", "span"), [(None, ("specificity", 0.8, 1)), (1, ("sensitivity", 0.7, 0.95))])
def test_partial_areas_agree_with_resampling_rows(places, span):
    table = study(2000, 0.25, places=places)
    y, a, b = (table[name].to_numpy() for name in "yab")
    results = Results(table, score=["a", "b"], metric="partial_auc", partial="{}={}:{}".format(*span))
    areas = draws_of(np.arange(2000), lambda r: [partial_area(y[r], own[r], *span) for own in (a, b)])
    for draws, which in ((areas[:, 0], {"model": "a"}), (np.diff(areas), {"model": "b", "versus": "a"})):
        assert results.interval("partial_auc", **which) == close_to(tuple(np.quantile(draws, [0.025, 0.975])))


@pytest.mark.parametrize("link", ["own", "specificity", "value"])
def test_choosing_again_near_the_estimates_agrees_with_choosing_among_all_thresholds(monkeypatch, link):
    table, options = study(3000, risks=False), {"score": ["a", "b"], "metric": "sensitivity", "link": link}
    nearby = Results(table, **options).interval("sensitivity", "b", versus="a")
    monkeypatch.setattr(resampling, "STEPS_EACH_WAY", 3000)
    assert nearby == close_to(Results(table, **options).interval("sensitivity", "b", versus="a"))


def test_the_roc_band_is_the_interval_of_sensitivity_at_each_false_positive_rate():
    table = study(1000, 0.4)
    y, a = table.y.to_numpy(), table.a.to_numpy()
    band = roc_band(unwatched, BinaryModel(ModelColumn("a"), BinarySample(y == 1), a).roc_area, Method())

    def sensitivity(r):
        negatives = np.sort(a[r][y[r] == 0])[::-1]
        return (a[r][y[r] == 1] > negatives[int(0.2 * len(negatives))]).mean()

    at = np.abs(band.x - 0.2).argmin()
    assert (band.low[at], band.high[at]) == close_to(by_drawing(np.arange(1000), sensitivity))
