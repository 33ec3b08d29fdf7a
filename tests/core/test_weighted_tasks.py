"""Several classes and measured values under sampling weights, against scikit-learn's `sample_weight`."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

from cutline.options import Options
from cutline.progress import unwatched
from cutline.run import study_of
from cutline.study.summary import tabulation_of
from cutline.tasks.multiclass.sheets import class_matrix_sheet, classes_sheet, confusions_sheet
from cutline.tasks.regression import scatter
from cutline.tasks.regression.exhibits import limit_sentence, matrix_at_limit
from cutline.work import Work
from support.tables import CLASSES, Results, columns_for, graded, measured

SEVERAL = {"task": "multiclass", "class_scores": columns_for(), "class_order": CLASSES, "weight": "w"}
VALUES = {"task": "regression", "predicted": "a", "weight": "w"}
DESIGNS = [
    ({}, {None: "w > 0"}),
    ({"count": "k"}, {None: "w > 0"}),
    ({"group": "site"}, {"north": "site == 'north'", "south": "site == 'south'"}),
    ({"split": "site=south", "count": "k"}, {None: "site == 'north'", "validation set": "site == 'south'"}),
]


def sampled(table):
    random, n = np.random.default_rng(1), len(table)
    w = np.exp(random.normal(size=n)) * np.where(table.y.rank(pct=True) > 0.6, 4, 1)
    return table.assign(w=w, k=random.integers(1, 4, n), site=random.choice(["north", "south"], n))


def cases_of(table, query, options):
    rows = table.query(query)
    return rows.loc[rows.index.repeat(rows.k)] if "count" in options else rows


def numbered(table):
    chances = table[columns_for()].to_numpy()
    return table.y.map(CLASSES.index).to_numpy(), chances.argmax(axis=1), chances


def opened(table, options):
    return study_of([table], Options.of({"truth": "y"} | options))


@pytest.mark.parametrize(("options", "groups"), DESIGNS)
def test_estimates_for_classes_are_scikit_learns(options, groups):
    results = Results(table := sampled(graded()), **SEVERAL, **options)
    for group, query in groups.items():
        rows = cases_of(table, query, options)
        (y, said, chances), w = numbered(rows), {"sample_weight": rows.w.to_numpy()}
        pairs = [(one, np.isin(y, (one, other))) for one in range(4) for other in range(4) if one != other]
        expected = {
            "n": len(rows),
            "n_effective": rows.w.sum() ** 2 / (rows.w**2).sum(),
            "accuracy": sk.accuracy_score(y, said, **w),
            "balanced_accuracy": sk.balanced_accuracy_score(y, said, **w),
            "kappa": sk.cohen_kappa_score(y, said, **w),
            "kappa_quadratic": sk.cohen_kappa_score(y, said, weights="quadratic", **w),
            "mcc": sk.matthews_corrcoef(y, said, **w),
            **{f"f1_{how}": sk.f1_score(y, said, average=how, **w) for how in ("macro", "weighted")},
            "log_loss": sk.log_loss(y, chances, **w),
            "roc_auc_macro": sk.roc_auc_score(y, chances, multi_class="ovr", **w),
            "roc_auc_hand_till": np.mean(
                [sk.roc_auc_score(y[at] == one, chances[at, one], sample_weight=rows.w[at]) for one, at in pairs]
            ),
        }
        assert {key: results(key, group=group).value for key in expected} == pytest.approx(expected)
        for number, name in enumerate(CLASSES):
            true, flagged = y == number, said == number
            expected = {
                "n": true.sum(),
                "n_predicted": flagged.sum(),
                "sensitivity": sk.recall_score(true, flagged, **w),
                "specificity": sk.recall_score(~true, ~flagged, **w),
                "ppv": sk.precision_score(true, flagged, **w),
                "f1": sk.f1_score(true, flagged, **w),
                "roc_auc": sk.roc_auc_score(true, chances[:, number], **w),
            }
            assert {key: results(key, group=group, of=name).value for key in expected} == pytest.approx(expected)


@pytest.mark.parametrize(("options", "groups"), DESIGNS)
def test_estimates_for_values_and_their_limit_are_scikit_learns(options, groups):
    results = Results(table := sampled(measured()), **VALUES, **options, limit=30)
    for group, query in groups.items():
        rows = cases_of(table, query, options)
        y, a, w = rows.y, rows.a, {"sample_weight": rows.w.to_numpy()}
        cells = sk.confusion_matrix(y >= 30, a >= 30, **w).ravel()
        expected = {
            "n": len(rows),
            "rmse": sk.root_mean_squared_error(y, a, **w),
            "mse": sk.mean_squared_error(y, a, **w),
            "mae": sk.mean_absolute_error(y, a, **w),
            "r2": sk.r2_score(y, a, **w),
            "bias": np.average(a - y, weights=rows.w),
            "median_absolute_error": sk.median_absolute_error(y, a, **w),
            "mape": sk.mean_absolute_percentage_error(y, a, **w),
            "roc_auc": sk.roc_auc_score(y >= 30, a, **w),
            **dict(zip(("tn", "fp", "fn", "tp"), cells, strict=True)),
        }
        assert {key: results(key, group=group).value for key in expected} == pytest.approx(expected)


def test_one_class_against_the_rest_keeps_the_weights():
    results = Results(table := sampled(graded()), **SEVERAL, positive="severe")
    expected = sk.average_precision_score(table.y == "severe", table.p_severe, sample_weight=table.w)
    assert results("average_precision", of="severe against the rest").value == pytest.approx(expected)


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (graded(), SEVERAL | {"predicted": "b", "positive": "severe"}),
        (measured(), VALUES | {"predicted": ["a", "b"], "limit": 30}),
    ],
)
def test_nothing_but_sums_of_weights_depends_on_their_scale(table, options):
    table = sampled(table)
    small, large = (Results(table.assign(w=table.w * by), **options) for by in (1 / table.w.sum(), 100))
    assert small.notes == large.notes
    others = ~small.frame.metric.isin(["tp", "fp", "fn", "tn", "positives"])
    pd.testing.assert_frame_equal(small.frame[others], large.frame[others], rtol=1e-5)


def test_the_tables_of_classes_give_weights_and_the_cases_behind_them():
    study, work = opened(table := sampled(graded()), SEVERAL), Work()
    y, said, _ = numbered(table)
    weights, cases = sk.confusion_matrix(y, said, sample_weight=table.w), sk.confusion_matrix(y, said)
    exported = np.array([row[1:-1] for row in class_matrix_sheet(study, work).flat().rows(unwatched)])
    assert exported == pytest.approx(np.vstack([weights, weights.sum(axis=0), cases]))
    assert [row[1] for row in classes_sheet(study, work).rows] == cases.sum(axis=1).tolist()
    assert tabulation_of(study).appendix(study.active.name)[1][1][2] == f"{weights[0, 1]:.0f} ({cases[0, 1]})"
    at = np.unravel_index((weights * (1 - np.eye(4))).argmax(), (4, 4))
    worst = next(iter(confusions_sheet(study, work).flat().rows(unwatched)))
    assert worst[:2] == [CLASSES[own] for own in at]
    assert worst[2:] == pytest.approx([cases[at], weights[at], weights[at] / weights[at[0]].sum()])


def test_few_cases_go_by_rows_and_the_baseline_by_weight():
    table = pd.DataFrame({"y": [*"a" * 40, *"b" * 20, *"c" * 5], "w": [0.01] * 60 + [0.18] * 5})
    notes = Results(table.assign(m=table.y.replace("c", "a")), task="multiclass", predicted="m", weight="w").notes
    assert 'fewer than 10 cases say little: "c".' in notes
    assert 'no better than always answering "c" (60.0%)' in notes
    assert "Always answering c would get 60.0% right" in notes
    assert "take c for a (5 cases, 100.0% of that class by weight)" in notes


@pytest.mark.parametrize("scale", [1e-6, 100])
def test_the_plots_of_values_are_weighted(scale):
    table = sampled(measured(4000))
    whole, _ = opened(table.assign(w=table.w * scale), VALUES | {"limit": 30}).parts
    view = scatter.Window((-50, 250), (-50, 250))
    density = scatter.cloud(unwatched, whole.active, scatter.Scatter.AGREEMENT, False, view).density
    assert density == pytest.approx(
        np.histogram2d(table.y + 1e-9, table.a + 1e-9, scatter.GRID, view, weights=table.w / table.w.mean())[0]
    )
    bars, errors = scatter.spread(unwatched, whole.active, (-4, 4), False), table.a - table.y
    assert bars.shares == pytest.approx(np.histogram(errors, bars.edges, weights=table.w / table.w.sum())[0])
    assert bars.beyond == (~errors.between(bars.edges[0], bars.edges[-1])).sum()
    tn, fp, fn, tp = sk.confusion_matrix(table.y >= 30, table.a >= 30, sample_weight=table.w * scale).ravel()
    assert matrix_at_limit(whole, Work()) == pytest.approx((tp, fp, fn, tn))
    assert "by weight" in limit_sentence(whole, Work())


def test_outliers_are_counted_as_cases_and_judged_by_weight():
    errors, weights = np.r_[[50, 50], [30] * 4, [1] * 194], np.r_[[0.001] * 2, [0.5] * 4, [0.5] * 194]
    table = pd.DataFrame({"y": np.arange(200.0), "a": np.arange(200) + errors, "w": weights})
    assert "3 cases of 200 make up half of the weighted squared error" in Results(table, **VALUES).notes


def test_where_models_disagree_is_counted_in_cases():
    study = opened(table := sampled(graded()), SEVERAL | {"predicted": "b"})
    y, said, _ = numbered(table)
    (agreement,) = study.agreement(next(m for m in study.subjects.values() if m is not study.reference), Work())
    assert sorted(agreement.counts) == sorted(pd.crosstab(y == said, table.y == table.b).to_numpy().ravel())
