"""Intervals and tests keep their level: a quick, seeded slice of tests/benchmarks/simulation.py."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.stats import norm

from cutline.inference.bands import roc_band
from cutline.metrics.method import Method
from cutline.progress import unwatched
from cutline.setup.columns import ModelColumn
from cutline.setup.thresholds import Link
from cutline.statistics.sample import BinarySample
from cutline.tasks.binary.model import BinaryModel
from support.levels import simulate, simulate_assuring, simulate_choosing
from support.scenarios import AREAS, FEW_NEGATIVES, SCENARIOS, WEIGHTED, Binary
from support.tables import Results, columns_for, graded, measured, study

STUDIES = 300
SLACK = 0.02  # for the chance in so few studies


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("rare", ("roc_auc", "average_precision")),
        ("strong", ("roc_auc", "average_precision", "f1")),
        ("60 IDs", ("roc_auc", "sensitivity")),
        ("labels, 12 positives", ("sensitivity", "balanced_accuracy", "mcc")),
        ("classes, strong and tied", ("balanced_accuracy", "f1_macro")),
        ("values, 30 cases", ("rmse", "median_absolute_error")),
        ("values, 30 IDs", ("mae",)),
        ("values, skewed errors", ("mse",)),
    ],
)
def test_intervals_cover_and_tests_keep_their_level(name, keys):
    tallies = simulate(SCENARIOS[name], STUDIES, keys)
    for key in keys:
        assert len(tallies["coverage", key]) == STUDIES
        assert 0.93 - SLACK <= tallies.means("coverage")[key] <= 0.995, key
        assert tallies.means("false positives")[key] <= 0.07 + SLACK, key
        assert not any(tallies["disagreements", key]), key
    if name == "rare":
        assert tallies.means("width")["roc_auc"] < 1.3 * tallies.means("usual width")["roc_auc"]


@pytest.mark.parametrize("name", ["20 negatives in 150, 0.8", "20 negatives in 150, 0.95, scattered"])
def test_areas_allow_for_high_negatives_that_a_sample_lacks(name):
    covered = simulate(FEW_NEGATIVES[name], STUDIES).means("coverage")
    assert all(0.94 <= covered[key] <= 0.995 for key in AREAS)


def test_skewed_concentrations_are_mostly_covered_and_come_with_a_warning():
    tallies = simulate(SCENARIOS["values, log-normal"], STUDIES, ("rmse",))
    assert tallies.means("coverage")["rmse"] >= 0.78
    assert tallies.means("warned")["rmse"] > 0.7
    assert tallies.means("false positives")["rmse"] <= 0.07


def test_a_few_outliers_do_not_make_a_sure_difference():
    table = measured()
    table["a"] += 200 * (table.index % 70 == 0)
    results = Results(table, task="regression", predicted=["a", "b"])
    plain = stats.ttest_rel((table.a - table.y) ** 2, (table.b - table.y) ** 2).pvalue
    assert results("rmse", "b", "a").p == pytest.approx(results("mse", "b", "a").p)
    assert results("rmse", "b", "a").p >= plain > 0.05
    assert "a few cases decide it" in results("rmse", "a").reason


def test_tied_medians_one_step_apart_are_not_told_apart_by_a_few_cases():
    errors = {"a": np.repeat([1, 2, 3, 4], [50, 52, 48, 50]), "b": np.repeat([1, 2, 3, 4], [50, 48, 52, 50])}
    results = Results(
        pd.DataFrame(errors | {"y": 0}) + np.arange(200)[:, None], task="regression", predicted=["a", "b"]
    )
    found = results("median_absolute_error", "b", "a")
    assert found.value == 1
    assert found.p > 0.05


def test_the_test_between_two_youden_optima_has_level_and_power():
    rejected = simulate_choosing(Binary(units=200), Link.OWN, 150).means("false positives")
    assert all(0 < share <= 0.07 + SLACK for share in rejected.values())
    assert simulate_choosing(Binary(units=300, weaker=0.6), Link.OWN, 40).means("power")["youden"] > 0.7


TASKS = {
    "binary": (study(80), {"score": ["a", "b"], "partial": "specificity=0.8", "prevalence": 0.05}),
    "multiclass": (graded(120), {"task": "multiclass", "class_scores": columns_for(), "predicted": "b"}),
    "regression": (measured(60), {"task": "regression", "predicted": ["a", "b"]}),
}


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("row", [1, 7, 30])
def test_one_repeated_id_narrows_no_interval_and_changes_none_much(task, row):
    table, options = TASKS[task]
    plain = Results(table, **options).frame
    repeated = Results(table.assign(id=np.where(table.index == row, 0, table.index)), id="id", **options).frame
    assert plain.low.isna().equals(repeated.low.isna())
    growth = ((repeated.high - repeated.low) / (plain.high - plain.low)).dropna()
    assert growth.min() >= 1 - 1e-9
    assert growth.max() < 1.15


@pytest.mark.parametrize("options", [{}, {"id": "id"}, {"choose": "youden"}, {"link": "sensitivity"}])
def test_an_interval_just_reaches_zero_at_the_level_of_its_p(options):
    table = study(150, strengths=(1.5, 0.9))
    table = table.assign(id=table.index // 2) if "id" in options else table
    options = options | {"score": ["a", "b"], "resamples": 500}
    keys = ["sensitivity", "specificity", "ppv", "lr_positive", "mcc", "roc_auc", "average_precision", "log_loss"]
    results = Results(table, metric=keys, **options)
    tested = {key: p for key in keys if (p := results(key, "b", "a").p) and 0.005 < p < 0.45}
    assert tested
    for key, p in tested.items():
        for factor in (0.98, 1.02):
            found = Results(table, metric=key, confidence=1 - factor * p, **options)(key, "b", "a")
            assert found.p == pytest.approx(p)
            assert (found.low > 0 or found.high < 0) == (factor > 1), key


def test_where_a_rule_often_cannot_be_met_there_is_neither_interval_nor_test():
    table = study(60, strengths=(0.8, 0.8), seed=3)
    best = min(max(table.y[table[name] >= score].mean() for score in table[name]) for name in "ab")
    found = Results(table, score=["a", "b"], choose=f"ppv={best - 0.001}")("sensitivity", "b", "a")
    assert (found.low, found.high, found.p) == (None, None, None)
    assert "cannot be met in too many resamples" in found.reason


@pytest.mark.parametrize(("metric", "options"), [("average_precision", {}), ("youden", {"choose": "youden"})])
def test_few_resamples_and_many_models_still_tell_a_clear_gap(metric, options):
    random = np.random.default_rng(0)
    y = np.arange(2000) % 2
    scores = {f"m{number}": random.normal(y * (1.0 if number else 1.6)) for number in range(16)}
    table = pd.DataFrame(scores | {"y": y})
    found = Results(table, score=list(scores), metric=metric, resamples=500, **options).frame
    assert found.p_adjusted.count() == 15
    assert found.p_adjusted.max() < 1e-4


def test_each_test_is_named_beside_its_p():
    found = Results(study(), score=["a", "b"]).frame.dropna(subset="p").set_index("metric").method
    assert found.notna().all()
    assert list(found[["roc_auc", "sensitivity", "f1", "brier"]]) == [
        "paired DeLong",
        "exact McNemar",
        "paired delta method",
        "paired jackknife",
    ]


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("down-sampled", ("average_precision",)),
        ("weights by outcome and score", ("sensitivity",)),
        ("censored", ("roc_auc", "concordance_uno")),
    ],
)
def test_they_keep_their_level_with_weights_and_censoring(name, keys):
    tallies = simulate(WEIGHTED[name], 120, keys)
    for key in keys:
        assert len(tallies["coverage", key]) == 120
        assert 0.93 - SLACK <= tallies.means("coverage")[key] <= 0.995, key
        assert tallies.means("false positives")[key] <= 0.07 + SLACK, key


def test_they_keep_their_level_where_a_sample_often_lacks_the_heavy_cases_of_a_class():
    keys = "sensitivity", "roc_auc", "calibration_slope"
    covered = simulate(WEIGHTED["weights by score, small"], 100, keys).means("coverage")
    assert min(covered[key] for key in keys) >= 0.92


def test_the_assured_rule_allows_for_heavy_positives_that_a_sample_lacks():
    refused, missed = simulate_assuring(WEIGHTED["weights by score"], 0.8, 120)
    assert refused == 0
    assert missed <= 0.05 + SLACK


def test_the_roc_band_widens_where_the_heavy_cases_lie():
    random, hits = np.random.default_rng(4), []
    for _ in range(150):
        truth = random.random(4000) < 0.2
        scores = random.normal(1.3 * truth)
        rate = np.where(scores < 0.3, 0.1, 1)
        kept = random.random(4000) < rate
        model = BinaryModel(ModelColumn("a"), BinarySample(truth[kept], None, 1 / rate[kept]), scores[kept])
        band = roc_band(unwatched, model.roc_area, Method())
        at = band.x.searchsorted([0.1, 0.3, 0.5])
        true = norm.cdf(1.3 + norm.ppf(band.x[at]))
        hits.append((band.low[at] <= true) & (true <= band.high[at]))
    assert np.mean(hits, axis=0).min() >= 0.92
    assert (band.high - band.low)[at].max() < 0.25
