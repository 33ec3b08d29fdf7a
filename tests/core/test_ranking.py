"""Ranks, and the models that could be the best."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

import cutline
from benchmarks.best_model import simulate
from cutline.errors import CutlineError
from cutline.exhibits.report import build_report
from cutline.inference import best
from cutline.inference.paired import difference_of
from cutline.options import Options
from cutline.progress import unwatched
from cutline.run import study_of
from cutline.study.opening import analyse_ahead
from cutline.study.ranking import rank_models
from cutline.work import Work
from support.printed import readings


def candidates(strengths, rows=300):
    random = np.random.default_rng(3)
    y, shared = (np.arange(rows) % 3 == 0).astype(int), random.normal(size=rows)
    scores = {f"m{at}": own * y + shared + 0.5 * random.normal(size=rows) for at, own in enumerate(strengths)}
    return pd.DataFrame({"y": y} | {name: 1 / (1 + np.exp(-own)) for name, own in scores.items()})


def models_of(table):
    return [name for name in table if name.startswith("m")]


def ranked(table, key="roc_auc", **options):
    options = {"truth": "y", "score": models_of(table), "metric": "n", "rank_by": key} | options
    found = cutline.evaluate(table, **options)
    found = found[found.group.isna()].set_index("model")
    return found[found.metric == "rank"], found[found.metric == "could_be_best"]


def test_ranks_follow_the_metric_ties_share_and_a_model_without_it_has_none():
    table = candidates([0.2, 1.5, 1.48, 0.8]).assign(m4=lambda own: own.m1, label=lambda own: own.y)
    ranks, could = ranked(table, predicted="label")
    names = models_of(table)
    expected = stats.rankdata([-roc_auc_score(table.y, table[name]) for name in names], "min")
    assert ranks.value[names].tolist() == expected.tolist()
    assert could.value[names].tolist() == [0, 1, 1, 0, 1]
    assert pd.isna(ranks.value["label"])
    assert "needs scores" in could.reason["label"]


@pytest.mark.parametrize("source", ["m0", "m1"])
def test_a_recalibrated_model_shares_the_verdict_of_its_source(source):
    table = candidates([0.2, 1.5, 1.48])
    _, could = ranked(table, recalibrate=source)
    expected = {"m0": 0, "m1": 1, "m2": 1}
    assert could.value.to_dict() == expected | {f"{source} (recalibrated)": expected[source]}


def test_lower_errors_rank_first():
    table = candidates([0]).assign(m0=lambda own: own.y + own.m0, m1=lambda own: own.y + 3 * (own.m0 - own.y))
    ranks, could = ranked(table, "rmse", task="regression")
    assert (ranks.value.to_dict(), could.value.to_dict()) == ({"m0": 1, "m1": 2}, {"m0": 1, "m1": 0})


def test_folds_rank_by_their_means_and_the_corrected_test():
    table = candidates([1.5, 1.2]).assign(fold=np.arange(300) % 5)
    first, second = (
        np.array([roc_auc_score(own.y, own[name]) for _, own in table.groupby("fold")]) for name in ("m0", "m1")
    )
    t = (first - second).mean() / ((first - second).var(ddof=1) * (1 / 5 + 1 / 4)) ** 0.5
    for margin, is_kept in ((0.03, 1), (-0.03, 0)):
        ranks, could = ranked(table, fold="fold", resamples=0, confidence=min(stats.t.cdf(abs(t), 4) + margin, 0.9995))
        assert ranks.value["m0" if t > 0 else "m1"] == 1
        assert could.value["m1" if t > 0 else "m0"] == is_kept


def test_chosen_thresholds_get_ranks_and_no_set():
    ranks, could = ranked(candidates([0.2, 1.5]), "accuracy", choose="youden", resamples=0)
    assert ranks.value.to_dict() == {"m1": 1, "m0": 2}
    assert could.value.isna().all()
    assert "picked from these very cases" in could.reason["m0"]


@pytest.mark.parametrize("key", ["prevalence", "rmse", "sensitivity_out_of_bag"])
def test_a_metric_that_cannot_rank_is_refused(key):
    with pytest.raises(CutlineError, match="--rank-by is one of"):
        ranked(candidates([1, 2]), key)


def test_more_than_500_models_are_refused():
    with pytest.raises(CutlineError, match="up to 500 models"):
        ranked(candidates([1] * 501, 6))


@pytest.mark.parametrize("extra", [{}, {"count": "n"}, {"weight": "n"}, {"time": "t", "horizon": 5}])
def test_the_variance_of_a_difference_is_the_paired_tests(extra, monkeypatch):
    random = np.random.default_rng(1)
    table = candidates([1, 1.1], 4000).assign(n=random.integers(1, 4, 4000), t=random.uniform(0, 10, 4000))
    study = study_of([table], Options.of({"truth": "y", "score": ["m0", "m1"], **extra}))
    pair = [study.task.metrics["roc_auc"].estimator(own, study.setup.method) for own in study.subjects.values()]
    found = difference_of(unwatched, *pair, study.setup.method)
    for cells, tolerance in ((10**6, 0.01), (4000, 0.06)):  # the second has to put the rows into bins
        monkeypatch.setattr(best, "CELLS_KEPT", cells)
        influences = best.Influences(study.cohort.sample, 2)
        for at, estimator in enumerate(pair):
            influences.add(unwatched, at, estimator)
        error = influences.contest([0, 1]).variances[0, 1] ** 0.5
        assert error == pytest.approx((found.high - found.low) / 2 / 1.96, rel=tolerance)


def test_the_critical_value_is_dunnetts():
    """For nine rivals with independent errors, the one-sided 5% point is 2.42."""
    for lead, is_kept in ((2.33, True), (2.51, False)):
        contest = best.Contest(np.r_[0, lead, np.zeros(8)], np.eye(10) / 2, 1 - np.eye(10), np.full((10, 10), np.inf))
        assert best.could_be_best(unwatched, contest, 1, 0.95, 1)[0] == is_kept


def test_the_set_keeps_its_level():
    _, any_model, _ = simulate("AUC, all equal, 100 + 200", 12)
    assert 0.88 <= any_model < 1


def test_hidden_models_are_ranked_on_the_same_rows_and_reported():
    table = candidates(np.linspace(0, 2, 12))
    table.loc[:9, "m0"] = np.nan
    study = study_of([table], Options.of({"truth": "y", "score": models_of(table)}))
    few = analyse_ahead(unwatched, study.cohort.dataset.files, study.setup)
    areas = {name: roc_auc_score(table.y[10:], table[name][10:]) for name in models_of(table)}
    order = sorted(areas, key=areas.get, reverse=True)
    assert (set(few.subjects), few.active.name, few.cohort.sample.n) == (set(order[:4]), order[0], 300)
    ranking = rank_models(unwatched, few, few.deciding_metric, Work())
    assert {own.name: own.result.value for own in ranking.standings} == pytest.approx(areas)
    document = build_report(study, Work())
    (sheet,) = (own for own in document.sheets if own.name == "Ranking")
    (figure,) = (own for block in document.blocks for own in getattr(block, "figures", ()) if own.name == "Ranking")
    _, *rows = readings(sheet)[0]
    assert [[rank, name, value.split()[0]] for rank, name, value, _ in rows] == [
        [str(rank), name, f"{areas[name]:.3f}"] for rank, name in enumerate(order, 1)
    ]
    assert (rows[0][3], rows[-1][3]) == ("yes", "no")
    assert figure.y.names == order
    assert [mark.x[0] for mark in figure.marks[:12]] == pytest.approx([areas[name] for name in order])
    assert any("on the 290 cases that every model has" in getattr(block, "text", "") for block in document.blocks)


@pytest.mark.parametrize(
    "options",
    [
        {"time": "t", "horizon": 5},
        {"prevalence": 0.1, "reweigh": True, "rank_by": "f1"},
        {"task": "regression", "limit": 0.5, "rank_by": "accuracy"},
        {"task": "multiclass"},
    ],
)
def test_hiding_models_changes_no_ranking(options):
    table = candidates([0.2, 1, 1.1], 90).assign(
        t=np.arange(90) % 11 + 1, id=np.arange(90) // 3 * 2 + (np.arange(90) % 3 > 0)
    )
    names, role = models_of(table), "predicted" if "task" in options else "score"
    if options.get("task") == "multiclass":
        table[names] = (table[names] > 0.6).astype(int)
    study = study_of([table], Options.of({"truth": "y", role: names, "id": "id", **options}))
    few = analyse_ahead(unwatched, study.cohort.dataset.files, study.setup_showing(frozenset(names[1:])))
    whole, found = (rank_models(unwatched, own, study.deciding_metric, Work()).standings for own in (study, few))
    assert all(own.rank and own.could_be_best is not None for own in whole)
    assert [(own.result, own.rank, own.could_be_best) for own in found] == [
        (own.result, own.rank, own.could_be_best) for own in whole
    ]
